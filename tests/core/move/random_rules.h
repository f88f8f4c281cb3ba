/* Random maps and requests that use every rule of movement. */
#ifndef TESTS_CORE_MOVE_RANDOM_RULES_H
#define TESTS_CORE_MOVE_RANDOM_RULES_H

#include "core/move/question.h"

enum {
    RULES_LIST_MAX = 4
};

/* A profile and all that it points to, so it must not be copied. */
typedef struct full_profile {
    random_profile basic;
    hexmap_override road_costs[RULES_LIST_MAX];
    hexmap_transition transitions[RULES_LIST_MAX];
    const char *terrains[RULES_LIST_MAX][2][RULES_LIST_MAX];
    hexmap_hex footprint[HEXMAP_FOOTPRINT_MAX];
} full_profile;

/* Likewise a request, which is `basic.path`. */
typedef struct full_question {
    question basic;
    full_profile own_profile;
    hexmap_extra extra[RULES_LIST_MAX];
    hexmap_hex extra_hexes[RULES_LIST_MAX][2][QUESTION_LIST_MAX];
    hexmap_sight sight;
} full_question;

/* A random_map with kinds of road, and profiles that have every field and extend each other. */
hexmap_map *full_map(uint64_t *state, int32_t size, bool wraps);

void full_question_fill(uint64_t *state, const hexmap_map *map, full_question *ask);

#endif
