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
    ETAG_SIZE = 48
};

/* Tells one map's content from another's at the same version: a digest, or random bytes. */
typedef struct digest128 {
    uint8_t bytes[DIGEST_SIZE];
} digest128;

static inline bool same_digest(digest128 a, digest128 b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

typedef struct map_version {
    atomic_uint references;
    hexmap_map *map;
    int64_t version;
    digest128 stamp;
    bool is_stored; /* as opposed to loaded from a file */
    bool is_private;
    char version_text[24];
    char etag[ETAG_SIZE]; /* with its quotes */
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

/* The ETag that such a version has: the version, a hyphen and a digest, in quotes. */
void etag_make(char etag[ETAG_SIZE], int64_t version, digest128 stamp);

/* Whether an If-Match or If-None-Match header lists the ETag, or is "*". */
bool etag_is_listed(const char *header, const char *etag);

/* Fails with the rule that the name breaks. */
bool map_name_check(const char *name, problem *error);

/* The members name, version and hex_count, into an object that is open. */
void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count);

/* The reply to a request for the map itself. */
void map_version_describe(writer *out, const map_version *held);

#endif
