/*
 * Stacks the tile layers from the bottom up, to choose each hex's terrain and elevation. Only one
 * layer is held decoded at a time, however many there are.
 */
#include "format/document/edit.h"
#include "format/import/importer.h"
#include "json/build.h"

#include <stdlib.h>

enum {
    CACHE_SIZE = 4096
};

/* What the layers so far make of one place. A tile's ordinal is 1 + its index in the importer. */
typedef struct stack {
    uint32_t tile : 31;     /* the ordinal of the tile that gives the terrain; 0 for no hex */
    uint32_t is_closed : 1; /* the last such tile to say anything of cost was impassable */
    int16_t elevation;
    uint16_t rule_rank; /* NO_RULE less the first matching rule's index, so that 0 is no rule */
} stack;

typedef struct cached_tile {
    uint32_t number, ordinal;
} cached_tile;

typedef struct layer_stacker {
    importer *import;
    const model_layer *layer;
    stack *stacks;                 /* the map's box, row by row */
    bool is_second_pass;           /* of the ground, once it is known */
    cached_tile cache[CACHE_SIZE]; /* direct-mapped, in front of the layer's `ordinals` */
} layer_stacker;

/* Gives the tile's ordinal, and adds the tile if it is new to the layer. 0 on failure. */
static uint32_t look_up_tile(layer_stacker *stacker, uint32_t number)
{
    importer *import = stacker->import;
    text_span key = {(const char *)&number, sizeof number};
    json_node *ordinal = node_member_by_span(stacker->layer->ordinals, key);
    if (ordinal)
        return (uint32_t)node_number(ordinal);
    if (!add_used_tile(import, stacker->layer, number))
        return 0;
    if (!node_put_by_span(stacker->layer->ordinals, key, new_integer((int64_t)import->tile_count)))
        return problem_out_of_memory(import->model.error);
    return (uint32_t)import->tile_count;
}

/* The topmost meaningful tile gives the terrain. Between two others, the fuller layer's does. */
static bool takes_over(const used_tile *upper, const used_tile *lower)
{
    return upper->is_meaningful ||
           (!lower->is_meaningful && upper->layer->tile_count >= lower->layer->tile_count);
}

static void push_tile(stack *place, const importer *import, uint32_t ordinal)
{
    const used_tile *upper = import->tiles[ordinal - 1];
    if (NO_RULE - upper->rule > place->rule_rank)
        place->rule_rank = (uint16_t)(NO_RULE - upper->rule);
    if (upper->gives_elevation)
        place->elevation = upper->elevation;
    if (import->is_ground_named && upper->layer != import->ground)
        return;
    if (place->tile != 0 && !takes_over(upper, import->tiles[place->tile - 1]))
        return;
    place->tile = ordinal & INT32_MAX;
    if (upper->passage != PASSAGE_UNSAID)
        place->is_closed = upper->passage == PASSAGE_CLOSED;
}

/* The ground's tile beats any other that is not meaningful. */
static void prefer_tile(stack *place, const importer *import, uint32_t ordinal)
{
    if (!import->tiles[place->tile - 1]->is_meaningful)
        place->tile = ordinal & INT32_MAX;
}

static bool stack_row(layer_stacker *stacker, const uint32_t *numbers, stack *places, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (numbers[i] == 0)
            continue;
        cached_tile *cached = &stacker->cache[numbers[i] % CACHE_SIZE];
        if (cached->number != numbers[i])
            *cached = (cached_tile){numbers[i], look_up_tile(stacker, numbers[i])};
        if (cached->ordinal == 0)
            return false;
        if (stacker->is_second_pass)
            prefer_tile(&places[i], stacker->import, cached->ordinal);
        else
            push_tile(&places[i], stacker->import, cached->ordinal);
    }
    return true;
}

static bool stack_chunks(layer_stacker *stacker, const uint32_t *numbers)
{
    hexmap_box all = stacker->import->model.box;
    for (const model_chunk *chunk = stacker->layer->first_chunk; chunk; chunk = chunk->next) {
        hexmap_box box = chunk->box;
        for (int32_t row = 0; box.columns > 0 && row < box.rows; row++, numbers += box.columns) {
            ptrdiff_t first =
                (ptrdiff_t)(box.row + row - all.row) * all.columns + box.column - all.column;
            if (!stack_row(stacker, numbers, &stacker->stacks[first], box.columns))
                return false;
        }
    }
    return true;
}

