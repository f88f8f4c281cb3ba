/* Answers each connection past the limit with a 503, which the main thread writes to its socket. */
#include "daemon/http/transport/refusal.h"

#include "daemon/http/cors.h"
#include "daemon/http/failure.h"
#include "daemon/http/raw_reply.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>

#define REQUEST_WAIT (250 * MILLISECOND)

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
static bool asks_for_stream(const http_server *server, const char *head)
{
    if (!starts_with(head, "GET "))
        return false;
    const char *start = head + strlen("GET ");
    char target[VALUE_MAX];
    snprintf(target, sizeof target, "%.*s", (int)strcspn(start, "? \r\n"), start);
    return server->handler->is_stream_target(target);
}

static void answer(const http_server *server, int socket, const char *head)
{
    char accept[VALUE_MAX];
    char origin[VALUE_MAX];
    copy_header(head, "\nAccept:", accept);
    copy_header(head, "\nOrigin:", origin);
    problem error;
    problem_set(&error, PROBLEM_OVERLOADED, NULL,
                "too many connections are open; try again shortly, or raise the setting "
                "max-connections and the limit on open files");
    writer body = {0};
    reply_head reply = {0};
    failure_write(&reply, &body, &error, asks_for_stream(server, head) ? accept : NULL);
    head_add(&reply, "Cache-Control", "no-store");
    cors_add_headers(server, origin, false, &reply);
    if (!body.failed)
        raw_reply_send(socket, &reply, (text_span){body.data, body.length},
                       starts_with(head, "HEAD "));
    writer_free(&body);
}

/* False if the client has sent nothing yet, and still has time. */
static bool try_to_answer(refusals *all, struct unanswered refused, nanoseconds now)
{
    char head[HEAD_MAX];
    ssize_t length = recv(refused.socket, head, sizeof head - 1, MSG_DONTWAIT);
    if (length < 0 && errno == EAGAIN && now < refused.deadline)
        return false;
    head[length > 0 ? length : 0] = '\0';
    answer(all->server, refused.socket, head);
    linger_on(&all->answered, refused.socket);
    return true;
}

/* Time in the kernel's backlog counts, so that a crowd of silent clients is not served in turn. */
void refusals_add(refusals *all, int socket)
{
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    nanoseconds now = clock_now();
    struct unanswered refused = {socket,
                                 now - info.tcpi_last_data_recv * MILLISECOND + REQUEST_WAIT};
    if (!try_to_answer(all, refused, now))
        all->waiting[all->count++] = refused;
}

size_t refusals_watch(const refusals *all, struct pollfd *watched)
{
    for (size_t i = 0; i < all->count; i++)
        watched[i] = (struct pollfd){.fd = all->waiting[i].socket, .events = POLLIN};
    return all->count + linger_watch(&all->answered, &watched[all->count]);
}

void refusals_answer(refusals *all, nanoseconds now)
{
    linger_drain(&all->answered, now);
    for (size_t i = all->count; i-- > 0;)
        if (try_to_answer(all, all->waiting[i], now))
            all->waiting[i] = all->waiting[--all->count];
}

void refusals_close(refusals *all)
{
    while (all->count > 0)
        try_to_answer(all, all->waiting[--all->count], INT64_MAX);
    linger_close(&all->answered);
}
