/* Inside a scratch: the parts that sight and movement keep there, and growing arrays. */
#ifndef CORE_SCRATCH_H
#define CORE_SCRATCH_H

#include <hexmap/scratch.h>

/* Made by its owner on first use. */
typedef struct scratch_part {
    void *state;
    void (*free)(void *state);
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

#endif
