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
 *
 * The table is compiled with delta encoding, which gzip packs into a third of the space: until its
 * first use, each entry holds its difference from the one before.
 */
extern unicode_mapping unicode_mappings[];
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
    return a->second != b->second ? (int)a->second - (int)b->second : (int)a->first - (int)b->first;
}

#endif
