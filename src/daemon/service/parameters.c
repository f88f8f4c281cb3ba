/* Unescapes the query string or parses the body, and takes out `key` and `min_version`. */
#include "daemon/service/parameters.h"

#include "json/build.h"
#include "json/field.h"

typedef struct collector {
    api_request *request;
    arena *memory;
    parameters *given;
    json_node *min_version;
    bool failed;
} collector;

/* NULL on failure. The original stays as it is, since the request may be tried again. */
static const char *unescaped(collector *state, const char *text, size_t length)
{
    if (!memchr(text, '%', length))
        return text;
    char *copy = arena_allocate(state->memory, length + 1, 1);
    if (!copy)
        problem_out_of_memory(state->request->http.error);
    else if (unescape(memcpy(copy, text, length + 1)))
        return copy;
    else
        problem_set(state->request->http.error, PROBLEM_BAD_VALUE, NULL,
                    "the query string holds %%00, which no parameter may");
    return NULL;
}

json_node *parameter_value(const char *text, problem *error)
{
    json_node *value = parse_json(text, strlen(text), error);
    if (!value && !(value = new_text(text)))
        problem_out_of_memory(error);
    return value;
}

static bool take_min_version(collector *state, const char *text)
{
    if (state->min_version)
        return problem_set(state->request->http.error, PROBLEM_BAD_VALUE, "min_version",
                           "min_version: given twice; it takes one value");
    state->min_version = parameter_value(text, state->request->http.error);
    return state->min_version != NULL;
}

static enum MHD_Result on_argument(void *context, enum MHD_ValueKind kind, const char *name,
                                   size_t name_length, const char *value, size_t value_length)
{
    (void)kind;
    collector *state = context;
    if (name_length == 0 && value_length == 0)
        return MHD_YES;
    name = unescaped(state, name, name_length);
    value = value ? unescaped(state, value, value_length) : "";
    if (!name || !value)
        state->failed = true;
    else if (strcmp(name, "min_version") == 0)
        state->failed = !take_min_version(state, value);
    else if (strcmp(name, "key") != 0)
        state->given->texts[state->given->count++] = (text_parameter){name, value};
    return state->failed ? MHD_NO : MHD_YES;
}

static bool read_query_string(collector *state)
{
    struct MHD_Connection *connection = state->request->http.peer->connection;
    int count = MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    state->given->texts = arena_allocate(state->memory, (size_t)count, sizeof(text_parameter));
    if (!state->given->texts)
        return problem_out_of_memory(state->request->http.error);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, on_argument, state);
    return !state->failed;
}

static bool read_body(collector *state)
{
    api_request *request = state->request;
    parameters *given = state->given;
    if (given->count > 0)
        return problem_set(request->http.error, PROBLEM_UNKNOWN_PARAMETER, given->texts[0].name,
                           "%.100s: a POST takes its parameters in the body, not the query string",
                           given->texts[0].name);
    if (request->http.body.length == 0)
        return problem_empty_body(request->http.error);
    given->body =
        parse_json(request->http.body.data, request->http.body.length, request->http.error);
    json_node *min_version = node_take(given->body, "min_version");
    if (min_version && !node_is(min_version, NODE_NULL))
        state->min_version = min_version;
    return given->body != NULL;
}

bool parameters_read(api_request *request, arena *memory, parameters *given)
{
    *given = (parameters){0};
    collector state = {request, memory, given, NULL, false};
    if (!read_query_string(&state))
        return false;
    if (request->http.method == METHOD_POST) {
        if (!read_body(&state))
            return false;
    } else if (request->http.body.length > 0) {
        /* Ignoring it could drop a `blocked`, and give a wrong path. */
        return problem_set(request->http.error, PROBLEM_BAD_REQUEST, NULL,
                           "a GET takes no body; use POST, or the query string");
    }
    field root = field_root(NULL, request->http.error);
    field min_version = field_child(&root, "min_version", state.min_version);
    return !state.min_version || read_integer(&min_version, 0, INT64_MAX, &request->min_version);
}

bool parameters_read_query(api_request *request, arena *memory, parameters *given)
{
    *given = (parameters){0};
    return read_query_string(&(collector){request, memory, given, NULL, false});
}

bool parameters_refuse_any(const parameters *given, problem *error)
{
    return given->count == 0 ||
           problem_set(error, PROBLEM_UNKNOWN_PARAMETER, given->texts[0].name,
                       "%.100s: unknown parameter; this route takes only min_version and key",
                       given->texts[0].name);
}
