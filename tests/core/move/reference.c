/* The slow reference: it lists every possible step, and searches them by Bellman and Ford. */
#include "core/move/reference.h"

#include "core/move/reference_geometry.h"

#include <stdlib.h>
#include <string.h>

bool hexes_have(const hexmap_hex *hexes, size_t count, hexmap_hex hex)
{
    for (size_t i = 0; i < count; i++)
        if (hexmap_equal(hexes[i], hex))
            return true;
    return false;
}

bool reference_lists(const reference *slow, const hexmap_hex *hexes, size_t count, hexmap_hex hex)
{
    bool wraps = hexmap_map_wraps(slow->map);
    for (size_t i = 0; i < count; i++)
        if (hexmap_equal(wraps ? hexmap_wrap_hex(slow->map, hexes[i]) : hexes[i], hex))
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

/* The profile's own cost for a name, or else that of the profile it extends, or else `cost`. */
#define OVERRIDDEN(slow, list, count, name, cost)                                                  \
    overridden((slow)->profile.list, (slow)->profile.count, name,                                  \
               overridden((slow)->base.list, (slow)->base.count, name, cost))

static const hexmap_terrain *terrain_at(const reference *slow, hexmap_hex hex)
{
    return hexmap_map_terrain(slow->map, hexmap_map_cell(slow->map, hex).terrain);
}

static int32_t terrain_cost(const reference *slow, hexmap_hex hex)
{
    const hexmap_terrain *terrain = terrain_at(slow, hex);
    return OVERRIDDEN(slow, costs, cost_count, terrain->label.name, terrain->cost);
}

int32_t reference_barrier_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    int hextor = reference_hextor(slow, from, to);
    if (hextor == HEXMAP_NO_HEXTOR)
        return 0;
    const hexmap_barrier *barrier =
        hexmap_map_barrier(slow->map, hexmap_map_edge(slow->map, from, hextor));
    return barrier ? OVERRIDDEN(slow, barriers, barrier_count, barrier->label.name, barrier->cost)
                   : 0;
}

static int32_t road_cost(const reference *slow, const hexmap_road *road)
{
    const char *kind = road->kind ? road->kind : HEXMAP_DEFAULT_ROAD_KIND;
    return OVERRIDDEN(slow, road_costs, road_cost_count, kind, road->cost);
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

bool reference_has_road(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        if (road_runs(road, from, to) && road_cost(slow, road) != HEXMAP_IMPASSABLE)
            return true;
    }
    return false;
}

/* Either may be HEXMAP_IMPASSABLE or NO_WAY, and then the sum is NO_WAY. */
static hexmap_cost sum(hexmap_cost a, hexmap_cost b)
{
    bool is_closed = a == HEXMAP_IMPASSABLE || b == HEXMAP_IMPASSABLE || a == NO_WAY || b == NO_WAY;
    return is_closed ? NO_WAY : a + b;
}

static hexmap_cost slope_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    const hexmap_profile *profile = &slow->profile;
    hexmap_cost rise =
        hexmap_map_cell(slow->map, to).elevation - hexmap_map_cell(slow->map, from).elevation;
    if (rise > profile->max_up || -rise > profile->max_down)
        return NO_WAY;
    return rise > 0 ? rise * profile->climb : -rise * profile->descend;
}

static bool names_have(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static hexmap_cost transition_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    hexmap_cost total = 0;
    for (size_t i = 0; i < slow->profile.transition_count; i++) {
        const hexmap_transition *each = &slow->profile.transitions[i];
        if (names_have(each->from, each->from_count, terrain_at(slow, from)->label.name) &&
            names_have(each->to, each->to_count, terrain_at(slow, to)->label.name))
            total = sum(total, each->cost);
    }
    return total;
}

hexmap_cost reference_extra_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    hexmap_cost total = 0;
    for (size_t i = 0; i < slow->mover.extra_count; i++) {
        const hexmap_extra *each = &slow->mover.extra[i];
        if (reference_lists(slow, each->hexes, each->hex_count, to) &&
            (!each->has_from || reference_lists(slow, each->from, each->from_count, from)))
            total = sum(total, each->cost);
    }
    return total;
}

