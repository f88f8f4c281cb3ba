/* The slow reference: it lists every possible step, and searches them by Bellman and Ford. */
#include "core/move/reference.h"

#include <stdlib.h>
#include <string.h>

bool hexes_have(const hexmap_hex *hexes, size_t count, hexmap_hex hex)
{
    for (size_t i = 0; i < count; i++)
        if (hexmap_equal(hexes[i], hex))
            return true;
    return false;
}

static int32_t overridden(const hexmap_override *overrides, size_t count, const char *name,
                          int32_t cost)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(overrides[i].name, name) == 0)
            cost = overrides[i].cost;
    return cost;
}

static int32_t terrain_cost(const reference *slow, hexmap_hex hex)
{
    const hexmap_terrain *terrain =
        hexmap_map_terrain(slow->map, hexmap_map_cell(slow->map, hex).terrain);
    return overridden(slow->profile.costs, slow->profile.cost_count, terrain->label.name,
                      terrain->cost);
}

static int32_t barrier_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    if (hexmap_range(from, to) != 1)
        return 0;
    const hexmap_barrier *barrier = hexmap_map_barrier(
        slow->map, hexmap_map_edge(slow->map, from, hexmap_hextor(from, to).hextor));
    return barrier ? overridden(slow->profile.barriers, slow->profile.barrier_count,
                                barrier->label.name, barrier->cost)
                   : 0;
}

static hexmap_id road_count(const reference *slow)
{
    return slow->profile.roads ? (hexmap_id)hexmap_map_count(slow->map, HEXMAP_ROADS) : 0;
}

static bool road_runs(const hexmap_road *road, hexmap_hex from, hexmap_hex to)
{
    for (size_t i = 1; i < road->hex_count && !hexmap_equal(from, to); i++) {
        hexmap_hex a = road->hexes[i - 1];
        hexmap_hex b = road->hexes[i];
        if ((hexmap_equal(a, from) && hexmap_equal(b, to)) ||
            (!road->one_way && hexmap_equal(b, from) && hexmap_equal(a, to)))
            return true;
    }
    return false;
}

hexmap_cost reference_step_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    int32_t terrain = terrain_cost(slow, to);
    int32_t barrier = barrier_cost(slow, from, to);
    bool is_open = terrain != HEXMAP_IMPASSABLE && barrier != HEXMAP_IMPASSABLE;
    hexmap_cost rise =
        hexmap_map_cell(slow->map, to).elevation - hexmap_map_cell(slow->map, from).elevation;

    hexmap_cost least = NO_WAY;
    if (is_open && hexmap_range(from, to) == 1 && rise <= slow->profile.max_up &&
        -rise <= slow->profile.max_down)
        least = terrain + barrier + (rise > 0 ? rise * slow->profile.climb : 0);
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        if ((is_open || road->bridge) && road->cost < least && road_runs(road, from, to))
            least = road->cost;
    }
    return least;
}

bool reference_can_stand(const reference *slow, hexmap_hex hex)
{
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        if (road->bridge && hexes_have(road->hexes, road->hex_count, hex))
            return true;
    }
    return terrain_cost(slow, hex) != HEXMAP_IMPASSABLE;
}

static int compare_hexes(const void *left, const void *right)
{
    const hexmap_hex *a = left;
    const hexmap_hex *b = right;
    return a->r != b->r ? a->r - b->r : a->q - b->q;
}

size_t reference_position(const reference *slow, hexmap_hex hex)
{
    const hexmap_hex *found = bsearch(&hex, slow->hexes, slow->count, sizeof hex, compare_hexes);
    return (size_t)(found - slow->hexes);
}

static void add_step(reference *slow, hexmap_hex from, hexmap_hex to)
{
    hexmap_cost cost =
        hexmap_map_contains(slow->map, to) ? reference_step_cost(slow, from, to) : NO_WAY;
    if (cost != NO_WAY)
        slow->steps[slow->step_count++] =
            (reference_step){reference_position(slow, from), reference_position(slow, to), cost};
}

static void list_steps(reference *slow)
{
    size_t most = slow->count * HEXMAP_HEXTORS;
    for (hexmap_id id = 1; id <= road_count(slow); id++)
        most += 2 * hexmap_map_road(slow->map, id)->hex_count;
    slow->steps = calloc(most + 1, sizeof *slow->steps);
    for (size_t i = 0; i < slow->count; i++)
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            add_step(slow, slow->hexes[i], hexmap_neighbor(slow->hexes[i], hextor));
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        for (size_t i = 1; i < road->hex_count; i++) {
            add_step(slow, road->hexes[i - 1], road->hexes[i]);
            add_step(slow, road->hexes[i], road->hexes[i - 1]);
        }
    }
}

reference reference_new(const hexmap_map *map, hexmap_mover mover)
{
    const hexmap_profile *profile = mover.profile;
    if (!profile)
        profile = hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, "default"));
    reference slow = {.map = map,
                      .profile = profile ? *profile : hexmap_profile_defaults(),
                      .mover = mover,
                      .count = hexmap_map_hex_count(map)};
    slow.hexes = calloc(slow.count, sizeof *slow.hexes);
    hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, NULL, slow.hexes, slow.count);
    qsort(slow.hexes, slow.count, sizeof *slow.hexes, compare_hexes);
    list_steps(&slow);
    return slow;
}

void reference_free(reference *slow)
{
    free(slow->hexes);
    free(slow->steps);
}

