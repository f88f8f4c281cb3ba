/*
 * Directions in a sextant, and the horizon: for each direction, the steepest obstacle so far.
 *
 * A sextant lies between one hextor and the next. Its ring k has hexes at places 0 to k, and the
 * direction of a point is its place divided by its ring: 0 to 1. A slope is levels above the eye
 * divided by the ring.
 *
 * Both are doubles, and yet every decision is exact. Each is one correctly rounded quotient of
 * integers of at most 2^24, so equal fractions are equal doubles, and unequal ones stay apart.
 */
#ifndef CORE_SIGHT_HORIZON_H
#define CORE_SIGHT_HORIZON_H

#include <stddef.h>
#include <stdint.h>

/* More than the rounding error of a fraction times a ring; less than any true part of a whole. */
#define SLACK 0x1p-27

/* An angle too small to fit between the centres of two hexes. */
#define SLIVER 0x1p-24

/* Below every sight line. */
#define SLOPE_NONE (-0x1p19)

/*
 * The directions strictly between `low` and `high`, which share a slope. A line exactly at one end
 * has one of its two sides in the span.
 */
typedef struct span {
    double low, high, slope;
} span;

/* Spans in rising order. Directions in none of them are dark for good. */
typedef struct horizon {
    span *spans;
    size_t count;
} horizon;

static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

/* The direction of a corner, given in thirds of a ring and of a place from a hex's centre. */
static inline double corner(int32_t ring, int32_t place, int32_t outward, int32_t along)
{
    return (double)(3 * place + along) / (3 * ring + outward);
}

/* The two corners of the edge between `place` and the next bound where those hexes overlap. */
static inline double overlap_low(int32_t ring, int32_t place)
{
    return lesser(corner(ring, place, 1, 2), corner(ring, place, -1, 1));
}

static inline double overlap_high(int32_t ring, int32_t place)
{
    return greater(corner(ring, place, 1, 2), corner(ring, place, -1, 1));
}

/* A ray crosses the hexes whose places are less than this from its own, in any ring. */
static inline double half_width(double direction)
{
    return (1 + greater(direction, 1 - direction)) * (1.0 / 3);
}

/* These round a number above -2 that may be a little off a whole one. */
static inline int32_t round_down(double value)
{
    return (int32_t)(value + (2 + SLACK)) - 2;
}

static inline int32_t round_up(double value)
{
    return (int32_t)(value + (3 - SLACK)) - 2;
}

/* Appends a span, unless it is empty, or joins it to the last. The caller has made room. */
static inline void horizon_add(horizon *sky, span next)
{
    if (next.low >= next.high)
        return;
    span *end = sky->spans + sky->count;
    if (sky->count > 0 && end[-1].slope == next.slope && end[-1].high == next.low)
        end[-1].high = next.high;
    else
        sky->spans[sky->count++] = next;
}

#endif
