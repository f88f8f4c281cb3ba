/* Counts allocations in wrappers that the linker puts round malloc and its relatives. */
#include "support/allocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

/* Allocations to go before the one that fails; negative if none is to. */
static atomic_long countdown = -1;
static atomic_bool has_failed;

void allocations_fail_at(long index)
{
    has_failed = false;
    countdown = index;
}

bool allocations_restore(void)
{
    countdown = -1;
    return has_failed;
}

bool may_allocate(void)
{
    if (countdown < 0 || countdown-- != 0)
        return true;
    has_failed = true;
    errno = ENOMEM;
    return false;
}

bool allocation_must_reach_malloc(void)
{
    if (countdown == 0)
        return true;
    countdown -= countdown > 0;
    return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return may_allocate() ? __real_##name arguments : NULL;                                    \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(reallocarray, (void *block, size_t count, size_t size), (block, count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t length), (text, length))
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
