/*
 * Field of view on any ground, by a precomputed visibility trie (visibility_trie.h).
 *
 * Ring by ring, each branch of the trie records the obstacles on its way so far (horizons.h). The
 * twelve wedges of a view are mirror images and rotations of one another, so one trie serves all.
 * The inner loops run over the wedges without branching, and compilers vectorise them. A wedge is
 * dropped once its horizons hide even the map's highest ground.
 */
#include "core/sight/horizons.h"
#include "core/sight/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RINGS_PER_DARKNESS_TEST = 3
};

typedef struct trie_memory {
    wedges ring;
    lane_flags is_seen[TRIE_PLACES_MAX];
    visibility_trie lines;
} trie_memory;

/* One view on its way. */
typedef struct trie_walk {
    const sight_context *context;
    trie_memory *work;
    horizons met;
    int32_t radius;
    int32_t rise; /* how far above the eye a target would be, if it stood at elevation 0 */
    bool has_walls;
    hexmap_hex *seen; /* the end of the list */
} trie_walk;

/* Fills in `is_seen` for the current ring. */
FOR_ANY_LANES void find_seen(const trie_walk *at, int lanes, int layers, bool strict)
{
    trie_memory *work = at->work;
    const int32_t range = work->ring.range;
    const int32_t rise = at->rise;
    const int32_t void_height = at->context->map->obstacle_heights[HEXMAP_NONE];
    const slopes *last_layer = at->met.branches[range % 2] + layers - 1;
    const arrival *sides = work->lines.rings[range].arrivals;
    const ring_place *here = work->ring.places;
    lane_flags *is_seen = work->is_seen;
    for (int32_t place = 0; place <= range / 2; place++, sides++, here++, is_seen++) {
        const slopes *left = &last_layer[sides->left * layers];
        const slopes *right = &last_layer[sides->right * layers];
        lane_flags found;
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++) {
            float slope = (float)(here->ground[w] + rise) / (float)range;
            float horizon =
                strict ? steeper(left->of[w], right->of[w]) : gentler(left->of[w], right->of[w]);
            found.of[w] = (slope > horizon) & (here->height[w] != void_height);
        }
        memcpy(is_seen, &found, (size_t)lanes * sizeof *found.of);
    }
#pragma GCC unroll 3
    for (int w = 0; w < lanes; w++)
        work->is_seen[0].of[w] &= work->ring.lists_facing.of[w];
    if (range % 2 == 0) {
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++)
            work->is_seen[range / 2].of[w] &= work->ring.lists_diagonal.of[w];
    }
}

FOR_ANY_LANES hexmap_hex *list_places(const trie_memory *work, hexmap_hex *seen, int32_t places)
{
    const wedges *ring = &work->ring;
    const size_t count = (size_t)ring->count;
    for (size_t w = 0; w < count; w++) {
        const hexmap_hex along = ring->along[w];
        hexmap_hex hex = ring->start[w];
#pragma GCC unroll 8
        for (int32_t place = 0; place < places; place++) {
            *seen = hex;
            seen += work->is_seen[place].of[w];
            hex = hexmap_add(hex, along);
        }
    }
    return seen;
}

/* Appends the hexes of this ring that are seen, and returns the list's new end. */
static hexmap_hex *list_ring(const trie_memory *work, hexmap_hex *seen)
{
    /* In the inner rings, a loop over the places would cost more than its body. */
    int32_t places = work->ring.range / 2 + 1;
    switch (places) {
    case 1:
        return list_places(work, seen, 1);
    case 2:
        return list_places(work, seen, 2);
    case 3:
        return list_places(work, seen, 3);
    case 4:
        return list_places(work, seen, 4);
    case 5:
        return list_places(work, seen, 5);
    case 6:
        return list_places(work, seen, 6);
    default:
        return list_places(work, seen, places);
    }
}

