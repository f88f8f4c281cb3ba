#include "daemon/http/exchange.h"

#include "daemon/http/reply.h"
#include "daemon/http/transport/event_loop.h"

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

static void resume_on_loop(task *mail, workspace *space)
{
    (void)space;
    MHD_resume_connection(CONTAINER_OF(mail, client, mail)->connection);
}

void exchange_resume(exchange *request)
{
    client *peer = request->peer;
    peer->mail.run = resume_on_loop;
    loop_post(peer->home, &peer->mail);
}

/* The worker may finish first, but its mail is not read until this step has returned. */
void exchange_offload(exchange *request, void (*run)(task *work, workspace *space),
                      exchange_step *next)
{
    request->work.run = run;
    if (pool_submit(request->shared->workers, &request->work)) {
        exchange_suspend(request, next);
        return;
    }
    problem_set(request->error, PROBLEM_OVERLOADED, NULL,
                "too many heavy requests are waiting; try again shortly, or raise the setting "
                "max-queue");
    reply_problem(request);
}

bool unescape(char *text)
{
    size_t length = MHD_http_unescape(text);
    return length == strlen(text);
}
