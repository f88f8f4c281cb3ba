/*
 * Ring by ring, each branch of the tree takes the steepest obstacle on its way so far, as a slope:
 * levels above the eye, over range. A hex is seen if its own slope is steeper still.
 *
 * The twelve wedges are mirrors and turns of one another, so they go side by side, in loops that
 * compilers turn into vector code, and whose course does not depend on how rough the ground is.
 *
 * Slopes are floats, and yet exact: each is one correctly rounded quotient, of a rise under 2^17 by
 * a range of at most 2^6. So equal fractions are equal floats, and unequal ones stay apart.
 */
#include "core/sight/view.h"
#include "core/sight/wedges.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct slopes {
    float of[WEDGES];
} slopes;

typedef struct near_memory {
    wedges ring;
    uint32_t is_seen[TREE_PLACES_MAX][WEDGES];
    slopes routes[(TREE_PLACES_MAX + 1) * PASSAGE_COUNT]; /* the obstacles on each, in this ring */
    slopes horizons[2][TREE_BRANCHES_MAX]; /* of the branches that reach even and odd rings */
    sight_tree tree;
} near_memory;

static float steeper(float a, float b)
{
    return a > b ? a : b;
}

/* `rise` is from the eye to a target on ground at elevation 0. */
static void judge_ring(near_memory *near, int32_t rise, bool strict)
{
    const wedges *ring = &near->ring;
    const int32_t range = ring->range;
    for (int32_t place = 0; place <= range / 2; place++) {
        const spot *at = &ring->spots[place];
        arrival sides = near->tree.rings[range].arrivals[place];
        const slopes *left = &near->horizons[range % 2][sides.left];
        const slopes *right = &near->horizons[range % 2][sides.right];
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
        memcpy(near->is_seen[place], is_seen, sizeof is_seen);
    }
}

/* Appends the hexes of this ring that are seen, and returns the list's new end. */
static hexmap_hex *list_ring(const near_memory *near, hexmap_hex *seen)
{
    const wedges *ring = &near->ring;
    const int32_t last = ring->range / 2;
    for (int w = 0; w < WEDGES; w++) {
        const hexmap_hex along = ring->along[w];
        hexmap_hex hex = ring->start[w];
        for (int32_t place = 0; place <= last; place++) {
            *seen = hex;
            seen += near->is_seen[place][w];
            hex = hexmap_add(hex, along);
        }
    }
    return seen;
}

static void add_smoke(wedges *ring, const uint64_t *smoke)
{
    for (spot *at = ring->spots; at < ring->spots + ring->spot_count; at++) {
#pragma GCC unroll 12
        for (int w = 0; w < WEDGES; w++)
            at->height[w] += bits_has(smoke, at->index[w]) * (OBSTACLE_OPAQUE - OBSTACLE_NONE);
    }
}

static void weigh_routes(near_memory *near, int32_t eye)
{
    const float range = (float)near->ring.range;
    slopes behind = {{0}};
    for (int32_t place = 0; place < near->ring.spot_count; place++) {
        const spot *at = &near->ring.spots[place];
        slopes *routes = &near->routes[place * PASSAGE_COUNT];
        for (int w = 0; w < WEDGES; w++) {
            float own = (float)(at->ground[w] + at->height[w] - eye) / range;
            float both = steeper(own, behind.of[w]);
            routes[PASSAGE_OUT].of[w] = routes[PASSAGE_SLANT].of[w] = own;
            routes[PASSAGE_BACK_THEN_OUT].of[w] = routes[PASSAGE_BACK_THEN_SLANT].of[w] = both;
            behind.of[w] = own;
        }
    }
}

static void close_routes(near_memory *near, int32_t place, int w, uint16_t marks)
{
    const wedge_walls *walls = &near->ring.walls[w];
    slopes *here = &near->routes[place * PASSAGE_COUNT];
    slopes *next = here + PASSAGE_COUNT;
    if (marks & walls->out)
        here[PASSAGE_OUT].of[w] = next[PASSAGE_BACK_THEN_OUT].of[w] = INFINITY;
    if (marks & walls->slant)
        here[PASSAGE_SLANT].of[w] = next[PASSAGE_BACK_THEN_SLANT].of[w] = INFINITY;
    if (marks & walls->back)
        here[PASSAGE_BACK_THEN_OUT].of[w] = here[PASSAGE_BACK_THEN_SLANT].of[w] = INFINITY;
}

