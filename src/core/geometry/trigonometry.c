/*
 * Each function starts from the nearest angle in a table, and covers the small remainder with a
 * Taylor series. The leading terms are kept as double-doubles, so that the result is good to about
 * 67 bits before it is rounded. Only +, -, *, / and sqrt are used, which IEEE 754 fixes exactly.
 */
#include "core/geometry/trigonometry.h"

#include "core/geometry/double_double.h"

#include <math.h>
#include <stdbool.h>

enum {
    ROWS_PER_RADIAN = 64,
    ANGLE_MAX = 1000000
};

typedef struct wide_sine_cosine {
    wide sine, cosine;
} wide_sine_cosine;

/* Row i is for i / ROWS_PER_RADIAN, up to just past an eighth of a turn. */
static const wide_sine_cosine table[] = {
    {{0, 0}, {1, 0}},
    {{0x1.fffaaaaeeeed5p-7, -0x1.2ab639a9f0776p-63}, {0x1.fff000155549fp-1, 0x1.28a28a03a5ef3p-55}},
    {{0x1.ffeaaaeeee86fp-6, -0x1.cd406fb224ae2p-60},
     {0x1.ffc00155527d3p-1, -0x1.3b54492d89b5bp-55}},
    {{0x1.7fdc01032fba9p-5, -0x1.599bdf46e997ap-59},
     {0x1.ff7006bfdf99fp-1, -0x1.8b3b560648d5fp-56}},
    {{0x1.ffaaaeeed4edbp-5, -0x1.2d16d32684b69p-59}, {0x1.ff0015549f4d3p-1, 0x1.328387b99426fp-55}},
    {{0x1.3facb12d1755bp-4, -0x1.921915299468bp-58},
     {0x1.fe7034129ef6fp-1, -0x1.cbf4337c96f97p-57}},
    {{0x1.7f701032550e4p-4, 0x1.afc2d1800501ap-60}, {0x1.fdc06bf7e6b9bp-1, 0x1.31902b535f8dbp-55}},
    {{0x1.bf1b78568391dp-4, 0x1.e91841dea4cc8p-58}, {0x1.fcf0c800e99b1p-1, 0x1.ea3d786d186acp-57}},
    {{0x1.feaaeee86ee36p-4, -0x1.afcb2bcc6f03bp-59}, {0x1.fc015527d5bd3p-1, 0x1.b68f35094efb8p-55}},
    {{0x1.1f0d3d7afceafp-3, -0x1.6ef95099769a5p-57},
     {0x1.faf22263c4bd3p-1, -0x1.52ace133a2769p-58}},
    {{0x1.3eb312c5d66cbp-3, 0x1.47d666b66cb91p-57}, {0x1.f9c340a7cc428p-1, 0x1.c5b6b063b7462p-55}},
    {{0x1.5e44fcfa126f3p-3, -0x1.6f443063f89b6p-57},
     {0x1.f874c2e1eecf6p-1, -0x1.c6514e1332b16p-55}},
    {{0x1.7dc102fbaf2b5p-3, 0x1.5ab50e23c97c3p-59}, {0x1.f706bdf9ece1cp-1, -0x1.698c80c36dcb4p-55}},
    {{0x1.9d252d0cec312p-3, 0x1.9c43d80b1137dp-58}, {0x1.f57948cff6797p-1, 0x1.e3a0d3e03b1d4p-57}},
    {{0x1.bc6f84edc6199p-3, 0x1.9c1a56a7b0cabp-57}, {0x1.f3cc7c3b3d16ep-1, -0x1.21a3ad28a3494p-57}},
    {{0x1.db9e15fb5a5dp-3, -0x1.32e20d6cc6fc2p-57}, {0x1.f20073086649fp-1, 0x1.b940416c1984bp-56}},
    {{0x1.faaeed4f31577p-3, -0x1.15d88508e32b8p-57}, {0x1.f01549f7deea1p-1, 0x1.d3c1e99e5cafdp-55}},
    {{0x1.0cd00cef36436p-2, -0x1.9fb0a0c93e2b4p-56},
     {0x1.ee0b1fbc0f11cp-1, -0x1.bfd2380bbc3b1p-59}},
    {{0x1.1c37d64c6b876p-2, 0x1.46076fe0dcff4p-56}, {0x1.ebe214f76efa8p-1, -0x1.02f9f12ba543ep-55}},
    {{0x1.2b8ddc43eb49fp-2, 0x1.1553899f2d807p-57}, {0x1.e99a4c3a7cd83p-1, -0x1.2264b1bc53ce8p-55}},
    {{0x1.3ad129769d3d8p-2, 0x1.03d550487839ap-63}, {0x1.e733ea0193d4p-1, -0x1.6428b3546ce13p-55}},
    {{0x1.4a00c9b0f3d2p-2, 0x1.823ba6bb08eadp-56}, {0x1.e4af14b2a449cp-1, -0x1.68ca02e8a6833p-55}},
    {{0x1.591bc9fa2f597p-2, 0x1.7c74bac3fe0cbp-57}, {0x1.e20bf49acd6c1p-1, -0x1.660aec7ef636bp-58}},
    {{0x1.682138a38d7f7p-2, -0x1.d889202444aadp-56},
     {0x1.df4ab3ebd875ep-1, -0x1.e2d8a7e6736c4p-55}},
    {{0x1.7710255764214p-2, -0x1.6ead7314bb6cep-57}, {0x1.dc6b7eb995912p-1, 0x1.4b364776dcd35p-58}},
    {{0x1.85e7a12826949p-2, 0x1.8a40e9b5facep-56}, {0x1.d96e82f71a9dcp-1, 0x1.ff61bd5d2039dp-55}},
    {{0x1.94a6be9f546c5p-2, -0x1.69ce13e683f58p-56}, {0x1.d653f073e404p-1, -0x1.76236434bec37p-55}},
    {{0x1.a34c91cc50ccap-2, -0x1.a310e3b50cecdp-58}, {0x1.d31bf8d8d7c06p-1, 0x1.e60dd3089cbddp-56}},
    {{0x1.b1d8305321617p-2, -0x1.ae242cb99f519p-56}, {0x1.cfc6cfa52ad9fp-1, 0x1.8b5b5508f2a0dp-55}},
    {{0x1.c048b17b140a3p-2, 0x1.19fe6757e9fa7p-57}, {0x1.cc54aa2b2972ep-1, 0x1.4ee162ba83a98p-57}},
    {{0x1.ce9d2e3d4a51fp-2, -0x1.2fc8a12dae298p-57}, {0x1.c8c5bf8ce1a84p-1, 0x1.ab3d1a1590123p-56}},
    {{0x1.dcd4c15329c9ap-2, 0x1.0d4c6e171fd9ap-56}, {0x1.c51a48b8b175ep-1, -0x1.1bbb43b9aa88p-57}},
    {{0x1.eaee8744b05fp-2, -0x1.789b43c9b027dp-58}, {0x1.c1528065b7d5p-1, -0x1.892111312e828p-55}},
    {{0x1.f8e99e76abc97p-2, 0x1.9d950af2d00a3p-58}, {0x1.bd6ea310294f5p-1, 0x1.31bbcc88c109dp-56}},
    {{0x1.0362939c69955p-1, -0x1.2d8cd78397b01p-55}, {0x1.b96eeef58840ep-1, 0x1.45a3cc78fadep-58}},
    {{0x1.0a4021e9e1001p-1, -0x1.6f643a13914f6p-55}, {0x1.b553a410c104ep-1, 0x1.8ff7947027a15p-58}},
    {{0x1.110d0c4b69c3bp-1, 0x1.d918998809981p-55}, {0x1.b11d04162a4c6p-1, 0x1.1dd561efbc0c2p-56}},
    {{0x1.17c8e5f2eedbp-1, 0x1.35e57102e2488p-57}, {0x1.accb526f69de5p-1, 0x1.8fb6a8dd6b6ccp-55}},
    {{0x1.1e7343236574cp-1, 0x1.22a3fa4f41d5ap-56}, {0x1.a85ed4373e02dp-1, 0x1.9be06385ec792p-57}},
    {{0x1.250bb93788bbbp-1, 0x1.ea3d02457bccep-56}, {0x1.a3d7d0352bdcfp-1, -0x1.68dbaeca19669p-55}},
    {{0x1.2b91dea88421ep-1, -0x1.fa371db216abp-55}, {0x1.9f368ed912f85p-1, -0x1.1d200c5791606p-55}},
    {{0x1.32054b148bc4fp-1, 0x1.f6b42095a135bp-55}, {0x1.9a7b5a36a6514p-1, 0x1.722cfcc9fa7a9p-55}},
    {{0x1.386597456282bp-1, -0x1.10fada93b07a8p-56},
     {0x1.95a67e00cb1fdp-1, -0x1.0befda21f862dp-55}},
    {{0x1.3eb25d36cd53ap-1, -0x1.be570e1570fcp-58}, {0x1.90b84784ddaf7p-1, -0x1.0feb10ab93b87p-56}},
    {{0x1.44eb381cf386bp-1, -0x1.3ed6c1e6a5505p-55}, {0x1.8bb105a5dc9p-1, 0x1.863e03e9474c1p-55}},
    {{0x1.4b0fc46aab761p-1, 0x1.0da05738cc59cp-61}, {0x1.869108d77a6c6p-1, 0x1.338ffe2bfe9ddp-56}},
    {{0x1.511f9fd7b351cp-1, -0x1.5c0e861c48831p-55},
     {0x1.8158a31916d5dp-1, -0x1.de8b90b8228dep-57}},
    {{0x1.571a6966d59b3p-1, 0x1.c843b4d0fb197p-58}, {0x1.7c0827f09e54fp-1, -0x1.c73d6d72aee68p-57}},
    {{0x1.5cffc16bf8f0dp-1, 0x1.96cb370eb578ap-55}, {0x1.769fec655211fp-1, -0x1.827d5cf8c68c5p-57}},
    {{0x1.62cf49921ac79p-1, -0x1.edd9855b6241ap-55}, {0x1.712046fa77678p-1, 0x1.425b0a5029c81p-55}},
    {{0x1.6888a4e134b2fp-1, -0x1.6b7d37644d5e6p-55}, {0x1.6b898fa9efb5dp-1, 0x1.15ac786ccf4b2p-56}},
    {{0x1.6e2b77c40bde1p-1, -0x1.0e729857fad53p-56},
     {0x1.65dc1fdeb8cbap-1, -0x1.97c1b47337c77p-58}},
};

