/* Making maps. A draft starts empty or from a map, takes changes, and becomes a new map. */
#ifndef HEXMAP_DRAFT_H
#define HEXMAP_DRAFT_H

#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS

/* A draft copies all that it is given. A call that fails leaves the draft's content as it was. */
typedef struct hexmap_draft hexmap_draft;

typedef enum hexmap_shape_type {
    HEXMAP_HEXAGON,  /* at most `radius` steps from the centre */
    HEXMAP_CIRCLE,   /* q * q + q * r + r * r <= radius * radius */
    HEXMAP_RECTANGLE /* in the map's offset system; if it has none, in odd-r or odd-q */
} hexmap_shape_type;

/* A region centred on (0, 0). A rectangle has a width and height, and the others a radius. */
typedef struct hexmap_shape {
    hexmap_shape_type type;
    int32_t radius;
    int32_t width, height;
} hexmap_shape;

/* What kept a draft from becoming a map. The names are valid until the draft's next change. */
typedef struct hexmap_fault {
    hexmap_kind kind;    /* of the thing that is off the map, or that was removed while in use */
    const char *name;    /* its name */
    const char *profile; /* the profile that still names it, or NULL */
    hexmap_hex hex;      /* where it is, if `profile` is NULL */
} hexmap_fault;

HEXMAP_API hexmap_status hexmap_draft_new(const hexmap_settings *settings, hexmap_draft **draft);

/* Starts a draft that edits a map. The map stays as it is, and the two share what is not edited. */
HEXMAP_API hexmap_status hexmap_draft_from(hexmap_map *map, hexmap_draft **draft);

HEXMAP_API void hexmap_draft_free(hexmap_draft *draft);

/*
 * Limits the draft's work from now on. A unit is one hex or table entry that is visited or copied.
 * It counts only steps that cost more on a larger map or shape, such as growing the map's
 * box. A call or a finish that would pass the limit gives HEXMAP_INTERRUPTED before it takes that
 * step. The draft then cannot be finished until it is given a new limit, under which the call can
 * be made again. A draft starts with SIZE_MAX, which means no limit.
 */
HEXMAP_API void hexmap_draft_limit_work(hexmap_draft *draft, size_t max_work);

/*
 * Turns the draft into a map. On success the draft is freed, and the caller holds the map's one
 * reference. Otherwise the draft remains, and `fault`, unless NULL, explains HEXMAP_OFF_MAP and
 * HEXMAP_IN_USE. It also names a profile's `extends` if the draft never had that profile
 * (HEXMAP_UNKNOWN_NAME), or if that one extends another itself (HEXMAP_BAD_VALUE).
 */
HEXMAP_API hexmap_status hexmap_draft_finish(hexmap_draft *draft, hexmap_map **map,
                                             hexmap_fault *fault);

/*
 * Finishes or abandons a draft in one call. Pass the status of the changes so far: if it is
 * HEXMAP_OK the draft is finished, and otherwise that status is returned and `draft` may be NULL.
 * The draft is freed in every case.
 */
HEXMAP_API hexmap_status hexmap_draft_conclude(hexmap_draft *draft, hexmap_status status,
                                               hexmap_map **map);

/*
 * Shows the draft so far as a map, which only the functions of hexmap/map.h accept. It is valid
 * until the draft's next change. Looking up the id of something removed gives NULL.
 */
HEXMAP_API const hexmap_map *hexmap_draft_peek(const hexmap_draft *draft);

/*
 * A draft that does not wrap can be given a wrap. That gives HEXMAP_OFF_MAP if a hex lies outside
 * it, and HEXMAP_TOO_LARGE if the box would pass HEXMAP_BOX_MAX once it spans the period. A wrap
 * that fails hexmap_wrap_check, and any change to a wrap or to its system, gives HEXMAP_BAD_VALUE.
 */
HEXMAP_API hexmap_status hexmap_draft_set_settings(hexmap_draft *draft,
                                                   const hexmap_settings *settings);

/* Each adds a named thing, or replaces the one of that name. `id` may be NULL. */
HEXMAP_API hexmap_status hexmap_draft_set_terrain(hexmap_draft *draft,
                                                  const hexmap_terrain *terrain, hexmap_id *id);
HEXMAP_API hexmap_status hexmap_draft_set_barrier(hexmap_draft *draft,
                                                  const hexmap_barrier *barrier, hexmap_id *id);
HEXMAP_API hexmap_status hexmap_draft_set_road(hexmap_draft *draft, const hexmap_road *road);
HEXMAP_API hexmap_status hexmap_draft_set_marker(hexmap_draft *draft, const hexmap_marker *marker);

/*
 * Gives HEXMAP_UNKNOWN_NAME if the profile names a terrain or barrier that the draft lacks. The
 * profile that it extends may be set later.
 */
HEXMAP_API hexmap_status hexmap_draft_set_profile(hexmap_draft *draft,
                                                  const hexmap_profile *profile);

/* Removes a named thing. Higher ids of that kind move down when the draft is finished. */
HEXMAP_API hexmap_status hexmap_draft_remove(hexmap_draft *draft, hexmap_kind kind,
                                             const char *name);

/* Makes room for a box of hexes at once. It only saves time: drafts grow as they need to. */
HEXMAP_API hexmap_status hexmap_draft_reserve(hexmap_draft *draft, hexmap_box box);

/*
 * The terrain HEXMAP_NONE removes the hex, with its normal. Gives HEXMAP_TOO_LARGE if the hex is
 * past HEXMAP_COORD_MAX in the map's system, or the map's bounding box would pass HEXMAP_BOX_MAX in
 * every grid system.
 */
HEXMAP_API hexmap_status hexmap_draft_set_cell(hexmap_draft *draft, hexmap_hex hex,
                                               hexmap_cell cell);

/* Sets each cell of the shape. Unlike the other calls, it may fail part of the way through. */
HEXMAP_API hexmap_status hexmap_draft_fill(hexmap_draft *draft, hexmap_shape shape,
                                           hexmap_id terrain);

/* The hex must be on the map. */
HEXMAP_API hexmap_status hexmap_draft_set_normal(hexmap_draft *draft, hexmap_hex hex,
                                                 hexmap_normal normal);

/*
 * Puts a barrier between `hex` and its neighbour at `hextor`. Both must be on the map, unless the
 * barrier is HEXMAP_NONE, which clears the edge.
 */
HEXMAP_API hexmap_status hexmap_draft_set_edge(hexmap_draft *draft, hexmap_hex hex, int hextor,
                                               hexmap_id barrier);

HEXMAP_END_DECLS

#endif
