/* libmicrohttpd's callbacks: a request's first line, its headers, its body and its end. */
#ifndef DAEMON_HTTP_TRANSPORT_RECEIVE_H
#define DAEMON_HTTP_TRANSPORT_RECEIVE_H

#include <microhttpd.h>

void *receive_first_line(void *context, const char *url, struct MHD_Connection *connection);

/* Leaves escapes as they are: undone so early, %2F would split a path and %00 would end it. */
size_t receive_escaped(void *context, struct MHD_Connection *connection, char *text);

enum MHD_Result receive_request(void *context, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *data,
                                size_t *size, void **attached);

void receive_end(void *context, struct MHD_Connection *connection, void **attached,
                 enum MHD_RequestTerminationCode why);

#endif
