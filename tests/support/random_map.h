/* Small seeded maps that mix every feature. Each function fails the test if a call does. */
#ifndef TESTS_SUPPORT_RANDOM_MAP_H
#define TESTS_SUPPORT_RANDOM_MAP_H

#include <hexmap.h>

enum {
    RANDOM_TERRAINS = 6,
    RANDOM_BARRIERS = 3,
    RANDOM_ROAD_LONGEST = 12
};

/*
 * Up to `size` columns and rows, in any grid system and away from the origin. By chance it has
 * holes, hills, barriers, roads, bridges, tunnels, profiles and costs up to the greatest.
 */
hexmap_map *random_map(uint64_t *state, int32_t size);

/* The same, but a cylinder, a torus or a wrapped hexagon, with periods down to the least. */
hexmap_map *random_wrapped_map(uint64_t *state, int32_t size);

/* A new map with a few changes of any kind. It keeps at least one hex. */
hexmap_map *random_map_edit(uint64_t *state, hexmap_map *map);

/* The same content, made in another frame with other ids, and with no index. */
hexmap_map *random_map_twin(uint64_t *state, const hexmap_map *map);

hexmap_hex random_map_hex(uint64_t *state, const hexmap_map *map);

/* A profile for any of these maps. It points into its own struct. */
typedef struct random_profile {
    hexmap_profile profile;
    hexmap_override costs[RANDOM_TERRAINS], barriers[RANDOM_BARRIERS];
} random_profile;

void random_profile_fill(uint64_t *state, random_profile *made);

#endif
