/* Lists the tiles that the layers use, and works out what their classes and properties mean. */
#include "format/import/importer.h"
#include "format/import/property.h"
#include "json/rewrite.h"

enum {
    TILES_MAX = 1 << 18 /* different tiles, counted once for each layer that they are on */
};

bool fail_tile(const importer *import, const model_tile *tile, const char *property,
               const char *wanted)
{
    const char *value =
        json_as_text(find_property(tile->properties, property), import->model.memory);
    if (!value)
        return problem_out_of_memory(import->model.error);
    return problem_set(import->model.error, PROBLEM_BAD_MAP, NULL,
                       "tile %u of the tileset \"%.100s\" has %.60s %.60s; make it %s", tile->id,
                       tile->tileset, find_property_key(tile->properties, property), value, wanted);
}

static const char *terrain_name_of(const model_tile *tile, json_node *property, arena *memory)
{
    if (property)
        return property_text(property, memory);
    if (tile->class_name)
        return tile->class_name;
    return tile->name ? tile->name : arena_format(memory, "%s:%u", tile->tileset, tile->id);
}

/* One property that closes a tile is enough, since another may be only its class's default. */
static bool read_passage(const importer *import, used_tile *used)
{
    static const struct {
        const char *name;
        bool closes_if;
    } flags[] = {{"impassable", true}, {"walkable", false}, {"passable", false}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        json_node *property = find_property(used->tile.properties, flags[i].name);
        int32_t flag = property_flag(property, false);
        if (flag == PROPERTY_INVALID)
            return fail_tile(import, &used->tile, flags[i].name, "true or false");
        if (property && used->passage != PASSAGE_CLOSED)
            used->passage = flag == flags[i].closes_if ? PASSAGE_CLOSED : PASSAGE_OPEN;
    }
    return true;
}

static void apply_wrapper_cost(const importer *import, used_tile *used)
{
    json_node *cost =
        node_member(node_member(import->wrapper_terrains.json, used->terrain_name), "cost");
    if (!cost)
        return;
    used->passage = node_is(cost, NODE_NULL) ? PASSAGE_CLOSED : PASSAGE_OPEN;
    /* The wrapper stands in for a lost tileset. A cost of 1 is only what `hexmap rules` wrote. */
    used->is_meaningful |= used->tile.unreadable && node_number(cost) != 1;
}

static bool interpret(const importer *import, used_tile *used)
{
    const model_tile *tile = &used->tile;
    json_node *terrain = find_property(tile->properties, "terrain");
    json_node *named = terrain ? terrain : find_property(tile->properties, "type");
    json_node *cost = find_property(tile->properties, "cost");
    json_node *opaque = find_property(tile->properties, "opaque");
    json_node *height = find_property(tile->properties, "height");
    json_node *cover = find_property(tile->properties, "cover");
    json_node *elevation = find_property(tile->properties, "elevation");

    int32_t level = property_integer(elevation, INT16_MIN, INT16_MAX, tile->elevation);
    if (!read_passage(import, used))
        return false;
    if (level == PROPERTY_INVALID)
        return fail_tile(import, tile, "elevation", "a whole number from -32768 to 32767");
    if (used->passage == PASSAGE_UNSAID && cost)
        used->passage = PASSAGE_OPEN;
    bool closed = used->passage == PASSAGE_CLOSED;
    used->traits = (terrain_traits){.cost = closed ? HEXMAP_IMPASSABLE
                                                   : property_integer(cost, 1, HEXMAP_COST_MAX, 1),
                                    .height = property_integer(height, 0, HEXMAP_HEIGHT_MAX, 0),
                                    .opaque = property_flag(opaque, false),
                                    .cover = property_integer(cover, 0, HEXMAP_COVER_MAX, 0)};
    used->elevation = (int16_t)level;
    used->gives_elevation = elevation || tile->elevation != 0;
    used->gives_cost = used->passage != PASSAGE_UNSAID;
    used->is_meaningful =
        tile->class_name || named || used->gives_cost || opaque || height || cover || elevation;
    used->terrain_name = usual_spelling(import, terrain_name_of(tile, named, import->model.memory));
    if (!used->terrain_name)
        return problem_out_of_memory(import->model.error);
    apply_wrapper_cost(import, used);
    return true;
}

static bool make_room(importer *import)
{
    if (import->tile_count < import->tile_capacity)
        return true;
    if (import->tile_count == TILES_MAX)
        return problem_set(import->model.error, PROBLEM_BAD_MAP, NULL,
                           "the layers use more than the limit of %d different tiles; remove "
                           "layers that are only decoration",
                           TILES_MAX);
    import->tile_capacity = import->tile_capacity ? 2 * import->tile_capacity : 64;
    used_tile **tiles = model_allocate(&import->model, import->tile_capacity, sizeof(used_tile *));
    if (tiles && import->tiles)
        memcpy(tiles, import->tiles, import->tile_count * sizeof(used_tile *));
    import->tiles = tiles;
    return tiles != NULL;
}

bool add_used_tile(importer *import, const model_layer *layer, uint32_t number)
{
    used_tile *used = make_room(import) ? model_allocate(&import->model, 1, sizeof *used) : NULL;
    if (!used)
        return false;
    *used = (used_tile){.layer = layer, .number = number};
    import->tiles[import->tile_count++] = used;
    return import->reader->describe_tile(&import->model, layer, number, &used->tile) &&
           interpret(import, used) && match_rules(import, used);
}
