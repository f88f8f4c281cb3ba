/* Intervals of real numbers, for clipping a line to a rectangle by Liang and Barsky's method. */
#ifndef CORE_GEOMETRY_INTERVAL_H
#define CORE_GEOMETRY_INTERVAL_H

#include <math.h>

/* Empty if `first` is past `last`. */
typedef struct interval {
    double first, last;
} interval;

/* Keeps the numbers t at which `start` + t * `step` is from `min` to `max`. */
static inline interval interval_clip(interval kept, double start, double step, double min,
                                     double max)
{
    if (step == 0)
        return start >= min && start <= max ? kept : (interval){1, 0};
    double one = (min - start) / step;
    double other = (max - start) / step;
    return (interval){fmax(kept.first, fmin(one, other)), fmin(kept.last, fmax(one, other))};
}

#endif
