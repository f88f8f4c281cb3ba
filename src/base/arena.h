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

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

/* Starts zeroed, apart from `quota`. */
typedef struct arena {
    memory_quota *quota; /* may be NULL */
    struct arena_block *blocks;
    char *next;
    size_t left;
    struct arena *outer; /* the arena that the thread was in before it entered this one */
} arena;

/* The slow part of arena_allocate. */
bool arena_grow(arena *self, size_t needed);

/* Aligned for doubles and pointers, and not zeroed. NULL when out of memory or over the quota. */
static inline void *arena_allocate(arena *self, size_t count, size_t size)
{
    const size_t alignment = 8;
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    size_t padded = (bytes + alignment - 1) / alignment * alignment;
    if (padded >= self->left && !arena_grow(self, padded))
        return NULL;
    void *memory = self->next;
    self->next += padded;
    self->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

/* Like sprintf, into the arena. NULL when out of memory. */
char *arena_format(arena *self, const char *format, ...) PRINTF_LIKE(2, 3);

/* Arenas can be entered inside each other. Leaving frees all but one small block, for reuse. */
void arena_enter(arena *self);
void arena_leave(arena *self);

/* The one that this thread entered last, or NULL. */
extern _Thread_local arena *current_arena;

/* Frees all that has been allocated since `earlier` was copied from this arena. */
void arena_rewind(arena *self, const arena *earlier);

/* Frees everything, including the block that leaving keeps. */
void arena_free(arena *self);

#endif
