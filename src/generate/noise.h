/* Seeded random numbers and noise. They use only basic arithmetic, so that every machine agrees. */
#ifndef GENERATE_NOISE_H
#define GENERATE_NOISE_H

#include <hexmap.h>

/* Advances the state, and gives a number from 0 to below `count`. */
uint32_t noise_below(uint64_t *state, uint32_t count);

/* Smooth noise, mostly from -1 to 1, with features from `largest` across down to `smallest`. */
double noise_fractal(uint64_t seed, hexmap_point at, double largest, double smallest);

/* The same, but it repeats at each of one or two periods. */
double noise_periodic(uint64_t seed, hexmap_point at, double largest, double smallest,
                      const hexmap_point *periods, size_t count);

#endif
