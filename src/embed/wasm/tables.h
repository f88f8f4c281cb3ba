/* The facts of Unicode that write_tables.c takes from the build machine's libunistring. */
#ifndef EMBED_WASM_TABLES_H
#define EMBED_WASM_TABLES_H

#include <stddef.h>
#include <stdint.h>

/* One character, or a pair of them, and what it becomes. `second` is 0 for one. */
typedef struct unicode_mapping {
    uint32_t first, second, result;
} unicode_mapping;

/*
 * Sorted. A single character maps to its lower case, and a pair to its composition. Korean
 * syllables are left out, since arithmetic composes them.
 */
extern const unicode_mapping unicode_mappings[];
extern const size_t unicode_mapping_count;

enum {
    CODE_POINT_COUNT = 0x110000,
    SYLLABLE_FIRST = 0xac00,
    SYLLABLE_COUNT = 11172
};

static inline int compare_mappings(const void *left, const void *right)
{
    const unicode_mapping *a = left;
    const unicode_mapping *b = right;
    return a->first != b->first ? (int)a->first - (int)b->first : (int)a->second - (int)b->second;
}

#endif
