/*
 * Double-double arithmetic: a number as the sum of two doubles, which holds about 106 bits. It uses
 * Knuth's two-sum and Dekker's product, so it needs -ffp-contract=off, and no fast-math.
 */
#ifndef CORE_GEOMETRY_DOUBLE_DOUBLE_H
#define CORE_GEOMETRY_DOUBLE_DOUBLE_H

typedef struct wide {
    double high, low;
} wide;

static inline double wide_rounded(wide value)
{
    return value.high + value.low;
}

static inline wide wide_negated(wide value)
{
    return (wide){-value.high, -value.low};
}

static inline wide exact_sum(double a, double b)
{
    double sum = a + b;
    double from_b = sum - a;
    return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Two parts of at most 26 bits each, whose products are therefore exact. */
static inline wide halves_of(double value)
{
    double spread = value * (0x1p27 + 1);
    double high = spread - (spread - value);
    return (wide){high, value - high};
}

static inline wide exact_product(double a, double b)
{
    wide x = halves_of(a);
    wide y = halves_of(b);
    double product = a * b;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return (wide){product, lost};
}

static inline wide wide_sum(wide a, wide b)
{
    wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static inline wide wide_times(wide a, double b)
{
    wide product = exact_product(a.high, b);
    return (wide){product.high, product.low + a.low * b};
}

static inline wide wide_quotient(wide a, wide b)
{
    double divisor = wide_rounded(b);
    double first = wide_rounded(a) / divisor;
    wide covered = wide_times(b, first);
    return (wide){first, ((a.high - covered.high) + (a.low - covered.low)) / divisor};
}

#endif
