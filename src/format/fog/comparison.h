/*
 * Comparing a team's copy with its source at the revealed hexes, and writing the patch between
 * them.
 *
 * Every part of the patch is sorted by its hexes or names, never by the source's ids. So its bytes
 * follow from the copy and from what is revealed, and from nothing else in the source.
 */
#ifndef FORMAT_FOG_COMPARISON_H
#define FORMAT_FOG_COMPARISON_H

#include "format/fog/fog.h"

/* One of the source's terrains or barriers. */
typedef struct counterpart {
    bool is_revealed;
    hexmap_id in_copy; /* the one of that name there, once it is revealed; or HEXMAP_NONE */
} counterpart;

typedef struct comparison {
    const hexmap_map *source, *copy;
    const hexmap_map *outcome; /* the copy after the whole request, if that is known; or NULL */
    const hexmap_hex *hexes;
    size_t count;
    hexmap_id hidden;     /* the copy's terrain */
    hexmap_coords coords; /* to write hexes in */
    const field *place;   /* of the reveal, for problems */
    arena *memory;
    size_t max_work; /* as document_patch takes it */
    writer out;      /* the patch's members */

    counterpart *terrains, *barriers; /* by the source's ids */
    uint8_t *features;                /* of each hex, on either map: see hexmap_map_features */
    hexmap_hex *changed;              /* the hexes whose cells change, sorted */
    size_t changed_count;
} comparison;

/* Each compares one part, and writes it if it differs. Call them in this order. */
bool compare_cells(comparison *maps);
bool compare_edges(comparison *maps);
bool compare_roads(comparison *maps);
bool compare_markers(comparison *maps);
bool compare_definitions(comparison *maps, hexmap_kind kind);

/* Once the cells are compared, these tell what a hex will be in the copy after the reveal. */
bool will_exist(const comparison *maps, hexmap_hex hex);
bool will_be_known(const comparison *maps, hexmap_hex hex);

/* These fail as PROBLEM_TIMED_OUT if that work, or that of so many changes, passes `max_work`. */
bool check_reveal_work(const comparison *maps, size_t work);
bool check_change_count(const comparison *maps, size_t count);

static inline int order_of_hexes(hexmap_hex a, hexmap_hex b)
{
    return a.r != b.r ? a.r - b.r : a.q - b.q;
}

/* Sorts the items that a writer holds, drops repeats, and returns how many are left. */
size_t sort_unique(writer *items, size_t size, int (*compare)(const void *, const void *));

#endif
