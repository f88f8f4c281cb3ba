/*
 * Whether any wall is near a viewer. If none is, the view need not look at edges at all. The test
 * scans the disk's rows in the plane of walls, eight hexes at a time.
 */
#include "core/sight/view.h"

#include <string.h>

enum {
    WORD_HEXES = sizeof(uint64_t)
};

/* Which hex an index stands for is checked here, since a row may run past the frame's rim. */
static bool has_wall_in_range(const hexmap_map *map, uint32_t index, hexmap_hex center,
                              int32_t radius)
{
    return map_walls_at(map, index) &&
           hexmap_range(center, frame_hex(&map->frame, index)) <= radius;
}

/* Scans the whole words that hold the indices from `first` to `last`. None lies in two pages. */
static bool scan_row(const hexmap_map *map, int64_t first, int64_t last, hexmap_hex center,
                     int32_t radius)
{
    const plane barriers = *sight_barrier_plane(map);
    const uint32_t size = map->frame.size;
    for (int64_t start = first < 0 ? 0 : first - first % WORD_HEXES; start <= last && start < size;
         start += WORD_HEXES) {
        uint64_t word = UINT64_MAX;
        if (start + WORD_HEXES <= size)
            memcpy(&word, plane_at(&barriers, (uint32_t)start, 1), sizeof word);
        if (!(word & MARKS_OF_BARRIERS * (UINT64_MAX / UINT8_MAX)))
            continue;
        for (uint32_t index = (uint32_t)start; index < start + WORD_HEXES && index < size; index++)
            if (has_wall_in_range(map, index, center, radius))
                return true;
    }
    return false;
}

bool hexmap_has_walls_near(const hexmap_map *map, hexmap_hex center, int32_t radius)
{
    if (map->edges.count == 0 || !plane_is_used(sight_barrier_plane(map)))
        return false;
    if (radius > FLAT_RADIUS_MAX)
        return true;
    int along = 0;
    while (map->frame.steps[along] != 1)
        along++;
    const int64_t row_step = map->frame.steps[(along + 2) % HEXMAP_HEXTORS];
    const int64_t center_index = (int32_t)frame_index(&map->frame, center);

    /* The middle rows are the longest, so starting there finds a wall soonest. */
    for (int32_t row = 0; row <= radius; row = row > 0 ? -row : 1 - row) {
        int64_t middle = center_index + row * row_step;
        if (scan_row(map, middle - radius + (row > 0 ? row : 0),
                     middle + radius + (row < 0 ? row : 0), center, radius))
            return true;
    }
    return false;
}
