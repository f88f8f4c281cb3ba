/*
 * Makes jansson's values. Each keeps the reference that it was made with, so jansson never destroys
 * one, and they all go with their arena.
 */
#include "json/build.h"

#include <jansson.h>

json_node *new_null(void)
{
    return json_null();
}

json_node *new_boolean(bool value)
{
    return json_boolean(value);
}

json_node *new_integer(int64_t value)
{
    return json_integer(value);
}

json_node *new_real(double value)
{
    return json_real(value);
}

json_node *new_text(const char *text)
{
    return json_string_nocheck(text);
}

json_node *new_text_from_span(text_span text)
{
    return json_stringn_nocheck(text.length > 0 ? text.start : "", text.length);
}

json_node *new_list(void)
{
    return json_array();
}

json_node *new_object(void)
{
    return json_object();
}

json_node *new_list_of(json_node *const *elements, size_t count)
{
    json_node *list = new_list();
    for (size_t i = 0; i < count; i++)
        if (!node_append(list, elements[i]))
            return NULL;
    return list;
}

json_node *new_object_of(const node_pair *members, size_t count)
{
    json_node *object = new_object();
    for (size_t i = 0; i < count; i++)
        if (!node_put(object, members[i].key, members[i].value))
            return NULL;
    return object;
}

bool node_put(json_node *object, const char *key, json_node *value)
{
    return json_object_set_nocheck(object, key, value) == 0;
}

bool node_put_by_span(json_node *object, text_span key, json_node *value)
{
    return json_object_setn_nocheck(object, key.start, key.length, value) == 0;
}

bool node_put_all(json_node *object, json_node *members)
{
    return json_object_update(object, members) == 0;
}

bool node_append(json_node *list, json_node *value)
{
    return json_array_append(list, value) == 0;
}

bool node_append_all(json_node *list, json_node *elements)
{
    return json_array_extend(list, elements) == 0;
}

json_node *node_take(json_node *object, const char *key)
{
    json_node *value = json_incref(node_member(object, key));
    json_object_del(object, key);
    return value;
}
