#include "daemon/routes/routes.h"

#include "daemon/http/reply.h"
#include "daemon/routes/answers.h"
#include "daemon/routes/descriptions.h"
#include "daemon/routes/live/events.h"
#include "daemon/routes/live/writing.h"
#include "daemon/routes/metrics.h"
#include "daemon/routes/pages.h"
#include "query/query.h"

static void serve_options(exchange *request);

/* The first pattern that matches wins. Rows of one pattern stand together. */
static const route routes[] = {
    {"/v1/maps/*/batch", METHOD_POST, "batch", reading_serve, .read = answer_batch},
    {"/v1/maps/*/export", METHOD_GET, "export", reading_serve, .read = answer_export},
    {"/v1/maps/*/events", METHOD_GET, "events", .serve = events_serve},
    {"/v1/maps/*/?", METHOD_GET | METHOD_POST, NULL, reading_serve, .read = answer_query},
    {"/v1/maps/*", METHOD_GET, "map", reading_serve, .read = answer_map},
    {"/v1/maps/*", METHOD_PUT, "put", writing_serve, .admit = writing_admit},
    {"/v1/maps/*", METHOD_PATCH, "patch", writing_serve, .admit = writing_admit},
    {"/v1/maps/*", METHOD_DELETE, "delete", writing_serve, .admit = writing_admit},
    {"/v1/maps", METHOD_GET, "maps", reading_serve, .read = answer_maps},
    {"/v1/batch", METHOD_POST, "plane-batch", reading_serve, .read = answer_batch},
    {"/v1/?", METHOD_GET | METHOD_POST, NULL, reading_serve, .read = answer_query},
    {"/openapi.json", METHOD_GET, "openapi", reading_serve, .read = answer_openapi},
    {"/schema/map.schema.json", METHOD_GET, "map-schema", reading_serve, .read = answer_map_schema},
    {"/schema/patch.schema.json", METHOD_GET, "patch-schema", reading_serve,
     .read = answer_patch_schema},
    {"/", METHOD_GET, "explorer", .serve = serve_page},
    {"/web/*", METHOD_GET, "explorer-file", .serve = serve_page},
    {"/healthz", METHOD_GET, "healthz", .serve = serve_health},
    {"/metrics", METHOD_GET, "metrics", serve_metrics,
     .content_type = "text/plain; version=0.0.4; charset=utf-8"},
};

/* Any path takes this one, since a browser asks before it sends a request to a wrong path too. */
static const route options_route = {"", METHOD_OPTIONS, .serve = serve_options};

static const route *const routes_end = routes + COUNT_OF(routes);

static const struct {
    const char *name;
    http_method method;
} methods[] = {
    {"GET", METHOD_GET},         {"POST", METHOD_POST},   {"HEAD", METHOD_GET},
    {"PUT", METHOD_PUT},         {"PATCH", METHOD_PATCH}, {"DELETE", METHOD_DELETE},
    {"OPTIONS", METHOD_OPTIONS},
};

http_method method_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].method;
    return METHOD_OTHER;
}

method_list route_methods(const route *any)
{
    unsigned taken = METHOD_OPTIONS;
    for (const route *each = routes; each < routes_end; each++)
        if (strcmp(each->pattern, any->pattern) == 0)
            taken |= each->methods;
    method_list list = {""};
    char *end = list.text;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (taken & methods[i].method)
            end = stpcpy(stpcpy(end, end == list.text ? "" : ", "), methods[i].name);
    return list;
}

static void serve_options(exchange *request)
{
    reply_empty(request, MHD_HTTP_NO_CONTENT);
}

enum {
    FIRST_ROUTE_LABEL = 1,
    FIRST_QUERY_LABEL = FIRST_ROUTE_LABEL + COUNT_OF(routes)
};
_Static_assert(FIRST_QUERY_LABEL + QUERIES_MAX <= LABELS_MAX, "raise LABELS_MAX");

const char *route_label_name(size_t label)
{
    if (label < FIRST_QUERY_LABEL)
        return label < FIRST_ROUTE_LABEL ? "other" : routes[label - FIRST_ROUTE_LABEL].label;
    for (size_t i = 0; queries[i]; i++)
        if (label == FIRST_QUERY_LABEL + i)
            return queries[i]->name;
    return NULL;
}

bool route_label_is_write(size_t label)
{
    return label >= FIRST_ROUTE_LABEL && label < FIRST_QUERY_LABEL &&
           routes[label - FIRST_ROUTE_LABEL].serve == writing_serve;
}

typedef struct path_parts {
    text_span map, query;
} path_parts;

static bool matches(const char *pattern, const char *path, path_parts *parts)
{
    *parts = (path_parts){0};
    for (; *pattern; pattern++) {
        if (*pattern == '*' || *pattern == '?') {
            text_span found = {path, (size_t)(strchrnul(path, '/') - path)};
            *(*pattern == '*' ? &parts->map : &parts->query) = found;
            path += found.length;
            if (found.length == 0)
                return false;
        } else if (*pattern != *path++) {
            return false;
        }
    }
    return path[0] == '\0' || (path[0] == '/' && path[1] == '\0');
}

/* What is too long for a name, or has a NUL in it, comes out as something that names nothing. */
static void copy_segment(text_span from, char *text, size_t size)
{
    size_t length = from.length < size ? from.length : size - 1;
    *(char *)mempcpy(text, from.start, length) = '\0';
    if (!unescape(text) || length < from.length)
        text[0] = '\0';
}

static bool choose_query(exchange *request, text_span named)
{
    char name[128];
    copy_segment(named, name, sizeof name);
    request->asked = query_find(name, request->error);
    if (!request->asked)
        return false;
    size_t index = 0;
    while (queries[index] != request->asked)
        index++;
    request->label = FIRST_QUERY_LABEL + index;
    return true;
}

static const route *row_for_method(const route *first, http_method method)
{
    const route *row = first;
    while (!(row->methods & method))
        if (++row == routes_end || strcmp(row->pattern, first->pattern) != 0)
            return NULL;
    return row;
}

bool route_choose(exchange *request)
{
    if (request->method == METHOD_OPTIONS) {
        request->route = &options_route;
        return true;
    }
    path_parts parts;
    const route *first = routes;
    while (!matches(first->pattern, request->path, &parts))
        if (++first == routes_end)
            return problem_set(request->error, PROBLEM_NOT_FOUND, NULL,
                               "nothing is at %.200s; try /v1/QUERY or /v1/maps/NAME/QUERY",
                               request->path);
    request->route = first;
    if (parts.query.start && !choose_query(request, parts.query))
        return false;
    const route *row = row_for_method(first, request->method);
    if (!row)
        return problem_set(request->error, PROBLEM_BAD_METHOD, NULL,
                           "%.200s does not take %.16s; use one of %s", request->path,
                           request->method_name, route_methods(first).text);
    request->route = row;
    if (row->label)
        request->label = FIRST_ROUTE_LABEL + (size_t)(row - routes);
    if (parts.map.start) {
        request->map_name = request->peer->map_name;
        copy_segment(parts.map, request->map_name, sizeof request->peer->map_name);
    }
    return !row->admit || row->admit(request);
}
