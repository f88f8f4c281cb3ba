/* Tests poses against a request's goal, and lists the anchors from which it might be met. */
#include "core/move/states/ends.h"

#include "core/move/search/goals.h"

/* Listing a wider goal could take far longer than the search for its nearest hex. */
enum {
    LISTED_RANGE_MAX = 12
};

/* How far from the anchor a hex that meets the goal can be. */
static int32_t body_reach(const unit *mover, const end_rule *ends)
{
    return ends->kind == ENDS_AT_GOAL && mover->work->goal.within > 0 ? mover->shape.radius : 0;
}

bool hexmap_is_near_enough(const unit *mover, const end_rule *ends, pose at)
{
    search *work = mover->work;
    hexmap_hex hex = frame_hex(&work->rules.map->frame, at.index);
    if (ends->kind == ENDS_IN_RANGE)
        return hexmap_goal_range(work, hex, ends->range + 1) <= ends->range;
    int count = body_reach(mover, ends) > 0 ? mover->shape.count : 1;
    for (int part = 0; part < count; part++)
        if (hexmap_goal_is_met(work, hexmap_add(hex, mover->shape.parts[at.facing][part].offset)))
            return true;
    return false;
}

/* Whether an action could leave the whole body there. */
static bool has_room(const unit *mover, pose at)
{
    uint32_t covered[BODY_HEXES_MAX];
    if (hexmap_body_cover(&mover->shape, at, covered) < mover->shape.count)
        return false;
    for (int part = 0; part < mover->shape.count; part++)
        if (!search_can_stand(mover->work, covered[part]))
            return false;
    return true;
}

static bool might_end_at(const unit *mover, const end_rule *ends, uint32_t index)
{
    for (pose at = {index, 0}; at.facing < mover->facing_count; at.facing++)
        if ((pose_equal(at, mover->start) || has_room(mover, at)) && is_end(mover, ends, at))
            return true;
    return false;
}

static void list_anchors(const unit *mover, const end_rule *ends, int32_t range,
                         const path_index *index)
{
    search *work = mover->work;
    hexmap_goals_find_in_range(work, range, SIZE_MAX);
    uint16_t region = index ? index->regions[mover->start.index] : NO_REGION;
    goal *goals = work->goals.items;
    size_t kept = 0;
    for (size_t i = 0; i < work->goals.count && search_poll(work, 1); i++) {
        if ((region == NO_REGION || index->regions[goals[i].index] == region) &&
            might_end_at(mover, ends, goals[i].index)) {
            search_flag(work, goals[i].index, FLAG_WANTED);
            goals[kept++] = goals[i];
        }
    }
    work->goals.count = kept;
}

static void forget_anchors(search *work)
{
    work->goals.count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < work->flagged.count; i++) {
        uint32_t index = work->flagged.items[i];
        work->flags[index] &= FLAGS_OF_LISTS;
        if (work->flags[index] != 0)
            work->flagged.items[kept++] = index;
    }
    work->flagged.count = kept;
}

bool hexmap_aim_at_ends(state_bounds *bounds, const end_rule *ends, const path_index *index)
{
    const unit *mover = bounds->mover;
    search *work = mover->work;
    forget_anchors(work);
    int32_t range = useful_range(ends->kind == ENDS_IN_RANGE ? ends->range : work->goal.within) +
                    body_reach(mover, ends);
    hexmap_hex from = frame_hex(&work->rules.map->frame, mover->start.index);

    /* A move may end at once on a hex that cannot be stood on, of which landmarks know nothing. */
    bool may_end_on_impassable = !rules_can_stand(&work->rules, mover->start.index) &&
                                 hexmap_goal_range(work, from, range + 1) <= range;
    if (range > LISTED_RANGE_MAX || may_end_on_impassable) {
        hexmap_heuristic_init_by_range(&bounds->for_hexes, work, range);
    } else {
        list_anchors(mover, ends, range, index);
        if (work->goals.count == 0)
            return false;
        hexmap_heuristic_init(&bounds->for_hexes, work, index);
    }
    hexmap_bounds_complete(bounds);
    return work->status == HEXMAP_OK;
}
