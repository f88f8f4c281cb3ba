/* What the handlers of queries share. */
#ifndef QUERY_CALL_H
#define QUERY_CALL_H

#include "query/declaration.h"

/* Work is counted in the time that listing a hex takes. */
enum {
    TEXT_BYTES_FOR_A_HEX = 16,
    WORK_OF_A_REAL = 8
};

/* Declarations that several queries use. */
#define HEX_ON_MAP(called, about)                                                                  \
    {                                                                                              \
        called, PARAMETER_HEX, about, .required = true, .on_map = true                             \
    }
#define FACING_PARAMETER                                                                           \
    {                                                                                              \
        "facing", PARAMETER_INTEGER, "The hextor that a cone points along.", .max = 5              \
    }
#define ARC_PARAMETER                                                                              \
    {                                                                                              \
        "arc", PARAMETER_INTEGER, "The cone's width in degrees; 60 by default.",                   \
            .min = 60, .max = 360, .multiple = 60                                                  \
    }
/* clang-format off */
#define BEARING_MEMBERS \
    {"hextor", "integer", "The nearest facing; null from a hex to itself.", .nullable = true}, \
    {"direction", "Direction", "Its compass name, such as NE.", .nullable = true}, \
    {"tie", "integer", "The other facing, if it is just as near.", .nullable = true}
#define ANGLE_MEMBERS \
    {"yaw", "number", "Degrees counter-clockwise on screen from +x.", .nullable = true}, \
    {"pitch", "number", "Degrees above the horizontal.", .nullable = true}
/* clang-format on */

/* Each of these that returns bool gives false, with the job's problem set, to end the query. */

/* Blames the declared parameter at `index`. */
bool call_fail(const query_call *call, int index, problem_code code, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* After a failure somewhere inside a parameter: the detail keeps the place, and `field` is this. */
bool blame_parameter(const field *value);

/* Fails unless an integer is within the setting that limits it. */
bool call_check_limit(const query_call *call, int index, const char *what, int64_t value,
                      parameter_limit limit);

/* Fails if the job's interrupt says to stop. */
bool job_carry_on(query_job *job);

/* Declares a pass over the map's box, or over at most that many of its places. */
bool call_scan(query_call *call, double most_places);

/* Counts hexes or points that the reply is about to list. */
bool call_list(query_call *call, uint64_t count);

/* The most that call_list would accept. */
size_t call_room(const query_call *call);

/* Turns a core failure into a problem. HEXMAP_TOO_LARGE means that call_room was passed. */
bool call_status(query_call *call, hexmap_status status);

/* Memory that lasts for the request. NULL, with the problem set, if there is none. */
void *call_allocate(query_call *call, size_t count, size_t size);

/* Reads `facing`, declared at that index, and `arc`, declared after it. */
bool call_cone(const query_call *call, int facing_index, int *facing, int *arc);

/* Whether a list in the reply may hold the hex. */
static inline bool call_has_hex(const query_call *call, hexmap_hex hex)
{
    return !call->map || hexmap_map_contains(call->map, hex);
}

/* Writes the name of one of the map's things as a value, and counts its length as work. */
bool reply_name(query_call *call, const hexmap_label *label);

/* Members of the reply. */
void reply_integer(query_call *call, const char *key, int64_t value);
void reply_integer_if(query_call *call, const char *key, bool is_defined, int64_t value);
void reply_boolean(query_call *call, const char *key, bool value);
void reply_hexes(query_call *call, const char *key, const hexmap_hex *hexes, size_t count);
void reply_bearing(query_call *call, hexmap_bearing bearing);
void reply_angles(query_call *call, hexmap_angles angles);

#endif
