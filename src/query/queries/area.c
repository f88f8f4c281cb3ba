/* The area query: the hexes of a disk, a ring or a cone. */
#include "query/common/reply.h"

#include <stdlib.h>

enum {
    CENTER,
    RADIUS,
    MIN_RADIUS,
    FACING,
    ARC,
    ORDER
};

enum {
    SORT_WORK = 16 /* sorting a hex takes about as long as listing this many */
};

static const char *const orders[] = {"spiral", NULL};

typedef struct numbered_hex {
    uint64_t number;
    hexmap_hex hex;
} numbered_hex;

static int by_number(const void *left, const void *right)
{
    uint64_t a = ((const numbered_hex *)left)->number;
    uint64_t b = ((const numbered_hex *)right)->number;
    return (a > b) - (a < b);
}

static bool sort_into_spiral(query_call *call, const hexmap_area *area, hexmap_hex *hexes,
                             size_t count)
{
    numbered_hex *sorted = NULL;
    if (!job_work(call->job, (uint64_t)count * SORT_WORK) ||
        !(sorted = call_allocate(call, count, sizeof *sorted)))
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = (numbered_hex){hexmap_area_spiral_index(area, hexes[i]), hexes[i]};
    qsort(sorted, count, sizeof *sorted, by_number);
    for (size_t i = 0; i < count; i++)
        hexes[i] = sorted[i].hex;
    return true;
}

/* Where the map wraps, each hex that is kept becomes its copy in the area. */
static size_t keep_in_area(const query_call *call, const hexmap_area *area, hexmap_hex *hexes,
                           size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = hexes[i];
        if (call->wraps ? hexmap_wrap_in_area(call->map, area, hexes[i], &hex)
                        : hexmap_area_contains(area, hex))
            hexes[kept++] = hex;
    }
    return kept;
}

/* An area that reaches round the world holds further copies of its hexes, which do not count. */
static size_t keep_nearest_copies(const hexmap_map *map, const hexmap_area *area, hexmap_hex *hexes,
                                  size_t count)
{
    hexmap_hex periods[2];
    hexmap_wrap_periods(map, periods);
    if (2 * area->radius < hexmap_range((hexmap_hex){0, 0}, periods[0]))
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex copy;
        if (hexmap_wrap_in_area(map, area, hexes[i], &copy) && hexmap_equal(copy, hexes[i]))
            hexes[kept++] = copy;
    }
    return kept;
}

/* A whole disk is listed row by row, and any other area ring by ring. */
static void reply_area(query_call *call, const hexmap_area *area, const hexmap_hex *hexes,
                       size_t count)
{
    if (area->spiral || area->min_radius > 0 || area->arc < 360) {
        reply_hexes(call, hexes, count);
        return;
    }
    KEEP_RESULT(call, hexes, hexes, count);
    write_key(call->out, "hexes");
    write_hex_rows(call->out, hexes, count, call->coords);
}

/* Goes through the area or the map, whichever is smaller. */
static bool reply_area_on_map(query_call *call, const hexmap_area *area)
{
    uint64_t size = hexmap_area_size(area);
    size_t map_size = hexmap_map_hex_count(call->map);
    size_t count = size <= map_size ? (size_t)size : map_size;
    hexmap_hex *hexes = NULL;
    if (!job_work(call->job, count) || !(hexes = call_allocate(call, count, sizeof *hexes)))
        return false;
    if (size <= map_size) {
        hexmap_area_fill(area, hexes);
        if (call->wraps)
            count = keep_nearest_copies(call->map, area, hexes, count);
    } else {
        if (!call_scan(call, HEXMAP_BOX_MAX))
            return false;
        hexmap_map_hexes(call->map, &call->layout, NULL, hexes, count);
        count = keep_in_area(call, area, hexes, count);
        if (area->spiral && count <= call_room(call) && !sort_into_spiral(call, area, hexes, count))
            return false;
    }
    if (size <= map_size || call->wraps)
        count = hexmap_map_filter(call->map, hexes, count);
    if (!call_list(call, count))
        return false;
    reply_area(call, area, hexes, count);
    return true;
}

static bool answer_area(query_call *call)
{
    hexmap_area area = hexmap_area_disk(call->in[CENTER].hex, (int32_t)call->in[RADIUS].integer);
    area.min_radius = (int32_t)call->in[MIN_RADIUS].integer;
    area.spiral = call->in[ORDER].given;
    if (area.min_radius > area.radius)
        return call_fail(call, MIN_RADIUS, PROBLEM_BAD_VALUE,
                         "%d is more than the radius; give at most %d", area.min_radius,
                         area.radius);
    if (!call_cone(call, FACING, &area))
        return false;
    if (call->map)
        return reply_area_on_map(call, &area);

    uint64_t count = hexmap_area_size(&area);
    hexmap_hex *hexes = NULL;
    if (!call_list(call, count) || !(hexes = call_allocate(call, (size_t)count, sizeof *hexes)))
        return false;
    hexmap_area_fill(&area, hexes);
    reply_area(call, &area, hexes, (size_t)count);
    return true;
}

const query area_query = {
    .name = "area",
    .summary = "The hexes of a disk, ring or cone.",
    .parameters = {[CENTER] = HEX_ON_MAP("center", "The middle, or a cone's apex."),
                   [RADIUS] = {"radius", PARAMETER_INTEGER, "The greatest range from the middle.",
                               .required = true, .max = 4 * HEXMAP_COORD_MAX},
                   [MIN_RADIUS] = {"min_radius", PARAMETER_INTEGER,
                                   "The least range from the middle; 0 by default.",
                                   .max = 4 * HEXMAP_COORD_MAX},
                   [FACING] = FACING_PARAMETER,
                   [ARC] = ARC_PARAMETER,
                   [ORDER] = {"order", PARAMETER_CHOICE,
                              "With spiral, the hexes go ring by ring from the centre.",
                              .choices = orders}},
    .reply = {{"hexes", "Hex", "Each hex of the area, once.", .depth = 1}},
    .example = "{\"center\": [14, 18], \"radius\": 2, \"facing\": 1}",
    .answer = answer_area,
};
