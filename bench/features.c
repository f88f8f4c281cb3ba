/*
 * Times the C API's features that have no peer, and so no benchmark of their own.
 *
 * One radius scales everything, and each size has ten times the hexes of the one before. The map is
 * a torus for viewports, and otherwise noise terrain with hills, barriers, roads and cover,
 * eight radii wide. Moves have a budget of twice the radius, and armies as many units as the
 * radius. Calls go round many places, so that the processor cannot learn one's branches.
 *
 * A figure is the µs for one call in the best round. In brackets are the hexes or points that the
 * call gives; for `regions`, those in the regions that it finds.
 */
#include "terrain.h"

#include "base/clock.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SIZES = 3,
    RADIUS_MAX = 63,
    ZONES_MAX = HEXMAP_HEXTORS * RADIUS_MAX,
    LIST_MAX = 8 * RADIUS_MAX * RADIUS_MAX, /* more than any call here writes */
    PLACES = 32,
    ROUNDS = 5,
    ROUND_MILLISECONDS = 10
};

static const int32_t radii[SIZES] = {6, 20, RADIUS_MAX};

/* A place on a map, and the armies around it. */
typedef struct scene {
    const hexmap_map *map, *torus;
    hexmap_scratch *scratch;
    int32_t radius;
    size_t units; /* on each side */
    hexmap_hex home, far;
    hexmap_hex friends[RADIUS_MAX], enemies[RADIUS_MAX], zones[ZONES_MAX];
    int32_t eyes[RADIUS_MAX], sight_radii[RADIUS_MAX];
    hexmap_prepared_lists *prepared;
} scene;

/* Where calls write their results. */
static struct {
    hexmap_hex hexes[LIST_MAX];
    hexmap_cell cells[LIST_MAX];
    hexmap_point points[LIST_MAX], headings[LIST_MAX], vertices[LIST_MAX], uvs[LIST_MAX];
    uint32_t triangles[3 * LIST_MAX];
} out;

static const hexmap_layout *layout_of(const scene *at)
{
    return &hexmap_map_settings(at->map)->layout;
}

static hexmap_mover among_armies(const scene *at)
{
    return (hexmap_mover){.blocked = at->enemies,
                          .blocked_count = at->units,
                          .no_stop = at->friends,
                          .no_stop_count = at->units,
                          .must_stop = at->zones,
                          .must_stop_count = HEXMAP_HEXTORS * at->units};
}

static hexmap_reach_request reach_from_home(const scene *at)
{
    hexmap_reach_request request = hexmap_reach_defaults();
    request.from = at->home;
    request.budget = 2 * (hexmap_cost)at->radius;
    return request;
}

static hexmap_reach_result find_reach(const scene *at, hexmap_reach_request request)
{
    hexmap_reach_result found;
    terrain_require(hexmap_reach(at->map, &request, at->scratch, &found));
    return found;
}

static size_t plain_reach(const scene *at)
{
    return find_reach(at, reach_from_home(at)).count;
}

static size_t reach_from_several(const scene *at)
{
    hexmap_reach_request request = reach_from_home(at);
    request.sources = at->friends;
    request.source_count = at->units;
    return find_reach(at, request).count;
}

static size_t fringe(const scene *at)
{
    hexmap_reach_request request = reach_from_home(at);
    request.lists_fringe = true;
    hexmap_reach_result found = find_reach(at, request);
    return found.count + found.fringe_count;
}

static size_t attack_positions(const scene *at)
{
    hexmap_sight sight = hexmap_sight_defaults(at->map);
    hexmap_reach_request request = reach_from_home(at);
    request.has_goal = true;
    request.to = at->enemies;
    request.to_count = at->units;
    request.min_within = 2;
    request.within = 4;
    request.sight = &sight;
    return find_reach(at, request).count;
}

static size_t transitions(const scene *at)
{
    const char *const names[] = {"grass", "scrub", "wood"};
    const hexmap_transition into_rough = {names, 1, names + 1, 2, 1};
    hexmap_profile profile = hexmap_profile_defaults();
    profile.transitions = &into_rough;
    profile.transition_count = 1;
    hexmap_reach_request request = reach_from_home(at);
    request.mover.profile = &profile;
    return find_reach(at, request).count;
}

static size_t extra(const scene *at)
{
    hexmap_extra danger = {.hexes = at->zones, .hex_count = HEXMAP_HEXTORS * at->units, .cost = 3};
    hexmap_reach_request request = reach_from_home(at);
    request.mover.extra = &danger;
    request.mover.extra_count = 1;
    return find_reach(at, request).count;
}

