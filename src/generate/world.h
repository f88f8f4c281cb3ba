/* What the generator's stages share. Each takes time in proportion to the map's area. */
#ifndef GENERATE_WORLD_H
#define GENERATE_WORLD_H

#include "generate/generate.h"

enum {
    ELEVATIONS = 9,    /* of land, from 1; water is at 0 */
    DISTRICT_SIZE = 16 /* the side of a district: a square with at most one spring and one town */
};

typedef struct world {
    const generate_options *options;
    hexmap_draft *draft;
    hexmap_box box;
    int32_t district_columns, district_rows;

    hexmap_layout plane;     /* where the noise is read: neighbours are 1 apart */
    hexmap_point periods[2]; /* in that plane, where the map wraps */
    size_t period_count;
    hexmap_point middle, half_extent;
    double continent_size;
    double deep_water;               /* the height below which shallows become sea */
    double level_starts[ELEVATIONS]; /* the height at which each elevation starts */
} world;

static inline hexmap_cell world_cell(const world *land, hexmap_hex hex)
{
    return hexmap_map_cell(hexmap_draft_peek(land->draft), hex);
}

static inline hexmap_hex world_own_hex(const world *land, hexmap_hex hex)
{
    return hexmap_wrap_hex(hexmap_draft_peek(land->draft), hex);
}

static inline void world_report(const world *land, double fraction)
{
    if (land->options->progress)
        land->options->progress(fraction);
}

/* A random hex of a district, which may be off the map. Districts are numbered row by row. */
hexmap_hex world_pick(const world *land, int32_t district, uint64_t *random);

/* The height of the ground without its small bumps, for water to run down. */
double world_slope_height(const world *land, hexmap_hex hex);

/* The stages, in order. The last one finishes or frees the draft. */
hexmap_status world_add_ground(world *land);
hexmap_status world_add_rivers(world *land);
hexmap_status world_settle(world *land, hexmap_map **map);

#endif
