/*
 * The cost of a step, from a map's costs and a profile's. Every movement query gets its costs here,
 * so they always agree. A step is a "walk" if it goes to a neighbour without using a road.
 */
#ifndef CORE_MOVE_RULES_RULES_H
#define CORE_MOVE_RULES_RULES_H

#include "core/map/profile.h"
#include "core/map/wrap.h"
#include "core/move/rules/surcharges.h"

/* For the inner loops, whose callers pass constants that remove most of their branches. */
#define ALWAYS_INLINE __attribute__((always_inline)) inline

/* For a function that writes nothing, so that a loop which calls it need not reload its values. */
#define PURE __attribute__((pure))

/* Which of a hex's steps are meant: those that leave it, or those that arrive. */
typedef enum direction {
    FORWARD,
    BACKWARD
} direction;

static inline uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

enum {
    ALL_HEXTORS = (1 << HEXMAP_HEXTORS) - 1, /* a bit for each side of a hex, or each facing */
    GENTLE_RISE_MAX = 7 /* most steps rise or fall no further, and their costs are looked up */
};

/* A profile, with the one that it extends applied, and a request's `extra`. */
typedef struct move_rules {
    const hexmap_map *map;
    const step_cost *terrain_costs, *barrier_costs; /* by id */
    step_cost least_terrain_cost;                   /* a lower bound */
    int32_t climb, descend, max_up, max_down;
    ptrdiff_t steps[HEXMAP_HEXTORS];       /* the frame's; see rules_steps_at */
    const seam *seam;                      /* NULL unless the map wraps */
    const surcharges *transitions, *extra; /* NULL if there are none; `extra` may be cleared */

    const road_network *roads;   /* NULL unless the map has some and the profile uses them */
    const step_cost *road_costs; /* by kind, with 0 for the road's own; NULL if all would be 0 */
    step_cost least_road_cost;   /* of `road_costs`, if there are any */
    bool road_slopes;

    bool has_slope_rules;
    const step_cost *gentle_slopes; /* by rise, which may be negative; only with slope rules */
    bool adjusts_walks;             /* a walk may cost more than its terrain and barrier */
    bool adjusts_roads;             /* a road's step may cost other than the road says */
    bool is_plain;                  /* a walk costs only its terrain */

    /* These are for the search over states. No function here applies them. */
    bool has_facing;
    step_cost rotate_cost, reverse_cost; /* the second is STEP_CLOSED if it cannot step back */
    const hexmap_hex *footprint;
    size_t footprint_count;

    /* Whose index serves: the profile, or the one that the caller's own extends, or HEXMAP_NONE. */
    hexmap_id profile;
    bool is_cheaper;    /* the caller's own may make a step cheaper, so that none serves */
    bool has_own_costs; /* the caller's own replaces some of that profile's costs */
} move_rules;

/* What a profile's rules point to. It starts zeroed, and can be used again. */
typedef struct rules_memory {
    ARRAY_OF(step_cost) costs, road_costs;
    surcharges transitions;
    step_cost gentle_slopes[2 * GENTLE_RISE_MAX + 1];
} rules_memory;

void hexmap_rules_visit_blocks(const rules_memory *memory, block_visitor *visit, size_t *total);
void hexmap_rules_memory_free(rules_memory *memory);

/*
 * Finds the id of a mover's profile, which is HEXMAP_NONE for no profile. Returns false if the
 * profile is the caller's own, and not one of the map's.
 */
bool hexmap_profile_id(const hexmap_map *map, const hexmap_profile *profile, hexmap_id *id);

/* The rules may point into `memory`. False when out of memory. */
bool hexmap_rules_for_id(move_rules *rules, const hexmap_map *map, hexmap_id profile,
                         rules_memory *memory);

/* The same for a mover's profile, which it checks first. */
hexmap_status hexmap_rules_for(move_rules *rules, const hexmap_map *map,
                               const hexmap_profile *profile, rules_memory *memory);

/* Adds a request's `extra`, whose table must outlive the rules. */
static inline void rules_add_extra(move_rules *rules, const surcharges *extra)
{
    rules->extra = extra;
    rules->adjusts_walks = rules->adjusts_roads = true;
    rules->is_plain = false;
}

