#include "core/map/roads.h"

#include "core/map/draft.h"
#include "core/shared.h"

#include <stdlib.h>

enum {
    STEPS_IN_A_BUCKET = 3 /* on average; their links then fill about a cache line */
};

/* A link while the network is being made, with the hex that it is sorted by. */
typedef struct loose_link {
    road_link link;
    hexmap_hex there;
} loose_link;

/* `room` gets a count that the links cannot exceed. */
static road_network *new_network(const hexmap_map *map, size_t *room)
{
    uint64_t steps = 0;
    uint64_t jumps = 0;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        steps += road->hex_count;
        for (size_t i = 1; i < road->hex_count; i++)
            jumps += hexmap_range(road->hexes[i - 1], road->hexes[i]) > 1;
    }
    uint64_t buckets = steps / STEPS_IN_A_BUCKET + 1;
    uint64_t size = sizeof(road_network) + (2 * steps + 1) * sizeof(road_link) +
                    2 * jumps * sizeof(road_jump) + (buckets + 1) * sizeof(uint32_t);
    road_network *roads = size <= UINT32_MAX ? hexmap_shared_new((size_t)size) : NULL;
    if (!roads)
        return NULL;
    roads->bucket_starts = (uint32_t *)(roads + 1);
    roads->jumps = (road_jump *)(roads->bucket_starts + buckets + 1);
    roads->links = (road_link *)(roads->jumps + 2 * jumps);
    roads->bucket_count = (uint32_t)buckets;
    *room = (size_t)(2 * steps);
    roads->least_step = roads->least_jump = STEP_CLOSED;
    return roads;
}

static loose_link link_of(const frame *grid, const hexmap_road *road, hexmap_hex here,
                          hexmap_hex there, bool onward)
{
    bool is_jump = hexmap_range(here, there) > 1;
    road_link link = {.index = frame_index(grid, here),
                      .other = frame_index(grid, there),
                      .cost = (uint16_t)road->cost,
                      .hextor =
                          (int8_t)(is_jump ? HEXMAP_NO_HEXTOR : hexmap_hextor(here, there).hextor),
                      .leaves = onward || !road->one_way,
                      .arrives = !onward || !road->one_way,
                      .bridge = road->bridge};
    return (loose_link){link, there};
}

/* A bridge of one hex has no step, but can be stood on: it gets a link that leads nowhere. */
static loose_link foothold_of(const frame *grid, hexmap_hex hex)
{
    uint32_t index = frame_index(grid, hex);
    return (loose_link){{.index = index, .other = index, .bridge = true}, hex};
}

/* Returns how many links the road has. There is room for two for each of its hexes. */
static size_t list_links(const frame *grid, const hexmap_road *road, loose_link *links)
{
    size_t count = 0;
    for (size_t i = 1; i < road->hex_count; i++) {
        if (hexmap_equal(road->hexes[i - 1], road->hexes[i]))
            continue;
        links[count++] = link_of(grid, road, road->hexes[i - 1], road->hexes[i], true);
        links[count++] = link_of(grid, road, road->hexes[i], road->hexes[i - 1], false);
    }
    if (road->bridge && count == 0)
        links[count++] = foothold_of(grid, road->hexes[0]);
    return count;
}

/* A counting sort, which leaves where each bucket of `dealt` starts in `bucket_starts`. */
static void deal_into_buckets(road_network *roads, const loose_link *links, size_t count,
                              loose_link *dealt)
{
    uint32_t *starts = roads->bucket_starts;
    for (size_t i = 0; i < count; i++)
        starts[road_bucket(roads, links[i].link.index)]++;
    for (uint32_t bucket = 1; bucket <= roads->bucket_count; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (size_t i = 0; i < count; i++)
        dealt[--starts[road_bucket(roads, links[i].link.index)]] = links[i];
}

static int kind_of(const road_link *link)
{
    return 4 * link->leaves + 2 * link->arrives + link->bridge;
}

static int compare_ends(const loose_link *a, const loose_link *b)
{
    if (a->link.index != b->link.index)
        return a->link.index < b->link.index ? -1 : 1;
    return a->there.r != b->there.r ? a->there.r - b->there.r : a->there.q - b->there.q;
}

static int compare_links(const void *left, const void *right)
{
    const road_link *a = &((const loose_link *)left)->link;
    const road_link *b = &((const loose_link *)right)->link;
    int order = compare_ends(left, right);
    order = order != 0 ? order : kind_of(a) - kind_of(b);
    return order != 0 ? order : a->cost - b->cost;
}

static void keep_link(road_network *roads, const frame *grid, const loose_link *kept)
{
    road_link link = kept->link;
    roads->links[roads->link_count++] = link;
    if (!link.leaves)
        return;
    bool is_jump = link.hextor == HEXMAP_NO_HEXTOR;
    step_cost *least = is_jump ? &roads->least_jump : &roads->least_step;
    *least = link.cost < *least ? link.cost : *least;
    if (is_jump)
        roads->jumps[roads->jump_count++] =
            (road_jump){frame_hex(grid, link.index), kept->there, link.cost};
}

/* Of links that differ only in their cost, keeps the cheapest. */
static void keep_bucket(road_network *roads, const frame *grid, loose_link *links, size_t count)
{
    qsort(links, count, sizeof *links, compare_links);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_ends(&links[i - 1], &links[i]) != 0 ||
            kind_of(&links[i - 1].link) != kind_of(&links[i].link))
            keep_link(roads, grid, &links[i]);
}

