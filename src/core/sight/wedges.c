/* Reading the rings around a viewer, wedge by wedge. */
#include "core/sight/wedges.h"

enum {
    DEGREES_PER_WEDGE = 30
};

void hexmap_wedges_init(wedges *ring)
{
    for (int w = 0; w < WEDGES; w++) {
        int facing = (w + 1) / 2;
        int turn = w % 2 == 0 ? 1 : HEXMAP_HEXTORS - 1;
        ring->outward[w] = hexmap_neighbor((hexmap_hex){0, 0}, facing);
        ring->along[w] = hexmap_neighbor((hexmap_hex){0, 0}, facing + 2 * turn);
        wedge_walls *walls = &ring->walls[w];
        walls->out = wall_bit(facing);
        walls->slant = wall_bit(facing + turn);
        walls->back = wall_bit(facing + HEXMAP_HEXTORS - turn);
        walls->any = walls->out | walls->slant | walls->back;
    }
}

static bool is_in_cone(const hexmap_area *area, int wedge)
{
    int width = area->arc / DEGREES_PER_WEDGE;
    return (wedge + WEDGES - 2 * area->facing + width / 2) % WEDGES < width;
}

/* Of two wedges that share a hex, the even one lists it, unless it is out of the cone. */
static void assign_shared_hexes(wedges *ring, const hexmap_area *area)
{
    uint32_t *inside = ring->lists[WEDGE_INSIDE];
    for (int w = 0; w < WEDGES; w++)
        inside[w] = is_in_cone(area, w);
    for (int even = 0; even < WEDGES; even += 2) {
        int before = even > 0 ? even - 1 : WEDGES - 1;
        ring->lists[WEDGE_FACING][even] = ring->lists[WEDGE_DIAGONAL][even] = inside[even];
        ring->lists[WEDGE_FACING][before] = inside[before] && !inside[even];
        ring->lists[WEDGE_DIAGONAL][even + 1] = inside[even + 1] && !inside[even];
    }
}

void hexmap_wedges_start(wedges *ring, const frame *grid, const hexmap_area *area)
{
    uint32_t index = frame_index(grid, area->center);
    for (int w = 0; w < WEDGES; w++) {
        ring->outward_step[w] = frame_index(grid, ring->outward[w]) - grid->origin;
        ring->along_step[w] = frame_index(grid, ring->along[w]) - grid->origin;
        ring->start[w] = area->center;
        ring->start_index[w] = ring->places[0].index[w] = index;
    }
    ring->range = 0;
    ring->place_count = 1;
    assign_shared_hexes(ring, area);
}

static void find_indices(wedges *ring, uint32_t frame_size)
{
    uint32_t next[WEDGES], along_step[WEDGES];
    for (int w = 0; w < WEDGES; w++) {
        next[w] = ring->start_index[w] += ring->outward_step[w];
        along_step[w] = ring->along_step[w];
    }
    for (ring_place *at = ring->places; at < ring->places + ring->place_count; at++) {
        for (int w = 0; w < WEDGES; w++) {
            at->index[w] = next[w] < frame_size ? next[w] : 0;
            next[w] += along_step[w];
        }
    }
}

void hexmap_wedges_advance(wedges *ring, const hexmap_map *map)
{
    ring->range++;
    ring->place_count = (ring->range + 1) / 2 + 1;
    for (int w = 0; w < WEDGES; w++)
        ring->start[w] = hexmap_add(ring->start[w], ring->outward[w]);
    find_indices(ring, map->frame.size);

    for (ring_place *at = ring->places; at < ring->places + ring->place_count; at++) {
#pragma GCC unroll 12
        for (int w = 0; w < WEDGES; w++) {
            hexmap_cell cell = map_cell_at(map, at->index[w]);
            at->ground[w] = cell.elevation;
            at->height[w] = map->obstacle_heights[cell.terrain];
        }
    }
}
