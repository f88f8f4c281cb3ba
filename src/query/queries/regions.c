/* The regions query: the parts of the map within which a unit can go from any hex to any other. */
#include "query/queries/cells.h"
#include "query/queries/movement.h"
#include "query/queries/state_memory.h"

static hexmap_status search_regions(const query_call *call, const void *request, void *result)
{
    return hexmap_regions(call->map, request, call->job->scratch, result);
}

static bool answer_regions(query_call *call)
{
    hexmap_regions_request request = {0};
    hex_list chosen = {0};
    if (!read_mover(call, &request.mover) || !list_asked_hexes(call, &call->in[HEXES], &chosen) ||
        !call_list(call, chosen.count))
        return false;
    request.hexes = chosen.hexes;
    request.hex_count = chosen.count;
    hexmap_regions_result found;
    if (!search_in_shares(call, search_regions, &request, &request.mover, &found))
        return false;

    reply_hexes(call, chosen.hexes, chosen.count);
    KEEP_RESULT(call, groups, found.regions, chosen.count);
    write_open_member(call->out, "regions", '[');
    for (size_t i = 0; i < chosen.count; i++) {
        if (found.regions[i] == HEXMAP_NO_REGION)
            write_null(call->out);
        else
            write_integer(call->out, found.regions[i]);
    }
    write_close(call->out, ']');
    write_open_member(call->out, "sizes", '[');
    for (size_t i = 0; i < found.region_count; i++)
        write_integer(call->out, (int64_t)found.sizes[i]);
    write_close(call->out, ']');
    return true;
}

const query regions_query = {
    .name = "regions",
    .summary = "Continents and pockets: which hexes a unit can go between, both ways.",
    .needs_map = true,
    .parameters = {[HEXES] = {"hexes", PARAMETER_HEXES,
                              .summary = "The hexes to list; by default all."},
                   GROUND_PARAMETERS},
    .reply = {{"hexes", "Hex", "Those that are on the map.", .depth = 1},
              {"regions", "integer", "The region of each, from 0; null if it cannot be stood on.",
               .depth = 1, .nullable = true},
              {"sizes", "integer", "By region, how many hexes it has on the whole map.",
               .depth = 1}},
    .example = "{\"hexes\": [[24, 17], [27, 18], [0, 0]]}",
    .answer = answer_regions,
};
