/* Reads the bearer token or key from a request. */
#include "daemon/service/access.h"

#include <strings.h>

/* Digests are compared, so that the time taken tells nothing of a secret, not even its length. */
live_credentials access_credentials(const api_request *request)
{
    static const char scheme[] = "Bearer ";
    const char *header = request->http.headers.authorization;
    live_credentials credentials = {0};
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0) {
        text_span secret =
            span_trimmed((text_span){header + strlen(scheme), strlen(header) - strlen(scheme)});
        credentials = live_credentials_of_key(secret.start, secret.length);
        credentials.has_token =
            tokens_include(&request_service(request)->tokens, credentials.key_digest);
    }
    const char *key =
        MHD_lookup_connection_value(request->http.peer->connection, MHD_GET_ARGUMENT_KIND, "key");
    return key && !credentials.has_token ? live_credentials_of_key(key, strlen(key)) : credentials;
}
