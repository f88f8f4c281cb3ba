/*
 * An arena seldom calls malloc, so most of its users would never see a failure. This counts each
 * allocation from an arena, jansson's too, and uses up the arena's block before the one to fail.
 */
#include "base/arena.h"
#include "support/allocations.h"

#include <jansson.h>

static arena *entered;
static json_malloc_t real_jansson_allocate;

static void count_allocation(arena *pool)
{
    if (pool && allocation_must_reach_malloc())
        pool->left = 0;
}

static void *jansson_allocate(size_t size)
{
    count_allocation(entered);
    return real_jansson_allocate(size);
}

static void intercept_jansson(void)
{
    json_free_t release;
    json_get_alloc_funcs(&real_jansson_allocate, &release);
    json_set_alloc_funcs(jansson_allocate, release);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(arena_allocate) __real_arena_allocate, __wrap_arena_allocate;
__typeof__(arena_enter) __real_arena_enter, __wrap_arena_enter;
__typeof__(arena_leave) __real_arena_leave, __wrap_arena_leave;

void *__wrap_arena_allocate(arena *pool, size_t count, size_t size)
{
    count_allocation(pool);
    return __real_arena_allocate(pool, count, size);
}

void __wrap_arena_enter(arena *pool)
{
    if (!real_jansson_allocate)
        intercept_jansson();
    __real_arena_enter(pool);
    entered = pool;
}

void __wrap_arena_leave(arena *pool)
{
    entered = pool->outer;
    __real_arena_leave(pool);
}
/* NOLINTEND(bugprone-reserved-identifier) */
