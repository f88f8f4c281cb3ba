/* Reads a query from a command line, and answers it. */
#include "tool/common/question.h"

#include "tool/common/cli.h"

#include "json/node.h"
#include <stdlib.h>

void question_add(question *asked, char *word)
{
    char *equals = strchr(word, '=');
    if (!asked->name) {
        if (equals)
            fail_usage("name a query before \"%s\"", word);
        asked->name = word;
        return;
    }
    if (!equals)
        fail_usage("a parameter is NAME=VALUE, such as from=3,4, not \"%s\"", word);
    *equals = '\0';
    asked->parameters =
        require_memory(reallocarray(asked->parameters, asked->count + 1, sizeof(text_parameter)));
    asked->parameters[asked->count++] = (text_parameter){word, equals + 1};
}

void question_free(question *asked)
{
    free(asked->parameters);
}

static bool run(const question *asked, query_job *job)
{
    bool is_batch = asked->json && strcmp(asked->name, "batch") == 0;
    const query *found = is_batch ? NULL : query_find(asked->name, job->error);
    if (!is_batch && !found)
        return false;
    if (!asked->json)
        return query_run_text(job, found, asked->parameters, asked->count);
    json_node *object = parse_json(asked->json, asked->json_length, job->error);
    return object && (is_batch ? query_run_batch(job, object) : query_run_json(job, found, object));
}

bool question_answer(const question *asked, const hexmap_map *map, writer *reply, problem *error)
{
    static const query_limits daemons = QUERY_LIMITS_DEFAULT;
    static const query_limits none = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX};
    query_job job = {map,
                     asked->unlimited ? &none : &daemons,
                     require_memory(hexmap_scratch_new()),
                     current_arena,
                     reply,
                     .error = error,
                     .result = asked->result};
    bool answered = run(asked, &job);
    hexmap_scratch_free(job.scratch);
    return answered;
}
