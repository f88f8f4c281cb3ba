/* Writes a reply as HTTP/1.1 text, for sending straight to a socket. */
#include "daemon/http/raw_reply.h"

#include "base/number.h"

#include <microhttpd.h>
#include <sys/socket.h>
#include <time.h>

void raw_reply_write_head(writer *out, const reply_head *head)
{
    char date[64];
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    write_format(out, "HTTP/1.1 %u %s\r\nDate: %s\r\nConnection: close\r\n", head->status,
                 MHD_get_reason_phrase_for(head->status), date);
    for (size_t i = 0; i < head->count; i++)
        if (strcmp(head->headers[i].name, "Connection") != 0)
            write_format(out, "%s: %s\r\n", head->headers[i].name, head->headers[i].value);
    write_format(out, "\r\n");
}

void raw_reply_send(int socket, const reply_head *head, text_span body, bool is_to_head)
{
    char length[NUMBER_TEXT_MAX + 1];
    *put_integer(length, (int64_t)body.length) = '\0';
    reply_head whole = *head;
    if (body.length > 0)
        head_add(&whole, "Content-Length", length);
    writer out = {0};
    raw_reply_write_head(&out, &whole);
    struct iovec parts[] = {{out.data, out.length},
                            {(void *)body.start, is_to_head ? 0 : body.length}};
    if (!out.failed)
        sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)},
                MSG_DONTWAIT | MSG_NOSIGNAL);
    writer_free(&out);
}
