/*
 * Yaw and pitch, by interpolation in a table of arctangents. It uses only operations that IEEE 754
 * rounds exactly, so the results are the same with every maths library.
 */
#include <hexmap/angle.h>

#include <math.h>

enum {
    INTERVALS = 256,
    SUBDIVISIONS = 65536, /* of one interval */
    QUARTER_TURN = HEXMAP_TURN / 4,
    HALF_TURN = HEXMAP_TURN / 2
};

/* Entry i is atan(i / INTERVALS), rounded to 1 / HEXMAP_TURN of a turn. */
static const uint16_t arctangents[INTERVALS + 1] = {
    0,    41,   81,   122,  163,  204,  244,  285,  326,  367,  407,  448,  489,  529,  570,  610,
    651,  692,  732,  773,  813,  854,  894,  935,  975,  1015, 1056, 1096, 1136, 1177, 1217, 1257,
    1297, 1337, 1377, 1417, 1457, 1497, 1537, 1577, 1617, 1656, 1696, 1736, 1775, 1815, 1854, 1894,
    1933, 1973, 2012, 2051, 2090, 2129, 2168, 2207, 2246, 2285, 2324, 2363, 2401, 2440, 2478, 2517,
    2555, 2594, 2632, 2670, 2708, 2746, 2784, 2822, 2860, 2897, 2935, 2973, 3010, 3047, 3085, 3122,
    3159, 3196, 3233, 3270, 3307, 3344, 3380, 3417, 3453, 3490, 3526, 3562, 3599, 3635, 3670, 3706,
    3742, 3778, 3813, 3849, 3884, 3920, 3955, 3990, 4025, 4060, 4095, 4129, 4164, 4199, 4233, 4267,
    4302, 4336, 4370, 4404, 4438, 4471, 4505, 4539, 4572, 4605, 4639, 4672, 4705, 4738, 4771, 4803,
    4836, 4869, 4901, 4933, 4966, 4998, 5030, 5062, 5094, 5125, 5157, 5188, 5220, 5251, 5282, 5313,
    5344, 5375, 5406, 5437, 5467, 5498, 5528, 5559, 5589, 5619, 5649, 5679, 5708, 5738, 5768, 5797,
    5826, 5856, 5885, 5914, 5943, 5972, 6000, 6029, 6058, 6086, 6114, 6142, 6171, 6199, 6227, 6254,
    6282, 6310, 6337, 6365, 6392, 6419, 6446, 6473, 6500, 6527, 6554, 6580, 6607, 6633, 6660, 6686,
    6712, 6738, 6764, 6790, 6815, 6841, 6867, 6892, 6917, 6943, 6968, 6993, 7018, 7043, 7068, 7092,
    7117, 7141, 7166, 7190, 7214, 7238, 7262, 7286, 7310, 7334, 7358, 7381, 7405, 7428, 7451, 7475,
    7498, 7521, 7544, 7566, 7589, 7612, 7635, 7657, 7679, 7702, 7724, 7746, 7768, 7790, 7812, 7834,
    7856, 7877, 7899, 7920, 7942, 7963, 7984, 8005, 8026, 8047, 8068, 8089, 8110, 8131, 8151, 8172,
    8192};

/* For a ratio from 0 to 1. */
static int32_t arctangent(double ratio)
{
    int32_t fixed = (int32_t)(ratio * (INTERVALS * SUBDIVISIONS));
    int32_t index = fixed / SUBDIVISIONS;
    if (index == INTERVALS)
        return arctangents[INTERVALS];
    int32_t rise = arctangents[index + 1] - arctangents[index];
    return arctangents[index] + (rise * (fixed % SUBDIVISIONS) + SUBDIVISIONS / 2) / SUBDIVISIONS;
}

/*
 * The angle of a slope, within a quarter turn either way. `run` is not negative, and `rise` and
 * `run` are not both 0.
 */
static int32_t slope_angle(double rise, double run)
{
    double climb = fabs(rise);
    int32_t angle = climb <= run ? arctangent(climb / run) : QUARTER_TURN - arctangent(run / climb);
    return rise < 0 ? -angle : angle;
}

static bool is_finite(hexmap_point3 point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.height);
}

/* The vector between two finite points, or half of it if it would overflow. */
static hexmap_point3 direction(hexmap_point3 from, hexmap_point3 to)
{
    hexmap_point3 whole = {to.x - from.x, to.y - from.y, to.height - from.height};
    if (is_finite(whole))
        return whole;
    return (hexmap_point3){to.x / 2 - from.x / 2, to.y / 2 - from.y / 2,
                           to.height / 2 - from.height / 2};
}

static int32_t yaw_between(hexmap_point3 from, hexmap_point3 to)
{
    /* If the heights overflowed, direction() would halve the vector, and could make it zero. */
    from.height = to.height = 0;
    hexmap_point3 vector = direction(from, to);
    int32_t slope = slope_angle(-vector.y, fabs(vector.x));
    return vector.x < 0 ? HALF_TURN - slope : (HEXMAP_TURN + slope) % HEXMAP_TURN;
}

static double larger_size(double a, double b)
{
    return fabs(a) > fabs(b) ? fabs(a) : fabs(b);
}

static int32_t pitch_between(hexmap_point3 from, hexmap_point3 to)
{
    /* Scaled so that the squares stay in range. */
    hexmap_point3 vector = direction(from, to);
    double scale = larger_size(larger_size(vector.x, vector.y), vector.height);
    double x = vector.x / scale;
    double y = vector.y / scale;
    return slope_angle(vector.height / scale, sqrt(x * x + y * y));
}

hexmap_angles hexmap_angles_between(hexmap_point3 from, hexmap_point3 to)
{
    hexmap_angles angles = {0};
    if (!is_finite(from) || !is_finite(to))
        return angles;
    angles.has_yaw = from.x != to.x || from.y != to.y;
    angles.has_pitch = angles.has_yaw || from.height != to.height;
    if (angles.has_yaw)
        angles.yaw = yaw_between(from, to);
    if (angles.has_pitch)
        angles.pitch = pitch_between(from, to);
    return angles;
}

double hexmap_angle_degrees(int32_t angle)
{
    return angle * (360.0 / HEXMAP_TURN);
}
