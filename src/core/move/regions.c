/*
 * The regions query. One-way roads, slopes and transitions make steps directed, so a region is a
 * strongly connected component. This is Tarjan's algorithm with its own stack, since a recursion
 * could go as deep as the map has hexes. It visits only what can be reached from the given hexes.
 *
 * The search's labels serve as the marks, so that nothing has to be cleared. A hex that is not yet
 * in a component is marked with its position in `unassigned`, and any other with the frame's size
 * plus its component's position.
 */
#include "core/map/wrap.h"
#include "core/move/search/search.h"
#include "core/reserved.h"

/* A hex on the depth-first search's stack. */
typedef struct visit {
    uint32_t index;
    uint32_t low;   /* the least mark that it is known to lead to: Tarjan's lowlink */
    unsigned sides; /* the steps still to try, as in a step_list */
    const road_link *link;
} visit;

typedef struct component {
    uint32_t size;
    int32_t region; /* HEXMAP_NO_REGION until one of the request's hexes is found in it */
} component;

static uint64_t mark_of(const search *work, uint32_t index)
{
    return search_cost(work, index);
}

static void set_mark(search *work, uint32_t index, uint64_t mark)
{
    work->labels[index] = work->zero_label - mark;
}

static bool is_visited(const search *work, uint32_t index)
{
    return mark_of(work, index) < work->unreached;
}

static void enter(search *work, uint32_t index)
{
    visit first = {index, (uint32_t)work->unassigned.count, ALL_HEXTORS,
                   rules_first_link(&work->rules, index)};
    set_mark(work, index, first.low);
    SEARCH_APPEND(work, work->unassigned, index);
    SEARCH_APPEND(work, work->visits, first);
}

/* Goes on through a hex's steps, and enters the first new hex. False if there is none. */
static bool advance(search *work, visit *current)
{
    step_list steps;
    steps_start(&steps, &work->rules, current->index, FORWARD);
    steps.sides = current->sides;
    steps.link = current->link;
    while (steps_next(&steps)) {
        if (work->flags[steps.other] & FLAG_BLOCKED)
            continue;
        if (!is_visited(work, steps.other)) {
            current->sides = steps.sides;
            current->link = steps.link;
            enter(work, steps.other);
            return true;
        }
        if (mark_of(work, steps.other) < current->low)
            current->low = (uint32_t)mark_of(work, steps.other);
    }
    return false;
}

/* The hexes in `unassigned` from that position on make up a component. */
static void close_component(search *work, uint32_t first)
{
    uint64_t mark = work->rules.map->frame.size + work->components.count;
    for (size_t i = first; i < work->unassigned.count; i++)
        set_mark(work, work->unassigned.items[i], mark);
    component made = {(uint32_t)work->unassigned.count - first, HEXMAP_NO_REGION};
    SEARCH_APPEND(work, work->components, made);
    work->unassigned.count = first;
}

static void leave(search *work)
{
    visit done = work->visits.items[--work->visits.count];
    if (done.low == mark_of(work, done.index)) {
        close_component(work, done.low);
        return;
    }
    visit *parent = &work->visits.items[work->visits.count - 1];
    if (done.low < parent->low)
        parent->low = done.low;
}

static size_t bytes_in_use(const search *work)
{
    return work->visits.count * sizeof(visit) + work->unassigned.count * sizeof(uint32_t) +
           work->components.count * sizeof(component);
}

static bool find_components(search *work, uint32_t start, size_t max_bytes)
{
    enter(work, start);
    while (search_poll(work, 1) && work->visits.count > 0) {
        if (max_bytes > 0 && bytes_in_use(work) > max_bytes)
            return search_fail(work, HEXMAP_NO_MEMORY);
        if (!advance(work, &work->visits.items[work->visits.count - 1]))
            leave(work);
    }
    return work->status == HEXMAP_OK;
}

static int32_t region_of(search *work, hexmap_hex hex, size_t max_bytes)
{
    uint32_t index;
    if (!map_find_wrapped(work->rules.map, hex, &index) || !search_can_stand(work, index) ||
        (!is_visited(work, index) && !find_components(work, index, max_bytes)))
        return HEXMAP_NO_REGION;
    component *found = &work->components.items[mark_of(work, index) - work->rules.map->frame.size];
    if (found->region == HEXMAP_NO_REGION) {
        found->region = (int32_t)work->result.sizes.count;
        SEARCH_APPEND(work, work->result.sizes, found->size);
    }
    return found->region;
}

hexmap_status hexmap_regions(const hexmap_map *map, const hexmap_regions_request *request,
                             hexmap_scratch *scratch, hexmap_regions_result *result)
{
    if (HAS_UNKNOWN_FIELD(request))
        return HEXMAP_UNKNOWN_FIELD;
    search *work;
    hexmap_status status =
        hexmap_search_begin(scratch, map, &request->mover, HEXMAP_NO_BUDGET, 0, &work);
    if (status != HEXMAP_OK)
        return status;
    hexmap_search_restart(work);
    hexmap_search_flag_mover(work, &request->mover);
    search_result *lists = &work->result;
    work->visits.count = work->unassigned.count = work->components.count = lists->sizes.count = 0;
    SEARCH_RESERVE(work, lists->groups, request->hex_count);
    for (size_t i = 0; i < request->hex_count && search_poll(work, 1); i++)
        lists->groups.items[i] = region_of(work, request->hexes[i], request->mover.max_state_bytes);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_regions_result){.regions = lists->groups.items,
                                          .region_count = lists->sizes.count,
                                          .sizes = lists->sizes.items};
    return work->status;
}
