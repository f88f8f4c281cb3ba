/* Enough of a daemon's map to ask sensible things about it, in a time that its size hardly affects.
 */
#ifndef TOOL_LOAD_SURVEY_H
#define TOOL_LOAD_SURVEY_H

#include "tool/load/client.h"
#include <hexmap.h>

enum {
    REGIONS_MAX = 32
};

/* Hexes near each other that a unit can stand on; where there are none such, any hexes. */
typedef struct region {
    hexmap_hex *hexes;
    size_t count;
} region;

/* It lives in the arena. */
typedef struct survey {
    hexmap_coords coords;
    hexmap_layout layout;
    int64_t step_cost; /* of a usual step, to scale budgets by */
    region regions[REGIONS_MAX];
    size_t region_count;
    json_t *profiles; /* names */
    json_t *moves;    /* lists of hexes, from the daemon's own paths */
    uint64_t random;
} survey;

survey survey_map(const client *daemon, uint64_t seed, arena *pool);

/* These draw on the survey's random state. Both ends of a range are included. */
int32_t pick_between(survey *land, int32_t low, int32_t high);
json_t *pick_element(survey *land, const json_t *array);
const region *pick_region(survey *land);
hexmap_hex pick_hex(survey *land, const region *part);

/* Within `range` of the hex if a few tries find one, and else the nearest tried. */
hexmap_hex pick_near(survey *land, const region *part, hexmap_hex hex, int32_t range);

json_t *hex_json(const survey *land, hexmap_hex hex);

/* A rectangle about so many hexes across and down. */
json_t *viewport_json(const survey *land, hexmap_point middle, double columns, double rows);

/* In the arena. */
const char *json_text(const json_t *json);

#endif
