#include "base/problem.h"

#include <stdio.h>
#include <unistr.h>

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

void make_printable(char *text)
{
    size_t length = strlen(text);
    for (char *broken = text; broken;) {
        broken = (char *)u8_check((uint8_t *)broken, length - (size_t)(broken - text));
        if (broken)
            *broken = '?';
    }
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
}

bool problem_set(problem *error, problem_code code, const char *field, const char *format, ...)
{
    /* The values may point into the problem that this one replaces. */
    problem made = {.code = code};
    va_list values;
    va_start(values, format);
    vsnprintf(made.detail, sizeof made.detail, format, values);
    va_end(values);
    snprintf(made.field, sizeof made.field, "%s", field ? field : "");
    make_printable(made.detail);
    make_printable(made.field);
    *error = made;
    return false;
}

bool problem_out_of_memory(problem *error)
{
    return problem_set(error, PROBLEM_OVERLOADED, NULL,
                       "there is not enough free memory for this; try again, ask for less or, in "
                       "hexmapd, raise the setting request-memory");
}

bool problem_prefix(problem *error, const char *prefix)
{
    return problem_set(error, error->code, error->field, "%s: %s", prefix, error->detail);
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
