/* Loading a stored map when it is first asked for. */
#include "store/live/state.h"

#include <stdlib.h>

enum {
    READ_ATTEMPTS = 3
};

typedef struct loading {
    chore errand;
    entry *map;
    stored_map stored;
    base *origin;
    edition *made;
    backlog behind;
} loading;

static void build(chore *self)
{
    loading *job = (loading *)self;
    if (base_unpack(job->origin, &self->error))
        job->made = replay(job->map->name, &job->stored, job->origin->map,
                           job->stored.snapshot_version, &job->behind, &self->error);
    self->ok = job->made != NULL;
}

/* What was once accepted and cannot be read now is not the reader's fault. */
static void blame_store(problem *error)
{
    if (problem_code_status(error->code) >= 500)
        return;
    problem cause = *error;
    problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                "the stored map is damaged (%.800s); replace it, or restore a backup",
                cause.detail);
}

static void conclude(live_store *store, loading *job)
{
    entry *map = job->map;
    map->is_loading = false;
    if (job->errand.ok) {
        STAILQ_CONCAT(&store->ready, &map->parked);
    } else {
        blame_store(&job->errand.error);
        requests_fail(store, &map->parked, &job->errand.error);
    }
    patch_list_free(&job->stored.patches);
    base_release(&store->bases, job->origin);
    entry_release(map);
    free(job);
}

static void install(chore *self, live_store *store)
{
    loading *job = (loading *)self;
    entry *map = job->map;
    publication next = {.head = job->stored.head};
    if (self->ok) {
        base_mark_ready(&store->bases, job->origin);
        next = (publication){next.head, job->made, job->origin, &job->stored.patches, job->behind};
    }
    if (map->is_deleted) {
        edition_release(job->made);
    } else {
        directory_publish(store, map, next);
        job->origin = next.origin ? NULL : job->origin;
    }
    bool must_follow = map->is_stale && !map->is_deleted;
    map->is_stale = false;
    conclude(store, job);
    problem error;
    if (must_follow)
        follow(store, map, &error);
}

/* Succeeds with no origin if the map is gone, or if its snapshot has just been replaced. */
static bool read_once(live_store *store, loading *job)
{
    backend *database = store->database;
    problem *error = &job->errand.error;
    patch_list_free(&job->stored.patches);
    job->stored = (stored_map){0};
    if (!database->load(database, job->map->name, 0, &job->stored, error))
        return false;
    snapshot packed = {.digest = job->stored.snapshot_digest};
    if (job->stored.head.version == 0 || (job->origin = base_find(&store->bases, packed.digest)))
        return true;
    if (!database->read_snapshot(database, &packed, error)) {
        free(packed.bytes);
        return false;
    }
    return !packed.bytes || (job->origin = base_of_snapshot(&store->bases, packed)) ||
           problem_out_of_memory(error);
}

static bool read_stored(live_store *store, loading *job)
{
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        if (!read_once(store, job)) {
            store->has_lost_track = true;
            return false;
        }
        if (job->origin || job->stored.head.version == 0)
            return true;
    }
    return problem_set(&job->errand.error, PROBLEM_BAD_MAP, NULL, "its snapshot is missing");
}

void load_then(live_store *store, entry *map, live_request *request)
{
    /* What is read now would be out of date as soon as the group is committed. */
    struct request_queue *queue = map->slot ? &store->ready : &map->parked;
    if (request)
        STAILQ_INSERT_TAIL(queue, request, link);
    if (map->is_loading || map->slot)
        return;
    loading *job = calloc(1, sizeof *job);
    if (!job) {
        problem error;
        problem_out_of_memory(&error);
        requests_fail(store, &map->parked, &error);
        return;
    }
    *job = (loading){.errand = {.run = build, .finish = install}, .map = entry_retain(map)};
    map->is_loading = true;
    job->errand.ok = read_stored(store, job);
    if (job->origin) {
        chore_assign(store, store->loader, &job->errand);
        return;
    }
    if (job->errand.ok)
        directory_remove(store, map);
    conclude(store, job);
}
