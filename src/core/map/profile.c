/* A profile's defaults, the checks of its values, and what it takes from the one it extends. */
#include "core/map/profile.h"

#include "core/reserved.h"

#include <stdlib.h>
#include <string.h>

hexmap_profile hexmap_profile_defaults(void)
{
    return (hexmap_profile)PROFILE_DEFAULTS;
}

static bool is_amount(int32_t cost)
{
    return cost >= 0 && cost <= HEXMAP_COST_MAX;
}

static bool are_valid_overrides(const hexmap_override *overrides, size_t count, hexmap_kind kind)
{
    for (size_t i = 0; i < count; i++)
        if (!is_valid_cost(overrides[i].cost, kind) || !overrides[i].name)
            return false;
    return true;
}

static bool are_names(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!names[i])
            return false;
    return true;
}

static bool has_valid_transitions(const hexmap_profile *profile)
{
    if (profile->transition_count > HEXMAP_TRANSITIONS_MAX)
        return false;
    for (size_t i = 0; i < profile->transition_count; i++) {
        const hexmap_transition *transition = &profile->transitions[i];
        if (!is_valid_surcharge(transition->cost) ||
            !are_names(transition->from, transition->from_count) ||
            !are_names(transition->to, transition->to_count))
            return false;
    }
    return true;
}

static bool has_valid_footprint(const hexmap_profile *profile)
{
    const int64_t most = HEXMAP_FOOTPRINT_RANGE_MAX;
    if (profile->footprint_count > HEXMAP_FOOTPRINT_MAX)
        return false;
    for (size_t i = 0; i < profile->footprint_count; i++) {
        int64_t q = profile->footprint[i].q;
        int64_t r = profile->footprint[i].r;
        if (llabs(q) > most || llabs(r) > most || llabs(q + r) > most)
            return false;
    }
    return true;
}

static bool has_valid_values(const hexmap_profile *profile)
{
    return is_amount(profile->climb) && is_amount(profile->descend) && profile->max_up >= 0 &&
           profile->max_down >= 0 && is_amount(profile->rotate_cost) &&
           is_amount(profile->reverse_cost) &&
           are_valid_overrides(profile->costs, profile->cost_count, HEXMAP_TERRAINS) &&
           are_valid_overrides(profile->barriers, profile->barrier_count, HEXMAP_BARRIERS) &&
           are_valid_overrides(profile->road_costs, profile->road_cost_count, HEXMAP_ROADS) &&
           has_valid_transitions(profile) && has_valid_footprint(profile);
}

static const char *missing_terrain(const hexmap_map *map, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (hexmap_map_find(map, HEXMAP_TERRAINS, names[i]) == HEXMAP_NONE)
            return names[i];
    return NULL;
}

const char *hexmap_profile_missing_name(const hexmap_map *map, const hexmap_profile *profile,
                                        hexmap_kind kind)
{
    const hexmap_override *overrides = kind == HEXMAP_TERRAINS ? profile->costs : profile->barriers;
    size_t count = kind == HEXMAP_TERRAINS ? profile->cost_count : profile->barrier_count;
    for (size_t i = 0; i < count; i++)
        if (hexmap_map_find(map, kind, overrides[i].name) == HEXMAP_NONE)
            return overrides[i].name;

    const char *missing = NULL;
    for (size_t i = 0; kind == HEXMAP_TERRAINS && !missing && i < profile->transition_count; i++) {
        const hexmap_transition *transition = &profile->transitions[i];
        missing = missing_terrain(map, transition->from, transition->from_count);
        if (!missing)
            missing = missing_terrain(map, transition->to, transition->to_count);
    }
    return missing;
}

hexmap_status hexmap_profile_check_values(const hexmap_profile *profile)
{
    if (HAS_UNKNOWN_FIELD(profile) || profile->given > HEXMAP_GIVES_ALL)
        return HEXMAP_UNKNOWN_FIELD;
    return has_valid_values(profile) ? HEXMAP_OK : HEXMAP_BAD_VALUE;
}

