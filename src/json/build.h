/*
 * Makes and changes JSON nodes, for code that needs a tree. Code that only needs JSON text should
 * use write.h, which is much faster.
 *
 * Nodes go into the arena that the thread is inside, and one node may be put in many places. A node
 * that could not be allocated is NULL, and whatever is given that NULL fails too. So a nested
 * expression needs one check, at the outside.
 */
#ifndef JSON_BUILD_H
#define JSON_BUILD_H

#include "json/node.h"

json_node *new_null(void);
json_node *new_boolean(bool value);
json_node *new_integer(int64_t value);
json_node *new_real(double value);

/* These copy the text. It is not checked, and must be valid UTF-8 if it will be written out. */
json_node *new_text(const char *text);
json_node *new_text_from_span(text_span text);

json_node *new_list(void);
json_node *new_object(void);

typedef struct node_pair {
    const char *key;
    json_node *value;
} node_pair;

json_node *new_list_of(json_node *const *elements, size_t count);
json_node *new_object_of(const node_pair *members, size_t count);

/* For example, OBJECT_OF({"type", new_text("array")}, {"enum", LIST_OF(first, second)}). */
#define LIST_OF(...)                                                                               \
    new_list_of((json_node *[]){__VA_ARGS__}, COUNT_OF(((json_node *[]){__VA_ARGS__})))
#define OBJECT_OF(...)                                                                             \
    new_object_of((node_pair[]){__VA_ARGS__}, COUNT_OF(((node_pair[]){__VA_ARGS__})))

/* These give false when out of memory. A member replaces any that has the same key. */
bool node_put(json_node *object, const char *key, json_node *value);
bool node_put_by_span(json_node *object, text_span key, json_node *value);
bool node_put_all(json_node *object, json_node *members);
bool node_append(json_node *list, json_node *value);
bool node_append_all(json_node *list, json_node *elements);

/* Removes a member and gives its value; NULL if there is none. */
json_node *node_take(json_node *object, const char *key);

#endif
