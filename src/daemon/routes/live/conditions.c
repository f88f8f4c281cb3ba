/* Checks the syntax of a write's conditional headers, and refuses those that cannot be honoured. */
#include "daemon/routes/live/conditions.h"

#include <strings.h>

/* What follows the entity tag that starts the text; NULL if none does. */
static const char *after_etag(const char *text)
{
    if (starts_with(text, "W/"))
        text += strlen("W/");
    /* As a tag, a quoted star would match nothing, which is the opposite of what was meant. */
    if (text[0] != '"' || starts_with(text, "\"*\""))
        return NULL;
    const char *end = text + 1;
    while ((unsigned char)*end > ' ' && *end != '"' && *end != 0x7f)
        end++;
    return *end == '"' ? end + 1 : NULL;
}

/* A list may have empty items, but one with nothing else is most likely an unset variable. */
static bool is_etag_list(const char *text)
{
    size_t count = 0;
    while (*(text += strspn(text, ", \t"))) {
        text = after_etag(text);
        if (!text)
            return false;
        text += strspn(text, " \t");
        if (*text != ',' && *text != '\0')
            return false;
        count++;
    }
    return count > 0;
}

static bool check_etags(const char *name, const char *value, problem *error)
{
    return !value || strcmp(value, "*") == 0 || is_etag_list(value) ||
           problem_set(error, PROBLEM_BAD_REQUEST, name,
                       "%s: expected a reply's ETag with its quotes, a list of them, or one bare "
                       "*; not: %.100s",
                       name, value[0] ? value : "an empty value");
}

/* WebDAV's If counts, and so does a mistyped name such as If-Not-Match or If_Match. */
static bool names_condition(const char *name)
{
    return strncasecmp(name, "If", 2) == 0 && (name[2] == '\0' || name[2] == '-' || name[2] == '_');
}

/* RFC 9110 has a write ignore the conditions that are for reads, and a date beside an ETag. */
static bool is_provided_for(const request_headers *headers, const char *name)
{
    static const char *const names[] = {"If-Match", "If-None-Match", "If-Modified-Since",
                                        "If-Range"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return headers->if_match && strcasecmp(name, "If-Unmodified-Since") == 0;
}

static enum MHD_Result check_field(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)value;
    exchange *request = context;
    const char *fault = NULL;
    if (strcasecmp(name, "Content-Range") == 0)
        fault = "a write takes a whole body; to change part of a map, send a PATCH without this";
    else if (names_condition(name) && kind == MHD_FOOTER_KIND)
        fault = "a condition cannot follow the body; send it as a header";
    else if (names_condition(name) && !is_provided_for(&request->headers, name))
        fault = "this condition cannot be checked; send If-Match with the map's ETag, or "
                "If-None-Match: *";
    if (!fault)
        return MHD_YES;
    request->has_failed = true;
    problem_set(request->error, PROBLEM_BAD_REQUEST, name, "%.60s: %s", name, fault);
    return MHD_NO;
}

static bool check_fields(exchange *request, enum MHD_ValueKind kind)
{
    MHD_get_connection_values(request->peer->connection, kind, check_field, request);
    return !request->has_failed;
}

bool conditions_check_headers(exchange *request)
{
    return check_etags("If-Match", request->headers.if_match, request->error) &&
           check_etags("If-None-Match", request->headers.if_none_match, request->error) &&
           check_fields(request, MHD_HEADER_KIND);
}

bool conditions_check_trailers(exchange *request)
{
    return check_fields(request, MHD_FOOTER_KIND);
}
