#include "core/move/path/heuristic.h"

#include "core/move/search/goals.h"

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Makes an aim hold the hexes within range of one more, or of its first. */
static void widen_hexagon(aim *target, bool is_new, hexmap_hex hex, int32_t within)
{
    const int32_t cube[CUBE_AXES] = {hex.q, hex.r, -hex.q - hex.r};
    for (int axis = 0; axis < CUBE_AXES; axis++) {
        if (is_new || cube[axis] - within < target->min[axis])
            target->min[axis] = cube[axis] - within;
        if (is_new || cube[axis] + within > target->max[axis])
            target->max[axis] = cube[axis] + within;
    }
}

static void take_aim(estimator *guide, const search *work, size_t to_count)
{
    const goal *goals = work->goals.memory.data;
    aim *aim_of[AIMS_MAX] = {0};
    guide->aim_count = 0;
    for (size_t i = 0; i < work->goals.count; i++) {
        aim **target = &aim_of[to_count <= AIMS_MAX ? goals[i].target : 0];
        bool is_new = !*target;
        if (is_new)
            *target = &guide->aims[guide->aim_count++];
        widen_hexagon(*target, is_new, goals[i].hex, 0);
        if (guide->landmarks.rows)
            hexmap_landmarks_widen(&guide->landmarks, &(*target)->bounds, goals[i].index, is_new);
    }
}

/* After its last jump that is cheaper than walking, a move pays for all the range that is left. */
static uint64_t least_via_jump(const estimator *guide, const road_network *roads)
{
    if (!roads->jumps)
        return roads->least_jump;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < roads->jump_count; i++) {
        road_jump jump = roads->jumps[i];
        if (jump.cost >= guide->least_step * (uint64_t)hexmap_range(jump.from, jump.to))
            continue;
        for (uint32_t j = 0; j < guide->aim_count; j++) {
            uint64_t rest = guide->least_step * range_to(&guide->aims[j], jump.to);
            least = lesser(least, jump.cost + rest);
        }
    }
    return least;
}

/* For an estimator that has its landmarks and aims. */
static void weigh_range(estimator *guide, const move_rules *rules)
{
    guide->grid = &rules->map->frame;

    /* Landmarks beat range, unless they were measured for a mover whose costs are lower. */
    bool has_own_costs =
        rules->profile == HEXMAP_NONE && rules->terrain_costs != rules->map->costs->entries;
    guide->uses_range = !guide->landmarks.rows || has_own_costs;
    guide->least_step = lesser(rules->least_terrain_cost, HEXMAP_COST_MAX);
    guide->least_via_jump = guide->least_jump = UINT64_MAX;
    if (rules->roads && guide->uses_range) {
        guide->least_step = lesser(guide->least_step, rules->roads->least_step);
        guide->least_via_jump = least_via_jump(guide, rules->roads);
        if (guide->least_via_jump != UINT64_MAX)
            guide->least_jump = rules->roads->least_jump;
    }
}

void hexmap_estimator_init(estimator *guide, const search *work, const path_index *index,
                           size_t to_count)
{
    guide->landmarks = index ? index->landmarks : (landmarks){0};
    take_aim(guide, work, to_count);
    weigh_range(guide, &work->rules);
}

void hexmap_estimator_init_by_range(estimator *guide, const search *work,
                                    const hexmap_path_request *request)
{
    guide->landmarks = (landmarks){0};
    guide->aim_count = request->to_count <= AIMS_MAX ? (uint32_t)request->to_count : 1;
    for (size_t i = 0; i < request->to_count; i++)
        widen_hexagon(&guide->aims[i % guide->aim_count], i < guide->aim_count, request->to[i],
                      request->within);
    weigh_range(guide, &work->rules);
}

uint64_t hexmap_estimate(const void *context, uint32_t index)
{
    const estimator *guide = context;
    uint64_t least = UINT64_MAX;
    for (const aim *target = guide->aims; target < guide->aims + guide->aim_count; target++)
        least = lesser(least,
                       greater(guide->uses_range ? estimate_by_range(guide, target, index) : 0,
                               guide->landmarks.rows
                                   ? landmarks_bound_to(&guide->landmarks, index, &target->bounds)
                                   : 0));
    return least;
}

uint64_t hexmap_estimate_between(const estimator *guide, hexmap_hex from, hexmap_hex to)
{
    const landmarks *marks = &guide->landmarks;
    if (!marks->rows)
        return lesser(guide->least_step * (uint64_t)hexmap_range(from, to), guide->least_jump);
    return landmarks_bound(marks, landmarks_row(marks, frame_index(guide->grid, from)),
                           landmarks_row(marks, frame_index(guide->grid, to)));
}