/* Gives the numbers of the layer's tiles, which the caller frees. NULL on failure. */
static uint32_t *decode_layer(const importer *import, const model_layer *layer)
{
    uint32_t *numbers = calloc(layer->places, sizeof *numbers);
    bool valid = numbers || problem_out_of_memory(import->model.error);
    size_t done = 0;
    for (const model_chunk *chunk = layer->first_chunk; valid && chunk; chunk = chunk->next) {
        valid = import->reader->decode_chunk(&import->model, layer, chunk, numbers + done);
        done += places_in(chunk->box);
    }
    if (valid)
        return numbers;
    free(numbers);
    return NULL;
}

static bool stack_layer(importer *import, model_layer *layer, stack *stacks)
{
    uint32_t *numbers = decode_layer(import, layer);
    if (!numbers)
        return false;
    for (size_t i = 0; i < layer->places; i++)
        layer->tile_count += numbers[i] != 0;
    layer->ordinals = new_object();
    layer_stacker stacker = {.import = import, .layer = layer, .stacks = stacks};
    bool valid = stack_chunks(&stacker, numbers);
    free(numbers);
    return valid;
}

static bool stack_ground_again(importer *import, stack *stacks)
{
    uint32_t *numbers = decode_layer(import, import->ground);
    layer_stacker stacker = {
        .import = import, .layer = import->ground, .stacks = stacks, .is_second_pass = true};
    bool valid = numbers && stack_chunks(&stacker, numbers);
    free(numbers);
    return valid;
}

/* The ground is known once every layer is counted. Most often it is the fullest, and has won. */
static bool stack_layers(importer *import, stack *stacks)
{
    for (model_layer *layer = import->model.bottom; layer; layer = layer->above)
        if (layer->places > 0 && !stack_layer(import, layer, stacks))
            return false;
    if (import->is_ground_named)
        return true;
    import->ground = choose_ground(&import->model);
    return import->ground == fullest_layer(&import->model) || stack_ground_again(import, stacks);
}

static const import_rule *rule_of(const importer *import, stack place)
{
    static const import_rule no_change = {0};
    return place.rule_rank == 0 ? &no_change : &import->rules[NO_RULE - place.rule_rank];
}

static void mark_terrain_tiles(const importer *import, const stack *stacks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (stacks[i].tile == 0 || rule_of(import, stacks[i])->sets_terrain)
            continue;
        used_tile *used = import->tiles[stacks[i].tile - 1];
        used->gives_terrain = true;
        if (stacks[i].is_closed && used->passage == PASSAGE_UNSAID && used->is_meaningful)
            used->opens_impassable = true;
    }
}

static hexmap_cell cell_of(const importer *import, stack place)
{
    const import_rule *rule = rule_of(import, place);
    hexmap_id terrain = rule->sets_terrain ? rule->terrain : import->tiles[place.tile - 1]->terrain;
    return (hexmap_cell){(uint16_t)terrain,
                         (int16_t)(rule->sets_elevation ? rule->elevation : place.elevation)};
}

static bool place_hexes(const importer *import, const stack *place)
{
    hexmap_box box = import->model.box;
    box.coords = model_grid(&import->model);
    hexmap_status status = hexmap_draft_reserve(import->draft, box);
    for (int32_t row = box.row; row < box.row + box.rows; row++)
        for (int32_t column = 0; column < box.columns && status == HEXMAP_OK; column++, place++)
            if (place->tile != 0)
                status = hexmap_draft_set_cell(import->draft,
                                               hexmap_hex_at(box.column + column, row, box.coords),
                                               cell_of(import, *place));
    field whole = field_root(NULL, import->model.error);
    return check_status(&whole, status);
}

bool import_hexes(importer *import)
{
    size_t count = places_in(import->model.box);
    stack *stacks = calloc(count + 1, sizeof *stacks);
    if (!stacks)
        return problem_out_of_memory(import->model.error);
    bool valid = stack_layers(import, stacks);
    if (valid)
        mark_terrain_tiles(import, stacks, count);
    valid = valid && define_terrains(import) && place_hexes(import, stacks);
    free(stacks);
    return valid;
}
