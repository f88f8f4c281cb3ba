/* A counter-based random generator like SplitMix64, and fractal value noise from the same hash. */
#include "generate/noise.h"

#include <math.h>

static const uint64_t GOLDEN_RATIO = 0x9e3779b97f4a7c15U;

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
}

uint32_t noise_below(uint64_t *state, uint32_t count)
{
    *state += GOLDEN_RATIO;
    return (uint32_t)((scramble(*state) >> 32) * count >> 32);
}

static double lattice_value(uint64_t seed, int32_t x, int32_t y)
{
    uint64_t place = (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
    return (int32_t)(scramble(seed + place) >> 33) * 0x1p-30 - 1;
}

static double blend(double a, double b, double t)
{
    return a + (b - a) * t * t * (3 - 2 * t);
}

static int32_t round_down(double value)
{
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

static double value_noise(uint64_t seed, hexmap_point at)
{
    int32_t x = round_down(at.x);
    int32_t y = round_down(at.y);
    double top = blend(lattice_value(seed, x, y), lattice_value(seed, x + 1, y), at.x - x);
    double bottom =
        blend(lattice_value(seed, x, y + 1), lattice_value(seed, x + 1, y + 1), at.x - x);
    return blend(top, bottom, at.y - y);
}

double noise_fractal(uint64_t seed, hexmap_point at, double largest, double smallest)
{
    double sum = 0;
    double weight = 1;
    double size = largest;
    at = (hexmap_point){at.x / size, at.y / size};
    do {
        seed = scramble(seed + GOLDEN_RATIO);
        /* Each octave is turned, so that the square lattice does not show. */
        at = (hexmap_point){0.8 * at.x - 0.6 * at.y + 0.37, 0.6 * at.x + 0.8 * at.y + 0.71};
        sum += weight * value_noise(seed, at);
        at = (hexmap_point){2 * at.x, 2 * at.y};
        weight *= 0.62;
        size /= 2;
    } while (size >= smallest);
    return sum;
}

/*
 * Cross-fades between the noise at the point's copies, each of which weighs less the further it is
 * from the origin, and nothing from a whole period away. Dividing by the root of the squared
 * weights keeps the contrast even.
 */
double noise_periodic(uint64_t seed, hexmap_point at, double largest, double smallest,
                      const hexmap_point *periods, size_t count)
{
    hexmap_point a = periods[0];
    hexmap_point b = count == 2 ? periods[1] : (hexmap_point){-a.y, a.x};
    double area = a.x * b.y - a.y * b.x;
    double along_a = (at.x * b.y - at.y * b.x) / area;
    double along_b = count == 2 ? (at.y * a.x - at.x * a.y) / area : 0;

    double sum = 0;
    double squares = 0;
    for (size_t corner = 0; corner < 2 * count; corner++) {
        int32_t i = round_down(along_a) + (int32_t)(corner % 2);
        int32_t j = round_down(along_b) + (int32_t)(corner / 2);
        double weight = blend(1, 0, fabs(along_a - i)) * blend(1, 0, fabs(along_b - j));
        hexmap_point copy = {at.x - i * a.x - j * b.x, at.y - i * a.y - j * b.y};
        sum += weight * noise_fractal(seed, copy, largest, smallest);
        squares += weight * weight;
    }
    return sum / sqrt(squares);
}
