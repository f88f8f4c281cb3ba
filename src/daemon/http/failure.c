/* Writes a problem as JSON, either alone or as a comment in an event stream. */
#include "daemon/http/failure.h"

#include "json/problem_details.h"

#include <microhttpd.h>

failure_head failure_write(writer *out, const problem *error, const char *stream_accept)
{
    unsigned status = problem_code_status(error->code);
    failure_head head = {status, "application/problem+json",
                         status == MHD_HTTP_SERVICE_UNAVAILABLE};
    if (head.is_temporary && stream_accept && strcasestr(stream_accept, EVENT_STREAM_TYPE)) {
        head.status = MHD_HTTP_OK;
        head.content_type = EVENT_STREAM_TYPE;
        /* No blank line follows, since by the standard that would clear the client's last id. */
        write_format(out, "retry: 1000\n: ");
    }
    problem_write(out, error);
    writer_finish(out);
    return head;
}
