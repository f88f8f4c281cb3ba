/* Writes JSON Schemas for each query's parameters and reply, from the query's declaration. */
#include "daemon/openapi/description.h"
#include "query/arguments.h"

#include <ctype.h>
#include <stdio.h>

/*
 * OpenAPI has no style for a list of lists, and some clients ignore styles altogether. So in a
 * query string a hex is declared as its text, which every client sends as it is.
 */
static const char *const type_names[][PARAMETER_FORM_COUNT] = {
    [PARAMETER_HEX] = {"HexInput", "HexText"},
    [PARAMETER_HEXES] = {"HexInput", "HexText"},
    [PARAMETER_POINTS] = {"Point", "NumbersText"},
    [PARAMETER_POINT3] = {"Point3", "NumbersText"},
    [PARAMETER_PLACE] = {"Place", "NumbersText"},
    [PARAMETER_RECT] = {"Rect", "NumbersText"},
    [PARAMETER_INTEGER] = {"integer", "integer"},
    [PARAMETER_CONE_FACING] = {"ConeFacing", "ConeFacing"},
    [PARAMETER_REAL] = {"number", "number"},
    [PARAMETER_BOOLEAN] = {"boolean", "boolean"},
    [PARAMETER_CHOICE] = {"string", "string"},
    [PARAMETER_COORDS] = {"Coords", "Coords"},
    [PARAMETER_LAYOUT] = {"Layout", "LayoutText"},
    [PARAMETER_PROFILE] = {"ProfileChoice", "ProfileText"},
    [PARAMETER_HEXTORS] = {"Hextors", "Hextor"},
    [PARAMETER_EXTRA] = {"Extra", "ExtraText"},
    [PARAMETER_SIGHT] = {"SightChoice", "SightText"},
    [PARAMETER_ROAD] = {"string", "string"},
};

identifier identify(const char *prefix, const query *asked, const char *suffix)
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

static void put_reference(writer *out, const char *section, const char *name)
{
    write_key(out, "$ref");
    write_format(out, "\"#/components/%s/%s\",", section, name);
}

void write_reference(writer *out, const char *section, const char *name)
{
    write_open(out, '{');
    put_reference(out, section, name);
    write_close(out, '}');
}

/* A name with a capital is a component's. Any other is one of JSON Schema's own types. */
static void put_type(writer *out, const char *type)
{
    if (isupper((unsigned char)type[0]))
        put_reference(out, "schemas", type);
    else
        put_text(out, "type", type);
}

/* Makes the open schema a list, and opens the schema of its items. */
static void open_items(writer *out)
{
    put_type(out, "array");
    write_open_member(out, "items", '{');
}

static void put_integer_bounds(description *api, const parameter *declared)
{
    int64_t max = declared->max;
    if (declared->limit.setting) {
        max = limit_value(&api->limits->queries, declared->limit);
        put_text(api->out, "x-limit", declared->limit.setting);
    }
    put_integer(api->out, "minimum", declared->min);
    if (declared->max || declared->limit.setting)
        put_integer(api->out, "maximum", max);
    if (declared->multiple)
        put_integer(api->out, "multipleOf", declared->multiple);
}

static void describe_value(description *api, const parameter *declared, parameter_form form)
{
    writer *out = api->out;
    /* In a body, the shape Hextors allows one hextor as well as a list. */
    bool is_list =
        parameter_is_list(declared) && (declared->type != PARAMETER_HEXTORS || form != IN_BODY);
    if (is_list)
        open_items(out);
    put_type(out, type_names[declared->type][form]);
    if (declared->type == PARAMETER_INTEGER)
        put_integer_bounds(api, declared);
    if (declared->type == PARAMETER_REAL) {
        write_key(out, "minimum");
        write_real(out, HEXMAP_LENGTH_MIN);
        write_key(out, "maximum");
        write_real(out, HEXMAP_LENGTH_MAX);
    }
    if (declared->choices) {
        write_open_member(out, "enum", '[');
        for (const char *const *choice = declared->choices; *choice; choice++)
            write_string(out, *choice);
        write_close(out, ']');
    }
    if (is_list)
        write_close(out, '}');
}

void describe_parameter(description *api, const parameter *declared, parameter_form form)
{
    writer *out = api->out;
    if (!declared->or_list) {
        describe_value(api, declared, form);
        return;
    }
    write_open_member(out, "anyOf", '[');
    write_open(out, '{');
    describe_value(api, declared, form);
    write_close(out, '}');
    write_open(out, '{');
    open_items(out);
    describe_value(api, declared, form);
    write_close(out, '}');
    write_close(out, '}');
    write_close(out, ']');
}

