/*
 * Finds a node's painted layers, and decodes their cells to bytes. A TileMapLayer has them in a
 * PackedByteArray, after a version. The older TileMap has a PackedInt32Array for each layer.
 */
#include "format/godot/scene.h"
#include "format/parsing/base64.h"
#include "format/parsing/lines.h"

#include <stdlib.h>

enum {
    VERSION_BYTES = 2,
    TILE_MAP_LAYERS_MAX = 256
};

typedef struct byte_array {
    uint8_t *bytes;
    size_t length;
} byte_array;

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
        valid = *at == '"' ? decode_base64(godot_quoted(value), array.bytes, &array.length)
                           : decode_numbers(at, width, &array);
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
                      const json_node *cells, double z_index)
{
    const map_model *model = scene->model;
    scene_layer *layer = model_allocate(model, 1, sizeof *layer);
    if (!layer || !name)
        return problem_out_of_memory(model->error);
    *layer = (scene_layer){.name = name, .node = node, .z_index = node->z_index + z_index};
    if (!decode_cells(model, cells, layer))
        return false;
    if (layer->cell_count == 0)
        return true;
    *(scene->top ? &scene->top->above : &scene->bottom) = layer;
    scene->top = layer;
    layer->index = scene->layer_count++;
    layer->set = open_tile_set(scene, node);
    return layer->set != NULL;
}

static bool add_layers_of(godot_scene *scene, const scene_node *node)
{
    arena *memory = scene->model->memory;
    json_node *cells = node_member(node->values, "tile_map_data");
    if (cells)
        return add_layer(scene, node, node->name, cells, 0);
    long count = count_numbered_keys(node->values, "layer_", "/tile_data", TILE_MAP_LAYERS_MAX);
    if (count > TILE_MAP_LAYERS_MAX)
        return problem_set(scene->model->error, PROBLEM_BAD_MAP, NULL,
                           "\"%.100s\" has more than the limit of %d layers; remove some",
                           node->name, TILE_MAP_LAYERS_MAX);
    for (long i = 0; i < count; i++) {
        cells = value_at(node->values, "layer_%ld/tile_data", i);
        if (!cells)
            continue;
        double z_index = godot_number(value_at(node->values, "layer_%ld/z_index", i), 0);
        const char *name;
        if (!godot_string(value_at(node->values, "layer_%ld/name", i), &name))
            return problem_out_of_memory(scene->model->error);
        if (!name || !name[0])
            name = i == 0 ? node->name : arena_format(memory, "%s %ld", node->name, i);
        if (!add_layer(scene, node, name, cells, z_index))
            return false;
    }
    return true;
}

static int by_drawing_order(const void *left, const void *right)
{
    const scene_layer *a = *(scene_layer *const *)left;
    const scene_layer *b = *(scene_layer *const *)right;
    if (a->z_index != b->z_index)
        return a->z_index < b->z_index ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static bool sort_layers(godot_scene *scene)
{
    /* The NULL at the end is what lies above the top layer. */
    scene_layer **layers =
        model_allocate(scene->model, scene->layer_count + 1, sizeof(scene_layer *));
    if (!layers)
        return false;
    for (scene_layer *layer = scene->bottom; layer; layer = layer->above)
        layers[layer->index] = layer;
    qsort((void *)layers, scene->layer_count, sizeof(scene_layer *), by_drawing_order);
    scene->bottom = layers[0];
    for (size_t i = 0; i < scene->layer_count; i++) {
        scene->top = layers[i];
        scene->top->above = layers[i + 1];
    }
    return true;
}

bool gather_layers(godot_scene *scene)
{
    for (uint32_t i = 1; i <= scene->nodes.count; i++)
        if (!add_layers_of(scene, scene->nodes.entries[i].item))
            return false;
    return sort_layers(scene);
}
