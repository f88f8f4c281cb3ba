/*
 * Loading a stored map when it is asked for: its snapshot, with the later patches replayed. A map
 * that is loaded already, and is far behind the database, needs only the patches.
 */
#include "store/live/state.h"
#include "store/snapshot/snapshot.h"

#include "json/problem_details.h"
#include <stdlib.h>

enum {
    READ_ATTEMPTS = 3
};

typedef struct load_job {
    job common;
    stored_map stored;

    /* What to replay the patches on: the loaded map, a cached snapshot, or one to be unpacked. */
    bool is_catching_up;
    cached_snapshot *origin;
    packed_map content;
    int64_t start_version;

    map_version *made;
    backlog replayed;
} load_job;

/* Succeeds with no content if the map is gone, or if its snapshot has just been replaced. */
static bool read_once(load_job *load)
{
    live_store *store = load->common.store;
    backend *database = store->database;
    const entry *map = load->common.pinned;
    problem *error = &load->common.error;
    stored_map *stored = &load->stored;
    patch_list_free(&stored->patches);
    *stored = (stored_map){0};
    load->start_version = load->is_catching_up ? map->head.version : 0;
    if (!database->load(database, map->name, load->start_version, stored, error))
        return false;
    if (stored->head.version == 0 || stored->is_damaged)
        return true;
    if (load->is_catching_up) {
        load->is_catching_up = patches_reach_head(&map->head, stored);
        load->content.map = load->is_catching_up ? hexmap_map_retain(map->current->map) : NULL;
        return true;
    }
    load->start_version = stored->snapshot_version;
    load->content.packed.digest = stored->snapshot_digest;
    load->origin = snapshot_cache_find_digest(&store->snapshots, stored->snapshot_digest);
    if (!load->origin)
        return database->read_snapshot(database, &load->content.packed, error);
    load->content.map = hexmap_map_retain(load->origin->content.map);
    return true;
}

static bool read_stored(job *self)
{
    load_job *load = (load_job *)self;
    live_store *store = self->store;
    /* Each of a queue of loads would otherwise wait for a database that does not answer. */
    if (store->database->watch && store->needs_resync)
        return problem_set(&self->error, PROBLEM_STORE_UNAVAILABLE, NULL,
                           "the database cannot be reached; try again");
    load->is_catching_up = self->pinned->current != NULL;
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        if (!read_once(load)) {
            load->stored.head = (map_head){0};
            store->needs_resync = true;
            return false;
        }
        if (load->stored.is_damaged)
            return problem_set(&self->error, PROBLEM_BAD_MAP, NULL,
                               "a part of it is unreadable, or does not match its checksum");
        self->ok = load->stored.head.version == 0;
        if (self->ok || load->content.map || load->content.packed.bytes)
            return !self->ok;
    }
    return problem_set(&self->error, PROBLEM_BAD_MAP, NULL, "its snapshot is missing");
}

static void build(job *self, arena *memory)
{
    (void)memory; /* Loading is exempt from the quota on requests' memory. */
    load_job *load = (load_job *)self;
    packed_map *content = &load->content;
    if (!content->map)
        content->map = snapshot_unpack(&content->packed, &content->text_length, &self->error);
    if (content->map)
        load->made = replay(self->pinned->name, &load->stored, content->map, load->start_version,
                            NO_WORK_LIMIT, &load->replayed, &self->error);
    self->ok = load->made != NULL;
}

static bool publish_loaded(load_job *load, entry *map)
{
    live_store *store = load->common.store;
    publication next = {load->stored.head, load->made, &load->stored.patches, load->replayed};
    if (!load->is_catching_up && !load->origin &&
        !(load->origin = snapshot_cache_add(&store->snapshots, &load->content, NULL)))
        return problem_out_of_memory(&load->common.error);
    if (load->is_catching_up)
        directory_advance(store, map, next);
    else
        directory_replace(store, map, next, load->origin);
    compact_if_due(store, map);
    return true;
}

static void publish(load_job *load, entry *map)
{
    job *self = &load->common;
    bool has_read_head = load->stored.head.version > 0;
    /* Another replica may have renewed the map since its head was read. */
    if (same_version(&map->head, &load->stored.head) &&
        map->head.modified > load->stored.head.modified)
        load->stored.head.modified = map->head.modified;
    if (load->made)
        self->ok = publish_loaded(load, map);
    if (self->ok && !has_read_head)
        directory_remove(self->store, map);
    else if (!self->ok && has_read_head)
        directory_replace(self->store, map, (publication){.head = load->stored.head}, NULL);
}

/* A stored map was valid when it was written, so a 4xx from loading it means damage. */
static void report_as_damaged(problem *error)
{
    if (problem_code_status(error->code) >= 500)
        return;
    problem cause = *error;
    problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                "the stored map is damaged (%.800s); replace it, or restore a backup",
                cause.detail);
}

/* Fails the parked requests that needed the load. A PUT or DELETE does not, so it stays. */
static void fail_parked(job *self, entry *map)
{
    struct request_queue failed = STAILQ_HEAD_INITIALIZER(failed);
    struct request_queue spared = STAILQ_HEAD_INITIALIZER(spared);
    for (live_request *request; (request = STAILQ_FIRST(&map->parked));) {
        STAILQ_REMOVE_HEAD(&map->parked, link);
        STAILQ_INSERT_TAIL(request->has_awaited_load ? &failed : &spared, request, link);
    }
    STAILQ_CONCAT(&map->parked, &spared);
    report_as_damaged(&self->error);
    requests_fail(self->store, &failed, &self->error);
}

static void finish(job *self)
{
    load_job *load = (load_job *)self;
    entry *map = self->pinned;
    if (!map->is_deleted)
        publish(load, map);
    if (!self->ok)
        fail_parked(self, map);
    entry_end_busy(self->store, map);
    map_version_release(load->made);
    patch_list_free(&load->stored.patches);
    packed_map_free(&load->content);
    cached_snapshot_release(&self->store->snapshots, load->origin);
    free(load);
}

void load_then(live_store *store, entry *map, live_request *request)
{
    if (request) {
        request->has_awaited_load = true;
        STAILQ_INSERT_TAIL(&map->parked, request, link);
    }
    if (map->is_busy)
        return;
    load_job *load = malloc(sizeof *load);
    if (!load) {
        problem error;
        problem_out_of_memory(&error);
        requests_fail(store, &map->parked, &error);
        store->needs_resync = true;
        return;
    }
    *load = (load_job){
        .common = {.start = read_stored, .run = build, .finish = finish, .store = store}};
    map->is_busy = true;
    map->is_following = map->current != NULL;
    job_pin(&load->common, map);
    job_submit(&load->common, job_queue_for(map->head.hex_count), NULL);
}

void entry_end_busy(live_store *store, entry *map)
{
    /* They have waited longest, and go first. */
    STAILQ_CONCAT(&map->parked, &store->ready);
    STAILQ_CONCAT(&store->ready, &map->parked);
    bool must_follow = map->is_stale && !map->is_deleted;
    map->is_busy = map->is_following = map->is_stale = false;
    problem error;
    if (must_follow)
        follow(store, map, &error);
}
