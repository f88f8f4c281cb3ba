/* Seeded random numbers (SplitMix64), the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    uint64_t bits = (*state += 0x9e3779b97f4a7c15U);
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Both ends are included. */
static inline int32_t random_between(uint64_t *state, int32_t low, int32_t high)
{
    uint64_t choices = (uint64_t)((int64_t)high - low + 1);
    return (int32_t)(low + (int64_t)(random_next(state) % choices));
}

static inline double random_real(uint64_t *state, double low, double high)
{
    return low + (high - low) * (double)(random_next(state) >> 11) * 0x1p-53;
}

static inline bool random_chance(uint64_t *state, int32_t percent)
{
    return random_between(state, 0, 99) < percent;
}

#endif
