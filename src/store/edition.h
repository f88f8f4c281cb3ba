/* One version of a named map. It never changes, so any thread that holds it may read it. */
#ifndef STORE_EDITION_H
#define STORE_EDITION_H

#include "format/problem.h"

#include <stdatomic.h>

enum {
    MAP_NAME_MAX = 128,
    EDITION_STAMP_SIZE = 16,
    EDITION_ETAG_SIZE = 48
};

/* Tells one map's content from another's at the same version: a digest, or random bytes. */
typedef struct edition_stamp {
    uint8_t bytes[EDITION_STAMP_SIZE];
} edition_stamp;

static inline bool same_stamp(edition_stamp a, edition_stamp b)
{
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

typedef struct edition {
    atomic_uint references;
    hexmap_map *map;
    int64_t version;
    edition_stamp stamp;
    bool is_stored; /* as opposed to loaded from a file */
    bool is_private;
    char version_text[24];
    char etag[EDITION_ETAG_SIZE]; /* with its quotes */
    char name[];
} edition;

/*
 * Retains the map. The flags start false: set them before sharing the edition. NULL when out of
 * memory.
 */
edition *edition_new(const char *name, hexmap_map *map, int64_t version, edition_stamp stamp);

edition *edition_retain(edition *held);
void edition_release(edition *held);

/* A digest of the bytes. */
edition_stamp edition_stamp_of(const void *bytes, size_t length);

/* The ETag that such an edition has: the version, a hyphen and a digest, in quotes. */
void edition_make_etag(char etag[EDITION_ETAG_SIZE], int64_t version, edition_stamp stamp);

/* Whether an If-Match or If-None-Match header lists the ETag, or is "*". */
bool etag_is_listed(const char *header, const char *etag);

/* Fails with the rule that the name breaks. */
bool map_name_check(const char *name, problem *error);

/* The members name, version and hex_count, into an object that is open. */
void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count);

/* The reply to a request for the map itself. */
void edition_describe(writer *out, const edition *held);

#endif
