/* Moves a draft's hexes to a new frame, when its box must grow or can shrink. */
#include "core/draft/draft.h"

/* A removed hex counts while a barrier borders it, so that finishing can report the barrier. */
static inline bool is_occupied(const hexmap_map *map, uint32_t index)
{
    return map_cell_at(map, index).terrain != HEXMAP_NONE ||
           (map_marks_at(map, index) & MARKS_OF_BARRIERS);
}

bool hexmap_draft_tighten_extent(hexmap_draft *draft)
{
    if (!draft->extent_is_loose)
        return true;
    hexmap_map *map = draft->map;
    if (!draft_spend(draft, map->frame.size))
        return false;
    map->extent = hexmap_extent_empty();
    for (uint32_t index = 0; index < map->frame.size; index++)
        if (is_occupied(map, index))
            hexmap_extent_add(&map->extent, frame_hex(&map->frame, index));
    return true;
}

static void copy_hexes(const hexmap_map *from, hexmap_map *to, const uint16_t *terrain_ids)
{
    for (uint32_t index = 0; index < from->frame.size; index++) {
        if (!is_occupied(from, index))
            continue;
        uint32_t target = frame_index(&to->frame, frame_hex(&from->frame, index));
        hexmap_cell cell = map_cell_at(from, index);
        if (terrain_ids)
            cell.terrain = terrain_ids[cell.terrain];
        *(hexmap_cell *)plane_in_place(&to->cells, target) = cell;

        uint8_t marks = map_marks_at(from, index) & MARKS_OF_BARRIERS;
        if (marks)
            *(uint8_t *)plane_in_place(&to->marks, target) = marks;
        uint8_t walls = plane_is_used(&to->walls) ? map_walls_at(from, index) : 0;
        if (walls)
            *(uint8_t *)plane_in_place(&to->walls, target) = walls;
        hexmap_normal normal = map_normal_at(from, index);
        if (normal_is_set(normal))
            *(hexmap_normal *)plane_in_place(&to->normals, target) = normal;
    }
}

static bool copy_edges(const hexmap_map *from, hexmap_map *to, const uint16_t *barrier_ids)
{
    hexmap_edge edge;
    for (uint32_t slot = 0; edge_table_next(&from->edges, &from->frame, &slot, &edge);) {
        uint32_t key = edge_key(&to->frame, frame_index(&to->frame, edge.hex), edge.hextor);
        if (!hexmap_edge_table_set(&to->edges, key,
                                   barrier_ids ? barrier_ids[edge.barrier] : edge.barrier))
            return false;
    }
    return true;
}

hexmap_status hexmap_draft_reframe(hexmap_draft *draft, hexmap_box box, renumbering ids)
{
    hexmap_map *map = draft->map;
    hexmap_map moved = *map;
    moved.frame = hexmap_frame_for(box);
    if (!draft_spend(draft, (size_t)map->frame.size + moved.frame.size + map->edges.slots.count))
        return HEXMAP_INTERRUPTED;
    moved.cells = plane_unused(moved.frame.size, sizeof(hexmap_cell));
    moved.marks = plane_unused(moved.frame.size, sizeof(uint8_t));
    moved.walls = plane_unused(moved.frame.size, sizeof(uint8_t));
    moved.normals = plane_unused(moved.frame.size, sizeof(hexmap_normal));
    moved.edges = (edge_table){0};
    moved.roads = NULL;

    bool has_edges = map->edges.count > 0;
    if ((map->periods.count > 0 &&
         !(moved.frame.seam = hexmap_seam_new(&moved.frame, &map->periods))) ||
        !hexmap_plane_allocate(&moved.cells) ||
        (map->normal_count > 0 && !hexmap_plane_allocate(&moved.normals)) ||
        (has_edges && !hexmap_plane_allocate(&moved.marks)) ||
        (has_edges && map_has_wall_plane(&moved) && !hexmap_plane_allocate(&moved.walls)) ||
        (has_edges && !hexmap_edge_table_init(&moved.edges, map->edges.count)) ||
        !copy_edges(map, &moved, ids.barriers)) {
        hexmap_map_release_planes(&moved);
        return HEXMAP_NO_MEMORY;
    }
    copy_hexes(map, &moved, ids.terrains);
    hexmap_map_release_planes(map);
    *map = moved;
    draft->reframed = true;
    return HEXMAP_OK;
}

