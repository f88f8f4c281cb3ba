/* One row in the table of routes. */
#ifndef DAEMON_ROUTES_ROUTE_H
#define DAEMON_ROUTES_ROUTE_H

#include "daemon/service/parameters.h"

/* Writes the reply to the job's writer, or sets its problem. Any thread may be the one to call. */
typedef bool reader(api_request *request, query_job *job, const parameters *given);

typedef enum route_scope {
    AT_ROOT,
    UNDER_MAP /* the pattern follows /v1/maps/NAME */
} route_scope;

typedef struct route {
    route_scope scope;
    const char *pattern; /* in which ? is a query's name, and + the rest of the path */
    unsigned methods;
    const char *label; /* for the metrics; NULL to use the query's name */
    exchange_step *serve;
    reader *read;             /* what reading_serve runs */
    const char *content_type; /* NULL for JSON */

    /* May be NULL. Called before the body is read, to refuse the request or to raise its limit. */
    bool (*admit)(api_request *request);
} route;

#endif