/* Makes each hex of the set high enough to block every line, even if it is in a clear void. */
FOR_ANY_LANES void add_opaque_hexes(wedges *ring, const uint64_t *opaque, int lanes)
{
    for (ring_place *at = ring->places; at < ring->places + ring->place_count; at++) {
#pragma GCC unroll 12
        for (int w = 0; w < lanes; w++)
            at->height[w] += bits_has(opaque, at->index[w]) * (OBSTACLE_OPAQUE - OBSTACLE_NONE);
    }
}

/* Finds what a line meets in the hex that each lane has at one place. */
FOR_ANY_LANES void find_hex_slopes(const trie_walk *at, const ring_place *here, slopes *own,
                                   int lanes, int layers, bool counts_cover)
{
    const float range = (float)at->work->ring.range;
    const int32_t eye = at->met.eye;
    slopes solid;
#pragma GCC unroll 3
    for (int w = 0; w < lanes; w++)
        solid.of[w] = (float)(here->ground[w] + here->height[w] - eye) / range;
    if (!counts_cover) {
        for (int layer = 0; layer < layers; layer++)
            memcpy(&own[layer], &solid, (size_t)lanes * sizeof(float));
        return;
    }

    const hexmap_map *map = at->context->map;
    const int32_t unit = at->met.cover_unit;
    int32_t height[WEDGES], cover[WEDGES];
#pragma GCC unroll 12
    for (int w = 0; w < lanes; w++) {
        screen terrain = map->terrain_screens[map_cell_at(map, here->index[w]).terrain];
        height[w] = terrain.height;
        cover[w] = terrain.cover;
    }
    slopes top;
#pragma GCC unroll 3
    for (int w = 0; w < lanes; w++)
        top.of[w] = steeper(solid.of[w], (float)(here->ground[w] + height[w] - eye) / range);
#pragma GCC unroll 3
    for (int32_t layer = 0; layer < layers; layer++) {
        int32_t allowed = layer * unit;
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++) {
            float with = top.of[w], without = solid.of[w];
            own[layer].of[w] = cover[w] > allowed ? with : without;
        }
    }
}

/* Finds what a line meets on each route through the hexes of the current ring. */
FOR_ANY_LANES void find_route_slopes(const trie_walk *at, int lanes, int layers)
{
    const wedges *ring = &at->work->ring;
    const bool counts_cover = at->met.cover_unit > 0 && at->context->map->terrain_screens;
    const size_t bytes = (size_t)lanes * sizeof(float);
    const bool has_walls = at->has_walls;
    const slopes *behind = at->met.routes;
    for (int32_t place = 0; place < ring->place_count; place++) {
        slopes *own = &at->met.routes[place * PASSAGE_COUNT * layers];
        slopes *both = own + PASSAGE_BACK_THEN_OUT * layers;
        find_hex_slopes(at, &ring->places[place], own, lanes, layers, counts_cover);
        join_stretches(both, own, behind, lanes, layers);
        behind = own;
        if (!has_walls)
            continue;
#pragma GCC unroll 3
        for (int layer = 0; layer < layers; layer++) {
            memcpy(&own[PASSAGE_SLANT * layers + layer], &own[layer], bytes);
            memcpy(&own[PASSAGE_BACK_THEN_SLANT * layers + layer], &both[layer], bytes);
        }
    }
}

/* Carries the branches through this ring. */
FOR_ANY_LANES void raise_horizons(const trie_walk *at, int lanes, int layers)
{
    const int32_t range = at->work->ring.range;
    const trie_ring *lines = &at->work->lines.rings[range];
    const slopes *before = at->met.branches[range % 2];
    const slopes *routes = at->met.routes;
    slopes *after = at->met.branches[(range + 1) % 2];

    /* Without barriers, a slanting route meets the same as the one that goes straight out. */
    const size_t route_mask = at->has_walls ? SIZE_MAX : ~(size_t)PASSAGE_SLANT;
    const branch *end = lines->branches + lines->needed[at->radius];
    for (const branch *next = lines->branches; next < end; next++, after += layers)
        join_stretches(after, &before[(size_t)next->parent * (size_t)layers],
                       &routes[(next->route & route_mask) * (size_t)layers], lanes, layers);
}

