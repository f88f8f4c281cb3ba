/* Checks a body's steps and rotations hex by hex, by the rule for a unit of one hex. */
#include "core/move/states/body.h"

enum {
    SIDES_ARE_KNOWN = 1 << HEXMAP_HEXTORS
};

static const hexmap_hex anchor = {0, 0};

static void lay_out(body *shape, int facing)
{
    const frame *grid = &shape->rules.map->frame;
    body_part *parts = shape->parts[facing];
    for (int part = 1; part < shape->count; part++) {
        hexmap_hex offset = hexmap_rotate(shape->rules.footprint[part - 1], anchor, facing);
        uint32_t index_offset = frame_index(grid, offset) - frame_index(grid, anchor);
        parts[part] = (body_part){.offset = offset, .index_offset = (int32_t)index_offset};
        int32_t range = hexmap_range(anchor, offset);
        shape->radius = range > shape->radius ? range : shape->radius;
    }
}

static void forget_open_sides(search *work)
{
    state_memory *memory = &work->states;
    while (memory->known_sides.count > 0)
        memory->open_sides.items[memory->known_sides.items[--memory->known_sides.count]] = 0;
    if (!hexmap_growing_reserve_zeroed(&memory->open_sides.memory, work->rules.map->frame.size, 1))
        search_fail(work, HEXMAP_NO_MEMORY);
}

void hexmap_body_init(body *shape, search *work, pose start)
{
    shape->work = work;
    shape->count = 1 + (int)work->rules.footprint_count;
    shape->radius = 0;
    shape->is_on_map = true;
    int facings = work->rules.has_facing ? HEXMAP_HEXTORS : 1;
    for (int facing = 0; facing < facings; facing++)
        shape->parts[facing][0] = (body_part){0};
    if (shape->count == 1)
        return;
    shape->rules = work->rules;
    shape->rules.extra = NULL;
    for (int facing = 0; facing < facings; facing++)
        lay_out(shape, facing);
    uint32_t covered[BODY_HEXES_MAX];
    shape->is_on_map = hexmap_body_cover(shape, start, covered) == shape->count;
    forget_open_sides(work);
}

uint32_t hexmap_body_wrapped_hex(const body *shape, pose at, int part)
{
    const hexmap_map *map = shape->work->rules.map;
    hexmap_hex offset = shape->parts[at.facing][part].offset;
    uint32_t index;
    map_find_wrapped(map, hexmap_add(frame_hex(&map->frame, at.index), offset), &index);
    return index;
}

int hexmap_body_cover(const body *shape, pose at, uint32_t indices[BODY_HEXES_MAX])
{
    const hexmap_map *map = shape->work->rules.map;
    int count = 1;
    indices[0] = at.index;
    if (shape->count == 1)
        return count;
    hexmap_hex hex = frame_hex(&map->frame, at.index);
    for (int part = 1; part < shape->count; part++)
        count += map_find_wrapped(map, hexmap_add(hex, shape->parts[at.facing][part].offset),
                                  &indices[count]);
    return count;
}

static unsigned find_open_sides(const body *shape, uint32_t index)
{
    step_cost costs[HEXMAP_HEXTORS];
    cheapest_steps(&shape->rules, index, costs);
    unsigned sides = SIDES_ARE_KNOWN;
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        sides |= (unsigned)(costs[hextor] != STEP_CLOSED) << hextor;

    state_memory *memory = &shape->work->states;
    if (SEARCH_RESERVE(shape->work, memory->known_sides, memory->known_sides.count + 1)) {
        memory->known_sides.items[memory->known_sides.count++] = index;
        memory->open_sides.items[index] = (uint8_t)sides;
    }
    return sides;
}

/* A bit for each step that a unit of one hex could take. Many poses ask, so it is remembered. */
static inline unsigned open_sides(const body *shape, uint32_t index)
{
    unsigned sides = shape->work->states.open_sides.items[index];
    return sides != 0 ? sides : find_open_sides(shape, index);
}

