/* How many threads can run at once. */
#ifndef BASE_CORES_H
#define BASE_CORES_H

#include <sched.h>

static inline int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

#endif
