/* Says whether the daemon can answer, and whether its store is available. */
#include "daemon/routes/health.h"

#include "daemon/http/reply.h"
#include "daemon/service/request.h"

void serve_health(exchange *http)
{
    live_store *store = service_of(http->server)->store;
    if (store && !live_check_fresh(store, http->error)) {
        reply_problem(http);
        return;
    }
    writer *out = &http->peer->home->out;
    write_open(out, '{');
    write_key(out, "status");
    write_string(out, "ok");
    if (store) {
        write_key(out, "store");
        write_string(out, live_measure(store).is_available ? "ok" : "unavailable");
    }
    write_close(out, '}');
    writer_finish(out);
    reply_written(http);
}
