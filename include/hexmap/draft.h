/* Making maps. A draft starts empty or from a map, takes changes, and becomes a new map. */
#ifndef HEXMAP_DRAFT_H
#define HEXMAP_DRAFT_H

#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS

/* A draft copies all that it is given. A call that fails leaves its content as it was. */
typedef struct hexmap_draft hexmap_draft;

typedef enum hexmap_shape_type {
    HEXMAP_HEXAGON,  /* at most `radius` steps from the centre */
    HEXMAP_CIRCLE,   /* q * q + q * r + r * r <= radius * radius */
    HEXMAP_RECTANGLE /* in the map's offset system, or else the odd one of its orientation */
} hexmap_shape_type;

/* An outline centred on (0, 0). */
typedef struct hexmap_shape {
    hexmap_shape_type type;
    int32_t radius;
    int32_t width, height;
} hexmap_shape;

/* What kept a draft from becoming a map. The names live until the draft's next change. */
typedef struct hexmap_fault {
    hexmap_kind kind;    /* of the thing that is off the map, or that was removed while in use */
    const char *name;    /* its name */
    const char *profile; /* the profile that still names it; NULL if `hex` is where it is */
    hexmap_hex hex;
} hexmap_fault;

HEXMAP_API hexmap_status hexmap_draft_new(const hexmap_settings *settings, hexmap_draft **draft);

/* The map is unchanged, and shares with the draft all that the draft does not change. */
HEXMAP_API hexmap_status hexmap_draft_from(hexmap_map *map, hexmap_draft **draft);

HEXMAP_API void hexmap_draft_free(hexmap_draft *draft);

/*
 * Limits the work that the draft does from now on, in hexes, slots and things visited or copied.
 * Only steps whose cost follows the size of the map or of a shape count, such as growing the map's
 * box. A call or a finish that would pass the limit gives HEXMAP_INTERRUPTED before it takes that
 * step. The draft then cannot be finished until it is given a new limit, under which the call can
 * be made again. A draft starts with SIZE_MAX, which is none.
 */
HEXMAP_API void hexmap_draft_limit_work(hexmap_draft *draft, size_t max_work);

/*
 * On success the draft is gone, and the caller holds the map's one reference. Otherwise the draft
 * remains, and `fault`, unless NULL, explains HEXMAP_OFF_MAP and HEXMAP_IN_USE.
 */
HEXMAP_API hexmap_status hexmap_draft_finish(hexmap_draft *draft, hexmap_map **map,
                                             hexmap_fault *fault);

/*
 * Ends a run of changes that came to `status`: finishes the draft if that is HEXMAP_OK, and gives
 * the first failure. Either way the draft is gone. After a failure it may be NULL.
 */
HEXMAP_API hexmap_status hexmap_draft_conclude(hexmap_draft *draft, hexmap_status status,
                                               hexmap_map **map);

/*
 * The draft so far, for the functions of hexmap/map.h only, until its next change. The id of
 * something removed gives NULL.
 */
HEXMAP_API const hexmap_map *hexmap_draft_peek(const hexmap_draft *draft);

HEXMAP_API hexmap_status hexmap_draft_set_settings(hexmap_draft *draft,
                                                   const hexmap_settings *settings);

/* Each adds a named thing, or replaces the one of that name. `id` may be NULL. */
HEXMAP_API hexmap_status hexmap_draft_set_terrain(hexmap_draft *draft,
                                                  const hexmap_terrain *terrain, hexmap_id *id);
HEXMAP_API hexmap_status hexmap_draft_set_barrier(hexmap_draft *draft,
                                                  const hexmap_barrier *barrier, hexmap_id *id);
HEXMAP_API hexmap_status hexmap_draft_set_road(hexmap_draft *draft, const hexmap_road *road);
HEXMAP_API hexmap_status hexmap_draft_set_marker(hexmap_draft *draft, const hexmap_marker *marker);

/* HEXMAP_UNKNOWN_NAME unless the draft has every terrain and barrier that it names. */
HEXMAP_API hexmap_status hexmap_draft_set_profile(hexmap_draft *draft,
                                                  const hexmap_profile *profile);

/* Later things of its kind are renumbered when the draft is finished. */
HEXMAP_API hexmap_status hexmap_draft_remove(hexmap_draft *draft, hexmap_kind kind,
                                             const char *name);

/* Makes room for a box of hexes at once. It only saves time: drafts grow as they need to. */
HEXMAP_API hexmap_status hexmap_draft_reserve(hexmap_draft *draft, hexmap_box box);

/*
 * The terrain HEXMAP_NONE removes the hex, with its normal. HEXMAP_TOO_LARGE if the hex is past
 * HEXMAP_COORD_MAX in the map's system, or no grid system's box would be within HEXMAP_BOX_MAX.
 */
HEXMAP_API hexmap_status hexmap_draft_set_cell(hexmap_draft *draft, hexmap_hex hex,
                                               hexmap_cell cell);

/* Sets each cell of the shape. Unlike the other calls, it may fail part of the way through. */
HEXMAP_API hexmap_status hexmap_draft_fill(hexmap_draft *draft, hexmap_shape shape,
                                           hexmap_id terrain);

/* The hex must be on the map. */
HEXMAP_API hexmap_status hexmap_draft_set_normal(hexmap_draft *draft, hexmap_hex hex,
                                                 hexmap_normal normal);

/* Both hexes must be on the map, unless the barrier is HEXMAP_NONE, which clears the edge. */
HEXMAP_API hexmap_status hexmap_draft_set_edge(hexmap_draft *draft, hexmap_hex hex, int hextor,
                                               hexmap_id barrier);

HEXMAP_END_DECLS

#endif
