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
        request->result =
            live_find(store, request->name, &request->pass, request->min_version, &is_worth_asking);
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
static bool settle(live_store *store, live_request *request, nanoseconds now)
{
    int64_t version = directory_version(store, request->name, &request->pass);
    if (version < wanted_version(request) && now < request->deadline)
        return false;
    if (version > 0 && version >= request->min_version)
        serve(store, request);
    else
        refuse(store, request, version);
    return true;
}

static void settle_all(live_store *store, struct request_queue *queue)
{
    struct request_queue left = STAILQ_HEAD_INITIALIZER(left);
    nanoseconds now = clock_now();
    for (live_request *request; (request = STAILQ_FIRST(queue));) {
        STAILQ_REMOVE_HEAD(queue, link);
        if (!settle(store, request, now))
            STAILQ_INSERT_TAIL(&left, request, link);
    }
    STAILQ_CONCAT(queue, &left);
}

/* Sleeps until there is something to look at. False when it is time to stop. */
static bool await_change(waiting_room *room, struct request_queue *queue)
{
    const live_request *oldest = STAILQ_FIRST(queue);
    pthread_mutex_lock(&room->lock);
    if (room->is_running && STAILQ_EMPTY(&room->arrivals) && !(oldest && room->has_news)) {
        room->is_occupied = oldest != NULL;
        if (oldest)
            pthread_cond_clockwait(
                &room->changed, &room->lock, CLOCK_MONOTONIC,
                &(struct timespec){oldest->deadline / SECOND, oldest->deadline % SECOND});
        else
            pthread_cond_wait(&room->changed, &room->lock);
    }
    STAILQ_CONCAT(queue, &room->arrivals);
    room->has_news = false;
    bool is_running = room->is_running;
    pthread_mutex_unlock(&room->lock);
    return is_running;
}

static void *attend(void *context)
{
    waiting_room *room = context;
    struct request_queue queue = STAILQ_HEAD_INITIALIZER(queue);
    while (await_change(room, &queue)) {
        bool is_busy = !STAILQ_EMPTY(&queue);
        settle_all(room->store, &queue);
        /* Each pass looks at every request, so a crowd must not keep a core spinning. */
        if (is_busy)
            nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    }
    return NULL;
}

bool waiting_start(waiting_room *room, live_store *store)
{
    *room = (waiting_room){.store = store,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER,
                           .arrivals = STAILQ_HEAD_INITIALIZER(room->arrivals),
                           .is_running = true};
    if (pthread_create(&room->thread, NULL, attend, room) != 0)
        room->is_running = false;
    return room->is_running;
}

void waiting_admit(waiting_room *room, live_request *request)
{
    nanoseconds now = clock_now();
    request->deadline = now + LIVE_VERSION_WAIT;
    if (settle(room->store, request, now))
        return;
    pthread_mutex_lock(&room->lock);
    STAILQ_INSERT_TAIL(&room->arrivals, request, link);
    pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
}

void waiting_notify(waiting_room *room)
{
    pthread_mutex_lock(&room->lock);
    room->has_news = true;
    if (room->is_occupied)
        pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
}

void waiting_stop(waiting_room *room)
{
    if (!room->is_running)
        return;
    pthread_mutex_lock(&room->lock);
    room->is_running = false;
    pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
    pthread_join(room->thread, NULL);
}