/* The steepest slope that a target beyond the current ring can have. */
static float steepest_target(const trie_walk *at)
{
    int32_t rise = at->context->map->elevation_bound + at->rise;
    return (float)rise / (float)(rise > 0 ? at->work->ring.range + 1 : at->radius);
}

/* Drops the wedges in which nothing more can be seen, if the rest then fit in fewer lanes. */
FOR_ANY_LANES bool drop_dark_wedges(const trie_walk *at, int lanes, int layers)
{
    wedges *ring = &at->work->ring;
    size_t branches = at->work->lines.rings[ring->range].needed[at->radius];
    slopes *first = at->met.branches[(ring->range + 1) % 2];
    const slopes *end = first + branches * (size_t)layers;
    slopes lowest = first[layers - 1];
    for (const slopes *next = first; next < end; next += layers) {
#pragma GCC unroll 3
        for (int w = 0; w < lanes; w++)
            lowest.of[w] = gentler(next[layers - 1].of[w], lowest.of[w]);
    }

    const float steepest = steepest_target(at);
    int lit[WEDGES] = {0};
    int count = 0;
#pragma GCC unroll 12
    for (int w = 0; w < lanes; w++) {
        lit[count] = w;
        count += (lowest.of[w] < steepest) & (w < ring->count);
    }
    if (count > lanes - VECTOR_LANES)
        return false;
    for (slopes *horizon = first; horizon < end && count > 0; horizon++) {
#pragma GCC unroll 8
        for (int w = 0; w < lanes - VECTOR_LANES; w++)
            horizon->of[w] = horizon->of[lit[w]];
    }
    hexmap_wedges_keep(ring, lit, count);
    return true;
}

/* Goes out ring by ring to the radius, or until the wedges that are left fit in fewer lanes. */
FOR_ANY_LANES void follow_rings(trie_walk *at, int lanes, int layers, bool has_horizons)
{
    wedges *ring = &at->work->ring;
    const hexmap_map *map = at->context->map;
    if (has_horizons)
        wedges_read_next(ring, map, lanes);
    for (;; has_horizons = true) {
        if (has_horizons) {
            wedges_advance(ring, lanes);
            if (at->context->sight->strict)
                find_seen(at, lanes, layers, true);
            else
                find_seen(at, lanes, layers, false);
            at->seen = list_ring(at->work, at->seen);
            if (ring->range == at->radius)
                return;
            if (at->context->opaque)
                add_opaque_hexes(ring, at->context->opaque, lanes);
            find_route_slopes(at, lanes, layers);
        }
        if (at->has_walls)
            add_barriers(&at->met, ring, map, lanes);

        /* Reading early gives the cells time to arrive before vectors are loaded from them. */
        wedges_read_next(ring, map, lanes);
        raise_horizons(at, lanes, layers);
        bool may_pay = ring->range > RINGS_PER_DARKNESS_TEST &&
                       ring->range % RINGS_PER_DARKNESS_TEST == 0 &&
                       ring->range + 2 * RINGS_PER_DARKNESS_TEST < at->radius;
        if (may_pay && drop_dark_wedges(at, lanes, layers))
            return;
    }
}

FOR_ANY_LANES void follow_lanes(trie_walk *at, int layers, bool has_horizons)
{
    int lanes = wedges_lanes(&at->work->ring);
    if (lanes == WEDGES)
        follow_rings(at, WEDGES, layers, has_horizons);
    else if (lanes == VECTOR_LANES)
        follow_rings(at, VECTOR_LANES, layers, has_horizons);
    else
        follow_rings(at, 2 * VECTOR_LANES, layers, has_horizons);
}

