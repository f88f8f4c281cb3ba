/* Lists every route, and matches a request's path and method against them. */
#include "daemon/routes/routes.h"

#include "daemon/http/failure.h"
#include "daemon/http/reply.h"
#include "daemon/routes/descriptions.h"
#include "daemon/routes/health.h"
#include "daemon/routes/live/events.h"
#include "daemon/routes/live/feed.h"
#include "daemon/routes/live/revealing.h"
#include "daemon/routes/live/writing.h"
#include "daemon/routes/map_list.h"
#include "daemon/routes/maps.h"
#include "daemon/routes/metrics.h"
#include "daemon/routes/pages.h"
#include "daemon/system/log.h"
#include "query/query.h"

#include <fnmatch.h>

static bool answer_query(api_request *request, query_job *job, const parameters *given)
{
    indexer_set_time(request_service(request)->indexes, request->http.arrived);
    return given->body ? query_run_json(job, request->asked, given->body)
                       : query_run_text(job, request->asked, given->texts, given->count);
}

static bool answer_batch(api_request *request, query_job *job, const parameters *given)
{
    indexer_set_time(request_service(request)->indexes, request->http.arrived);
    return query_run_batch(job, given->body);
}

static exchange_step serve_metrics;

/* The first pattern that matches wins. Rows of one pattern stand together. */
static const route routes[] = {
    {UNDER_MAP, "/batch", METHOD_POST, "batch", reading_serve, .read = answer_batch},
    {UNDER_MAP, "/export", METHOD_GET, "export", reading_serve, .read = answer_export},
    {UNDER_MAP, "/events", METHOD_GET, "events", events_serve, .content_type = EVENT_STREAM_TYPE},
    {UNDER_MAP, "/?", METHOD_GET | METHOD_POST, NULL, reading_serve, .read = answer_query},
    {UNDER_MAP, "", METHOD_GET, "map", reading_serve, .read = answer_map},
    {UNDER_MAP, "", METHOD_PUT, "put", writing_serve, .admit = writing_admit},
    {UNDER_MAP, "", METHOD_PATCH, "patch", writing_serve, .admit = writing_admit},
    {UNDER_MAP, "", METHOD_DELETE, "delete", writing_serve, .admit = writing_admit},
    {AT_ROOT, "/v1/maps", METHOD_GET, "maps", reading_serve, .read = answer_maps},
    {AT_ROOT, "/v1/batch", METHOD_POST, "plane-batch", reading_serve, .read = answer_batch},
    {AT_ROOT, "/v1/?", METHOD_GET | METHOD_POST, NULL, reading_serve, .read = answer_query},
    {AT_ROOT, "/openapi.json", METHOD_GET, "openapi", reading_serve, .read = answer_openapi},
    {AT_ROOT, "/schema/map.schema.json", METHOD_GET, "map-schema", reading_serve,
     .read = answer_map_schema},
    {AT_ROOT, "/schema/patch.schema.json", METHOD_GET, "patch-schema", reading_serve,
     .read = answer_patch_schema},
    {AT_ROOT, "/", METHOD_GET, "explorer", .serve = serve_page},
    {AT_ROOT, "/web/+", METHOD_GET, "explorer-file", .serve = serve_page},
    {AT_ROOT, "/healthz", METHOD_GET, "healthz", .serve = serve_health},
    {AT_ROOT, "/metrics", METHOD_GET, "metrics", serve_metrics,
     .content_type = "text/plain; version=0.0.4; charset=utf-8"},
};

static const route *const routes_end = routes + COUNT_OF(routes);

/* The metrics count a request under its route's label, or its query's. Label 0 is for the rest. */
enum {
    FIRST_ROUTE_LABEL = 1,
    FIRST_QUERY_LABEL = FIRST_ROUTE_LABEL + COUNT_OF(routes)
};
_Static_assert(FIRST_QUERY_LABEL + QUERIES_MAX <= LABELS_MAX, "raise LABELS_MAX");

static void serve_metrics(exchange *http)
{
    metric_label labels[LABELS_MAX] = {{"other", false}};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        labels[FIRST_ROUTE_LABEL + i] =
            (metric_label){routes[i].label, routes[i].serve == writing_serve};
    for (size_t i = 0; queries[i]; i++)
        labels[FIRST_QUERY_LABEL + i].name = queries[i]->name;
    metrics_reply(request_of(http), labels);
}

/* What a pattern's * and ? stood for: a map's name, and a query's. */
typedef struct path_parts {
    text_span name, query;
} path_parts;

