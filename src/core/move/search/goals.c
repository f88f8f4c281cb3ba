/* Lists a request's goals, by breadth-first search from each `to`. */
#include "core/move/search/goals.h"

static void add_goal(search *work, goal candidate)
{
    SEARCH_APPEND(work, work->goals, candidate);
    search_flag(work, candidate.index, FLAG_IN_RANGE);
}

static void add_neighbors(search *work, goal inner)
{
    const frame *grid = &work->rules.map->frame;
    const ptrdiff_t *offsets = rules_offsets(&work->rules, inner.index);
    const hexmap_hex *hex_steps =
        grid->seam ? seam_kind_at(grid->seam, inner.index)->hex_steps : grid->hex_steps;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++) {
        uint32_t index = inner.index + (uint32_t)offsets[hextor];
        if (work->flags[index] & FLAG_IN_RANGE)
            continue;
        hexmap_hex hex = hexmap_add(inner.hex, hex_steps[hextor]);
        if (frame_contains(grid, hex))
            add_goal(work, (goal){hex, index, inner.target});
    }
}

static void drop_holes(search *work)
{
    goal *goals = work->goals.items;
    size_t kept = 0;
    for (size_t i = 0; i < work->goals.count; i++)
        if (map_cell_at(work->rules.map, goals[i].index).terrain != HEXMAP_NONE)
            goals[kept++] = goals[i];
    work->goals.count = kept;
}

/*
 * Grows outward a ring at a time, so that overlapping ranges cost nothing extra. Range ignores
 * holes in the map, so the rings cross them. They need not leave the map's bounding box, which
 * holds a shortest route between any two of its hexes.
 */
void hexmap_goals_find_in_range(search *work, int32_t within, size_t max_hexes)
{
    const hexmap_hex *to = work->goal.to;
    for (size_t i = 0; i < work->goal.to_count; i++) {
        uint32_t index = frame_index(&work->rules.map->frame, to[i]);
        if (!(work->flags[index] & FLAG_IN_RANGE))
            add_goal(work, (goal){to[i], index, (uint32_t)i});
    }
    size_t done = 0;
    size_t standing = 0;
    for (int32_t ring = 0; ring < within && done < work->goals.count; ring++) {
        for (size_t end = work->goals.count; done < end; done++) {
            goal inner = work->goals.items[done];
            standing += search_can_stand(work, inner.index);
            if (standing > max_hexes)
                search_fail(work, HEXMAP_TOO_LARGE);
            if (!search_poll(work, 1))
                return;
            add_neighbors(work, inner);
        }
    }
    drop_holes(work);
}

void hexmap_goals_find(search *work, size_t max_hexes)
{
    bool is_selective = goal_is_selective(&work->goal);
    hexmap_goals_find_in_range(work, work->goal.within, is_selective ? SIZE_MAX : max_hexes);
    if (!is_selective)
        return;
    goal *goals = work->goals.items;
    size_t kept = 0;
    for (size_t i = 0; i < work->goals.count && search_poll(work, 1); i++)
        if (hexmap_goal_is_met(work, goals[i].hex))
            goals[kept++] = goals[i];
    work->goals.count = kept;
}
