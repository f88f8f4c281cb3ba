/* The one table of problem codes. */
#include "json/problem_details.h"

#include <stdio.h>

static const struct {
    const char *name;
    unsigned status;
    const char *title;
} codes[PROBLEM_CODE_COUNT] = {
    [PROBLEM_BAD_JSON] = {"bad_json", 400, "The body is not valid JSON"},
    [PROBLEM_BAD_VALUE] = {"bad_value", 400, "A value is not valid"},
    [PROBLEM_MISSING_PARAMETER] = {"missing_parameter", 400, "A parameter is missing"},
    [PROBLEM_UNKNOWN_PARAMETER] = {"unknown_parameter", 400, "A parameter is not known"},
    [PROBLEM_OFF_MAP] = {"off_map", 400, "A hex is not on the map"},
    [PROBLEM_OVER_LIMIT] = {"over_limit", 400, "The request passes a limit"},
    [PROBLEM_NO_CURVE] = {"no_curve", 400, "There is no such curve"},
    [PROBLEM_BAD_MAP] = {"bad_map", 400, "The map is not valid"},
    [PROBLEM_BAD_REQUEST] = {"bad_request", 400, "The request is malformed"},
    [PROBLEM_UNAUTHORIZED] = {"unauthorized", 401, "The token is missing or wrong"},
    [PROBLEM_READ_ONLY] = {"read_only", 403, "The map cannot be changed"},
    [PROBLEM_UNKNOWN_HOST] = {"unknown_host", 403, "The host name is not served"},
    [PROBLEM_UNKNOWN_MAP] = {"unknown_map", 404, "There is no such map"},
    [PROBLEM_UNKNOWN_QUERY] = {"unknown_query", 404, "There is no such query"},
    [PROBLEM_NOT_FOUND] = {"not_found", 404, "There is no such route"},
    [PROBLEM_BAD_METHOD] = {"bad_method", 405, "The route does not take this method"},
    [PROBLEM_STALE_VERSION] = {"stale_version", 412, "The map has changed"},
    [PROBLEM_TOO_LARGE] = {"too_large", 413, "The body is too large"},
    [PROBLEM_OVERLOADED] = {"overloaded", 503, "The server is overloaded"},
    [PROBLEM_TIMED_OUT] = {"timed_out", 503, "The request took too long"},
    [PROBLEM_STORE_UNAVAILABLE] = {"store_unavailable", 503, "The store is unavailable"},
    [PROBLEM_BEHIND] = {"behind", 503, "The map has not reached that version"},
};

const char *problem_code_name(problem_code code)
{
    return codes[code].name;
}

const char *problem_code_title(problem_code code)
{
    return codes[code].title;
}

unsigned problem_code_status(problem_code code)
{
    return codes[code].status;
}

void problem_write(writer *out, const problem *error)
{
    write_open(out, '{');
    write_key(out, "status");
    write_integer(out, codes[error->code].status);
    write_key(out, "title");
    write_string(out, codes[error->code].title);
    write_key(out, "detail");
    write_string(out, error->detail);
    char type[64];
    snprintf(type, sizeof type, "urn:hexmap:problem:%s", codes[error->code].name);
    write_key(out, "type");
    write_string(out, type);
    write_key(out, "code");
    write_string(out, codes[error->code].name);
    if (error->field[0]) {
        write_key(out, "field");
        write_string(out, error->field);
    }
    write_close(out, '}');
}
