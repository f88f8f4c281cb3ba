/* Reads the token from its file, and the bearer token or key from a request. */
#include "daemon/service/access.h"

#include <ctype.h>
#include <errno.h>
#include <nettle/memops.h>
#include <stdio.h>
#include <strings.h>

enum {
    TOKEN_MIN = 16,
    TOKEN_MAX = 1024
};

static bool is_fit_token(text_span token)
{
    for (size_t i = 0; i < token.length; i++)
        if (!isgraph((unsigned char)token.start[i]))
            return false;
    return token.length >= TOKEN_MIN && token.length <= TOKEN_MAX;
}

bool access_read_token(service *shared, problem *error)
{
    const char *path = shared->config->token_file;
    if (!path)
        return true;
    char content[4 * TOKEN_MAX] = "";
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(content, 1, sizeof content, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return problem_set(error, PROBLEM_BAD_VALUE, NULL,
                           "%s: %s; --token-file takes a file that holds the token", path,
                           strerror(failure));
    text_span token = token_in_file((text_span){content, length});
    shared->token_digest = digest_of(token.start, token.length);
    return is_fit_token(token) ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL,
                       "%s: a token is one line of %d to %d visible ASCII characters, with no "
                       "spaces; make one with: head -c 24 /dev/urandom | base64",
                       path, TOKEN_MIN, TOKEN_MAX);
}

/* Digests are compared, so that the time taken tells nothing of a secret, not even its length. */
live_pass access_pass(const api_request *request)
{
    static const char scheme[] = "Bearer ";
    const service *shared = request_service(request);
    const char *header = request->http.headers.authorization;
    live_pass pass = {0};
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0) {
        text_span secret =
            span_trimmed((text_span){header + strlen(scheme), strlen(header) - strlen(scheme)});
        pass = live_pass_of_key(secret.start, secret.length);
        pass.has_token =
            shared->config->token_file &&
            memeql_sec(&pass.key_digest, &shared->token_digest, sizeof pass.key_digest);
    }
    const char *key =
        MHD_lookup_connection_value(request->http.peer->connection, MHD_GET_ARGUMENT_KIND, "key");
    return key && !pass.has_token ? live_pass_of_key(key, strlen(key)) : pass;
}
