/*
 * An answer as typed values, for a caller that draws it. A query keeps these as it writes its
 * reply, and only if the job asks for them.
 */
#ifndef QUERY_COMMON_RESULT_H
#define QUERY_COMMON_RESULT_H

#include "query/common/call.h"

#define RESULT_LIST(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

/* Starts zeroed. The lists are in the job's arena. One that the query lacks has NULL items. */
typedef struct query_result {
    const query *asked;
    argument in[PARAMETERS_MAX]; /* at the same indices as the declared parameters */

    RESULT_LIST(hexmap_hex) hexes;
    RESULT_LIST(hexmap_cost) costs; /* one for each hex */
    RESULT_LIST(hexmap_hex) next;   /* one for each hex; it means nothing where the cost is 0 */
    RESULT_LIST(int64_t) turns;     /* beside the costs */
    RESULT_LIST(int) facings;       /* one for each hex */
    RESULT_LIST(int32_t) groups;    /* for each hex, its source or its region; negative for none */
    RESULT_LIST(hexmap_hex) fringe;
    RESULT_LIST(hexmap_point) curve;
    RESULT_LIST(hexmap_hex) aimed_at; /* a shot's target, or the copy of it that the shot goes to */
    RESULT_LIST(hexmap_hex) stopped_at; /* the hex where a shot was blocked, or a move failed */
} query_result;

/* Copies an array to a member of the job's result. Running out of memory exhausts the job. */
#define KEEP_RESULT(call, member, array, length)                                                   \
    do {                                                                                           \
        query_result *kept = (call)->job->result;                                                  \
        if (kept) {                                                                                \
            kept->member.items = call_copy(call, array, length, sizeof *kept->member.items);       \
            kept->member.count = (length);                                                         \
        }                                                                                          \
    } while (0)

#endif
