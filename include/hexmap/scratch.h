/* Working memory that queries reuse, so that a small query on a large map stays cheap. */
#ifndef HEXMAP_SCRATCH_H
#define HEXMAP_SCRATCH_H

#include <hexmap/status.h>

HEXMAP_BEGIN_DECLS

/*
 * Keep one scratch for each thread; it serves any number of maps. The lists in a query's result are
 * stored in the scratch. They may be given to the next query as its input, and are not valid after
 * that query.
 */
typedef struct hexmap_scratch hexmap_scratch;

/* Returns true to stop the work under way, which then gives HEXMAP_INTERRUPTED. */
typedef bool hexmap_interrupt(void *context);

/* NULL when out of memory. */
HEXMAP_API hexmap_scratch *hexmap_scratch_new(void);

HEXMAP_API void hexmap_scratch_free(hexmap_scratch *scratch);

/*
 * The memory that the scratch has allocated for queries. It grows to suit the largest map and query
 * so far, and is 0 in a new scratch.
 */
HEXMAP_API size_t hexmap_scratch_bytes(const hexmap_scratch *scratch);

/*
 * Frees memory until hexmap_scratch_bytes is at most `max_bytes`. Earlier results' lists are no
 * longer valid afterwards. The scratch keeps its interrupt function, and grows again as needed.
 */
HEXMAP_API void hexmap_scratch_shrink(hexmap_scratch *scratch, size_t max_bytes);

/* Long queries call `interrupt` every few tens of microseconds. NULL turns that off. */
HEXMAP_API void hexmap_scratch_set_interrupt(hexmap_scratch *scratch, hexmap_interrupt *interrupt,
                                             void *context);

HEXMAP_END_DECLS

#endif
