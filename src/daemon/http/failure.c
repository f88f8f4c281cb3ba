/* Writes a problem as JSON, either alone or as a comment in an event stream. */
#include "daemon/http/failure.h"

#include "json/problem_details.h"

#include <microhttpd.h>

void failure_write(reply_head *head, writer *body, const problem *error, const char *stream_accept)
{
    unsigned status = problem_code_status(error->code);
    bool is_temporary = status == MHD_HTTP_SERVICE_UNAVAILABLE;
    bool is_stream = is_temporary && stream_accept && strcasestr(stream_accept, EVENT_STREAM_TYPE);
    head->status = is_stream ? MHD_HTTP_OK : status;
    head_add(head, "Content-Type", is_stream ? EVENT_STREAM_TYPE : "application/problem+json");
    if (is_temporary)
        head_add(head, "Retry-After", "1");
    if (status == MHD_HTTP_UNAUTHORIZED)
        head_add(head, "WWW-Authenticate", "Bearer");
    /* No blank line follows, since by the standard that would clear the client's last id. */
    if (is_stream)
        write_format(body, "retry: 1000\n: ");
    problem_write(body, error);
    writer_finish(body);
}
