/* Typed arrays that grow by doubling. One starts zeroed, and its owner frees `items`. */
#ifndef CORE_STORAGE_ARRAY_H
#define CORE_STORAGE_ARRAY_H

#include "core/scratch.h"

/* A `growing` array with a type for its elements, and the same with a count of those in use. */
#define ARRAY_OF(type)                                                                             \
    union {                                                                                        \
        growing memory;                                                                            \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */             \
    }
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        ARRAY_OF(type);                                                                            \
        size_t count;                                                                              \
    }

/* Makes room in either for `wanted` items in all. False when out of memory. */
#define array_reserve(array, wanted)                                                               \
    growing_reserve(&(array)->memory, wanted, sizeof *(array)->items)

#endif
