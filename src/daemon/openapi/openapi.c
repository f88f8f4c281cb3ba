#include "daemon/openapi/openapi.h"

#include "config.h"
#include "daemon/openapi/description.h"
#include "daemon/system/embedded.h"
#include "json/rewrite.h"

#include "json/problem_details.h"
#include <stdio.h>

#define FIXED_ROUTES "src/daemon/openapi/routes.json"
#define SHAPES "src/daemon/openapi/shapes.json"
#define MAP_SCHEMA "schema/map.schema.json"
#define PATCH_SCHEMA "schema/patch.schema.json"

static json_t *parse_embedded(const char *path, problem *error)
{
    const embedded_file *file = embedded_find(path);
    return parse_json(file->bytes, file->size, error);
}

/* The map schema's definitions become components, so its references must lead there. */
static void redirect_references(description *api, json_t *schema)
{
    const char *target = json_string_value(json_object_get(schema, "$ref"));
    if (target)
        put(api, schema, "$ref", json_sprintf("#/components/schemas%s", strrchr(target, '/')));
    const char *key;
    json_t *member;
    json_object_foreach (schema, key, member) {
        redirect_references(api, member);
    }
    for (size_t i = 0; i < json_array_size(schema); i++)
        redirect_references(api, json_array_get(schema, i));
}

/* Gives the named schema an empty enum. */
static json_t *new_enum(description *api, const char *name)
{
    json_t *schema = json_object_get(api->schemas, name);
    put(api, schema, "enum", json_array());
    return json_object_get(schema, "enum");
}

static void add_name(description *api, json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0)
            return;
    push(api, names, json_string(name));
}

static void describe_names(description *api)
{
    json_t *names = new_enum(api, "Coords");
    for (hexmap_coords coords = 0; coords < HEXMAP_COORDS_COUNT; coords++)
        add_name(api, names, hexmap_coords_name(coords));
    names = new_enum(api, "Direction");
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        add_name(api, names, hexmap_direction_name(HEXMAP_POINTY, hextor));
        add_name(api, names, hexmap_direction_name(HEXMAP_FLAT, hextor));
    }
    names = new_enum(api, "Cause");
    for (hexmap_cause cause = HEXMAP_CAUSE_NONE + 1; hexmap_cause_name(cause); cause++)
        add_name(api, names, hexmap_cause_name(cause));
    names = new_enum(api, "Reason");
    for (hexmap_reason reason = HEXMAP_REASON_NONE + 1; reason < HEXMAP_REASON_COUNT; reason++)
        add_name(api, names, hexmap_reason_name(reason));
}

typedef struct status_names {
    char number[16], response[24];
} status_names;

static status_names name_status(unsigned status)
{
    status_names names;
    snprintf(names.number, sizeof names.number, "%u", status);
    snprintf(names.response, sizeof names.response, "Problem%u", status);
    return names;
}

/* Lists each code under the response for its status. No operation has one for a wrong method. */
static void describe_problems(description *api)
{
    json_t *names = new_enum(api, "ProblemCode");
    for (problem_code code = 0; code < PROBLEM_CODE_COUNT; code++) {
        add_name(api, names, problem_code_name(code));
        json_t *response =
            json_object_get(api->responses, name_status(problem_code_status(code)).response);
        const char *text = json_string_value(json_object_get(response, "description"));
        if (text)
            put(api, response, "description",
                json_sprintf("%s\n- `%s`: %s.", text, problem_code_name(code),
                             problem_code_title(code)));
    }
}

static void add_refusals(description *api, const char *path, json_t *operation)
{
    bool writes = json_object_get(operation, "security") != NULL;
    const struct {
        unsigned status;
        bool applies;
    } refusals[] = {
        {MHD_HTTP_BAD_REQUEST, true},
        {MHD_HTTP_UNAUTHORIZED, writes},
        {MHD_HTTP_FORBIDDEN, true},
        {MHD_HTTP_NOT_FOUND, strstr(path, "{map}") != NULL},
        {MHD_HTTP_PRECONDITION_FAILED, writes},
        {MHD_HTTP_CONTENT_TOO_LARGE, json_object_get(operation, "requestBody") != NULL},
        {MHD_HTTP_SERVICE_UNAVAILABLE, true},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        status_names names = name_status(refusals[i].status);
        if (refusals[i].applies)
            put(api, json_object_get(operation, "responses"), names.number,
                reference("responses", names.response));
    }
}

