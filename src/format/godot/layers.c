/*
 * Finds a node's painted layers, and decodes their cells to bytes. A TileMapLayer has them in a
 * PackedByteArray, after a version. The older TileMap has a PackedInt32Array for each layer.
 */
#include "format/godot/scene.h"
#include "json/field.h"

#include <nettle/base64.h>
#include <stdlib.h>

enum {
    VERSION_BYTES = 2,
    TILE_MAP_LAYERS_MAX = 256
};

typedef struct byte_array {
    uint8_t *bytes;
    size_t length;
} byte_array;

/* The text runs from after the opening quote to the closing bracket. */
static bool decode_base64(text_span text, byte_array *out)
{
    const char *quote = memchr(text.start, '"', text.length);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    return quote &&
           base64_decode_update(&decoder, &out->length, out->bytes, (size_t)(quote - text.start),
                                text.start) &&
           base64_decode_final(&decoder);
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

/* Writes each number up to the closing bracket as `width` bytes, the lowest first. */
static bool decode_numbers(const char *at, size_t width, byte_array *out)
{
    uint64_t limit = (uint64_t)1 << 8 * width;
    uint8_t *next = out->bytes;
    while (*at != ')') {
        bool is_negative = *at == '-';
        const char *digits = at += is_negative;
        uint64_t number = 0;
        for (; *at >= '0' && *at <= '9' && number < limit; at++)
            number = 10 * number + (uint64_t)(*at - '0');
        if (at == digits || number >= limit)
            return false;
        number = is_negative ? -number : number;
        for (size_t i = 0; i < width; i++)
            *next++ = (uint8_t)(number >> 8 * i);
        at = skip_blanks(at);
        if (*at == ',')
            at = skip_blanks(at + 1);
        else if (*at != ')')
            return false;
    }
    out->length = (size_t)(next - out->bytes);
    return true;
}

static bool decode_cells(const map_model *model, const json_node *value, scene_layer *layer)
{
    text_span text = node_span(value);
    bool is_bytes = starts_with(text.start, "PackedByteArray(");
    bool valid = is_bytes || starts_with(text.start, "PackedInt32Array(");
    size_t width = is_bytes ? 1 : 4;

    /* A number takes at least two characters, with its comma. */
    byte_array array = {arena_allocate(model->memory, text.length + 1, is_bytes ? 1 : 2), 0};
    if (!array.bytes)
        return problem_out_of_memory(model->error);
    if (valid) {
        const char *at = skip_blanks(strchr(text.start, '(') + 1);
        text_span quoted = {at + 1, text.length - (size_t)(at + 1 - text.start)};
        valid = *at == '"' ? decode_base64(quoted, &array) : decode_numbers(at, width, &array);
    }
    size_t header = is_bytes && array.length > 0 ? VERSION_BYTES : 0;
    if (!valid || array.length % CELL_BYTES != header)
        return problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                           "the cells of the layer \"%.100s\" are damaged or cut off; save the "
                           "scene again from Godot",
                           layer->name);
    if (header > 0 && word_at(array.bytes, 0) != 0)
        return problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                           "the cells of the layer \"%.100s\" are in format %d, and only format 0 "
                           "is known; save the scene from Godot 4",
                           layer->name, word_at(array.bytes, 0));
    layer->cells = array.bytes + header;
    layer->cell_count = array.length / CELL_BYTES;
    return true;
}

static bool add_layer(godot_scene *scene, const scene_node *node, const char *name,
                      const json_node *cells)
{
    const map_model *model = scene->model;
    scene_layer *layer = model_allocate(model, 1, sizeof *layer);
    if (!layer || !name)
        return problem_out_of_memory(model->error);
    *layer = (scene_layer){.name = name, .node = node};

    /* Instances repeat a layer's text, so it is the text that is limited, before it is decoded. */
    scene->cell_text += node_span(cells).length;
    if (scene->cell_text > MAP_FILE_MAX)
        return problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                           "the layers together pass the limit of %d MiB; merge or remove some",
                           MAP_FILE_MAX >> 20);
    if (!decode_cells(model, cells, layer))
        return false;
    if (layer->cell_count == 0)
        return true;
    *(scene->top ? &scene->top->above : &scene->bottom) = layer;
    scene->top = layer;
    layer->set = open_tile_set(scene, node);
    return layer->set != NULL;
}

/* One more than the highest N in a key layer_N/tile_data. */
static long count_old_layers(json_node *values)
{
    long count = 0;
    field all = field_root(values, NULL);
    FOR_EACH_MEMBER (value, &all) {
        char *rest = NULL;
        long index = starts_with(value.key, "layer_") ? strtol(value.key + 6, &rest, 10) : -1;
        if (index >= count && strcmp(rest, "/tile_data") == 0)
            count = index < TILE_MAP_LAYERS_MAX ? index + 1 : TILE_MAP_LAYERS_MAX + 1;
    }
    return count;
}

bool gather_layers(godot_scene *scene, const scene_node *node)
{
    arena *memory = scene->model->memory;
    json_node *cells = node_member(node->values, "tile_map_data");
    if (cells)
        return add_layer(scene, node, node->name, cells);
    long count = count_old_layers(node->values);
    if (count > TILE_MAP_LAYERS_MAX)
        return problem_set(scene->model->error, PROBLEM_BAD_MAP, NULL,
                           "\"%.100s\" has more than the limit of %d layers; remove some",
                           node->name, TILE_MAP_LAYERS_MAX);
    for (long i = 0; i < count; i++) {
        cells = value_at(node->values, "layer_%ld/tile_data", i);
        const char *name = godot_string(value_at(node->values, "layer_%ld/name", i));
        if (!name || !name[0])
            name = i == 0 ? node->name : arena_format(memory, "%s %ld", node->name, i);
        if (cells && !add_layer(scene, node, name, cells))
            return false;
    }
    return true;
}
