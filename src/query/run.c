/* Runs one query: reads its arguments, and has it write its reply. */
#include "query/run.h"

#include "query/common/result.h"

void call_start(query_call *call, query_job *job)
{
    *call = (query_call){.job = job,
                         .map = job->map,
                         .wraps = job->map && hexmap_map_wraps(job->map),
                         .out = job->out};
}

bool call_choose(query_call *call, const query *asked)
{
    call->asked = asked;
    return !asked->needs_map || call->map ||
           problem_set(call->job->error, PROBLEM_UNKNOWN_QUERY, NULL,
                       "%s needs a map; ask /v1/maps/NAME/%s", asked->name, asked->name);
}

bool values_from_object(const query *asked, const field *request, const json_node *skipped,
                        given_values *given)
{
    FOR_EACH_MEMBER (member, request) {
        if (member.json == skipped)
            continue;
        int index = parameter_find(asked, member.key, request->error);
        if (index < 0)
            return false;
        given->named |= parameter_bit(index);
        given->json[index] = member.json;
    }
    return true;
}

bool call_answer(query_call *call)
{
    query_job *job = call->job;
    const query *asked = call->asked;
    if (job->only_check)
        return true;
    if (asked->needs_map && job->interrupt)
        hexmap_scratch_set_interrupt(job->scratch, job->interrupt, job->context);
    write_open(job->out, '{');
    bool answered = asked->answer(call);
    if (call->frees_scratch)
        hexmap_scratch_shrink(job->scratch, 0);
    if (!answered)
        return false;
    write_close(job->out, '}');
    if (job->result) {
        job->result->asked = asked;
        memcpy(job->result->in, call->in, sizeof call->in);
    }
    return !job->exhausted && reply_is_written(job);
}

static bool run(query_job *job, const query *asked, const given_values *given)
{
    query_call call;
    call_start(&call, job);
    return call_choose(&call, asked) && read_common_values(&call, given) &&
           read_arguments(&call, given, required_parameters(asked)) && call_answer(&call);
}

bool query_run_text(query_job *job, const query *asked, const text_parameter *given, size_t count)
{
    given_values values = {0};
    return values_from_text(asked, given, count, &values, job->error) && run(job, asked, &values);
}

bool query_run_json(query_job *job, const query *asked, json_node *object)
{
    field request = field_root(object, job->error);
    if (!field_is(&request, NODE_OBJECT))
        return field_expected(&request, "an object of parameters, such as %s", asked->example);
    given_values values = {0};
    return values_from_object(asked, &request, NULL, &values) && run(job, asked, &values);
}
