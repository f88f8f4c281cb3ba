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
    if (barrier.height == OBSTACLE_NONE || (barrier.cover > 0 && met->cover_unit == 0))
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

/* The three edges by which a line can leave a hex, and the two routes that cross each. */
static const struct {
    int turn;    /* from the wedge's outward step */
    float range; /* beyond the hex's */
    int32_t routes[2];
} exits[] = {{0, 0.5F, {PASSAGE_OUT, PASSAGE_COUNT + PASSAGE_BACK_THEN_OUT}},
             {1, 0.5F, {PASSAGE_SLANT, PASSAGE_COUNT + PASSAGE_BACK_THEN_SLANT}},
             {-1, 0, {PASSAGE_BACK_THEN_OUT, PASSAGE_BACK_THEN_SLANT}}};

static void add_sides(horizons *met, const wedges *ring, const hexmap_map *map, int32_t place,
                      int lane, unsigned sides)
{
    uint32_t index = ring->places[place].index[lane];
    unsigned walls = map_walls_at(map, index);
    for (; sides; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        int wedge = ring->wedge[lane];
        int way = hextor == wedge_hextor(wedge, exits[1].turn) ? 1 : 0;
        way += hextor == wedge_hextor(wedge, exits[2].turn) ? 2 : 0;
        crossing barrier = {INFINITY, met->layers};
        if (!(walls >> hextor & 1)) {
            float range = (float)ring->range + exits[way].range;
            if (!map->barrier_screens || range == 0)
                continue;
            barrier = cross_screen(met, edge_screen(map, index, hextor), range);
        }
        for (int i = 0; i < 2 && barrier.units > 0; i++)
            add_to_route(met, place * PASSAGE_COUNT + exits[way].routes[i], lane, barrier);
    }
}

void hexmap_horizons_add_barriers(horizons *met, const wedges *ring, const hexmap_map *map)
{
    /* The hexes are sifted first, without branches, since a processor could not predict those. */
    struct {
        uint8_t place, lane, sides;
    } found[TRIE_PLACES_MAX * WEDGES];
    size_t count = 0;
    const plane barriers = *sight_barrier_plane(map);
    for (int lane = 0; lane < ring->count; lane++) {
        unsigned ahead = 0;
        for (int way = 0; way < 3; way++)
            ahead |= wall_bit(wedge_hextor(ring->wedge[lane], exits[way].turn));
        for (int32_t place = 0; place < ring->place_count; place++) {
            const uint8_t *sides = plane_at(&barriers, ring->places[place].index[lane], 1);
            found[count].place = (uint8_t)place;
            found[count].lane = (uint8_t)lane;
            found[count].sides = (uint8_t)(*sides & ahead);
            count += found[count].sides != 0;
        }
    }
    for (size_t i = 0; i < count; i++)
        add_sides(met, ring, map, found[i].place, found[i].lane, found[i].sides);
}