static void follow_trie(trie_walk *at)
{
    const horizons *met = &at->met;
    for (int layer = 0; layer < met->layers; layer++) {
        for (int w = 0; w < WEDGES; w++)
            met->branches[0][layer].of[w] = -INFINITY;
        met->routes[PASSAGE_OUT * met->layers + layer] = met->branches[0][layer];
        met->routes[PASSAGE_SLANT * met->layers + layer] = met->branches[0][layer];
    }
    const wedges *ring = &at->work->ring;
    for (bool has_horizons = false; ring->range < at->radius && ring->count > 0;
         has_horizons = true) {
        if (met->layers == 1)
            follow_lanes(at, 1, has_horizons);
        else if (met->layers == 3)
            follow_lanes(at, 3, has_horizons);
        else
            follow_lanes(at, met->layers, has_horizons);
    }
}

/* No hex of the frame is more than a step further away than all its corners, even if staggered. */
static int32_t radius_within_frame(const frame *grid, const hexmap_area *area)
{
    const hexmap_box *box = &grid->box;
    if (2 * area->radius < box->columns || 2 * area->radius < box->rows)
        return area->radius;
    int32_t furthest = 0;
    for (int i = 0; i < 4; i++) {
        hexmap_hex end = hexmap_hex_at(box->column + i % 2 * (box->columns - 1),
                                       box->row + i / 2 * (box->rows - 1), box->coords);
        int32_t range = hexmap_range(area->center, end) + 1;
        furthest = range > furthest ? range : furthest;
    }
    return area->radius < furthest ? area->radius : furthest;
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

/* Chooses the layers, and finds memory for them. False if there is none. */
static bool start_horizons(horizons *met, const sight_context *context)
{
    cover_layers cover = sight_cover_layers(context);
    met->layers = cover.count;
    met->cover_unit = cover.unit;
    size_t layers = (size_t)met->layers;
    size_t had = context->memory->horizons.memory.bytes;
    if (!array_reserve(&context->memory->horizons, layers * (ROUTES_MAX + 2 * TRIE_BRANCHES_MAX)))
        return false;
    met->routes = context->memory->horizons.items;
    if (context->memory->horizons.memory.bytes > had) /* spare lanes are read, though not used */
        memset(met->routes, 0, context->memory->horizons.memory.bytes);
    met->branches[0] = met->routes + layers * ROUTES_MAX;
    met->branches[1] = met->branches[0] + layers * TRIE_BRANCHES_MAX;
    return true;
}

hexmap_status hexmap_trie_view(sight_context *context, const hexmap_area *area, bool has_walls,
                               bool *missed_screen)
{
    const frame *grid = &context->map->frame;
    int32_t radius = radius_within_frame(grid, area);
    size_t disk = 3 * (size_t)radius * ((size_t)radius + 1) + 1;
    int32_t eye =
        map_cell_at(context->map, frame_index(grid, area->center)).elevation + context->sight->eye;

    if (!context->memory->trie && (context->memory->trie = calloc(1, sizeof(trie_memory))))
        context->memory->trie_bytes = sizeof(trie_memory);
    hexmap_hex *first = sight_reserve(context, disk);
    trie_walk at = {.context = context,
                    .work = context->memory->trie,
                    .met.eye = eye,
                    .radius = radius,
                    .rise = context->sight->target - eye,
                    .has_walls = has_walls,
                    .seen = first};
    if (!at.work || !first || !start_horizons(&at.met, context))
        return HEXMAP_NO_MEMORY;

    hexmap_visibility_trie_grow(&at.work->lines, radius);
    hexmap_wedges_start(&at.work->ring, grid, area);
    follow_trie(&at);
    if (context->map->settings.void_clear && !disk_fits(grid, area->center, radius))
        at.seen = drop_outside_frame(grid, first, at.seen);
    context->memory->seen.count += (size_t)(at.seen - first);
    *missed_screen = at.met.missed_screen;
    return sight_poll(context, disk);
}
