/* Movement done the slow and obvious way, through the public API of maps alone. */
#ifndef TESTS_CORE_MOVE_REFERENCE_H
#define TESTS_CORE_MOVE_REFERENCE_H

#include <hexmap.h>

#define NO_WAY INT64_MAX

typedef struct reference_step {
    size_t from, to; /* positions in `hexes` */
    hexmap_cost cost;
} reference_step;

typedef struct reference {
    const hexmap_map *map;
    hexmap_profile profile;  /* with the whole fields that it takes from `base` */
    hexmap_profile base;     /* the one that it extends, or all zero */
    hexmap_scratch *scratch; /* for lines of fire */
    hexmap_mover mover;
    hexmap_hex *hexes; /* all of the map's, by r and then by q */
    size_t count;
    reference_step *steps;
    size_t step_count;
} reference;

reference reference_new(const hexmap_map *map, hexmap_mover mover);
void reference_free(reference *slow);

bool hexes_have(const hexmap_hex *hexes, size_t count, hexmap_hex hex);

/* Whether a request's list has any copy of one of the map's own hexes. */
bool reference_lists(const reference *slow, const hexmap_hex *hexes, size_t count, hexmap_hex hex);

size_t reference_position(const reference *slow, hexmap_hex hex);
bool reference_can_stand(const reference *slow, hexmap_hex hex);

/* NO_WAY if there is no such step. Ignores the mover's lists, and `extra`. */
hexmap_cost reference_step_cost(const reference *slow, hexmap_hex from, hexmap_hex to);
hexmap_cost reference_extra_cost(const reference *slow, hexmap_hex from, hexmap_hex to);

/* 0 if there is none between them. It may be HEXMAP_IMPASSABLE. */
int32_t reference_barrier_cost(const reference *slow, hexmap_hex from, hexmap_hex to);

/* Whether a road that the unit uses leads from one hex straight to the other. */
bool reference_has_road(const reference *slow, hexmap_hex from, hexmap_hex to);

/* The next two are for plain moves. reference_states.h has those with `extra`, turns and so on. */

/* The least cost of each of `hexes`, or NO_WAY, whether or not a move can end there. Free it. */
hexmap_cost *reference_costs(const reference *slow, hexmap_hex from);

/* Writes the one right path, and returns its length: 0 if there is none. */
size_t reference_path(const reference *slow, const hexmap_path_request *request, hexmap_hex *hexes,
                      hexmap_cost *costs);

#endif
