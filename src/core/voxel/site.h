/* What the voxel and ray methods share: the hexes over a scene, and the map made from them. */
#ifndef CORE_VOXEL_SITE_H
#define CORE_VOXEL_SITE_H

#include "core/voxel/lattice.h"

/* The hexes over a scene. */
typedef struct site {
    const hexmap_scene *scene;
    const hexmap_align_options *options;
    hexmap_layout layout;
    hexmap_box box;
    size_t hex_count;
    int32_t eye, max_step; /* in levels */
} site;

/* How a method sees the ground: as a height, or NAN for none, at each point of a lattice. */
typedef struct terrain_probe {
    lattice points;
    double (*height)(const void *context, lattice_index index);
    const void *context;
} terrain_probe;

/* What is known of the ground at one hex. The sums are of weighted normals: x, y and up. */
typedef struct seat {
    double height; /* NAN if there is no ground */
    float gentle_sum[3], cliff_sum[3];
} seat;

/* Hexes are numbered from 0 to hex_count - 1. False for one outside the box. */
static inline bool site_find(const site *area, hexmap_hex hex, size_t *index)
{
    hexmap_position at = hexmap_to_coords(hex, area->box.coords);
    int32_t column = at.x - area->box.column;
    int32_t row = at.y - area->box.row;
    *index = (size_t)row * (size_t)area->box.columns + (size_t)column;
    return column >= 0 && column < area->box.columns && row >= 0 && row < area->box.rows;
}

static inline hexmap_hex site_hex(const site *area, size_t index)
{
    return hexmap_hex_at(area->box.column + (int32_t)index % area->box.columns,
                         area->box.row + (int32_t)index / area->box.columns, area->box.coords);
}

/* Checks the options and the limits. */
hexmap_status hexmap_site_plan(const hexmap_scene *scene, const hexmap_align_options *options,
                               double level, site *area);

/* A seat for each hex, to be freed; NULL when out of memory. */
seat *hexmap_site_survey(const site *area, const terrain_probe *probe);

/* Of length 1, to four decimal places. */
hexmap_normal hexmap_seat_normal(const seat *place);

/* A draft with every hex seated. The caller frees it, even after a failure; it starts as NULL. */
hexmap_status hexmap_site_draft(const site *area, const terrain_probe *probe, hexmap_draft **draft);

/* Puts a barrier wherever voxels stand in the way between two neighbouring centres. */
hexmap_status hexmap_site_add_walls(const site *area, const hexmap_voxels *voxels,
                                    const lattice *columns, hexmap_draft *draft);

#endif
