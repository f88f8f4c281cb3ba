/* Writes each query's GET and POST operations: on a map and, if it needs no map, on the plane. */
#include "daemon/openapi/description.h"
#include "query/arguments.h"
#include "json/rewrite.h"

#include <stdio.h>

/* One query at one path. */
typedef struct endpoint {
    const query *asked;
    json_node *example; /* its example parameters, as an object */
    bool on_map;
} endpoint;

static void put_component(writer *out, const char *key, const char *section, const char *name)
{
    write_key(out, key);
    write_reference(out, section, name);
}

void describe_error_responses(writer *out, operation_traits traits)
{
    const struct {
        const char *status;
        bool applies;
    } errors[] = {
        {"400", true},          {"401", traits.writes},   {"403", true}, {"404", traits.names_map},
        {"412", traits.writes}, {"413", traits.has_body}, {"503", true}};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        identifier name;
        snprintf(name.text, sizeof name.text, "Problem%s", errors[i].status);
        if (errors[i].applies)
            put_component(out, errors[i].status, "responses", name.text);
    }
}

/* In a URL, [3, -2] is "3,-2", a list of those is a list of texts, and an object is its JSON. */
static void write_query_string_example(writer *out, const field *value)
{
    if (node_is(node_element(value->json, 0), NODE_LIST)) {
        write_open(out, '[');
        FOR_EACH_ELEMENT (element, value)
            write_query_string_example(out, &element);
        write_close(out, ']');
    } else if (field_is(value, NODE_LIST) || field_is(value, NODE_OBJECT)) {
        writer text = {0};
        write_json(&text, value->json);
        size_t bracket = field_is(value, NODE_LIST) ? 1 : 0;
        if (text.failed) {
            writer_fail(out);
        } else {
            text.data[text.length - 1 - bracket] = '\0'; /* the last byte is the writer's comma */
            write_string(out, text.data + bracket);
        }
        writer_free(&text);
    } else {
        write_json(out, value->json);
    }
}

static void describe_url_parameter(description *api, const parameter *declared, json_node *example)
{
    writer *out = api->out;
    write_open(out, '{');
    put_text(out, "name", declared->name);
    put_text(out, "in", "query");
    put_text(out, "description", declared->summary);
    put_boolean(out, "required", declared->required);
    write_open_member(out, "schema", '{');
    describe_parameter(api, declared, IN_QUERY_STRING);
    write_close(out, '}');
    if (parameter_is_list(declared)) {
        put_text(out, "style", "form");
        put_boolean(out, "explode", true);
    }
    field value = field_root(node_member(example, declared->name), NULL);
    if (value.json) {
        write_key(out, "example");
        write_query_string_example(out, &value);
    }
    write_close(out, '}');
}

static void describe_parameters(description *api, const endpoint *at, bool is_get)
{
    write_open_member(api->out, "parameters", '[');
    if (at->on_map) {
        write_reference(api->out, "parameters", "MinVersion");
        write_reference(api->out, "parameters", "Key");
    }
    for (int i = 0; is_get && i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        if (parameter_at(at->asked, i)->name)
            describe_url_parameter(api, parameter_at(at->asked, i), at->example);
    }
    if (is_get && at->on_map)
        write_reference(api->out, "parameters", "IfNoneMatch");
    write_close(api->out, ']');
}

/* `example` may be NULL. */
static void describe_content(writer *out, identifier schema, json_node *example)
{
    write_open_member(out, "content", '{');
    write_open_member(out, "application/json", '{');
    put_component(out, "schema", "schemas", schema.text);
    if (example) {
        write_key(out, "example");
        write_json(out, example);
    }
    write_close(out, '}');
    write_close(out, '}');
}

static void describe_responses(writer *out, const endpoint *at, bool is_get)
{
    write_open_member(out, "responses", '{');
    write_open_member(out, "200", '{');
    put_text(out, "description", "The answer.");
    describe_content(out, identify("", at->asked, "Reply"), NULL);
    if (at->on_map) {
        write_open_member(out, "headers", '{');
        put_component(out, "ETag", "headers", "ETag");
        put_component(out, "Map-Version", "headers", "MapVersion");
        write_close(out, '}');
    }
    write_close(out, '}');
    if (is_get && at->on_map)
        put_component(out, "304", "responses", "NotModified");
    describe_error_responses(out, (operation_traits){.names_map = at->on_map, .has_body = !is_get});
    write_close(out, '}');
}

static void describe_operation(description *api, const endpoint *at, const char *method)
{
    writer *out = api->out;
    bool is_get = strcmp(method, "get") == 0;
    write_open_member(out, method, '{');
    put_text(out, "operationId", identify(method, at->asked, at->on_map ? "" : "OnPlane").text);
    write_open_member(out, "tags", '[');
    write_string(out, at->on_map ? "Queries" : "Plane queries");
    write_close(out, ']');
    put_text(out, "summary", at->asked->summary);
    describe_parameters(api, at, is_get);
    describe_responses(out, at, is_get);
    if (!is_get) {
        write_open_member(out, "requestBody", '{');
        put_boolean(out, "required", true);
        describe_content(out, identify("", at->asked, "Request"), at->example);
        write_close(out, '}');
    }
    write_close(out, '}');
}

static void describe_path(description *api, const endpoint *at)
{
    identifier path;
    snprintf(path.text, sizeof path.text, "/v1/%s%s", at->on_map ? "maps/{map}/" : "",
             at->asked->name);
    write_open_member(api->out, path.text, '{');
    put_text(api->out, "x-query", at->asked->name);
    describe_operation(api, at, "get");
    describe_operation(api, at, "post");
    if (at->on_map) {
        write_open_member(api->out, "parameters", '[');
        write_reference(api->out, "parameters", "Map");
        write_close(api->out, ']');
    }
    write_close(api->out, '}');
}

void describe_query_paths(description *api, const query *asked)
{
    problem error;
    json_node *example = parse_json(asked->example, strlen(asked->example), &error);
    if (!example)
        writer_fail(api->out);
    describe_path(api, &(endpoint){asked, example, .on_map = true});
    if (!asked->needs_map)
        describe_path(api, &(endpoint){asked, example, .on_map = false});
}
