/*
 * Counts requests, and keeps their latencies in a histogram with logarithmic buckets. It takes the
 * same memory however long a test runs.
 */
#ifndef TOOL_LOAD_TALLY_H
#define TOOL_LOAD_TALLY_H

#include <stdint.h>

enum {
    TALLY_OCTAVES = 40, /* doublings of latency, starting from a microsecond */
    TALLY_STEPS = 128   /* buckets in each, so that a latency is known to within 1% */
};

/* Starts zeroed. */
typedef struct tally {
    uint64_t requests;
    uint64_t queries, errors; /* a batch counts once for each of its queries */
    uint64_t timed;           /* requests with a latency */
    double longest;
    uint64_t buckets[TALLY_OCTAVES * TALLY_STEPS];
} tally;

void tally_latency(tally *counts, double seconds);

/* The latency, in seconds, that this fraction of requests stayed within. NaN if none was timed. */
double tally_percentile(const tally *counts, double fraction);

#endif
