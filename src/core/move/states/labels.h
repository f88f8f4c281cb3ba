/*
 * The states that a search has reached, kept only for the hexes that it touches.
 *
 * At most poses, arriving sooner is always better, and one cost says all: that is the pose's main
 * label. Two kinds of state need more, and are kept as side labels, of which none dominates
 * another. One is a unit that `must_stop` has stopped. The other is a unit with turns on a
 * `no_stop` hex, where a later arrival may have more points left.
 */
#ifndef CORE_MOVE_STATES_LABELS_H
#define CORE_MOVE_STATES_LABELS_H

#include "core/move/states/unit.h"

#define NO_COST UINT64_MAX
#define NO_PLACE UINT32_MAX
#define NO_SIDE_LABEL UINT32_MAX

enum {
    SIDE_LABELS_MAX = 1 << 28 /* so that a queue's entry can name one */
};

/* Lower bounds on the rest of a move from one hex. See bounds.h. */
typedef struct rest_of_move {
    uint32_t cost;
    uint16_t steps;
    uint8_t headings;
} rest_of_move;

/* This holds wherever a move can end. */
static inline bool rest_is_nothing(rest_of_move rest)
{
    return rest.cost == 0 && rest.steps == 0 && rest.headings == 0;
}

/* A hex that the search has touched. Its main labels are in the memory's `costs`. */
typedef struct place {
    uint32_t index;
    uint32_t first_side_label;
    rest_of_move rest;
} place;

typedef struct side_label {
    state reached;
    uint32_t next; /* at the same place */
    bool is_dominated;
} side_label;

/* The search's own label for a hex holds the number of its place, in the guise of a cost. */
static inline uint32_t place_at(const unit *mover, uint32_t index)
{
    uint64_t number = search_cost(mover->work, index);
    return number < mover->memory->places.count ? (uint32_t)number : NO_PLACE;
}

static inline uint64_t *main_label(const unit *mover, uint32_t number, int facing)
{
    return &mover->memory->costs
                .items[(size_t)number * (size_t)mover->facing_count + (size_t)facing];
}

static inline bool state_has_main_label(const unit *mover, const state *reached)
{
    return !reached->is_stopped && (reached->may_end || !turns_are_counted(&mover->turns));
}

/* Whether the mover's limit allows this much more memory, besides the labels. If not, it fails. */
bool hexmap_labels_leave_room(const unit *mover, size_t bytes);

/* Makes room for more places. Returns how many there may now be, or 0 if the search has failed. */
size_t hexmap_labels_grow(const unit *mover);

/* Returns the new label's number, or NO_SIDE_LABEL if the state is dominated or memory ran out. */
uint32_t hexmap_labels_add_side(const unit *mover, uint32_t number, const state *reached);

/* Iterates over the states at one pose whose costs are from `least` to `most`. */
typedef struct state_list {
    state current;
    const unit *mover;
    pose at;
    uint64_t least, most;
    uint64_t main_cost;
    uint32_t next_side_label;
} state_list;

static ALWAYS_INLINE void state_list_start(state_list *list, const unit *mover, pose at,
                                           uint64_t least, uint64_t most)
{
    list->mover = mover;
    list->at = at;
    list->least = least;
    list->most = most;
    uint32_t number = place_at(mover, at.index);
    list->main_cost = number != NO_PLACE ? *main_label(mover, number, at.facing) : NO_COST;
    list->next_side_label =
        number != NO_PLACE ? mover->memory->places.items[number].first_side_label : NO_SIDE_LABEL;
}

static inline bool state_list_includes(const state_list *list, uint64_t cost)
{
    return cost >= list->least && cost <= list->most;
}

/* Moves to the first or next state. False if there is none. */
static ALWAYS_INLINE bool state_list_next(state_list *list)
{
    const unit *mover = list->mover;
    if (state_list_includes(list, list->main_cost)) {
        list->current = (state){list->at, moment_at(&mover->turns, list->main_cost), false,
                                unit_may_end(mover, list->at)};
        list->main_cost = NO_COST;
        return true;
    }
    while (list->next_side_label != NO_SIDE_LABEL) {
        const side_label *label = &mover->memory->side_labels.items[list->next_side_label];
        list->next_side_label = label->next;
        if (label->reached.at.facing == list->at.facing &&
            state_list_includes(list, label->reached.now.cost)) {
            list->current = label->reached;
            return true;
        }
    }
    return false;
}

/* The least cost at which the unit is at a pose, stopped or not. NO_COST if it never is. */
static inline uint64_t least_cost_at(const unit *mover, uint32_t number, int facing)
{
    uint64_t least = *main_label(mover, number, facing);
    const side_label *labels = mover->memory->side_labels.items;
    for (uint32_t i = mover->memory->places.items[number].first_side_label; i != NO_SIDE_LABEL;
         i = labels[i].next)
        if (labels[i].reached.at.facing == facing && labels[i].reached.now.cost < least)
            least = labels[i].reached.now.cost;
    return least;
}

#endif
