/* Random requests, and what the movement tests share. */
#ifndef TESTS_CORE_MOVE_QUESTION_H
#define TESTS_CORE_MOVE_QUESTION_H

#include "support/random_map.h"

enum {
    QUESTION_LIST_MAX = 12
};

/* A path request and all that it points to, so it must not be copied. */
typedef struct question {
    hexmap_path_request path;
    random_profile own_profile;
    hexmap_hex to[QUESTION_LIST_MAX], blocked[QUESTION_LIST_MAX];
    hexmap_hex no_stop[QUESTION_LIST_MAX], must_stop[QUESTION_LIST_MAX];
} question;

hexmap_path_request path_between(hexmap_hex from, const hexmap_hex *to);

void question_fill(uint64_t *state, const hexmap_map *map, question *ask);

/* The same move, for the other queries. The flow lists `from`. */
hexmap_reach_request question_reach(const question *ask);
hexmap_flow_request question_flow(const question *ask);

/* Adds a list of hexes and their costs to a hash. */
uint64_t mix_list(uint64_t hash, size_t count, const hexmap_hex *hexes, const hexmap_cost *costs);

/* Adds the answers of path, reach and flow to a hash. The flow gets no list but `blocked`. */
uint64_t question_hash(uint64_t hash, const hexmap_map *map, const question *ask,
                       hexmap_scratch *scratch);

/* Builds the index for each profile and for none, each of a random size. */
void build_indexes(uint64_t *state, const hexmap_map *map, hexmap_scratch *scratch);

/* A hexagon of grass that costs 1. It also defines GROUND_LAKE and GROUND_WALL, both impassable. */
hexmap_draft *open_ground(int32_t radius);
hexmap_map *finish_draft(hexmap_draft *draft);

enum {
    GROUND_GRASS = 1,
    GROUND_LAKE = 2,
    GROUND_WALL = 1
};

#endif
