#include "daemon/indexer.h"

#include "store/clock.h"
#include "store/pool.h"

#include <stdio.h>
#include <stdlib.h>

/* One at a time, with no backlog: the maps that are asked most often get their turn first. */
struct indexer {
    thread_pool *thread;
    hexmap_index_meter *meter;
    size_t max_bytes;
    atomic_bool busy, stopping;
    task build;
    edition *wanted;
    hexmap_id profile;
    char resting_name[MAP_NAME_MAX + 1];
    nanoseconds resting_until;
};

static size_t spare_bytes(const indexer *builder)
{
    size_t used = indexer_bytes(builder);
    return used < builder->max_bytes ? builder->max_bytes - used : 0;
}

/* Once only the indexer holds an edition, nobody will query it again. */
static bool is_superseded(const indexer *builder)
{
    return builder->wanted->references == 1;
}

/* The later versions of a stored map inherit its index, even one that is still being built. */
static bool is_pointless(void *context)
{
    indexer *builder = context;
    return builder->stopping || (is_superseded(builder) && !builder->wanted->is_stored);
}

/* Edits that keep making steps cheaper spoil each index, and must not keep a core busy. */
static void rest_if_edited(indexer *builder, nanoseconds started)
{
    const int64_t rest_per_work = 9;
    if (!is_superseded(builder) || !builder->wanted->is_stored)
        return;
    nanoseconds now = clock_now();
    snprintf(builder->resting_name, sizeof builder->resting_name, "%s", builder->wanted->name);
    builder->resting_until = now + rest_per_work * (now - started);
}

static void build(task *self, workspace *space)
{
    indexer *builder = CONTAINER_OF(self, indexer, build);
    const hexmap_map *map = builder->wanted->map;
    /* Half of what is left, so that one large map leaves room for the others. */
    size_t share = spare_bytes(builder) / 2;
    size_t least = hexmap_index_least_size(map);
    nanoseconds started = clock_now();
    hexmap_scratch_set_interrupt(space->scratch, is_pointless, builder);
    hexmap_index_build(map, builder->profile, share > least ? share : least, builder->meter,
                       space->scratch);
    rest_if_edited(builder, started);
    edition_release(builder->wanted);
    builder->busy = false;
}

indexer *indexer_start(size_t max_bytes)
{
    indexer *builder = calloc(1, sizeof *builder);
    if (!builder)
        return NULL;
    builder->max_bytes = max_bytes;
    builder->build.run = build;
    builder->meter = hexmap_index_meter_new();
    builder->thread = pool_start((pool_options){"indexer", .threads = 1, .gives_way = true});
    if (builder->meter && builder->thread)
        return builder;
    indexer_stop(builder);
    return NULL;
}

void indexer_stop(indexer *builder)
{
    if (!builder)
        return;
    builder->stopping = true;
    pool_stop(builder->thread);
    hexmap_index_meter_release(builder->meter);
    free(builder);
}

void indexer_request(indexer *builder, edition *wanted, hexmap_id profile)
{
    if (builder->busy || hexmap_index_least_size(wanted->map) > spare_bytes(builder) ||
        atomic_exchange(&builder->busy, true))
        return;
    if (strcmp(wanted->name, builder->resting_name) == 0 && clock_now() < builder->resting_until) {
        builder->busy = false;
        return;
    }
    builder->wanted = edition_retain(wanted);
    builder->profile = profile;
    pool_submit(builder->thread, &builder->build);
}

size_t indexer_bytes(const indexer *builder)
{
    return hexmap_index_meter_bytes(builder->meter);
}
