/* Lists the queries, and finds one by name. */
#include "query/queries/table.h"

#include "base/suggestion.h"

extern const query range_query, hextor_query, neighbors_query, area_query, line_query,
    transform_query, convert_query;
extern const query centers_query, locate_query, outline_query, angles_query;
extern const query road_curve_query;
extern const query cells_query, edges_query, overview_query;
extern const query line_of_fire_query, view_query;
extern const query reach_query, path_query, check_path_query, flow_query, cost_table_query,
    regions_query;

const query *const queries[] = {
    &range_query,        &hextor_query,     &neighbors_query, &area_query,   &line_query,
    &transform_query,    &convert_query,    &centers_query,   &locate_query, &outline_query,
    &angles_query,       &road_curve_query, &cells_query,     &edges_query,  &overview_query,
    &line_of_fire_query, &view_query,       &reach_query,     &path_query,   &check_path_query,
    &flow_query,         &cost_table_query, &regions_query,   NULL,
};

_Static_assert(COUNT_OF(queries) <= QUERIES_MAX + 1, "raise QUERIES_MAX");

int query_index(const char *name)
{
    for (int i = 0; name && queries[i]; i++)
        if (is_same_name(queries[i]->name, name))
            return i;
    return -1;
}

const query *query_find(const char *name, problem *error)
{
    int index = query_index(name);
    if (index >= 0)
        return queries[index];
    suggestion best = suggestion_for(name);
    for (const query *const *each = queries; *each; each++)
        suggestion_consider(&best, (*each)->name);
    problem_set(error, PROBLEM_UNKNOWN_QUERY, NULL, "there is no query \"%.100s\"; %s", name,
                suggestion_advice(&best, "`hexmap query --list` and /openapi.json list them").text);
    return NULL;
}
