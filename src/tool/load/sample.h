/*
 * Reads a sample of a daemon's map: enough to make realistic queries about it, in a time that
 * hardly depends on the map's size.
 */
#ifndef TOOL_LOAD_SAMPLE_H
#define TOOL_LOAD_SAMPLE_H

#include "base/arena.h"
#include "tool/load/client.h"
#include "tool/load/parameters.h"

#include <hexmap.h>

enum {
    REGIONS_MAX = 32,
    SAMPLE_MOVES = 48
};

typedef struct hex_list {
    hexmap_hex *hexes;
    size_t count;
} hex_list;

typedef struct sampled_profile {
    const char *name;
    bool has_facing;
} sampled_profile;

typedef struct map_sample {
    hexmap_coords coords;
    hexmap_layout layout;
    int64_t step_cost; /* of an average step, to scale budgets by */
    /* The passable hexes in each sampled part of the map, or all its hexes if none is passable. */
    hex_list regions[REGIONS_MAX];
    size_t region_count;
    hex_list moves[SAMPLE_MOVES]; /* short paths that the daemon found */
    sampled_profile *profiles;
    size_t profile_count;
    bool avoids_default; /* the default profile has a facing or a body, which `flow` refuses */
    uint64_t random;     /* the random number generator's state */
} map_sample;

/* The thread must be inside the arena, which then holds the sample's lists. */
map_sample sample_map(const client *daemon, uint64_t seed, arena *memory);

/* For a move that chooses no profile. Writes an empty one if the map's default will not do. */
void put_plain_profile(parameter_writer *out, const map_sample *sample);

/* Each of these makes a random choice. Both `low` and `high` can be chosen. */
int32_t pick_between(map_sample *sample, int32_t low, int32_t high);
size_t pick_index(map_sample *sample, size_t count);
const hex_list *pick_region(map_sample *sample);
hexmap_hex pick_hex(map_sample *sample, const hex_list *region);

/* Picks a hex within `range` of `hex`. If a few tries find none, picks the nearest one tried. */
hexmap_hex pick_near(map_sample *sample, const hex_list *region, hexmap_hex hex, int32_t range);

#endif
