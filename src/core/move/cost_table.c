/* The cost-table query: checks a request, and has table/ fill it, a run of columns at a time. */
#include "core/move/search/goal_rule.h"
#include "core/move/table/table.h"
#include "core/reserved.h"

hexmap_cost_table_request hexmap_cost_table_defaults(void)
{
    return (hexmap_cost_table_request){.budget = HEXMAP_NO_BUDGET, .max_cells = SIZE_MAX};
}

static hexmap_status list_rows(search *work, const hexmap_cost_table_request *request)
{
    if (work->rules.has_facing && !request->facings && !request->mover.has_facing &&
        request->from_count > 0)
        return HEXMAP_BAD_VALUE;
    if (!array_reserve(&work->table.rows, request->from_count))
        return HEXMAP_NO_MEMORY;
    for (size_t i = 0; i < request->from_count; i++) {
        table_row *row = &work->table.rows.items[i];
        row->hex = map_own_hex(work->rules.map, request->from[i]);
        row->start.facing = request->facings ? request->facings[i] : request->mover.facing;
        if ((unsigned)row->start.facing >= HEXMAP_HEXTORS)
            return HEXMAP_BAD_VALUE;
        if (!map_find_hex(work->rules.map, row->hex, &row->start.index))
            return HEXMAP_OFF_MAP;
    }
    return HEXMAP_OK;
}

static void fill_parts(search *work, const hexmap_cost_table_request *request)
{
    const hexmap_hex *to = work->goal.to;
    for (size_t done = 0; done < request->to_count && work->status == HEXMAP_OK;) {
        cost_table_part part = {.work = work,
                                .request = request,
                                .has_states = hexmap_move_has_states(work, &request->mover),
                                .rows = work->table.rows.items,
                                .row_count = request->from_count,
                                .to = to + done,
                                .column_count = request->to_count - done,
                                .cells = work->table.cells.items + done};
        hexmap_table_list_ends(&part);
        if (work->status == HEXMAP_OK)
            hexmap_table_fill(&part);
        done += part.column_count;
    }
}

static hexmap_status answer(search *work, const hexmap_cost_table_request *request,
                            hexmap_cost_table_result *result)
{
    size_t count;
    if (__builtin_mul_overflow(request->from_count, request->to_count, &count) ||
        count > request->max_cells)
        return HEXMAP_TOO_LARGE;
    if (count > 0 && SEARCH_RESERVE(work, work->table.cells, count))
        fill_parts(work, request);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_cost_table_result){.count = count, .costs = work->table.cells.items};
    return work->status;
}

hexmap_status hexmap_cost_table(const hexmap_map *map, const hexmap_cost_table_request *request,
                                hexmap_scratch *scratch, hexmap_cost_table_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status = hexmap_search_begin(scratch, map, &request->mover, request->budget,
                                               request->end_facings, &work);
    if (status == HEXMAP_OK)
        status = list_rows(work, request);
    if (status == HEXMAP_OK)
        status = hexmap_goal_begin(work, GOAL_TERMS_OF(request), scratch);
    if (status != HEXMAP_OK)
        return status;
    status = answer(work, request, result);
    hexmap_goal_end(work);
    return status;
}
