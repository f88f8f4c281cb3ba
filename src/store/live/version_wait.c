/* The thread that holds reads back until their map reaches a version, or their time is up. */
#include "store/live/state.h"

#include <inttypes.h>

/* A listener may come from a replica that is ahead of this one. */
static int64_t wanted_version(const live_request *request)
{
    const live_listener *listener = request->listener;
    bool is_further = listener && listener->has_version && listener->version > request->min_version;
    return is_further ? listener->version : request->min_version;
}

static void serve(live_store *store, live_request *request)
{
    bool is_worth_asking;
    if (request->action == LIVE_READ)
        request->result = live_find(store, request->name, &request->credentials,
                                    request->min_version, &is_worth_asking);
    if (request->result)
        request_finish(store, request, true);
    else
        committer_take_request(store, request);
}

static void refuse(live_store *store, live_request *request, int64_t version)
{
    if (version == 0)
        live_unknown_map(&request->error, request->name);
    else
        problem_set(&request->error, PROBLEM_BEHIND, "min_version",
                    "the map is at version %" PRId64 " here, and did not reach %" PRId64
                    " within a second; try again",
                    version, request->min_version);
    request_finish(store, request, false);
}

/* False if the request is to go on waiting. */
static bool try_to_answer(live_store *store, live_request *request, nanoseconds now)
{
    int64_t version = directory_version(store, request->name, &request->credentials);
    if (version < wanted_version(request) && now < request->deadline)
        return false;
    if (version > 0 && version >= request->min_version)
        serve(store, request);
    else
        refuse(store, request, version);
    return true;
}

static void answer_those_due(live_store *store, struct request_queue *queue)
{
    struct request_queue left = STAILQ_HEAD_INITIALIZER(left);
    nanoseconds now = clock_now();
    for (live_request *request; (request = STAILQ_FIRST(queue));) {
        STAILQ_REMOVE_HEAD(queue, link);
        if (!try_to_answer(store, request, now))
            STAILQ_INSERT_TAIL(&left, request, link);
    }
    STAILQ_CONCAT(queue, &left);
}

/* Sleeps until there is something to look at. False when it is time to stop. */
static bool await_change(version_waiter *waiter, struct request_queue *queue)
{
    const live_request *oldest = STAILQ_FIRST(queue);
    pthread_mutex_lock(&waiter->lock);
    if (waiter->is_running && STAILQ_EMPTY(&waiter->arrivals) && !(oldest && waiter->has_changes)) {
        waiter->has_requests = oldest != NULL;
        if (oldest)
            pthread_cond_clockwait(
                &waiter->changed, &waiter->lock, CLOCK_MONOTONIC,
                &(struct timespec){oldest->deadline / SECOND, oldest->deadline % SECOND});
        else
            pthread_cond_wait(&waiter->changed, &waiter->lock);
    }
    STAILQ_CONCAT(queue, &waiter->arrivals);
    waiter->has_changes = false;
    bool is_running = waiter->is_running;
    pthread_mutex_unlock(&waiter->lock);
    return is_running;
}

static void *run_waiter(void *context)
{
    version_waiter *waiter = context;
    struct request_queue queue = STAILQ_HEAD_INITIALIZER(queue);
    while (await_change(waiter, &queue)) {
        bool is_busy = !STAILQ_EMPTY(&queue);
        answer_those_due(waiter->store, &queue);
        /* Each pass looks at every request, so a pause keeps many from using a whole core. */
        if (is_busy)
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    }
    return NULL;
}

bool version_waiter_start(version_waiter *waiter, live_store *store)
{
    *waiter = (version_waiter){.store = store,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER,
                               .arrivals = STAILQ_HEAD_INITIALIZER(waiter->arrivals),
                               .is_running = true};
    if (pthread_create(&waiter->thread, NULL, run_waiter, waiter) != 0)
        waiter->is_running = false;
    return waiter->is_running;
}

void version_waiter_add(version_waiter *waiter, live_request *request)
{
    nanoseconds now = clock_now();
    request->deadline = now + LIVE_VERSION_WAIT;
    if (try_to_answer(waiter->store, request, now))
        return;
    pthread_mutex_lock(&waiter->lock);
    STAILQ_INSERT_TAIL(&waiter->arrivals, request, link);
    pthread_cond_signal(&waiter->changed);
    pthread_mutex_unlock(&waiter->lock);
}

void version_waiter_notify(version_waiter *waiter)
{
    pthread_mutex_lock(&waiter->lock);
    waiter->has_changes = true;
    if (waiter->has_requests)
        pthread_cond_signal(&waiter->changed);
    pthread_mutex_unlock(&waiter->lock);
}

void version_waiter_stop(version_waiter *waiter)
{
    if (!waiter->is_running)
        return;
    pthread_mutex_lock(&waiter->lock);
    waiter->is_running = false;
    pthread_cond_signal(&waiter->changed);
    pthread_mutex_unlock(&waiter->lock);
    pthread_join(waiter->thread, NULL);
}
