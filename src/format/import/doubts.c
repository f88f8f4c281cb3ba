/*
 * Deals with what a file leaves in doubt. Where the importer had to choose, it says what it chose
 * and how to choose otherwise. Where costs may have been lost, it refuses the map.
 */
#include "format/import/importer.h"
#include "json/build.h"

#include <stdio.h>

enum {
    LIST_LENGTH = 800, /* a longer list goes on in another note */
    QUOTED_NAME_MAX = 110
};

/* Gives the name under which a note lists the tile, or NULL if the note is not about it. */
typedef const char *tile_namer(const importer *import, const used_tile *used);

/* Says the words, with each different name that the tiles give in between. */
static bool say_names(const importer *import, tile_namer *name_of, const char *before,
                      const char *after)
{
    json_node *seen = new_object();
    char list[LIST_LENGTH + QUOTED_NAME_MAX];
    int length = 0;
    for (size_t i = 0; i < import->tile_count; i++) {
        const char *name = name_of(import, import->tiles[i]);
        if (name && !node_member(seen, name)) {
            if (!node_put(seen, name, new_null()))
                return problem_out_of_memory(import->model.error);
            length +=
                snprintf(list + length, QUOTED_NAME_MAX, "%s\"%.100s\"", length ? ", " : "", name);
        }
        if (length >= LIST_LENGTH || (length > 0 && i + 1 == import->tile_count)) {
            say_note(import->model.source, "%s %s%s", before, list, after);
            length = 0;
        }
    }
    return true;
}

static const char *layer_that_gives_terrain(const importer *import, const used_tile *used)
{
    (void)import;
    return used->gives_terrain ? used->layer->name : NULL;
}

static const char *terrain_that_opens_impassable(const importer *import, const used_tile *used)
{
    if (!used->opens_impassable)
        return NULL;
    return hexmap_map_label(hexmap_draft_peek(import->draft), HEXMAP_TERRAINS, used->terrain)->name;
}

static const char *class_without_cost(const importer *import, const used_tile *used)
{
    (void)import;
    return used->gives_terrain && used->passage == PASSAGE_UNSAID ? used->tile.class_name : NULL;
}

static bool say_layers(const importer *import)
{
    size_t painted = 0;
    for (const model_layer *layer = import->model.bottom; layer; layer = layer->above)
        painted += layer->tile_count > 0;
    if (painted < 2)
        return true;
    return say_names(
        import, layer_that_gives_terrain, "took terrains from",
        import->is_ground_named
            ? ", as import.layer asks"
            : "; to choose one layer, set import.layer in the document that `hexmap rules` prints");
}

static bool say_classes(const importer *import)
{
    const map_reader *reader = import->reader;
    const char *file =
        reader->missing_class_file ? reader->missing_class_file(&import->model) : NULL;
    if (!file)
        return true;
    char advice[256];
    snprintf(advice, sizeof advice,
             ", so it costs 1; if classes have costs in a %s file, put that in the map's folder or "
             "one above it",
             file);
    return say_names(import, class_without_cost, "no cost is given for the class", advice);
}

bool say_doubts(const importer *import)
{
    return say_layers(import) && say_classes(import) &&
           say_names(import, terrain_that_opens_impassable,
                     "impassable tiles can be crossed where they lie under",
                     ", which says nothing of cost; give a bridge a \"cost\", and for decoration "
                     "set \"impassable\", or name the ground in a wrapper's import.layer");
}

static bool wrapper_explains(const importer *import, const used_tile *used)
{
    if ((import->is_ground_named && used->layer != import->ground) ||
        (used->rule != NO_RULE && import->rules[used->rule].sets_terrain))
        return true;
    const hexmap_label *label =
        hexmap_map_label(hexmap_draft_peek(import->draft), HEXMAP_TERRAINS, used->terrain);
    return label && node_member(import->wrapper_terrains.json, label->name);
}

bool check_unreadable_tiles(const importer *import)
{
    for (size_t i = 0; i < import->tile_count && !import->is_for_starter; i++) {
        const used_tile *used = import->tiles[i];
        if (used->tile.unreadable && !wrapper_explains(import, used))
            return problem_set(
                import->model.error, PROBLEM_BAD_MAP, NULL,
                "%.600s. It may hold costs, so the map loads without it only through a "
                "wrapper that gives its terrains, such as \"%.100s\"; `hexmap rules` writes one",
                used->tile.unreadable, used->terrain_name);
    }
    return true;
}
