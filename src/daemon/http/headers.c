/* Reads and checks request headers by the rules of RFC 9110 and RFC 9112. */
#include "daemon/http/headers.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#define HEADER(text, member, repeats)                                                              \
    {                                                                                              \
        text, sizeof(text) - 1, offsetof(request_headers, member), repeats                         \
    }

typedef enum repetition {
    REPEAT_REFUSED,
    REPEAT_REPLACES,
    REPEAT_CONTINUES_LIST
} repetition;

typedef struct known_header {
    const char *name;
    size_t length, offset;
    repetition repeats;
} known_header;

static const known_header known_headers[] = {
    HEADER("Host", host, REPEAT_REFUSED),
    HEADER("Content-Length", content_length, REPEAT_REFUSED),
    HEADER("Transfer-Encoding", transfer_encoding, REPEAT_REFUSED),
    HEADER("Content-Encoding", content_encoding, REPEAT_CONTINUES_LIST),
    HEADER("Origin", origin, REPEAT_REPLACES),
    HEADER("Accept-Encoding", accept_encoding, REPEAT_CONTINUES_LIST),
    HEADER("Authorization", authorization, REPEAT_REFUSED),
    HEADER("If-Match", if_match, REPEAT_CONTINUES_LIST),
    HEADER("If-None-Match", if_none_match, REPEAT_CONTINUES_LIST),
    HEADER("Last-Event-ID", last_event_id, REPEAT_REPLACES),
};

static const char **value_of(exchange *request, const known_header *which)
{
    return (const char **)((char *)&request->headers + which->offset);
}

/* In bytes, with the request line. */
static size_t size_of_headers(const exchange *request)
{
    return MHD_get_connection_info(request->peer->connection,
                                   MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)
        ->header_size;
}

static bool refuse(exchange *request, const char *header, const char *why)
{
    request->has_failed = true;
    return problem_set(request->error, PROBLEM_BAD_REQUEST, NULL, "the header %.60s %s", header,
                       why);
}

/* Makes room for join_lists. No list is longer than the lines that it came on. */
static bool expect_lists(exchange *request)
{
    if (!request->headers.joined)
        request->headers.joined = malloc(size_of_headers(request));
    request->has_failed = !request->headers.joined;
    return !request->has_failed || problem_out_of_memory(request->error);
}

static bool take_header(exchange *request, const char *name, size_t length, const char *value)
{
    if (length == 0 || strcspn(name, " \t\r") != length)
        return refuse(request, name, "has a space in its name, or no name");
    /* libmicrohttpd 0.9 joins a folded line to a copy of the name, which then follows the value. */
    if (value[0] && (uintptr_t)value < (uintptr_t)name)
        return refuse(request, name, "is folded over lines; send it on one");
    for (size_t i = 0; i < COUNT_OF(known_headers); i++) {
        const known_header *each = &known_headers[i];
        if (each->length != length || strcasecmp(each->name, name) != 0)
            continue;
        const char **kept = value_of(request, each);
        bool is_repeated = *kept != NULL;
        *kept = value;
        if (is_repeated && each->repeats == REPEAT_REFUSED)
            return refuse(request, name, "is given twice; send it once");
        return !is_repeated || each->repeats == REPEAT_REPLACES || expect_lists(request);
    }
    return true;
}

/*
 * libmicrohttpd 0.9 keeps white space at the end of a value, so it is cut off in its buffer. It has
 * already failed to recognise such a Transfer-Encoding, which must therefore stay unrecognised.
 */
static void trim_value(const char *name, const char *value, size_t length)
{
    while (length > 0 && (value[length - 1] == ' ' || value[length - 1] == '\t'))
        length--;
    if (value[length] != '\0' && strcasecmp(name, "Transfer-Encoding") != 0)
        ((char *)value)[length] = '\0';
}

static enum MHD_Result on_header(void *context, enum MHD_ValueKind kind, const char *name,
                                 size_t name_length, const char *value, size_t value_length)
{
    (void)kind;
    if (!value)
        value = "";
    trim_value(name, value, value_length);
    return take_header(context, name, name_length, value) ? MHD_YES : MHD_NO;
}

typedef struct joining {
    const char *name;
    char *end;
    size_t lines;
} joining;

static enum MHD_Result join_line(void *context, enum MHD_ValueKind kind, const char *name,
                                 const char *value)
{
    (void)kind;
    joining *list = context;
    if (strcasecmp(name, list->name) == 0)
        list->end = stpcpy(stpcpy(list->end, list->lines++ > 0 ? ", " : ""), value ? value : "");
    return MHD_YES;
}