static const wide QUARTER_TURN = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/* The same in three parts. The first two are short, so that their multiples are exact. */
static const double QUARTER_TURN_PARTS[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34,
                                            0x1.3198a2e037073p-69};

/* Takes whole quarter turns off an angle, by Cody and Waite's method. */
static wide without_quarter_turns(double angle, int quarters)
{
    wide rest =
        exact_sum(angle - quarters * QUARTER_TURN_PARTS[0], -quarters * QUARTER_TURN_PARTS[1]);
    return exact_sum(rest.high, rest.low - quarters * QUARTER_TURN_PARTS[2]);
}

/* A small angle, and by how much its sine and cosine differ from the angle itself and from 1. */
typedef struct small_angle {
    double angle, sine_change, cosine_change;
} small_angle;

static small_angle small_angle_of(double high, double low)
{
    double square = high * high;
    double sine_series = -1.0 / 6 + square * (1.0 / 120 - square * (1.0 / 5040));
    double cosine_series = -1.0 / 2 + square * (1.0 / 24 - square * (1.0 / 720));
    return (small_angle){high, low + high * square * sine_series,
                         square * cosine_series - high * low};
}

/* a cos(angle) + b sin(angle) */
static inline wide combine(wide a, wide b, small_angle turn)
{
    wide slope = wide_times(b, turn.angle);
    wide sum = exact_sum(a.high, slope.high);
    double small_terms = sum.low + a.low + slope.low + b.high * turn.sine_change;
    return (wide){sum.high, small_terms + a.high * turn.cosine_change};
}

