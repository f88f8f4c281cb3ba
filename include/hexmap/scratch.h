/* Working memory that queries reuse, so that each costs only what it touches. */
#ifndef HEXMAP_SCRATCH_H
#define HEXMAP_SCRATCH_H

#include <hexmap/status.h>

HEXMAP_BEGIN_DECLS

/*
 * Keep one for each thread; it serves any number of maps. Lists in a query's result live in the
 * scratch, until its next use.
 */
typedef struct hexmap_scratch hexmap_scratch;

/* Returns true to stop the work under way, which then gives HEXMAP_INTERRUPTED. */
typedef bool hexmap_interrupt(void *context);

/* NULL when out of memory. */
HEXMAP_API hexmap_scratch *hexmap_scratch_new(void);

HEXMAP_API void hexmap_scratch_free(hexmap_scratch *scratch);

/* Long queries call `interrupt` every few tens of microseconds. NULL turns that off. */
HEXMAP_API void hexmap_scratch_set_interrupt(hexmap_scratch *scratch, hexmap_interrupt *interrupt,
                                             void *context);

HEXMAP_END_DECLS

#endif
