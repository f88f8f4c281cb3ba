/* An HTTP client for the daemon under test, built on libcurl. Any failure exits. */
#ifndef TOOL_LOAD_CLIENT_H
#define TOOL_LOAD_CLIENT_H

#include "base/problem.h"
#include "base/writer.h"
#include "json/node.h"

#include <curl/curl.h>

/* The caller sets the first three fields, and client_open sets the rest. */
typedef struct client {
    const char *unix_socket; /* may be NULL */
    const char *token;       /* or a map's key; may be NULL */
    double timeout;          /* seconds for one request */

    char *origin;   /* such as "http://localhost:8066" */
    char *map_path; /* such as "/v1/maps/demo" */
    struct curl_slist *headers;
} client;

/*
 * The URL is either a map's or the daemon's. With the daemon's, the map is `map_name` or, if that
 * is NULL, the daemon's only map. The thread must be inside an arena.
 */
void client_open(client *daemon, const char *url, const char *map_name);
void client_close(client *daemon);

/* Makes a handle that appends each reply's body to `reply`. */
CURL *client_handle(const client *daemon, writer *reply);

/* Sets up a POST if there is a body, and otherwise a GET. The body must outlive the transfer. */
void client_set_request(CURL *handle, const char *url, const char *body);

/* Sends a request to the map's path plus `subpath`. Parses the reply into the thread's arena. */
json_node *client_fetch(const client *daemon, const char *subpath, const char *body);

/* Like asprintf. The caller frees the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
