/* Writes a response's head as HTTP/1.1 text, for sending straight to a socket. */
#include "daemon/http/raw_reply.h"

#include <sys/socket.h>
#include <time.h>

static enum MHD_Result write_header(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    if (strcmp(name, "Connection") != 0)
        write_format(context, "%s: %s\r\n", name, value);
    return MHD_YES;
}

void raw_reply_write_head(writer *out, unsigned status, struct MHD_Response *response)
{
    char date[64];
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S GMT",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    write_format(out, "HTTP/1.1 %u %s\r\nDate: %s\r\nConnection: close\r\n", status,
                 MHD_get_reason_phrase_for(status), date);
    MHD_get_response_headers(response, write_header, out);
}

void raw_reply_send(const exchange *request)
{
    const queued_reply *reply = &request->queued;
    writer out = {0};
    raw_reply_write_head(&out, reply->status, reply->response);
    if (reply->size > 0)
        write_format(&out, "Content-Length: %zu\r\n", reply->size);
    write_format(&out, "\r\n");
    if (reply->size > 0 && !exchange_is_head(request))
        write_bytes(&out, reply->body, reply->size);
    if (!out.failed)
        send(request->peer->socket, out.data, out.length, MSG_DONTWAIT | MSG_NOSIGNAL);
    writer_free(&out);
}
