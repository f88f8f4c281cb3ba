/* Judges one step or rotation, by the rules in docs/movement.md and docs/units.md, one by one. */
#include "core/move/reference_actions.h"

#include "core/move/reference_geometry.h"

#define IS_IN(slow, list, hex)                                                                     \
    reference_lists(slow, (slow)->mover.list, (slow)->mover.list##_count, hex)

static const hexmap_hex origin = {0, 0};

bool reference_rotates(const reference *slow)
{
    return slow->profile.has_rotate_cost;
}

static hexmap_hex offset_at(const reference *slow, size_t part, int facing)
{
    return hexmap_rotate(slow->profile.footprint[part], origin, facing);
}

body reference_body(const reference *slow, pose at)
{
    body covered = {.hexes = {at.hex}, .count = 1};
    for (size_t i = 0; i < slow->profile.footprint_count; i++)
        covered.hexes[covered.count++] =
            reference_shift(slow, at.hex, offset_at(slow, i, at.facing));
    return covered;
}

static bool covers(const reference *slow, pose at, hexmap_hex hex)
{
    body covered = reference_body(slow, at);
    return hexes_have(covered.hexes, covered.count, hex);
}

bool reference_may_end(const reference *slow, pose start, pose at)
{
    body covered = reference_body(slow, at);
    for (size_t i = 0; i < covered.count; i++)
        if (IS_IN(slow, no_stop, covered.hexes[i]) && !covers(slow, start, covered.hexes[i]))
            return false;
    return true;
}

static void note_fault(action *judged, hexmap_reason fault)
{
    if (judged->fault == HEXMAP_REASON_NONE || fault < judged->fault)
        judged->fault = fault;
}

/* One hex of the body goes from one hex to another. */
static void judge_part(const reference *slow, pose start, hexmap_hex from, hexmap_hex to,
                       action *judged)
{
    if (!hexmap_map_contains(slow->map, from) || !hexmap_map_contains(slow->map, to) ||
        reference_step_cost(slow, from, to) == NO_WAY)
        note_fault(judged, HEXMAP_REASON_IMPASSABLE);
    if (IS_IN(slow, blocked, to) && !covers(slow, start, to))
        note_fault(judged, HEXMAP_REASON_BLOCKED);
}

static bool is_split_by_a_barrier(const reference *slow, pose at)
{
    body covered = reference_body(slow, at);
    for (size_t i = 0; i < covered.count; i++)
        for (size_t k = 0; k < i; k++)
            if (reference_barrier_cost(slow, covered.hexes[i], covered.hexes[k]) ==
                HEXMAP_IMPASSABLE)
                return true;
    return false;
}

static action judge_rotation(const reference *slow, pose start, pose from, pose to)
{
    int sixths = (to.facing - from.facing + HEXMAP_HEXTORS) % HEXMAP_HEXTORS;
    if (sixths != 1 && sixths != HEXMAP_HEXTORS - 1)
        return (action){.fault = HEXMAP_REASON_FACING};
    action judged = {.cost = slow->profile.rotate_cost, .is_rotation = true};
    for (size_t i = 0; i < slow->profile.footprint_count; i++) {
        hexmap_hex offset = offset_at(slow, i, from.facing);
        for (int32_t steps = hexmap_range(origin, offset); steps > 0; steps--) {
            hexmap_hex next = next_on_ring(offset, sixths == 1 ? 1 : -1);
            judge_part(slow, start, reference_shift(slow, from.hex, offset),
                       reference_shift(slow, from.hex, next), &judged);
            offset = next;
        }
    }
    return judged;
}

static action judge_step(const reference *slow, pose start, pose from, pose to)
{
    int hextor = reference_hextor(slow, from.hex, to.hex);
    bool is_link = hextor == HEXMAP_NO_HEXTOR;
    if (is_link &&
        (slow->profile.footprint_count > 0 || !reference_has_road(slow, from.hex, to.hex)))
        return (action){.fault = HEXMAP_REASON_NOT_ADJACENT};
    bool is_forward = is_link || !reference_rotates(slow) || hextor == from.facing;
    bool is_reverse = !is_forward && slow->profile.has_reverse_cost &&
                      hextor == (from.facing + 3) % HEXMAP_HEXTORS;
    if (from.facing != to.facing || !(is_forward || is_reverse))
        return (action){.fault = HEXMAP_REASON_FACING};

    hexmap_cost cost = reference_step_cost(slow, from.hex, to.hex);
    hexmap_cost extra = reference_extra_cost(slow, from.hex, to.hex);
    if (cost == NO_WAY || extra == NO_WAY)
        return (action){.fault = HEXMAP_REASON_IMPASSABLE};
    action judged = {.cost = cost + extra + (is_reverse ? slow->profile.reverse_cost : 0)};
    body before = reference_body(slow, from);
    body after = reference_body(slow, to);
    for (size_t i = 0; i < after.count; i++) {
        judge_part(slow, start, before.hexes[i], after.hexes[i], &judged);
        if (IS_IN(slow, must_stop, after.hexes[i]) && !covers(slow, from, after.hexes[i]))
            judged.stops = true;
    }
    return judged;
}

action reference_action(const reference *slow, pose start, pose from, pose to)
{
    if (!hexmap_map_contains(slow->map, to.hex))
        return (action){.fault = HEXMAP_REASON_OFF_MAP};
    action judged = reference_rotates(slow) && hexmap_equal(from.hex, to.hex)
                        ? judge_rotation(slow, start, from, to)
                        : judge_step(slow, start, from, to);
    if (judged.fault == HEXMAP_REASON_FACING)
        return judged; /* it ranks before those below, though its number is higher */
    const hexmap_mover *mover = &slow->mover;
    bool is_too_dear = mover->per_turn > 0 && judged.cost > mover->per_turn &&
                       mover->overdraw == HEXMAP_OVERDRAW_NEVER;
    if (is_too_dear || is_split_by_a_barrier(slow, to))
        note_fault(&judged, HEXMAP_REASON_IMPASSABLE);
    return judged;
}
