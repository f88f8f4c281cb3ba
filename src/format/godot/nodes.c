/*
 * Builds the tree of a scene's nodes as Godot does. An instance first gets all the nodes of its own
 * scene, and then the sections of the outer scene override their values.
 */
#include "format/godot/scene.h"
#include "json/build.h"

#include <math.h>

enum {
    INSTANCE_DEPTH_MAX = 32,
    PATH_LENGTH_MAX = 2048,
    VALUES_MAX = 1 << 21 /* in all nodes, since a few nested instances can make very many */
};

static const double AXIS_TOLERANCE = 0.02;

/* Where a scene's root goes. */
typedef struct mount {
    const char *path;
    scene_node *root;
    int depth;
} mount;

static bool add_scene(godot_scene *scene, const godot_file *file, mount place);

static bool fail_too_complex(const godot_scene *scene)
{
    return problem_set(scene->model->error, PROBLEM_BAD_MAP, NULL,
                       "with its instances, the scene passes the limit of %d values, of %d MiB of "
                       "text, of %d bytes in a node's path, or "
                       "of instances %d deep; save its tile layers as a scene of their own",
                       VALUES_MAX, MAP_FILE_MAX >> 20, PATH_LENGTH_MAX, INSTANCE_DEPTH_MAX);
}

static scene_node *find_or_add_node(godot_scene *scene, const char *path, const scene_node *parent)
{
    scene_node *node = key_table_item(&scene->nodes, path);
    if (node || !(node = model_allocate(scene->model, 1, sizeof *node)))
        return node;
    const char *slash = strrchr(path, '/');
    *node =
        (scene_node){.name = slash ? slash + 1 : path, .parent = parent, .values = new_object()};
    return key_table_put(&scene->nodes, path, node, scene->model->error) ? node : NULL;
}

/* Most instances are units and the like, so one that cannot be read need not stop the map. */
static bool add_instance(godot_scene *scene, const godot_section *external, mount place)
{
    const map_model *model = scene->model;
    const char *path = external->path;
    if (!path || (!has_extension(path, "tscn") && !has_extension(path, "scn")) ||
        key_table_item(&scene->unreadable, path))
        return true;
    const godot_file *file = open_external(scene, external);
    if (!file && model->error->code == PROBLEM_BAD_MAP) {
        say_note(model->source, "any tiles in this instanced scene are left out: %s",
                 model->error->detail);
        return key_table_put(&scene->unreadable, path, place.root, model->error);
    }
    uint32_t nodes_before = scene->nodes.count;
    size_t tile_nodes_before = scene->tile_node_count;
    if (!file || !add_scene(scene, file, place))
        return false;
    if (place.root->parent && scene->tile_node_count == tile_nodes_before)
        for (uint32_t i = nodes_before + 1; i <= scene->nodes.count; i++)
            ((scene_node *)scene->nodes.entries[i].item)->is_detail = true;
    return true;
}

static bool apply_section(godot_scene *scene, const godot_section *section, mount place)
{
    scene_node *node = place.root;
    scene->values_copied += 1 + node_member_count(section->values);
    scene->text_copied += section->length;
    if (scene->values_copied > VALUES_MAX || scene->text_copied > MAP_FILE_MAX ||
        place.depth > INSTANCE_DEPTH_MAX || strlen(place.path) > PATH_LENGTH_MAX)
        return fail_too_complex(scene);
    const godot_section *instance =
        godot_reference(section->file, node_member(section->attributes, "instance"));
    if (instance && !add_instance(scene, instance, (mount){place.path, node, place.depth + 1}))
        return false;
    node->is_instance |= instance && node->parent;
    node->type = section->type ? section->type : node->type;
    if (node_member(section->values, "tile_set")) {
        node->tile_set_file = section->file;
        scene->tile_node_count++;
    }
    return node_put_all(node->values, section->values) ||
           problem_out_of_memory(scene->model->error);
}

