/*
 * Runs a batch. Its queries share one call, of which each resets only what it has set, so a query
 * pays nothing for the parameters that it leaves out.
 */
#include "query/defaults.h"
#include "query/run.h"
#include "json/problem_details.h"

#include <inttypes.h>

/* A batch looks at the clock after this much work, since looking costs as much as a small query. */
enum {
    WORK_BETWEEN_CHECKS = 256,
    WORK_OF_ANY_QUERY = 16
};

typedef struct batch {
    query_call call;
    given_values given;
    batch_defaults *defaults; /* NULL if there are none */
    shared_lists shared;
    parameter_set required[QUERIES_MAX]; /* by query; 0 until it has been asked */

    /* The common values that were last read without an error. The call still has that layout. */
    bool has_common;
    json_node *common[COMMON_COUNT];
    hexmap_coords coords;
} batch;

static bool read_common_once(batch *self)
{
    json_node *const *common = &self->given.json[PARAMETERS_MAX];
    if (self->has_common && memcmp(common, self->common, sizeof self->common) == 0) {
        self->call.coords = self->coords;
        return true;
    }
    self->has_common = read_common_values(&self->call, &self->given);
    memcpy(self->common, common, sizeof self->common);
    self->coords = self->call.coords;
    return self->has_common;
}

/* Many queries may each copy one long default, so each answer's memory is freed at once. */
static bool answer_and_free(query_call *call)
{
    arena before = *call->job->memory;
    bool is_answered = call_answer(call);
    if (!call->job->result)
        arena_rewind(call->job->memory, &before);
    return is_answered;
}

static bool run_entry(batch *self, json_node *object)
{
    query_call *call = &self->call;
    field request = field_root(object, call->job->error);
    if (!field_is(&request, NODE_OBJECT))
        return field_expected(&request, "an object such as {\"query\": \"range\", ...}");
    field named = field_member(&request, "query");
    const char *name;
    if (!read_text(&named, &name))
        return false;
    int kind = query_index(name);
    if (kind < 0)
        return query_find(name, request.error) != NULL;
    if (!values_from_object(queries[kind], &request, named.json, &self->given) ||
        !call_choose(call, queries[kind]))
        return false;
    if (self->required[kind] == 0)
        self->required[kind] = required_parameters(call->asked);
    if (self->defaults)
        defaults_choose(self->defaults, kind, call, &self->given);
    return read_common_once(self) &&
           (!self->defaults || defaults_take(self->defaults, kind, call)) &&
           read_arguments(call, &self->given, self->required[kind]) && answer_and_free(call);
}

static void reset_call(batch *self)
{
    for (parameter_set rest = self->given.named | self->call.defaulted; rest != 0;) {
        int index = take_parameter(&rest);
        self->given.json[index] = NULL;
        if (index < PARAMETERS_MAX)
            self->call.in[index] = (argument){0};
    }
    self->given.named = self->call.defaulted = 0;
    self->call.frees_scratch = false;
}

static bool answer_entry(batch *self, json_node *object)
{
    query_job *job = self->call.job;
    writer *out = job->out;
    size_t start = out->length;
    uint64_t listed = job->listed;
    if (run_entry(self, object))
        return true;
    /* These end the whole batch. After any other failure, the query's reply is replaced. */
    if (job->exhausted || job->error->code == PROBLEM_OVERLOADED || !reply_is_written(job))
        return false;
    defaults_blame(&self->call);
    out->length = start;
    job->listed = listed;
    write_open(out, '{');
    write_key(out, "error");
    problem_write(out, job->error);
    write_close(out, '}');
    return reply_is_written(job);
}

static bool answer_entries(batch *self, const json_node *list, size_t count)
{
    query_job *job = self->call.job;
    write_open(job->out, '{');
    write_open_member(job->out, "results", '[');
    uint64_t checked_at = 0;
    for (size_t i = 0; i < count; i++) {
        job->queries_done = i;
        job->queries_left = count - i - 1;
        if (!job_work(job, WORK_OF_ANY_QUERY) || !answer_entry(self, node_element(list, i)))
            return false;
        reset_call(self);
        if (job->work - checked_at >= WORK_BETWEEN_CHECKS) {
            checked_at = job->work;
            if (!job_carry_on(job))
                return false;
        }
    }
    write_close(job->out, ']');
    write_close(job->out, '}');
    return reply_is_written(job);
}

bool query_run_batch(query_job *job, json_node *object)
{
    static const char *const known[] = {"queries", "defaults", NULL};
    field request = field_root(object, job->error);
    field list = field_member(&request, "queries");
    field defaults = field_member(&request, "defaults");
    size_t count;
    if (!read_object(&request, known) || !read_array(&list, &count))
        return false;
    if (count > (size_t)job->limits->batch)
        return field_fail(&list, PROBLEM_OVER_LIMIT,
                          "%zu is over the limit of %" PRId64
                          " in a batch; split it, or raise the setting max-batch",
                          count, job->limits->batch);

    batch self = {0};
    call_start(&self.call, job);
    self.call.shared = &self.shared;
    if (!field_is_absent(&defaults) &&
        !(self.defaults = defaults_read(&self.call, &defaults, &list)))
        return false;
    bool is_answered = answer_entries(&self, list.json, count);
    hexmap_prepared_lists_free(self.shared.prepared);
    return is_answered;
}
