/* A Godot scene with its instances filled in, and what the reader's files share. */
#ifndef FORMAT_GODOT_SCENE_H
#define FORMAT_GODOT_SCENE_H

#include "format/godot/text.h"
#include "format/parsing/tile_grid.h"

/* An affine transform: where the axes and the origin go. */
typedef struct transform {
    hexmap_point x, y, origin;
} transform;

typedef struct scene_node {
    const char *name, *type; /* the type is NULL if it is in a scene that cannot be read */
    const struct scene_node *parent;
    json_node *values;               /* the instanced scene's, and then those that override them */
    const godot_file *tile_set_file; /* the one that gave it its tile_set */
    bool is_instance;
    bool is_detail; /* it is inside an instance that has no tiles, such as a unit */
    transform to_scene;
    double z_index; /* with those of its parents */
} scene_node;

typedef struct tile_set {
    const godot_section *section;
    bool is_hexagonal;
    long data_layer_count;
    hexmap_settings settings;
    key_table tiles; /* of model_tile, by a cell's last eight bytes; NULL for one that is gone */
} tile_set;

typedef struct scene_layer {
    struct scene_layer *above;
    const char *name;
    const scene_node *node;
    tile_set *set;
    const uint8_t *cells;
    size_t cell_count;
    double z_index;
    size_t index; /* in the order of the nodes */
    bool was_decoded;
} scene_layer;

enum {
    CELL_BYTES = 12 /* six little-endian words: x, y, source, atlas x, atlas y and alternative */
};

typedef struct godot_scene {
    const map_model *model;
    key_table files;      /* of godot_file, by path */
    key_table unreadable; /* the paths of the instanced scenes that were left out */
    key_table nodes;      /* of scene_node, by path, with parents first */
    key_table tile_sets;  /* of tile_set, by the address of its section */
    const char *project;  /* the path of project.godot, once it has been sought; empty if none */
    size_t files_opened, bytes_read, values_copied, text_copied, tile_node_count, layer_count;
    scene_layer *bottom, *top;
    const scene_layer *main_layer; /* the fullest of hexagons, whose numbers the map keeps */
} godot_scene;

/* files.c: parses the file that an ext_resource names, once. NULL on failure. */
const godot_file *open_external(godot_scene *scene, const godot_section *external);

/* The section that a reference leads to, in this file or another. NULL on failure. */
const godot_section *open_resource(godot_scene *scene, const godot_file *file,
                                   const json_node *reference);

/* nodes.c */
bool gather_nodes(godot_scene *scene, const godot_file *file);

/* Where a node is, in another's own pixels. */
hexmap_point position_within(const scene_node *node, const scene_node *other);

/* Whether two nodes are scaled and turned alike. */
bool shares_axes(const scene_node *node, const scene_node *other);

/* layers.c: gives the scene its nodes' painted layers, in the order that Godot draws them. */
bool gather_layers(godot_scene *scene);

static inline uint16_t word_at(const uint8_t *bytes, size_t index)
{
    return (uint16_t)(bytes[2 * index] | bytes[2 * index + 1] << 8);
}

/* tile_set.c: NULL on failure. */
tile_set *open_tile_set(godot_scene *scene, const scene_node *node);

/* Sets the item of one of the set's tiles, unless the set no longer has that tile. */
bool read_tile(godot_scene *scene, const tile_set *set, key_entry *entry);

#endif