static void add_walls(near_memory *near, const hexmap_map *map)
{
    const wedges *ring = &near->ring;
    for (int32_t place = 0; place < ring->spot_count; place++) {
#pragma GCC unroll 12
        for (int w = 0; w < WEDGES; w++) {
            uint16_t marks = map_walls_at(map, ring->spots[place].index[w]);
            if (marks & ring->walls[w].any)
                close_routes(near, place, w, marks);
        }
    }
}

/* Carries the branches through this ring, and returns how many there are. */
static size_t raise_horizon(near_memory *near, int32_t radius)
{
    int32_t range = near->ring.range;
    const tree_ring *lines = &near->tree.rings[range];
    const slopes *before = near->horizons[range % 2];
    slopes *after = near->horizons[(range + 1) % 2];
    size_t count = lines->needed[radius];
    for (size_t i = 0; i < count; i++) {
        const slopes *parent = &before[lines->branches[i].parent];
        const slopes *route = &near->routes[lines->branches[i].route];
        slopes raised;
#pragma GCC unroll 3
        for (int w = 0; w < WEDGES; w++)
            raised.of[w] = steeper(parent->of[w], route->of[w]);
        after[i] = raised;
    }
    return count;
}

/* Whether every branch that reaches the next ring is blocked for good. */
static bool is_all_dark(const near_memory *near, size_t count)
{
    int32_t range = near->ring.range + 1;
    float dark = OBSTACLE_OPAQUE / 2.0F / (float)range;
    for (size_t i = 0; i < count; i++)
        for (int w = 0; w < WEDGES; w++)
            if (near->horizons[range % 2][i].of[w] < dark && near->ring.lists[WEDGE_INSIDE][w])
                return false;
    return true;
}

/* Appends the hexes seen, ring by ring, and returns the list's new end. */
static hexmap_hex *follow_tree(near_memory *near, const scene *world, int32_t radius,
                               hexmap_hex *seen)
{
    const hexmap_map *map = world->map;
    int32_t eye = map_cell_at(map, near->ring.start_index[0]).elevation + world->sight->eye;
    for (int w = 0; w < WEDGES; w++)
        near->horizons[0][0].of[w] = near->routes[PASSAGE_OUT].of[w] =
            near->routes[PASSAGE_SLANT].of[w] = -INFINITY;

    for (bool saw_any = true; near->ring.range < radius;) {
        if (map->edges.count > 0)
            add_walls(near, map);
        size_t branches = raise_horizon(near, radius);
        if (!saw_any && is_all_dark(near, branches))
            break;
        hexmap_wedges_advance(&near->ring, map);
        judge_ring(near, world->sight->target - eye, world->sight->strict);
        hexmap_hex *end = list_ring(near, seen);
        saw_any = end > seen;
        seen = end;
        if (world->smoke)
            add_smoke(&near->ring, world->smoke);
        weigh_routes(near, eye);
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

/* Through a clear void, lines get beyond the frame's rim and see hexes that are not there. */
static hexmap_hex *drop_mirages(const frame *grid, hexmap_hex *first, const hexmap_hex *end)
{
    hexmap_hex *kept = first;
    for (const hexmap_hex *hex = first; hex < end; hex++)
        if (frame_contains(grid, *hex))
            *kept++ = *hex;
    return kept;
}

hexmap_status hexmap_look_near(scene *world, const hexmap_area *area)
{
    const frame *grid = &world->map->frame;
    int32_t widest = grid->box.columns + grid->box.rows;
    int32_t radius = area->radius < widest ? area->radius : widest;
    size_t disk = 3 * (size_t)radius * ((size_t)radius + 1) + 1;

    if (!world->memory->near && (world->memory->near = calloc(1, sizeof(near_memory))))
        hexmap_wedges_init(&world->memory->near->ring);
    near_memory *near = world->memory->near;
    hexmap_hex *first = scene_room(world, disk);
    if (!near || !first)
        return HEXMAP_NO_MEMORY;

    hexmap_tree_grow(&near->tree, radius);
    hexmap_wedges_start(&near->ring, grid, area);
    hexmap_hex *end = follow_tree(near, world, radius, first);
    if (world->map->settings.void_clear && !disk_fits(grid, area->center, radius))
        end = drop_mirages(grid, first, end);
    world->seen_count += (size_t)(end - first);
    return scene_poll(world, disk);
}
