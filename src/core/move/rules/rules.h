/*
 * The cost of a step, from a map's costs and a profile's. Every movement query gets its costs here,
 * so they always agree. A step is a "walk" if it goes to a neighbour without using a road.
 */
#ifndef CORE_MOVE_RULES_RULES_H
#define CORE_MOVE_RULES_RULES_H

#include "core/map/profile.h"
#include "core/scratch.h"

/* For the inner loops, whose callers pass constants that remove most of their branches. */
#define ALWAYS_INLINE __attribute__((always_inline)) inline

/* Which of a hex's steps are meant: those that leave it, or those that arrive. */
typedef enum direction {
    FORWARD,
    BACKWARD
} direction;

typedef struct move_rules {
    const hexmap_map *map;
    const step_cost *terrain_costs, *barrier_costs; /* by id */
    step_cost least_terrain_cost;                   /* a lower bound */
    int32_t climb, max_up, max_down;
    ptrdiff_t steps[HEXMAP_HEXTORS]; /* what to add to an index to reach each neighbour */
    bool has_slope_rules;
    bool is_plain;             /* a walk costs only its terrain */
    const road_network *roads; /* NULL unless the map has some and the profile uses them */
    hexmap_id profile;         /* HEXMAP_NONE for none, and for the caller's own */
    bool is_cheaper;           /* the caller's own profile lowers one of the map's costs */
} move_rules;

/*
 * Finds the id of a mover's profile, which is HEXMAP_NONE for no profile. Returns false if the
 * profile is the caller's own, and not one of the map's.
 */
bool hexmap_profile_id(const hexmap_map *map, const hexmap_profile *profile, hexmap_id *id);

/* Whether a profile that has been checked lowers any of the map's costs. */
bool hexmap_profile_is_cheaper(const hexmap_map *map, const hexmap_profile *profile);

/* The rules may point into `memory`. False when out of memory. */
bool hexmap_rules_for_id(move_rules *rules, const hexmap_map *map, hexmap_id profile,
                         growing *memory);

/* The same for a mover's profile, which it checks first. */
hexmap_status hexmap_rules_for(move_rules *rules, const hexmap_map *map,
                               const hexmap_profile *profile, growing *memory);

static inline step_cost step_sum(step_cost a, step_cost b)
{
    return a + b < STEP_CLOSED ? a + b : STEP_CLOSED;
}

static inline step_cost rules_slope_cost(const move_rules *rules, int32_t rise)
{
    bool is_too_steep = (rise > rules->max_up) | (-rise > rules->max_down);
    return (step_cost)(rise > 0 ? rise : 0) * (step_cost)rules->climb + is_too_steep * STEP_CLOSED;
}

static inline step_cost rules_barrier_cost(const move_rules *rules, uint32_t index, int hextor)
{
    return rules->barrier_costs[map_barrier_at(rules->map, index, hextor)];
}

static inline step_cost rules_terrain_cost(const move_rules *rules, uint32_t index)
{
    return rules->terrain_costs[map_cell_at(rules->map, index).terrain];
}

/* Adds to a hex's walks the cost of their slopes, or of the barriers on some of its sides. */
void hexmap_rules_add_slopes(const move_rules *rules, uint32_t index, direction way,
                             step_cost costs[HEXMAP_HEXTORS]);
void hexmap_rules_add_barriers(const move_rules *rules, uint32_t index, unsigned sides,
                               step_cost costs[HEXMAP_HEXTORS]);

static ALWAYS_INLINE void rules_terrain_walks(const move_rules *rules, uint32_t index,
                                              direction way, step_cost costs[HEXMAP_HEXTORS])
{
    const step_cost *terrain_costs = rules->terrain_costs;
    const plane cells = rules->map->cells;
    const hexmap_cell *here = plane_at(&cells, index, sizeof *here);
#pragma GCC unroll 6
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        const hexmap_cell *there =
            cells.directory
                ? plane_at(&cells, frame_neighbor(&rules->map->frame, index, hextor), sizeof *there)
                : here + rules->steps[hextor];
        bool enters_here = way == BACKWARD && there->terrain != HEXMAP_NONE;
        costs[hextor] = terrain_costs[enters_here ? here->terrain : there->terrain];
    }
}

/* What it costs to walk, without roads, between a hex of the map and each of its neighbours. */
static ALWAYS_INLINE void rules_walks(const move_rules *rules, uint32_t index, direction way,
                                      step_cost costs[HEXMAP_HEXTORS])
{
    rules_terrain_walks(rules, index, way, costs);
    if (rules->has_slope_rules)
        hexmap_rules_add_slopes(rules, index, way, costs);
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

/* What it costs to take a road between the two ends of a link. */
static inline step_cost rules_road_cost(const move_rules *rules, const road_link *link,
                                        direction way)
{
    if (!(way == FORWARD ? link->leaves : link->arrives))
        return STEP_CLOSED;
    bool is_open =
        link->bridge ||
        (rules_terrain_cost(rules, way == FORWARD ? link->other : link->index) != STEP_CLOSED &&
         (link->hextor == HEXMAP_NO_HEXTOR ||
          rules_barrier_cost(rules, link->index, link->hextor) != STEP_CLOSED));
    return is_open ? link->cost : STEP_CLOSED;
}

/* Whether the terrain is passable or bridged. No step enters any other hex. */
static inline bool rules_can_stand(const move_rules *rules, uint32_t index)
{
    return rules_terrain_cost(rules, index) != STEP_CLOSED ||
           (rules->roads && (map_marks_at(rules->map, index) & MARK_BRIDGE));
}

/* The cheapest way to take one step from a hex of the map. */
step_cost hexmap_rules_step(const move_rules *rules, uint32_t from, uint32_t to);

/* Iterates over a hex's possible steps: walks, then roads. A neighbour can come up twice. */
typedef struct step_list {
    uint32_t other; /* the current step's other hex, */
    step_cost cost; /* its cost, */
    int hextor;     /* and its side, or HEXMAP_NO_HEXTOR */
    unsigned sides; /* a bit for each walk still to list; the caller may clear some */

    const move_rules *rules;
    uint32_t index;
    direction way;
    step_cost walks[HEXMAP_HEXTORS];
    const road_link *link;
} step_list;

static ALWAYS_INLINE void steps_start(step_list *steps, const move_rules *rules, uint32_t index,
                                      direction way)
{
    steps->rules = rules;
    steps->index = index;
    steps->way = way;
    steps->sides = (1U << HEXMAP_HEXTORS) - 1;
    steps->link = rules_first_link(rules, index);
    rules_walks(rules, index, way, steps->walks);
}

/* Moves to the first or next step. False if there is none. */
static ALWAYS_INLINE bool steps_next(step_list *steps)
{
    while (steps->sides != 0) {
        steps->hextor = __builtin_ctz(steps->sides);
        steps->sides &= steps->sides - 1;
        steps->other = frame_neighbor(&steps->rules->map->frame, steps->index, steps->hextor);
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

/* The hex at the other end of the current step, where `hex` is the one whose steps are listed. */
static inline hexmap_hex steps_other_hex(const step_list *steps, hexmap_hex hex)
{
    if (steps->hextor == HEXMAP_NO_HEXTOR)
        return frame_hex(&steps->rules->map->frame, steps->other);
    return hexmap_add(hex, steps->rules->map->frame.hex_steps[steps->hextor]);
}

#endif
