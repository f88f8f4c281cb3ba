/* The order of a page's links: merging changes in, and finding a link by binary search. */
#include "core/map/road_page.h"

#include "core/shared.h"

static sortable_link make_sortable(const frame *grid, road_link link)
{
    return (sortable_link){.link = link, .there = frame_hex(grid, link.other)};
}

static int compare_ends(const sortable_link *a, const sortable_link *b)
{
    if (a->link.index != b->link.index)
        return a->link.index < b->link.index ? -1 : 1;
    return a->there.r != b->there.r ? a->there.r - b->there.r : a->there.q - b->there.q;
}

static int flags_of(const road_link *link)
{
    return 4 * link->leaves + 2 * link->arrives + link->bridge;
}

int hexmap_compare_links(const void *left, const void *right)
{
    const road_link *a = &((const sortable_link *)left)->link;
    const road_link *b = &((const sortable_link *)right)->link;
    int order = compare_ends(left, right);
    order = order != 0 ? order : flags_of(a) - flags_of(b);
    order = order != 0 ? order : (a->kind > b->kind) - (a->kind < b->kind);
    return order != 0 ? order : a->cost - b->cost;
}

/* Merges two sorted lists, and returns the length. A removed link cancels an equal one. */
static size_t merge(const frame *grid, const road_link *links, size_t count,
                    const sortable_link *changes, size_t change_count, sortable_link *merged)
{
    size_t length = 0;
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        sortable_link link = make_sortable(grid, links[i]);
        int order = -1;
        while (next < change_count && (order = hexmap_compare_links(&link, &changes[next])) >= 0 &&
               !(order == 0 && changes[next].is_removed))
            merged[length++] = changes[next++];
        if (next < change_count && order == 0)
            next++;
        else
            merged[length++] = link;
    }
    while (next < change_count)
        merged[length++] = changes[next++];
    return length;
}

/* Whether two links in a row differ at most in kind and cost. */
static bool is_like_previous(const sortable_link *links, size_t i)
{
    const road_link *link = &links[i].link;
    return i > 0 && link->index == links[i - 1].link.index &&
           link->other == links[i - 1].link.other && flags_of(link) == flags_of(&links[i - 1].link);
}

static bool is_spare(const sortable_link *links, size_t i)
{
    return is_like_previous(links, i) && links[i].link.kind == links[i - 1].link.kind;
}

static road_page *page_of(const sortable_link *links, size_t count)
{
    road_page *page = hexmap_shared_new(sizeof *page + (count + 1) * sizeof(road_link));
    if (!page)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (is_spare(links, i))
            continue;
        if (is_like_previous(links, i))
            page->links[page->link_count - 1].has_twin = true;
        page->links[page->link_count] = links[i].link;
        page->links[page->link_count++].has_twin = false;
        page->starts[links[i].link.index % ROAD_PAGE_HEXES + 1]++;
        page->jump_count += link_is_jump(&links[i].link);
    }
    road_link *spares = page->links + page->link_count + 1;
    for (size_t i = 0; page->link_count + page->spare_count < count; i++)
        if (is_spare(links, i))
            spares[page->spare_count++] = links[i].link;
    for (uint32_t hex = 0; hex < ROAD_PAGE_HEXES; hex++)
        page->starts[hex + 1] += page->starts[hex];
    return page;
}

road_page *hexmap_road_page_new(const road_page *old, const frame *grid,
                                const sortable_link *changes, size_t change_count,
                                link_list *buffer)
{
    if (!old)
        return page_of(changes, change_count);
    size_t room = change_count + old->link_count + old->spare_count;
    if (!array_reserve(buffer, 2 * room))
        return NULL;
    sortable_link *with_spares = buffer->items;
    sortable_link *all = with_spares + room;
    size_t count = merge(grid, old->links + old->link_count + 1, old->spare_count, changes,
                         change_count, with_spares);
    return page_of(all, merge(grid, old->links, old->link_count, with_spares, count, all));
}

const road_link *hexmap_road_link_between(const road_network *roads, const frame *grid,
                                          uint32_t index, uint32_t other)
{
    const sortable_link wanted = make_sortable(grid, (road_link){.index = index, .other = other});
    const road_page *page = trie_at(roads->pages, index / ROAD_PAGE_HEXES);
    const uint32_t *bounds = &page->starts[index % ROAD_PAGE_HEXES];
    uint32_t low = bounds[0];
    for (uint32_t high = bounds[1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        sortable_link found = make_sortable(grid, page->links[middle]);
        if (compare_ends(&found, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const road_link *link = &page->links[low];
    return link->index == index && link->other == other ? link : NULL;
}
