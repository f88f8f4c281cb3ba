/*
 * Puts a Godot scene's layers of hexagons into the model, and its placed nodes as markers. The
 * fullest layer gives the map its numbers and its pixels.
 */
#include "format/godot/godot.h"

#include "format/godot/scene.h"
#include "json/build.h"
#include "json/field.h"

#include <math.h>

enum {
    POSITION_BYTES = 4,
    GODOT_4_FORMAT = 3 /* the first that it wrote */
};

static void *parse(text_span text, problem *error)
{
    return godot_parse(text, error);
}

static bool check_kind_of_file(const godot_file *file, problem *error)
{
    if (strcmp(file->first->tag, "gd_scene") != 0)
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "this is a Godot resource, not a scene; load the .tscn that uses it");
    return godot_number(node_member(file->first->attributes, "format"), GODOT_4_FORMAT) >=
               GODOT_4_FORMAT ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "this scene is from Godot 3, which has no hexagonal tiles; open it in Godot "
                       "4, set its tile set's Tile Shape to Hexagon, and save it");
}

static bool choose_main_layer(godot_scene *scene)
{
    for (const scene_layer *layer = scene->bottom; layer; layer = layer->above)
        if (layer->set->is_hexagonal &&
            (!scene->main_layer || layer->cell_count > scene->main_layer->cell_count))
            scene->main_layer = layer;
    if (scene->main_layer)
        return true;
    return problem_set(scene->model->error, PROBLEM_BAD_MAP, NULL,
                       scene->bottom
                           ? "the scene's tiles are square or isometric, and only a tile set whose "
                             "Tile Shape is Hexagon or Half-Offset Square makes a hex map"
                           : "the scene has no painted cells, and those that a script paints are "
                             "not saved; paint a TileMapLayer in the editor, or have the script "
                             "send a map document");
}

/* NULL on failure. */
static godot_scene *read_scene(const map_model *model, godot_file *file)
{
    godot_scene *scene = model_allocate(model, 1, sizeof *scene);
    if (!scene)
        return NULL;
    file->path = model->source->path;
    scene->model = model;
    scene->files.contents = scene->unreadable.contents = "files";
    scene->nodes.contents = "nodes";
    scene->tile_sets.contents = "tile sets";
    return gather_nodes(scene, file) && gather_layers(scene) ? scene : NULL;
}

/* Most of a game's scenes are menus, units and the like. A broken one may be a map. */
static bool recognizes(const map_source *source, text_span text)
{
    if (!is_godot_text(text))
        return false;
    problem error;
    map_model model = {.source = source, .memory = current_arena, .error = &error};
    godot_file *file = godot_parse(text, &error);
    if (file && !check_kind_of_file(file, &error))
        return false;
    godot_scene *scene = file ? read_scene(&model, file) : NULL;
    return !scene || choose_main_layer(scene);
}

static bool shares_grid(const hexmap_settings *a, const hexmap_settings *b)
{
    return a->coords == b->coords && a->layout.orientation == b->layout.orientation &&
           a->layout.width == b->layout.width && a->layout.height == b->layout.height;
}

/*
 * How many hexes a layer lies from the main one, as a room does that is instanced beside another.
 * Any other offset is taken to be for looks, such as a lift for treetops.
 */
static hexmap_hex shift_of(const godot_scene *scene, const scene_layer *layer)
{
    hexmap_layout layout = scene->model->settings.layout;
    layout.origin = (hexmap_point){0, 0};
    hexmap_point offset = position_within(layer->node, scene->main_layer->node);
    hexmap_hex shift;
    if (hexmap_layout_locate(&layout, offset, &shift) != HEXMAP_OK)
        return (hexmap_hex){0, 0};
    hexmap_point center = hexmap_layout_center(&layout, shift);
    if (hypot(center.x - offset.x, center.y - offset.y) <= 1)
        return shift;
    if (!hexmap_equal(shift, (hexmap_hex){0, 0}))
        say_note(scene->model->source,
                 "the layer \"%.100s\" lies (%g, %g) from \"%.100s\", which is not whole hexes, so "
                 "its cells keep their own numbers; to move them, snap it to the grid",
                 layer->name, offset.x, offset.y, scene->main_layer->name);
    return (hexmap_hex){0, 0};
}

/* Takes a cell's own numbers to a place in the model's grid. */
typedef struct cell_placer {
    hexmap_coords from, to;
    hexmap_hex shift;
    bool keeps_numbers;
} cell_placer;

static inline hexmap_position place_of(const uint8_t *cell, cell_placer placer)
{
    hexmap_position own = {(int16_t)word_at(cell, 0), (int16_t)word_at(cell, 1), 0};
    if (placer.keeps_numbers)
        return own;
    return hexmap_to_coords(hexmap_add(hexmap_hex_at(own.x, own.y, placer.from), placer.shift),
                            placer.to);
}

/* A chunk's `content`. */
typedef struct placed_layer {
    scene_layer *layer;
    cell_placer placer;
} placed_layer;

