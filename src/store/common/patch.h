/* Patches as they are stored and sent to listeners: one line of JSON, shared and never changed. */
#ifndef STORE_COMMON_PATCH_H
#define STORE_COMMON_PATCH_H

#include "store/common/map_version.h"

typedef struct patch {
    atomic_uint references;
    int64_t version;  /* the one that it made */
    digest128 before; /* of the map that it was applied to; all zero if that is not known */
    size_t length;
    char text[]; /* UTF-8 with no line break, and a NUL after it */
} patch;

/*
 * A patch with no text records a fork onto the map's own name, which is how a key is changed. It
 * edits nothing, and no listener resumes across it.
 */
static inline bool patch_is_key_change(const patch *stored)
{
    return stored->length == 0;
}

patch *patch_retain(patch *held);
void patch_release(patch *held);

/* The stamp of the map that the patch makes from a map with the stamp `before`. */
digest128 patch_stamp(const patch *applied, digest128 before);

/* Starts zeroed. */
typedef struct patch_list {
    patch **items;
    size_t count, capacity;
} patch_list;

/* Copies the text. False when out of memory. */
bool patch_list_add(patch_list *list, int64_t version, digest128 before, const char *text,
                    size_t length);
void patch_list_free(patch_list *list);

#endif
