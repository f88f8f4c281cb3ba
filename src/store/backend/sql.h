/* What the SQL back ends have in common. */
#ifndef STORE_BACKEND_SQL_H
#define STORE_BACKEND_SQL_H

#include "store/common/map_version.h"

enum {
    STORE_FORMAT = 2
};

/* In the order of a map_head's members. */
#define HEAD_COLUMNS "version, stamp, key_digest, hex_count, is_public, modified, ttl"
#define HEAD_VALUES(head)                                                                          \
    integer((head)->version), digest(&(head)->stamp), digest(&(head)->key_digest),                 \
        integer((head)->hex_count), integer((head)->is_public), integer((head)->modified),         \
        integer((head)->ttl)

typedef enum value_type {
    VALUE_INTEGER,
    VALUE_TEXT,
    VALUE_BLOB
} value_type;

/* A statement's parameter. */
typedef struct value {
    value_type type;
    int64_t number; /* or the length of the bytes */
    const void *bytes;
} value;

static inline value integer(int64_t number)
{
    return (value){VALUE_INTEGER, number, NULL};
}

static inline value text(const char *characters)
{
    return (value){VALUE_TEXT, (int64_t)strlen(characters), characters};
}

static inline value blob(const void *bytes, size_t length)
{
    return (value){VALUE_BLOB, (int64_t)length, bytes};
}

static inline value digest(const digest128 *stamp)
{
    return blob(stamp->bytes, sizeof stamp->bytes);
}

static inline bool format_is_readable(int64_t stored, problem *error)
{
    return stored <= STORE_FORMAT ||
           problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL,
                       "written by a newer hexmapd, in format %lld, and this one reads up to %d; "
                       "upgrade, or restore a backup from before",
                       (long long)stored, STORE_FORMAT);
}

#endif
