/* Replies that are written without libmicrohttpd. Each is its connection's last. */
#ifndef DAEMON_HTTP_RAW_REPLY_H
#define DAEMON_HTTP_RAW_REPLY_H

#include "base/text.h"
#include "base/writer.h"
#include "daemon/http/reply_head.h"

/* The status line and the headers, and the blank line that ends them. */
void raw_reply_write_head(writer *out, const reply_head *head);

/* Sends as much as the socket takes at once. A reply to HEAD gives only the body's length. */
void raw_reply_send(int socket, const reply_head *head, text_span body, bool is_to_head);

#endif