/* The angle must be from 0 to an eighth of a turn. */
static inline __attribute__((always_inline)) wide_sine_cosine in_first_octant(wide angle)
{
    int row = (int)(angle.high * ROWS_PER_RADIAN + 0.5);
    small_angle rest = small_angle_of(angle.high - (double)row / ROWS_PER_RADIAN, angle.low);
    wide_sine_cosine known = table[row];
    return (wide_sine_cosine){combine(known.sine, known.cosine, rest),
                              combine(known.cosine, wide_negated(known.sine), rest)};
}

static inline __attribute__((always_inline)) wide_sine_cosine wide_sincos(double angle)
{
    double size = fabs(angle);
    if (isnan(size) || size > ANGLE_MAX)
        return (wide_sine_cosine){{NAN, NAN}, {NAN, NAN}};
    int quarters = (int)(size * (1 / QUARTER_TURN.high) + 0.5);
    wide rest = quarters > 0 ? without_quarter_turns(size, quarters) : (wide){size, 0};
    wide_sine_cosine found = in_first_octant(rest.high < 0 ? wide_negated(rest) : rest);
    if (rest.high < 0)
        found.sine = wide_negated(found.sine);
    for (int i = 0; i < quarters % 4; i++)
        found = (wide_sine_cosine){found.cosine, wide_negated(found.sine)};
    if (signbit(angle))
        found.sine = wide_negated(found.sine);
    return found;
}

