/*
 * Field of view on any ground, by a precomputed visibility trie (visibility_trie.h).
 *
 * Ring by ring, each branch of the trie records the steepest obstacle on its way so far, as a
 * slope: levels above the eye, divided by range. A hex is seen if its own slope is steeper still.
 *
 * The twelve wedges of a view are mirror images and rotations of one another, so one trie serves
 * all. The inner loops run over the wedges without branching, and compilers vectorise them.
 *
 * Slopes are floats, yet they compare exactly: each is one correctly rounded quotient, of a rise
 * under 2^17 by a range of at most 2^6. So equal fractions are equal floats, and unequal ones stay
 * apart.
 */
#include "core/sight/view.h"
#include "core/sight/wedges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct slopes {
    float of[WEDGES];
} slopes;

typedef struct trie_memory {
    wedges ring;
    uint32_t is_seen[TRIE_PLACES_MAX][WEDGES];
    slopes routes[(TRIE_PLACES_MAX + 1) * PASSAGE_COUNT]; /* the steepest obstacle on each */
    slopes horizons[2][TRIE_BRANCHES_MAX]; /* of the branches that reach even and odd rings */
    visibility_trie lines;
} trie_memory;

static float steeper(float a, float b)
{
    return a > b ? a : b;
}

/*
 * Fills in `is_seen` for the current ring. `rise` is how far above the eye a target would be, if it
 * stood at elevation 0.
 */
static void find_seen(trie_memory *work, int32_t rise, bool strict)
{
    const wedges *ring = &work->ring;
    const int32_t range = ring->range;
    for (int32_t place = 0; place <= range / 2; place++) {
        const ring_place *at = &ring->places[place];
        arrival sides = work->lines.rings[range].arrivals[place];
        const slopes *left = &work->horizons[range % 2][sides.left];
        const slopes *right = &work->horizons[range % 2][sides.right];
        wedge_part part = 2 * place == range ? WEDGE_DIAGONAL : WEDGE_INSIDE;
        const uint32_t *lists = ring->lists[place == 0 ? WEDGE_FACING : part];
        uint32_t is_seen[WEDGES];
#pragma GCC unroll 3
        for (int w = 0; w < WEDGES; w++) {
            float slope = (float)(at->ground[w] + rise) / (float)range;
            int clear_sides = (slope > left->of[w]) + (slope > right->of[w]);
            bool on_map = (uint32_t)at->height[w] <= OBSTACLE_OPAQUE;
            is_seen[w] = lists[w] & on_map & (clear_sides > strict);
        }
        memcpy(work->is_seen[place], is_seen, sizeof is_seen);
    }
}

/* Appends the hexes of this ring that are seen, and returns the list's new end. */
static hexmap_hex *list_ring(const trie_memory *work, hexmap_hex *seen)
{
    const wedges *ring = &work->ring;
    const int32_t last = ring->range / 2;
    for (int w = 0; w < WEDGES; w++) {
        const hexmap_hex along = ring->along[w];
        hexmap_hex hex = ring->start[w];
        for (int32_t place = 0; place <= last; place++) {
            *seen = hex;
            seen += work->is_seen[place][w];
            hex = hexmap_add(hex, along);
        }
    }
    return seen;
}

/* Makes each hex of the set high enough to block every line, even if it is in a clear void. */
static void add_opaque_hexes(wedges *ring, const uint64_t *opaque)
{
    for (ring_place *at = ring->places; at < ring->places + ring->place_count; at++) {
#pragma GCC unroll 12
        for (int w = 0; w < WEDGES; w++)
            at->height[w] += bits_has(opaque, at->index[w]) * (OBSTACLE_OPAQUE - OBSTACLE_NONE);
    }
}

/* Finds the steepest obstacle on each route through the current ring. */
static void find_route_slopes(trie_memory *work, int32_t eye)
{
    const float range = (float)work->ring.range;
    slopes behind = {{0}};
    for (int32_t place = 0; place < work->ring.place_count; place++) {
        const ring_place *at = &work->ring.places[place];
        slopes *routes = &work->routes[place * PASSAGE_COUNT];
        for (int w = 0; w < WEDGES; w++) {
            float own = (float)(at->ground[w] + at->height[w] - eye) / range;
            float both = steeper(own, behind.of[w]);
            routes[PASSAGE_OUT].of[w] = routes[PASSAGE_SLANT].of[w] = own;
            routes[PASSAGE_BACK_THEN_OUT].of[w] = routes[PASSAGE_BACK_THEN_SLANT].of[w] = both;
            behind.of[w] = own;
        }
    }
}

/* Blocks the routes that cross a wall of the hex at this place of wedge `w`. */
static void close_routes(trie_memory *work, int32_t place, int w, uint16_t bits)
{
    const wedge_walls *walls = &work->ring.walls[w];
    slopes *here = &work->routes[place * PASSAGE_COUNT];
    slopes *next = here + PASSAGE_COUNT;
    if (bits & walls->out)
        here[PASSAGE_OUT].of[w] = next[PASSAGE_BACK_THEN_OUT].of[w] = INFINITY;
    if (bits & walls->slant)
        here[PASSAGE_SLANT].of[w] = next[PASSAGE_BACK_THEN_SLANT].of[w] = INFINITY;
    if (bits & walls->back)
        here[PASSAGE_BACK_THEN_OUT].of[w] = here[PASSAGE_BACK_THEN_SLANT].of[w] = INFINITY;
}

