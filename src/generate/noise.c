/* A counter-based random generator like SplitMix64, and fractal value noise from the same hash. */
#include "generate/noise.h"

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