static bool decode_chunk(const map_model *model, const model_layer *owner, const model_chunk *chunk,
                         uint32_t *numbers)
{
    godot_scene *scene = model->content;
    const placed_layer placed = *(const placed_layer *)chunk->content;
    scene_layer *layer = placed.layer;
    key_table *tiles = &layer->set->tiles;
    const tile_grid grid = {chunk->box, numbers};
    size_t lost = 0;
    for (size_t i = 0; i < layer->cell_count; i++) {
        const uint8_t *cell = layer->cells + i * CELL_BYTES;
        text_span key = {(const char *)cell + POSITION_BYTES, CELL_BYTES - POSITION_BYTES};
        uint32_t known = tiles->count;
        uint32_t number = key_number(tiles, key, model->error);
        if (number == 0 ||
            (number > known && !read_tile(scene, layer->set, &tiles->entries[number])))
            return false;
        if (tiles->entries[number].item)
            numbers[tile_grid_index(&grid, place_of(cell, placed.placer))] = number;
        else
            lost++;
    }
    if (lost > 0 && !layer->was_decoded)
        say_note(model->source,
                 "the tile set no longer has the tiles of %zu of the cells of \"%.100s\", so those "
                 "are left out",
                 lost, owner->name);
    layer->was_decoded = true;
    return true;
}

static hexmap_box box_of(const scene_layer *layer, cell_placer placer)
{
    place_bounds bounds = no_places();
    for (size_t i = 0; i < layer->cell_count; i++)
        include_place(&bounds, place_of(layer->cells + i * CELL_BYTES, placer));
    return box_round(bounds, placer.to);
}

static bool add_layer(map_model *model, godot_scene *scene, scene_layer *layer)
{
    if (!layer->set->is_hexagonal || !shares_grid(&layer->set->settings, &model->settings) ||
        !shares_axes(layer->node, scene->main_layer->node)) {
        say_note(model->source,
                 "the layer \"%.100s\" is left out, since its grid is not that of \"%.100s\"",
                 layer->name, scene->main_layer->name);
        return true;
    }
    cell_placer placer = {
        .from = model->settings.coords, .to = model_grid(model), .shift = shift_of(scene, layer)};
    bool is_moved = !hexmap_equal(placer.shift, (hexmap_hex){0, 0});
    placer.keeps_numbers = placer.from == placer.to && !is_moved;
    if (is_moved)
        say_note(model->source,
                 "the layer \"%.100s\" lies whole hexes from \"%.100s\", so its cells take that "
                 "layer's numbers",
                 layer->name, scene->main_layer->name);
    placed_layer *placed = model_allocate(model, 1, sizeof *placed);
    model_layer *added = placed ? model_add_layer(model, layer->name) : NULL;
    if (!added)
        return false;
    *placed = (placed_layer){layer, placer};
    added->is_tile_layer = true;
    added->content = layer->set;
    return model_add_chunk(model, added, box_of(layer, placer), placed);
}

static bool read_map(map_model *model, void *parsed)
{
    if (!check_kind_of_file(parsed, model->error))
        return false;
    godot_scene *scene = model->content = read_scene(model, parsed);
    if (!scene || !choose_main_layer(scene))
        return false;
    model->settings = scene->main_layer->set->settings;
    for (scene_layer *layer = scene->bottom; layer; layer = layer->above)
        if (!add_layer(model, scene, layer))
            return false;
    return true;
}

static bool describe_tile(const map_model *model, const model_layer *layer, uint32_t number,
                          model_tile *tile)
{
    (void)model;
    const tile_set *set = layer->content;
    *tile = *(const model_tile *)set->tiles.entries[number].item;
    return true;
}

static bool is_marker(const scene_node *node)
{
    if (node->is_detail || node->tile_set_file || !node->name[0])
        return false;
    return (node->type && strcmp(node->type, "Marker2D") == 0) ||
           (node->is_instance && node_member(node->values, "position"));
}

static json_node *metadata_of(const scene_node *node)
{
    static const char prefix[] = "metadata/";
    json_node *metadata = new_object();
    field values = field_root(node->values, NULL);
    FOR_EACH_MEMBER (value, &values) {
        /* The editor's own start with an underscore. */
        if (starts_with(value.key, prefix) && value.key[strlen(prefix)] != '_' &&
            !node_put(metadata, value.key + strlen(prefix), godot_to_json(value.json)))
            return NULL;
    }
    return metadata;
}

static bool list_objects(const map_model *model, object_sink sink)
{
    const godot_scene *scene = model->content;
    for (uint32_t i = 1; i <= scene->nodes.count; i++) {
        const scene_node *node = scene->nodes.entries[i].item;
        if (!is_marker(node))
            continue;
        model_object marker = {.id = i,
                               .name = node->name,
                               .properties = metadata_of(node),
                               .position = position_within(node, scene->main_layer->node)};
        if (!marker.properties)
            return problem_out_of_memory(model->error);
        if (!sink.take(sink.context, model->bottom, &marker))
            return false;
    }
    return true;
}

const map_reader godot_reader = {.name = "Godot",
                                 .parse = parse,
                                 .recognizes = recognizes,
                                 .read = read_map,
                                 .decode_chunk = decode_chunk,
                                 .describe_tile = describe_tile,
                                 .list_objects = list_objects};
