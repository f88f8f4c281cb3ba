/*
 * The snapshots that loaded maps start from, each with the map that it unpacks to. All the forks of
 * a level share one. Only the committer uses the cache.
 */
#ifndef STORE_SNAPSHOT_CACHE_H
#define STORE_SNAPSHOT_CACHE_H

#include "base/hash_table.h"
#include "store/backend/backend.h"

/* A map in both of its forms. */
typedef struct packed_map {
    hexmap_map *map;
    snapshot packed;
    size_t text_length; /* of its document */
} packed_map;

/* Retains the map, and packs it. Any thread may call this. Free the result even on failure. */
bool packed_map_make(hexmap_map *map, packed_map *content, problem *error);

/* Leaves it zeroed. */
void packed_map_free(packed_map *content);

/* Names the version that a snapshot was packed from. The address is never dereferenced. */
typedef struct snapshot_source {
    digest128 stamp;
    uintptr_t map_address;
} snapshot_source;

/* It leaves the cache with its last reference. */
typedef struct cached_snapshot {
    size_t references;
    packed_map content;
    size_t bytes;
    size_t unedited_users; /* loaded maps that are still `content.map` itself */
    bool may_have_indexes;
    snapshot_source source, blank_of;
    table_link by_source, by_blank_of, by_digest;
} cached_snapshot;

/* Starts zeroed. */
typedef struct snapshot_cache {
    table_link *by_source, *by_blank_of, *by_digest;
    size_t bytes;
} snapshot_cache;

/* These four give a reference, or NULL. */

/* Takes over the content. `source` is the version that it was packed from, or NULL. */
cached_snapshot *snapshot_cache_add(snapshot_cache *cache, packed_map *content,
                                    const map_version *source);
cached_snapshot *snapshot_cache_find_digest(snapshot_cache *cache, digest128 digest);
cached_snapshot *snapshot_cache_find_source(snapshot_cache *cache, const map_version *source);
cached_snapshot *snapshot_cache_find_blank(snapshot_cache *cache, snapshot_source key);

/*
 * The key of the blank that hides a version under a terrain. If the version is just a snapshot,
 * pass that as `unedited`, and every fork of it has the same key.
 */
snapshot_source blank_key(const map_version *source, const cached_snapshot *unedited,
                          const char *terrain);

/* Makes the snapshot findable by that key, in place of its previous one. */
void snapshot_cache_list_blank(snapshot_cache *cache, cached_snapshot *blank, snapshot_source key);

/* Both accept NULL. */
cached_snapshot *cached_snapshot_retain(cached_snapshot *held);
void cached_snapshot_release(snapshot_cache *cache, cached_snapshot *held);

/* Drops its map's path indexes if every map that started from it has been edited since. */
void cached_snapshot_drop_indexes(cached_snapshot *held);

#endif