static bool add_node(godot_scene *scene, const godot_section *section, mount place)
{
    arena *memory = scene->model->memory;
    const char *name = section->name;
    const char *parent = section->parent;
    if (!name || !parent) {
        if (name && !place.root->parent)
            place.root->name = name;
        return apply_section(scene, section, place);
    }
    const char *parent_path =
        strcmp(parent, ".") == 0 ? place.path : arena_format(memory, "%s/%s", place.path, parent);
    const char *path = parent_path ? arena_format(memory, "%s/%s", parent_path, name) : NULL;
    if (!path)
        return problem_out_of_memory(scene->model->error);
    const scene_node *above = key_table_item(&scene->nodes, parent_path);
    scene_node *node = find_or_add_node(scene, path, above ? above : place.root);
    return node && apply_section(scene, section, (mount){path, node, place.depth});
}

static bool add_scene(godot_scene *scene, const godot_file *file, mount place)
{
    for (const godot_section *section = file->first; section; section = section->next) {
        if (++scene->values_copied > VALUES_MAX)
            return fail_too_complex(scene);
        if (strcmp(section->tag, "node") == 0 && !add_node(scene, section, place))
            return false;
    }
    return true;
}

static hexmap_point along_axes(const transform *outer, hexmap_point vector)
{
    return (hexmap_point){outer->x.x * vector.x + outer->y.x * vector.y,
                          outer->x.y * vector.x + outer->y.y * vector.y};
}

static void place_node(scene_node *node)
{
    static const transform identity = {{1, 0}, {0, 1}, {0, 0}};
    hexmap_point position = {0, 0};
    hexmap_point scale = {1, 1};
    godot_vector(node_member(node->values, "position"), &position);
    godot_vector(node_member(node->values, "scale"), &scale);
    double turn = godot_number(node_member(node->values, "rotation"), 0);
    double skewed = turn + godot_number(node_member(node->values, "skew"), 0);
    bool is_top_level = strcmp(member_text(node->values, "top_level", ""), "true") == 0;
    const transform *outer = node->parent && !is_top_level ? &node->parent->to_scene : &identity;
    position = along_axes(outer, position);
    node->to_scene = (transform){
        along_axes(outer, (hexmap_point){cos(turn) * scale.x, sin(turn) * scale.x}),
        along_axes(outer, (hexmap_point){-sin(skewed) * scale.y, cos(skewed) * scale.y}),
        {outer->origin.x + position.x, outer->origin.y + position.y}};
    node->z_index = godot_number(node_member(node->values, "z_index"), 0);
    if (outer != &identity && strcmp(member_text(node->values, "z_as_relative", ""), "false") != 0)
        node->z_index += node->parent->z_index;
}

bool gather_nodes(godot_scene *scene, const godot_file *file)
{
    scene_node *root = find_or_add_node(scene, ".", NULL);
    if (!root || !add_scene(scene, file, (mount){".", root, 0}))
        return false;
    for (uint32_t i = 1; i <= scene->nodes.count; i++)
        place_node(scene->nodes.entries[i].item);
    return true;
}

hexmap_point position_within(const scene_node *node, const scene_node *other)
{
    const transform *frame = &other->to_scene;
    double x = node->to_scene.origin.x - frame->origin.x;
    double y = node->to_scene.origin.y - frame->origin.y;
    double determinant = frame->x.x * frame->y.y - frame->y.x * frame->x.y;
    return (hexmap_point){(x * frame->y.y - y * frame->y.x) / determinant,
                          (y * frame->x.x - x * frame->x.y) / determinant};
}

bool shares_axes(const scene_node *node, const scene_node *other)
{
    const transform *a = &node->to_scene;
    const transform *b = &other->to_scene;
    if (node == other)
        return true; /* even if its scale is not finite */
    /* Dragging in the editor leaves scales such as 0.9998, which are meant to be 1. */
    return hypot(a->x.x - b->x.x, a->x.y - b->x.y) <= AXIS_TOLERANCE * hypot(b->x.x, b->x.y) &&
           hypot(a->y.x - b->y.x, a->y.y - b->y.y) <= AXIS_TOLERANCE * hypot(b->y.x, b->y.y);
}
