/* Compaction: replacing a long run of patches with a snapshot, which is quicker to load. */
#include "store/live/state.h"

#include <stdlib.h>

/* Below this, a small map's snapshot is not worth its own commit. */
enum {
    LEAST_WORK = 128 * 1024
};

typedef struct compaction_job {
    job common;
    entry *map;

    /* The map as it was when the job started. */
    map_version *source;
    backlog covered;
    uint64_t origin_changes;

    packed_map content;
} compaction_job;

/* A snapshot is due once the patches cost as much to replay, which amortizes its cost. */
static bool is_due(const entry *map)
{
    return map->current && map->behind.work >= LEAST_WORK &&
           map->behind.work >= map->origin->content.text_length;
}

/* The map is pinned only from here, so that a queue of compactions holds no memory. */
static bool start(job *self)
{
    compaction_job *compacting = (compaction_job *)self;
    entry *map = compacting->map;
    if (!is_due(map))
        return false;
    job_pin(self, map);
    compacting->source = map_version_retain(map->current);
    compacting->covered = map->behind;
    compacting->origin_changes = map->origin_changes;
    return true;
}

static void pack(job *self, arena *memory)
{
    (void)memory;
    compaction_job *compacting = (compaction_job *)self;
    self->ok = packed_map_make(compacting->source->map, &compacting->content, &self->error);
}

static bool store_snapshot(compaction_job *compacting)
{
    live_store *store = compacting->common.store;
    problem *error = &compacting->common.error;
    int64_t version = compacting->source->version;
    int64_t replayable_from = history_start(&compacting->map->recent);
    /* After a new key there is no history to keep, but the newest patch always stays. */
    if (replayable_from == 0)
        replayable_from = compacting->map->head.version - 1;
    compaction wanted = {.name = compacting->map->name,
                         .key_digest = compacting->map->head.key_digest,
                         .content = &compacting->content.packed,
                         .version = version,
                         .forget_through = replayable_from < version ? replayable_from : version};
    bool stored = store->database->compact(store->database, &wanted, error);
    store->needs_resync |= !stored;
    return record_availability(store, stored, error);
}

static void install(compaction_job *compacting, entry *map)
{
    live_store *store = compacting->common.store;
    cached_snapshot *origin = NULL;
    /* If this replica is behind the database, the packed version may not be the stored one. */
    bool is_in_step = !map->is_stale && !(store->database->watch && store->needs_resync);
    if (compacting->common.ok && is_in_step && store_snapshot(compacting))
        origin = snapshot_cache_add(&store->snapshots, &compacting->content, compacting->source);
    if (origin)
        directory_rebase(store, map, origin, compacting->covered);
    else
        map->behind.work -= compacting->covered.work; /* to try again when as much has built up */
    cached_snapshot_release(&store->snapshots, origin);
}

static void finish(job *self)
{
    compaction_job *compacting = (compaction_job *)self;
    entry *map = compacting->map;
    map->is_compacting = false;
    if (compacting->source && map->origin_changes == compacting->origin_changes)
        install(compacting, map);
    compact_if_due(self->store, map);
    map_version_release(compacting->source);
    packed_map_free(&compacting->content);
    entry_release(map);
    free(compacting);
}

void compact_if_due(live_store *store, entry *map)
{
    compaction_job *compacting;
    if (map->is_compacting || !is_due(map) || !(compacting = malloc(sizeof *compacting)))
        return;
    *compacting =
        (compaction_job){.common = {.start = start, .run = pack, .finish = finish, .store = store},
                         entry_retain(map)};
    map->is_compacting = true;
    job_submit(&compacting->common, JOBS_OF_DOCUMENTS, NULL);
}
