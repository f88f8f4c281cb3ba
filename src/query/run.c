/* Runs one query, or a batch of them. */
#include "query/arguments.h"
#include "query/common/result.h"
#include "json/problem_details.h"

#include <inttypes.h>

/* A batch looks at the clock after this much work, since looking costs as much as a small query. */
enum {
    WORK_BETWEEN_CHECKS = 256,
    WORK_OF_ANY_QUERY = 16
};

static bool is_written(query_job *job)
{
    return !job->out->failed || job_out_of_memory(job);
}

static bool run(query_job *job, const query *asked, const given_values *given)
{
    if (asked->needs_map && !job->map)
        return problem_set(job->error, PROBLEM_UNKNOWN_QUERY, NULL,
                           "%s needs a map; ask /v1/maps/NAME/%s", asked->name, asked->name);
    query_call call = {.job = job, .asked = asked, .map = job->map, .out = job->out};
    if (!arguments_read(&call, given))
        return false;
    if (job->only_check)
        return true;
    if (asked->needs_map && job->interrupt)
        hexmap_scratch_set_interrupt(job->scratch, job->interrupt, job->context);
    write_open(job->out, '{');
    bool answered = asked->answer(&call);
    if (call.frees_scratch)
        hexmap_scratch_shrink(job->scratch, 0);
    if (!answered)
        return false;
    write_close(job->out, '}');
    if (job->result) {
        job->result->asked = asked;
        memcpy(job->result->in, call.in, sizeof call.in);
    }
    return !job->exhausted && is_written(job);
}

bool query_run_text(query_job *job, const query *asked, const text_parameter *given, size_t count)
{
    given_values values = {0};
    return values_from_text(asked, given, count, &values, job->error) && run(job, asked, &values);
}

/* `skipped` is the value of a member that is not a parameter, or NULL. */
static bool run_object(query_job *job, const query *asked, const field *request,
                       const json_node *skipped)
{
    given_values values = {0};
    FOR_EACH_MEMBER (member, request) {
        if (member.json == skipped)
            continue;
        int index = parameter_find(asked, member.key, job->error);
        if (index < 0)
            return false;
        values.json[index] = member.json;
    }
    return run(job, asked, &values);
}

bool query_run_json(query_job *job, const query *asked, json_node *object)
{
    field request = field_root(object, job->error);
    if (!field_is(&request, NODE_OBJECT))
        return field_expected(&request, "an object of parameters, such as %s", asked->example);
    return run_object(job, asked, &request, NULL);
}

static bool run_batched(query_job *job, json_node *object)
{
    field request = field_root(object, job->error);
    if (!field_is(&request, NODE_OBJECT))
        return field_expected(&request, "an object such as {\"query\": \"range\", ...}");
    field named = field_member(&request, "query");
    const char *name;
    if (!read_text(&named, &name))
        return false;
    const query *asked = query_find(name, job->error);
    return asked && run_object(job, asked, &request, named.json);
}

static bool answer_in_batch(query_job *job, json_node *object)
{
    writer *out = job->out;
    size_t start = out->length;
    uint64_t listed = job->listed;
    if (run_batched(job, object))
        return true;
    /* These end the whole batch. After any other failure, the query's reply is replaced. */
    if (job->exhausted || job->error->code == PROBLEM_OVERLOADED || !is_written(job))
        return false;
    out->length = start;
    job->listed = listed;
    write_open(out, '{');
    write_key(out, "error");
    problem_write(out, job->error);
    write_close(out, '}');
    return is_written(job);
}

bool query_run_batch(query_job *job, json_node *object)
{
    static const char *const known[] = {"queries", NULL};
    field request = field_root(object, job->error);
    field list = field_member(&request, "queries");
    size_t count;
    if (!read_object(&request, known) || !read_array(&list, &count))
        return false;
    if (count > (size_t)job->limits->batch)
        return field_fail(&list, PROBLEM_OVER_LIMIT,
                          "%zu is over the limit of %" PRId64
                          " in a batch; split it, or raise the setting max-batch",
                          count, job->limits->batch);

    write_open(job->out, '{');
    write_open_member(job->out, "results", '[');
    uint64_t checked_at = 0;
    for (size_t i = 0; i < count; i++) {
        if (!job_work(job, WORK_OF_ANY_QUERY) || !answer_in_batch(job, node_element(list.json, i)))
            return false;
        if (job->work - checked_at >= WORK_BETWEEN_CHECKS) {
            checked_at = job->work;
            if (!job_carry_on(job))
                return false;
        }
    }
    write_close(job->out, ']');
    write_close(job->out, '}');
    return is_written(job);
}
