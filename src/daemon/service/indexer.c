/* Builds one index at a time on a thread of low priority, evicting idle ones to make room. */
#include "daemon/service/indexer.h"

#include "base/thread_pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#define TICK (100 * MILLISECOND) /* of the meter's clock */
#define IDLE_TIME (2 * SECOND)

/* There is no queue, so the maps that are queried most often tend to get their index first. */
struct indexer {
    thread_pool *thread;
    hexmap_index_meter *meter;
    hexmap_scratch *scratch;
    size_t max_bytes;
    atomic_bool busy, stopping;
    _Atomic(uint64_t) built;
    task build;
    map_version *wanted;
    hexmap_id profile;

    /* This map was edited during its last build, and gets no other for a while. */
    char resting_name[MAP_NAME_MAX + 1];
    nanoseconds resting_until;

    /* An index of this size found no room, and none will turn idle before the next tick. */
    atomic_size_t refused_size;
    _Atomic(nanoseconds) refused_until;
};

/* Once only the indexer holds a version, nobody will query it again. */
static bool is_superseded(const indexer *builder)
{
    return builder->wanted->references == 1;
}

/* The later versions of a stored map inherit its index, even one that is still being built. */
static bool is_pointless(void *context)
{
    indexer *builder = context;
    indexer_set_time(builder, clock_now()); /* or a slow build's index would be idle at once */
    return builder->stopping || (is_superseded(builder) && !builder->wanted->is_stored);
}

/* Edits that keep lowering costs invalidate each new index, so an edited map's next build waits. */
static void rest_if_edited(indexer *builder, nanoseconds started)
{
    const int64_t rest_per_work = 9;
    if (!is_superseded(builder) || !builder->wanted->is_stored)
        return;
    nanoseconds now = clock_now();
    snprintf(builder->resting_name, sizeof builder->resting_name, "%s", builder->wanted->name);
    builder->resting_until = now + rest_per_work * (now - started);
}

static bool make_room(indexer *builder, size_t bytes)
{
    return bytes <= builder->max_bytes &&
           hexmap_index_meter_evict(builder->meter, builder->max_bytes - bytes, IDLE_TIME / TICK);
}

/*
 * Gives the bytes that the map's index may take, or 0. One map gets half of the memory at most, so
 * that it leaves room for others. A map whose full index fits in that waits until there is room for
 * it, since a lesser one would stay for as long as the map is busy.
 */
static size_t find_room(indexer *builder, const hexmap_map *map)
{
    size_t overhead = hexmap_index_overhead(map);
    size_t full = hexmap_index_size(map) + overhead;
    size_t least = hexmap_index_least_size(map) + overhead;
    size_t best = MIN(full, MAX(least, builder->max_bytes / 2));
    if (make_room(builder, best))
        return best - overhead;
    size_t lesser = MAX(least, best / 2);
    return best < full && make_room(builder, lesser) ? lesser - overhead : 0;
}

static void build_wanted(indexer *builder)
{
    hexmap_scratch *scratch = builder->scratch;
    const hexmap_map *map = builder->wanted->map;
    nanoseconds started = clock_now();
    indexer_set_time(builder, started);
    size_t room = find_room(builder, map);
    if (room == 0) {
        builder->refused_size = hexmap_index_size(map);
        builder->refused_until = started + TICK;
        return;
    }
    hexmap_scratch_set_interrupt(scratch, is_pointless, builder);
    if (hexmap_index_build(map, builder->profile, room, builder->meter, scratch) == HEXMAP_OK)
        builder->built++;
    rest_if_edited(builder, started);
}

static void build(task *self, workspace *space)
{
    (void)space;
    indexer *builder = CONTAINER_OF(self, indexer, build);
    /* The build before this one may have been for the same map. */
    if (hexmap_index_is_due(builder->wanted->map, builder->profile))
        build_wanted(builder);
    map_version_release(builder->wanted);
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
    builder->scratch = hexmap_scratch_new();
    builder->thread = pool_start((pool_options){"indexer", .threads = 1, .gives_way = true});
    if (builder->meter && builder->scratch && builder->thread)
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
    hexmap_scratch_free(builder->scratch);
    free(builder);
}

void indexer_set_time(indexer *builder, nanoseconds now)
{
    hexmap_index_meter_set_time(builder->meter, (uint64_t)(now / TICK));
}

static bool may_find_room(const indexer *builder, const hexmap_map *map)
{
    return hexmap_index_least_size(map) <= builder->max_bytes &&
           (hexmap_index_size(map) < builder->refused_size ||
            clock_now() >= builder->refused_until);
}

void indexer_request(indexer *builder, map_version *wanted, hexmap_id profile)
{
    if (builder->busy || !may_find_room(builder, wanted->map) ||
        atomic_exchange(&builder->busy, true))
        return;
    if (strcmp(wanted->name, builder->resting_name) == 0 && clock_now() < builder->resting_until) {
        builder->busy = false;
        return;
    }
    builder->wanted = map_version_retain(wanted);
    builder->profile = profile;
    pool_submit(builder->thread, &builder->build);
}

size_t indexer_bytes(const indexer *builder)
{
    return hexmap_index_meter_bytes(builder->meter);
}

uint64_t indexer_built(const indexer *builder)
{
    return builder->built;
}

bool indexer_is_busy(const indexer *builder)
{
    return builder->busy;
}
