/* What a tile's kind and properties mean. */
#include "format/tiled/importer.h"
#include "format/tiled/property.h"
#include "json/rewrite.h"

bool tile_fail(const importer *import, const tile *used, const char *property, const char *wanted)
{
    const char *value = json_as_text(find_property(used->properties, property), import->map.pool);
    if (!value)
        return problem_out_of_memory(import->map.error);
    return problem_set(import->map.error, PROBLEM_BAD_MAP, NULL,
                       "tile %u of the tileset \"%.100s\" has %s %.60s; make it %s",
                       used->gid - used->tileset->first_gid, used->tileset->name, property, value,
                       wanted);
}

static const char *name_of(const tile *used, json_t *named, arena *pool)
{
    if (named)
        return property_text(named, pool);
    if (used->kind[0])
        return used->kind;
    return json_string_value(
        json_sprintf("%s:%u", used->tileset->name, used->gid - used->tileset->first_gid));
}

static bool interpret(const importer *import, tile *used)
{
    json_t *terrain = find_property(used->properties, "terrain");
    json_t *named = terrain ? terrain : find_property(used->properties, "type");
    json_t *cost = find_property(used->properties, "cost");
    json_t *impassable = find_property(used->properties, "impassable");
    json_t *opaque = find_property(used->properties, "opaque");
    json_t *height = find_property(used->properties, "height");
    json_t *elevation = find_property(used->properties, "elevation");

    int32_t closed = property_flag(impassable, false);
    int32_t level = property_integer(elevation, INT16_MIN, INT16_MAX, 0);
    if (closed == PROPERTY_INVALID)
        return tile_fail(import, used, "impassable", "true or false");
    if (level == PROPERTY_INVALID)
        return tile_fail(import, used, "elevation", "a whole number from -32768 to 32767");
    used->traits = (terrain_traits){.cost = closed ? HEXMAP_IMPASSABLE
                                                   : property_integer(cost, 1, HEXMAP_COST_MAX, 1),
                                    .height = property_integer(height, 0, HEXMAP_HEIGHT_MAX, 0),
                                    .opaque = property_flag(opaque, false)};
    used->elevation = (int16_t)level;
    used->gives_elevation = elevation != NULL;
    used->gives_cost = cost || impassable;
    used->speaks = used->kind[0] || named || used->gives_cost || opaque || height || elevation;
    used->name = name_of(used, named, import->map.pool);
    return used->name || problem_out_of_memory(import->map.error);
}

static bool make_room(importer *import)
{
    if (import->tile_count < import->tile_capacity)
        return true;
    if (import->tile_count == TILES_MAX)
        return problem_set(import->map.error, PROBLEM_BAD_MAP, NULL,
                           "the layers use more than the limit of %d different tiles; remove "
                           "layers that are only decoration",
                           TILES_MAX);
    import->tile_capacity = import->tile_capacity ? 2 * import->tile_capacity : 64;
    tile **tiles = tiled_allocate(&import->map, import->tile_capacity, sizeof(tile *));
    if (tiles && import->tiles)
        memcpy(tiles, import->tiles, import->tile_count * sizeof(tile *));
    import->tiles = tiles;
    return tiles != NULL;
}

static bool describe(const importer *import, tile *used)
{
    used->tileset = tileset_of(&import->map, used->gid);
    if (!used->tileset)
        return problem_set(import->map.error, PROBLEM_BAD_MAP, NULL,
                           "layer \"%.100s\" has tile number %u, which is in no tileset; add the "
                           "missing tileset in Tiled",
                           used->layer->name, used->gid);
    used->kind = kind_of(describe_tile(used->tileset, used->gid, &used->properties));
    return used->properties ? interpret(import, used) : problem_out_of_memory(import->map.error);
}

tile *tile_add(importer *import, const tiled_layer *layer, uint32_t gid)
{
    tile *used = make_room(import) ? tiled_allocate(&import->map, 1, sizeof *used) : NULL;
    if (!used)
        return NULL;
    *used = (tile){.layer = layer, .gid = gid};
    if (!describe(import, used) || !match_rules(import, used))
        return NULL;
    import->tiles[import->tile_count++] = used;
    return used;
}
