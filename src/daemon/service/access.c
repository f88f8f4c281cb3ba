/* Reads the bearer token or key from a request. */
#include "daemon/service/access.h"

#include <strings.h>

/* Digests are compared, so that the time taken tells nothing of a secret, not even its length. */
live_pass access_pass(const api_request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request->http.headers.authorization;
    live_pass pass = {0};
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0) {
        text_span secret =
            span_trimmed((text_span){header + strlen(scheme), strlen(header) - strlen(scheme)});
        pass = live_pass_of_key(secret.start, secret.length);
        pass.has_token = tokens_include(&request_service(request)->tokens, pass.key_digest);
    }
    const char *key =
        MHD_lookup_connection_value(request->http.peer->connection, MHD_GET_ARGUMENT_KIND, "key");
    return key && !pass.has_token ? live_pass_of_key(key, strlen(key)) : pass;
}