hexmap_box hexmap_draft_box(const periods *world, const extent *hexes)
{
    const hexmap_wrap *wrap = &world->wrap;
    if (world->count == 0)
        return hexmap_extent_smallest_box(hexes);
    if (wrap->radius > 0)
        return (hexmap_box){HEXMAP_AXIAL, -wrap->radius, -wrap->radius, 2 * wrap->radius + 1,
                            2 * wrap->radius + 1};
    hexmap_box box = hexmap_extent_box(hexes, world->coords);
    if (wrap->columns > 0) {
        box.column = wrap->column;
        box.columns = wrap->columns;
    }
    if (wrap->rows > 0) {
        box.row = wrap->row;
        box.rows = wrap->rows;
    }
    return box;
}

static bool has_hex_outside(const hexmap_map *map, const periods *world)
{
    for (uint32_t index = 0; index < map->frame.size; index++)
        if (is_occupied(map, index) &&
            hexmap_periods_clearance(world, frame_hex(&map->frame, index)) < 0)
            return true;
    return false;
}

hexmap_status hexmap_draft_wrap(hexmap_draft *draft, periods world)
{
    hexmap_map *map = draft->map;
    if (!hexmap_draft_tighten_extent(draft) || !draft_spend(draft, map->frame.size))
        return HEXMAP_INTERRUPTED;
    if (has_hex_outside(map, &world))
        return HEXMAP_OFF_MAP;
    hexmap_box box = hexmap_draft_box(&world, &map->extent);
    if (box_area(box) > HEXMAP_BOX_MAX)
        return HEXMAP_TOO_LARGE;
    map->periods = world;
    hexmap_status status = hexmap_draft_reframe(draft, box, (renumbering){0});
    if (status != HEXMAP_OK)
        map->periods = (periods){0};
    return status;
}

/* Spare rows and columns make hex-by-hex growth cost linear time overall. */
static hexmap_box with_room_to_grow(hexmap_box box, const hexmap_wrap *wrap)
{
    int32_t columns = wrap->columns > 0 ? 0 : box.columns / 8 + 4;
    int32_t rows = wrap->rows > 0 ? 0 : box.rows / 8 + 4;
    for (;; columns /= 2, rows /= 2) {
        hexmap_box roomy = {box.coords, box.column - columns, box.row - rows,
                            box.columns + 2 * columns, box.rows + 2 * rows};
        if (box_area(roomy) <= HEXMAP_BOX_MAX)
            return roomy;
    }
}

hexmap_status hexmap_draft_grow(hexmap_draft *draft, hexmap_hex hex)
{
    if (!hexmap_draft_tighten_extent(draft))
        return HEXMAP_INTERRUPTED;
    extent wanted = draft->map->extent;
    hexmap_extent_add(&wanted, hex);
    const periods *world = &draft->map->periods;
    hexmap_box box = hexmap_draft_box(world, &wanted);
    if (box_area(box) > HEXMAP_BOX_MAX)
        return HEXMAP_TOO_LARGE;
    return hexmap_draft_reframe(draft, with_room_to_grow(box, &world->wrap), (renumbering){0});
}

static bool is_valid_run(int32_t first, int32_t count)
{
    const int32_t limit = 4 * HEXMAP_COORD_MAX;
    return first >= -limit && first <= limit && count >= 0 && count <= 2 * limit;
}

hexmap_status hexmap_draft_reserve(hexmap_draft *draft, hexmap_box box)
{
    if (!hexmap_coords_is_grid(box.coords))
        return HEXMAP_BAD_VALUE;
    if (!is_valid_run(box.column, box.columns) || !is_valid_run(box.row, box.rows) ||
        box_area(box) == 0)
        return HEXMAP_OK;
    const periods *world = &draft->map->periods;
    if (world->count == 2)
        return HEXMAP_OK; /* the frame already holds every hex that there can be */

    extent wanted = draft->map->extent;
    hexmap_extent_add(&wanted, hexmap_hex_at(box.column, box.row, box.coords));
    hexmap_extent_add(
        &wanted, hexmap_hex_at(box.column + box.columns - 1, box.row + box.rows - 1, box.coords));
    hexmap_box both = world->count > 0 ? hexmap_draft_box(world, &wanted)
                                       : hexmap_extent_box(&wanted, box.coords);
    if (box_area(both) > HEXMAP_BOX_MAX)
        return HEXMAP_OK; /* the hexes may yet fit another system's box */
    return hexmap_draft_reframe(draft, both, (renumbering){0});
}
