/* Reports a load test's results, and checks them against the user's thresholds. */
#ifndef TOOL_LOAD_REPORT_H
#define TOOL_LOAD_REPORT_H

#include "tool/load/drive.h"

enum {
    P50,
    P99,
    P999,
    PERCENTILE_COUNT
};

typedef struct thresholds {
    double max_milliseconds[PERCENTILE_COUNT]; /* infinite for none */
    double min_rate;                           /* of queries answered, a second */
    double max_error_percent;
} thresholds;

/* Gives true if every threshold was met. Those that were missed go to standard error too. */
bool report(FILE *out, const outcome *result, const thresholds *limits, bool as_json);

#endif
