/* Stacking the tile layers into hexes. One layer is decoded at a time, however many there are. */
#include "format/document/edit.h"
#include "format/tiled/importer.h"

#include <stdlib.h>

enum {
    CACHE_SIZE = 4096
};

/* What the layers so far make of one place. */
typedef struct stack {
    uint32_t tile; /* 1 + the index of the tile that gives the terrain; 0 for no hex */
    int16_t elevation;
    uint16_t rule;
} stack;

typedef struct cached_tile {
    uint32_t gid;
    uint32_t number; /* as in a stack */
} cached_tile;

typedef struct layer_stacker {
    importer *import;
    const tiled_layer *layer;
    stack *stacks;   /* the map's box, row by row */
    json_t *numbers; /* of the layer's tiles, by the bytes of their gids */
    cached_tile cache[CACHE_SIZE];
} layer_stacker;

/* 0 on failure. */
static uint32_t look_up_tile(layer_stacker *stacker, uint32_t gid)
{
    importer *import = stacker->import;
    const char *key = (const char *)&gid;
    json_t *number = json_object_getn(stacker->numbers, key, sizeof gid);
    if (number)
        return (uint32_t)json_integer_value(number);
    if (!tile_add(import, stacker->layer, gid))
        return 0;
    number = json_integer((json_int_t)import->tile_count);
    if (json_object_setn_new_nocheck(stacker->numbers, key, sizeof gid, number) != 0)
        return problem_out_of_memory(import->map.error);
    return (uint32_t)import->tile_count;
}

static bool takes_over(const tile *upper, const tile *lower)
{
    return upper->speaks ||
           (!lower->speaks && upper->layer->tile_count >= lower->layer->tile_count);
}

static void push_tile(stack *place, tile *const *tiles, uint32_t number)
{
    const tile *upper = tiles[number - 1];
    if (place->tile == 0 || upper->rule < place->rule)
        place->rule = upper->rule;
    if (place->tile == 0 || takes_over(upper, tiles[place->tile - 1]))
        place->tile = number;
    if (upper->gives_elevation)
        place->elevation = upper->elevation;
}

static bool stack_row(layer_stacker *stacker, const uint32_t *gids, stack *places, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (gids[i] == 0)
            continue;
        cached_tile *cached = &stacker->cache[gids[i] % CACHE_SIZE];
        if (cached->gid != gids[i])
            *cached = (cached_tile){gids[i], look_up_tile(stacker, gids[i])};
        if (cached->number == 0)
            return false;
        push_tile(&places[i], stacker->import->tiles, cached->number);
    }
    return true;
}

static bool stack_chunks(layer_stacker *stacker, const uint32_t *gids)
{
    hexmap_box all = stacker->import->map.box;
    for (size_t i = 0; i < stacker->layer->chunk_count; i++) {
        hexmap_box box = stacker->layer->chunks[i].box;
        for (int32_t row = 0; box.columns > 0 && row < box.rows; row++, gids += box.columns) {
            ptrdiff_t first =
                (ptrdiff_t)(box.row + row - all.row) * all.columns + box.column - all.column;
            if (!stack_row(stacker, gids, &stacker->stacks[first], box.columns))
                return false;
        }
    }
    return true;
}

static bool stack_layer(importer *import, tiled_layer *layer, stack *stacks)
{
    uint32_t *gids = calloc(layer->places, sizeof *gids);
    if (!gids)
        return problem_out_of_memory(import->map.error);
    bool valid = tiled_decode_layer(layer, gids, import->map.error);
    for (size_t i = 0; valid && i < layer->places; i++)
        layer->tile_count += gids[i] != 0;
    layer_stacker stacker = {
        .import = import, .layer = layer, .stacks = stacks, .numbers = json_object()};
    valid = valid && stack_chunks(&stacker, gids);
    free(gids);
    return valid;
}

static const import_rule *rule_of(const importer *import, stack place)
{
    static const import_rule no_change = {0};
    return place.rule == NO_RULE ? &no_change : &import->rules[place.rule];
}

static void mark_shown_tiles(const importer *import, const stack *stacks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (stacks[i].tile != 0 && !rule_of(import, stacks[i])->sets_terrain)
            import->tiles[stacks[i].tile - 1]->shown = true;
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
    hexmap_box box = import->map.box;
    hexmap_status status = hexmap_draft_reserve(import->draft, box);
    for (int32_t row = box.row; row < box.row + box.rows; row++)
        for (int32_t column = 0; column < box.columns && status == HEXMAP_OK; column++, place++)
            if (place->tile != 0)
                status = hexmap_draft_set_cell(import->draft,
                                               hexmap_hex_at(box.column + column, row, box.coords),
                                               cell_of(import, *place));
    field whole = field_root(NULL, import->map.error);
    return check_status(&whole, status);
}

bool import_hexes(importer *import)
{
    size_t count = (size_t)import->map.box.columns * (size_t)import->map.box.rows;
    stack *stacks = calloc(count + 1, sizeof *stacks);
    if (!stacks)
        return problem_out_of_memory(import->map.error);
    bool valid = true;
    for (tiled_layer *layer = import->map.bottom; valid && layer; layer = layer->above)
        valid = layer->places == 0 || stack_layer(import, layer, stacks);
    if (valid)
        mark_shown_tiles(import, stacks, count);
    valid = valid && define_terrains(import) && place_hexes(import, stacks);
    free(stacks);
    return valid;
}