hexmap_cost reference_step_cost(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    hexmap_cost ground = sum(terrain_cost(slow, to), reference_barrier_cost(slow, from, to));
    hexmap_cost slope = slope_cost(slow, from, to);
    bool is_beside = reference_hextor(slow, from, to) != HEXMAP_NO_HEXTOR;
    hexmap_cost least = is_beside ? sum(ground, slope) : NO_WAY;
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        if ((ground == NO_WAY && !road->bridge) || !road_runs(road, from, to))
            continue;
        hexmap_cost cost =
            sum(road_cost(slow, road), is_beside && slow->profile.road_slopes ? slope : 0);
        least = cost < least ? cost : least;
    }
    return sum(least, transition_cost(slow, from, to));
}

bool reference_can_stand(const reference *slow, hexmap_hex hex)
{
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        if (road->bridge && road_cost(slow, road) != HEXMAP_IMPASSABLE &&
            hexes_have(road->hexes, road->hex_count, hex))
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
            add_step(slow, slow->hexes[i], reference_neighbor(slow, slow->hexes[i], hextor));
    for (hexmap_id id = 1; id <= road_count(slow); id++) {
        const hexmap_road *road = hexmap_map_road(slow->map, id);
        for (size_t i = 1; i < road->hex_count; i++) {
            add_step(slow, road->hexes[i - 1], road->hexes[i]);
            add_step(slow, road->hexes[i], road->hexes[i - 1]);
        }
    }
}

static void inherit(hexmap_profile *profile, const hexmap_profile *base)
{
#define INHERIT(is_given, field) profile->field = (is_given) ? profile->field : base->field
    uint32_t given = profile->given;
    INHERIT(given & HEXMAP_GIVES_CLIMB, climb);
    INHERIT(given & HEXMAP_GIVES_DESCEND, descend);
    INHERIT(given & HEXMAP_GIVES_MAX_UP, max_up);
    INHERIT(given & HEXMAP_GIVES_MAX_DOWN, max_down);
    INHERIT(given & HEXMAP_GIVES_ROADS, roads);
    INHERIT(given & HEXMAP_GIVES_ROAD_SLOPES, road_slopes);
    INHERIT(given & HEXMAP_GIVES_TRANSITIONS, transitions);
    INHERIT(given & HEXMAP_GIVES_TRANSITIONS, transition_count);
    INHERIT(given & HEXMAP_GIVES_FOOTPRINT, footprint);
    INHERIT(given & HEXMAP_GIVES_FOOTPRINT, footprint_count);
    INHERIT(profile->has_rotate_cost, rotate_cost);
    INHERIT(profile->has_reverse_cost, reverse_cost);
    profile->has_rotate_cost |= base->has_rotate_cost;
    profile->has_reverse_cost |= base->has_reverse_cost;
#undef INHERIT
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
    if (slow.profile.extends) {
        slow.base =
            *hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, slow.profile.extends));
        inherit(&slow.profile, &slow.base);
    }
    slow.scratch = hexmap_scratch_new();
    slow.hexes = calloc(slow.count, sizeof *slow.hexes);
    hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, NULL, slow.hexes, slow.count);
    qsort(slow.hexes, slow.count, sizeof *slow.hexes, compare_hexes);
    list_steps(&slow);
    return slow;
}

void reference_free(reference *slow)
{
    hexmap_scratch_free(slow->scratch);
    free(slow->hexes);
    free(slow->steps);
}

