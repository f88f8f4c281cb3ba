/*
 * Brings a draft's road network up to date. The links of the roads that were added or removed are
 * sorted, and merged into the source's network a page at a time. With no source, or with a new
 * frame, every road counts as added.
 */
#include "core/draft/draft.h"
#include "core/map/road_page.h"
#include "core/shared.h"

#include <stdlib.h>
#include <string.h>

enum {
    UNUSED_KINDS_MAX = 64
};

/* Numbers a road's kind, if it is new to the network. HEXMAP_NONE when out of memory. */
static hexmap_id number_kind(road_network *roads, const char *name)
{
    hexmap_id id = hexmap_catalog_find(roads->kinds, name);
    if (id != HEXMAP_NONE)
        return id;
    size_t size = strlen(name) + 1;
    hexmap_label *label = hexmap_shared_new(sizeof *label + size);
    if (!label)
        return HEXMAP_NONE;
    label->name = memcpy(label + 1, name, size);
    id = hexmap_catalog_put(&roads->kinds, label);
    hexmap_shared_release(label, NULL);
    return id;
}

/* HEXMAP_NO_HEXTOR unless the hexes are neighbours, which they may be across the seam. */
static int hextor_between(const frame *grid, hexmap_hex here, hexmap_hex there)
{
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        if (frame_wrapped_neighbor(grid, frame_index(grid, here), hextor) ==
            frame_index(grid, there))
            return hextor;
    return HEXMAP_NO_HEXTOR;
}

static sortable_link link_of(const frame *grid, const hexmap_road *road, hexmap_hex here,
                             hexmap_hex there, bool onward)
{
    road_link link = {.index = frame_index(grid, here),
                      .other = frame_index(grid, there),
                      .cost = (uint16_t)road->cost,
                      .hextor = (int8_t)hextor_between(grid, here, there),
                      .leaves = onward || !road->one_way,
                      .arrives = !onward || !road->one_way,
                      .bridge = road->bridge};
    return (sortable_link){.link = link, .there = there};
}

/*
 * A road of one hex has no step, but it needs its hex, and can be stood on if it is a bridge. It
 * gets a link that leads nowhere.
 */
static sortable_link link_of_lone_hex(const frame *grid, const hexmap_road *road)
{
    uint32_t index = frame_index(grid, road->hexes[0]);
    return (sortable_link){.link = {.index = index,
                                    .other = index,
                                    .cost = (uint16_t)road->cost,
                                    .bridge = road->bridge},
                           .there = road->hexes[0]};
}

static bool list_links(link_list *list, road_network *roads, const frame *grid,
                       const hexmap_road *road, bool is_removed)
{
    hexmap_id kind = number_kind(roads, road_kind_name(road));
    if (kind == HEXMAP_NONE || !array_reserve(list, list->count + 2 * road->hex_count))
        return false;
    sortable_link *links = list->items + list->count;
    size_t count = 0;
    for (size_t i = 1; i < road->hex_count; i++) {
        if (hexmap_equal(road->hexes[i - 1], road->hexes[i]))
            continue;
        links[count++] = link_of(grid, road, road->hexes[i - 1], road->hexes[i], true);
        links[count++] = link_of(grid, road, road->hexes[i], road->hexes[i - 1], false);
    }
    if (count == 0)
        links[count++] = link_of_lone_hex(grid, road);
    for (size_t i = 0; i < count; i++) {
        links[i].link.kind = kind;
        links[i].is_removed = is_removed;
    }
    list->count += count;
    return true;
}

static bool list_all_links(const hexmap_map *map, road_network *roads, link_list *list)
{
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++)
        if (!list_links(list, roads, &map->frame, hexmap_map_road(map, id), false))
            return false;
    return true;
}

static bool list_changed_links(hexmap_draft *draft, road_network *roads, link_list *list)
{
    const change *changes = draft->changes.items;
    for (size_t i = 0; i < draft->changes.count; i++) {
        if (changes[i].kind != HEXMAP_ROADS)
            continue;
        const hexmap_road *road = (const hexmap_road *)changes[i].thing;
        bool is_removed = map_has_thing(draft->source, changes[i]);
        if (is_removed && !draft_spend(draft, road->hex_count))
            return false;
        if ((is_removed || map_has_thing(draft->map, changes[i])) &&
            !list_links(list, roads, &draft->map->frame, road, is_removed))
            return false;
    }
    return true;
}

static size_t bucket_of(const sortable_link *link, size_t buckets, const frame *grid)
{
    return (size_t)((uint64_t)link->link.index * buckets / grid->size);
}

