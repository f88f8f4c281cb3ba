/* Reads a TileSet's geometry, and a tile's name and custom data. Godot writes no default values. */
#include "format/godot/scene.h"
#include "format/import/property.h"
#include "json/build.h"

enum {
    SHAPE_BRICK = 2,
    SHAPE_HEXAGON = 3,
    LAYOUT_STACKED_OFFSET = 1,
    LAYOUTS = 6,
    DEFAULT_TILE_SIZE = 16,
    TILE_SIZE_MAX = 1000000,
    DATA_LAYERS_MAX = 256,
    FLIP_BITS = 0x7000 /* of an alternative's number */
};

/* Each tile_layout, for pointy and for flat hexes. */
static const hexmap_coords systems[LAYOUTS][2] = {
    {HEXMAP_ODD_R, HEXMAP_ODD_Q},
    {HEXMAP_EVEN_R, HEXMAP_EVEN_Q},
    {HEXMAP_AXIAL, HEXMAP_STAIRS_RIGHT_FLAT},
    {HEXMAP_STAIRS_DOWN_POINTY, HEXMAP_AXIAL},
    {HEXMAP_CANON, HEXMAP_DIAMOND_RIGHT_FLAT},
    {HEXMAP_DIAMOND_DOWN_POINTY, HEXMAP_DIAMOND_DOWN_FLAT},
};

static bool read_geometry(tile_set *set, problem *error)
{
    json_node *values = set->section->values;
    int32_t shape = property_integer(node_member(values, "tile_shape"), 0, SHAPE_HEXAGON, 0);
    int32_t layout = property_integer(node_member(values, "tile_layout"), 0, LAYOUTS - 1, 0);
    int32_t flat = property_integer(node_member(values, "tile_offset_axis"), 0, 1, 0);
    hexmap_point size = {DEFAULT_TILE_SIZE, DEFAULT_TILE_SIZE};
    godot_vector(node_member(values, "tile_size"), &size);
    if (shape == PROPERTY_INVALID || layout == PROPERTY_INVALID || flat == PROPERTY_INVALID ||
        !(size.x >= 1 && size.x <= TILE_SIZE_MAX && size.y >= 1 && size.y <= TILE_SIZE_MAX))
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "its tile_shape, tile_layout, tile_offset_axis or tile_size is out of "
                           "range; set them again in Godot");
    set->is_hexagonal = shape == SHAPE_HEXAGON || shape == SHAPE_BRICK;
    double side = (flat ? size.x : size.y) / (shape == SHAPE_BRICK ? 1 : 2);
    set->settings = hexmap_settings_defaults(systems[layout][flat]);
    set->settings.layout =
        hexmap_layout_squashed(flat ? HEXMAP_FLAT : HEXMAP_POINTY, size.x, size.y, side);
    bool is_moved = layout == LAYOUT_STACKED_OFFSET;
    set->settings.layout.origin = (hexmap_point){is_moved && !flat ? size.x : size.x / 2,
                                                 is_moved && flat ? size.y : size.y / 2};
    return true;
}

static tile_set *find_or_read(godot_scene *scene, const godot_section *section)
{
    problem *error = scene->model->error;
    uintptr_t address = (uintptr_t)section;
    uint32_t number =
        key_number(&scene->tile_sets, (text_span){(const char *)&address, sizeof address}, error);
    if (number == 0)
        return NULL;
    key_entry *entry = &scene->tile_sets.entries[number];
    if (entry->item)
        return entry->item;
    tile_set *set = entry->item = model_allocate(scene->model, 1, sizeof *set);
    if (!set)
        return NULL;
    set->section = section;
    set->tiles.contents = "tiles";
    set->data_layer_count =
        count_numbered_keys(section->values, "custom_data_layer_", "/name", DATA_LAYERS_MAX);
    if (set->data_layer_count > DATA_LAYERS_MAX) {
        problem_set(error, PROBLEM_BAD_MAP, NULL,
                    "it has more than the limit of %d custom data layers; remove some",
                    DATA_LAYERS_MAX);
        return NULL;
    }
    return read_geometry(set, error) ? set : NULL;
}