static bool fill_network(road_network *roads, const hexmap_map *map, size_t room)
{
    loose_link *links = calloc(2 * room + 1, sizeof *links);
    if (!links)
        return false;
    size_t count = 0;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++)
        count += list_links(&map->frame, hexmap_map_road(map, id), links + count);
    loose_link *dealt = links + room;
    deal_into_buckets(roads, links, count, dealt);

    uint32_t *starts = roads->bucket_starts;
    for (uint32_t bucket = 0; bucket < roads->bucket_count; bucket++) {
        uint32_t start = starts[bucket];
        starts[bucket] = roads->link_count;
        keep_bucket(roads, &map->frame, dealt + start, starts[bucket + 1] - start);
    }
    starts[roads->bucket_count] = roads->link_count;
    free(links);
    return true;
}

const road_link *hexmap_road_link_between(const road_network *roads, const frame *grid,
                                          uint32_t index, uint32_t other)
{
    const loose_link wanted = {{.index = index}, frame_hex(grid, other)};
    const uint32_t *bounds = &roads->bucket_starts[road_bucket(roads, index)];
    uint32_t low = bounds[0];
    for (uint32_t high = bounds[1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        loose_link found = {roads->links[middle], frame_hex(grid, roads->links[middle].other)};
        if (compare_ends(&found, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const road_link *link = &roads->links[low];
    return link->index == index && link->other == other ? link : NULL;
}

/* Writes only a mark that changes, so that the others' pages stay shared. */
static bool refresh_marks(hexmap_draft *draft, const road_network *roads, uint32_t index)
{
    unsigned marks = map_marks_at(draft->map, index);
    unsigned wanted = marks & MARKS_OF_BARRIERS;
    const road_link *link = roads ? road_first_link(roads, index) : NULL;
    for (; link; link = road_next_link(link))
        wanted |= link->bridge ? MARK_ROAD | MARK_BRIDGE : MARK_ROAD;
    if (wanted == marks)
        return true;
    uint8_t *stored = hexmap_draft_edit_plane(draft, &draft->map->marks, index);
    if (stored)
        *stored = (uint8_t)wanted;
    return stored != NULL;
}

/* Refreshes each hex of `visited` once. */
static bool refresh_marks_along(hexmap_draft *draft, const road_network *roads,
                                const road_network *visited)
{
    for (uint32_t number = 0; visited && number < visited->link_count; number++) {
        const road_link *link = &visited->links[number];
        if (!road_next_link(link) && !refresh_marks(draft, roads, link->index))
            return false;
    }
    return true;
}

bool hexmap_draft_derive_roads(hexmap_draft *draft)
{
    hexmap_map *map = draft->map;
    size_t count = hexmap_map_count(map, HEXMAP_ROADS);
    size_t room = 0;
    road_network *roads = count > 0 ? new_network(map, &room) : NULL;
    if (count > 0 && !roads)
        return false;

    /* Wherever this fails, only hexes of the map's network have marks. */
    if ((roads && !fill_network(roads, map, room)) ||
        !refresh_marks_along(draft, roads, map->roads)) {
        hexmap_shared_release(roads, NULL);
        return false;
    }
    hexmap_shared_release(map->roads, NULL);
    map->roads = roads;
    return refresh_marks_along(draft, roads, roads);
}
