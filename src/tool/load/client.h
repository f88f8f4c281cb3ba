/* Talking to the daemon under test. Any failure exits. */
#ifndef TOOL_LOAD_CLIENT_H
#define TOOL_LOAD_CLIENT_H

#include "base/arena.h"

#include "base/writer.h"
#include <curl/curl.h>
#include <jansson.h>

/* The caller sets the first three. Text lives until client_close. */
typedef struct client {
    const char *unix_socket; /* may be NULL */
    const char *token;       /* or a map's key; may be NULL */
    double timeout;          /* seconds for one request */

    char *origin;   /* such as "http://localhost:8066" */
    char *map_path; /* such as "/v1/maps/demo" */
    struct curl_slist *headers;
} client;

/*
 * The URL is a map's, or the daemon's; then the map is `map_name` or, if that is NULL, the only
 * one. Called inside an arena.
 */
void client_open(client *daemon, const char *url, const char *map_name);
void client_close(client *daemon);

/* A handle that appends each reply's body to `reply`. */
CURL *client_handle(const client *daemon, writer *reply);

/* A POST if there is a body, and else a GET. The body must outlive the transfer. */
void client_aim(CURL *handle, const char *url, const char *body);

/* One request, whose reply is parsed into the thread's arena. `below` follows the map's path. */
json_t *client_ask(const client *daemon, const char *below, const char *body);

/* Like asprintf. The caller frees the result. */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
