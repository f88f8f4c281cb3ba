#include "daemon/server.h"

#include "daemon/http/transport/event_loop.h"
#include "daemon/http/transport/refusal.h"
#include "daemon/service/store_call.h"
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
        return config->max_connections;
    descriptors.rlim_cur = descriptors.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &descriptors) != 0)
        getrlimit(RLIMIT_NOFILE, &descriptors);
    int64_t limit = descriptors.rlim_cur > INT32_MAX ? INT32_MAX : (int64_t)descriptors.rlim_cur;
    int64_t reserved = 24 + REFUSALS_WATCHED_MAX + config->threads * (5 + LINGERING_MAX);
    int64_t spare = limit - (reserved < limit / 2 ? reserved : limit / 2);
    if (spare >= config->max_connections)
        return config->max_connections;
    log_info("the limit on open files allows %" PRId64 " connections; ulimit -n raises it", spare);
    return spare;
}

/* Left alone, glibc raises both limits after a large request, and each thread then hoards. */
static void limit_hoarding(void)
{
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

static bool start_loops(server *shared)
{
    size_t count = (size_t)shared->config->threads;
    shared->loops = calloc(count, sizeof(loop *));
    for (; shared->loops && shared->loop_count < count; shared->loop_count++)
        if (!(shared->loops[shared->loop_count] = loop_start(shared)))
            return false;
    return shared->loops != NULL;
}

bool server_start(server *shared, problem *error)
{
    const settings *config = shared->config;
    limit_hoarding();
    shared->max_connections = allowed_connections(config);
    shared->request_memory.limit = (size_t)config->request_memory;
    if (!stored_open(shared, error))
        return false;
    shared->workers = pool_start((pool_options){.name = "worker",
                                                .threads = (size_t)config->workers,
                                                .max_queue = (size_t)config->max_queue,
                                                .memory = &shared->request_memory,
                                                .gives_way = true});
    shared->indexes = indexer_start((size_t)config->index_memory);
    return (shared->workers && shared->indexes && start_loops(shared)) ||
           problem_set(error, PROBLEM_OVERLOADED, NULL,
                       "cannot start the threads; lower --threads, or raise the limits on memory, "
                       "processes and open files");
}

void server_stop(server *shared)
{
    shared->stopping = true;
    for (size_t i = 0; i < shared->loop_count; i++)
        loop_wake(shared->loops[i]);
    for (size_t i = 0; i < shared->loop_count; i++)
        loop_join(shared->loops[i]);
    /* A worker may still be waking a loop that has stopped. */
    pool_stop(shared->workers);
    stored_close(shared);
    indexer_stop(shared->indexes);
    for (size_t i = 0; i < shared->loop_count; i++)
        loop_free(shared->loops[i]);
    free(shared->loops);
}

bool server_is_pressed(server *shared)
{
    const memory_quota *memory = &shared->request_memory;
    return shared->connections >= shared->max_connections - shared->max_connections / 10 ||
           memory->used > memory->limit / 2;
}
