/* Flow is one search backward from all the goals. */
#include "core/move/flood.h"
#include "core/move/goals.h"

hexmap_flow_request hexmap_flow_defaults(void)
{
    return (hexmap_flow_request){.budget = HEXMAP_NO_BUDGET, .max_hexes = SIZE_MAX};
}

static int64_t distance_squared(hexmap_hex a, hexmap_hex b)
{
    int64_t q = a.q - b.q;
    int64_t r = a.r - b.r;
    return q * q + q * r + r * r;
}

/* A step along a cheapest path, and the goal that the flow leads to from there. */
typedef struct onward {
    hexmap_hex hex, goal;
    int64_t distance; /* between the two */
} onward;

/* Of the steps that keep to a cheapest path, takes the one that ends nearest to its goal. */
static onward choose_step(const search *work, hexmap_hex from, uint32_t index,
                          const hexmap_hex *goals)
{
    onward best = {.distance = INT64_MAX};
    uint64_t cost = search_cost(work, index);
    step_list steps;
    steps_start(&steps, &work->rules, index, FORWARD);
    search_keep_exact_walks(work, &steps, cost);
    while (steps_next(&steps)) {
        if (steps.cost > cost || search_cost(work, steps.other) != cost - steps.cost ||
            search_is_dead_end(work, steps.other))
            continue;
        hexmap_hex hex = steps_other_hex(&steps, from);
        int64_t distance = distance_squared(hex, goals[steps.other]);
        if (distance < best.distance || (distance == best.distance && hex_precedes(hex, best.hex)))
            best = (onward){hex, goals[steps.other], distance};
    }
    return best;
}

/* Works outward from the goals, so each hex's onward steps already know where they lead. */
static hexmap_status point_onward(search *work)
{
    const frame *grid = &work->rules.map->frame;
    if (!search_reserve(work, &work->next, work->found.count, sizeof(hexmap_hex)) ||
        !search_reserve(work, &work->spare, grid->size, sizeof(hexmap_hex)))
        return work->status;
    const hexmap_hex *hexes = work->hexes.data;
    hexmap_hex *next = work->next.data;
    hexmap_hex *goals = work->spare.data; /* by index */
    for (size_t i = 0; i < work->found.count && search_poll(work, 1); i++) {
        uint32_t index = frame_index(grid, hexes[i]);
        onward step = search_cost(work, index) == 0 ? (onward){hexes[i], hexes[i], 0}
                                                    : choose_step(work, hexes[i], index, goals);
        next[i] = step.hex;
        goals[index] = step.goal;
    }
    return work->status;
}

static void start_at_goals(search *work, const hexmap_flow_request *request)
{
    /* A move can start on a blocked hex, so the search reaches one but goes no further. */
    hexmap_search_flag_hexes(work, request->blocked, request->blocked_count, FLAG_BLOCKED);
    work->dead_ends = request->blocked_count > 0 ? FLAG_BLOCKED : 0;
    hexmap_search_flag_hexes(work, request->from, request->from_count, FLAG_WANTED);
    hexmap_goals_find(work, request->to, request->to_count, request->within);
    const goal *goals = work->goals.memory.data;
    for (size_t i = 0; i < work->goals.count; i++)
        search_add_source(work, goals[i].index);
}

hexmap_status hexmap_flow(const hexmap_map *map, const hexmap_flow_request *request,
                          hexmap_scratch *scratch, hexmap_flow_result *result)
{
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, request->profile, request->budget, &work);
    if (status == HEXMAP_OK)
        status = hexmap_goals_check(map, request->to, request->to_count, request->within);
    if (status == HEXMAP_OK)
        status = hexmap_check_on_map(map, request->from, request->from_count);
    if (status != HEXMAP_OK)
        return status;

    start_at_goals(work, request);
    status = hexmap_flood(work, BACKWARD, request->max_hexes);
    if (status == HEXMAP_OK)
        status = point_onward(work);
    if (status == HEXMAP_OK)
        *result = (hexmap_flow_result){work->found.count, work->hexes.data, work->costs.data,
                                       work->next.data};
    return status;
}