/* Opens the schema of an object, as far as its list of required members. */
static void open_object_schema(writer *out, const query *asked, const char *suffix)
{
    write_open_member(out, identify("", asked, suffix).text, '{');
    put_text(out, "description", asked->summary);
    put_type(out, "object");
    write_open_member(out, "required", '[');
}

/* Closes the object's "properties", and then its schema. */
static void close_object_schema(writer *out)
{
    write_close(out, '}');
    put_boolean(out, "additionalProperties", false);
    write_close(out, '}');
}

static void close_property(writer *out, const char *summary)
{
    put_text(out, "description", summary);
    write_close(out, '}');
}

/* An entry in a batch is the body of a POST, plus a member that names the query. */
static void describe_request(description *api, const query *asked, bool in_batch)
{
    writer *out = api->out;
    open_object_schema(out, asked, in_batch ? "Query" : "Request");
    if (in_batch)
        write_string(out, "query");
    for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        if (parameter_at(asked, i)->required)
            write_string(out, parameter_at(asked, i)->name);
    }
    write_close(out, ']');

    write_open_member(out, "properties", '{');
    if (in_batch) {
        write_open_member(out, "query", '{');
        put_type(out, "string");
        put_text(out, "const", asked->name);
        close_property(out, "The query's name.");
    }
    for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        const parameter *declared = parameter_at(asked, i);
        if (!declared->name)
            continue;
        write_open_member(out, declared->name, '{');
        describe_parameter(api, declared, IN_BODY);
        close_property(out, declared->summary);
    }
    close_object_schema(out);
}

/* The declaration that a query has under that name, or NULL. */
static const parameter *parameter_named(const query *asked, const char *name)
{
    int index = parameter_index(asked, name);
    return index < 0 ? NULL : parameter_at(asked, index);
}

/* Whether a query before this one has a parameter of that name, and if `alike`, of that form. */
static bool is_declared_before(int kind, const parameter *declared, bool alike)
{
    for (int earlier = 0; earlier < kind; earlier++) {
        const parameter *other = parameter_named(queries[earlier], declared->name);
        if (other && (!alike || are_read_alike(other, declared)))
            return true;
    }
    return false;
}

static void describe_every_form(description *api, const char *name)
{
    writer *out = api->out;
    write_open_member(out, name, '{');
    write_open_member(out, "anyOf", '[');
    for (int kind = 0; queries[kind]; kind++) {
        const parameter *declared = parameter_named(queries[kind], name);
        if (!declared || is_declared_before(kind, declared, true))
            continue;
        write_open(out, '{');
        describe_parameter(api, declared, IN_BODY);
        write_close(out, '}');
    }
    write_json_text(out, "{\"type\":\"null\"}");
    write_close(out, ']');
    write_close(out, '}');
}

void describe_any_parameters(description *api, bool names_query)
{
    writer *out = api->out;
    put_type(out, "object");
    put_boolean(out, "additionalProperties", false);
    if (names_query) {
        write_key(out, "required");
        write_json_text(out, "[\"query\"]");
    }
    write_open_member(out, "properties", '{');
    if (names_query) {
        write_open_member(out, "query", '{');
        put_type(out, "string");
        write_open_member(out, "enum", '[');
        for (int kind = 0; queries[kind]; kind++)
            write_string(out, queries[kind]->name);
        write_close(out, ']');
        close_property(out, "The query's name.");
    }
    for (int kind = 0; queries[kind]; kind++) {
        for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
            const parameter *declared = parameter_at(queries[kind], i);
            if (declared->name && !is_declared_before(kind, declared, false))
                describe_every_form(api, declared->name);
        }
    }
    write_close(out, '}');
}

static void describe_reply_member(writer *out, const reply_member *member)
{
    write_open_member(out, member->name, '{');
    for (int level = 0; level < member->depth; level++)
        open_items(out);
    if (member->nullable) {
        write_open_member(out, "anyOf", '[');
        write_open(out, '{');
        put_type(out, member->type);
        write_close(out, '}');
        write_json_text(out, "{\"type\":\"null\"}");
        write_close(out, ']');
    } else {
        put_type(out, member->type);
    }
    for (int level = 0; level < member->depth; level++)
        write_close(out, '}');
    close_property(out, member->summary);
}

static void describe_reply(writer *out, const query *asked)
{
    open_object_schema(out, asked, "Reply");
    size_t count = 0;
    for (; count < REPLY_MEMBERS_MAX && asked->reply[count].name; count++) {
        if (!asked->reply[count].optional)
            write_string(out, asked->reply[count].name);
    }
    write_close(out, ']');
    write_open_member(out, "properties", '{');
    for (size_t i = 0; i < count; i++)
        describe_reply_member(out, &asked->reply[i]);
    close_object_schema(out);
}

void describe_query_schemas(description *api, const query *asked)
{
    describe_request(api, asked, false);
    describe_request(api, asked, true);
    describe_reply(api->out, asked);
}
