/* Cached snapshots are found by their digest, or by the map that they were packed from. */
#include "store/snapshot/cache.h"

#include "store/snapshot/snapshot.h"

#include <stdlib.h>

bool packed_map_make(hexmap_map *map, packed_map *content, problem *error)
{
    content->map = hexmap_map_retain(map);
    return snapshot_pack(map, &content->packed, &content->text_length, error);
}

void packed_map_free(packed_map *content)
{
    hexmap_map_release(content->map);
    free(content->packed.bytes);
    *content = (packed_map){0};
}

static snapshot_source source_of(const map_version *source)
{
    return (snapshot_source){source->stamp, (uintptr_t)source->map};
}

/* Failing to add it is harmless: the snapshot is then just not shared. */
static void list_unless_taken(table_link **table, table_link *link, cached_snapshot *added,
                              const void *key, size_t length)
{
    if (!table_find(*table, key, length))
        table_add(table, link, added, key, length);
}

cached_snapshot *snapshot_cache_add(snapshot_cache *cache, packed_map *content,
                                    const map_version *source)
{
    cached_snapshot *added = malloc(sizeof *added);
    if (!added)
        return NULL;
    *added = (cached_snapshot){.references = 1,
                               .content = *content,
                               .bytes = sizeof *added + hexmap_map_bytes(content->map, NULL) +
                                        content->packed.length,
                               .may_have_indexes = source != NULL};
    *content = (packed_map){0};
    cache->bytes += added->bytes;
    list_unless_taken(&cache->by_digest, &added->by_digest, added, &added->content.packed.digest,
                      sizeof(digest128));
    if (source) {
        added->source = source_of(source);
        list_unless_taken(&cache->by_source, &added->by_source, added, &added->source,
                          sizeof added->source);
    }
    return added;
}

cached_snapshot *snapshot_cache_find_digest(snapshot_cache *cache, digest128 digest)
{
    return cached_snapshot_retain(table_find(cache->by_digest, &digest, sizeof digest));
}

cached_snapshot *snapshot_cache_find_source(snapshot_cache *cache, const map_version *source)
{
    snapshot_source key = source_of(source);
    return cached_snapshot_retain(table_find(cache->by_source, &key, sizeof key));
}

snapshot_source blank_key(const map_version *source, const cached_snapshot *unedited,
                          const char *terrain)
{
    digest128 parts[] = {unedited ? unedited->content.packed.digest : source->stamp,
                         digest_of(terrain, strlen(terrain))};
    return (snapshot_source){digest_of(parts, sizeof parts), unedited ? 0 : (uintptr_t)source->map};
}

cached_snapshot *snapshot_cache_find_blank(snapshot_cache *cache, snapshot_source key)
{
    return cached_snapshot_retain(table_find(cache->by_blank_of, &key, sizeof key));
}

void snapshot_cache_list_blank(snapshot_cache *cache, cached_snapshot *blank, snapshot_source key)
{
    table_remove(&cache->by_blank_of, &blank->by_blank_of);
    blank->blank_of = key;
    list_unless_taken(&cache->by_blank_of, &blank->by_blank_of, blank, &blank->blank_of,
                      sizeof key);
}

cached_snapshot *cached_snapshot_retain(cached_snapshot *held)
{
    if (held)
        held->references++;
    return held;
}

void cached_snapshot_release(snapshot_cache *cache, cached_snapshot *held)
{
    if (!held || --held->references > 0)
        return;
    cache->bytes -= held->bytes;
    table_remove(&cache->by_source, &held->by_source);
    table_remove(&cache->by_blank_of, &held->by_blank_of);
    table_remove(&cache->by_digest, &held->by_digest);
    packed_map_free(&held->content);
    free(held);
}

void cached_snapshot_drop_indexes(cached_snapshot *held)
{
    if (held->unedited_users > 0 || !held->may_have_indexes)
        return;
    hexmap_map *bare = hexmap_map_without_indexes(held->content.map);
    if (!bare)
        return;
    hexmap_map_release(held->content.map);
    held->content.map = bare;
    held->may_have_indexes = false;
}
