/*
 * An arena (a bump allocator): memory for one job, which is freed all at once.
 *
 * A thread can enter an arena, to make it the one that code with no arena of its own allocates
 * from. Nothing allocated there may be used after the thread has left it.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/memory_quota.h"
#include "base/problem.h"

/* Starts zeroed, apart from `memory`. */
typedef struct arena {
    memory_quota *memory; /* may be NULL */
    struct arena_block *blocks;
    char *next;
    size_t left;
    struct arena *outer;
} arena;

/* Aligned for doubles and pointers, and not zeroed. NULL when out of memory or over the quota. */
void *arena_allocate(arena *pool, size_t count, size_t size);

/* Like sprintf, into the arena. NULL when out of memory. */
char *arena_format(arena *pool, const char *format, ...) PRINTF_LIKE(2, 3);

/* These nest. Leaving frees everything but one small block, kept for the next job. */
void arena_enter(arena *pool);
void arena_leave(arena *pool);

/* The one that this thread entered last, or NULL. */
arena *arena_current(void);

/* Frees everything, including the block that leaving keeps. */
void arena_free(arena *pool);

#endif
