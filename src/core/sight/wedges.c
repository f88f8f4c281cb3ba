/* Gives the wedges of a view their lanes, and takes the lanes back. */
#include "core/sight/wedges.h"

#include "core/geometry/cone.h"

/* The wedges that are in the cone, as bits. */
static unsigned wedges_in_cone(const hexmap_area *area)
{
    const unsigned all = (1U << WEDGES) - 1;
    unsigned bits = ((1U << cone_twelfths(area)) - 1) << cone_first_twelfth(area) % WEDGES;
    return (bits | bits >> WEDGES) & all;
}

/* The hextor of a wedge's step outward, or of that step rotated towards its diagonal. */
static int wedge_hextor(int wedge, int sixths)
{
    return ((wedge + 1) / 2 + HEXMAP_HEXTORS + (wedge % 2 == 0 ? sixths : -sixths)) %
           HEXMAP_HEXTORS;
}

/* Spare lanes are computed with the rest, so they must do no harm. */
static void close_spare_lanes(wedges *ring)
{
    for (int lane = ring->count; lane % VECTOR_LANES != 0; lane++) {
        ring->exits[lane] = 0;
        ring->start[lane] = ring->outward[lane] = (hexmap_hex){0, 0};
    }
}

void hexmap_wedges_start(wedges *ring, const frame *grid, const hexmap_area *area)
{
    const uint32_t index = frame_index(grid, area->center);
    const unsigned in_cone = wedges_in_cone(area);
    int lane = 0;
#pragma GCC unroll 12
    for (int wedge = 0; wedge < WEDGES; wedge++) {
        if (!(in_cone >> wedge & 1))
            continue;
        ring->start[lane] = area->center;
        ring->outward[lane] = grid->hex_steps[wedge_hextor(wedge, 0)];
        ring->along[lane] = grid->hex_steps[wedge_hextor(wedge, 2)];
        ring->start_index[lane] = index;
        ring->outward_step[lane] = (uint32_t)grid->steps[wedge_hextor(wedge, 0)];
        ring->along_step[lane] = (uint32_t)grid->steps[wedge_hextor(wedge, 2)];
        ring->slant_hextor[lane] = (uint8_t)wedge_hextor(wedge, 1);
        ring->back_hextor[lane] = (uint8_t)wedge_hextor(wedge, -1);
        ring->exits[lane] =
            (uint8_t)(wall_bit(wedge_hextor(wedge, 0)) | wall_bit(wedge_hextor(wedge, 1)) |
                      wall_bit(wedge_hextor(wedge, -1)));

        /* Of two wedges that share a hex, the even one lists it, unless it is out of the cone. */
        bool is_even = wedge % 2 == 0;
        ring->lists_facing.of[lane] = is_even || !(in_cone >> (wedge + 1) % WEDGES & 1);
        ring->lists_diagonal.of[lane] = is_even || !(in_cone >> (wedge - 1) & 1);
        lane++;
    }
    ring->count = lane;
    for (int w = 0; w < WEDGES; w++) /* spare lanes are read too */
        ring->places[0].index[w] = index;
    ring->range = 0;
    ring->place_count = 1;
    close_spare_lanes(ring);
}

void hexmap_wedges_keep(wedges *ring, const int *lanes, int count)
{
    for (int lane = 0; lane < count; lane++) {
        int from = lanes[lane];
        ring->start[lane] = ring->start[from];
        ring->outward[lane] = ring->outward[from];
        ring->along[lane] = ring->along[from];
        ring->start_index[lane] = ring->start_index[from];
        ring->outward_step[lane] = ring->outward_step[from];
        ring->along_step[lane] = ring->along_step[from];
        ring->lists_facing.of[lane] = ring->lists_facing.of[from];
        ring->lists_diagonal.of[lane] = ring->lists_diagonal.of[from];
        ring->exits[lane] = ring->exits[from];
        ring->slant_hextor[lane] = ring->slant_hextor[from];
        ring->back_hextor[lane] = ring->back_hextor[from];
    }
    ring->count = count;
    close_spare_lanes(ring);
}
