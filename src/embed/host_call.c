/* Switches the thread's locale for the length of a call, and hands texts over to the host. */
#include "embed/host_call.h"

#include "query/limits.h"
#include "json/problem_details.h"
#include "json/write.h"

#include <hexmap/json.h>
#include <stdlib.h>

/* The one text that is not allocated. */
static char out_of_memory_text[] =
    "{\"status\":503,\"title\":\"The server is overloaded\",\"detail\":\"" OUT_OF_MEMORY_DETAIL
    "\",\"type\":\"urn:hexmap:problem:overloaded\",\"code\":\"overloaded\"}\n";

bool host_call_begin(host_call *call)
{
    atomic_init(&call->quota.used, 0);
    call->quota.limit = REQUEST_MEMORY_DEFAULT;
    call->memory = (arena){.quota = &call->quota};
    arena_enter(&call->memory);
    call->plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!call->plain_locale)
        return problem_out_of_memory(&call->error);
    call->host_locale = uselocale(call->plain_locale);
    return true;
}

void host_call_end(host_call *call)
{
    arena_leave(&call->memory);
    arena_free(&call->memory);
    if (!call->plain_locale)
        return;
    uselocale(call->host_locale);
    freelocale(call->plain_locale);
}

hexmap_map *host_call_end_with_map(host_call *call, hexmap_map *map, char **problem_text)
{
    if (problem_text && !map) {
        int status;
        *problem_text = host_call_end_with_problem(call, &status);
        return NULL;
    }
    if (problem_text)
        *problem_text = NULL;
    host_call_end(call);
    return map;
}

char *host_call_end_with_problem(host_call *call, int *status)
{
    writer out = {0};
    problem_write(&out, &call->error);
    char *text = text_for_host(&out);
    *status = (int)problem_code_status(text ? call->error.code : PROBLEM_OVERLOADED);
    host_call_end(call);
    return text ? text : out_of_memory_text;
}

char *text_for_host(writer *out)
{
    writer_finish(out);
    write_bytes(out, "", 1);
    return out->failed ? NULL : out->data;
}

void hexmap_json_free(char *text)
{
    if (text != out_of_memory_text)
        free(text);
}

bool check_argument(const void *argument, const char *name, problem *error)
{
    return argument || problem_set(error, PROBLEM_BAD_REQUEST, NULL,
                                   "the argument \"%s\" is NULL; give one", name);
}
