/*
 * Line of fire and field of view, exact in integers.
 *
 * A line between two centres may run along an edge, so it is tested twice: moved very slightly to
 * the left, and to the right. These are its two sides. A side is blocked by an opaque barrier on an
 * edge that it crosses, or by a hex between the ends that is opaque or high enough to reach the
 * line. A barrier with a height blocks the lines that it reaches. A terrain or barrier with cover
 * adds that to a side instead, and the side is blocked once the sum passes `max_cover`.
 *
 * Sight is mutual: A sees B exactly when B sees A, with `eye` and `target` swapped.
 *
 * On a map that wraps, any copy may name a hex. A line goes to the nearest copy of its target, and
 * of copies that tie, to a clear one with the least cover. Obstacles and views name the map's own.
 */
#ifndef HEXMAP_SIGHT_H
#define HEXMAP_SIGHT_H

#include <hexmap/angle.h>
#include <hexmap/area.h>
#include <hexmap/map.h>
#include <hexmap/scratch.h>

HEXMAP_BEGIN_DECLS

/* The options of a line of fire or a view. Start from hexmap_sight_defaults. */
typedef struct hexmap_sight {
    int32_t eye, target;      /* levels above the ground: 0 to HEXMAP_HEIGHT_MAX, not both 0 */
    const hexmap_hex *opaque; /* more hexes that block, such as smoke; on the map or off it */
    size_t opaque_count;
    bool strict; /* whether both sides must be clear, and not just one */
    HEXMAP_ALIGNED bool has_max_cover;
    HEXMAP_ALIGNED int32_t max_cover; /* the most cover that a clear side may have: 0 or more */
    HEXMAP_ALIGNED uint64_t reserved[8];
} hexmap_sight;

typedef enum hexmap_cause {
    HEXMAP_CAUSE_NONE,
    HEXMAP_CAUSE_OPAQUE, /* opaque terrain, or one of the sight's `opaque` hexes */
    HEXMAP_CAUSE_HEIGHT, /* ground or terrain that reaches the line */
    HEXMAP_CAUSE_VOID,   /* a place where the map has no hex */
    HEXMAP_CAUSE_BARRIER,
    HEXMAP_CAUSE_COVER, /* the side's cover passes `max_cover` at this hex, or on the way into it */
    HEXMAP_CAUSE_ARC    /* the target, which is the obstacle's hex, is outside the firing arc */
} hexmap_cause;

typedef struct hexmap_obstacle {
    hexmap_cause cause;
    hexmap_hex hex;    /* for a barrier, the hex behind it */
    hexmap_hex before; /* the side's previous hex: a barrier is between this one and `hex` */
} hexmap_obstacle;

typedef struct hexmap_shot {
    bool clear;
    hexmap_obstacle blocked_by; /* the nearest obstacle on either side; all zero when clear */
    int32_t range;
    hexmap_bearing bearing;
    HEXMAP_ALIGNED int64_t cover; /* the least of a clear side, or the greater if strict; else 0 */
    HEXMAP_ALIGNED hexmap_hex
        aimed_at; /* the target, or on a map that wraps the copy of it that all this is about */
    HEXMAP_ALIGNED uint64_t reserved[3];
} hexmap_shot;

typedef enum hexmap_side {
    HEXMAP_SIDE_RIGHT = -1,
    HEXMAP_SIDE_LEFT = 1
} hexmap_side;

/* Who looks, how far and which way. Start from hexmap_viewers_at. */
typedef struct hexmap_viewers {
    const hexmap_hex *hexes;
    size_t count;
    int32_t radius;                  /* 0 to 4 * HEXMAP_COORD_MAX */
    int facing;                      /* a hextor */
    int arc;                         /* degrees: a multiple of 60, from 60 to 360 */
    HEXMAP_ALIGNED bool half_facing; /* adds a half to `facing`, to point at a corner */

    /* Each of these is NULL, or has a value for each viewer, in place of the shared one. */
    HEXMAP_ALIGNED const int32_t *radii;
    HEXMAP_ALIGNED const int32_t *eyes;
    HEXMAP_ALIGNED const double *facings; /* 0, 0.5, 1 and so on to 5.5 */
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_viewers;

/* The hexes in view. The list is stored in the scratch: see hexmap/scratch.h. */
typedef struct hexmap_seen {
    const hexmap_hex *hexes;
    size_t count;
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_seen;

/* Sets both `eye` and `target` to the map's `eye`, and takes the map's `max_cover`. */
HEXMAP_API hexmap_sight hexmap_sight_defaults(const hexmap_map *map);

/* Viewers that look all round. Narrow that to cones by setting `facing` and `arc`. */
HEXMAP_API hexmap_viewers hexmap_viewers_at(const hexmap_hex *hexes, size_t count, int32_t radius);

/* "opaque", "height", "void", "barrier", "cover" or "arc"; NULL for anything else. */
HEXMAP_API const char *hexmap_cause_name(hexmap_cause cause);

/*
 * The next three functions give HEXMAP_OFF_MAP if an end or a viewer is not on the map, and
 * HEXMAP_BAD_VALUE for an option out of range. They write their result only on success.
 */
HEXMAP_API hexmap_status hexmap_line_of_fire(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                             const hexmap_sight *sight, hexmap_scratch *scratch,
                                             hexmap_shot *shot);

/* The same from the centre of a firing arc. A target outside that area is not clear. */
HEXMAP_API hexmap_status hexmap_line_of_fire_in(const hexmap_map *map, const hexmap_area *arc,
                                                hexmap_hex to, const hexmap_sight *sight,
                                                hexmap_scratch *scratch, hexmap_shot *shot);

/*
 * Lists once each hex of the map that is in some viewer's area, with a clear line of fire from that
 * viewer. The order depends only on the arguments and on the map's content.
 */
HEXMAP_API hexmap_status hexmap_view(const hexmap_map *map, const hexmap_viewers *viewers,
                                     const hexmap_sight *sight, hexmap_scratch *scratch,
                                     hexmap_seen *seen);

/*
 * Writes the chain of hexes that one side of a line crosses, both ends included, and returns how
 * many there are: at most twice the range, plus one. It knows no map, so give it a shot's
 * `aimed_at`.
 */
HEXMAP_API size_t hexmap_trace(hexmap_hex from, hexmap_hex to, hexmap_side side, hexmap_hex *hexes);

/*
 * The direction from the eye to the target, in the layout's space. The ground off the map is at
 * elevation 0. There are no angles if the sight's `reserved` is not zero. Where copies of the
 * target tie, give it a shot's `aimed_at`.
 */
HEXMAP_API hexmap_angles hexmap_aim(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                                    const hexmap_sight *sight, const hexmap_layout *layout);

HEXMAP_END_DECLS

#endif
