/* Looks inside jansson's values. */
#include "json/node.h"

#include <jansson.h>
#include <math.h>

node_kind node_kind_of(const json_node *node)
{
    static const node_kind kinds[] = {
        [JSON_OBJECT] = NODE_OBJECT,  [JSON_ARRAY] = NODE_LIST,  [JSON_STRING] = NODE_TEXT,
        [JSON_INTEGER] = NODE_NUMBER, [JSON_REAL] = NODE_NUMBER, [JSON_TRUE] = NODE_BOOLEAN,
        [JSON_FALSE] = NODE_BOOLEAN,  [JSON_NULL] = NODE_NULL,
    };
    return node ? kinds[json_typeof(node)] : NODE_MISSING;
}

json_node *node_member(const json_node *object, const char *key)
{
    return json_object_get(object, key);
}

json_node *node_member_by_span(const json_node *object, text_span key)
{
    return json_object_getn(object, key.start, key.length);
}

json_node *node_element(const json_node *list, size_t index)
{
    return json_array_get(list, index);
}

size_t node_member_count(const json_node *object)
{
    return json_object_size(object);
}

size_t node_element_count(const json_node *list)
{
    return json_array_size(list);
}

const char *node_text(const json_node *node)
{
    return json_string_value(node);
}

text_span node_span(const json_node *node)
{
    return (text_span){json_string_value(node), json_string_length(node)};
}

double node_number(const json_node *node)
{
    return json_number_value(node);
}

bool node_is_true(const json_node *node)
{
    return json_is_true(node);
}

bool node_as_integer(const json_node *node, int64_t *result)
{
    if (json_is_integer(node)) {
        *result = json_integer_value(node);
        return true;
    }
    double real = json_real_value(node);
    if (!json_is_real(node) || real != trunc(real) || fabs(real) > 0x1p53)
        return false;
    *result = (int64_t)real;
    return true;
}

const char *member_text(const json_node *object, const char *key, const char *fallback)
{
    const char *text = node_text(node_member(object, key));
    return text ? text : fallback;
}

double member_number(const json_node *object, const char *key, double fallback)
{
    const json_node *member = node_member(object, key);
    return json_is_number(member) ? node_number(member) : fallback;
}

int64_t member_integer(const json_node *object, const char *key, int64_t fallback)
{
    int64_t integer;
    return node_as_integer(node_member(object, key), &integer) ? integer : fallback;
}

bool nodes_equal(const json_node *a, const json_node *b)
{
    return json_equal(a, b);
}
