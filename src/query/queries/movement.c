/* What the movement queries share. */
#include "query/queries/movement.h"

hexmap_mover read_mover(const argument *in)
{
    return (hexmap_mover){
        .profile = in[PROFILE].profile,
        .blocked = in[BLOCKED].hexes,
        .blocked_count = in[BLOCKED].count,
        .no_stop = in[NO_STOP].hexes,
        .no_stop_count = in[NO_STOP].count,
        .must_stop = in[MUST_STOP].hexes,
        .must_stop_count = in[MUST_STOP].count,
    };
}

/* A search starts by copying the map's costs, if its profile changes any of them. */
bool count_profile(const query_call *call)
{
    const size_t costs_for_a_hex = 16;
    const hexmap_map *map = call->map;
    size_t costs = hexmap_map_count(map, HEXMAP_TERRAINS) + hexmap_map_count(map, HEXMAP_BARRIERS);
    if (costs < costs_for_a_hex)
        return true;
    const hexmap_profile *profile = call->in[PROFILE].profile;
    if (!profile)
        profile = hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, "default"));
    size_t changes = profile ? profile->cost_count + profile->barrier_count : 0;
    return changes == 0 || job_work(call->job, changes + costs / costs_for_a_hex);
}

hexmap_cost read_budget(const argument *in)
{
    return in[BUDGET].given ? in[BUDGET].integer : HEXMAP_NO_BUDGET;
}

bool reply_hexes_and_costs(query_call *call, const hexmap_hex *hexes, const hexmap_cost *costs,
                           size_t count)
{
    if (!call_list(call, count))
        return false;
    reply_hexes(call, hexes, count);
    KEEP_RESULT(call, costs, costs, count);
    write_open_member(call->out, "costs", '[');
    for (size_t i = 0; i < count; i++)
        write_integer(call->out, costs[i]);
    write_close(call->out, ']');
    return true;
}
