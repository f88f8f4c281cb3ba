/* A cap on the memory that all requests hold together. Any thread may use it. */
#ifndef BASE_BUDGET_H
#define BASE_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct budget {
    atomic_size_t used;
    size_t limit;
} budget;

/* False, with nothing taken, if that would pass the limit. A NULL budget has no limit. */
static inline bool budget_take(budget *memory, size_t bytes)
{
    if (!memory)
        return true;
    size_t used = atomic_load(&memory->used);
    do {
        if (bytes > memory->limit - used)
            return false;
    } while (!atomic_compare_exchange_weak(&memory->used, &used, used + bytes));
    return true;
}

static inline void budget_give_back(budget *memory, size_t bytes)
{
    if (memory)
        atomic_fetch_sub(&memory->used, bytes);
}

#endif
