/* Sets the process's limits, and starts the store, the workers, the indexer and the event loops. */
#include "daemon/server.h"

#include "daemon/http/transport/event_loop.h"
#include "daemon/http/transport/refusal.h"
#include "daemon/routes/metrics.h"
#include "daemon/routes/routes.h"
#include "daemon/system/log.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Connections never take the last descriptors, which reloads, the store and the loops need. */
static int64_t allowed_connections(const settings *config)
{
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0)
        return config->http.max_connections;
    descriptors.rlim_cur = descriptors.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &descriptors) != 0)
        getrlimit(RLIMIT_NOFILE, &descriptors);
    int64_t limit = descriptors.rlim_cur > INT32_MAX ? INT32_MAX : (int64_t)descriptors.rlim_cur;
    int64_t reserved = 24 + REFUSALS_WATCHED_MAX + config->http.threads * (5 + LINGERING_MAX);
    int64_t spare = limit - (reserved < limit / 2 ? reserved : limit / 2);
    if (spare >= config->http.max_connections)
        return config->http.max_connections;
    log_info("the limit on open files allows %" PRId64 " connections; ulimit -n raises it", spare);
    return spare;
}

/* Left alone, glibc raises both after a large request, and each thread keeps what it frees. */
static void limit_malloc_caching(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

bool server_start(service *shared, problem *error)
{
    const settings *config = shared->config;
    limit_malloc_caching();
    shared->http.options = &config->http;
    shared->http.handler = &routes_handler;
    shared->http.max_connections = allowed_connections(config);
    shared->http.memory.limit = (size_t)config->request_memory;
    if (!service_open_store(shared, error))
        return false;
    shared->http.workers = pool_start((pool_options){.name = "worker",
                                                     .threads = (size_t)config->workers,
                                                     .max_queue = (size_t)config->max_queue,
                                                     .quota = &shared->http.memory,
                                                     .gives_way = true});
    shared->indexes = indexer_start((size_t)config->index_memory);
    shared->counts = calloc((size_t)config->http.threads, sizeof(loop_counts));
    return (shared->http.workers && shared->indexes && shared->counts &&
            loops_start(&shared->http)) ||
           problem_set(error, PROBLEM_OVERLOADED, NULL,
                       "cannot start the threads; lower --threads, or raise the limits on memory, "
                       "processes and open files");
}

void server_stop(service *shared)
{
    loops_stop(&shared->http);
    /* A worker or the store may still wake a loop that has stopped, so the loops are freed last. */
    pool_stop(shared->http.workers);
    if (shared->store)
        live_close(shared->store);
    indexer_stop(shared->indexes);
    loops_free(&shared->http);
    free(shared->counts);
}
