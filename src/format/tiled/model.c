/* Reading a Tiled map's geometry and layers. */
#include "format/tiled/model.h"

#include "format/tiled/property.h"
#include "format/tiled/xml.h"

enum {
    TILE_SIZE_MAX = 1000000
};

typedef struct layer_reader {
    tiled_map *map;
    bool infinite;
    tiled_layer **next; /* where the next layer is linked in */
    size_t places;
} layer_reader;

/* Leaves the result as it is if the member is missing or empty. */
static bool optional_choice(const field *object, const char *key, const char *const *names,
                            int *result)
{
    field value = field_member(object, key);
    bool empty = json_is_string(value.json) && json_string_length(value.json) == 0;
    return field_is_absent(&value) || empty || read_choice(&value, names, result);
}

static bool check_is_hexagonal(const field *root)
{
    const char *type = text_member(root->json, "type", "map");
    const char *orientation = text_member(root->json, "orientation", "of no orientation");
    if (strcmp(type, "map") != 0)
        return field_fail(root, PROBLEM_BAD_MAP,
                          "this is a Tiled %.40s, not a map; load the map that uses it", type);
    return strcmp(orientation, "hexagonal") == 0 ||
           field_fail(root, PROBLEM_BAD_MAP,
                      "the map is %.40s, not hexagonal; in Tiled, set Map Properties > "
                      "Orientation to Hexagonal (Staggered)",
                      orientation);
}

/* Tiled rounds each slanted part down, so a hex can be a pixel smaller than its tile. */
static hexmap_layout pixel_layout(bool flat, bool even, int32_t tile_width, int32_t tile_height,
                                  int32_t side)
{
    int32_t side_x = flat ? side : 0;
    int32_t side_y = flat ? 0 : side;
    int32_t slant_x = (tile_width - side_x) / 2;
    int32_t slant_y = (tile_height - side_y) / 2;
    hexmap_layout layout = hexmap_layout_squashed(flat ? HEXMAP_FLAT : HEXMAP_POINTY,
                                                  2 * slant_x + side_x, 2 * slant_y + side_y, side);
    layout.origin.x = layout.width / 2 + (even && !flat ? slant_x : 0);
    layout.origin.y = layout.height / 2 + (even && flat ? slant_y : 0);
    return layout;
}

static bool read_geometry(const field *root, hexmap_settings *settings)
{
    static const char *const axes[] = {"y", "x", NULL};
    static const char *const indices[] = {"odd", "even", NULL};
    static const hexmap_coords systems[2][2] = {{HEXMAP_ODD_R, HEXMAP_EVEN_R},
                                                {HEXMAP_ODD_Q, HEXMAP_EVEN_Q}};
    field tile_width = field_member(root, "tilewidth");
    field tile_height = field_member(root, "tileheight");
    int flat = 0;
    int even = 0;
    int32_t width;
    int32_t height;
    int32_t side = 0;
    if (!optional_choice(root, "staggeraxis", axes, &flat) ||
        !optional_choice(root, "staggerindex", indices, &even) ||
        !read_int32(&tile_width, 2, TILE_SIZE_MAX, &width) ||
        !read_int32(&tile_height, 2, TILE_SIZE_MAX, &height) ||
        !optional_int32(root, "hexsidelength", 0, flat ? width : height, &side))
        return false;
    *settings = hexmap_settings_defaults(systems[flat][even]);
    settings->layout = pixel_layout(flat, even, width, height, side);
    return true;
}

static size_t area_of(hexmap_box box)
{
    return (size_t)box.columns * (size_t)box.rows;
}

/* Widens the run [*first, *first + *count) to hold another. */
static void widen(int32_t *first, int32_t *count, int32_t other_first, int32_t other_count)
{
    int32_t end = *first + *count;
    int32_t other_end = other_first + other_count;
    *first = other_first < *first ? other_first : *first;
    *count = (other_end > end ? other_end : end) - *first;
}

static bool add_places(layer_reader *reader, const field *value, tiled_layer *layer, hexmap_box box)
{
    hexmap_box *all = &reader->map->box;
    if (area_of(box) == 0)
        return true;
    if (area_of(*all) == 0)
        *all = box;
    widen(&all->column, &all->columns, box.column, box.columns);
    widen(&all->row, &all->rows, box.row, box.rows);
    layer->places += area_of(box);
    reader->places += area_of(box);
    if (area_of(box) > HEXMAP_BOX_MAX || area_of(*all) > LAYER_PLACES_MAX ||
        layer->places > LAYER_PLACES_MAX)
        return field_fail(value, PROBLEM_BAD_MAP,
                          "the map is too large: its tiles span %d x %d, and the limit is %d hexes "
                          "(4096 x 4096); shrink or split it, or erase far-off tiles",
                          all->columns, all->rows, HEXMAP_BOX_MAX);
    return reader->places <= ALL_PLACES_MAX ||
           field_fail(value, PROBLEM_BAD_MAP,
                      "the layers together pass the limit of %d places; merge or remove some",
                      ALL_PLACES_MAX);
}

