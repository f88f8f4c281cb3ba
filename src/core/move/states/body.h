/*
 * Where a unit of several hexes fits, and which steps and rotations the ground allows it.
 */
#ifndef CORE_MOVE_STATES_BODY_H
#define CORE_MOVE_STATES_BODY_H

#include "core/move/search/search.h"

enum {
    BODY_HEXES_MAX = HEXMAP_FOOTPRINT_MAX + 1,
    FLAGS_OF_LISTS = FLAG_BLOCKED | FLAG_NO_STOP | FLAG_MUST_STOP
};

/* Where a unit is: the index of its anchor, and its facing, which is 0 if it has none. */
typedef struct pose {
    uint32_t index;
    int facing;
} pose;

static inline bool pose_equal(pose a, pose b)
{
    return a.index == b.index && a.facing == b.facing;
}

/* One hex of a body, at one facing. */
typedef struct body_part {
    hexmap_hex offset;
    int32_t index_offset;
} body_part;

typedef struct body {
    search *work;
    int count; /* of its hexes. The anchor is the first */
    int32_t radius;
    bool is_on_map; /* all of it. If not at the start, it cannot move */
    body_part parts[HEXMAP_HEXTORS][BODY_HEXES_MAX]; /* by facing */
    move_rules rules; /* for several hexes: without `extra`, which looks only at the anchor */
} body;

PURE uint32_t hexmap_body_wrapped_hex(const body *shape, pose at, int part);

/* The index of one hex of a body that is on the map. */
static ALWAYS_INLINE uint32_t body_hex(const body *shape, pose at, int part)
{
    if (rules_wrap(&shape->work->rules))
        return hexmap_body_wrapped_hex(shape, at, part);
    return at.index + (uint32_t)shape->parts[at.facing][part].index_offset;
}

static inline uint32_t body_neighbor(const body *shape, uint32_t index, int hextor)
{
    return rules_neighbor(&shape->work->rules, index, hextor);
}

/* The facing after one rotation. `sense` is 1 for counter-clockwise, and -1 for clockwise. */
static inline int facing_after(int facing, int sense)
{
    int next = facing + sense;
    return next < 0 ? HEXMAP_HEXTORS - 1 : next == HEXMAP_HEXTORS ? 0 : next;
}

static inline int opposite_hextor(int hextor)
{
    return hextor < HEXMAP_HEXTORS / 2 ? hextor + HEXMAP_HEXTORS / 2 : hextor - HEXMAP_HEXTORS / 2;
}

/* The cheapest step to each neighbour of a hex, on a road or off it. */
static ALWAYS_INLINE void cheapest_steps(const move_rules *rules, uint32_t index,
                                         step_cost costs[HEXMAP_HEXTORS])
{
    rules_walks(rules, index, rules_offsets(rules, index), FORWARD, costs);
    for (const road_link *link = rules_first_link(rules, index); link;
         link = road_next_link(link)) {
        if (link->hextor == HEXMAP_NO_HEXTOR)
            continue;
        step_cost cost = rules_road_cost(rules, link, FORWARD);
        costs[link->hextor] = cost < costs[link->hextor] ? cost : costs[link->hextor];
    }
}

/* Fails the search when out of memory. */
void hexmap_body_init(body *shape, search *work, pose start);

/* Lists those of the body's hexes that are on the map, and returns how many. Any pose will do. */
int hexmap_body_cover(const body *shape, pose at, uint32_t indices[BODY_HEXES_MAX]);

/* The search's flags of all the body's hexes together. */
static inline uint8_t body_flags(const body *shape, pose at)
{
    uint8_t flags = 0;
    for (int part = 0; part < shape->count; part++)
        flags |= shape->work->flags[body_hex(shape, at, part)];
    return flags;
}

/* Whether the ground lets the body step in that hextor. */
bool hexmap_body_can_step(const body *shape, pose at, int hextor);

/* Whether the ground lets the body rotate. If so, `entered` gains the flags of the hexes swept. */
bool hexmap_body_can_rotate(const body *shape, pose at, int sense, uint8_t *entered);

/* Whether a step brings the body onto a `must_stop` hex that it did not cover before. */
bool hexmap_body_is_stopped(const body *shape, pose from, pose to);

#endif
