#include "daemon/http/failure.h"

#include "json/problem_details.h"
#include <microhttpd.h>

bool retry_suits(const problem *error, const char *accept)
{
    return problem_code_status(error->code) == MHD_HTTP_SERVICE_UNAVAILABLE && accept &&
           strcasestr(accept, EVENT_STREAM_TYPE);
}

/* No blank line follows, since by the standard that would clear the client's last event id. */
void write_failure(writer *out, const problem *error, bool is_stream)
{
    if (is_stream)
        write_format(out, "retry: 1000\n: ");
    problem_write(out, error);
    writer_finish(out);
}

const char *failure_type(bool is_stream)
{
    return is_stream ? EVENT_STREAM_TYPE : "application/problem+json";
}
