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
                       "tile %u of the tileset \"%.100s\" has %s %.60s; make it %s", tile->id,
                       tile->tileset, property, value, wanted);
}

static const char *terrain_name_of(const model_tile *tile, json_node *property, arena *memory)
{
    if (property)
        return property_text(property, memory);
    if (tile->class_name)
        return tile->class_name;
    return tile->name ? tile->name : arena_format(memory, "%s:%u", tile->tileset, tile->id);
}

static bool interpret(const importer *import, used_tile *used)
{
    const model_tile *tile = &used->tile;
    json_node *terrain = find_property(tile->properties, "terrain");
    json_node *named = terrain ? terrain : find_property(tile->properties, "type");
    json_node *cost = find_property(tile->properties, "cost");
    json_node *impassable = find_property(tile->properties, "impassable");
    json_node *opaque = find_property(tile->properties, "opaque");
    json_node *height = find_property(tile->properties, "height");
    json_node *cover = find_property(tile->properties, "cover");
    json_node *elevation = find_property(tile->properties, "elevation");

    int32_t closed = property_flag(impassable, false);
    int32_t level = property_integer(elevation, INT16_MIN, INT16_MAX, 0);
    if (closed == PROPERTY_INVALID)
        return fail_tile(import, tile, "impassable", "true or false");
    if (level == PROPERTY_INVALID)
        return fail_tile(import, tile, "elevation", "a whole number from -32768 to 32767");
    used->traits = (terrain_traits){.cost = closed ? HEXMAP_IMPASSABLE
                                                   : property_integer(cost, 1, HEXMAP_COST_MAX, 1),
                                    .height = property_integer(height, 0, HEXMAP_HEIGHT_MAX, 0),
                                    .opaque = property_flag(opaque, false),
                                    .cover = property_integer(cover, 0, HEXMAP_COVER_MAX, 0)};
    used->elevation = (int16_t)level;
    used->gives_elevation = elevation != NULL;
    used->gives_cost = cost || impassable;
    used->is_meaningful =
        tile->class_name || named || used->gives_cost || opaque || height || cover || elevation;
    used->terrain_name = terrain_name_of(tile, named, import->model.memory);
    return used->terrain_name || problem_out_of_memory(import->model.error);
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
