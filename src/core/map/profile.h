/* Checking a profile, and finding the one that it extends. */
#ifndef CORE_MAP_PROFILE_H
#define CORE_MAP_PROFILE_H

#include "core/map/map.h"

/* The initialiser of what hexmap_profile_defaults gives. */
#define PROFILE_DEFAULTS                                                                           \
    {                                                                                              \
        .max_up = HEXMAP_NO_LIMIT, .max_down = HEXMAP_NO_LIMIT, .roads = true                      \
    }

/* For a cost that is added to a step's. */
static inline bool is_valid_surcharge(int32_t cost)
{
    return is_valid_cost(cost, HEXMAP_BARRIERS);
}

/* Whether its values are in range, and the map has the terrains and barriers that it names. */
hexmap_status hexmap_profile_check(const hexmap_map *map, const hexmap_profile *profile);

/* The part of that check that looks up no name. */
hexmap_status hexmap_profile_check_values(const hexmap_profile *profile);

/* Whether the map has the profile that this one extends, if any, and that one extends none. */
hexmap_status hexmap_profile_check_parent(const hexmap_map *map, const hexmap_profile *profile);

/* The id of the profile that this one extends, or HEXMAP_NONE. */
static inline hexmap_id profile_parent_id(const hexmap_map *map, const hexmap_profile *profile)
{
    return profile->extends ? hexmap_map_find(map, HEXMAP_PROFILES, profile->extends) : HEXMAP_NONE;
}

/* The first terrain or barrier that the profile names and the map lacks, or NULL. */
const char *hexmap_profile_missing_name(const hexmap_map *map, const hexmap_profile *profile,
                                        hexmap_kind kind);

/*
 * Whether one resolved profile could make a step cheaper than another does, by its slopes or its
 * transitions. It may say so when none is.
 */
bool hexmap_profile_is_more_lenient(const hexmap_profile *now, const hexmap_profile *then);

#endif
