/* Picks the layer that is the ground: the one that a wrapper names, or else the likeliest. */
#include "base/suggestion.h"
#include "format/import/importer.h"

#include <strings.h>

static bool fail_no_layer(const importer *import, const field *value, const char *name)
{
    suggestion best = suggestion_for(name);
    for (const model_layer *layer = import->model.bottom; layer; layer = layer->above)
        if (layer->is_tile_layer)
            suggestion_consider(&best, layer->name);
    return field_fail(value, PROBLEM_BAD_MAP, "the map has no tile layer \"%.100s\"; %s", name,
                      suggestion_advice(&best, "name one as the editor shows it").text);
}

bool read_ground(importer *import, const field *name)
{
    const char *given;
    if (field_is_absent(name))
        return true;
    if (!read_text(name, &given))
        return false;
    const char *wanted = composed(given, import->model.memory);
    for (const model_layer *layer = import->model.bottom; layer; layer = layer->above) {
        const char *own = composed(layer->name, import->model.memory);
        if (!wanted || !own)
            return problem_out_of_memory(name->error);
        if (!layer->is_tile_layer || strcmp(own, wanted) != 0)
            continue;
        if (import->ground)
            return field_fail(name, PROBLEM_BAD_MAP,
                              "more than one tile layer is called \"%.100s\"; rename the others",
                              given);
        import->ground = layer;
    }
    import->is_ground_named = true;
    return import->ground || fail_no_layer(import, name, given);
}

const model_layer *fullest_layer(const map_model *model)
{
    const model_layer *fullest = NULL;
    for (const model_layer *layer = model->bottom; layer; layer = layer->above)
        if (layer->tile_count > 0 && (!fullest || layer->tile_count >= fullest->tile_count))
            fullest = layer;
    return fullest;
}

static bool is_called_ground(const model_layer *layer)
{
    return strcasecmp(layer->name, "terrain") == 0 || strcasecmp(layer->name, "ground") == 0;
}

/* A layer of fog, grid lines or filler is as full as the ground, but repeats a few tiles. */
static bool is_likelier(const model_layer *upper, const model_layer *lower)
{
    if (is_called_ground(upper) != is_called_ground(lower))
        return is_called_ground(upper);
    return node_member_count(upper->ordinals) >= node_member_count(lower->ordinals);
}

const model_layer *choose_ground(const map_model *model)
{
    const model_layer *fullest = fullest_layer(model);
    const model_layer *best = NULL;
    for (const model_layer *layer = model->bottom; fullest && layer; layer = layer->above) {
        bool is_nearly_full = 10 * (uint64_t)layer->tile_count >= 9 * (uint64_t)fullest->tile_count;
        if (is_nearly_full && (!best || is_likelier(layer, best)))
            best = layer;
    }
    return best;
}
