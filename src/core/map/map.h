/*
 * The fields of a map, and fast access to them by index, for the rest of the core. A map is
 * immutable, and shares its parts with the versions before and after it by reference counts.
 */
#ifndef CORE_MAP_MAP_H
#define CORE_MAP_MAP_H

#include "core/map/costs.h"
#include "core/map/obstacles.h"
#include "core/map/roads.h"
#include "core/storage/catalog.h"
#include "core/storage/edge_table.h"
#include "core/storage/extent.h"
#include "core/storage/frame.h"
#include "core/storage/plane.h"

/*
 * A hex's marks are flags that save looking it up in the tables of edges and roads. The flag for a
 * barrier on a given side is MARK_BARRIER << hextor.
 */
enum {
    MARK_BARRIER = 1 << 0,
    MARKS_OF_BARRIERS = (1 << HEXMAP_HEXTORS) - 1,
    MARK_ROAD = 1 << 6,
    MARK_BRIDGE = 1 << 7
};

#define WALL_PLANE_SIZE_LIMIT (1U << 23)

/* A shared block, as is everything that it points to. */
struct hexmap_map {
    hexmap_settings settings;
    catalog *catalogs[HEXMAP_KIND_COUNT];

    frame frame;
    plane cells;   /* of hexmap_cell; all zero off the map */
    plane marks;   /* of uint8_t; unused on a map that never had one */
    plane walls;   /* of uint8_t, see map_walls_at; likewise, and unused on a large map */
    plane normals; /* of hexmap_normal; likewise */
    edge_table edges;
    extent extent;
    uint32_t hex_count, normal_count;
    uint32_t elevated_count; /* of the hexes whose elevation is not 0 */
    int32_t elevation_bound; /* no hex is higher; it stays when the highest is lowered */
    periods periods;         /* of settings.wrap; see core/map/wrap.h */

    /* Derived when a draft is finished. */
    int32_t *obstacle_heights; /* by terrain id; entry HEXMAP_NONE is the void's */
    const screen *terrain_screens, *barrier_screens; /* by id, in the same block; NULL if none */
    int32_t cover_unit;  /* the greatest common divisor of their covers; 0 if none has any */
    hexmap_id only_wall; /* the barrier that is a wall, if just one is; or else HEXMAP_NONE */
    cost_table *costs;
    road_network *roads;

    const hexmap_map *window_on; /* NULL, except in the copies of core/sight/window.h */

    /* Opaque here. It belongs to this map alone, and is the only part of it that can change. */
    struct index_slots *indexes;
    void (*clear_indexes)(void *indexes);
};

/* These take the index of a hex in the frame's box, or next to it. */
static inline hexmap_cell map_cell_at(const hexmap_map *map, uint32_t index)
{
    return *(const hexmap_cell *)plane_at(&map->cells, index, sizeof(hexmap_cell));
}

static inline uint8_t map_marks_at(const hexmap_map *map, uint32_t index)
{
    return plane_byte(&map->marks, index);
}

/* To save a byte for each hex, a large map has no plane of walls, and looks them up instead. */
static inline bool map_has_wall_plane(const hexmap_map *map)
{
    return map->frame.size < WALL_PLANE_SIZE_LIMIT;
}

uint8_t hexmap_map_look_up_walls(const hexmap_map *map, uint32_t index);

/* A hex's walls: a bit for each side whose barrier bears on sight. */
static inline uint8_t map_walls_at(const hexmap_map *map, uint32_t index)
{
    if (plane_is_used(&map->walls))
        return plane_byte(&map->walls, index);
    bool has_barrier = !map_has_wall_plane(map) && (map_marks_at(map, index) & MARKS_OF_BARRIERS);
    return has_barrier ? hexmap_map_look_up_walls(map, index) : 0;
}

static inline hexmap_normal map_normal_at(const hexmap_map *map, uint32_t index)
{
    if (!plane_is_used(&map->normals))
        return (hexmap_normal){0, 0, 0};
    return *(const hexmap_normal *)plane_at(&map->normals, index, sizeof(hexmap_normal));
}

static inline hexmap_id map_barrier_at(const hexmap_map *map, uint32_t index, int hextor)
{
    if (!(map_marks_at(map, index) & (MARK_BARRIER << hextor)))
        return HEXMAP_NONE;
    return edge_table_get(&map->edges, edge_key(&map->frame, index, hextor));
}

/* False if the hex is not on the map. */
static inline bool map_find_hex(const hexmap_map *map, hexmap_hex hex, uint32_t *index)
{
    *index = frame_index(&map->frame, hex);
    return frame_contains(&map->frame, hex) && map_cell_at(map, *index).terrain != HEXMAP_NONE;
}

static inline bool normal_is_set(hexmap_normal normal)
{
    return normal.x != 0 || normal.y != 0 || normal.up != 0;
}

static inline bool is_valid_cost(int32_t cost, hexmap_kind kind)
{
    int32_t least = kind == HEXMAP_BARRIERS ? 0 : 1;
    return cost == HEXMAP_IMPASSABLE || (cost >= least && cost <= HEXMAP_COST_MAX);
}

/* A map that shares everything but its indexes with this one; NULL when out of memory. */
hexmap_map *hexmap_map_clone(const hexmap_map *map);

/* Releases all that is laid out by the frame. */
void hexmap_map_release_planes(hexmap_map *map);

#endif
