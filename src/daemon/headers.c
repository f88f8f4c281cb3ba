#include "daemon/headers.h"

#include <stdlib.h>
#include <strings.h>

#define HEADER(text, member, once)                                                                 \
    {                                                                                              \
        text, sizeof(text) - 1, offsetof(request_headers, member), once                            \
    }

static const struct {
    const char *name;
    size_t length, offset;
    bool is_single;
} known_headers[] = {
    HEADER("Host", host, true),
    HEADER("Content-Length", content_length, true),
    HEADER("Transfer-Encoding", transfer_encoding, true),
    HEADER("Content-Encoding", content_encoding, false),
    HEADER("Origin", origin, false),
    HEADER("Accept-Encoding", accept_encoding, false),
    HEADER("Authorization", authorization, true),
    HEADER("If-Match", if_match, true),
    HEADER("If-None-Match", if_none_match, false),
    HEADER("Last-Event-ID", last_event_id, false),
};

static bool refuse(exchange *request, const char *header, const char *why)
{
    request->has_failed = true;
    return problem_set(request->error, PROBLEM_BAD_REQUEST, NULL, "the header %.60s %s", header,
                       why);
}

static bool take_header(exchange *request, const char *name, size_t length, const char *value)
{
    if (length == 0 || strcspn(name, " \t\r") != length)
        return refuse(request, name, "has a space in its name, or no name");
    /* libmicrohttpd 0.9 joins a folded line to a copy of the name, which then follows the value. */
    if (value[0] && (uintptr_t)value < (uintptr_t)name)
        return refuse(request, name, "is folded over lines; send it on one");
    for (size_t i = 0; i < COUNT_OF(known_headers); i++) {
        if (known_headers[i].length != length || strcasecmp(known_headers[i].name, name) != 0)
            continue;
        const char **kept = (const char **)((char *)&request->headers + known_headers[i].offset);
        if (*kept && known_headers[i].is_single)
            return refuse(request, name, "is given twice; send it once");
        *kept = value;
    }
    return true;
}

static enum MHD_Result on_header(void *context, enum MHD_ValueKind kind, const char *name,
                                 size_t name_length, const char *value, size_t value_length)
{
    (void)kind, (void)value_length;
    return take_header(context, name, name_length, value ? value : "") ? MHD_YES : MHD_NO;
}

bool headers_read(exchange *request, const char *version)
{
    MHD_get_connection_values_n(request->peer->connection, MHD_HEADER_KIND, on_header, request);
    if (request->has_failed)
        return false;
    const request_headers *headers = &request->headers;
    bool is_old = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
    const char *length = headers->content_length;
    if (!headers->host && !is_old)
        return refuse(request, "Host", "is missing; HTTP/1.1 needs it");
    if (length && (length[0] == '\0' || length[strspn(length, "0123456789")] != '\0'))
        return refuse(request, "Content-Length", "must be a plain number");
    if (!headers->transfer_encoding)
        return true;
    if (length)
        return refuse(request, "Transfer-Encoding", "cannot go with Content-Length; send one");
    return (!is_old && strcasecmp(headers->transfer_encoding, "chunked") == 0) ||
           refuse(request, "Transfer-Encoding", "can only be \"chunked\", in HTTP/1.1");
}

static bool is_named(const char *host, size_t length, const char *name)
{
    return strncasecmp(host, name, length) == 0 && (name[length] == '\0' || name[length] == ':');
}

/* DNS rebinding needs a name that its author controls: not an address, and not localhost. */
static bool is_host_served(const char *host, const text_list *allowed)
{
    static const char local_suffix[] = ".localhost";
    const size_t suffix_length = sizeof local_suffix - 1;
    size_t length = strcspn(host, ":");
    if (host[0] == '[' || strspn(host, "0123456789.") == length)
        return true;
    length -= host[length - 1] == '.';
    if (is_named(host, length, "localhost") ||
        (length > suffix_length &&
         is_named(host + length - suffix_length, suffix_length, local_suffix)))
        return true;
    for (size_t i = 0; i < allowed->count; i++)
        if (is_named(host, length, allowed->items[i]))
            return true;
    return false;
}

bool host_name_check(const char *name, problem *error)
{
    return !strpbrk(name, "/*, \t") ||
           problem_set(
               error, PROBLEM_BAD_VALUE, NULL,
               "expected one name such as maps.example, with no scheme or *; not \"%.100s\"", name);
}

bool headers_admit(exchange *request)
{
    const request_headers *headers = &request->headers;
    const text_list *allowed = &request->shared->config->hosts;
    if ((request->peer->is_on_loopback || allowed->count > 0) && headers->host &&
        !is_host_served(headers->host, allowed))
        return problem_set(request->error, PROBLEM_UNKNOWN_HOST, NULL,
                           "the host \"%.100s\" is not served; ask for localhost, or add the name "
                           "to the setting allow-host",
                           headers->host);
    return !headers->content_encoding || strcasecmp(headers->content_encoding, "identity") == 0 ||
           refuse(request, "Content-Encoding", "is not supported; send the body uncompressed");
}

bool headers_accept_gzip(const request_headers *headers)
{
    const char *gzip =
        headers->accept_encoding ? strcasestr(headers->accept_encoding, "gzip") : NULL;
    if (!gzip)
        return false;
    const char *after = gzip + strcspn(gzip, ",=");
    return *after != '=' || strtod(after + 1, NULL) > 0;
}
