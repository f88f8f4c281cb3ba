/* The functions of libhexmap-json that need no files. Each does what its route in hexmapd does. */
#include "embed/host_call.h"
#include "embed/question.h"
#include "format/document/document.h"
#include "query/limits.h"

#include <hexmap/json.h>

static bool read_body(const char *text, size_t limit, const char *setting, text_span *body,
                      problem *error)
{
    *body = (text_span){text, strlen(text)};
    return body->length <= limit || problem_too_large(error, limit, setting);
}

static hexmap_map *read_document(const char *text, arena *memory, problem *error)
{
    text_span body;
    if (!check_argument(text, "document", error) ||
        !read_body(text, MAX_UPLOAD_DEFAULT, "max-upload", &body, error))
        return NULL;
    field document = field_root(parse_json(body.start, body.length, error), error);
    return document.json ? document_read(&document, memory) : NULL;
}

hexmap_map *hexmap_json_load(const char *document, char **problem_text)
{
    host_call call;
    hexmap_map *map =
        host_call_begin(&call) ? read_document(document, &call.memory, &call.error) : NULL;
    return host_call_end_with_map(&call, map, problem_text);
}

static hexmap_map *apply_patch(hexmap_map *map, const char *text, arena *memory, problem *error)
{
    text_span body;
    if (!check_argument(map, "map", error) || !check_argument(text, "patch", error) ||
        !read_body(text, MAX_BODY_DEFAULT, "max-body", &body, error))
        return NULL;
    field patch = field_root(parse_json(body.start, body.length, error), error);
    if (!patch.json)
        return NULL;
    /* Nobody reads the echo, but asking for one has the patch checked as a new one is. */
    writer echo = {.quota = memory->quota};
    hexmap_map *edited = document_patch(map, &patch, memory, 0, &echo);
    writer_free(&echo);
    return edited;
}

hexmap_map *hexmap_json_patch(hexmap_map *map, const char *patch, char **problem_text)
{
    host_call call;
    hexmap_map *edited =
        host_call_begin(&call) ? apply_patch(map, patch, &call.memory, &call.error) : NULL;
    return host_call_end_with_map(&call, edited, problem_text);
}

char *hexmap_json_export(const hexmap_map *map)
{
    host_call call;
    char *text = NULL;
    if (host_call_begin(&call) && map) {
        writer out = {.quota = &call.quota};
        document_write(&out, map, false);
        text = text_for_host(&out);
    }
    host_call_end(&call);
    return text;
}

/* NULL, with the call's problem set, if the question is refused. */
static char *answer(host_call *call, const hexmap_map *map, question *asked, const char *parameters)
{
    problem *error = &call->error;
    if (!check_argument(asked->name, "query", error) ||
        !read_body(parameters ? parameters : "", MAX_BODY_DEFAULT, "max-body", &asked->json, error))
        return NULL;
    writer reply = {.quota = &call->quota};
    if (!question_answer(asked, map, &reply, error)) {
        writer_free(&reply);
        return NULL;
    }
    char *text = text_for_host(&reply);
    if (!text)
        problem_out_of_memory(error);
    return text;
}

char *hexmap_json_ask(const hexmap_map *map, const char *query_name, const char *parameters,
                      hexmap_scratch *scratch, int *status)
{
    host_call call;
    question asked = {.name = query_name, .more_may_follow = true, .scratch = scratch};
    char *text = host_call_begin(&call) ? answer(&call, map, &asked, parameters) : NULL;
    int outcome = 200;
    if (text)
        host_call_end(&call);
    else
        text = host_call_end_with_problem(&call, &outcome);
    if (status)
        *status = outcome;
    return text;
}
