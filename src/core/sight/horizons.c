/* Adds barriers to the routes of horizons.h. They are rare, so this goes one lane at a time. */
#include "core/sight/horizons.h"

#include <math.h>
#include <stdlib.h>

/* A barrier may stand at half a range, so its slope is exact only for half the rise of a hex's. */
#define EXACT_RISE_LIMIT (1 << 16)

/* A barrier as a line meets it. A solid one counts as much cover as there are layers. */
typedef struct crossing {
    float slope;
    int units;
} crossing;

static crossing cross_screen(horizons *met, screen barrier, float range)
{
    int32_t rise = barrier.height - met->eye;
    if (barrier.cover > 0 && met->cover_unit == 0)
        return (crossing){0};
    if (abs(rise) >= EXACT_RISE_LIMIT && rise < OBSTACLE_OPAQUE / 2) {
        met->missed_screen = true;
        return (crossing){0};
    }
    return (crossing){(float)rise / range,
                      barrier.cover > 0 ? barrier.cover / met->cover_unit : met->layers};
}

static inline void add_to_route(const horizons *met, int32_t route, int lane, crossing barrier)
{
    slopes *layers = &met->routes[route * met->layers];
    for (int layer = met->layers - 1; layer >= 0; layer--) {
        float rest = layer < barrier.units ? INFINITY : layers[layer - barrier.units].of[lane];
        layers[layer].of[lane] = steeper(layers[layer].of[lane], gentler(barrier.slope, rest));
    }
}

static void close_route(const horizons *met, int32_t route, int lane)
{
    for (int layer = 0; layer < met->layers; layer++)
        met->routes[route * met->layers + layer].of[lane] = INFINITY;
}

/* The three edges by which a line can leave a hex, and the two routes that cross each. */
enum {
    EXIT_OUT,
    EXIT_SLANT,
    EXIT_BACK
};

static const struct {
    float range; /* beyond the hex's */
    int32_t routes[2];
} exits[] = {[EXIT_OUT] = {0.5F, {PASSAGE_OUT, PASSAGE_COUNT + PASSAGE_BACK_THEN_OUT}},
             [EXIT_SLANT] = {0.5F, {PASSAGE_SLANT, PASSAGE_COUNT + PASSAGE_BACK_THEN_SLANT}},
             [EXIT_BACK] = {0, {PASSAGE_BACK_THEN_OUT, PASSAGE_BACK_THEN_SLANT}}};

void hexmap_horizons_add_sides(horizons *met, const wedges *ring, const hexmap_map *map,
                               int32_t place, int lane, unsigned sides)
{
    uint32_t index = ring->places[place].index[lane];
    if (!map_has_wall_plane(map))
        sides &= map_walls_at(map, index);
    for (; sides; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        int way = (hextor == ring->slant_hextor[lane]) * EXIT_SLANT +
                  (hextor == ring->back_hextor[lane]) * EXIT_BACK;
        int32_t first = place * PASSAGE_COUNT + exits[way].routes[0];
        int32_t second = place * PASSAGE_COUNT + exits[way].routes[1];
        float range = (float)ring->range + exits[way].range;
        screen wall = wall_screen(map, index, hextor);
        if (wall.height == OBSTACLE_OPAQUE && wall.cover == 0) {
            close_route(met, first, lane);
            close_route(met, second, lane);
        } else if (range > 0) {
            crossing barrier = cross_screen(met, wall, range);
            if (barrier.units > 0) {
                add_to_route(met, first, lane, barrier);
                add_to_route(met, second, lane, barrier);
            }
        }
    }
}
