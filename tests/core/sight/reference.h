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
    bool level;   /* with no hills, barriers or smoke */
    bool at_zero; /* level, and at elevation 0 throughout */
    hexmap_map *map;
    hexmap_hex hexes[TRIAL_HEXES_MAX];
    size_t hex_count;
    hexmap_hex opaque[TRIAL_OPAQUE_MAX];
    hexmap_sight sight;
} trial;

/* The map has at most `size` columns and rows. The caller releases it. */
void trial_start(trial *test, uint64_t seed, int32_t size);

/* The same as a cylinder, a torus or a wrapped hexagon. */
void trial_start_wrapped(trial *test, uint64_t seed, int32_t size);

/* Either kind, with no elevation but 0. Views there can tell what blocks by its height alone. */
void trial_start_at_zero(trial *test, uint64_t seed, int32_t size, bool wraps);

/* Gives some of its terrains and barriers cover or a height, and often sets `max_cover`. */
void trial_add_screens(trial *test);

hexmap_hex trial_hex(trial *test);

/* One to four viewers, written to `hexes`, with a random radius and cone. */
hexmap_viewers trial_viewers(trial *test, hexmap_hex hexes[4]);

/* For ranges up to 100. The next hex on a side of the line; `turn` is 1 for left, -1 for right. */
hexmap_hex reference_next(hexmap_hex from, hexmap_hex to, int turn, hexmap_hex hex);

/* Fills in `clear`, `blocked_by` and `cover`, for the line to this very copy of `to`. */
hexmap_shot reference_shot(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                           const hexmap_sight *sight);

/* Whether the view lists just the hexes to which a viewer has a clear line of fire, each once. */
bool view_is_right(const trial *test, const hexmap_viewers *viewers, hexmap_scratch *scratch);

void add_memory_tests(TCase *tests);
void add_property_tests(TCase *tests);
void add_wrap_tests(TCase *tests);

#endif
