/* Running queries: parameters in, JSON out. Nothing here knows HTTP. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "base/arena.h"
#include "json/write.h"
#include <jansson.h>

typedef struct query query;

/* Every query, in the order that the docs list them, then NULL. */
extern const query *const queries[];

enum {
    QUERIES_MAX = 32
};

/* NULL, with the nearest name in the problem, if there is none. */
const query *query_find(const char *name, problem *error);

typedef struct query_limits {
    int64_t batch; /* queries in one */
    int64_t reply; /* hexes or points in one, a whole batch together */
    int64_t view_radius;
    int64_t fire_range;
    int64_t steps;
} query_limits;

enum {
    QUERY_BATCH_DEFAULT = 10000,
    QUERY_REPLY_DEFAULT = 2000000,
    QUERY_VIEW_RADIUS_DEFAULT = 256,
    QUERY_FIRE_RANGE_DEFAULT = 10000,
    QUERY_STEPS_DEFAULT = 100000
};

#define QUERY_LIMITS_DEFAULT                                                                       \
    {                                                                                              \
        QUERY_BATCH_DEFAULT, QUERY_REPLY_DEFAULT, QUERY_VIEW_RADIUS_DEFAULT,                       \
            QUERY_FIRE_RANGE_DEFAULT, QUERY_STEPS_DEFAULT                                          \
    }

/* What one request runs with. The caller sets the first six, and zeroes what it does not need. */
typedef struct query_job {
    const hexmap_map *map; /* NULL on the endless plane */
    const query_limits *limits;
    hexmap_scratch *scratch;
    arena *pool; /* the one that the thread is inside */
    writer *out;
    problem *error;

    /* Work stops, as timed_out, when `interrupt` says so or before it passes `max_work` hexes. */
    hexmap_interrupt *interrupt;
    uint64_t max_work;

    bool only_check; /* read the parameters, and write nothing */

    /* Told that paths with this profile would be faster with an index. */
    void (*want_index)(void *context, hexmap_id profile);
    void *context; /* for both functions */

    /* Running totals. */
    uint64_t work, listed;
    bool exhausted; /* a limit on the whole request was passed */
} query_job;

/* Declares work on about that many hexes, before it is done. False if it is too much. */
bool job_work(query_job *job, uint64_t hexes);

/* Declares the work of writing a map's text, which may be of any length, or NULL. */
bool job_text(query_job *job, const char *text);

/* A parameter as a query string or a command line gives it. */
typedef struct text_parameter {
    const char *name, *value;
} text_parameter;

/*
 * Each writes one JSON value to the job's writer, for the caller to finish. On failure they set
 * the job's problem, and what was written is to be thrown away.
 */
bool query_run_text(query_job *job, const query *asked, const text_parameter *given, size_t count);
bool query_run_json(query_job *job, const query *asked, json_t *object);

/* {"queries": [...]}. A query that fails gives its problem in its place. */
bool query_run_batch(query_job *job, json_t *object);

#endif