hexmap_status hexmap_profile_check(const hexmap_map *map, const hexmap_profile *profile)
{
    hexmap_status status = hexmap_profile_check_values(profile);
    if (status != HEXMAP_OK)
        return status;
    if (hexmap_profile_missing_name(map, profile, HEXMAP_TERRAINS) ||
        hexmap_profile_missing_name(map, profile, HEXMAP_BARRIERS))
        return HEXMAP_UNKNOWN_NAME;
    return HEXMAP_OK;
}

hexmap_status hexmap_profile_check_parent(const hexmap_map *map, const hexmap_profile *profile)
{
    if (!profile->extends)
        return HEXMAP_OK;
    const hexmap_profile *parent = hexmap_map_profile(map, profile_parent_id(map, profile));
    if (!parent)
        return HEXMAP_UNKNOWN_NAME;
    return parent->extends ? HEXMAP_BAD_VALUE : HEXMAP_OK;
}

static void inherit_fields(hexmap_profile *profile, const hexmap_profile *parent)
{
    uint32_t taken = ~profile->given;
    if (taken & HEXMAP_GIVES_CLIMB)
        profile->climb = parent->climb;
    if (taken & HEXMAP_GIVES_DESCEND)
        profile->descend = parent->descend;
    if (taken & HEXMAP_GIVES_MAX_UP)
        profile->max_up = parent->max_up;
    if (taken & HEXMAP_GIVES_MAX_DOWN)
        profile->max_down = parent->max_down;
    if (taken & HEXMAP_GIVES_ROADS)
        profile->roads = parent->roads;
    if (taken & HEXMAP_GIVES_ROAD_SLOPES)
        profile->road_slopes = parent->road_slopes;
    if (taken & HEXMAP_GIVES_TRANSITIONS) {
        profile->transitions = parent->transitions;
        profile->transition_count = parent->transition_count;
    }
    if (taken & HEXMAP_GIVES_FOOTPRINT) {
        profile->footprint = parent->footprint;
        profile->footprint_count = parent->footprint_count;
    }
    if (!profile->has_rotate_cost) {
        profile->has_rotate_cost = parent->has_rotate_cost;
        profile->rotate_cost = parent->rotate_cost;
    }
    if (!profile->has_reverse_cost) {
        profile->has_reverse_cost = parent->has_reverse_cost;
        profile->reverse_cost = parent->reverse_cost;
    }
}

hexmap_profile hexmap_profile_resolve(const hexmap_map *map, const hexmap_profile *profile)
{
    if (!profile)
        profile = hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, "default"));
    if (!profile)
        return hexmap_profile_defaults();
    hexmap_profile resolved = *profile;
    const hexmap_profile *parent = hexmap_map_profile(map, profile_parent_id(map, profile));
    if (parent)
        inherit_fields(&resolved, parent);
    return resolved;
}

static bool are_same_names(const char *const *a, size_t a_count, const char *const *b,
                           size_t b_count)
{
    if (a_count != b_count)
        return false;
    for (size_t i = 0; a != b && i < a_count; i++)
        if (strcmp(a[i], b[i]) != 0)
            return false;
    return true;
}

static bool is_as_costly(const hexmap_transition *now, const hexmap_transition *then)
{
    return step_cost_of(now->cost) >= step_cost_of(then->cost) &&
           are_same_names(now->from, now->from_count, then->from, then->from_count) &&
           are_same_names(now->to, now->to_count, then->to, then->to_count);
}

/* Whether each of the earlier transitions is still there, in the same order, and is no cheaper. */
static bool keeps_transitions(const hexmap_profile *now, const hexmap_profile *then)
{
    size_t kept = 0;
    for (size_t i = 0; i < now->transition_count && kept < then->transition_count; i++)
        kept += is_as_costly(&now->transitions[i], &then->transitions[kept]);
    return kept == then->transition_count;
}

bool hexmap_profile_is_more_lenient(const hexmap_profile *now, const hexmap_profile *then)
{
    return now->climb < then->climb || now->descend < then->descend || now->max_up > then->max_up ||
           now->max_down > then->max_down || (then->road_slopes && !now->road_slopes) ||
           !keeps_transitions(now, then);
}
