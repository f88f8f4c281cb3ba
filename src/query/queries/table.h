/* The list of all queries. To add one, declare it in this folder and list it in table.c. */
#ifndef QUERY_QUERIES_TABLE_H
#define QUERY_QUERIES_TABLE_H

#include "query/common/declaration.h"

/* Every query, in the order that the docs list them, then NULL. */
extern const query *const queries[];

enum {
    QUERIES_MAX = 32
};

/* NULL, with the nearest name in the problem, if there is none. */
const query *query_find(const char *name, problem *error);

/* Its place in `queries`, or -1. The name may be NULL. */
int query_index(const char *name);

#endif