/* A bucket sort, so that a whole map's links take linear time. NULL when out of memory. */
static sortable_link *sorted_copy(const link_list *list, const frame *grid)
{
    const sortable_link *links = list->items;
    size_t buckets = list->count / 4 + 1;
    size_t *starts = calloc(buckets + 1, sizeof *starts);
    sortable_link *sorted = starts ? calloc(list->count + 1, sizeof *sorted) : NULL;
    if (sorted) {
        for (size_t i = 0; i < list->count; i++)
            starts[bucket_of(&links[i], buckets, grid)]++;
        for (size_t bucket = 1; bucket <= buckets; bucket++)
            starts[bucket] += starts[bucket - 1];
        for (size_t i = 0; i < list->count; i++)
            sorted[--starts[bucket_of(&links[i], buckets, grid)]] = links[i];
        for (size_t bucket = 0; bucket < buckets; bucket++)
            qsort(sorted + starts[bucket], starts[bucket + 1] - starts[bucket], sizeof *sorted,
                  hexmap_compare_links);
    }
    free(starts);
    return sorted;
}

/* Keeps the count of links at each cost, from which the cheapest step and jump are read. */
static bool count_link(road_network *roads, const sortable_link *changed)
{
    const road_link *link = &changed->link;
    roads->link_count = changed->is_removed ? roads->link_count - 1 : roads->link_count + 1;
    if (!link->leaves)
        return true;
    trie **costs = link_is_jump(link) ? &roads->jump_costs : &roads->step_costs;
    size_t *count = hexmap_trie_get_unique(*costs, link->cost);
    if (!count) {
        const size_t *old = hexmap_trie_get(*costs, link->cost);
        count = hexmap_shared_copy(old ? old : &(size_t){0}, sizeof *count);
        if (!count || !hexmap_trie_set(costs, link->cost, count))
            return false;
    }
    *count = changed->is_removed ? *count - 1 : *count + 1;
    return *count > 0 || hexmap_trie_set(costs, link->cost, NULL);
}

static step_cost least_cost(const trie *costs)
{
    return trie_count(costs) > 0 ? hexmap_trie_select(costs, 0) : STEP_CLOSED;
}

/* Replaces one page. The changes must all belong to it. */
static bool change_page(hexmap_draft *draft, road_network *roads, const sortable_link *changes,
                        size_t count, link_list *buffer)
{
    uint32_t key = changes->link.index / ROAD_PAGE_HEXES;
    const road_page *old = hexmap_trie_get(roads->pages, key);
    if (old && !draft_spend(draft, old->link_count + old->spare_count))
        return false;
    road_page *page = hexmap_road_page_new(old, &draft->map->frame, changes, count, buffer);
    if (!page)
        return false;
    uint32_t old_jumps = old ? old->jump_count : 0;
    bool is_set = hexmap_trie_set(&roads->pages, key,
                                  page->link_count > 0 ? hexmap_shared_retain(page) : NULL);
    if (is_set && old_jumps + page->jump_count > 0) {
        is_set = hexmap_trie_set(&roads->jump_pages, key,
                                 page->jump_count > 0 ? hexmap_shared_retain(page) : NULL);
        roads->jump_count = roads->jump_count - old_jumps + page->jump_count;
        hexmap_shared_release(roads->jumps, NULL);
        roads->jumps = NULL;
    }
    hexmap_shared_release(page, NULL);
    return is_set;
}

static bool list_jumps(road_network *roads, const frame *grid)
{
    if (roads->jumps || roads->jump_count > ROAD_JUMPS_LISTED_MAX)
        return true;
    road_jump *jump = roads->jumps = hexmap_shared_new(roads->jump_count * sizeof *jump);
    for (uint32_t rank = 0; jump && rank < trie_count(roads->jump_pages); rank++) {
        const road_page *page =
            trie_at(roads->jump_pages, hexmap_trie_select(roads->jump_pages, rank));
        for (const road_link *link = page->links; link < page->links + page->link_count; link++)
            if (link_is_jump(link))
                *jump++ = (road_jump){frame_hex(grid, link->index), frame_hex(grid, link->other),
                                      link->cost, link->kind};
    }
    return roads->jumps != NULL;
}

