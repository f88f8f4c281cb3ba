/*
 * What one request runs with: its map, its limits and where its reply goes. A job counts work
 * before doing it, so that a request that is too large for an event loop can be stopped early.
 */
#ifndef QUERY_COMMON_JOB_H
#define QUERY_COMMON_JOB_H

#include "base/arena.h"
#include "json/write.h"

typedef struct query_limits {
    int64_t batch; /* the most queries in one batch */
    int64_t reply; /* the most hexes or points in one reply; a whole batch counts as one */
    int64_t view_radius;
    int64_t fire_range;
    int64_t steps; /* of a road's curve */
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

/* The unit of work is the time that it takes to list one hex in a reply. */
enum {
    TEXT_BYTES_FOR_A_HEX = 16,
    WORK_OF_A_REAL = 8
};

/* The caller sets the first six members, and leaves any others that it does not need as zero. */
typedef struct query_job {
    const hexmap_map *map; /* NULL on the endless plane */
    const query_limits *limits;
    hexmap_scratch *scratch;
    arena *memory; /* the arena that the thread is inside */
    writer *out;
    problem *error;

    /* The job fails as timed_out if `interrupt` says so, or if its work would pass `max_work`. */
    hexmap_interrupt *interrupt;
    uint64_t max_work; /* 0 for no limit */

    bool only_check;             /* read the parameters, and write nothing */
    struct query_result *result; /* if set, it receives the answer as typed values */

    /* Called when paths with this profile would be faster with an index. */
    void (*want_index)(void *context, hexmap_id profile);
    void *context; /* for both functions */

    /* Running totals: the work counted, and the hexes and points put in the reply. */
    uint64_t work, listed;
    size_t queries_done, queries_left; /* in a batch: those before this one, and after it */
    bool exhausted; /* a limit on the whole request was passed, so a batch must stop too */
} query_job;

/* Each of these gives false, with the job's problem set, if the job must stop. */

/* Counts work that is about to be done, and fails if it would pass `max_work`. */
bool job_work(query_job *job, uint64_t hexes);

/* Counts the work of writing one of a map's texts, which may be of any length, or NULL. */
bool job_text(query_job *job, const char *text);

/* Asks the job's interrupt whether to go on. */
bool job_carry_on(query_job *job);

/* These always stop the job, and so the whole of a batch. */
bool job_time_out(query_job *job);
bool job_out_of_memory(query_job *job);

#endif
