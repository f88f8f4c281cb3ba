/* Places two armies at random, and writes them as a mover's lists. */
#include "tool/load/armies.h"

enum {
    CAMP_RADIUS = 10,
    RANGE_BETWEEN_CAMPS = 16
};

armies pick_armies(map_sample *sample, const hex_list *region)
{
    armies sides;
    hexmap_hex ours = pick_hex(sample, region);
    hexmap_hex theirs = pick_near(sample, region, ours, RANGE_BETWEEN_CAMPS);
    for (size_t i = 0; i < ARMY_UNITS; i++) {
        sides.friends[i] = pick_near(sample, region, ours, CAMP_RADIUS);
        sides.enemies[i] = pick_near(sample, region, theirs, CAMP_RADIUS);
    }
    return sides;
}

void put_armies(parameter_writer *out, const armies *sides)
{
    hexmap_hex zones[ARMY_UNITS * HEXMAP_HEXTORS];
    size_t count = 0;
    for (size_t i = 0; i < ARMY_UNITS; i++) {
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
            /* Beside the greatest coordinates lie hexes that no request can name. */
            hexmap_position beside =
                hexmap_to_coords(hexmap_neighbor(sides->enemies[i], hextor), out->coords);
            count += hexmap_from_coords(beside, out->coords, &zones[count]) == HEXMAP_OK;
        }
    }
    put_hexes(out, "no_stop", sides->friends, ARMY_UNITS);
    put_hexes(out, "blocked", sides->enemies, ARMY_UNITS);
    put_hexes(out, "must_stop", zones, count);
}
