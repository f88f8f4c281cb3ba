/*
 * The methods that find what one viewer sees. All follow the rule of line_of_fire.c, and each
 * is several times as fast as the others somewhere (docs/sight.md). They append to the context's
 * list of hexes seen, and leave out the viewer's own hex. They count cover as sight_cover_layers
 * says.
 */
#ifndef CORE_SIGHT_VIEW_H
#define CORE_SIGHT_VIEW_H

#include "core/sight/context.h"
#include "core/sight/sextant.h"
#include "core/sight/visibility_trie.h"

#include <hexmap/area.h>

enum {
    FLAT_RADIUS_MAX = 256
};

/* Whether a hex within the radius has a wall on a side. True past FLAT_RADIUS_MAX. */
bool hexmap_has_walls_near(const hexmap_map *map, hexmap_hex center, int32_t radius);

/*
 * For a radius up to FLAT_RADIUS_MAX, with no walls near, no cover and no `opaque` list. It
 * gives up, and clears `*is_flat`, at a hex whose elevation is not the viewer's, or whose terrain
 * may block some lines and not others. At a short radius it turns to shadow_masks.h if it can.
 */
hexmap_status hexmap_shadowcast_flat(sight_context *context, const sextant *part, bool *is_flat);

/* For any ground, up to TRIE_RADIUS_MAX. It tells if it left out a wall too high for it. */
hexmap_status hexmap_trie_view(sight_context *context, const hexmap_area *area, bool has_walls,
                               bool *missed_screen);

/* For any ground and any radius. */
hexmap_status hexmap_shadowcast_heights(sight_context *context, const sextant *part);

#endif
