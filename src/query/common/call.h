/* What a query uses while it answers: errors, limits on its work and its reply, and memory. */
#ifndef QUERY_COMMON_CALL_H
#define QUERY_COMMON_CALL_H

#include "query/common/declaration.h"

/* Declarations that several queries use. */
#define HEX_ON_MAP(called, about)                                                                  \
    {                                                                                              \
        called, PARAMETER_HEX, about, .required = true, .on_map = true                             \
    }
#define FACING_PARAMETER                                                                           \
    {                                                                                              \
        "facing", PARAMETER_CONE_FACING,                                                           \
            .summary = "The hextor that a cone points along; a half is a corner."                  \
    }
#define ARC_PARAMETER                                                                              \
    {                                                                                              \
        "arc", PARAMETER_INTEGER, "The cone's width in degrees; 60 by default.",                   \
            .min = 60, .max = 360, .multiple = 60                                                  \
    }

/* Each of these that returns bool gives false, with the job's problem set, to end the query. */

/* Fails with a problem that names the declared parameter at `index`. */
bool call_fail(const query_call *call, int index, problem_code code, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* After a failure deep inside a parameter, cuts the problem's `field` down to that parameter. */
bool blame_parameter(const field *value);

/* Fails unless an integer is within the setting that limits it. */
bool call_check_limit(const query_call *call, int index, const char *what, int64_t value,
                      parameter_limit limit);

/* Fails if a parameter with `or_list` is a list of another length than `from`, a list of nouns. */
bool call_check_beside(const query_call *call, int index, size_t from_count, const char *noun);

/* Counts the work of scanning the map's bounding box, or at most that many of its places. */
bool call_scan(query_call *call, double most_places);

/* Counts hexes or points that the reply is about to list, and fails if it would be too long. */
bool call_list(query_call *call, uint64_t count);

/* The most that call_list would accept. */
size_t call_room(const query_call *call);

/* Turns a core failure into a problem. HEXMAP_TOO_LARGE means that call_room was passed. */
bool call_status(query_call *call, hexmap_status status);

/* Memory that lasts for the request. NULL, with the problem set, if there is none. */
void *call_allocate(query_call *call, size_t count, size_t size);
void *call_copy(query_call *call, const void *items, size_t count, size_t size);

/* Reads `facing`, declared at that index, and `arc`, declared after it. A list is left unread. */
bool call_cone(const query_call *call, int facing_index, hexmap_area *cone);

/* Whether a list in the reply may hold the hex. */
static inline bool call_has_hex(const query_call *call, hexmap_hex hex)
{
    return !call->map || hexmap_map_contains(call->map, hex);
}

/* The map's own copy of a hex. arguments.c has already taken the request's hexes round. */
static inline hexmap_hex call_own_hex(const query_call *call, hexmap_hex hex)
{
    return call->wraps ? hexmap_wrap_hex(call->map, hex) : hex;
}

/* The copy of `to` that the way from `from` leads to. */
static inline hexmap_hex call_nearest(const query_call *call, hexmap_hex from, hexmap_hex to)
{
    return call->wraps ? hexmap_wrap_nearest(call->map, from, to) : to;
}

#endif