sine_cosine hexmap_sincos(double angle)
{
    wide_sine_cosine found = wide_sincos(angle);
    return (sine_cosine){wide_rounded(found.sine), wide_rounded(found.cosine)};
}

double hexmap_tan(double angle)
{
    wide_sine_cosine found = wide_sincos(angle);
    return wide_rounded(wide_quotient(found.sine, found.cosine));
}

/* A vector's two sizes, times a power of two that keeps their squares within a double's range. */
typedef struct legs {
    double longer, shorter, scale;
} legs;

static legs legs_of(double x, double y)
{
    bool is_steep = fabs(y) > fabs(x);
    double longer = fabs(is_steep ? y : x);
    double scale = 1;
    if (longer > 0x1p300)
        scale = 0x1p-700;
    else if (longer < 0x1p-300)
        scale = 0x1p700;
    return (legs){longer * scale, fabs(is_steep ? x : y) * scale, scale};
}

/* The angle of a vector with 0 < y <= x. Turning it back by a row's angle leaves a small one. */
static wide angle_in_first_octant(double x, double y)
{
    double slope = y / x;
    double roughly = slope / (1 + 0.28 * slope * slope); /* within 0.005 */
    int row = (int)(roughly * ROWS_PER_RADIAN + 0.5);
    wide_sine_cosine known = table[row];
    wide rest = wide_quotient(wide_sum(wide_times(known.cosine, y), wide_times(known.sine, -x)),
                              wide_sum(wide_times(known.cosine, x), wide_times(known.sine, y)));
    double square = rest.high * rest.high;
    double series =
        -1.0 / 3 + square * (1.0 / 5 + square * (-1.0 / 7 + square * (1.0 / 9 - square / 11)));
    wide sum = exact_sum((double)row / ROWS_PER_RADIAN, rest.high);
    return (wide){sum.high, sum.low + rest.low + rest.high * square * series};
}

double hexmap_atan2(double y, double x)
{
    if (!isfinite(x) || !isfinite(y))
        return NAN;
    legs sides = legs_of(x, y);
    wide angle =
        sides.shorter > 0 ? angle_in_first_octant(sides.longer, sides.shorter) : (wide){0, 0};
    if (fabs(y) > fabs(x))
        angle = wide_sum(QUARTER_TURN, wide_negated(angle));
    if (signbit(x))
        angle = wide_sum((wide){2 * QUARTER_TURN.high, 2 * QUARTER_TURN.low}, wide_negated(angle));
    return copysign(wide_rounded(angle), y);
}

/* One step of Newton's method corrects the plain root. */
double hexmap_hypot(double x, double y)
{
    if (!isfinite(x) || !isfinite(y))
        return NAN;
    legs sides = legs_of(x, y);
    if (sides.longer == 0)
        return 0;
    wide square = wide_sum(exact_product(sides.longer, sides.longer),
                           exact_product(sides.shorter, sides.shorter));
    double root = sqrt(square.high);
    wide covered = exact_product(root, root);
    double missing = (square.high - covered.high) + (square.low - covered.low);
    return (root + missing / (2 * root)) / sides.scale;
}
