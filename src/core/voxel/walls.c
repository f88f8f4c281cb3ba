/*
 * Finds walls and fences by marching through the voxels between neighbouring centres. A wall
 * thinner than a hex can pass between two centres, where no elevation would show it.
 */
#include "core/voxel/alignment.h"

#include "core/geometry/vector.h"
#include "core/voxel/volume.h"

static const hexmap_barrier WALL = {
    .label = {.name = "wall"}, .cost = HEXMAP_IMPASSABLE, .opaque = true};
static const hexmap_barrier FENCE = {.label = {.name = "fence"}, .cost = HEXMAP_IMPASSABLE};

typedef struct wall_search {
    const alignment *plan;
    const hexmap_voxels *voxels;
    const lattice *columns;
} wall_search;

/* Whether a voxel is on, from level `bottom` to `top`, between a centre and its neighbour's. */
static bool is_obstructed(const wall_search *search, hexmap_hex hex, hexmap_hex neighbor,
                          int32_t bottom, int32_t top)
{
    const hexmap_layout *layout = &search->plan->layout;
    hexmap_point start = hexmap_layout_center(layout, hex);
    hexmap_point way = vector_between(start, hexmap_layout_center(layout, neighbor));

    /* A wall's voxels join face to face, so steps of at most one voxel cannot pass through it. */
    int64_t steps = (int64_t)(fmax(fabs(way.x), fabs(way.y)) / layout->level) + 1;
    for (int64_t step = 0; step <= steps; step++) {
        hexmap_point point = vector_advance(start, way, (double)step / (double)steps);
        lattice_index column = hexmap_lattice_nearest(search->columns, point);
        if (hexmap_volume_lowest(search->voxels, column.i, column.j, bottom, top) != NO_LEVEL)
            return true;
    }
    return false;
}

/* Units step over what is within a step of the higher hex, and under what is above their eyes. */
static const hexmap_barrier *barrier_between(const wall_search *search, const hexmap_map *map,
                                             hexmap_hex hex, hexmap_hex neighbor)
{
    hexmap_cell here = hexmap_map_cell(map, hex);
    hexmap_cell there = hexmap_map_cell(map, neighbor);
    if (here.terrain == HEXMAP_NONE || there.terrain == HEXMAP_NONE)
        return NULL;
    int32_t ground = here.elevation > there.elevation ? here.elevation : there.elevation;
    int32_t too_high = ground + search->plan->max_step + 1;
    int32_t eye = ground + search->plan->eye;
    if (!is_obstructed(search, hex, neighbor, too_high, eye > too_high ? eye : too_high))
        return NULL;
    return is_obstructed(search, hex, neighbor, eye, eye + 1) ? &WALL : &FENCE;
}

/* A map defines only the barriers that it uses. */
static hexmap_status put_barrier(hexmap_draft *draft, hexmap_hex hex, int hextor,
                                 const hexmap_barrier *barrier)
{
    hexmap_id id = hexmap_map_find(hexmap_draft_peek(draft), HEXMAP_BARRIERS, barrier->label.name);
    hexmap_status status = id ? HEXMAP_OK : hexmap_draft_set_barrier(draft, barrier, &id);
    return status == HEXMAP_OK ? hexmap_draft_set_edge(draft, hex, hextor, id) : status;
}

hexmap_status hexmap_alignment_add_walls(const alignment *plan, const hexmap_voxels *voxels,
                                         const lattice *columns, hexmap_draft *draft)
{
    const wall_search search = {plan, voxels, columns};
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < plan->hex_count; i++) {
        hexmap_hex hex = alignment_hex(plan, i);
        for (int hextor = 0; hextor < HEXMAP_HEXTORS / 2 && status == HEXMAP_OK; hextor++) {
            const hexmap_barrier *barrier = barrier_between(&search, hexmap_draft_peek(draft), hex,
                                                            hexmap_neighbor(hex, hextor));
            if (barrier)
                status = put_barrier(draft, hex, hextor, barrier);
        }
    }
    return status;
}