static inline bool rules_wrap(const move_rules *rules)
{
    return rules->seam != NULL;
}

/*
 * What to add to a hex's index to reach each neighbour. `wraps` is what rules_wrap gives. The inner
 * loops pass it down as a constant, so that a map that does not wrap pays nothing for the seam.
 */
static ALWAYS_INLINE const ptrdiff_t *rules_steps_at(const move_rules *rules, uint32_t index,
                                                     bool wraps)
{
    return wraps ? seam_kind_at(rules->seam, index)->steps : rules->steps;
}

static ALWAYS_INLINE const ptrdiff_t *rules_offsets(const move_rules *rules, uint32_t index)
{
    return rules_steps_at(rules, index, rules_wrap(rules));
}

static inline uint32_t rules_neighbor(const move_rules *rules, uint32_t index, int hextor)
{
    return index + (uint32_t)rules_offsets(rules, index)[hextor];
}

/* Given a lower bound on what some roads say that their steps cost, one on what they do cost. */
static inline step_cost rules_least_road_cost(const move_rules *rules, step_cost least)
{
    bool is_lowered = rules->road_costs && least != STEP_CLOSED && rules->least_road_cost < least;
    return is_lowered ? rules->least_road_cost : least;
}

/* No step to a neighbour costs less. */
static inline step_cost rules_least_step(const move_rules *rules)
{
    step_cost walk =
        rules->least_terrain_cost < HEXMAP_COST_MAX ? rules->least_terrain_cost : HEXMAP_COST_MAX;
    step_cost road =
        rules->roads ? rules_least_road_cost(rules, rules->roads->least_step) : STEP_CLOSED;
    return road < walk ? road : walk;
}

/* No possible step costs more. */
static inline step_cost rules_greatest_step(const move_rules *rules)
{
    uint64_t parts =
        rules->transitions || rules->extra ? 2 + HEXMAP_TRANSITIONS_MAX + HEXMAP_EXTRA_MAX : 2;
    int32_t slope = rules->climb > rules->descend ? rules->climb : rules->descend;
    return parts * HEXMAP_COST_MAX + (uint64_t)slope * UINT16_MAX;
}

static inline step_cost rules_slope_cost(const move_rules *rules, int32_t rise)
{
    if (rise > 0)
        return rise > rules->max_up ? STEP_CLOSED : (step_cost)rise * (step_cost)rules->climb;
    return -rise > rules->max_down ? STEP_CLOSED : (step_cost)-rise * (step_cost)rules->descend;
}

static inline step_cost rules_barrier_cost(const move_rules *rules, uint32_t index, int hextor)
{
    return rules->barrier_costs[map_barrier_at(rules->map, index, hextor)];
}

static inline step_cost rules_terrain_cost(const move_rules *rules, uint32_t index)
{
    return rules->terrain_costs[map_cell_at(rules->map, index).terrain];
}

/* The same as rules_slope_cost but faster, for rules that have `has_slope_rules`. */
static ALWAYS_INLINE step_cost rules_tabulated_slope(const move_rules *rules, int32_t rise)
{
    bool is_gentle = rise >= -GENTLE_RISE_MAX && rise <= GENTLE_RISE_MAX;
    return __builtin_expect(is_gentle, true) ? rules->gentle_slopes[rise]
                                             : rules_slope_cost(rules, rise);
}

static ALWAYS_INLINE int32_t rules_rise(const move_rules *rules, uint32_t from, uint32_t to)
{
    return map_cell_at(rules->map, to).elevation - map_cell_at(rules->map, from).elevation;
}

/* What `transitions` and `extra` add to a step, by road or not. */
PURE step_cost hexmap_rules_surcharge(const move_rules *rules, uint32_t from, uint32_t to);

/* What a walk between a hex and `other`, its neighbour at `hextor`, costs besides its terrain. */
static ALWAYS_INLINE step_cost rules_walk_additions(const move_rules *rules, uint32_t index,
                                                    uint32_t other, int hextor, direction way)
{
    uint32_t from = way == FORWARD ? index : other;
    uint32_t to = way == FORWARD ? other : index;
    step_cost cost =
        rules->has_slope_rules ? rules_tabulated_slope(rules, rules_rise(rules, from, to)) : 0;
    if (map_marks_at(rules->map, index) & MARK_BARRIER << hextor)
        cost = step_sum(cost, rules_barrier_cost(rules, index, hextor));
    if (rules->transitions || rules->extra)
        cost = step_sum(cost, hexmap_rules_surcharge(rules, from, to));
    return cost;
}