tile_set *open_tile_set(godot_scene *scene, const scene_node *node)
{
    problem *error = scene->model->error;
    json_node *reference = node_member(node->values, "tile_set");
    if (!reference) {
        problem_set(error, PROBLEM_BAD_MAP, NULL,
                    "\"%.100s\" has cells but no tile set; give it one in Godot, or load the scene "
                    "from its project, where any scene that it is an instance of can be found",
                    node->name);
        return NULL;
    }
    const godot_section *section = open_resource(scene, node->tile_set_file, reference);
    tile_set *set = section ? find_or_read(scene, section) : NULL;
    if (!set && error->code != PROBLEM_OVERLOADED)
        problem_set(error, error->code, NULL, "the tile set of \"%.100s\": %s", node->name,
                    error->detail);
    return set;
}

/* False, 0 and empty text are what a tile has until it is given a value. */
static bool is_given(const json_node *value)
{
    return node_is_true(value) || node_number(value) != 0 || node_span(value).length > 0;
}

/* Only where false closes a tile does a value that is not given still say something. */
static bool close_unless_given(json_node *properties, const char *name)
{
    json_node *closed = OBJECT_OF({name, new_boolean(false)});
    if (closed && !find_property(closed, "walkable") && !find_property(closed, "passable"))
        return true;
    return closed && node_put_all(properties, closed);
}

static json_node *custom_data(const tile_set *set, const godot_section *atlas, const char *tile)
{
    json_node *properties = new_object();
    for (long i = 0; properties && i < set->data_layer_count; i++) {
        const char *name;
        if (!godot_string(value_at(set->section->values, "custom_data_layer_%ld/name", i), &name))
            return NULL;
        json_node *text = value_at(atlas->values, "%s/custom_data_%ld", tile, i);
        json_node *value = text ? godot_to_json(text) : new_null();
        if (!value || (name && !(is_given(value) ? node_put(properties, name, value)
                                                 : close_unless_given(properties, name))))
            return NULL;
    }
    return properties;
}

/* The path of a texture or a scene; NULL if it is made in the file itself. */
static const char *path_of(const godot_file *file, const json_node *reference)
{
    const godot_section *section = godot_reference(file, reference);
    if (section && strcmp(section->tag, "sub_resource") == 0) {
        json_node *inner = node_member(section->values, "diffuse_texture");
        section = godot_reference(file, inner ? inner : node_member(section->values, "atlas"));
    }
    return section ? section->path : NULL;
}

/* An alternative may be only a mirror image. With its own tint or data, it is another terrain. */
static const char *name_in_atlas(const tile_set *set, const godot_section *atlas, int x, int y,
                                 const model_tile *tile)
{
    const char *name = arena_format(current_arena, "%s:%d,%d", tile->tileset, x, y);
    if (!name || tile->id == 0)
        return name;
    const char *base_key = arena_format(current_arena, "%d:%d/0", x, y);
    json_node *base_data = base_key ? custom_data(set, atlas, base_key) : NULL;
    if (!base_data)
        return NULL;
    bool differs = !nodes_equal(base_data, tile->properties) ||
                   value_at(atlas->values, "%d:%d/%u/modulate", x, y, tile->id);
    return differs ? arena_format(current_arena, "%s/%u", name, tile->id) : name;
}

bool read_tile(godot_scene *scene, const tile_set *set, key_entry *entry)
{
    const map_model *model = scene->model;
    const uint8_t *words = (const uint8_t *)entry->key.start;
    int source_id = word_at(words, 0);
    int x = word_at(words, 1);
    int y = word_at(words, 2);
    int alternative = word_at(words, 3) & ~FLIP_BITS;
    json_node *reference = value_at(set->section->values, "sources/%d", source_id);
    if (!reference)
        return true;
    const godot_section *source = open_resource(scene, set->section->file, reference);
    model_tile *tile = source ? model_allocate(model, 1, sizeof *tile) : NULL;
    if (!tile)
        return false;
    const char *key = arena_format(model->memory, "%d:%d/%d", x, y, alternative);
    if (!key)
        return problem_out_of_memory(model->error);

    /* In a collection of scenes, the alternative picks the scene. */
    json_node *packed = value_at(source->values, "scenes/%d/scene", alternative);
    if (!packed && !node_member(source->values, key))
        return true;
    tile->image = path_of(source->file, packed ? packed : node_member(source->values, "texture"));
    tile->tileset = tile->image ? node_text(new_text_from_span(stem_of(tile->image)))
                                : arena_format(model->memory, "source%d", source_id);
    tile->id = (uint32_t)alternative;
    tile->properties = packed ? new_object() : custom_data(set, source, key);
    tile->name = packed || !tile->tileset ? tile->tileset : name_in_atlas(set, source, x, y, tile);
    entry->item = tile;
    return (tile->name && tile->properties) || problem_out_of_memory(model->error);
}
