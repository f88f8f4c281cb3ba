/* Writes the members of a query's reply, into the object that is open. */
#ifndef QUERY_COMMON_REPLY_H
#define QUERY_COMMON_REPLY_H

#include "query/common/result.h"

/* The declarations of what reply_bearing and reply_angles write. */
/* clang-format off */
#define BEARING_MEMBERS \
    {"hextor", "integer", "The nearest facing; null from a hex to itself.", .nullable = true}, \
    {"direction", "Direction", "Its compass name, such as NE.", .nullable = true}, \
    {"tie", "integer", "The other facing, if it is just as near.", .nullable = true}
#define ANGLE_MEMBERS \
    {"yaw", "number", "Degrees counter-clockwise on screen from +x.", .nullable = true}, \
    {"pitch", "number", "Degrees above the horizontal.", .nullable = true}
/* clang-format on */

/* Writes the name of one of the map's things as a value, and counts its length as work. */
bool reply_name(query_call *call, const hexmap_label *label);

void reply_integer(query_call *call, const char *key, int64_t value);
/* Null if it is not defined. */
void reply_integer_if(query_call *call, const char *key, bool is_defined, int64_t value);
void reply_int32s(query_call *call, const char *key, const int32_t *values, size_t count);
void reply_boolean(query_call *call, const char *key, bool value);
/* Writes the member `hexes`. */
void reply_hexes(query_call *call, const hexmap_hex *hexes, size_t count);
void reply_bearing(query_call *call, hexmap_bearing bearing);
void reply_angles(query_call *call, hexmap_angles angles);

#endif
