/*
 * Three ways to find what one viewer sees. All follow the same rule; each is the fastest somewhere.
 * They append to the scene's list, and leave out the viewer's own hex.
 */
#ifndef CORE_SIGHT_VIEW_H
#define CORE_SIGHT_VIEW_H

#include "core/sight/context.h"
#include "core/sight/sextant.h"
#include "core/sight/visibility_trie.h"

#include <hexmap/area.h>

enum {
    LEVEL_RADIUS_MAX = 256
};

/*
 * For up to LEVEL_RADIUS_MAX, with no barriers or smoke. It gives up, clearing `*is_level`, if it
 * meets a hex that is neither open nor opaque, or is not at the viewer's own elevation.
 */
hexmap_status hexmap_look_level(scene *world, const sextant *part, bool *is_level);

/* For any ground, up to TREE_RADIUS_MAX. */
hexmap_status hexmap_look_near(scene *world, const hexmap_area *area);

/* For any ground and any radius. */
hexmap_status hexmap_look_far(scene *world, const sextant *part);

#endif
