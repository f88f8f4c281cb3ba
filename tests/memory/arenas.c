/*
 * An arena seldom calls malloc, so most of its users would never see a failure. This counts each
 * allocation from an arena, jansson's too, and uses up the arena's block before the one to fail.
 */
#include "base/arena.h"
#include "support/allocations.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(arena_allocate) __real_arena_allocate, __wrap_arena_allocate;

void *__wrap_arena_allocate(arena *memory, size_t count, size_t size)
{
    if (allocation_must_reach_malloc())
        memory->left = 0;
    return __real_arena_allocate(memory, count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
