/* A map's latest patches, for its listeners. */
#ifndef STORE_COMMON_HISTORY_H
#define STORE_COMMON_HISTORY_H

#include "store/common/patch.h"

/* The newest patch is kept whatever its size. */
enum {
    HISTORY_PATCHES = 1024,
    HISTORY_BYTES = 1024 * 1024
};

/* Starts zeroed. */
typedef struct history {
    patch **ring;
    size_t capacity, first, count;
    size_t bytes; /* of text */
} history;

/* Retains a patch that follows the last. Short of memory, the history just gets shorter. */
void history_add(history *recent, patch *newest);

/* The patch that was applied to that version, or NULL. */
patch *history_after(const history *recent, int64_t version);

/* The version that its oldest patch was applied to; 0 if it is empty. */
int64_t history_start(const history *recent);

void history_clear(history *recent);

#endif
