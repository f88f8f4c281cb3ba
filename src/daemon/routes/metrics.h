/* Counts requests, and serves /metrics. */
#ifndef DAEMON_ROUTES_METRICS_H
#define DAEMON_ROUTES_METRICS_H

#include "daemon/service/request.h"

enum {
    LABELS_MAX = 64,
    LATENCY_BUCKETS = 12 /* the last has no upper bound */
};

/* Only one thread adds to a counter, so adding needs no lock. Any thread may read it. */
typedef _Atomic uint64_t counter;

typedef struct request_counts {
    struct {
        counter buckets[LATENCY_BUCKETS];
        counter total_time;
    } requests[LABELS_MAX];
    counter errors[PROBLEM_CODE_COUNT];
} request_counts;

typedef struct loop_counts {
    request_counts open;         /* reads that anybody could have made */
    request_counts confidential; /* the rest, which could tell of private maps */
} loop_counts;

void count_request(api_request *request, nanoseconds took);
void count_problem(exchange *http);

typedef struct metric_label {
    const char *name; /* NULL if the label is not in use */
    bool is_write;
} metric_label;

/* For a step. */
void metrics_reply(api_request *request, const metric_label labels[LABELS_MAX]);

#endif