static bool covers(const body *shape, pose at, uint32_t index)
{
    for (int part = 0; part < shape->count; part++)
        if (body_hex(shape, at, part) == index)
            return true;
    return false;
}

static bool straddles_barrier(const body *shape, pose at)
{
    for (int part = 1; part < shape->count; part++) {
        uint32_t index = body_hex(shape, at, part);
        unsigned sides = map_marks_at(shape->rules.map, index) & MARKS_OF_BARRIERS;
        for (; sides != 0; sides &= sides - 1) {
            int hextor = __builtin_ctz(sides);
            if (rules_barrier_cost(&shape->rules, index, hextor) == STEP_CLOSED &&
                covers(shape, at, body_neighbor(shape, index, hextor)))
                return true;
        }
    }
    return false;
}

/* Without barriers, slopes and roads, it is enough that each hex can be entered. */
static bool fits_on_terrain(const body *shape, pose at)
{
    const body_part *parts = shape->parts[at.facing];
    const plane cells = shape->rules.map->cells;
    const hexmap_cell *here = plane_at(&cells, at.index, sizeof *here);
    step_cost bits = 0;
    for (const body_part *part = parts; part < parts + shape->count; part++)
        bits |=
            shape->rules.terrain_costs[rules_cell_beside(&cells, here, at.index, part->index_offset)
                                           ->terrain];
    return bits < STEP_CLOSED;
}

bool hexmap_body_can_step(const body *shape, pose at, int hextor)
{
    if (!shape->is_on_map)
        return false;
    const move_rules *rules = &shape->rules;
    pose to = {body_neighbor(shape, at.index, hextor), at.facing};
    if (rules->is_plain && !rules->roads && !rules_wrap(rules))
        return fits_on_terrain(shape, to);
    unsigned open = ALL_HEXTORS;
    for (int part = 0; part < shape->count; part++)
        open &= open_sides(shape, body_hex(shape, at, part));
    return (open >> hextor & 1) && (rules->map->edges.count == 0 || !straddles_barrier(shape, to));
}

/* The hextor in which a hex goes round its ring about the anchor. */
static int hextor_round_ring(const frame *grid, hexmap_hex offset, int sense)
{
    int32_t range = hexmap_range(anchor, offset);
    for (int hextor = 0;; hextor++) {
        hexmap_hex step = grid->hex_steps[hextor];
        int32_t cross_product = offset.r * step.q - offset.q * step.r;
        if (cross_product * sense > 0 && hexmap_range(anchor, hexmap_add(offset, step)) == range)
            return hextor;
    }
}

bool hexmap_body_can_rotate(const body *shape, pose at, int sense, uint8_t *entered)
{
    if (!shape->is_on_map)
        return false;
    const frame *grid = &shape->rules.map->frame;
    for (int part = 1; part < shape->count; part++) {
        uint32_t index = body_hex(shape, at, part);
        hexmap_hex offset = shape->parts[at.facing][part].offset;
        for (int32_t steps = hexmap_range(anchor, offset); steps > 0; steps--) {
            int hextor = hextor_round_ring(grid, offset, sense);
            if (!(open_sides(shape, index) & 1U << hextor))
                return false;
            index = body_neighbor(shape, index, hextor);
            offset = hexmap_add(offset, grid->hex_steps[hextor]);
            *entered |= shape->work->flags[index];
        }
    }
    return !straddles_barrier(shape, (pose){at.index, facing_after(at.facing, sense)});
}

bool hexmap_body_is_stopped(const body *shape, pose from, pose to)
{
    for (int part = 0; part < shape->count; part++) {
        uint32_t index = body_hex(shape, to, part);
        if ((shape->work->flags[index] & FLAG_MUST_STOP) && !covers(shape, from, index))
            return true;
    }
    return false;
}