static bool apply_changes(hexmap_draft *draft, road_network *roads, const sortable_link *changes,
                          size_t count)
{
    link_list buffer = {0};
    bool is_done = true;
    for (size_t start = 0, end = 1; is_done && end <= count; end++) {
        is_done = count_link(roads, &changes[end - 1]);
        if (is_done && (end == count || changes[end].link.index / ROAD_PAGE_HEXES !=
                                            changes[start].link.index / ROAD_PAGE_HEXES)) {
            is_done = change_page(draft, roads, changes + start, end - start, &buffer);
            start = end;
        }
    }
    free(buffer.items);
    roads->least_step = least_cost(roads->step_costs);
    roads->least_jump = least_cost(roads->jump_costs);
    return is_done && list_jumps(roads, &draft->map->frame);
}

/* Writes only a mark that changes, so that the others' pages stay shared. */
static bool refresh_marks(hexmap_draft *draft, uint32_t index)
{
    const road_network *roads = draft->map->roads;
    const road_page *page = roads ? hexmap_trie_get(roads->pages, index / ROAD_PAGE_HEXES) : NULL;
    unsigned marks = map_marks_at(draft->map, index);
    unsigned wanted = marks & MARKS_OF_BARRIERS;
    if (page) {
        const uint32_t *bounds = &page->starts[index % ROAD_PAGE_HEXES];
        for (uint32_t i = bounds[0]; i < bounds[1]; i++)
            wanted |= page->links[i].bridge ? MARK_ROAD | MARK_BRIDGE : MARK_ROAD;
    }
    if (wanted == marks)
        return true;
    uint8_t *stored = hexmap_draft_edit_plane(draft, &draft->map->marks, index);
    if (stored)
        *stored = (uint8_t)wanted;
    return stored != NULL;
}

/* Refreshes each hex of the sorted changes once, and notes where a step may be cheaper. */
static bool mark_changes(hexmap_draft *draft, const sortable_link *changes, size_t count)
{
    bool has_new_link = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = changes[i].link.index;
        has_new_link |= !changes[i].is_removed;
        if (i + 1 < count && changes[i + 1].link.index == index)
            continue;
        if (!refresh_marks(draft, index) || (has_new_link && !hexmap_draft_touch(draft, index)))
            return false;
        has_new_link = false;
    }
    return true;
}

/* A finish that failed may have left marks for roads that are no longer there. */
static bool clear_stale_marks(hexmap_draft *draft)
{
    uint32_t size = draft->map->frame.size;
    if (!draft_spend(draft, size))
        return false;
    for (uint32_t index = 0; index < size; index++)
        if ((map_marks_at(draft->map, index) & MARK_ROAD) && !refresh_marks(draft, index))
            return false;
    return true;
}

static bool replace_network(hexmap_draft *draft, road_network *roads, const sortable_link *changes,
                            size_t count)
{
    hexmap_map *map = draft->map;
    bool has_roads = hexmap_map_count(map, HEXMAP_ROADS) > 0;
    if (has_roads && !apply_changes(draft, roads, changes, count))
        return false;
    hexmap_roads_release(map->roads);
    map->roads = has_roads ? hexmap_shared_retain(roads) : NULL;

    bool is_retry = draft->roads_marked;
    draft->roads_marked = true;
    if (is_retry && !clear_stale_marks(draft))
        return false;
    return mark_changes(draft, changes, count);
}

/* `old` is the network to change, or NULL to list every road afresh. */
static bool derive_network(hexmap_draft *draft, const road_network *old)
{
    if (!old && !draft_spend(draft, draft_road_work(draft)))
        return false;
    road_network *roads = hexmap_roads_copy(old);
    link_list list = {0};
    bool is_listed = roads && (old ? list_changed_links(draft, roads, &list)
                                   : list_all_links(draft->map, roads, &list));
    sortable_link *changes = is_listed ? sorted_copy(&list, &draft->map->frame) : NULL;
    free(list.items);
    bool is_done = changes && replace_network(draft, roads, changes, list.count);
    free(changes);
    hexmap_roads_release(roads);
    return is_done;
}

static bool has_many_unused_kinds(const hexmap_map *map)
{
    return map->roads && catalog_count(map->roads->kinds) >
                             2 * hexmap_map_count(map, HEXMAP_ROADS) + UNUSED_KINDS_MAX;
}

bool hexmap_draft_derive_roads(hexmap_draft *draft)
{
    bool starts_afresh = !draft->source || draft->reframed;
    if (!derive_network(draft, starts_afresh ? NULL : draft->source->roads))
        return false;
    /* Building the same network afresh forgets the kinds that no road has any more. */
    return !has_many_unused_kinds(draft->map) || derive_network(draft, NULL);
}