/* These two add to all six walks of a hex: its slopes and surcharges, and some sides' barriers. */
void hexmap_rules_adjust_walks(const move_rules *rules, uint32_t index, direction way,
                               step_cost costs[HEXMAP_HEXTORS]);
void hexmap_rules_add_barriers(const move_rules *rules, uint32_t index, unsigned sides,
                               step_cost costs[HEXMAP_HEXTORS]);

/* The cell beside hex `index`, whose own is `here`. */
static ALWAYS_INLINE const hexmap_cell *
rules_cell_beside(const plane *cells, const hexmap_cell *here, uint32_t index, ptrdiff_t offset)
{
    return cells->directory ? plane_at(cells, index + (uint32_t)offset, sizeof *here)
                            : here + offset;
}

/* Here and below, `offsets` are what rules_steps_at gives for the hex. */
static ALWAYS_INLINE void rules_terrain_walks(const move_rules *rules, uint32_t index,
                                              const ptrdiff_t *offsets, direction way,
                                              step_cost costs[HEXMAP_HEXTORS])
{
    const step_cost *terrain_costs = rules->terrain_costs;
    const plane cells = rules->map->cells;
    const hexmap_cell *here = plane_at(&cells, index, sizeof *here);
    step_cost into_here = terrain_costs[here->terrain];
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        const hexmap_cell *there = rules_cell_beside(&cells, here, index, offsets[hextor]);
        if (way == FORWARD)
            costs[hextor] = terrain_costs[there->terrain];
        else
            costs[hextor] = there->terrain != HEXMAP_NONE ? into_here : STEP_CLOSED;
    }
}

/* What it costs to walk, without roads, between a hex of the map and each of its neighbours. */
static ALWAYS_INLINE void rules_walks(const move_rules *rules, uint32_t index,
                                      const ptrdiff_t *offsets, direction way,
                                      step_cost costs[HEXMAP_HEXTORS])
{
    rules_terrain_walks(rules, index, offsets, way, costs);
    if (rules->adjusts_walks)
        hexmap_rules_adjust_walks(rules, index, way, costs);
    unsigned sides = map_marks_at(rules->map, index) & MARKS_OF_BARRIERS;
    if (sides != 0)
        hexmap_rules_add_barriers(rules, index, sides, costs);
}

static inline bool rules_is_on_road(const move_rules *rules, uint32_t index)
{
    return rules->roads && (map_marks_at(rules->map, index) & MARK_ROAD);
}

/* These two return NULL if there is no such link, or if the mover does not use roads. */
static inline const road_link *rules_first_link(const move_rules *rules, uint32_t index)
{
    return rules_is_on_road(rules, index) ? road_first_link(rules->roads, index) : NULL;
}

static inline const road_link *rules_link_between(const move_rules *rules, uint32_t from,
                                                  uint32_t to)
{
    return rules_is_on_road(rules, from)
               ? hexmap_road_link_between(rules->roads, &rules->map->frame, from, to)
               : NULL;
}

/* The cost that the profile gives a road of some kind, which says that it costs `cost`. */
static inline step_cost rules_kind_cost(const move_rules *rules, hexmap_id kind, step_cost cost)
{
    return rules->road_costs && rules->road_costs[kind] != 0 ? rules->road_costs[kind] : cost;
}

/* Whether the profile can use roads of the link's kind. */
static inline bool rules_uses_link(const move_rules *rules, const road_link *link)
{
    return rules_kind_cost(rules, link->kind, link->cost) != STEP_CLOSED;
}

/* The cost of a link that is open, with its kind, its slope and the surcharges. */
PURE step_cost hexmap_rules_adjust_road(const move_rules *rules, const road_link *link,
                                        direction way);

