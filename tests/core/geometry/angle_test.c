/* Yaw and pitch, against the maths library. */
#include "core/geometry/geometry.h"

#include <float.h>

static const hexmap_point3 ZERO = {0, 0, 0};

static double error_degrees(int32_t angle, double radians)
{
    return angle_gap(hexmap_angle_degrees(angle) * M_PI / 180, radians) * 180 / M_PI;
}

START_TEST(every_entry_is_the_rounded_arctangent_in_every_octant)
{
    for (int i = 0; i <= 256; i++) {
        long entry = lround(atan(i / 256.0) * HEXMAP_TURN / (2 * M_PI));
        hexmap_point3 ahead = {256, -i, 0};
        hexmap_point3 behind = {256, i, 0};
        for (long turn = HEXMAP_TURN; turn < 2L * HEXMAP_TURN; turn += HEXMAP_TURN / 4) {
            EXPECT(hexmap_angles_between(ZERO, ahead).yaw == (turn + entry) % HEXMAP_TURN, "%d", i);
            EXPECT(hexmap_angles_between(ZERO, behind).yaw == (turn - entry) % HEXMAP_TURN, "%d",
                   i);
            ahead = (hexmap_point3){ahead.y, -ahead.x, 0};
            behind = (hexmap_point3){behind.y, -behind.x, 0};
        }
        EXPECT(hexmap_angles_between(ZERO, (hexmap_point3){0, 256, -i}).pitch == -entry, "%d", i);
    }
}
END_TEST

START_TEST(angles_are_near_atan2_at_every_scale)
{
    uint64_t seed = 5;
    for (int i = 0; i < 100000; i++) {
        double x = random_between(&seed, -1000, 1000);
        double y = random_between(&seed, 1, 1000) * (i % 2 ? 1 : -1);
        double height = random_between(&seed, -2000, 2000);
        hexmap_angles angles = hexmap_angles_between(ZERO, (hexmap_point3){x, y, height});
        EXPECT(angles.has_yaw && angles.yaw >= 0 && angles.yaw < HEXMAP_TURN, "yaw out of range");
        EXPECT(error_degrees(angles.yaw, atan2(-y, x)) < 0.006, "yaw of %g,%g", x, y);
        EXPECT(error_degrees(angles.pitch, atan2(height, hypot(x, y))) < 0.006, "pitch %d", i);

        /* From subnormal numbers to differences that overflow. */
        const int exponents[] = {-1074, -600, 600, 1013};
        double scale = ldexp(1, exponents[i % 4]);
        hexmap_point3 to = {x * scale, y * scale, height * scale};
        hexmap_angles scaled = hexmap_angles_between((hexmap_point3){-to.x, -to.y, -to.height}, to);
        EXPECT(scaled.yaw == angles.yaw && scaled.pitch == angles.pitch, "at scale %g", scale);
    }
}
END_TEST

START_TEST(extreme_and_undefined_angles)
{
    const struct {
        hexmap_point3 from, to;
        hexmap_angles angles;
    } cases[] = {
        {{1, 2, 3}, {1, 2, 3}, {false, false, 0, 0}},
        {{1, 2, 3}, {1, 2, 4}, {false, true, 0, 16384}},
        {{1, 2, 3}, {1, 2, -4}, {false, true, 0, -16384}},
        {{0, 0, 0}, {1, 1e-9, 0}, {true, true, 0, 0}},
        {{0, 0, DBL_MAX}, {0, DBL_TRUE_MIN, -DBL_MAX}, {true, true, 49152, -16384}},
        {{DBL_MAX, DBL_MAX, 0}, {-DBL_MAX, -DBL_MAX, 1}, {true, true, 24576, 0}},
        {{0, 0, 0}, {NAN, 1, 1}, {false, false, 0, 0}},
        {{0, 0, INFINITY}, {1, 1, 1}, {false, false, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hexmap_angles got = hexmap_angles_between(cases[i].from, cases[i].to);
        hexmap_angles want = cases[i].angles;
        EXPECT(got.has_yaw == want.has_yaw && got.has_pitch == want.has_pitch &&
                   got.yaw == want.yaw && got.pitch == want.pitch,
               "case %zu", i);
    }
}
END_TEST

void add_angle_tests(TCase *tests)
{
    tcase_add_test(tests, every_entry_is_the_rounded_arctangent_in_every_octant);
    tcase_add_test(tests, angles_are_near_atan2_at_every_scale);
    tcase_add_test(tests, extreme_and_undefined_angles);
}
