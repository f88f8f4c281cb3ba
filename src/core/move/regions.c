/*
 * The regions query. One-way roads, slopes and transitions make steps directed, so a region is a
 * strongly connected component. This is Tarjan's algorithm with its own stack, since a recursion
 * could go as deep as the map has hexes. It visits only what can be reached from the given hexes.
 *
 * Most walks are open both ways, and hexes that those join must share a component. So a scanline
 * flood fill contracts them into one node, and the depth-first search takes only the other steps.
 *
 * The search's labels serve as the marks, so that nothing has to be cleared. A hex that is not yet
 * in a component is marked with its node's first position in `unassigned`, and any other with the
 * frame's size plus its component's position.
 */
#include "core/map/wrap.h"
#include "core/move/search/search.h"
#include "core/reserved.h"

/* A node on the depth-first search's stack. */
typedef struct visit {
    uint32_t mark;
    uint32_t low;      /* the least mark that it is known to lead to: Tarjan's lowlink */
    size_t first_exit; /* its part of `exits` starts here */
} visit;

typedef struct component {
    uint32_t size;
    int32_t region; /* HEXMAP_NO_REGION until one of the request's hexes is found in it */
} component;

/* One node's flood fill. */
typedef struct flood_fill {
    search *work;
    uint32_t mark;
    int along_line; /* the hextor that leads to the next index */
    size_t max_bytes;
} flood_fill;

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

static size_t bytes_in_use(const search *work)
{
    return work->visits.count * sizeof(visit) + work->components.count * sizeof(component) +
           (work->unassigned.count + work->exits.count) * sizeof(uint32_t);
}

/* Counts a step of work. False once the search has failed, or has passed its limit of memory. */
static inline bool may_go_on(search *work, size_t max_bytes)
{
    if (max_bytes > 0 && bytes_in_use(work) > max_bytes)
        return search_fail(work, HEXMAP_NO_MEMORY);
    return search_poll(work, 1);
}

/* Whether a unit can walk from a hex to `other`, its neighbour at `hextor`, or else back. */
static ALWAYS_INLINE bool can_walk(const search *work, uint32_t index, uint32_t other, int hextor,
                                   direction way)
{
    const move_rules *rules = &work->rules;
    uint32_t to = way == FORWARD ? other : index;
    return rules_terrain_cost(rules, to) != STEP_CLOSED && !(work->flags[to] & FLAG_BLOCKED) &&
           rules_walk_additions(rules, index, other, hextor, way) != STEP_CLOSED;
}

static ALWAYS_INLINE bool can_join(const search *work, uint32_t index, uint32_t other, int hextor)
{
    return !is_visited(work, other) && can_walk(work, index, other, hextor, FORWARD) &&
           can_walk(work, index, other, hextor, BACKWARD);
}

static inline void join(const flood_fill *fill, uint32_t index)
{
    set_mark(fill->work, index, fill->mark);
    SEARCH_APPEND(fill->work, fill->work->unassigned, index);
}

static void join_onwards(const flood_fill *fill, uint32_t index, int hextor)
{
    search *work = fill->work;
    while (may_go_on(work, fill->max_bytes)) {
        uint32_t next = rules_neighbor(&work->rules, index, hextor);
        if (!can_join(work, index, next, hextor))
            return;
        join(fill, next);
        index = next;
    }
}

/* Joins a hex, and those to either side of it in its line of the frame. */
static void join_span(const flood_fill *fill, uint32_t index)
{
    join(fill, index);
    join_onwards(fill, index, fill->along_line);
    join_onwards(fill, index, (fill->along_line + HEXMAP_HEXTORS / 2) % HEXMAP_HEXTORS);
}

/* Joins a hex's neighbours to its node, and lists in `exits` where its other steps lead. */
static void spread_from(const flood_fill *fill, uint32_t index)
{
    search *work = fill->work;
    const ptrdiff_t *offsets = rules_offsets(&work->rules, index);
    unsigned sides = 0; /* that lead out of the node, which few do */
#pragma GCC unroll 6
    for (int hextor = HEXMAP_HEXTORS - 1; hextor >= 0; hextor--)
        sides = 2 * sides + (mark_of(work, index + (uint32_t)offsets[hextor]) != fill->mark);
    for (; sides != 0; sides &= sides - 1) {
        int hextor = __builtin_ctz(sides);
        uint32_t other = index + (uint32_t)offsets[hextor];
        if (mark_of(work, other) == fill->mark || !can_walk(work, index, other, hextor, FORWARD))
            continue;
        if (can_join(work, index, other, hextor))
            join_span(fill, other);
        else
            SEARCH_APPEND(work, work->exits, other);
    }
    const road_link *link = rules_first_link(&work->rules, index);
    for (; link; link = road_next_link(link))
        if (mark_of(work, link->other) != fill->mark &&
            !(work->flags[link->other] & FLAG_BLOCKED) &&
            rules_road_cost(&work->rules, link, FORWARD) != STEP_CLOSED)
            SEARCH_APPEND(work, work->exits, link->other);
}

/* Makes the node of a hex that has not been visited, and puts it on the stack. */
static void enter(search *work, uint32_t index, size_t max_bytes)
{
    flood_fill fill = {work, (uint32_t)work->unassigned.count, 0, max_bytes};
    while (fill.along_line < HEXMAP_HEXTORS - 1 && work->rules.steps[fill.along_line] != 1)
        fill.along_line++;
    visit node = {fill.mark, fill.mark, work->exits.count};
    SEARCH_APPEND(work, work->visits, node);
    join_span(&fill, index);
    for (size_t i = fill.mark; i < work->unassigned.count && may_go_on(work, max_bytes); i++)
        spread_from(&fill, work->unassigned.items[i]);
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
    if (done.low == done.mark) {
        close_component(work, done.mark);
        return;
    }
    visit *parent = &work->visits.items[work->visits.count - 1];
    if (done.low < parent->low)
        parent->low = done.low;
}

static bool find_components(search *work, uint32_t start, size_t max_bytes)
{
    enter(work, start, max_bytes);
    while (work->visits.count > 0 && may_go_on(work, max_bytes)) {
        visit *current = &work->visits.items[work->visits.count - 1];
        if (work->exits.count == current->first_exit) {
            leave(work);
            continue;
        }
        uint32_t next = work->exits.items[--work->exits.count];
        if (!is_visited(work, next))
            enter(work, next, max_bytes);
        else if (mark_of(work, next) < current->low)
            current->low = (uint32_t)mark_of(work, next);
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
    work->visits.count = work->exits.count = work->unassigned.count = 0;
    work->components.count = lists->sizes.count = 0;
    SEARCH_RESERVE(work, lists->groups, request->hex_count);
    for (size_t i = 0; i < request->hex_count && search_poll(work, 1); i++)
        lists->groups.items[i] = region_of(work, request->hexes[i], request->mover.max_state_bytes);
    if (work->status == HEXMAP_OK)
        *result = (hexmap_regions_result){.regions = lists->groups.items,
                                          .region_count = lists->sizes.count,
                                          .sizes = lists->sizes.items};
    return work->status;
}
