/* A view is what each viewer sees, less the hexes that an earlier viewer saw. */
#include "core/sight/view.h"

enum {
    DEGREES_PER_HEXTOR = 60
};

/* The sextants that a cone touches, counter-clockwise. */
typedef struct fan {
    sextant parts[HEXMAP_HEXTORS];
    int count;
} fan;

static void spread_fan(fan *sextants, const frame *grid, const hexmap_area *area)
{
    hexmap_hex steps[HEXMAP_HEXTORS];
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        steps[hextor] = hexmap_neighbor((hexmap_hex){0, 0}, hextor);

    /* The cone's edges, in halves of a sextant. Lines along them need both their sides. */
    int sixths = area->arc / DEGREES_PER_HEXTOR;
    int first = sixths == HEXMAP_HEXTORS ? 0 : 2 * (area->facing + HEXMAP_HEXTORS) - sixths;
    int last = first + 2 * sixths;
    sextants->count = 0;
    for (int turn = first / 2; turn <= last / 2 && sextants->count < HEXMAP_HEXTORS; turn++) {
        int hextor = turn % HEXMAP_HEXTORS;
        int sideways = (turn + 2) % HEXMAP_HEXTORS;
        sextants->parts[sextants->count++] =
            (sextant){.hextor = hextor,
                      .radius = area->radius,
                      .low = greater(first / 2.0 - turn, 0) - SLIVER,
                      .high = lesser(last / 2.0 - turn + SLIVER, 1 - SLIVER),
                      .viewer = area->center,
                      .outward = steps[hextor],
                      .along = steps[sideways],
                      .viewer_index = frame_index(grid, area->center),
                      .outward_step = (uint32_t)grid->steps[hextor],
                      .along_step = (uint32_t)grid->steps[sideways]};
    }
}

/*
 * Appends what one viewer sees. The three ways list it in different orders, so the choice between
 * them rests only on the arguments and on the map's content, never on how the map is stored.
 */
static hexmap_status look_from(scene *world, const hexmap_viewers *viewers, hexmap_hex viewer)
{
    hexmap_hex *own = scene_room(world, 1);
    if (!own)
        return HEXMAP_NO_MEMORY;
    *own = viewer;
    size_t start = ++world->seen_count;

    hexmap_area area = {viewer, viewers->radius, 0, viewers->facing, viewers->arc};
    fan sextants;
    spread_fan(&sextants, &world->map->frame, &area);
    hexmap_status status = HEXMAP_OK;
    bool is_level = area.radius <= LEVEL_RADIUS_MAX && !world->smoke && !world->map->edges.count;
    for (int i = 0; i < sextants.count && is_level && status == HEXMAP_OK; i++)
        status = hexmap_look_level(world, &sextants.parts[i], &is_level);
    if (is_level || status != HEXMAP_OK)
        return status;

    world->seen_count = start;
    if (area.radius <= TREE_RADIUS_MAX)
        return hexmap_look_near(world, &area);
    for (int i = 0; i < sextants.count && status == HEXMAP_OK; i++)
        status = hexmap_look_far(world, &sextants.parts[i]);
    return status;
}

/* Of the hexes from `kept` on, keeps those that are not in `listed`, and adds them to it. */
static void keep_new(scene *world, uint64_t *listed, size_t kept)
{
    hexmap_hex *hexes = world->memory->seen.data;
    for (size_t i = kept; i < world->seen_count; i++) {
        uint32_t index = frame_index(&world->map->frame, hexes[i]);
        hexes[kept] = hexes[i];
        kept += !bits_has(listed, index);
        bits_add(listed, index);
    }
    world->seen_count = kept;
}

static hexmap_status look_from_each(scene *world, const hexmap_viewers *viewers)
{
    uint64_t *listed = hexmap_bits_reserve(&world->memory->listed, world->map);
    if (!listed)
        return HEXMAP_NO_MEMORY;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < viewers->count && status == HEXMAP_OK; i++) {
        size_t kept = world->seen_count;
        status = look_from(world, viewers, viewers->hexes[i]);
        keep_new(world, listed, kept);
    }
    hexmap_bits_clear(listed, world->map, world->memory->seen.data, world->seen_count);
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
    status = viewers->count == 1 ? look_from(&world, viewers, viewers->hexes[0])
                                 : look_from_each(&world, viewers);
    hexmap_scene_close(&world);
    if (status == HEXMAP_OK)
        *seen = (hexmap_seen){world.memory->seen.data, world.seen_count};
    return status;
}
