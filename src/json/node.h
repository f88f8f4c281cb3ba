/*
 * JSON values in memory: parsing them, and looking inside them in a way that never fails.
 *
 * Nodes live in the arena that the thread is inside, and are never freed one by one. Every function
 * here takes NULL, for a value that is missing, and a node of the wrong kind, so calls can be
 * chained. To check a value and tell its user what is wrong with it, use field.h.
 */
#ifndef JSON_NODE_H
#define JSON_NODE_H

#include "base/text.h"

/* Opaque outside this folder. */
typedef struct json_t json_node;

typedef enum node_kind {
    NODE_MISSING,
    NODE_NULL,
    NODE_BOOLEAN,
    NODE_NUMBER,
    NODE_TEXT,
    NODE_LIST,
    NODE_OBJECT
} node_kind;

/*
 * Parses any JSON value into the arena that the thread is inside. A byte-order mark is skipped, and
 * duplicate keys are refused. NULL on failure, with the line and column in the problem.
 */
json_node *parse_json(const char *text, size_t length, problem *error);

/* Likewise the first value of a text that comes in pieces. `used` is where that value ends. */
json_node *parse_json_start(text_source pieces, size_t *used, problem *error);

node_kind node_kind_of(const json_node *node);

static inline bool node_is(const json_node *node, node_kind kind)
{
    return node_kind_of(node) == kind;
}

/* NULL if there is none. */
json_node *node_member(const json_node *object, const char *key);
json_node *node_member_by_span(const json_node *object, text_span key);
json_node *node_element(const json_node *list, size_t index);

/* Each is 0 for a node of another kind. */
size_t node_member_count(const json_node *object);
size_t node_element_count(const json_node *list);

/* For a node of another kind, these give NULL, an empty span, 0 and false. */
const char *node_text(const json_node *node);
text_span node_span(const json_node *node);
double node_number(const json_node *node);
bool node_is_true(const json_node *node);

/* False, with the result left as it is, unless the node is a whole number. 3.0 is one. */
bool node_as_integer(const json_node *node, int64_t *result);

/* A member's value, or the fallback if it is missing or of another kind. */
const char *member_text(const json_node *object, const char *key, const char *fallback);
double member_number(const json_node *object, const char *key, double fallback);
int64_t member_integer(const json_node *object, const char *key, int64_t fallback);

/* Compares contents, to any depth. The order of members does not count. False if one is NULL. */
bool nodes_equal(const json_node *a, const json_node *b);

#endif