/* What it costs to take a road between the two ends of a link. */
static ALWAYS_INLINE step_cost rules_road_cost(const move_rules *rules, const road_link *link,
                                               direction way)
{
    if (!(way == FORWARD ? link->leaves : link->arrives))
        return STEP_CLOSED;
    bool is_open =
        link->bridge ||
        (rules_terrain_cost(rules, way == FORWARD ? link->other : link->index) != STEP_CLOSED &&
         (link->hextor == HEXMAP_NO_HEXTOR ||
          rules_barrier_cost(rules, link->index, link->hextor) != STEP_CLOSED));
    if (!is_open)
        return STEP_CLOSED;
    return rules->adjusts_roads ? hexmap_rules_adjust_road(rules, link, way) : link->cost;
}

/* Whether a hex with MARK_BRIDGE has a bridge of a kind that the profile can use. */
PURE bool hexmap_rules_uses_bridge(const move_rules *rules, uint32_t index);

/* Whether the terrain is passable or bridged. No step enters any other hex. */
static inline bool rules_can_stand(const move_rules *rules, uint32_t index)
{
    return rules_terrain_cost(rules, index) != STEP_CLOSED ||
           (rules->roads && (map_marks_at(rules->map, index) & MARK_BRIDGE) &&
            (!rules->road_costs || hexmap_rules_uses_bridge(rules, index)));
}

/* The side of `from` on which `to` lies, or HEXMAP_NO_HEXTOR. */
static ALWAYS_INLINE int rules_hextor(const move_rules *rules, uint32_t from, uint32_t to)
{
    const ptrdiff_t *offsets = rules_offsets(rules, from);
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        if ((uint32_t)offsets[hextor] == to - from)
            return hextor;
    return HEXMAP_NO_HEXTOR;
}

/* Does the work of rules_step where there is more to it than the terrain. */
PURE step_cost hexmap_rules_any_step(const move_rules *rules, uint32_t from, uint32_t to,
                                     int hextor);

/* The cheapest step, by road or not, between two hexes of the map. `hextor` is rules_hextor's. */
static ALWAYS_INLINE step_cost rules_step(const move_rules *rules, uint32_t from, uint32_t to,
                                          int hextor)
{
    return rules->is_plain && !rules->roads && hextor != HEXMAP_NO_HEXTOR
               ? rules_terrain_cost(rules, to)
               : hexmap_rules_any_step(rules, from, to, hextor);
}

/* Iterates over a hex's possible steps: walks, then roads. A neighbour can come up twice. */
typedef struct step_list {
    uint32_t other; /* the current step's other hex, */
    step_cost cost; /* its cost, */
    int hextor;     /* and its side, or HEXMAP_NO_HEXTOR */
    unsigned sides; /* a bit for each walk still to list; the caller may clear some */

    const move_rules *rules;
    uint32_t index;
    const ptrdiff_t *offsets;
    direction way;
    step_cost walks[HEXMAP_HEXTORS];
    const road_link *link;
} step_list;

static ALWAYS_INLINE void steps_start_on(step_list *steps, const move_rules *rules, uint32_t index,
                                         direction way, bool wraps)
{
    steps->rules = rules;
    steps->index = index;
    steps->way = way;
    steps->sides = ALL_HEXTORS;
    steps->link = rules_first_link(rules, index);
    steps->offsets = rules_steps_at(rules, index, wraps);
    rules_walks(rules, index, steps->offsets, way, steps->walks);
}

static ALWAYS_INLINE void steps_start(step_list *steps, const move_rules *rules, uint32_t index,
                                      direction way)
{
    steps_start_on(steps, rules, index, way, rules_wrap(rules));
}

/* Moves to the first or next step. False if there is none. */
static ALWAYS_INLINE bool steps_next(step_list *steps)
{
    while (steps->sides != 0) {
        steps->hextor = __builtin_ctz(steps->sides);
        steps->sides &= steps->sides - 1;
        steps->other = steps->index + (uint32_t)steps->offsets[steps->hextor];
        steps->cost = steps->walks[steps->hextor];
        if (steps->cost != STEP_CLOSED)
            return true;
    }
    while (steps->link) {
        steps->hextor = (int)steps->link->hextor;
        steps->other = steps->link->other;
        steps->cost = rules_road_cost(steps->rules, steps->link, steps->way);
        steps->link = road_next_link(steps->link);
        if (steps->cost != STEP_CLOSED)
            return true;
    }
    return false;
}

#endif
