/* Reads a map's tilesets, and finds the one that holds a gid by binary search. */
#include "format/tiled/parser.h"
#include "json/build.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct id_text {
    char text[12];
} id_text;

static id_text spell_id(uint32_t id)
{
    id_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%u", id);
    return spelt;
}

static bool index_tile(const field *tile, json_node *by_id)
{
    field id = field_member(tile, "id");
    int32_t number;
    if (!read_int32(&id, 0, GID_MASK, &number))
        return fail_at_line(tile);
    return node_put(by_id, spell_id((uint32_t)number).text, tile->json) ||
           problem_out_of_memory(tile->error);
}

static bool index_tiles(const field *body, tiled_tileset *tileset)
{
    field tiles = field_member(body, "tiles");
    tileset->properties = node_member(body->json, "tileproperties");
    tileset->tiles = field_is(&tiles, NODE_LIST) ? new_object() : tiles.json;
    for (size_t i = 0; i < node_element_count(tiles.json); i++) {
        field tile = tiled_element(&tiles, i);
        if (!index_tile(&tile, tileset->tiles))
            return false;
    }
    return true;
}

static hexmap_point anchor_of(const char *alignment)
{
    if (strcmp(alignment, "unspecified") == 0)
        return (hexmap_point){0, 1};
    double x = strstr(alignment, "left") ? 0 : strstr(alignment, "right") ? 1 : 0.5;
    double y = strstr(alignment, "top") ? 0 : strstr(alignment, "bottom") ? 1 : 0.5;
    return (hexmap_point){x, y};
}

static bool read_body(const field *body, tiled_tileset *tileset)
{
    if (!field_is(body, NODE_OBJECT) ||
        strcmp(tiled_text(body->json, "type", "tileset"), "tileset") != 0 ||
        node_member(body->json, "format"))
        return field_fail(body, PROBLEM_BAD_MAP, "is not a tileset; name a .tsx or .tsj file");
    tileset->name = tiled_text(body->json, "name", "tileset");
    tileset->anchor = anchor_of(tiled_text(body->json, "objectalignment", "unspecified"));
    field offset = field_member(body, "tileoffset");
    return optional_real(&offset, "x", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &tileset->offset.x) &&
           optional_real(&offset, "y", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &tileset->offset.y) &&
           optional_real(body, "tilewidth", 0, HEXMAP_LENGTH_MAX, &tileset->tile_size.x) &&
           optional_real(body, "tileheight", 0, HEXMAP_LENGTH_MAX, &tileset->tile_size.y) &&
           index_tiles(body, tileset);
}

/* As in Tiled, the tiles of a tileset that cannot be read keep their ids. Its file names it. */
static bool stand_in(const map_model *model, const char *source, tiled_tileset *tileset)
{
    *tileset =
        (tiled_tileset){.first_gid = tileset->first_gid,
                        .name = node_text(new_text_from_span(stem_of(source))),
                        .unreadable = arena_format(model->memory, "%s", model->error->detail),
                        .anchor = anchor_of("unspecified")};
    say_note(model->source, "%s", model->error->detail);
    return (tileset->name && tileset->unreadable) || problem_out_of_memory(model->error);
}

static bool read_external(const map_model *model, const char *referrer, const char *source,
                          tiled_tileset *tileset)
{
    field body = field_root(tiled_read_side_file(model, referrer, source), model->error);
    if (body.json && (read_body(&body, tileset) || problem_prefix(model->error, source)))
        return true;
    problem_set(model->error, model->error->code, NULL, "tileset %s", model->error->detail);
    return !tiled_is_exhausted(model) && stand_in(model, source, tileset);
}

bool tiled_read_tileset(const map_model *model, const char *referrer, const field *entry,
                        tiled_tileset *tileset)
{
    field first_gid = field_member(entry, "firstgid");
    const char *source = tiled_text(entry->json, "source", NULL);
    int32_t first;
    if (!read_int32(&first_gid, 1, GID_MASK, &first))
        return false;
    tileset->first_gid = (uint32_t)first;
    return source ? read_external(model, referrer, source, tileset) : read_body(entry, tileset);
}

static int by_first_gid(const void *left, const void *right)
{
    const tiled_tileset *a = left;
    const tiled_tileset *b = right;
    return (int)a->first_gid - (int)b->first_gid;
}

bool tiled_read_tilesets(const map_model *model, const field *list)
{
    tiled_map *map = model->content;
    if (!field_is_absent(list) && !read_array(list, &map->tileset_count))
        return false;
    map->tilesets = model_allocate(model, map->tileset_count, sizeof *map->tilesets);
    if (!map->tilesets)
        return false;
    for (size_t i = 0; i < map->tileset_count; i++) {
        field entry = tiled_element(list, i);
        if (!tiled_read_tileset(model, model->source->path, &entry, &map->tilesets[i]))
            return fail_at_line(&entry);
    }
    qsort(map->tilesets, map->tileset_count, sizeof *map->tilesets, by_first_gid);
    return true;
}

const tiled_tileset *tileset_of(const tiled_map *map, uint32_t gid)
{
    size_t low = 0;
    size_t high = map->tileset_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->tilesets[middle].first_gid <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &map->tilesets[low - 1] : NULL;
}

hexmap_point size_of_tile(const tiled_tileset *tileset, uint32_t gid)
{
    const json_node *tile = node_member(tileset->tiles, spell_id(gid - tileset->first_gid).text);
    return (hexmap_point){
        member_number(tile, "width", member_number(tile, "imagewidth", tileset->tile_size.x)),
        member_number(tile, "height", member_number(tile, "imageheight", tileset->tile_size.y))};
}

model_tile tile_in(const map_model *model, const tiled_tileset *tileset, uint32_t gid)
{
    uint32_t id = gid - tileset->first_gid;
    id_text key = spell_id(id);
    json_node *tile = node_member(tileset->tiles, key.text);
    json_node *own = node_member(tile, "properties");
    json_node *properties = own ? own : node_member(tileset->properties, key.text);
    return (model_tile){.tileset = tileset->name,
                        .id = id,
                        .class_name = class_of(tile),
                        .image = tiled_text(tile, "image", NULL),
                        .properties = properties_by_name(model, properties),
                        .unreadable = tileset->unreadable};
}
