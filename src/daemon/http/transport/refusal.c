#include "daemon/http/transport/refusal.h"

#include "base/text.h"
#include "daemon/http/cors.h"
#include "daemon/http/failure.h"

#include <errno.h>
#include <fnmatch.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#define PATIENCE (250 * MILLISECOND)

enum {
    HEAD_MAX = 8192,
    VALUE_MAX = 512
};

/* Empty if there is no such header. `start` is a line break, the name and a colon. */
static void copy_header(const char *head, const char *start, char value[VALUE_MAX])
{
    const char *line = strcasestr(head, start);
    const char *text = line ? line + strlen(start) : "";
    text += strspn(text, " \t");
    snprintf(value, VALUE_MAX, "%.*s", (int)strcspn(text, "\r\n"), text);
}

/* Any other request, a write above all, would take the stream's status 200 for success. */
static bool asks_for_events(const char *head)
{
    if (!starts_with(head, "GET "))
        return false;
    const char *target = head + strlen("GET ");
    char path[VALUE_MAX];
    snprintf(path, sizeof path, "%.*s", (int)strcspn(target, "? \r\n"), target);
    return fnmatch("*/v1/maps/?*/events", path, 0) == 0 ||
           fnmatch("*/v1/maps/?*/events/", path, 0) == 0;
}

static void answer(const settings *config, int socket, const char *head)
{
    char accept[VALUE_MAX];
    char origin[VALUE_MAX];
    copy_header(head, "\nAccept:", accept);
    copy_header(head, "\nOrigin:", origin);
    problem error;
    problem_set(&error, PROBLEM_OVERLOADED, NULL,
                "too many connections are open; try again shortly, or raise the setting "
                "max-connections and the limit on open files");
    bool is_stream = asks_for_events(head) && retry_suits(&error, accept);
    writer body = {0};
    write_failure(&body, &error, is_stream);
    const char *allowed = cors_allowed_origin(&config->cors, origin);
    char permission[2 * VALUE_MAX] = "";
    if (allowed)
        snprintf(permission, sizeof permission, "Access-Control-Allow-Origin: %s\r\n", allowed);
    if (!body.failed)
        dprintf(socket,
                "HTTP/1.1 %s\r\nContent-Type: %s\r\n%sCache-Control: no-store\r\nRetry-After: 1\r\n"
                "Connection: close\r\nContent-Length: %zu\r\n\r\n%.*s",
                is_stream ? "200 OK" : "503 Service Unavailable", failure_type(is_stream),
                permission, body.length, (int)body.length, body.data);
    writer_free(&body);
}

/* False if it is to go on waiting. */
static bool settle(refusals *all, struct unanswered refused, nanoseconds now)
{
    char head[HEAD_MAX];
    ssize_t length = recv(refused.socket, head, sizeof head - 1, MSG_DONTWAIT);
    if (length < 0 && errno == EAGAIN && now < refused.deadline)
        return false;
    head[length > 0 ? length : 0] = '\0';
    answer(all->config, refused.socket, head);
    linger_on(&all->answered, refused.socket);
    return true;
}

/* Time in the kernel's backlog counts, so that a crowd of silent clients is not served in turn. */
void refusals_add(refusals *all, int socket)
{
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    nanoseconds now = clock_now();
    struct unanswered refused = {socket, now - info.tcpi_last_data_recv * MILLISECOND + PATIENCE};
    if (!settle(all, refused, now))
        all->waiting[all->count++] = refused;
}

size_t refusals_watch(const refusals *all, struct pollfd *watched)
{
    for (size_t i = 0; i < all->count; i++)
        watched[i] = (struct pollfd){.fd = all->waiting[i].socket, .events = POLLIN};
    return all->count + linger_watch(&all->answered, &watched[all->count]);
}

void refusals_tend(refusals *all, nanoseconds now)
{
    linger_drain(&all->answered, now);
    for (size_t i = all->count; i-- > 0;)
        if (settle(all, all->waiting[i], now))
            all->waiting[i] = all->waiting[--all->count];
}

void refusals_close(refusals *all)
{
    while (all->count > 0)
        settle(all, all->waiting[--all->count], INT64_MAX);
    linger_close(&all->answered);
}