static bool read_chunk(layer_reader *reader, const field *value, tiled_layer *layer)
{
    field width = field_member(value, "width");
    field height = field_member(value, "height");
    field data = field_member(value, "data");
    hexmap_box box = {.coords = reader->map->settings.coords};
    if (!optional_int32(value, "x", -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &box.column) ||
        !optional_int32(value, "y", -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &box.row) ||
        !read_int32(&width, 0, HEXMAP_COORD_MAX, &box.columns) ||
        !read_int32(&height, 0, HEXMAP_COORD_MAX, &box.rows))
        return false;
    if (!json_is_string(data.json) && !json_is_array(data.json))
        return field_expected(&data, "the layer's tiles");
    int line = (int)json_integer_value(json_object_get(value->json, XML_LINE_KEY));
    layer->chunks[layer->chunk_count++] = (tiled_chunk){box, data.json, line};
    return add_places(reader, value, layer, box);
}

static bool holds_tiles(const json_t *data)
{
    const char *text = json_string_value(data);
    return text ? text[strspn(text, " \t\r\n")] != '\0' : json_array_size(data) > 0;
}

static bool read_tile_layer(layer_reader *reader, const field *value, tiled_layer *layer)
{
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {[TILED_PLAIN] = "none",
                                               [TILED_ZLIB] = "zlib",
                                               [TILED_GZIP] = "gzip",
                                               [TILED_ZSTD] = "zstd",
                                               NULL};
    field chunks = field_member(value, "chunks");
    size_t count = json_array_size(chunks.json);
    int base64 = 0;
    int compression = TILED_PLAIN;
    if (!optional_choice(value, "encoding", encodings, &base64) ||
        !optional_choice(value, "compression", compressions, &compression) ||
        !(layer->chunks = tiled_allocate(reader->map, count + 1, sizeof *layer->chunks)))
        return false;
    layer->base64 = base64;
    layer->compression = (tiled_compression)compression;
    if (count == 0 && (!reader->infinite || holds_tiles(json_object_get(value->json, "data"))))
        return read_chunk(reader, value, layer);
    for (size_t i = 0; i < count; i++) {
        field chunk = tiled_element(&chunks, i);
        if (!read_chunk(reader, &chunk, layer))
            return fail_at_line(&chunk);
    }
    return true;
}

static bool read_layers(layer_reader *reader, const field *parent, hexmap_point offset);

static bool read_layer(layer_reader *reader, const field *value, hexmap_point offset)
{
    const char *type = text_member(value->json, "type", "");
    hexmap_point own = {0, 0};
    if (!read_object(value, NULL) ||
        !optional_real(value, "offsetx", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &own.x) ||
        !optional_real(value, "offsety", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &own.y))
        return false;
    offset = (hexmap_point){offset.x + own.x, offset.y + own.y};
    if (strcmp(type, "group") == 0)
        return read_layers(reader, value, offset);

    tiled_layer *layer = tiled_allocate(reader->map, 1, sizeof *layer);
    if (!layer)
        return false;
    layer->name = text_member(value->json, "name", "");
    layer->offset = offset;
    layer->objects = json_object_get(value->json, "objects");
    *reader->next = layer;
    reader->next = &layer->above;
    return strcmp(type, "tilelayer") != 0 || read_tile_layer(reader, value, layer);
}

static bool read_layers(layer_reader *reader, const field *parent, hexmap_point offset)
{
    field layers = field_member(parent, "layers");
    size_t count = 0;
    if (!field_is_absent(&layers) && !read_array(&layers, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        field layer = tiled_element(&layers, i);
        if (!read_layer(reader, &layer, offset))
            return fail_at_line(&layer);
    }
    return true;
}

bool tiled_read(tiled_map *map, json_t *json)
{
    field root = field_root(json, map->error);
    field tilesets = field_member(&root, "tilesets");
    layer_reader reader = {.map = map,
                           .infinite = property_flag(json_object_get(json, "infinite"), 0) == 1,
                           .next = &map->bottom};
    if (!check_is_hexagonal(&root) || !read_geometry(&root, &map->settings))
        return fail_at_line(&root);
    map->box.coords = map->settings.coords;
    return read_layers(&reader, &root, (hexmap_point){0, 0}) && tiled_read_tilesets(map, &tilesets);
}
