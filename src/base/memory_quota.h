/* A thread-safe cap on the memory that several users, such as all requests, hold together. */
#ifndef BASE_MEMORY_QUOTA_H
#define BASE_MEMORY_QUOTA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct memory_quota {
    atomic_size_t used;
    size_t limit;
} memory_quota;

/* False, with nothing taken, if that would pass the limit. A NULL quota has no limit. */
static inline bool quota_take(memory_quota *quota, size_t bytes)
{
    if (!quota)
        return true;
    size_t used = atomic_load(&quota->used);
    do {
        if (bytes > quota->limit - used)
            return false;
    } while (!atomic_compare_exchange_weak(&quota->used, &used, used + bytes));
    return true;
}

static inline void quota_give_back(memory_quota *quota, size_t bytes)
{
    if (quota)
        atomic_fetch_sub(&quota->used, bytes);
}

#endif
