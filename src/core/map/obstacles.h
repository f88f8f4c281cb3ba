/* What each terrain and barrier does to sight, in tables that are quick to read. */
#ifndef CORE_MAP_OBSTACLES_H
#define CORE_MAP_OBSTACLES_H

#include <hexmap/map.h>

/* Special obstacle heights: the first two block every line of sight, and the third blocks none. */
#define OBSTACLE_OPAQUE (1 << 20)
#define OBSTACLE_VOID (OBSTACLE_OPAQUE + 1)
#define OBSTACLE_NONE (-(1 << 20))

/*
 * A screen is a terrain with cover, or a barrier with cover or a height, that is not opaque. It
 * adds its cover to the lines that it reaches, or blocks them if it has none.
 */
typedef struct screen {
    int32_t height; /* OBSTACLE_OPAQUE reaches every line; OBSTACLE_NONE if this is no screen */
    int32_t cover;
} screen;

/* In a table of barriers, this stands for an opaque one. */
#define OPAQUE_SCREEN ((screen){OBSTACLE_OPAQUE, 0})

/* A wall is a barrier that bears on sight: it is opaque, or a screen. */
static inline bool barrier_is_wall(const hexmap_barrier *barrier)
{
    return barrier->opaque || barrier->cover > 0 || barrier->height > 0;
}

/* Replaces the map's `obstacle_heights` and its tables of screens. False when out of memory. */
bool hexmap_map_derive_obstacles(hexmap_map *map);

#endif
