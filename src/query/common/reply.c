/* Writes the members that several queries reply with. */
#include "query/common/reply.h"

bool reply_name(query_call *call, const hexmap_label *label)
{
    if (!job_text(call->job, label->name))
        return false;
    write_string(call->out, label->name);
    return true;
}

void reply_integer(query_call *call, const char *key, int64_t value)
{
    write_key(call->out, key);
    write_integer(call->out, value);
}

void reply_int32s(query_call *call, const char *key, const int32_t *values, size_t count)
{
    write_open_member(call->out, key, '[');
    for (size_t i = 0; i < count; i++)
        write_integer(call->out, values[i]);
    write_close(call->out, ']');
}

void reply_boolean(query_call *call, const char *key, bool value)
{
    write_key(call->out, key);
    write_boolean(call->out, value);
}

void reply_hexes(query_call *call, const hexmap_hex *hexes, size_t count)
{
    KEEP_RESULT(call, hexes, hexes, count);
    write_key(call->out, "hexes");
    write_hexes(call->out, hexes, count, call->coords);
}

void reply_integer_if(query_call *call, const char *key, bool is_defined, int64_t value)
{
    write_key(call->out, key);
    if (is_defined)
        write_integer(call->out, value);
    else
        write_null(call->out);
}

void reply_bearing(query_call *call, hexmap_bearing bearing)
{
    reply_integer_if(call, "hextor", bearing.hextor != HEXMAP_NO_HEXTOR, bearing.hextor);
    write_key(call->out, "direction");
    write_string(call->out, hexmap_direction_name(call->layout.orientation, bearing.hextor));
    reply_integer_if(call, "tie", bearing.tie != HEXMAP_NO_HEXTOR, bearing.tie);
}

static void reply_degrees(query_call *call, const char *key, bool is_defined, int32_t angle)
{
    write_key(call->out, key);
    if (is_defined)
        write_real(call->out, hexmap_angle_degrees(angle));
    else
        write_null(call->out);
}

void reply_angles(query_call *call, hexmap_angles angles)
{
    reply_degrees(call, "yaw", angles.has_yaw, angles.yaw);
    reply_degrees(call, "pitch", angles.has_pitch, angles.pitch);
}
