/* Places towns with their fields and walls, and joins them with roads along cheapest paths. */
#include "base/problem.h"
#include "generate/noise.h"
#include "generate/palette.h"
#include "generate/world.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SITE_TRIES = 3,
    FIELD_RADIUS = 3,
    ROAD_BUDGET = 5 * DISTRICT_SIZE /* keeps each search near its towns */
};

typedef struct town {
    char name[24]; /* empty where a district has none */
    hexmap_hex hex;
} town;

static const char *const first_halves[] = {"Alder", "Ash",   "Barrow", "Birch", "Black", "Bram",
                                           "Cold",  "Crow",  "Elm",    "Fair",  "Fern",  "Fox",
                                           "Hart",  "Hazel", "High",   "Kings", "Long",  "Mill",
                                           "Oak",   "Raven", "Stone",  "Thorn", "Willow"};
static const char *const second_halves[] = {"bury", "by",     "combe", "dale", "field", "gate",
                                            "ham",  "holt",   "ley",   "mead", "moor",  "stead",
                                            "ton",  "thorpe", "wick",  "worth"};

/* The two lists' lengths have no common factor, so every pair comes before any repeats. */
static void name_town(town *place, uint64_t seed, uint32_t number)
{
    uint32_t pairs = COUNT_OF(first_halves) * COUNT_OF(second_halves);
    uint32_t pair = 5 * number + noise_below(&seed, pairs);
    const char *first = first_halves[pair % COUNT_OF(first_halves)];
    const char *second = second_halves[pair % COUNT_OF(second_halves)];
    if (number < pairs)
        snprintf(place->name, sizeof place->name, "%s%s", first, second);
    else
        snprintf(place->name, sizeof place->name, "%s%s %u", first, second, number / pairs + 1);
}

/* A good site is grass, with no town, farmland, water or edge of the map within two steps. */
static bool is_good_site(const world *land, hexmap_hex site)
{
    hexmap_hex around[19];
    hexmap_area disk = hexmap_area_disk(site, 2);
    hexmap_area_fill(&disk, around);
    for (size_t i = 0; i < COUNT_OF(around); i++) {
        hexmap_id terrain = world_cell(land, around[i]).terrain;
        if (terrain == HEXMAP_NONE || is_water(terrain) || terrain == TOWN || terrain == FARMLAND)
            return false;
    }
    return world_cell(land, site).terrain == GRASS;
}

static hexmap_status add_houses_and_fields(world *land, hexmap_hex center, bool walled,
                                           uint64_t *random)
{
    hexmap_hex around[3 * FIELD_RADIUS * (FIELD_RADIUS + 1) + 1];
    hexmap_area disk = hexmap_area_disk(center, FIELD_RADIUS);
    hexmap_area_fill(&disk, around);
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < COUNT_OF(around) && status == HEXMAP_OK; i++) {
        int32_t range = hexmap_range(center, around[i]);
        hexmap_cell cell = world_cell(land, around[i]);
        if (range == 0 || (range == 1 && (walled || noise_below(random, 3) == 0)))
            cell = (hexmap_cell){TOWN, world_cell(land, center).elevation};
        else if (cell.terrain == GRASS && (int32_t)noise_below(random, 4) >= range - 1)
            cell.terrain = FARMLAND;
        else
            continue;
        status = hexmap_draft_set_cell(land->draft, around[i], cell);
    }
    return status;
}

/* Puts a wall round the seven hexes of a town, with one gate. Roads may open more gates later. */
static hexmap_status add_wall(world *land, hexmap_hex center, int gate)
{
    hexmap_status status = HEXMAP_OK;
    for (int spoke = 0; spoke < HEXMAP_HEXTORS; spoke++) {
        for (int turn = -1; turn <= 1 && status == HEXMAP_OK; turn++) {
            int side = (spoke + turn + HEXMAP_HEXTORS) % HEXMAP_HEXTORS;
            hexmap_id barrier = spoke == gate && turn == 0 ? HEXMAP_NONE : WALL;
            status =
                hexmap_draft_set_edge(land->draft, hexmap_neighbor(center, spoke), side, barrier);
        }
    }
    return status;
}

static hexmap_status add_town(world *land, const town *place, uint64_t *random)
{
    bool walled = noise_below(random, 3) == 0;
    hexmap_status status = add_houses_and_fields(land, place->hex, walled, random);
    if (status == HEXMAP_OK && walled)
        status = add_wall(land, place->hex, (int)noise_below(random, HEXMAP_HEXTORS));
    hexmap_marker marker = {.label = {.name = place->name}, .hex = place->hex};
    return status == HEXMAP_OK ? hexmap_draft_set_marker(land->draft, &marker) : status;
}

