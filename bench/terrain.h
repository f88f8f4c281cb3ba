/* Seeded noise terrain for benchmarks: the same map on every machine. */
#ifndef BENCH_TERRAIN_H
#define BENCH_TERRAIN_H

#include <hexmap.h>

HEXMAP_BEGIN_DECLS

typedef struct terrain_options {
    int32_t size; /* columns and rows of odd-r, from [0, 0] */
    uint64_t seed;
    bool hills;    /* elevations from 0 to about 12, and woods 2 levels high */
    bool barriers; /* short walls (impassable, opaque) and rivers (cost 2), on 4% of edges */
    bool cover;    /* woods have cover 1, walls are 1 level high, and `max_cover` is 2 */
    bool roads;    /* winding roads of cost 1, some of them bridges */
    hexmap_wrap wrap;
} terrain_options;

/*
 * Patches of ground that costs 1, 2, 3 and 5 to enter; 7% lake, which is impassable; and 10% rock,
 * which is opaque as well. Each terrain has a symbol. Exits if memory runs out.
 */
hexmap_map *terrain_make(terrain_options options);

/* Any hex of a map of that size. */
hexmap_hex terrain_random_hex(uint64_t *state, int32_t size);

/* These two exit with a message unless all is well. */
void terrain_require(hexmap_status status);
hexmap_map *terrain_finish(hexmap_draft *draft);

HEXMAP_END_DECLS

#endif
