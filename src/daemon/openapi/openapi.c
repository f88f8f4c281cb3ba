/*
 * Writes the description by filling in a template, routes.json. The template is copied as it is,
 * except that a member whose key starts with @ is a placeholder. The function that `placeholders`
 * lists for it writes members in its place, from the code's own tables and the daemon's settings.
 */
#include "daemon/openapi/openapi.h"

#include "base/embedded.h"
#include "config.h"
#include "daemon/openapi/description.h"
#include "json/problem_details.h"
#include "json/rewrite.h"

#include <stdlib.h>

static const char *const schema_paths[] = {
    [MAP_SCHEMA] = "schema/map.schema.json", [PATCH_SCHEMA] = "schema/patch.schema.json"};

static void copy_members(description *api, const field *object);

static json_node *parse_embedded(const char *path, problem *error)
{
    const embedded_file *file = embedded_find(path);
    return parse_json(file->bytes, file->size, error);
}

/* Copies the members of a file's top object or, unless `key` is NULL, of that member of it. */
static void copy_file(description *api, const char *path, const char *key)
{
    problem error;
    field file = field_root(parse_embedded(path, &error), &error);
    field object = key ? field_member(&file, key) : file;
    if (!object.json)
        writer_fail(api->out);
    copy_members(api, &object);
}

static void fill_version_and_limits(description *api)
{
    const api_limits *limits = api->limits;
    put_text(api->out, "version", PACKAGE_VERSION);
    write_open_member(api->out, "x-limits", '{');
    put_integer(api->out, "max-body", limits->max_body);
    put_integer(api->out, "max-upload", limits->max_upload);
    put_integer(api->out, "max-batch", limits->queries.batch);
    put_integer(api->out, "max-reply", limits->queries.reply);
    put_integer(api->out, "max-view-radius", limits->queries.view_radius);
    put_integer(api->out, "max-fire-range", limits->queries.fire_range);
    put_integer(api->out, "max-steps", limits->queries.steps);
    write_close(api->out, '}');
}

static void fill_max_batch(description *api)
{
    put_integer(api->out, "maxItems", api->limits->queries.batch);
}

static void fill_query_paths(description *api)
{
    for (const query *const *each = queries; *each; each++)
        describe_query_paths(api, *each);
}

static void fill_schemas(description *api)
{
    copy_file(api, schema_paths[MAP_SCHEMA], "$defs");
    copy_file(api, "src/daemon/openapi/shapes.json", NULL);
    for (const query *const *each = queries; *each; each++)
        describe_query_schemas(api, *each);
}

static void put_union(writer *out, const char *keyword, const char *suffix, bool plane_only)
{
    write_open_member(out, keyword, '[');
    for (const query *const *each = queries; *each; each++) {
        if (!plane_only || !(*each)->needs_map)
            write_reference(out, "schemas", identify("", *each, suffix).text);
    }
    write_close(out, ']');
}

static void fill_any_query(description *api)
{
    put_union(api->out, "oneOf", "Query", false);
}

static void fill_any_plane_query(description *api)
{
    put_union(api->out, "oneOf", "Query", true);
}

static void fill_defaults(description *api)
{
    describe_any_parameters(api, false);
}

static void fill_partial_query(description *api)
{
    describe_any_parameters(api, true);
}

static void fill_any_reply(description *api)
{
    put_union(api->out, "anyOf", "Reply", false);
}

/* The two orientations share the four diagonal names, which must be listed only once. */
static void fill_directions(description *api)
{
    const char *names[2 * HEXMAP_HEXTORS];
    write_open_member(api->out, "enum", '[');
    for (int i = 0; i < 2 * HEXMAP_HEXTORS; i++) {
        names[i] = hexmap_direction_name(i % 2 ? HEXMAP_FLAT : HEXMAP_POINTY, i / 2);
        int first = 0;
        while (strcmp(names[first], names[i]) != 0)
            first++;
        if (first == i)
            write_string(api->out, names[i]);
    }
    write_close(api->out, ']');
}

static void fill_causes(description *api)
{
    write_open_member(api->out, "enum", '[');
    for (hexmap_cause cause = HEXMAP_CAUSE_NONE + 1; hexmap_cause_name(cause); cause++)
        write_string(api->out, hexmap_cause_name(cause));
    write_close(api->out, ']');
}