static hexmap_status add_towns(world *land, town *towns, int32_t districts)
{
    uint64_t random = land->options->seed + 1;
    uint32_t count = 0;
    hexmap_status status = HEXMAP_OK;
    for (int32_t district = 0; district < districts && status == HEXMAP_OK; district++) {
        town *place = &towns[district];
        for (int i = 0; i < SITE_TRIES && !place->name[0]; i++) {
            place->hex = world_pick(land, district, &random);
            if (is_good_site(land, place->hex)) {
                name_town(place, land->options->seed, count++);
                status = add_town(land, place, &random);
            }
        }
    }
    return status;
}

/* A road goes the cheapest way for someone who can bridge rivers and open gates. */
static const hexmap_override bridged[] = {{"river", 10}};
static const hexmap_override opened[] = {{"wall", 5}};
static const hexmap_profile surveyor = {.costs = bridged,
                                        .cost_count = COUNT_OF(bridged),
                                        .barriers = opened,
                                        .barrier_count = COUNT_OF(opened),
                                        .climb = 2,
                                        .max_up = 2,
                                        .max_down = 2};

static hexmap_status add_road(world *land, const hexmap_map *roadless, const town *from,
                              const town *to, hexmap_scratch *scratch)
{
    if (!from->name[0] || !to->name[0])
        return HEXMAP_OK;
    hexmap_path_request request = hexmap_path_defaults();
    request.from = from->hex;
    request.to = &to->hex;
    request.to_count = 1;
    request.budget = ROAD_BUDGET;
    request.mover.profile = &surveyor;
    hexmap_path_result way;
    hexmap_status status = hexmap_path(roadless, &request, scratch, &way);
    if (status != HEXMAP_OK || !way.found)
        return status;

    char name[2 * sizeof from->name + sizeof " to "];
    snprintf(name, sizeof name, "%s to %s", from->name, to->name);
    hexmap_road road = {{.name = name}, way.hexes, way.count, .cost = 1};
    for (size_t i = 1; i < way.count && status == HEXMAP_OK; i++) {
        hexmap_hex before = hexmap_wrap_nearest(roadless, way.hexes[i], way.hexes[i - 1]);
        int back = hexmap_hextor(way.hexes[i], before).hextor;
        road.bridge |= hexmap_map_cell(roadless, way.hexes[i]).terrain == RIVER;
        if (hexmap_map_edge(roadless, way.hexes[i], back) == WALL)
            status = hexmap_draft_set_edge(land->draft, way.hexes[i], back, HEXMAP_NONE);
    }
    return status == HEXMAP_OK ? hexmap_draft_set_road(land->draft, &road) : status;
}

/* Joins each town to those of the next districts across and down, even over the seam. */
static hexmap_status add_roads(world *land, const hexmap_map *roadless, const town *towns,
                               int32_t districts)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_status status = scratch ? HEXMAP_OK : HEXMAP_NO_MEMORY;
    int32_t columns = land->district_columns;
    const hexmap_wrap *wrap = &land->options->settings.wrap;
    bool joins_columns = wrap->columns > 0 && columns > 2;
    bool joins_rows = wrap->rows > 0 && land->district_rows > 2;
    for (int32_t i = 0; i < districts && status == HEXMAP_OK; i++) {
        world_report(land, 0.6 + 0.4 * i / districts);
        int32_t across = i - i % columns + (i + 1) % columns;
        int32_t down = (i + columns) % districts;
        if (across > i || joins_columns)
            status = add_road(land, roadless, &towns[i], &towns[across], scratch);
        if ((down > i || joins_rows) && status == HEXMAP_OK)
            status = add_road(land, roadless, &towns[i], &towns[down], scratch);
    }
    hexmap_scratch_free(scratch);
    return status;
}

hexmap_status world_settle(world *land, hexmap_map **map)
{
    int32_t districts = land->district_columns * land->district_rows;
    town *towns = calloc((size_t)districts, sizeof *towns);
    hexmap_status status = towns ? add_towns(land, towns, districts) : HEXMAP_NO_MEMORY;

    /* Only a finished map can be searched. */
    hexmap_map *roadless = NULL;
    status = hexmap_draft_conclude(land->draft, status, &roadless);
    land->draft = NULL;
    if (status == HEXMAP_OK)
        status = hexmap_draft_from(roadless, &land->draft);
    if (towns && status == HEXMAP_OK)
        status = add_roads(land, roadless, towns, districts);
    hexmap_map_release(roadless);
    free(towns);
    return hexmap_draft_conclude(land->draft, status, map);
}