/* Several lines of one name mean the same as one, with commas between (RFC 9110, section 5.3). */
static void join_lists(exchange *request)
{
    char *room = request->headers.joined;
    for (size_t i = 0; i < COUNT_OF(known_headers); i++) {
        const known_header *each = &known_headers[i];
        if (each->repeats != REPEAT_CONTINUES_LIST || !*value_of(request, each))
            continue;
        joining list = {each->name, room, 0};
        MHD_get_connection_values(request->peer->connection, MHD_HEADER_KIND, join_line, &list);
        *value_of(request, each) = room;
        room = list.end + 1;
    }
}

/* In a target such as http://localhost/v1/maps, the host overrides the header (RFC 9112, 3.2.2). */
static bool read_absolute_target(exchange *request)
{
    const char *target = request->path;
    if (strncasecmp(target, "http://", strlen("http://")) != 0 &&
        strncasecmp(target, "https://", strlen("https://")) != 0)
        return true;
    const char *host = strchr(target, '/') + strlen("//");
    size_t length = strcspn(host, "/");
    request->headers.host = host;
    request->path = host[length] ? host + length : "/";
    return (strcspn(host, ":/") > 0 && !memchr(host, '@', length)) ||
           problem_set(request->error, PROBLEM_BAD_REQUEST, NULL,
                       "the URL must have a host, and no user name; send only its path");
}

bool headers_read(exchange *request)
{
    MHD_get_connection_values_n(request->peer->connection, MHD_HEADER_KIND, on_header, request);
    if (request->has_failed)
        return false;
    if (request->headers.joined)
        join_lists(request);
    const request_headers *headers = &request->headers;
    bool is_old = strcmp(request->version, MHD_HTTP_VERSION_1_0) == 0;
    const char *length = headers->content_length;
    if (!headers->host && !is_old)
        return refuse(request, "Host", "is missing; HTTP/1.1 needs it");
    if (request->path[0] != '/' && !read_absolute_target(request))
        return false;
    if (length && (length[0] == '\0' || length[strspn(length, "0123456789")] != '\0'))
        return refuse(request, "Content-Length", "must be a plain number");
    if (!headers->transfer_encoding)
        return true;
    if (length)
        return refuse(request, "Transfer-Encoding", "cannot go with Content-Length; send one");
    return (!is_old && strcasecmp(headers->transfer_encoding, "chunked") == 0) ||
           refuse(request, "Transfer-Encoding",
                  "can only be \"chunked\", with no space after it, in HTTP/1.1");
}

bool headers_refuse_size(exchange *request)
{
    return problem_set(request->error, PROBLEM_OVER_LIMIT, NULL,
                       "the URL and headers leave no room in the limit of %zu bytes; send fewer, "
                       "or raise the setting max-header",
                       (size_t)request->server->options->max_header);
}

/* libmicrohttpd keeps a record of each header, parameter and cookie, and a copy of the cookies. */
bool headers_leave_room_for_body(exchange *request)
{
    const size_t record_size = 64, least_room = 128;
    struct MHD_Connection *connection = request->peer->connection;
    int records = 0;
    static const enum MHD_ValueKind kinds[] = {MHD_HEADER_KIND, MHD_GET_ARGUMENT_KIND,
                                               MHD_COOKIE_KIND};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        records += MHD_get_connection_values(connection, kinds[i], NULL, NULL);
    const char *cookies = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Cookie");
    size_t used =
        size_of_headers(request) + record_size * (size_t)records + (cookies ? strlen(cookies) : 0);
    return used + least_room <= (size_t)request->server->options->max_header ||
           headers_refuse_size(request);
}

static bool is_named(const char *host, size_t length, const char *name)
{
    return strncasecmp(host, name, length) == 0 && (name[length] == '\0' || name[length] == ':');
}

/* Addresses and localhost are safe, since DNS rebinding needs a name that the attacker owns. */
static bool is_host_served(const char *host, const text_list *allowed)
{
    static const char local_suffix[] = ".localhost";
    const size_t suffix_length = sizeof local_suffix - 1;
    size_t length = strcspn(host, ":/");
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
    const text_list *allowed = &request->server->options->hosts;
    if ((request->peer->is_on_loopback || allowed->count > 0) && headers->host &&
        !is_host_served(headers->host, allowed))
        return problem_set(request->error, PROBLEM_UNKNOWN_HOST, NULL,
                           "the host \"%.*s\" is not served; ask for localhost, or add the name "
                           "to the setting allow-host",
                           (int)MIN(strcspn(headers->host, "/"), 100), headers->host);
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
