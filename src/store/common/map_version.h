/* One version of a named map. It never changes, so any thread that holds it may read it. */
#ifndef STORE_COMMON_MAP_VERSION_H
#define STORE_COMMON_MAP_VERSION_H

#include "base/problem.h"

#include "base/writer.h"
#include <hexmap.h>
#include <stdatomic.h>

enum {
    MAP_NAME_MAX = 128,
    DIGEST_SIZE = 16,
    TAG_DIGEST_SIZE = 10
};

/* Tells one map's content from another's at the same version: a digest, or random bytes. */
typedef struct digest128 {
    uint8_t bytes[DIGEST_SIZE];
} digest128;

static inline bool same_digest(digest128 a, digest128 b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

/* What an ETag holds: the version, and a short digest that identifies its content. */
typedef struct version_tag {
    int64_t version;
    uint8_t digest[TAG_DIGEST_SIZE];
} version_tag;

version_tag version_tag_of(int64_t version, digest128 stamp);

static inline bool same_tag(version_tag a, version_tag b)
{
    return a.version == b.version && memcmp(a.digest, b.digest, sizeof a.digest) == 0;
}

typedef struct map_version {
    atomic_uint references;
    hexmap_map *map;
    int64_t version;
    digest128 stamp;
    bool is_stored; /* as opposed to loaded from a file */
    bool is_private;
    version_tag tag;
    char name[];
} map_version;

/*
 * Retains the map. The flags start false: set them before sharing the version. NULL when out of
 * memory.
 */
map_version *map_version_new(const char *name, hexmap_map *map, int64_t version, digest128 stamp);

map_version *map_version_retain(map_version *held);
void map_version_release(map_version *held);

/* A digest of the bytes. */
digest128 digest_of(const void *bytes, size_t length);

/* Fails with the rule that the name breaks. */
bool map_name_check(const char *name, problem *error);

#endif
