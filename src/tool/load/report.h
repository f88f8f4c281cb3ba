/* What a load test found, and whether that is good enough. */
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

/* As a table or JSON. True if every threshold was met; those missed go to standard error too. */
bool report(FILE *out, const outcome *result, const thresholds *limits, bool as_json);

#endif
