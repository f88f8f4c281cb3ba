/* Reference-counted blocks of memory: how maps share what an edit leaves alone. */
#ifndef CORE_SHARED_H
#define CORE_SHARED_H

#include <stdbool.h>
#include <stddef.h>

/* A zeroed block with one reference; NULL when out of memory. */
void *hexmap_shared_new(size_t size);

/* Likewise, but holding a copy of `data`. */
void *hexmap_shared_copy(const void *data, size_t size);

/* Returns its argument, which may be NULL. */
void *hexmap_shared_retain(void *block);

/* With the last reference, calls `clear` (unless NULL) and frees the block. NULL is ignored. */
void hexmap_shared_release(void *block, void (*clear)(void *block));

void hexmap_shared_retain_all(void *const *blocks, size_t count);
void hexmap_shared_release_all(void *const *blocks, size_t count, void (*clear)(void *block));

/* Whether the caller's is the only reference, so that it may write. */
bool hexmap_shared_is_unique(const void *block);

/* The memory that the block takes; 0 if it is NULL, or is `other`. */
size_t hexmap_shared_bytes(const void *block, const void *other);

#endif