static size_t short_reach(const scene *at, const hexmap_prepared_lists *prepared)
{
    hexmap_reach_request request = reach_from_home(at);
    request.budget = 6;
    request.mover = among_armies(at);
    request.mover.prepared = prepared;
    return find_reach(at, request).count;
}

static size_t plain_lists(const scene *at)
{
    return short_reach(at, NULL);
}

static size_t prepared_lists(const scene *at)
{
    return short_reach(at, at->prepared);
}

static hexmap_path_result find_path(const scene *at, hexmap_cost budget)
{
    hexmap_path_request request = hexmap_path_defaults();
    request.from = at->home;
    request.to = &at->far;
    request.to_count = 1;
    request.budget = budget;
    request.closest = true;
    hexmap_path_result found;
    terrain_require(hexmap_path(at->map, &request, at->scratch, &found));
    return found;
}

static size_t plain_path(const scene *at)
{
    return find_path(at, HEXMAP_NO_BUDGET).count;
}

static size_t closest(const scene *at)
{
    return find_path(at, at->radius).count;
}

static size_t regions_for(const scene *at, const hexmap_profile *profile)
{
    hexmap_regions_request request = {
        .hexes = at->friends, .hex_count = at->units, .mover.profile = profile};
    hexmap_regions_result found;
    terrain_require(hexmap_regions(at->map, &request, at->scratch, &found));
    size_t count = 0;
    for (size_t i = 0; i < found.region_count; i++)
        count += found.sizes[i];
    return count;
}

static size_t regions(const scene *at)
{
    return regions_for(at, NULL);
}

static size_t one_way_regions(const scene *at)
{
    hexmap_profile profile = hexmap_profile_defaults();
    profile.max_up = 0;
    return regions_for(at, &profile);
}

static size_t shot_in_arc(const scene *at)
{
    hexmap_sight sight = hexmap_sight_defaults(at->map);
    sight.eye = 99;
    hexmap_area arc = hexmap_area_disk(at->home, 2 * at->radius);
    arc.facing = hexmap_hextor(at->home, at->far).hextor;
    arc.arc = 120;
    hexmap_shot shot;
    terrain_require(hexmap_line_of_fire_in(at->map, &arc, at->far, &sight, at->scratch, &shot));
    return (size_t)shot.range;
}

static size_t trace(const scene *at)
{
    return hexmap_trace(at->home, at->far, HEXMAP_SIDE_LEFT, out.hexes);
}

static size_t own_eyes_and_radii(const scene *at)
{
    hexmap_sight sight = hexmap_sight_defaults(at->map);
    hexmap_viewers viewers = hexmap_viewers_at(at->friends, at->units, 0);
    viewers.eyes = at->eyes;
    viewers.radii = at->sight_radii;
    hexmap_seen seen;
    terrain_require(hexmap_view(at->map, &viewers, &sight, at->scratch, &seen));
    return seen.count;
}

static size_t spiral(const scene *at)
{
    hexmap_area disk = hexmap_area_disk(at->home, at->radius);
    disk.spiral = true;
    hexmap_area_fill(&disk, out.hexes);
    return hexmap_area_size(&disk);
}

static size_t route_curve(const scene *at)
{
    hexmap_curve curve;
    size_t steps = at->units * at->units;
    terrain_require(hexmap_curve_route(layout_of(at), at->friends, at->units, &curve));
    hexmap_curve_sample(&curve, steps, out.points, out.headings);
    hexmap_curve_free(&curve);
    return steps + 1;
}

/* Takes the points that route_curve left, on which its time does not depend. */
static size_t ribbon(const scene *at)
{
    size_t steps = at->units * at->units;
    hexmap_ribbon_fill(out.points, out.headings, steps, 8,
                       &(hexmap_ribbon){out.vertices, out.uvs, out.triangles});
    return 2 * (steps + 1);
}

static size_t overview(const scene *at)
{
    size_t side = 2 * (size_t)at->radius;
    hexmap_map_sample(at->map, layout_of(at), hexmap_map_bounds(at->map, layout_of(at)), side, side,
                      out.cells);
    return side * side;
}

/* The viewport lies over the corner at which both seams meet. */
static size_t wrapped_viewport(const scene *at)
{
    double half = at->radius * layout_of(at)->width;
    hexmap_rect parts[16];
    const size_t room = sizeof parts / sizeof *parts;
    size_t part_count = hexmap_wrap_viewport(
        at->torus, layout_of(at), (hexmap_rect){{-half, -half}, {half, half}}, parts, room);
    terrain_require(part_count <= room ? HEXMAP_OK : HEXMAP_TOO_LARGE);
    size_t count = 0;
    for (size_t i = 0; i < part_count; i++)
        count += hexmap_map_hexes(at->torus, layout_of(at), &parts[i], out.hexes, LIST_MAX);
    return count;
}

