/* Adds latencies to the histogram, and reads percentiles from it. */
#include "tool/load/tally.h"

#include <math.h>

static const double UNIT = 1e-6;

void tally_latency(tally *counts, double seconds)
{
    double bucket = log2(fmax(seconds / UNIT, 1)) * TALLY_STEPS;
    counts->buckets[(int)fmin(bucket, TALLY_OCTAVES * TALLY_STEPS - 1)]++;
    counts->timed++;
    counts->longest = fmax(counts->longest, seconds);
}

double tally_percentile(const tally *counts, double fraction)
{
    if (counts->timed == 0)
        return NAN;
    double wanted = fraction * (double)counts->timed;
    int bucket = 0;
    for (uint64_t seen = 0; (double)seen < wanted; bucket++)
        seen += counts->buckets[bucket];
    /* Takes the bucket's upper bound, so that latency is never understated. */
    return fmin(UNIT * exp2((double)bucket / TALLY_STEPS), counts->longest);
}
