/* The rule of sight, written the slow and obvious way, and random cases to put to it. */
#ifndef TESTS_CORE_SIGHT_REFERENCE_H
#define TESTS_CORE_SIGHT_REFERENCE_H

#include "support/suite.h"

#include <hexmap.h>

enum {
    TRIAL_SIZE_MAX = 140,
    TRIAL_HEXES_MAX = TRIAL_SIZE_MAX * TRIAL_SIZE_MAX,
    TRIAL_OPAQUE_MAX = 40
};

/* A random map and a way to look at it. `sight` points into the trial, so do not copy one. */
typedef struct trial {
    uint64_t random;
    bool level; /* with no hills, barriers or smoke */
    hexmap_map *map;
    hexmap_hex hexes[TRIAL_HEXES_MAX];
    size_t hex_count;
    hexmap_hex opaque[TRIAL_OPAQUE_MAX];
    hexmap_sight sight;
} trial;

/* The map has at most `size` columns and rows. The caller releases it. */
void trial_start(trial *test, uint64_t seed, int32_t size);

hexmap_hex trial_hex(trial *test);

/* One to four viewers, written to `hexes`, with a random radius and cone. */
hexmap_viewers trial_viewers(trial *test, hexmap_hex hexes[4]);

/* All zero if the line is clear. For ranges up to 100. */
hexmap_obstacle reference_obstacle(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                   const hexmap_sight *sight);

void add_memory_tests(TCase *tests);
void add_property_tests(TCase *tests);

#endif