/* Whether one of the mover's lists applies to the hex, in a move from `start`. */
#define APPLIES(slow, list, start, hex)                                                            \
    (!hexmap_equal(start, hex) &&                                                                  \
     reference_lists(slow, (slow)->mover.list, (slow)->mover.list##_count, hex))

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

/* The copy of `to` that is nearest to `from`, and the first by r and q of those that tie. */
static hexmap_hex first_copy(const reference *slow, hexmap_hex from, hexmap_hex to)
{
    hexmap_hex copies[HEXMAP_COPIES_MAX];
    qsort(copies, hexmap_wrap_copies(slow->map, from, to, copies), sizeof *copies, compare_hexes);
    return copies[0];
}

static bool is_beyond(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    hexmap_hex a = hexmap_subtract(to, from);
    hexmap_hex b = hexmap_subtract(hex, to);
    return a.q * b.q + a.r * b.r + (a.q + a.r) * (b.q + b.r) > 0;
}

static int64_t deviation(hexmap_hex from, hexmap_hex to, hexmap_hex hex)
{
    hexmap_hex a = hexmap_subtract(to, from);
    hexmap_hex b = hexmap_subtract(hex, from);
    return llabs((int64_t)a.q * b.r - (int64_t)a.r * b.q);
}

static hexmap_hex nearest_target(const reference *slow, const hexmap_path_request *request,
                                 hexmap_hex hex)
{
    hexmap_hex nearest = request->to[0];
    for (size_t i = 1; i < request->to_count; i++)
        if (reference_range(slow, hex, request->to[i]) < reference_range(slow, hex, nearest))
            nearest = request->to[i];
    return nearest;
}

/* SIZE_MAX if there is none. */
static size_t best_end(const reference *slow, const hexmap_path_request *request,
                       const hexmap_cost *costs)
{
    size_t best = SIZE_MAX;
    int64_t best_deviation = 0;
    hexmap_hex best_copy = {0, 0};
    for (size_t i = 0; i < slow->count && request->to_count > 0; i++) {
        hexmap_hex hex = slow->hexes[i];
        hexmap_hex target = nearest_target(slow, request, hex);
        if (costs[i] == NO_WAY || costs[i] > request->budget ||
            reference_range(slow, hex, target) > request->within ||
            APPLIES(slow, no_stop, request->from, hex))
            continue;
        target = first_copy(slow, request->from, target);
        hex = first_copy(slow, target, hex);
        int64_t off = deviation(request->from, target, hex);
        bool is_straighter =
            off < best_deviation || (off == best_deviation && compare_hexes(&hex, &best_copy) < 0);
        if (best == SIZE_MAX || costs[i] < costs[best] ||
            (costs[i] == costs[best] && is_straighter)) {
            best = i;
            best_copy = hex;
            best_deviation = off;
        }
    }
    return best;
}

/* `copy` is where the hex at position `at` lies on the unrolled map, and moves to the one before.
 */
static size_t best_before(const reference *slow, hexmap_hex from, hexmap_hex end,
                          const hexmap_cost *costs, size_t at, hexmap_hex *copy)
{
    const hexmap_hex here = *copy;
    size_t best = SIZE_MAX;
    int64_t best_deviation = INT64_MAX;
    for (size_t i = 0; i < slow->step_count; i++) {
        reference_step step = slow->steps[i];
        if (step.to != at || costs[step.from] != costs[at] - step.cost ||
            !may_take(slow, from, step))
            continue;
        hexmap_hex hex = slow->hexes[step.from];
        hex = first_copy(slow, reference_range(slow, here, hex) == 1 ? here : from, hex);
        int64_t off = deviation(from, end, hex);
        if (hexmap_map_wraps(slow->map) && is_beyond(from, end, hex))
            off += INT32_MAX;
        if (off < best_deviation || (off == best_deviation && compare_hexes(&hex, copy) < 0)) {
            *copy = hex;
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
    hexmap_hex end_copy = first_copy(slow, request->from, slow->hexes[end == SIZE_MAX ? 0 : end]);
    hexmap_hex copy = end_copy;
    size_t count = 0;
    for (size_t at = end; at != SIZE_MAX; count++) {
        memmove(hexes + 1, hexes, count * sizeof *hexes);
        memmove(costs + 1, costs, count * sizeof *costs);
        hexes[0] = slow->hexes[at];
        costs[0] = least[at];
        at = best_before(slow, request->from, end_copy, least, at, &copy);
    }
    free(least);
    return count;
}
