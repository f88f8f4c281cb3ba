/*
 * The committer is the thread that owns the back end. In each round it catches up with other
 * replicas, gathers a group of writes and expiries and commits it, unloads maps, and starts jobs.
 */
#include "store/live/state.h"

#include <poll.h>
#include <sys/eventfd.h>

#define LONGEST_GATHERING (3 * MILLISECOND)

/* Called with the inbox's lock held, and releases it. */
static void wake_if_due(live_store *store)
{
    bool is_due = ++store->inbox_count >= store->wake_at && store->wake_at > 0;
    if (is_due)
        store->wake_at = 0;
    pthread_mutex_unlock(&store->inbox_lock);
    if (is_due)
        eventfd_write(store->wake_descriptor, 1);
}

void committer_take_request(live_store *store, live_request *request)
{
    pthread_mutex_lock(&store->inbox_lock);
    STAILQ_INSERT_TAIL(&store->inbox, request, link);
    wake_if_due(store);
}

void committer_take_job(live_store *store, job *done)
{
    pthread_mutex_lock(&store->inbox_lock);
    STAILQ_INSERT_TAIL(&store->jobs_done, done, link);
    wake_if_due(store);
}

/* Sleeps until `count` requests or jobs have come, `descriptor` is readable, or time is up. */
static void sleep_for_inbox(live_store *store, size_t count, int descriptor, nanoseconds duration)
{
    pthread_mutex_lock(&store->inbox_lock);
    bool must_sleep = store->inbox_count < count && duration > 0;
    store->wake_at = must_sleep ? count : 0;
    pthread_mutex_unlock(&store->inbox_lock);
    if (!must_sleep)
        return;
    struct pollfd watched[] = {{store->wake_descriptor, POLLIN, 0}, {descriptor, POLLIN, 0}};
    ppoll(watched, COUNT_OF(watched), &(struct timespec){duration / SECOND, duration % SECOND},
          NULL);
    eventfd_t ignored;
    if (watched[0].revents)
        eventfd_read(store->wake_descriptor, &ignored);
}

/* False when it is time to stop. */
static bool empty_inbox(live_store *store)
{
    struct job_list done = STAILQ_HEAD_INITIALIZER(done);
    pthread_mutex_lock(&store->inbox_lock);
    STAILQ_CONCAT(&store->ready, &store->inbox);
    STAILQ_CONCAT(&done, &store->jobs_done);
    store->inbox_count = store->wake_at = 0;
    store->is_stopping = !store->is_running;
    pthread_mutex_unlock(&store->inbox_lock);

    for (job *next; (next = STAILQ_FIRST(&done));) {
        STAILQ_REMOVE_HEAD(&done, link);
        job_finish(next);
    }
    return !store->is_stopping || store->open_jobs > 0;
}

/* `outage` is NULL unless the database is known to be down. */
static void serve_read(live_store *store, live_request *request, const problem *outage)
{
    entry *map = directory_find(store, request->name);
    bool is_open = map && may_read(&request->credentials, &map->head);
    bool is_expired = is_open && has_expired(store, map);
    /* During an outage, another replica may have renewed a map that seems to have expired. */
    if (!is_open || (is_expired && !outage)) {
        request_finish(store, request, live_unknown_map(&request->error, request->name));
    } else if (map->current && !is_expired) {
        request->result = map_version_retain(map->current);
        if (request->action == LIVE_LISTEN)
            listener_attach(store, map, request->listener, request->credentials);
        request_finish(store, request, true);
    } else if (outage) {
        request->error = *outage;
        request_finish(store, request, false);
    } else {
        load_then(store, map, request);
    }
}

static void serve_ready(live_store *store, const problem *outage)
{
    struct request_queue round = STAILQ_HEAD_INITIALIZER(round);
    STAILQ_CONCAT(&round, &store->ready);
    for (live_request *request; (request = STAILQ_FIRST(&round));) {
        STAILQ_REMOVE_HEAD(&round, link);
        if (!is_write(request)) {
            serve_read(store, request, outage);
        } else if (outage) {
            request->error = *outage;
            request_finish(store, request, false);
        } else {
            group_add(store, request);
        }
    }
}

typedef struct schedule {
    nanoseconds next_listing;
    nanoseconds next_reclaim; /* 0 if nothing has been written since the last */

    /*
     * Writers that have just been answered tend to write again. Unless the next commit waits a
     * little for them, they split into two groups that alternate, and each group needs its own
     * sync.
     */
    size_t expected_writes;
    nanoseconds gathering_time;
} schedule;

/* Gives whether other replicas have changed something. */
static bool await_work(live_store *store, const schedule *plan)
{
    backend *database = store->database;
    bool has_changes = false;
    int descriptor = database->watch ? database->watch(database, &has_changes) : -1;
    if (plan->expected_writes > 1)
        sleep_for_inbox(store, plan->expected_writes, -1, plan->gathering_time);
    if (has_changes || !STAILQ_EMPTY(&store->ready))
        return has_changes;
    nanoseconds now = clock_now(), sweep = expiry_next_sweep(store);
    nanoseconds routine = database->watch ? plan->next_listing : now + SECOND;
    sleep_for_inbox(store, 1, descriptor, (sweep < routine ? sweep : routine) - now);
    return false;
}

/* Reads other replicas' changes, so that a write is checked against all that came before it. */
static bool sync_with_database(live_store *store, schedule *plan, bool has_changes, problem *error)
{
    bool is_due = has_changes || !STAILQ_EMPTY(&store->ready) || clock_now() >= plan->next_listing;
    if (!(store->database->watch ? is_due : store->has_conflicted))
        return store->database->read_clock || expiry_read_clock(store, error);
    store->has_conflicted = false;
    bool ok = record_availability(store, catch_up(store, error) && expiry_read_clock(store, error),
                                  error);
    plan->next_listing = clock_now() + SECOND;
    return ok;
}

static void commit_or_reclaim_space(live_store *store, schedule *plan)
{
    nanoseconds now = clock_now();
    if (expiry_sweep(store))
        plan->next_reclaim = now + SECOND;
    size_t committed = group_commit(store);
    plan->expected_writes = 0;
    if (committed > 0) {
        nanoseconds half = (clock_now() - now) / 2;
        plan->gathering_time = half < LONGEST_GATHERING ? half : LONGEST_GATHERING;
        plan->expected_writes = store->open_writes + committed;
        plan->next_reclaim = now + SECOND;
    } else if (plan->next_reclaim > 0 && now >= plan->next_reclaim) {
        plan->next_reclaim = 0;
        if (store->database->reclaim_space)
            store->database->reclaim_space(store->database);
    }
}

static void *run(void *context)
{
    live_store *store = context;
    schedule plan = {0};
    for (bool has_changes = false; empty_inbox(store); has_changes = await_work(store, &plan)) {
        problem error;
        serve_ready(store, sync_with_database(store, &plan, has_changes, &error) ? NULL : &error);
        commit_or_reclaim_space(store, &plan);
        residency_trim(store);
        jobs_start(store);
    }
    return NULL;
}

bool committer_start(live_store *store)
{
    store->wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (store->wake_descriptor < 0)
        return false;
    store->is_running = true;
    if (pthread_create(&store->committer, NULL, run, store) != 0) {
        store->is_running = false;
        return false;
    }
    pthread_setname_np(store->committer, "committer");
    return true;
}

void committer_stop(live_store *store)
{
    if (!store->is_running)
        return;
    pthread_mutex_lock(&store->inbox_lock);
    store->is_running = false;
    wake_if_due(store);
    pthread_join(store->committer, NULL);
}