/* Whether one of the mover's lists applies to the hex, in a move from `start`. */
#define APPLIES(slow, list, start, hex)                                                            \
    (!hexmap_equal(start, hex) && hexes_have((slow)->mover.list, (slow)->mover.list##_count, hex))

static bool may_take(const reference *slow, hexmap_hex start, reference_step step)
{
    return !APPLIES(slow, blocked, start, slow->hexes[step.to]) &&
           !APPLIES(slow, must_stop, start, slow->hexes[step.from]);
}

/* Bellman and Ford's algorithm. */
hexmap_cost *reference_costs(const reference *slow, hexmap_hex from)
{
    hexmap_cost *costs = calloc(slow->count, sizeof *costs);
    for (size_t i = 0; i < slow->count; i++)
        costs[i] = hexmap_equal(slow->hexes[i], from) ? 0 : NO_WAY;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < slow->step_count; i++) {
            reference_step step = slow->steps[i];
            if (costs[step.from] < costs[step.to] - step.cost && costs[step.from] != NO_WAY &&
                may_take(slow, from, step)) {
                costs[step.to] = costs[step.from] + step.cost;
                changed = true;
            }
        }
    }
    return costs;
}

static int64_t deviation(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    hexmap_hex a = hexmap_subtract(to, from);
    hexmap_hex b = hexmap_subtract(hex, from);
    return llabs((int64_t)a.q * b.r - (int64_t)a.r * b.q);
}

static hexmap_hex nearest_target(const hexmap_path_request *request, hexmap_hex hex)
{
    hexmap_hex nearest = request->to[0];
    for (size_t i = 1; i < request->to_count; i++)
        if (hexmap_range(hex, request->to[i]) < hexmap_range(hex, nearest))
            nearest = request->to[i];
    return nearest;
}

/* SIZE_MAX if there is none. */
static size_t best_end(const reference *slow, const hexmap_path_request *request,
                       const hexmap_cost *costs)
{
    size_t best = SIZE_MAX;
    int64_t best_deviation = 0;
    for (size_t i = 0; i < slow->count && request->to_count > 0; i++) {
        hexmap_hex hex = slow->hexes[i];
        hexmap_hex target = nearest_target(request, hex);
        if (costs[i] == NO_WAY || costs[i] > request->budget ||
            hexmap_range(hex, target) > request->within ||
            APPLIES(slow, no_stop, request->from, hex))
            continue;
        int64_t off = deviation(request->from, target, hex);
        if (best == SIZE_MAX || costs[i] < costs[best] ||
            (costs[i] == costs[best] && off < best_deviation)) {
            best = i;
            best_deviation = off;
        }
    }
    return best;
}

static size_t best_before(const reference *slow, hexmap_hex from, hexmap_hex end,
                          const hexmap_cost *costs, size_t at)
{
    size_t best = SIZE_MAX;
    int64_t best_deviation = INT64_MAX;
    for (size_t i = 0; i < slow->step_count; i++) {
        reference_step step = slow->steps[i];
        if (step.to != at || costs[step.from] != costs[at] - step.cost ||
            !may_take(slow, from, step))
            continue;
        int64_t off = deviation(from, end, slow->hexes[step.from]);
        if (off < best_deviation || (off == best_deviation && step.from < best)) {
            best = step.from;
            best_deviation = off;
        }
    }
    return best;
}

size_t reference_path(const reference *slow, const hexmap_path_request *request, hexmap_hex *hexes,
                      hexmap_cost *costs)
{
    hexmap_cost *least = reference_costs(slow, request->from);
    size_t end = best_end(slow, request, least);
    size_t count = 0;
    for (size_t at = end; at != SIZE_MAX; count++) {
        memmove(hexes + 1, hexes, count * sizeof *hexes);
        memmove(costs + 1, costs, count * sizeof *costs);
        hexes[0] = slow->hexes[at];
        costs[0] = least[at];
        at = best_before(slow, request->from, slow->hexes[end], least, at);
    }
    free(least);
    return count;
}

static bool is_adjacent(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    for (hexmap_id id = 1; id <= road_count(slow); id++)
        if (road_runs(hexmap_map_road(slow->map, id), from, to))
            return true;
    return hexmap_range(from, to) == 1;
}

static hexmap_reason fault_at(const reference *slow, const hexmap_check_path_request *request,
                              size_t at, hexmap_cost *cost)
{
    const hexmap_hex *hexes = request->hexes;
    if (!hexmap_map_contains(slow->map, hexes[at]))
        return HEXMAP_REASON_OFF_MAP;
    if (at == 0)
        return HEXMAP_REASON_NONE;
    if (!is_adjacent(slow, hexes[at - 1], hexes[at]))
        return HEXMAP_REASON_NOT_ADJACENT;
    if (reference_step_cost(slow, hexes[at - 1], hexes[at]) == NO_WAY)
        return HEXMAP_REASON_IMPASSABLE;
    if (APPLIES(slow, blocked, hexes[0], hexes[at]))
        return HEXMAP_REASON_BLOCKED;
    if (at > 1 && hexes_have(slow->mover.must_stop, slow->mover.must_stop_count, hexes[at - 1]))
        return HEXMAP_REASON_MUST_STOP;
    if (at == request->hex_count - 1 && APPLIES(slow, no_stop, hexes[0], hexes[at]))
        return HEXMAP_REASON_NO_STOP;
    *cost += reference_step_cost(slow, hexes[at - 1], hexes[at]);
    return *cost > request->budget ? HEXMAP_REASON_OVER_BUDGET : HEXMAP_REASON_NONE;
}

hexmap_check_path_result reference_check(const reference *slow,
                                         const hexmap_check_path_request *request)
{
    hexmap_cost cost = 0;
    for (size_t at = 0; at < request->hex_count; at++) {
        hexmap_reason reason = fault_at(slow, request, at, &cost);
        if (reason != HEXMAP_REASON_NONE)
            return (hexmap_check_path_result){.failed_at = at, .reason = reason};
    }
    return (hexmap_check_path_result){.valid = true, .cost = cost};
}
