/* Opens and closes the store, and admits and completes requests. */
#include "store/live/slow_patch.h"
#include "store/live/upload.h"

#include <stdlib.h>
#include <unistd.h>

/* How long a write is tried again while other replicas keep getting in first. */
#define RETRY_TIME (5 * SECOND)

static bool start_threads(live_store *store, problem *error)
{
    return (jobs_open(store) && committer_start(store)) ||
           problem_set(
               error, PROBLEM_OVERLOADED, NULL,
               "cannot start the store's threads; raise the limits on memory, tasks and files");
}

live_store *live_open(backend *database, const live_options *options, problem *error)
{
    live_store *store = malloc(sizeof *store);
    if (!store) {
        database->close(database);
        problem_out_of_memory(error);
        return NULL;
    }
    database->log = options->log;
    database->log_context = options->context;
    *store = (live_store){.options = *options,
                          .database = database,
                          .directory_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                          .figures.is_available = true,
                          .inbox_lock = PTHREAD_MUTEX_INITIALIZER,
                          .emptied = PTHREAD_COND_INITIALIZER,
                          .inbox = STAILQ_HEAD_INITIALIZER(store->inbox),
                          .jobs_done = STAILQ_HEAD_INITIALIZER(store->jobs_done),
                          .writes_by_arrival = TAILQ_HEAD_INITIALIZER(store->writes_by_arrival),
                          .wake_descriptor = -1,
                          .ready = STAILQ_HEAD_INITIALIZER(store->ready),
                          .group = group_new(),
                          .resident = TAILQ_HEAD_INITIALIZER(store->resident),
                          .memory.quota = options->request_memory,
                          .needs_resync = true};
    if (((store->group && version_waiter_start(&store->waiting, store)) ||
         problem_out_of_memory(error)) &&
        catch_up(store, error) && expiry_read_clock(store, error) && start_threads(store, error))
        return store;
    live_close(store);
    return NULL;
}

static void await_requests(live_store *store)
{
    pthread_mutex_lock(&store->inbox_lock);
    while (store->open_requests > 0)
        pthread_cond_wait(&store->emptied, &store->inbox_lock);
    pthread_mutex_unlock(&store->inbox_lock);
}

void live_close(live_store *store)
{
    await_requests(store);
    committer_stop(store);
    jobs_close(store);
    version_waiter_stop(&store->waiting);
    if (store->wake_descriptor >= 0)
        close(store->wake_descriptor);
    while (store->directory)
        directory_remove(store, table_first(store->directory));
    free(store->group);
    writer_free(&store->echo);
    arena_free(&store->memory);
    store->database->close(store->database);
    free(store);
}

static bool admit(live_store *store, live_request *request)
{
    pthread_mutex_lock(&store->inbox_lock);
    bool has_room = !is_write(request) || store->open_writes < store->options.max_writes;
    store->open_requests += has_room;
    if (has_room && is_write(request)) {
        store->open_writes++;
        request->arrived = clock_now();
        TAILQ_INSERT_TAIL(&store->writes_by_arrival, request, arrival_link);
    }
    pthread_mutex_unlock(&store->inbox_lock);
    return has_room || problem_set(&request->error, PROBLEM_OVERLOADED, NULL,
                                   "%zu writes are waiting already, and this one was not made; try "
                                   "again, or raise the setting max-writes",
                                   store->options.max_writes);
}

void live_submit(live_store *store, live_request *request)
{
    bool can_serve = is_write(request) || live_check_fresh(store, &request->error);
    if (!can_serve || !admit(store, request)) {
        request->done(request);
    } else if (is_write(request)) {
        request->deadline = request->arrived + RETRY_TIME;
        committer_take_request(store, request);
    } else {
        version_waiter_add(&store->waiting, request);
    }
}

void request_finish(live_store *store, live_request *request, bool ok)
{
    upload_free(store, request->upload);
    request->upload = NULL;
    slow_patch_discard(request);
    /* A writer that sends its next write on hearing of this one must find room for it. */
    if (is_write(request)) {
        pthread_mutex_lock(&store->inbox_lock);
        store->open_writes--;
        TAILQ_REMOVE(&store->writes_by_arrival, request, arrival_link);
        pthread_mutex_unlock(&store->inbox_lock);
    }
    request->ok = ok;
    request->done(request);
    pthread_mutex_lock(&store->inbox_lock);
    if (--store->open_requests == 0)
        pthread_cond_broadcast(&store->emptied);
    pthread_mutex_unlock(&store->inbox_lock);
}

void requests_fail(live_store *store, struct request_queue *queue, const problem *error)
{
    for (live_request *request; (request = STAILQ_FIRST(queue));) {
        STAILQ_REMOVE_HEAD(queue, link);
        map_version_release(request->result);
        request->result = NULL;
        request->error = *error;
        request_finish(store, request, false);
    }
}

bool record_availability(live_store *store, bool worked, const problem *error)
{
    if (worked == store->figures.is_available)
        return worked;
    pthread_rwlock_wrlock(&store->directory_lock);
    store->figures.is_available = worked;
    pthread_rwlock_unlock(&store->directory_lock);
    store->options.log(store->options.context, worked ? "the store works again" : error->detail);
    return worked;
}
