/* Replies that are written without libmicrohttpd. Each is its connection's last. */
#ifndef DAEMON_HTTP_RAW_REPLY_H
#define DAEMON_HTTP_RAW_REPLY_H

#include "daemon/http/exchange.h"

/* The status line and the response's headers, without the blank line that ends them. */
void raw_reply_write_head(writer *out, unsigned status, struct MHD_Response *response);

/* Sends the exchange's `queued` reply, whose body must be at hand and small. */
void raw_reply_send(const exchange *request);

#endif
