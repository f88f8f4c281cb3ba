/* Inside a scratch: the parts that sight and movement keep there, and growing arrays. */
#ifndef CORE_SCRATCH_H
#define CORE_SCRATCH_H

#include <hexmap/scratch.h>

/* Frees a block of a scratch's memory, or adds its size to `total`. The block may be NULL. */
typedef void block_visitor(void *block, size_t bytes, size_t *total);

/* The visitor that frees. */
void hexmap_free_block(void *block, size_t bytes, size_t *total);

/* Sight's or movement's state, which that part of the core makes on first use. */
typedef struct scratch_part {
    void *state;
    /* Visits every block that the state holds, and last of all the state itself. */
    void (*visit_blocks)(void *state, block_visitor *visit, size_t *total);
} scratch_part;

struct hexmap_scratch {
    hexmap_interrupt *interrupt;
    void *interrupt_context;
    scratch_part sight, move;
};

static inline bool scratch_is_interrupted(const hexmap_scratch *scratch)
{
    return scratch->interrupt && scratch->interrupt(scratch->interrupt_context);
}

/* Memory that only grows. It starts zeroed, and its owner frees `data`. */
typedef struct growing {
    void *data;
    size_t bytes;
} growing;

bool hexmap_growing_expand(growing *array, size_t count, size_t size);

/* Makes room for `count` elements and keeps those there. False when out of memory. */
static inline bool growing_reserve(growing *array, size_t count, size_t size)
{
    return count <= array->bytes / size || hexmap_growing_expand(array, count, size);
}

/*
 * The same for an array by hex, of which little is touched: if it must grow, it is replaced by
 * zeros. Those come from calloc, since fresh zeroed pages cost nothing until they are touched.
 */
bool hexmap_growing_reserve_zeroed(growing *array, size_t count, size_t size);

#endif
