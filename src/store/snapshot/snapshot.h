/* A snapshot is a whole map as it is stored: its document, compressed with zstd. */
#ifndef STORE_SNAPSHOT_SNAPSHOT_H
#define STORE_SNAPSHOT_SNAPSHOT_H

#include "store/backend/backend.h"

/* Both set `text_length` to the length of the document. Any thread may call them. */

/* The caller frees the snapshot's bytes. */
bool snapshot_pack(const hexmap_map *map, snapshot *packed, size_t *text_length, problem *error);

/* NULL on failure. */
hexmap_map *snapshot_unpack(const snapshot *packed, size_t *text_length, problem *error);

#endif
