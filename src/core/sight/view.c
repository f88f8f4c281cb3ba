/* A view is a sweep of each sextant of each viewer, less the hexes that an earlier viewer saw. */
#include "core/sight/horizon.h"
#include "core/sight/sweep.h"

#include <hexmap/area.h>

enum {
    DEGREES_PER_HEXTOR = 60
};

/* Appends what one viewer sees: its own hex, then each sextant, counter-clockwise. */
static hexmap_status look_from(scene *world, const hexmap_viewers *viewers, hexmap_hex viewer,
                               size_t *count)
{
    growing *seen = &world->memory->seen;
    if (!growing_reserve(seen, *count + 1, sizeof viewer))
        return HEXMAP_NO_MEMORY;
    ((hexmap_hex *)seen->data)[(*count)++] = viewer;

    /* The cone's edges, in halves of a sextant. Lines along them need both their sides. */
    int sixths = viewers->arc / DEGREES_PER_HEXTOR;
    int first = sixths == HEXMAP_HEXTORS ? 0 : 2 * (viewers->facing + HEXMAP_HEXTORS) - sixths;
    int last = sixths == HEXMAP_HEXTORS ? 2 * HEXMAP_HEXTORS - 1 : first + 2 * sixths;
    hexmap_status status = HEXMAP_OK;
    for (int sextant = first / 2; sextant <= last / 2 && status == HEXMAP_OK; sextant++) {
        sector part = {viewer, viewers->radius, sextant % HEXMAP_HEXTORS, 0, 1 - SLIVER};
        if (sixths < HEXMAP_HEXTORS) {
            part.low = greater(part.low, first / 2.0 - sextant - SLIVER);
            part.high = lesser(part.high, last / 2.0 - sextant + SLIVER);
        }
        status = hexmap_sweep(world, &part, count);
    }
    return status;
}

/* Moves the hexes from `kept` on that are not yet listed up to it, and returns the new count. */
static size_t keep_new(const frame *grid, uint64_t *listed, hexmap_hex *hexes, size_t kept,
                       size_t count)
{
    for (size_t i = kept; i < count; i++) {
        uint32_t index = frame_index(grid, hexes[i]);
        hexes[kept] = hexes[i];
        kept += !bits_has(listed, index);
        bits_add(listed, index);
    }
    return kept;
}

static hexmap_status look_from_each(scene *world, const hexmap_viewers *viewers, size_t *kept)
{
    sight_memory *memory = world->memory;
    uint64_t *listed = hexmap_bits_reserve(&memory->listed, world->map);
    if (!listed)
        return HEXMAP_NO_MEMORY;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < viewers->count && status == HEXMAP_OK; i++) {
        size_t count = *kept;
        status = scene_is_interrupted(world, HEXMAP_HEXTORS)
                     ? HEXMAP_INTERRUPTED
                     : look_from(world, viewers, viewers->hexes[i], &count);
        *kept = keep_new(&world->map->frame, listed, memory->seen.data, *kept, count);
    }
    hexmap_bits_clear(listed, world->map, memory->seen.data, *kept);
    return status;
}

static hexmap_status check_viewers(const hexmap_map *map, const hexmap_viewers *viewers)
{
    hexmap_area area = {.radius = viewers->radius, .facing = viewers->facing, .arc = viewers->arc};
    if (!hexmap_area_is_valid(&area))
        return HEXMAP_BAD_VALUE;
    for (size_t i = 0; i < viewers->count; i++)
        if (!hexmap_map_contains(map, viewers->hexes[i]))
            return HEXMAP_OFF_MAP;
    return HEXMAP_OK;
}

hexmap_status hexmap_view(const hexmap_map *map, const hexmap_viewers *viewers,
                          const hexmap_sight *sight, hexmap_scratch *scratch, hexmap_seen *seen)
{
    scene world;
    hexmap_status status = check_viewers(map, viewers);
    if (status == HEXMAP_OK)
        status = hexmap_scene_open(&world, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;
    size_t count = 0;
    status = viewers->count == 1 ? look_from(&world, viewers, viewers->hexes[0], &count)
                                 : look_from_each(&world, viewers, &count);
    hexmap_scene_close(&world);
    if (status == HEXMAP_OK)
        *seen = (hexmap_seen){world.memory->seen.data, count};
    return status;
}