typedef size_t feature(const scene *at);

static const struct {
    const char *name;
    feature *call;
} features[] = {{"`reach`, for comparison", plain_reach},
                {"`reach` from several sources", reach_from_several},
                {"`reach` with its fringe", fringe},
                {"`reach`, to attack", attack_positions},
                {"`reach` with `transitions`", transitions},
                {"`reach` with `extra`", extra},
                {"A short `reach` among armies", plain_lists},
                {"The same, with prepared lists", prepared_lists},
                {"`path`, for comparison", plain_path},
                {"`path` with `closest`, on half the budget", closest},
                {"`regions`", regions},
                {"`regions`, for a unit that cannot climb", one_way_regions},
                {"A shot within an arc", shot_in_arc},
                {"`trace`", trace},
                {"`view`, each with its own eye and radius", own_eyes_and_radii},
                {"A spiral", spiral},
                {"A route's curve, sampled", route_curve},
                {"A ribbon", ribbon},
                {"An overview", overview},
                {"A viewport over the seam", wrapped_viewport}};

/* Finds a home with room to move, and puts the armies within its reach. */
static void populate(scene *at, uint64_t *random)
{
    hexmap_reach_result reach;
    do {
        hexmap_hex offset = terrain_random_hex(random, 4 * at->radius);
        at->home = hexmap_add(hexmap_hex_at(2 * at->radius, 2 * at->radius, HEXMAP_ODD_R), offset);
        reach = find_reach(at, reach_from_home(at));
    } while (reach.count < at->units * at->units);
    at->far = reach.hexes[reach.count - 1];
    for (size_t i = 0; i < at->units; i++) {
        at->friends[i] = reach.hexes[random_between(random, 1, (int32_t)reach.count - 1)];
        at->enemies[i] = reach.hexes[random_between(random, 1, (int32_t)reach.count - 1)];
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            at->zones[HEXMAP_HEXTORS * i + (size_t)hextor] =
                hexmap_neighbor(at->enemies[i], hextor);
        at->eyes[i] = random_between(random, 1, 3);
        at->sight_radii[i] = random_between(random, 4, 10);
    }
    hexmap_mover mover = among_armies(at);
    terrain_require(hexmap_prepare_lists(at->map, &mover, &at->prepared));
}

static void print_time(feature *call, const scene places[PLACES])
{
    double best = (double)INT64_MAX;
    size_t results = 0, all_calls = 0;
    for (int round = 0; round < ROUNDS; round++) {
        size_t calls = 0;
        nanoseconds started = clock_now(), taken = 0;
        for (; taken < ROUND_MILLISECONDS * MILLISECOND; taken = clock_now() - started)
            for (int i = 0; i < PLACES; i++, calls++)
                results += call(&places[i]);
        double each = (double)taken / (double)calls;
        best = each < best ? each : best;
        all_calls += calls;
    }
    printf(" %.2f (%zu) |", best / MICROSECOND, results / all_calls);
}

int main(void)
{
    static scene places[SIZES][PLACES];
    hexmap_map *maps[SIZES], *tori[SIZES];
    hexmap_scratch *scratch = hexmap_scratch_new();
    if (!scratch)
        terrain_require(HEXMAP_NO_MEMORY);
    uint64_t random = 1;
    printf("| Feature, \u00b5s (hexes) |");
    for (int size = 0; size < SIZES; size++) {
        int32_t radius = radii[size], side = 8 * radius;
        maps[size] = terrain_make((terrain_options){.size = side,
                                                    .seed = 1,
                                                    .hills = true,
                                                    .barriers = true,
                                                    .cover = true,
                                                    .roads = true});
        tori[size] = terrain_make(
            (terrain_options){.size = side, .seed = 1, .wrap = {.columns = side, .rows = side}});
        for (scene *at = places[size]; at < places[size] + PLACES; at++) {
            *at = (scene){.map = maps[size],
                          .torus = tori[size],
                          .scratch = scratch,
                          .radius = radius,
                          .units = (size_t)radius};
            populate(at, &random);
        }
        printf(" Radius %d |", radius);
    }
    puts("\n|---|--:|--:|--:|");

    for (size_t i = 0; i < sizeof features / sizeof *features; i++) {
        printf("| %s |", features[i].name);
        for (int size = 0; size < SIZES; size++)
            print_time(features[i].call, places[size]);
        puts("");
    }

    for (int size = 0; size < SIZES; size++) {
        for (int i = 0; i < PLACES; i++)
            hexmap_prepared_lists_free(places[size][i].prepared);
        hexmap_map_release(maps[size]);
        hexmap_map_release(tori[size]);
    }
    hexmap_scratch_free(scratch);
    return EXIT_SUCCESS;
}
