/* Field of view: picks a method for each viewer, and joins a team's views into one list. */
#include "core/sight/view.h"

#include "core/reserved.h"

enum {
    DEGREES_PER_HEXTOR = 60
};

/* The sextants that a cone touches, counter-clockwise. */
typedef struct sextant_list {
    sextant parts[HEXMAP_HEXTORS];
    int count;
} sextant_list;

static void find_sextants(sextant_list *sextants, const frame *grid, const hexmap_area *area)
{
    /*
     * The cone's edges, in half sextants. It is widened a little, since a line along its edge has
     * one side outside it.
     */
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
                      .low = greater(first / 2.0 - turn, 0) - TINY_ANGLE,
                      .high = lesser(last / 2.0 - turn + TINY_ANGLE, 1 - TINY_ANGLE),
                      .viewer = area->center,
                      .outward = grid->hex_steps[hextor],
                      .along = grid->hex_steps[sideways],
                      .viewer_index = frame_index(grid, area->center),
                      .outward_step = (uint32_t)grid->steps[hextor],
                      .along_step = (uint32_t)grid->steps[sideways]};
    }
}

/*
 * Appends what one viewer sees. The three methods list it in different orders, so the choice
 * between them rests only on the arguments and on the map's content, never on how the map is
 * stored.
 */
static hexmap_status look_from(sight_context *context, const hexmap_viewers *viewers,
                               hexmap_hex viewer)
{
    hexmap_hex *own = sight_reserve(context, 1);
    if (!own)
        return HEXMAP_NO_MEMORY;
    *own = viewer;
    size_t start = ++context->memory->seen.count;

    hexmap_area area = {.center = viewer,
                        .radius = viewers->radius,
                        .facing = viewers->facing,
                        .arc = viewers->arc};
    sextant_list sextants;
    find_sextants(&sextants, &context->map->frame, &area);
    hexmap_status status = HEXMAP_OK;
    bool is_flat = area.radius <= FLAT_RADIUS_MAX && !context->opaque && !context->map->edges.count;
    for (int i = 0; i < sextants.count && is_flat && status == HEXMAP_OK; i++)
        status = hexmap_shadowcast_flat(context, &sextants.parts[i], &is_flat);
    if (is_flat || status != HEXMAP_OK)
        return status;

    context->memory->seen.count = start;
    if (area.radius <= TRIE_RADIUS_MAX)
        return hexmap_trie_view(context, &area);
    for (int i = 0; i < sextants.count && status == HEXMAP_OK; i++)
        status = hexmap_shadowcast_heights(context, &sextants.parts[i]);
    return status;
}

/* Of the hexes from `kept` on, keeps those that are not in `listed`, and adds them to it. */
static void keep_new(sight_context *context, uint64_t *listed, size_t kept)
{
    hexmap_hex *hexes = context->memory->seen.items;
    size_t count = context->memory->seen.count;
    for (size_t i = kept; i < count; i++) {
        uint32_t index = frame_index(&context->map->frame, hexes[i]);
        hexes[kept] = hexes[i];
        kept += !bits_has(listed, index);
        bits_add(listed, index);
    }
    context->memory->seen.count = kept;
}

static hexmap_status look_from_each(sight_context *context, const hexmap_viewers *viewers)
{
    uint64_t *listed = hexmap_bits_reserve(&context->memory->listed, context->map);
    if (!listed)
        return HEXMAP_NO_MEMORY;
    hexmap_status status = HEXMAP_OK;
    for (size_t i = 0; i < viewers->count && status == HEXMAP_OK; i++) {
        size_t kept = context->memory->seen.count;
        status = look_from(context, viewers, viewers->hexes[i]);
        keep_new(context, listed, kept);
    }
    hexmap_bits_clear(listed, context->map, context->memory->seen.items,
                      context->memory->seen.count);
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

static bool is_in_list(const seen_list *list, const hexmap_hex *hex)
{
    return (uintptr_t)hex - (uintptr_t)list->items < list->memory.bytes;
}

/* Empties the result. If the caller passed the last result in, the new one goes to another list. */
static void start_result(sight_memory *memory, const hexmap_viewers *viewers,
                         const hexmap_sight *sight)
{
    seen_list last = memory->seen;
    if (is_in_list(&last, viewers->hexes) || is_in_list(&last, sight->opaque)) {
        memory->seen = memory->earlier_seen;
        memory->earlier_seen = last;
    }
    memory->seen.count = 0;
}

hexmap_status hexmap_view(const hexmap_map *map, const hexmap_viewers *viewers,
                          const hexmap_sight *sight, hexmap_scratch *scratch, hexmap_seen *seen)
{
    if (HAS_UNKNOWN_FIELD(viewers) || HAS_UNKNOWN_FIELD(sight))
        return HEXMAP_UNKNOWN_FIELD;
    sight_context context;
    hexmap_status status = check_viewers(map, viewers);
    if (status == HEXMAP_OK)
        status = hexmap_sight_begin(&context, map, sight, scratch);
    if (status != HEXMAP_OK)
        return status;
    start_result(context.memory, viewers, sight);
    status = viewers->count == 1 ? look_from(&context, viewers, viewers->hexes[0])
                                 : look_from_each(&context, viewers);
    hexmap_sight_end(&context);
    if (status == HEXMAP_OK)
        *seen =
            (hexmap_seen){.hexes = context.memory->seen.items, .count = context.memory->seen.count};
    return status;
}
