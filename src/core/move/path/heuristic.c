/* Sets up the A* heuristic for a request, and evaluates it in the general case. */
#include "core/move/path/heuristic.h"

#include "core/move/search/goals.h"

/* Extends a group's hexagon to the hexes within range of `hex`. A new group starts with those. */
static void widen_hexagon(goal_group *group, bool is_new, hexmap_hex hex, int32_t within)
{
    const int32_t cube[CUBE_AXES] = {hex.q, hex.r, -hex.q - hex.r};
    for (int axis = 0; axis < CUBE_AXES; axis++) {
        if (is_new || cube[axis] - within < group->min[axis])
            group->min[axis] = cube[axis] - within;
        if (is_new || cube[axis] + within > group->max[axis])
            group->max[axis] = cube[axis] + within;
    }
}

/* The same for its disk. A new group's is centred on `target`. */
static void widen_disk(const periods *world, goal_group *group, bool is_new, hexmap_hex target,
                       hexmap_hex hex, int32_t within)
{
    if (is_new)
        group->center = target;
    int32_t radius = periods_own_range(world, group->center, hex) + within;
    if (is_new || radius > group->radius)
        group->radius = radius;
}

static const periods *world_of(const move_rules *rules)
{
    return rules_wrap(rules) ? &rules->map->periods : NULL;
}

static void group_goals(path_heuristic *heuristic, const search *work)
{
    const goal *goals = work->goals.items;
    goal_group *group_of[GOAL_GROUPS_MAX] = {0};
    heuristic->group_count = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        goal_group **group =
            &group_of[work->goal.to_count <= GOAL_GROUPS_MAX ? goals[i].target : 0];
        bool is_new = !*group;
        if (is_new)
            *group = &heuristic->groups[heuristic->group_count++];
        widen_hexagon(*group, is_new, goals[i].hex, 0);
        if (heuristic->world)
            widen_disk(heuristic->world, *group, is_new, work->goal.to[goals[i].target],
                       goals[i].hex, 0);
        if (heuristic->landmarks.rows)
            hexmap_landmarks_widen(&heuristic->landmarks, &(*group)->bounds, goals[i].index,
                                   is_new);
    }
}

/* After its last jump that beats walking, a move pays at least `least_step` for each hex left. */
static uint64_t least_via_jump(const path_heuristic *heuristic, const move_rules *rules)
{
    const road_network *roads = rules->roads;
    if (!roads->jumps)
        return rules_least_road_cost(rules, roads->least_jump);
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < roads->jump_count; i++) {
        road_jump jump = roads->jumps[i];
        step_cost cost = rules_kind_cost(rules, jump.kind, jump.cost);
        if (cost >= heuristic->least_step * (uint64_t)map_own_range(rules->map, jump.from, jump.to))
            continue;
        for (uint32_t j = 0; j < heuristic->group_count; j++) {
            uint64_t rest = heuristic->least_step *
                            range_to(heuristic, &heuristic->groups[j], jump.to, rules_wrap(rules));
            least = lesser(least, cost + rest);
        }
    }
    return least;
}

/* The landmarks and the groups must have been set already. */
static void set_up_range_bound(path_heuristic *heuristic, const move_rules *rules)
{
    heuristic->grid = &rules->map->frame;

    /* Landmarks give the better bound, unless the caller's own profile has raised the costs. */
    heuristic->uses_range = !heuristic->landmarks.rows || rules->has_own_costs;
    heuristic->least_step = rules_least_step(rules);
    heuristic->least_via_jump = heuristic->least_jump = UINT64_MAX;
    if (rules->roads && heuristic->uses_range) {
        heuristic->least_via_jump = least_via_jump(heuristic, rules);
        if (heuristic->least_via_jump != UINT64_MAX)
            heuristic->least_jump = rules_least_road_cost(rules, rules->roads->least_jump);
    }
}

void hexmap_heuristic_init(path_heuristic *heuristic, const search *work, const path_index *index)
{
    heuristic->landmarks = index ? index->landmarks : (landmarks){0};
    heuristic->world = world_of(&work->rules);
    group_goals(heuristic, work);
    set_up_range_bound(heuristic, &work->rules);
}

void hexmap_heuristic_init_by_range(path_heuristic *heuristic, const search *work, int32_t range)
{
    heuristic->landmarks = (landmarks){0};
    heuristic->group_count =
        work->goal.to_count <= GOAL_GROUPS_MAX ? (uint32_t)work->goal.to_count : 1;
    heuristic->world = world_of(&work->rules);
    int32_t within = useful_range(range);
    for (size_t i = 0; i < work->goal.to_count; i++) {
        goal_group *group = &heuristic->groups[i % heuristic->group_count];
        bool is_new = i < heuristic->group_count;
        widen_hexagon(group, is_new, work->goal.to[i], within);
        if (heuristic->world)
            widen_disk(heuristic->world, group, is_new, work->goal.to[i], work->goal.to[i], within);
    }
    set_up_range_bound(heuristic, &work->rules);
}

static ALWAYS_INLINE uint64_t least_of_groups(const path_heuristic *heuristic, uint32_t index,
                                              bool wraps)
{
    uint64_t least = UINT64_MAX;
    for (const goal_group *group = heuristic->groups;
         group < heuristic->groups + heuristic->group_count; group++)
        least = lesser(
            least,
            greater(heuristic->uses_range ? heuristic_by_range(heuristic, group, index, wraps) : 0,
                    heuristic->landmarks.rows
                        ? landmarks_bound_to(&heuristic->landmarks, index, &group->bounds)
                        : 0));
    return least;
}

static __attribute__((noinline)) uint64_t least_of_wrapped_groups(const path_heuristic *heuristic,
                                                                  uint32_t index)
{
    return least_of_groups(heuristic, index, true);
}

uint64_t hexmap_heuristic_at(const void *context, uint32_t index)
{
    const path_heuristic *heuristic = context;
    return heuristic->world ? least_of_wrapped_groups(heuristic, index)
                            : least_of_groups(heuristic, index, false);
}

uint64_t hexmap_heuristic_between(const path_heuristic *heuristic, hexmap_hex from, hexmap_hex to)
{
    const landmarks *table = &heuristic->landmarks;
    if (!table->rows) {
        int32_t range = heuristic->world ? periods_own_range(heuristic->world, from, to)
                                         : hexmap_range(from, to);
        return lesser(heuristic->least_step * (uint64_t)range, heuristic->least_jump);
    }
    return landmarks_bound(table, landmarks_row(table, frame_index(heuristic->grid, from)),
                           landmarks_row(table, frame_index(heuristic->grid, to)));
}
