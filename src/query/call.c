#include "query/call.h"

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

static bool time_out(query_job *job)
{
    job->exhausted = true;
    return problem_set(job->error, PROBLEM_TIMED_OUT, NULL, "the work was stopped");
}

bool job_work(query_job *job, uint64_t hexes)
{
    job->work += hexes;
    return job->max_work == 0 || job->work <= job->max_work || time_out(job);
}

/* Even measuring a long text takes time, so this reads no further than the job could write. */
bool job_text(query_job *job, const char *text)
{
    if (!text)
        return true;
    size_t length = job->max_work > 0 ? strnlen(text, (job->max_work + 1) * TEXT_BYTES_FOR_A_HEX)
                                      : strlen(text);
    return job_work(job, length / TEXT_BYTES_FOR_A_HEX);
}

bool job_carry_on(query_job *job)
{
    return !job->interrupt || !job->interrupt(job->context) || time_out(job);
}

/* A map of a few hexes can have a box of millions. Passing a place costs less than listing it. */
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

static bool run_out_of_memory(query_job *job)
{
    job->exhausted = true;
    return problem_out_of_memory(job->error);
}

bool call_status(query_call *call, hexmap_status status)
{
    switch (status) {
    case HEXMAP_OK:
        return true;
    case HEXMAP_NO_MEMORY:
        return run_out_of_memory(call->job);
    case HEXMAP_INTERRUPTED:
        return time_out(call->job);
    case HEXMAP_TOO_LARGE:
        return call_list(call, (uint64_t)call_room(call) + 1);
    default:
        return problem_set(call->job->error, PROBLEM_BAD_VALUE, NULL, "%s",
                           hexmap_status_text(status));
    }
}

void *call_allocate(query_call *call, size_t count, size_t size)
{
    void *memory = arena_allocate(call->job->pool, count, size);
    if (!memory)
        run_out_of_memory(call->job);
    return memory;
}

bool call_cone(const query_call *call, int facing_index, int *facing, int *arc)
{
    const argument *given_facing = &call->in[facing_index];
    const argument *given_arc = &call->in[facing_index + 1];
    *facing = (int)given_facing->integer;
    *arc = given_facing->given ? 60 : 360;
    if (given_arc->given)
        *arc = (int)given_arc->integer;
    return given_facing->given || *arc == 360 ||
           call_fail(call, facing_index, PROBLEM_MISSING_PARAMETER,
                     "missing; an arc needs a hextor, 0 to 5, to point along");
}

bool reply_name(query_call *call, const hexmap_label *label)
{
    if (!job_text(call->job, label->name))
        return false;
    write_string(call->out, label->name);
    return true;
}

void reply_integer(query_call *call, const char *key, int64_t value)
{
    write_key(call->out, key);
    write_integer(call->out, value);
}

void reply_boolean(query_call *call, const char *key, bool value)
{
    write_key(call->out, key);
    write_boolean(call->out, value);
}

void reply_hexes(query_call *call, const char *key, const hexmap_hex *hexes, size_t count)
{
    write_key(call->out, key);
    write_hexes(call->out, hexes, count, call->coords);
}

void reply_integer_if(query_call *call, const char *key, bool is_defined, int64_t value)
{
    write_key(call->out, key);
    if (is_defined)
        write_integer(call->out, value);
    else
        write_null(call->out);
}

void reply_bearing(query_call *call, hexmap_bearing bearing)
{
    reply_integer_if(call, "hextor", bearing.hextor != HEXMAP_NO_HEXTOR, bearing.hextor);
    write_key(call->out, "direction");
    write_string(call->out, hexmap_direction_name(call->layout.orientation, bearing.hextor));
    reply_integer_if(call, "tie", bearing.tie != HEXMAP_NO_HEXTOR, bearing.tie);
}

static void reply_degrees(query_call *call, const char *key, bool is_defined, int32_t angle)
{
    write_key(call->out, key);
    if (is_defined)
        write_real(call->out, hexmap_angle_degrees(angle));
    else
        write_null(call->out);
}

void reply_angles(query_call *call, hexmap_angles angles)
{
    reply_degrees(call, "yaw", angles.has_yaw, angles.yaw);
    reply_degrees(call, "pitch", angles.has_pitch, angles.pitch);
}