static void describe_refusals(description *api)
{
    const char *path;
    json_t *item;
    json_object_foreach (api->paths, path, item) {
        const char *method;
        json_t *operation;
        json_object_foreach (item, method, operation) {
            if (json_is_object(operation))
                add_refusals(api, path, operation);
        }
    }
}

static void limit_batch(description *api, const char *name)
{
    json_t *members = json_object_get(json_object_get(api->schemas, name), "properties");
    put(api, json_object_get(members, "queries"), "maxItems", json_integer(api->limits->batch));
}

static void describe_limits(description *api, json_t *info, const settings *config)
{
    const struct {
        const char *setting;
        int64_t value;
    } limits[] = {
        {"max-body", config->max_body},
        {"max-upload", config->max_upload},
        {"max-batch", config->limits.batch},
        {"max-reply", config->limits.reply},
        {"max-view-radius", config->limits.view_radius},
        {"max-fire-range", config->limits.fire_range},
        {"max-steps", config->limits.steps},
    };
    json_t *listed = json_object();
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        put(api, listed, limits[i].setting, json_integer(limits[i].value));
    put(api, info, "x-limits", listed);
    limit_batch(api, "Batch");
    limit_batch(api, "PlaneBatch");
}

static bool complete(json_t *document, json_t *shapes, json_t *map_schema, const settings *config)
{
    json_t *info = json_object_get(document, "info");
    json_t *components = json_object_get(document, "components");
    json_t *definitions = json_object_get(map_schema, "$defs");
    description api = {
        .paths = json_object_get(document, "paths"),
        .responses = json_object_get(components, "responses"),
        .schemas = json_object_get(components, "schemas"),
        .limits = &config->limits,
    };
    put(&api, info, "version", json_string(PACKAGE_VERSION));
    redirect_references(&api, definitions);
    api.failed |= json_object_update(api.schemas, definitions) != 0 ||
                  json_object_update(api.schemas, shapes) != 0;
    for (const query *const *each = queries; *each; each++)
        describe_query(&api, *each);
    describe_names(&api);
    describe_problems(&api);
    describe_refusals(&api);
    describe_limits(&api, info, config);
    return !api.failed;
}

bool answer_openapi(exchange *request, query_job *job, const parameters *given)
{
    (void)given;
    /* It takes milliseconds, which is too long for an event loop. */
    if (!job_work(job, HEXMAP_BOX_MAX))
        return false;
    json_t *document = parse_embedded(FIXED_ROUTES, job->error);
    json_t *shapes = parse_embedded(SHAPES, job->error);
    json_t *map_schema = parse_embedded(MAP_SCHEMA, job->error);
    if (!document || !shapes || !map_schema)
        return false;
    if (!complete(document, shapes, map_schema, request->shared->config))
        return problem_out_of_memory(job->error);
    write_json(job->out, document);
    return true;
}

static bool answer_schema(query_job *job, const char *path)
{
    if (!job_work(job, HEXMAP_BOX_MAX)) /* parsing one is too long for an event loop */
        return false;
    json_t *schema = parse_embedded(path, job->error);
    if (schema)
        write_json(job->out, schema);
    return schema != NULL;
}

bool answer_map_schema(exchange *request, query_job *job, const parameters *given)
{
    (void)request;
    (void)given;
    return answer_schema(job, MAP_SCHEMA);
}

bool answer_patch_schema(exchange *request, query_job *job, const parameters *given)
{
    (void)request;
    (void)given;
    return answer_schema(job, PATCH_SCHEMA);
}
