/*
 * Finding damage in stored rows, by truncated SHA-256. Each checksum covers the map's name and a
 * version, so a sound row in the wrong place fails too. They are part of the stored format, and
 * postgres/tables.c defines the same ones in SQL.
 */
#ifndef STORE_BACKEND_CHECKSUM_H
#define STORE_BACKEND_CHECKSUM_H

#include "store/backend/backend.h"

/* The text is borrowed. */
typedef struct patch_row {
    int64_t version;
    digest128 before;
    const char *text;
    size_t length;
    digest128 checksum;
} patch_row;

digest128 head_checksum(const char *name, const map_head *head);
digest128 patch_checksum(const char *name, const patch_row *row);

/* Separate from the head's, since a patch writes only the head and a compaction only this. */
digest128 snapshot_checksum(const char *name, int64_t version, digest128 digest);

/* Makes a head that failed its checksum safe: private, with no ttl, and a plausible version. */
void sanitize_head(map_head *head);

/*
 * For loading a map's patches, newest first. Leaves out a row that is damaged, or is not the one
 * before those that the map has. False when out of memory.
 */
bool take_older_patch(stored_map *map, const char *name, const patch_row *row);

/*
 * Puts the patches oldest first, and marks the map as damaged if it needs one that was left out.
 * Damage to a patch that the snapshot covers only shortens the history.
 */
void finish_patches(stored_map *map, int64_t after);

#endif
