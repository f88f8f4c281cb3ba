/* A query's paths: GET and POST, on a map and, if it needs none, on the plane. */
#include "daemon/openapi/description.h"
#include "query/arguments.h"

#include <ctype.h>
#include <stdio.h>

typedef struct identifier {
    char text[128];
} identifier;

/* "get", "line-of-fire" and "Reply" make getLineOfFireReply. */
static identifier identify(const char *prefix, const query *asked, const char *suffix)
{
    char words[64] = "";
    size_t length = 0;
    for (const char *at = asked->name; *at && length + 1 < sizeof words; at++) {
        bool starts_word = at == asked->name || at[-1] == '-';
        if (*at != '-')
            words[length++] = (char)(starts_word ? toupper((unsigned char)*at) : *at);
    }
    identifier made;
    snprintf(made.text, sizeof made.text, "%s%s%s", prefix, words, suffix);
    return made;
}

static json_t *schema_of(const query *asked, const char *suffix)
{
    return reference("schemas", identify("", asked, suffix).text);
}

static json_t *example_of(description *api, const query *asked)
{
    problem error;
    json_t *example = parse_json(asked->example, strlen(asked->example), &error);
    api->failed |= !example;
    return example;
}

/* [3, -2] is "3,-2", a list of those is a list of such texts, and an object is its JSON. */
static json_t *as_query_string(description *api, json_t *value)
{
    if (json_is_array(json_array_get(value, 0))) {
        json_t *texts = json_array();
        for (size_t i = 0; i < json_array_size(value); i++)
            push(api, texts, as_query_string(api, json_array_get(value, i)));
        return texts;
    }
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    const char *text = json_dumps(value, JSON_COMPACT);
    if (!text)
        return NULL;
    return json_is_array(value) ? json_stringn(text + 1, strlen(text) - 2) : json_string(text);
}

static void add_query_string(description *api, json_t *parameters, const query *asked)
{
    json_t *example = example_of(api, asked);
    for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        const parameter *declared = parameter_at(asked, i);
        if (!declared->name)
            continue;
        json_t *entry =
            json_pack("{s:s, s:s, s:s, s:b, s:o}", "name", declared->name, "in", "query",
                      "description", declared->summary, "required", declared->required, "schema",
                      parameter_schema(api, declared, IN_QUERY_STRING));
        if (parameter_is_list(declared)) {
            put(api, entry, "style", json_string("form"));
            put(api, entry, "explode", json_true());
        }
        json_t *value = json_object_get(example, declared->name);
        if (value)
            put(api, entry, "example", as_query_string(api, value));
        push(api, parameters, entry);
    }
}

static json_t *success(description *api, const query *asked, bool on_map)
{
    json_t *response = json_pack("{s:s, s:{s:{s:o}}}", "description", "The answer.", "content",
                                 "application/json", "schema", schema_of(asked, "Reply"));
    if (on_map)
        put(api, response, "headers",
            json_pack("{s:o, s:o}", "ETag", reference("headers", "ETag"), "Map-Version",
                      reference("headers", "MapVersion")));
    return response;
}

/* What GET and POST have in common. */
static json_t *operation(description *api, const char *method, const query *asked, bool on_map)
{
    json_t *parameters = json_array();
    if (on_map) {
        push(api, parameters, reference("parameters", "MinVersion"));
        push(api, parameters, reference("parameters", "Key"));
    }
    return json_pack("{s:s, s:[s], s:s, s:o, s:{s:o}}", "operationId",
                     identify(method, asked, on_map ? "" : "OnPlane").text, "tags",
                     on_map ? "Queries" : "Plane queries", "summary", asked->summary, "parameters",
                     parameters, "responses", "200", success(api, asked, on_map));
}

static json_t *get_operation(description *api, const query *asked, bool on_map)
{
    json_t *get = operation(api, "get", asked, on_map);
    json_t *parameters = json_object_get(get, "parameters");
    add_query_string(api, parameters, asked);
    if (on_map) {
        push(api, parameters, reference("parameters", "IfNoneMatch"));
        put(api, json_object_get(get, "responses"), "304", reference("responses", "NotModified"));
    }
    return get;
}

static json_t *post_operation(description *api, const query *asked, bool on_map)
{
    json_t *post = operation(api, "post", asked, on_map);
    put(api, post, "requestBody",
        json_pack("{s:b, s:{s:{s:o, s:o}}}", "required", true, "content", "application/json",
                  "schema", schema_of(asked, "Request"), "example", example_of(api, asked)));
    return post;
}

static void add_path(description *api, const query *asked, bool on_map)
{
    json_t *item =
        json_pack("{s:s, s:o, s:o}", "x-query", asked->name, "get",
                  get_operation(api, asked, on_map), "post", post_operation(api, asked, on_map));
    if (on_map)
        put(api, item, "parameters", json_pack("[o]", reference("parameters", "Map")));
    identifier path;
    snprintf(path.text, sizeof path.text, "/v1/%s%s", on_map ? "maps/{map}/" : "", asked->name);
    put(api, api->paths, path.text, item);
}

static void join_union(description *api, const char *name, const char *keyword, json_t *choice)
{
    push(api, json_object_get(json_object_get(api->schemas, name), keyword), choice);
}

void describe_query(description *api, const query *asked)
{
    put(api, api->schemas, identify("", asked, "Request").text, request_schema(api, asked, false));
    put(api, api->schemas, identify("", asked, "Query").text, request_schema(api, asked, true));
    put(api, api->schemas, identify("", asked, "Reply").text, reply_schema(api, asked));
    join_union(api, "Query", "oneOf", schema_of(asked, "Query"));
    join_union(api, "Reply", "anyOf", schema_of(asked, "Reply"));
    add_path(api, asked, true);
    if (!asked->needs_map) {
        join_union(api, "PlaneQuery", "oneOf", schema_of(asked, "Query"));
        add_path(api, asked, false);
    }
}
