/*
 * Memory for one job, freed all at once.
 *
 * While a thread is inside an arena, every jansson value that it makes lives there and needs no
 * json_decref. No such value may outlive the arena, and none made outside may be freed inside.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/budget.h"
#include "base/problem.h"

#include <jansson.h>

/* Starts zeroed, apart from `memory`. */
typedef struct arena {
    budget *memory; /* may be NULL */
    struct arena_block *blocks;
    char *next;
    size_t left;
    struct arena *outer;
} arena;

/* Aligned for doubles and pointers, and not zeroed. NULL when out of memory or budget. */
void *arena_allocate(arena *pool, size_t count, size_t size);

/* Like sprintf, into the arena. NULL when out of memory. */
char *arena_format(arena *pool, const char *format, ...) PRINTF_LIKE(2, 3);

/* These nest. Leaving frees everything but one small block, kept for the next job. */
void arena_enter(arena *pool);
void arena_leave(arena *pool);

/* Frees that last block too. */
void arena_free(arena *pool);

/*
 * Parses any JSON value into the arena that the thread is inside. A byte-order mark is skipped, and
 * duplicate keys are refused. NULL on failure, with the line and column in the problem.
 */
json_t *parse_json(const char *text, size_t length, problem *error);

/* Likewise the first value of a text that comes in pieces. `used` is where that value ends. */
json_t *parse_json_start(json_load_callback_t read, void *context, size_t *used, problem *error);

#endif
