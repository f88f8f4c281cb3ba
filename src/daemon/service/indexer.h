/*
 * Builds the indexes that speed up paths, off the request path and within a memory quota. Idle
 * maps give up theirs to make room.
 */
#ifndef DAEMON_SERVICE_INDEXER_H
#define DAEMON_SERVICE_INDEXER_H

#include "base/clock.h"
#include "store/common/map_version.h"

typedef struct indexer indexer;

/* NULL on failure. */
indexer *indexer_start(size_t max_bytes);

/* Abandons what is not built yet. */
void indexer_stop(indexer *builder);

/* Call it before paths are searched, so that it knows when each index was last used. */
void indexer_set_time(indexer *builder, nanoseconds now);

/* Returns at once. It may pass over the request, since the next path will ask again. */
void indexer_request(indexer *builder, map_version *wanted, hexmap_id profile);

size_t indexer_bytes(const indexer *builder);

/* How many builds have finished. */
uint64_t indexer_built(const indexer *builder);

bool indexer_is_busy(const indexer *builder);

#endif
