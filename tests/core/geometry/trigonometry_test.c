/* Our trigonometry against libm's long double functions, which have 11 bits or more to spare. */
#include "core/geometry/trigonometry.h"
#include "support/random.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>

enum {
    ROUNDS = 200000
};

/* Correct rounding is within half a unit in the last place. The rest is the reference's error. */
static bool is_rounded_from(double found, long double exact)
{
    double size = fabs(found);
    long double unit = (long double)nextafter(size, INFINITY) - size;
    long double tolerance = LDBL_MANT_DIG > DBL_MANT_DIG ? 0.502L : 2;
    return fabsl(found - exact) <= tolerance * unit;
}

static void check_angle(double angle)
{
    sine_cosine found = hexmap_sincos(angle);
    EXPECT(is_rounded_from(found.sine, sinl(angle)), "sin %a", angle);
    EXPECT(is_rounded_from(found.cosine, cosl(angle)), "cos %a", angle);
    EXPECT(is_rounded_from(hexmap_tan(angle), tanl(angle)), "tan %a", angle);
}

START_TEST(sines_cosines_and_tangents_are_correctly_rounded)
{
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        check_angle(random_real(&seed, -7, 7));
        check_angle(ldexp(random_real(&seed, -1, 1), random_between(&seed, -60, 19)));
    }
    for (int degrees = -720; degrees <= 720; degrees++)
        check_angle(degrees * M_PI / 180);
}
END_TEST

static void check_vector(double x, double y)
{
    EXPECT(is_rounded_from(hexmap_atan2(y, x), atan2l(y, x)), "atan2 %a %a", y, x);
    EXPECT(is_rounded_from(hexmap_hypot(x, y), hypotl(x, y)), "hypot %a %a", x, y);
}

START_TEST(angles_and_lengths_are_correctly_rounded_at_any_scale)
{
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        double x = random_real(&seed, -1, 1);
        double y = random_real(&seed, -1, 1);
        int scale = random_between(&seed, -900, 950);
        check_vector(x, y);
        check_vector(ldexp(x, scale), ldexp(y, scale + random_between(&seed, -70, 70)));
    }
    for (int x = -20; x <= 20; x++)
        for (int y = -20; y <= 20; y++)
            check_vector(x, y);
}
END_TEST

START_TEST(zeros_keep_their_signs_and_what_is_out_of_range_is_not_a_number)
{
    ck_assert(hexmap_atan2(-0.0, -1) == -M_PI && hexmap_atan2(0, -0.0) == M_PI);
    ck_assert(signbit(hexmap_atan2(-0.0, 1)) && signbit(hexmap_sincos(-0.0).sine));
    ck_assert(hexmap_hypot(3 * DBL_TRUE_MIN, 4 * DBL_TRUE_MIN) == 5 * DBL_TRUE_MIN);
    ck_assert(isnan(hexmap_sincos(NAN).sine) && isnan(hexmap_tan(1e300)));
    ck_assert(isnan(hexmap_atan2(1, NAN)) && isnan(hexmap_hypot(INFINITY, 1)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sines_cosines_and_tangents_are_correctly_rounded);
    tcase_add_test(tests, angles_and_lengths_are_correctly_rounded_at_any_scale);
    tcase_add_test(tests, zeros_keep_their_signs_and_what_is_out_of_range_is_not_a_number);
}
