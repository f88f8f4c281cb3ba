/* The table of routes. */
#ifndef DAEMON_ROUTES_ROUTES_H
#define DAEMON_ROUTES_ROUTES_H

#include "daemon/routes/reading.h"

typedef struct route {
    const char *pattern; /* in which * is a map's name, and ? a query's */
    unsigned methods;
    const char *label; /* for the metrics; NULL to use the query's name */
    exchange_step *serve;
    reader *read;             /* what reading_serve runs */
    const char *content_type; /* NULL for JSON */

    /* May be NULL. Called before the body is read, to refuse the request or to raise its limit. */
    bool (*admit)(exchange *request);
} route;

http_method method_named(const char *name);

/* Sets the request's route, label, query and map's name, or its problem. */
bool route_choose(exchange *request);

typedef struct method_list {
    char text[64];
} method_list;

/* Every method that the route's path takes, for an Allow header. */
method_list route_methods(const route *any);

/* Labels number the routes and the queries, from 0 for anything else. NULL for one not in use. */
const char *route_label_name(size_t label);
bool route_label_is_write(size_t label);

#endif
