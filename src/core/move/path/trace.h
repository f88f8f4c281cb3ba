/* Picks the straightest of the cheapest paths, once a search has found what they cost. */
#ifndef CORE_MOVE_PATH_TRACE_H
#define CORE_MOVE_PATH_TRACE_H

#include "core/move/path/heuristic.h"

#include <stdlib.h>

/*
 * A hex, and how far it strays from a path's straight line. On a map that wraps the line runs to
 * the nearest copy of the end, and a trace unrolls the map as it goes back from there. So `hex` may
 * be any copy, and the path does not depend on where the seam is.
 */
typedef struct placement {
    hexmap_hex hex;
    int64_t deviation; /* in proportion to its distance from the line; INT64_MAX for no hex */
} placement;

static inline bool is_straighter(placement a, placement b)
{
    return a.deviation != b.deviation ? a.deviation < b.deviation : hex_precedes(a.hex, b.hex);
}

static inline int64_t line_deviation(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    return llabs(offset_cross(hexmap_subtract(to, from), hexmap_subtract(hex, from)));
}

/* Places a possible end of a path against the line to the `to` that it is nearest to. */
static inline placement place_end(const hexmap_map *map, hexmap_hex from, hexmap_hex target,
                                  hexmap_hex end)
{
    target = map_first_copy(map, from, target);
    end = map_first_copy(map, target, end);
    return (placement){end, line_deviation(from, target, end)};
}

/* Places the other hex of the current step, where `hex` is the one whose steps are listed. */
static ALWAYS_INLINE placement place_step(const step_list *steps, hexmap_hex from, hexmap_hex to,
                                          hexmap_hex hex, bool wraps)
{
    const hexmap_map *map = steps->rules->map;
    hexmap_hex other = steps->hextor == HEXMAP_NO_HEXTOR
                           ? map_first_copy(map, from, frame_hex(&map->frame, steps->other))
                           : hexmap_add(hex, map->frame.hex_steps[steps->hextor]);
    /* A hex beyond the end is on the way from some other copy of the start, so it comes last. */
    bool is_beyond = wraps && offset_dot(hexmap_subtract(other, to), hexmap_subtract(to, from)) > 0;
    return (placement){other, line_deviation(from, to, other) + (is_beyond ? INT64_MAX / 2 : 0)};
}

/* Writes the path to the search's `result`. `open.last_key` must be the cheapest goal's cost. */
void hexmap_trace_path(search *work, const path_heuristic *heuristic,
                       const hexmap_path_request *request);

#endif
