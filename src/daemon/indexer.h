/* Builds the indexes that speed up paths, off the request path and within a memory budget. */
#ifndef DAEMON_INDEXER_H
#define DAEMON_INDEXER_H

#include "store/edition.h"

typedef struct indexer indexer;

/* NULL on failure. */
indexer *indexer_start(size_t max_bytes);

/* Abandons what is not built yet. */
void indexer_stop(indexer *builder);

/* Returns at once. It may pass over the request, since the next path will ask again. */
void indexer_request(indexer *builder, edition *wanted, hexmap_id profile);

size_t indexer_bytes(const indexer *builder);

#endif
