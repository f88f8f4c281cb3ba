/* Suspends and resumes exchanges, and reads the small parts of a request line. */
#include "daemon/http/exchange.h"

void client_drop(client *peer)
{
    shutdown(peer->socket, SHUT_RDWR);
    peer->phase = CLIENT_DROPPED;
}

void exchange_suspend(exchange *request, exchange_step *next)
{
    request->next = next;
    MHD_suspend_connection(request->peer->connection);
}

static void resume_on_loop(task *resumption, workspace *space)
{
    (void)space;
    MHD_resume_connection(CONTAINER_OF(resumption, client, resumption)->connection);
}

void exchange_resume(exchange *request)
{
    client *peer = request->peer;
    peer->resumption.run = resume_on_loop;
    loop_post(peer->home, &peer->resumption);
}

void exchange_sleep(exchange *request, exchange_step *next)
{
    client *peer = request->peer;
    exchange_suspend(request, next);
    peer->since = clock_now();
    TAILQ_INSERT_TAIL(&peer->home->sleeping, peer, sleep_link);
}

/* The worker may finish first, but the loop reads its inbox only after this step. */
bool exchange_offload(exchange *request, void (*run)(task *work, workspace *space),
                      exchange_step *next)
{
    request->work.run = run;
    if (!pool_submit(request->server->workers, &request->work))
        return false;
    exchange_suspend(request, next);
    return true;
}

static const struct {
    const char *name;
    http_method method;
} methods[] = {
    {"GET", METHOD_GET},         {"POST", METHOD_POST},   {"HEAD", METHOD_GET},
    {"PUT", METHOD_PUT},         {"PATCH", METHOD_PATCH}, {"DELETE", METHOD_DELETE},
    {"OPTIONS", METHOD_OPTIONS},
};

http_method method_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].method;
    return METHOD_OTHER;
}

method_list method_names(unsigned set)
{
    method_list list = {""};
    char *end = list.text;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (set & methods[i].method)
            end = stpcpy(stpcpy(end, end == list.text ? "" : ", "), methods[i].name);
    return list;
}

bool unescape(char *text)
{
    size_t length = MHD_http_unescape(text);
    return length == strlen(text);
}
