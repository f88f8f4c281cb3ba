/* The seams of a cylinder or torus that a view crosses. The hexes past each are a half plane. */
#ifndef CORE_SIGHT_STRAIGHT_SEAMS_H
#define CORE_SIGHT_STRAIGHT_SEAMS_H

#include "core/map/map.h"
#include "core/sight/sextant.h"

#include <hexmap/area.h>

/* The hexes whose dot product with `normal` is at least `limit`. `shift` takes them round. */
typedef struct half_plane {
    hexmap_hex normal, shift;
    int32_t limit;
} half_plane;

typedef struct straight_seams {
    half_plane past[2];
    int count;
} straight_seams;

/* For a disk round one of the map's own hexes. It finds none if the disk meets itself. */
void hexmap_find_straight_seams(const periods *world, const hexmap_area *disk,
                                straight_seams *found);

/* Turns hexes of that disk into the map's own. */
void hexmap_take_round_seams(const straight_seams *seams, hexmap_hex *hexes, size_t count);

/* As hexmap_has_walls_near, on all sides of the seams. */
bool hexmap_has_walls_across(const hexmap_map *map, const hexmap_area *area,
                             const straight_seams *seams);

/* Cuts a sextant of up to FLAT_RADIUS_MAX by the seams that cross it. This may move its viewer. */
void hexmap_cut_sextant(sextant *part, const frame *grid, const straight_seams *seams,
                        sextant_cut cuts[2]);

#endif
