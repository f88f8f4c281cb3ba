/* Builds the model, and holds every format to the same limits on size. */
#include "format/import/model.h"

enum {
    LAYER_PLACES_MAX = 2 * HEXMAP_BOX_MAX, /* chunks reach past the hexes that they hold */
    ALL_PLACES_MAX = 16 * HEXMAP_BOX_MAX
};

void *allocate_zeroed(size_t count, size_t size, problem *error)
{
    void *memory = arena_allocate(current_arena, count, size);
    if (memory)
        return memset(memory, 0, count * size);
    problem_out_of_memory(error);
    return NULL;
}

void *model_allocate(const map_model *model, size_t count, size_t size)
{
    return allocate_zeroed(count, size, model->error);
}

model_layer *model_add_layer(map_model *model, const char *name)
{
    model_layer *layer = model_allocate(model, 1, sizeof *layer);
    if (!layer)
        return NULL;
    layer->name = name;
    if (model->top)
        model->top->above = layer;
    else
        model->bottom = layer;
    model->top = layer;
    return layer;
}

hexmap_coords model_grid(const map_model *model)
{
    if (hexmap_coords_is_grid(model->settings.coords))
        return model->settings.coords;
    return model->settings.layout.orientation == HEXMAP_FLAT ? HEXMAP_ODD_Q : HEXMAP_ODD_R;
}

bool fail_too_wide(hexmap_box box, problem *error)
{
    return problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "the map is too large: its tiles span %d x %d, and the limit is %d hexes "
                       "(4096 x 4096); shrink or split it, or erase far-off tiles",
                       box.columns, box.rows, HEXMAP_BOX_MAX);
}

/* Widens the run [*first, *first + *count) to hold another. */
static void widen_run(int32_t *first, int32_t *count, int32_t other_first, int32_t other_count)
{
    int32_t end = *first + *count;
    int32_t other_end = other_first + other_count;
    *first = other_first < *first ? other_first : *first;
    *count = (other_end > end ? other_end : end) - *first;
}

static bool add_places(map_model *model, model_layer *layer, hexmap_box box)
{
    hexmap_box *all = &model->box;
    if (places_in(*all) == 0)
        *all = box;
    widen_run(&all->column, &all->columns, box.column, box.columns);
    widen_run(&all->row, &all->rows, box.row, box.rows);
    layer->places += places_in(box);
    model->places += places_in(box);
    if (places_in(box) > HEXMAP_BOX_MAX || places_in(*all) > LAYER_PLACES_MAX ||
        layer->places > LAYER_PLACES_MAX)
        return fail_too_wide(*all, model->error);
    return model->places <= ALL_PLACES_MAX ||
           problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                       "the layers together pass the limit of %d places; merge or remove some",
                       ALL_PLACES_MAX);
}

bool model_add_chunk(map_model *model, model_layer *layer, hexmap_box box, const void *content)
{
    model_chunk *chunk = model_allocate(model, 1, sizeof *chunk);
    if (!chunk)
        return false;
    *chunk = (model_chunk){.box = box, .content = content};
    if (layer->last_chunk)
        layer->last_chunk->next = chunk;
    else
        layer->first_chunk = chunk;
    layer->last_chunk = chunk;
    return places_in(box) == 0 || add_places(model, layer, box);
}
