/* Checks the reserved words at the end of a caller's struct, which hexmap/abi.h explains. */
#ifndef CORE_RESERVED_H
#define CORE_RESERVED_H

#include <hexmap/abi.h>

static inline bool any_word_is_set(const uint64_t *words, size_t count)
{
    uint64_t bits = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++)
        bits |= words[i];
    return bits != 0;
}

/* Whether the struct was not initialised, or sets a field from a later version's headers. */
#define HAS_UNKNOWN_FIELD(pointer)                                                                 \
    any_word_is_set((pointer)->reserved, sizeof((pointer)->reserved) / sizeof(uint64_t))

#endif
