/* The maps of the movement benchmark: noise terrain, changed in ways that could slow a search. */
#ifndef BENCH_MOVEMENT_MAPS_H
#define BENCH_MOVEMENT_MAPS_H

#include <hexmap.h>

HEXMAP_BEGIN_DECLS

hexmap_map *noise_map(int32_t size);

/* The same terrain, on maps that wrap. */
hexmap_map *cylinder_map(int32_t size);
hexmap_map *torus_map(int32_t size);

/* After `size` edits of one cell each, so that its cells lie in scattered pages. */
hexmap_map *edited_map(int32_t size);

/* With hills, barriers and roads, and a default profile that minds slopes. */
hexmap_map *roads_map(int32_t size);

/* With eight tunnels between random hexes, at a cost of 10. */
hexmap_map *tunnels_map(int32_t size);

/* Its terrains cost from 1,999 to 10,000, with no common factor. */
hexmap_map *costly_map(int32_t size);

/* All of one cost, so that very many paths tie. */
hexmap_map *open_map(int32_t size);

/* Winding corridors, one hex wide. */
hexmap_map *maze_map(int32_t size);

/* A new map, made from noise terrain by one edit. */
hexmap_map *with_lake_at(hexmap_map *map, hexmap_hex hex);

HEXMAP_END_DECLS

#endif
