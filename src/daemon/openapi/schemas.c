/* JSON Schemas for declared parameters and replies. */
#include "daemon/openapi/description.h"
#include "query/arguments.h"

#include <ctype.h>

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
    [PARAMETER_REAL] = {"number", "number"},
    [PARAMETER_BOOLEAN] = {"boolean", "boolean"},
    [PARAMETER_CHOICE] = {"string", "string"},
    [PARAMETER_COORDS] = {"Coords", "Coords"},
    [PARAMETER_LAYOUT] = {"Layout", "LayoutText"},
    [PARAMETER_PROFILE] = {"ProfileChoice", "ProfileText"},
    [PARAMETER_ROAD] = {"string", "string"},
};

static json_t *type_schema(const char *type)
{
    bool is_shape = isupper((unsigned char)type[0]);
    return is_shape ? reference("schemas", type) : json_pack("{s:s}", "type", type);
}

static json_t *list_of(json_t *items)
{
    return json_pack("{s:s, s:o}", "type", "array", "items", items);
}

static void bound_integer(description *api, json_t *schema, const parameter *declared)
{
    int64_t max = declared->max;
    if (declared->limit.setting) {
        max = limit_value(api->limits, declared->limit);
        put(api, schema, "x-limit", json_string(declared->limit.setting));
    }
    put(api, schema, "minimum", json_integer(declared->min));
    if (declared->max || declared->limit.setting)
        put(api, schema, "maximum", json_integer(max));
    if (declared->multiple)
        put(api, schema, "multipleOf", json_integer(declared->multiple));
}

json_t *parameter_schema(description *api, const parameter *declared, parameter_form form)
{
    json_t *schema = type_schema(type_names[declared->type][form]);
    if (declared->type == PARAMETER_INTEGER)
        bound_integer(api, schema, declared);
    if (declared->type == PARAMETER_REAL) {
        put(api, schema, "minimum", json_real(HEXMAP_LENGTH_MIN));
        put(api, schema, "maximum", json_real(HEXMAP_LENGTH_MAX));
    }
    if (declared->choices) {
        json_t *choices = json_array();
        for (const char *const *choice = declared->choices; *choice; choice++)
            push(api, choices, json_string(*choice));
        put(api, schema, "enum", choices);
    }
    return parameter_is_list(declared) ? list_of(schema) : schema;
}

static json_t *closed_object(const char *summary)
{
    return json_pack("{s:s, s:s, s:[], s:{}, s:b}", "description", summary, "type", "object",
                     "required", "properties", "additionalProperties", false);
}

static void add_member(description *api, json_t *object, const char *name, const char *summary,
                       json_t *schema, bool is_required)
{
    put(api, schema, "description", json_string(summary));
    put(api, json_object_get(object, "properties"), name, schema);
    if (is_required)
        push(api, json_object_get(object, "required"), json_string(name));
}

json_t *request_schema(description *api, const query *asked, bool is_batched)
{
    json_t *object = closed_object(asked->summary);
    if (is_batched)
        add_member(api, object, "query", "The query's name.",
                   json_pack("{s:s, s:s}", "type", "string", "const", asked->name), true);
    for (int i = 0; i < PARAMETERS_MAX + COMMON_COUNT; i++) {
        const parameter *declared = parameter_at(asked, i);
        if (declared->name)
            add_member(api, object, declared->name, declared->summary,
                       parameter_schema(api, declared, IN_BODY), declared->required);
    }
    return object;
}

json_t *reply_schema(description *api, const query *asked)
{
    json_t *object = closed_object(asked->summary);
    for (size_t i = 0; i < REPLY_MEMBERS_MAX && asked->reply[i].name; i++) {
        const reply_member *member = &asked->reply[i];
        json_t *schema = type_schema(member->type);
        if (member->nullable)
            schema = json_pack("{s:[o, o]}", "anyOf", schema, type_schema("null"));
        for (int level = 0; level < member->depth; level++)
            schema = list_of(schema);
        add_member(api, object, member->name, member->summary, schema, !member->optional);
    }
    return object;
}
