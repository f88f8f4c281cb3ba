/*
 * Line of fire and field of view, exact in integers.
 *
 * The segment between two centres is shifted by an infinitesimal to the left, and to the right.
 * Each of these two sides crosses a chain of hexes, and is blocked by an opaque barrier on an edge
 * that it crosses, or by a hex between the ends that is opaque or reaches the sight line. So a sees
 * b exactly when b sees a, with the heights swapped.
 */
#ifndef HEXMAP_SIGHT_H
#define HEXMAP_SIGHT_H

#include <hexmap/angle.h>
#include <hexmap/map.h>
#include <hexmap/scratch.h>

HEXMAP_BEGIN_DECLS

/* How to look. Start from hexmap_sight_defaults. */
typedef struct hexmap_sight {
    int32_t eye, target;      /* levels above the ground: 0 to HEXMAP_HEIGHT_MAX, not both 0 */
    const hexmap_hex *opaque; /* more hexes that block, such as smoke; on the map or off it */
    size_t opaque_count;
    bool strict; /* whether both sides must be clear, and not just one */
} hexmap_sight;

typedef enum hexmap_cause {
    HEXMAP_CAUSE_NONE,
    HEXMAP_CAUSE_OPAQUE, /* opaque terrain, or one of the sight's `opaque` hexes */
    HEXMAP_CAUSE_HEIGHT,
    HEXMAP_CAUSE_VOID,
    HEXMAP_CAUSE_BARRIER
} hexmap_cause;

typedef struct hexmap_obstacle {
    hexmap_cause cause;
    hexmap_hex hex;    /* for a barrier, the hex behind it */
    hexmap_hex before; /* the side's previous hex: a barrier is between this one and `hex` */
} hexmap_obstacle;

typedef struct hexmap_shot {
    bool clear;
    hexmap_obstacle blocked_by; /* the nearest of each side's first; all zero when clear */
    int32_t range;
    hexmap_bearing bearing;
} hexmap_shot;

/* Who looks, how far and which way. Start from hexmap_viewers_at. */
typedef struct hexmap_viewers {
    const hexmap_hex *hexes;
    size_t count;
    int32_t radius; /* 0 to 4 * HEXMAP_COORD_MAX */
    int facing;     /* a hextor */
    int arc;        /* degrees: a multiple of 60, from 60 to 360 */
} hexmap_viewers;

/* The list lives in the scratch, until its next use. */
typedef struct hexmap_seen {
    const hexmap_hex *hexes;
    size_t count;
} hexmap_seen;

/* Both heights are the map's `eye`. */
HEXMAP_API hexmap_sight hexmap_sight_defaults(const hexmap_map *map);

/* They look all round. Narrow that to cones by setting `facing` and `arc`. */
HEXMAP_API hexmap_viewers hexmap_viewers_at(const hexmap_hex *hexes, size_t count, int32_t radius);

/* "opaque", "height", "void" or "barrier"; NULL for anything else. */
HEXMAP_API const char *hexmap_cause_name(hexmap_cause cause);

/*
 * The next two give HEXMAP_OFF_MAP unless each end or viewer is on the map, HEXMAP_BAD_VALUE,
 * HEXMAP_NO_MEMORY or HEXMAP_INTERRUPTED. They write their result only on success.
 */
HEXMAP_API hexmap_status hexmap_line_of_fire(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                             const hexmap_sight *sight, hexmap_scratch *scratch,
                                             hexmap_shot *shot);

/*
 * Lists once each hex of the map that is in some viewer's area, with a clear line of fire from that
 * viewer. The order depends only on the arguments and on the map's content.
 */
HEXMAP_API hexmap_status hexmap_view(const hexmap_map *map, const hexmap_viewers *viewers,
                                     const hexmap_sight *sight, hexmap_scratch *scratch,
                                     hexmap_seen *seen);

/* From the eye to the target, in the layout's space. The ground off the map is at elevation 0. */
HEXMAP_API hexmap_angles hexmap_aim(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                    const hexmap_sight *sight, const hexmap_layout *layout);

HEXMAP_END_DECLS

#endif
