/*
 * A base is a map together with its snapshot: the document, compressed with zstd. Every loaded map
 * that starts from it shares both.
 *
 * It begins as one of the two, and a chore makes the other. All else is for the keeper's thread.
 */
#ifndef STORE_LIVE_BASE_H
#define STORE_LIVE_BASE_H

#include "store/live/backend.h"
#include "store/live/table.h"

typedef struct base {
    size_t references;
    bool is_ready; /* until then, the missing half is the chore's to touch */
    hexmap_map *map;
    snapshot packed;
    size_t text_length; /* of the document */
    table_link by_map, by_digest;
} base;

/* Starts zeroed. */
typedef struct base_set {
    table_link *by_map, *by_digest;
    size_t bytes; /* roughly, of those that are ready */
} base_set;

/* These give a reference, or NULL: the first two if out of memory, the last if there is none. */
base *base_of_map(base_set *bases, hexmap_map *map);
base *base_of_snapshot(base_set *bases, snapshot packed); /* takes over the bytes */
base *base_find(base_set *bases, edition_stamp digest);

void base_release(base_set *bases, base *held);

/* For chores. Each does nothing if an earlier chore on its thread has done the work. */
bool base_pack(base *unready, problem *error);
bool base_unpack(base *unready, problem *error);

/* After either has succeeded. */
void base_mark_ready(base_set *bases, base *made);

/* Roughly the memory of its map. */
size_t base_map_bytes(const base *ready);

#endif