/* What is left of the path after the pattern; NULL if it does not start with that. */
static const char *after_pattern(const char *pattern, const char *path, path_parts *parts)
{
    for (; *pattern; pattern++) {
        if (*pattern == '+')
            return path + strlen(path);
        if (*pattern == '*' || *pattern == '?') {
            text_span found = {path, (size_t)(strchrnul(path, '/') - path)};
            *(*pattern == '*' ? &parts->name : &parts->query) = found;
            path += found.length;
            if (found.length == 0)
                return NULL;
        } else if (*pattern != *path++) {
            return NULL;
        }
    }
    return path;
}

/* The first row that matches, or NULL. The path may end in a slash. */
static const route *row_for_path(const char *path, path_parts *parts)
{
    path_parts prefix = {0};
    const char *under_map = after_pattern("/v1/maps/*", path, &prefix);
    route_scope scope = under_map ? UNDER_MAP : AT_ROOT;
    for (const route *row = routes; row < routes_end; row++) {
        if (row->scope != scope)
            continue;
        *parts = under_map ? prefix : (path_parts){0};
        const char *rest = after_pattern(row->pattern, under_map ? under_map : path, parts);
        if (rest && (rest[0] == '\0' || (rest[0] == '/' && rest[1] == '\0')))
            return row;
    }
    return NULL;
}

static bool has_same_path(const route *row, const route *first)
{
    return row < routes_end && row->scope == first->scope &&
           strcmp(row->pattern, first->pattern) == 0;
}

/* Unescapes a segment of the path. One that is too long or holds a NUL comes out empty. */
static void copy_segment(text_span from, char *text, size_t size)
{
    size_t length = from.length < size ? from.length : size - 1;
    *(char *)mempcpy(text, from.start, length) = '\0';
    if (length < from.length || (memchr(text, '%', length) && !unescape(text)))
        text[0] = '\0';
}

static bool choose_query(api_request *request, text_span named)
{
    char name[128];
    copy_segment(named, name, sizeof name);
    request->asked = query_find(name, request->http.error);
    if (!request->asked)
        return false;
    request->http.never_changes = true; /* on the plane; an answer on a map has an ETag instead */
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
        if (!has_same_path(++row, first))
            return NULL;
    return row;
}

static bool refuse_method(api_request *request, const route *first)
{
    unsigned taken = METHOD_OPTIONS;
    for (const route *each = first; has_same_path(each, first); each++)
        taken |= each->methods;
    request->allowed = method_names(taken);
    request->http.extra_header.name = "Allow";
    request->http.extra_header.value = request->allowed.text;
    return problem_set(request->http.error, PROBLEM_BAD_METHOD, NULL,
                       "%.200s does not take %.16s; use one of %s", request->http.path,
                       request->http.method_name, request->allowed.text);
}

static void serve_options(exchange *http)
{
    reply_empty(http, MHD_HTTP_NO_CONTENT);
}

static bool choose_route(exchange *http)
{
    api_request *request = request_of(http);
    /* Any path takes OPTIONS, since a browser asks first even if the path is wrong. */
    if (http->method == METHOD_OPTIONS) {
        http->next = serve_options;
        return true;
    }
    path_parts parts;
    const route *first = row_for_path(http->path, &parts);
    if (!first)
        return problem_set(http->error, PROBLEM_NOT_FOUND, NULL,
                           "nothing is at %.200s; try /v1/QUERY or /v1/maps/NAME/QUERY",
                           http->path);
    if (parts.query.start && !choose_query(request, parts.query))
        return false;
    const route *row = row_for_method(first, http->method);
    if (!row)
        return refuse_method(request, first);
    request->route = row;
    http->next = row->serve;
    http->content_type = row->content_type;
    if (row->label)
        request->label = FIRST_ROUTE_LABEL + (size_t)(row - routes);
    if (parts.name.start) {
        request->map_name = request->map_name_text;
        copy_segment(parts.name, request->map_name, sizeof request->map_name_text);
    }
    return !row->admit || row->admit(request);
}

static void record_reply(exchange *http, unsigned status, size_t size, nanoseconds took)
{
    count_request(request_of(http), took);
    /* The query string stays out of the log, since it may hold a key. */
    if (service_of(http->server)->config->access_log)
        log_info("%.16s %.512s %u %zu bytes %.3f ms", http->method_name, http->path, status, size,
                 1000 * clock_seconds(took));
}

static void release_request(exchange *http)
{
    map_version_release(request_of(http)->map);
    revealing_release(request_of(http));
}

/* The target may be a whole URL. */
static bool is_events_target(const char *target)
{
    return fnmatch("*/v1/maps/?*/events", target, 0) == 0 ||
           fnmatch("*/v1/maps/?*/events/", target, 0) == 0;
}

const http_handler routes_handler = {
    .request_size = sizeof(api_request),
    .exposed_headers = "ETag, Map-Version, Retry-After, Heartbeat",
    .route = choose_route,
    .on_problem = count_problem,
    .on_reply = record_reply,
    .on_end = release_request,
    .is_stream_target = is_events_target,
    .stream_generation = feeds_generation,
};
