/* The checks and limits that queries share. */
#include "query/common/call.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

bool call_fail(const query_call *call, int index, problem_code code, const char *format, ...)
{
    char detail[sizeof call->job->error->detail];
    va_list values;
    va_start(values, format);
    vsnprintf(detail, sizeof detail, format, values);
    va_end(values);
    const char *name = call->asked->parameters[index].name;
    return problem_set(call->job->error, code, name, "%s: %s", name, detail);
}

bool blame_parameter(const field *value)
{
    problem *error = value->error;
    if (error->field[0])
        snprintf(error->field, sizeof error->field, "%s", value->key);
    return false;
}

bool call_check_limit(const query_call *call, int index, const char *what, int64_t value,
                      parameter_limit limit)
{
    int64_t most = limit_value(call->job->limits, limit);
    return value <= most || call_fail(call, index, PROBLEM_OVER_LIMIT,
                                      "%s of %" PRId64 " is over the limit of %" PRId64
                                      "; ask for less, or raise the setting %s",
                                      what, value, most, limit.setting);
}

bool call_check_beside(const query_call *call, int index, size_t from_count, const char *noun)
{
    const argument *list = &call->in[index];
    return !list->is_list || list->count == from_count ||
           call_fail(
               call, index, PROBLEM_BAD_VALUE,
               "the list has %zu, and from has %zu; give one for each %s, or one number for all",
               list->count, from_count, noun);
}

/* A map of a few hexes can have a box of millions. Skipping a place costs less than listing it. */
bool call_scan(query_call *call, double most_places)
{
    const double places_for_a_hex = 4;
    hexmap_box box = hexmap_map_box(call->map, hexmap_map_grid(call->map));
    double places = fmin(most_places, (double)box.columns * box.rows);
    return job_work(call->job, (uint64_t)(places / places_for_a_hex));
}

bool call_list(query_call *call, uint64_t count)
{
    query_job *job = call->job;
    job->listed += count;
    if (job->listed <= (uint64_t)job->limits->reply)
        return job_work(job, count);
    job->exhausted = true;
    return problem_set(job->error, PROBLEM_OVER_LIMIT, NULL,
                       "the reply would hold more than the limit of %" PRId64
                       " hexes or points; ask for less, or raise the setting max-reply",
                       job->limits->reply);
}

size_t call_room(const query_call *call)
{
    const query_job *job = call->job;
    uint64_t room = (uint64_t)job->limits->reply - job->listed;
    if (job->max_work > 0 && job->max_work - job->work < room)
        room = job->max_work - job->work;
    return (size_t)room;
}

bool call_status(query_call *call, hexmap_status status)
{
    switch (status) {
    case HEXMAP_OK:
        return true;
    case HEXMAP_NO_MEMORY:
        return job_out_of_memory(call->job);
    case HEXMAP_INTERRUPTED:
        return job_time_out(call->job);
    case HEXMAP_TOO_LARGE:
        return call_list(call, (uint64_t)call_room(call) + 1);
    default:
        return problem_set(call->job->error, PROBLEM_BAD_VALUE, NULL, "%s",
                           hexmap_status_text(status));
    }
}

void *call_allocate(query_call *call, size_t count, size_t size)
{
    void *items = arena_allocate(call->job->memory, count, size);
    if (!items)
        job_out_of_memory(call->job);
    return items;
}

void *call_copy(query_call *call, const void *items, size_t count, size_t size)
{
    void *copy = call_allocate(call, count + 1, size); /* so that an empty list is not NULL */
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

bool call_cone(const query_call *call, int facing_index, hexmap_area *cone)
{
    const argument *given_facing = &call->in[facing_index];
    const argument *given_arc = &call->in[facing_index + 1];
    if (given_facing->given && !given_facing->is_list) {
        cone->facing = (int)given_facing->real;
        cone->half_facing = given_facing->real > cone->facing;
    }
    cone->arc = given_facing->given ? 60 : 360;
    if (given_arc->given)
        cone->arc = (int)given_arc->integer;
    return given_facing->given || cone->arc == 360 ||
           call_fail(call, facing_index, PROBLEM_MISSING_PARAMETER,
                     "missing; an arc needs a hextor, 0 to 5, to point along");
}
