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

static void close_spare_lanes(wedges *ring)
{
    for (int lane = ring->count; lane % VECTOR_LANES != 0; lane++) {
        for (int part = 0; part < WEDGE_PARTS; part++)
            ring->lists[part][lane] = 0;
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
        ring->wedge[lane] = wedge;
        ring->start[lane] = area->center;
        ring->outward[lane] = grid->hex_steps[wedge_hextor(wedge, 0)];
        ring->along[lane] = grid->hex_steps[wedge_hextor(wedge, 2)];
        ring->start_index[lane] = ring->places[0].index[lane] = index;
        ring->outward_step[lane] = (uint32_t)grid->steps[wedge_hextor(wedge, 0)];
        ring->along_step[lane] = (uint32_t)grid->steps[wedge_hextor(wedge, 2)];

        /* Of two wedges that share a hex, the even one lists it, unless it is out of the cone. */
        bool is_even = wedge % 2 == 0;
        ring->lists[WEDGE_INSIDE][lane] = -1;
        ring->lists[WEDGE_FACING][lane] = -(is_even || !(in_cone >> (wedge + 1) % WEDGES & 1));
        ring->lists[WEDGE_DIAGONAL][lane] = -(is_even || !(in_cone >> (wedge - 1) & 1));
        lane++;
    }
    ring->count = lane;
    ring->range = 0;
    ring->place_count = 1;
    close_spare_lanes(ring);
}

void hexmap_wedges_keep(wedges *ring, const int *lanes, int count)
{
    for (int lane = 0; lane < count; lane++) {
        int from = lanes[lane];
        ring->wedge[lane] = ring->wedge[from];
        ring->start[lane] = ring->start[from];
        ring->outward[lane] = ring->outward[from];
        ring->along[lane] = ring->along[from];
        ring->start_index[lane] = ring->start_index[from];
        ring->outward_step[lane] = ring->outward_step[from];
        ring->along_step[lane] = ring->along_step[from];
        for (int part = 0; part < WEDGE_PARTS; part++)
            ring->lists[part][lane] = ring->lists[part][from];
    }
    ring->count = count;
    close_spare_lanes(ring);
}
