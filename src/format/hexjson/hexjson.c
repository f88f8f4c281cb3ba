/*
 * Reads HexJSON, the format of hex cartograms. Its q and r are a column and a row, and its rows
 * count upward, so the hex is [q, -r]. Each entry is a marker on a hex of the one terrain.
 */
#include "format/hexjson/hexjson.h"

#include "format/import/property.h"
#include "format/parsing/tile_grid.h"
#include "json/build.h"
#include "json/field.h"

typedef struct hexjson_map {
    field root, hexes;
    hexmap_position *places; /* of the entries, in order */
} hexjson_map;

static bool owns_json(const json_node *json)
{
    return node_is(node_member(json, "hexes"), NODE_OBJECT) &&
           node_is(node_member(json, "layout"), NODE_TEXT) &&
           !starts_with(member_text(json, "format", ""), "hexmap");
}

/* A game's own JSON can have a layout and hexes too, but seldom these. */
static bool is_json_map(const json_node *json)
{
    const char *layout = member_text(json, "layout", "");
    if (!owns_json(json) || !(starts_with(layout, "odd-") || starts_with(layout, "even-")))
        return false;
    field hexes = field_root(node_member(json, "hexes"), NULL);
    FOR_EACH_MEMBER (entry, &hexes) {
        if (node_member(entry.json, "q"))
            return true;
    }
    return false;
}

static bool recognizes(const map_source *source, text_span text)
{
    (void)source;
    return opening_character(text) == '{' && memmem(text.start, text.length, "\"hexes\"", 7);
}

/* Files that were made from spreadsheets have their numbers as text. */
static bool read_coordinate(const field *entry, const char *key, int32_t *result)
{
    field value = field_member(entry, key);
    *result = property_integer(value.json, -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, PROPERTY_INVALID);
    return *result != PROPERTY_INVALID || field_expected(&value, "a whole number from %d to %d",
                                                         -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX);
}

static bool read_places(hexjson_map *map, hexmap_box *box)
{
    hexmap_position *place = map->places;
    place_bounds bounds = no_places();
    FOR_EACH_MEMBER (entry, &map->hexes) {
        if (!field_is(&entry, NODE_OBJECT) || !entry.key[0])
            return field_expected(&entry,
                                  "an id with its hex, such as \"A\": {\"q\": 0, \"r\": 0}");
        if (!read_coordinate(&entry, "q", &place->x) || !read_coordinate(&entry, "r", &place->y))
            return false;
        place->y = -place->y;
        include_place(&bounds, *place++);
    }
    *box = box_round(bounds, box->coords);
    return true;
}

static bool read_map(map_model *model, void *parsed)
{
    /* A column that HexJSON shifts up leaves its neighbours shifted down. */
    static const char *const layouts[] = {"odd-r", "even-r", "odd-q", "even-q", NULL};
    static const hexmap_coords systems[] = {HEXMAP_ODD_R, HEXMAP_EVEN_R, HEXMAP_EVEN_Q,
                                            HEXMAP_ODD_Q};
    hexjson_map *map = model->content = model_allocate(model, 1, sizeof *map);
    if (!map)
        return false;
    map->root = field_root(parsed, model->error);
    map->hexes = field_member(&map->root, "hexes");
    field layout = field_member(&map->root, "layout");
    int choice;
    if (!read_choice(&layout, layouts, &choice))
        return false;
    if (!field_is(&map->hexes, NODE_OBJECT))
        return field_expected(&map->hexes, "an object, such as {\"A\": {\"q\": 0, \"r\": 0}}");
    model->settings = hexmap_settings_defaults(systems[choice]);

    size_t count = node_member_count(map->hexes.json);
    tile_grid grid = {.box.coords = systems[choice]};
    map->places = model_allocate(model, count + 1, sizeof *map->places);
    if (!map->places || !read_places(map, &grid.box) || !tile_grid_allocate(&grid, model->error))
        return false;
    for (size_t i = 0; i < count; i++)
        grid.numbers[tile_grid_index(&grid, map->places[i])] = 1;
    return model_add_grid(model, "hexes", &grid) != NULL;
}

static bool describe_tile(const map_model *model, const model_layer *layer, uint32_t number,
                          model_tile *tile)
{
    (void)layer;
    *tile =
        (model_tile){.tileset = "hexjson", .id = number, .name = "hex", .properties = new_object()};
    return tile->properties || problem_out_of_memory(model->error);
}

static bool list_objects(const map_model *model, object_sink sink)
{
    const hexjson_map *map = model->content;
    uint32_t count = 0;
    FOR_EACH_MEMBER (entry, &map->hexes) {
        hexmap_position place = map->places[count++];
        hexmap_hex hex = hexmap_hex_at(place.x, place.y, model->settings.coords);
        node_take(entry.json, "q");
        node_take(entry.json, "r");
        model_object marker = {.id = count,
                               .name = entry.key,
                               .properties = entry.json,
                               .position = hexmap_layout_center(&model->settings.layout, hex)};
        if (!sink.take(sink.context, model->bottom, &marker))
            return false;
    }
    return true;
}

const map_reader hexjson_reader = {.name = "HexJSON",
                                   .has_no_costs = true,
                                   .owns_json = owns_json,
                                   .is_json_map = is_json_map,
                                   .recognizes = recognizes,
                                   .read = read_map,
                                   .decode_chunk = tile_grid_decode,
                                   .describe_tile = describe_tile,
                                   .list_objects = list_objects};
