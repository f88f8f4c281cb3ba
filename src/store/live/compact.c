/* Replacing a long run of patches with a snapshot. */
#include "store/live/state.h"

#include <stdlib.h>

/* Below this, a small map's snapshot is not worth its own commit. */
enum {
    LEAST_WORK = 128 * 1024
};

typedef struct compacting {
    chore errand;
    entry *map;
    map_head head; /* these three are the map's, as it was when the chore began */
    backlog covered;
    uint64_t origins;
    base *content;
} compacting;

static void pack(chore *self)
{
    self->ok = base_pack(((compacting *)self)->content, &self->error);
}

static bool store_snapshot(live_store *store, compacting *job)
{
    int64_t replayable_from = history_start(&job->map->recent);
    compaction wanted = {.name = job->map->name,
                         .key_digest = job->head.key_digest,
                         .content = &job->content->packed,
                         .version = job->head.version,
                         .forget_through = replayable_from < job->head.version ? replayable_from
                                                                               : job->head.version};
    bool stored = store->database->compact(store->database, &wanted, &job->errand.error);
    store->has_lost_track |= !stored;
    return note_availability(store, stored, &job->errand.error);
}

static void finish(chore *self, live_store *store)
{
    compacting *job = (compacting *)self;
    entry *map = job->map;
    map->is_compacting = false;
    if (self->ok)
        base_mark_ready(&store->bases, job->content);
    bool still_applies = map->origins == job->origins;
    if (still_applies && self->ok && store_snapshot(store, job)) {
        directory_rebase(store, map, job->content, job->covered);
        compact_if_due(store, map);
    } else {
        /* After a failure, it is tried again when as much has built up anew. */
        map->behind.work -= still_applies ? job->covered.work : 0;
        base_release(&store->bases, job->content);
    }
    entry_release(map);
    free(job);
}

/* The work of a snapshot is spread over as much work in patches, whatever the map's size. */
void compact_if_due(live_store *store, entry *map)
{
    if (map->is_compacting || map->behind.work < LEAST_WORK ||
        map->behind.work < map->origin->text_length)
        return;
    compacting *job = malloc(sizeof *job);
    base *content = job ? base_of_map(&store->bases, map->current->map) : NULL;
    if (!content) {
        free(job);
        return;
    }
    *job = (compacting){.errand = {.run = pack, .finish = finish},
                        .map = entry_retain(map),
                        .head = map->head,
                        .covered = map->behind,
                        .origins = map->origins,
                        .content = content};
    map->is_compacting = true;
    chore_assign(store, store->packer, &job->errand);
}
