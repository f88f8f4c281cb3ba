/* Reads a Tiled map's geometry and layers into the model. */
#include "format/tiled/tiled.h"

#include "format/import/property.h"
#include "format/tiled/parser.h"

enum {
    TILE_SIZE_MAX = 1000000
};

typedef struct layer_reader {
    map_model *model;
    bool infinite;
} layer_reader;

/* Leaves the result as it is if the member is missing or empty. */
static bool optional_choice(const field *object, const char *key, const char *const *names,
                            int *result)
{
    field value = field_member(object, key);
    bool empty = field_is(&value, NODE_TEXT) && node_span(value.json).length == 0;
    return field_is_absent(&value) || empty || read_choice(&value, names, result);
}

static bool check_is_hexagonal(const field *root)
{
    const char *type = tiled_text(root->json, "type", "map");
    const char *orientation = tiled_text(root->json, "orientation", "");
    if (strcmp(type, "map") != 0)
        return field_fail(root, PROBLEM_BAD_MAP,
                          "this is a Tiled %.40s, not a map; load the map that uses it", type);
    if (strcmp(orientation, "hexagonal") == 0)
        return true;
    if (!node_member(root->json, "orientation"))
        return field_fail(root, PROBLEM_BAD_MAP,
                          "the map has no orientation; save it again from Tiled");
    /* No setting in Tiled makes such a map hexagonal and keeps which tiles touch. */
    return field_fail(
        root, PROBLEM_BAD_MAP,
        "the map is %.40s, not hexagonal: its tiles have four sides, and as hexes they "
        "would have other neighbours; only a map that was drawn as Hexagonal (Staggered) can be "
        "loaded",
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

static bool read_chunk(map_model *model, const field *value, model_layer *layer,
                       tiled_data encoding)
{
    field width = field_member(value, "width");
    field height = field_member(value, "height");
    field data = field_member(value, "data");
    hexmap_box box = {0};
    if (!optional_int32(value, "x", -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &box.column) ||
        !optional_int32(value, "y", -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &box.row) ||
        !read_int32(&width, 0, HEXMAP_COORD_MAX, &box.columns) ||
        !read_int32(&height, 0, HEXMAP_COORD_MAX, &box.rows))
        return false;
    if (!field_is(&data, NODE_TEXT) && !field_is(&data, NODE_LIST))
        return field_expected(&data, "the layer's tiles");
    tiled_data *content = model_allocate(model, 1, sizeof *content);
    if (!content)
        return false;
    *content = encoding;
    content->tiles = data.json;
    content->line = (int)member_integer(value->json, XML_LINE_KEY, 0);
    return model_add_chunk(model, layer, box, content) || fail_at_field(value);
}

static bool holds_tiles(const json_node *data)
{
    const char *text = node_text(data);
    return text ? text[strspn(text, " \t\r\n")] != '\0' : node_element_count(data) > 0;
}

static bool read_tile_layer(const layer_reader *reader, const field *value, model_layer *layer)
{
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {[TILED_PLAIN] = "none",
                                               [TILED_ZLIB] = "zlib",
                                               [TILED_GZIP] = "gzip",
                                               [TILED_ZSTD] = "zstd",
                                               NULL};
    field chunks = field_member(value, "chunks");
    size_t count = node_element_count(chunks.json);
    int base64 = 0;
    int compression = TILED_PLAIN;
    if (!optional_choice(value, "encoding", encodings, &base64) ||
        !optional_choice(value, "compression", compressions, &compression))
        return false;
    tiled_data encoding = {.is_base64 = base64, .compression = (tiled_compression)compression};
    layer->is_tile_layer = true;
    if (count == 0 && (!reader->infinite || holds_tiles(node_member(value->json, "data"))))
        return read_chunk(reader->model, value, layer, encoding);
    for (size_t i = 0; i < count; i++) {
        field chunk = tiled_element(&chunks, i);
        if (!read_chunk(reader->model, &chunk, layer, encoding))
            return fail_at_line(&chunk);
    }
    return true;
}

static bool read_layers(const layer_reader *reader, const field *parent, hexmap_point offset);

static bool read_layer(const layer_reader *reader, const field *value, hexmap_point offset)
{
    const char *type = tiled_text(value->json, "type", "");
    hexmap_point own = {0, 0};
    if (!read_object(value, NULL) ||
        !optional_real(value, "offsetx", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &own.x) ||
        !optional_real(value, "offsety", -HEXMAP_LENGTH_MAX, HEXMAP_LENGTH_MAX, &own.y))
        return false;
    offset = (hexmap_point){offset.x + own.x, offset.y + own.y};
    if (strcmp(type, "group") == 0)
        return read_layers(reader, value, offset);

    model_layer *layer = model_add_layer(reader->model, tiled_text(value->json, "name", ""));
    if (!layer)
        return false;
    layer->offset = offset;
    layer->content = node_member(value->json, "objects");
    if (strcmp(type, "tilelayer") == 0)
        return read_tile_layer(reader, value, layer);
    field named = field_member(value, "type");
    return !(node_member(value->json, "data") || node_member(value->json, "chunks")) ||
           field_expected(&named, "\"tilelayer\", since the layer has tiles");
}

static bool read_layers(const layer_reader *reader, const field *parent, hexmap_point offset)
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

static bool read_map(map_model *model, void *json)
{
    field root = field_root(json, model->error);
    field tilesets = field_member(&root, "tilesets");
    layer_reader reader = {model, .infinite = property_flag(node_member(json, "infinite"), 0) == 1};
    if (!check_is_hexagonal(&root) || !read_geometry(&root, &model->settings))
        return fail_at_line(&root);
    model->content = model_allocate(model, 1, sizeof(tiled_map));
    return model->content && read_layers(&reader, &root, (hexmap_point){0, 0}) &&
           tiled_read_tilesets(model, &tilesets);
}

static bool describe_tile(const map_model *model, const model_layer *layer, uint32_t gid,
                          model_tile *tile)
{
    const tiled_tileset *tileset = tileset_of(model->content, gid);
    if (!tileset)
        return problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                           "layer \"%.100s\" has tile number %u, which is in no tileset; add the "
                           "missing tileset in Tiled",
                           layer->name, gid);
    *tile = tile_in(model, tileset, gid);
    return with_class_members(model, tile->properties, tile->class_name, "tile") != NULL;
}

static const char *missing_class_file(const map_model *model)
{
    const tiled_map *map = model->content;
    return map->has_project ? NULL : ".tiled-project";
}

static void *parse_xml(text_span text, problem *error)
{
    return tiled_parse_xml(text, error);
}

static bool owns_json(const json_node *json)
{
    static const char *const members[] = {"tiledversion", "tilewidth", "tilesets", "layers"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (node_member(json, members[i]))
            return !node_member(json, "format");
    return false;
}

static bool is_json_map(const json_node *json)
{
    return node_member(json, "layers") && node_member(json, "tilesets");
}

const map_reader tiled_xml_reader = {.name = "Tiled",
                                     .parse = parse_xml,
                                     .read = read_map,
                                     .decode_chunk = tiled_decode_chunk,
                                     .describe_tile = describe_tile,
                                     .list_objects = tiled_list_objects,
                                     .missing_class_file = missing_class_file};

const map_reader tiled_json_reader = {.name = "Tiled",
                                      .owns_json = owns_json,
                                      .is_json_map = is_json_map,
                                      .read = read_map,
                                      .decode_chunk = tiled_decode_chunk,
                                      .describe_tile = describe_tile,
                                      .list_objects = tiled_list_objects,
                                      .missing_class_file = missing_class_file};
