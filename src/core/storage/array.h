/* A typed array that grows by doubling. It starts zeroed, and its owner frees `items`. */
#ifndef CORE_STORAGE_ARRAY_H
#define CORE_STORAGE_ARRAY_H

#include <stdint.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be put in parentheses. */
#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Returns the larger block. When out of memory it returns `items`, and leaves the capacity. */
static inline void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t count = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    void *larger = count <= SIZE_MAX / 2 / item_size ? realloc(items, count * item_size) : NULL;
    if (!larger)
        return items;
    *capacity = count;
    return larger;
}

/* Makes room for `wanted` items in all; false when out of memory. Arguments are evaluated twice. */
#define array_reserve(array, wanted)                                                               \
    ((wanted) <= (array)->capacity ||                                                              \
     ((array)->items =                                                                             \
          array_grow((array)->items, &(array)->capacity, wanted, sizeof *(array)->items),          \
      (wanted) <= (array)->capacity))

#endif
