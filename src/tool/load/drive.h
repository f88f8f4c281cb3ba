/* Sends a script's requests, and times the replies. */
#ifndef TOOL_LOAD_DRIVE_H
#define TOOL_LOAD_DRIVE_H

#include "tool/load/script.h"
#include "tool/load/tally.h"

enum {
    CAUSES_MAX = 16
};

typedef struct pace {
    size_t connections;
    double duration;   /* seconds; may be infinite */
    uint64_t requests; /* the most to send */
    double rate;       /* requests a second; 0 for as fast as they are answered */
} pace;

typedef struct error_cause {
    char text[80];
    uint64_t count;
} error_cause;

typedef struct outcome {
    double seconds;
    double own_cpu;  /* the share of one processor that this program used */
    double own_wait; /* the share of the time that it waited for one */
    uint64_t bytes;  /* of replies' bodies */
    uint64_t held;   /* at a fixed rate, requests that came due with every connection busy */
    tally all, kinds[KIND_COUNT];
    error_cause causes[CAUSES_MAX];
    size_t cause_count;
} outcome;

/* Runs until one of the limits is reached, or until SIGINT. The caller frees the result. */
outcome *drive(const client *daemon, const script *plan, pace limits);

#endif
