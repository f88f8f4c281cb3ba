/* Counts of what the daemon does, and the routes that report on it. */
#ifndef DAEMON_ROUTES_METRICS_H
#define DAEMON_ROUTES_METRICS_H

#include "daemon/http/exchange.h"

enum {
    LABELS_MAX = 64,
    LATENCY_BUCKETS = 12 /* the last has no bound */
};

/* Only one thread adds to a tally, so adding needs no lock. Any thread may read it. */
typedef _Atomic uint64_t tally;

static inline void tally_add(tally *count, uint64_t more)
{
    uint64_t before = atomic_load_explicit(count, memory_order_relaxed);
    atomic_store_explicit(count, before + more, memory_order_relaxed);
}

typedef struct request_tallies {
    struct {
        tally buckets[LATENCY_BUCKETS];
        tally total_time;
    } requests[LABELS_MAX];
    tally errors[PROBLEM_CODE_COUNT];
} request_tallies;

/* One event loop's. */
typedef struct tallies {
    request_tallies open;         /* reads that anybody could have made */
    request_tallies confidential; /* the rest, which could tell of private maps */
    tally slow_clients, heavy_reads;
} tallies;

void tally_request(const exchange *request, nanoseconds took);
void tally_problem(const exchange *request);

exchange_step serve_health, serve_metrics;

#endif