static void add_walls(trie_memory *work, const hexmap_map *map)
{
    const wedges *ring = &work->ring;
    for (int32_t place = 0; place < ring->place_count; place++) {
#pragma GCC unroll 12
        for (int w = 0; w < WEDGES; w++) {
            uint16_t bits = map_walls_at(map, ring->places[place].index[w]);
            if (bits & ring->walls[w].any)
                close_routes(work, place, w, bits);
        }
    }
}

/* Carries the branches through this ring, and returns how many there are. */
static size_t raise_horizon(trie_memory *work, int32_t radius)
{
    int32_t range = work->ring.range;
    const trie_ring *lines = &work->lines.rings[range];
    const slopes *before = work->horizons[range % 2];
    slopes *after = work->horizons[(range + 1) % 2];
    size_t count = lines->needed[radius];
    for (size_t i = 0; i < count; i++) {
        const slopes *parent = &before[lines->branches[i].parent];
        const slopes *route = &work->routes[lines->branches[i].route];
        slopes raised;
#pragma GCC unroll 3
        for (int w = 0; w < WEDGES; w++)
            raised.of[w] = steeper(parent->of[w], route->of[w]);
        after[i] = raised;
    }
    return count;
}

/* Whether every branch that reaches the next ring is blocked for good. */
static bool is_all_dark(const trie_memory *work, size_t count)
{
    int32_t range = work->ring.range + 1;
    float dark = OBSTACLE_OPAQUE / 2.0F / (float)range;
    for (size_t i = 0; i < count; i++)
        for (int w = 0; w < WEDGES; w++)
            if (work->horizons[range % 2][i].of[w] < dark && work->ring.lists[WEDGE_INSIDE][w])
                return false;
    return true;
}

/* Appends the hexes seen, ring by ring, and returns the list's new end. */
static hexmap_hex *follow_trie(trie_memory *work, const sight_context *context, int32_t radius,
                               hexmap_hex *seen)
{
    const hexmap_map *map = context->map;
    int32_t eye = map_cell_at(map, work->ring.start_index[0]).elevation + context->sight->eye;
    for (int w = 0; w < WEDGES; w++)
        work->horizons[0][0].of[w] = work->routes[PASSAGE_OUT].of[w] =
            work->routes[PASSAGE_SLANT].of[w] = -INFINITY;

    for (bool saw_any = true; work->ring.range < radius;) {
        if (map->edges.count > 0)
            add_walls(work, map);
        size_t branches = raise_horizon(work, radius);
        if (!saw_any && is_all_dark(work, branches))
            break;
        hexmap_wedges_advance(&work->ring, map);
        find_seen(work, context->sight->target - eye, context->sight->strict);
        hexmap_hex *end = list_ring(work, seen);
        saw_any = end > seen;
        seen = end;
        if (context->opaque)
            add_opaque_hexes(&work->ring, context->opaque);
        find_route_slopes(work, eye);
    }
    return seen;
}

static bool disk_fits(const frame *grid, hexmap_hex center, int32_t radius)
{
    hexmap_hex first_corner = {center.q + radius, center.r};
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        if (!frame_contains(grid, hexmap_rotate(first_corner, center, hextor)))
            return false;
    return true;
}

/*
 * Where the void does not block sight, lines run on past the frame's rim. There the indices belong
 * to other hexes, so what was listed there is not on the map.
 */
static hexmap_hex *drop_outside_frame(const frame *grid, hexmap_hex *first, const hexmap_hex *end)
{
    hexmap_hex *kept = first;
    for (const hexmap_hex *hex = first; hex < end; hex++)
        if (frame_contains(grid, *hex))
            *kept++ = *hex;
    return kept;
}

hexmap_status hexmap_trie_view(sight_context *context, const hexmap_area *area)
{
    const frame *grid = &context->map->frame;
    int32_t widest = grid->box.columns + grid->box.rows;
    int32_t radius = area->radius < widest ? area->radius : widest;
    size_t disk = 3 * (size_t)radius * ((size_t)radius + 1) + 1;

    if (!context->memory->trie && (context->memory->trie = calloc(1, sizeof(trie_memory)))) {
        context->memory->trie_bytes = sizeof(trie_memory);
        hexmap_wedges_init(&context->memory->trie->ring);
    }
    trie_memory *work = context->memory->trie;
    hexmap_hex *first = sight_reserve(context, disk);
    if (!work || !first)
        return HEXMAP_NO_MEMORY;

    hexmap_visibility_trie_grow(&work->lines, radius);
    hexmap_wedges_start(&work->ring, grid, area);
    hexmap_hex *end = follow_trie(work, context, radius, first);
    if (context->map->settings.void_clear && !disk_fits(grid, area->center, radius))
        end = drop_outside_frame(grid, first, end);
    context->memory->seen.count += (size_t)(end - first);
    return sight_poll(context, disk);
}
