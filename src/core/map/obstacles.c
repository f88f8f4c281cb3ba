/* Builds the tables of obstacles.h from a map's terrains and barriers. */
#include "core/map/map.h"
#include "core/shared.h"

static const screen NO_SCREEN = {OBSTACLE_NONE, 0};

static screen screen_of(int32_t height, int32_t cover)
{
    return (screen){height > 0 ? height : OBSTACLE_OPAQUE, cover};
}

/* These two fill a table, and return it, or NULL if it has no screens. */
static const screen *fill_terrains(const hexmap_map *map, int32_t *heights, screen *screens)
{
    bool has_any = false;
    heights[HEXMAP_NONE] = map->settings.void_clear ? OBSTACLE_NONE : OBSTACLE_VOID;
    screens[HEXMAP_NONE] = NO_SCREEN;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        const hexmap_terrain *terrain = hexmap_map_terrain(map, id);
        bool is_screen = !terrain->opaque && terrain->cover > 0;
        int32_t solid_height = is_screen ? 0 : terrain->height;
        heights[id] = terrain->opaque ? OBSTACLE_OPAQUE : solid_height;
        screens[id] = is_screen ? screen_of(terrain->height, terrain->cover) : NO_SCREEN;
        has_any |= is_screen;
    }
    return has_any ? screens : NULL;
}

static const screen *fill_barriers(const hexmap_map *map, screen *screens)
{
    bool has_any = false;
    screens[HEXMAP_NONE] = NO_SCREEN;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_BARRIERS); id++) {
        const hexmap_barrier *barrier = hexmap_map_barrier(map, id);
        bool is_screen = !barrier->opaque && barrier_is_wall(barrier);
        screens[id] = barrier->opaque ? OPAQUE_SCREEN : NO_SCREEN;
        if (is_screen)
            screens[id] = screen_of(barrier->height, barrier->cover);
        has_any |= is_screen;
    }
    return has_any ? screens : NULL;
}

static hexmap_id find_only_wall(const screen *screens, size_t count)
{
    hexmap_id only = HEXMAP_NONE;
    for (hexmap_id id = 1; id < count; id++) {
        if (screens[id].height == OBSTACLE_NONE)
            continue;
        if (only != HEXMAP_NONE)
            return HEXMAP_NONE;
        only = id;
    }
    return only;
}

static int32_t greatest_common_divisor(int32_t a, int32_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

bool hexmap_map_derive_obstacles(hexmap_map *map)
{
    size_t terrains = hexmap_map_count(map, HEXMAP_TERRAINS) + 1;
    size_t barriers = hexmap_map_count(map, HEXMAP_BARRIERS) + 1;
    int32_t *heights =
        hexmap_shared_new(terrains * sizeof *heights + (terrains + barriers) * sizeof(screen));
    if (!heights)
        return false;
    hexmap_shared_release(map->obstacle_heights, NULL);
    screen *screens = (screen *)(heights + terrains);
    map->obstacle_heights = heights;
    map->terrain_screens = fill_terrains(map, heights, screens);
    map->barrier_screens = fill_barriers(map, screens + terrains);
    map->only_wall = find_only_wall(screens + terrains, barriers);
    map->cover_unit = 0;
    for (size_t i = 0; i < terrains + barriers; i++)
        map->cover_unit = greatest_common_divisor(map->cover_unit, screens[i].cover);
    return true;
}
