/*
 * Maps with a ttl wait in a red-black tree, in the order in which they expire. Each commit deletes
 * a few of those that are due, so other writes go on however many there are.
 *
 * Every replica does this, by the database's clock. A delete holds only if the map's version and
 * time of writing are as expected, so one replica succeeds, and none if the map has been written.
 */
#include "store/live/state.h"

/* The wait after a sweep that deleted nothing, as on a full disk or after a lost race. */
#define SWEEP_PAUSE (250 * MILLISECOND)

static int compare_expiries(const entry *left, const entry *right)
{
    nanoseconds first = left->head.modified + left->head.ttl;
    nanoseconds second = right->head.modified + right->head.ttl;
    if (first == second)
        return strcmp(left->name, right->name);
    return first < second ? -1 : 1;
}

/* NOLINTBEGIN: the library's code. */
RB_GENERATE_INTERNAL(expiry_tree, entry, expiry_link, compare_expiries,
                     __attribute__((unused)) static)
/* NOLINTEND */

void expiry_cancel(live_store *store, entry *map)
{
    if (map->head.ttl > 0)
        RB_REMOVE(expiry_tree, &store->expiring_maps, map);
}

void expiry_schedule(live_store *store, entry *map)
{
    if (map->head.ttl > 0)
        RB_INSERT(expiry_tree, &store->expiring_maps, map);
}

static nanoseconds local_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

/* This is Cristian's algorithm: the clock was read at some moment during the round trip. */
bool expiry_read_clock(live_store *store, problem *error)
{
    backend *database = store->database;
    nanoseconds asked = clock_now();
    if (asked < store->next_clock_reading)
        return true;
    nanoseconds reading = local_time();
    if (database->read_clock && !database->read_clock(database, &reading, error)) {
        store->needs_resync = true;
        return false;
    }
    nanoseconds answered = clock_now();
    store->clock_offset = reading - answered;
    store->clock_error = answered - asked;
    store->next_clock_reading = answered + SECOND;
    return true;
}

/* Writes take the latest time that it may be, and expiry the earliest, so no map goes early. */
nanoseconds time_of_write(const live_store *store, const map_head *head)
{
    nanoseconds now = clock_now() + store->clock_offset + store->clock_error;
    return now > head->modified ? now : head->modified + 1;
}

static bool has_timely_write(live_store *store, const entry *map)
{
    nanoseconds due = expiry_time(store, &map->head);
    bool found = false;
    pthread_mutex_lock(&store->inbox_lock);
    for (const live_request *write = TAILQ_FIRST(&store->writes_by_arrival);
         write && write->arrived < due && !found; write = TAILQ_NEXT(write, arrival_link))
        found = strcmp(write->name, map->name) == 0;
    pthread_mutex_unlock(&store->inbox_lock);
    return found;
}

/* A busy map never expires, since its job may be replaying a write that renewed it. */
bool has_expired(live_store *store, const entry *map)
{
    return is_overdue(store, &map->head) && !map->is_busy && !has_timely_write(store, map);
}

nanoseconds expiry_next_sweep(live_store *store)
{
    const entry *first = RB_MIN(expiry_tree, &store->expiring_maps);
    if (!first)
        return INT64_MAX;
    nanoseconds due = expiry_time(store, &first->head);
    return due > store->next_sweep ? due : store->next_sweep;
}

bool expiry_sweep(live_store *store)
{
    if (!RB_ROOT(&store->expiring_maps) || clock_now() < expiry_next_sweep(store))
        return false;
    /* Committing an expiry ends the pause. */
    store->next_sweep = clock_now() + SWEEP_PAUSE;
    if (store->is_stopping || (store->database->watch && store->needs_resync))
        return false;
    bool has_added = false;
    for (entry *map = RB_MIN(expiry_tree, &store->expiring_maps);
         map && is_overdue(store, &map->head); map = RB_NEXT(expiry_tree, NULL, map)) {
        if (map->slot || !has_expired(store, map))
            continue;
        if (!group_add_expiry(store, map))
            break;
        has_added = true;
    }
    return has_added;
}