static void fill_reasons(description *api)
{
    write_open_member(api->out, "enum", '[');
    for (hexmap_reason reason = HEXMAP_REASON_NONE + 1; reason < HEXMAP_REASON_COUNT; reason++)
        write_string(api->out, hexmap_reason_name(reason));
    write_close(api->out, ']');
}

static void fill_problem_codes(description *api)
{
    write_open_member(api->out, "enum", '[');
    for (problem_code code = 0; code < PROBLEM_CODE_COUNT; code++)
        write_string(api->out, problem_code_name(code));
    write_close(api->out, ']');
}

static const struct {
    const char *key;
    void (*fill)(description *api);
} placeholders[] = {
    {"@version-and-limits", fill_version_and_limits},
    {"@max-batch", fill_max_batch},
    {"@query-paths", fill_query_paths},
    {"@schemas", fill_schemas},
    {"@any-query", fill_any_query},
    {"@any-plane-query", fill_any_plane_query},
    {"@defaults", fill_defaults},
    {"@partial-query", fill_partial_query},
    {"@any-reply", fill_any_reply},
    {"@directions", fill_directions},
    {"@causes", fill_causes},
    {"@reasons", fill_reasons},
    {"@problem-codes", fill_problem_codes},
};

/* An unknown placeholder fails the whole description, so that tests notice a misspelt one. */
static void fill_placeholder(description *api, const char *key)
{
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (strcmp(key, placeholders[i].key) == 0) {
            placeholders[i].fill(api);
            return;
        }
    }
    writer_fail(api->out);
}

/* In a response such as Problem404, follows the given sentence with the codes of that status. */
static void fill_problem_description(writer *out, const field *placeholder)
{
    unsigned long status = strtoul(placeholder->parent->key + strlen("Problem"), NULL, 10);
    writer text = {0};
    write_format(&text, "%s", node_text(placeholder->json));
    for (problem_code code = 0; code < PROBLEM_CODE_COUNT; code++) {
        if (problem_code_status(code) == status)
            write_format(&text, "\n- `%s`: %s.", problem_code_name(code), problem_code_title(code));
    }
    write_bytes(&text, "", 1);
    if (text.failed)
        writer_fail(out);
    else
        put_text(out, "description", text.data);
    writer_free(&text);
}

/* If the object is an operation's "responses", adds the errors that the operation can give. */
static void add_error_responses(writer *out, const field *object)
{
    const field *operation = object->parent;
    if (!operation || !node_member(operation->json, "operationId") ||
        strcmp(object->key, "responses") != 0)
        return;
    operation_traits traits = {.names_map = strstr(operation->parent->key, "{map}") != NULL,
                               .has_body = node_member(operation->json, "requestBody") != NULL,
                               .writes = node_member(operation->json, "security") != NULL};
    describe_error_responses(out, traits);
}

static void copy_value(description *api, const field *value)
{
    const char *text = node_text(value->json);
    if (field_is(value, NODE_OBJECT)) {
        write_open(api->out, '{');
        copy_members(api, value);
        add_error_responses(api->out, value);
        write_close(api->out, '}');
    } else if (field_is(value, NODE_LIST)) {
        write_open(api->out, '[');
        FOR_EACH_ELEMENT (element, value)
            copy_value(api, &element);
        write_close(api->out, ']');
    } else if (text && starts_with(text, "#/$defs/")) {
        /* The map schema's definitions become components, so its references must lead there. */
        write_format(api->out, "\"#/components/schemas%s\",", strrchr(text, '/'));
    } else {
        write_json(api->out, value->json);
    }
}

static void copy_members(description *api, const field *object)
{
    FOR_EACH_MEMBER (member, object) {
        if (strcmp(member.key, "@problem-description") == 0) {
            fill_problem_description(api->out, &member);
        } else if (member.key[0] == '@') {
            fill_placeholder(api, member.key);
        } else {
            write_key(api->out, member.key);
            copy_value(api, &member);
        }
    }
}

bool write_openapi(writer *out, const api_limits *limits, problem *error)
{
    write_open(out, '{');
    copy_file(&(description){out, limits}, "src/daemon/openapi/routes.json", NULL);
    write_close(out, '}');
    return !out->failed || problem_out_of_memory(error);
}

bool write_document_schema(writer *out, document_schema which, problem *error)
{
    json_node *schema = parse_embedded(schema_paths[which], error);
    if (schema)
        write_json(out, schema);
    return schema != NULL;
}
