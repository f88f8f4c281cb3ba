/* Maps: immutable, shared by reference count, and safe to read from any number of threads. */
#ifndef HEXMAP_MAP_H
#define HEXMAP_MAP_H

#include <hexmap/curve.h>

HEXMAP_BEGIN_DECLS

#define HEXMAP_BOX_MAX (1 << 24) /* hexes in a map's bounding box */
#define HEXMAP_KINDS_MAX 65000   /* terrains in a map; also barriers */
#define HEXMAP_COST_MAX 10000
#define HEXMAP_COVER_MAX 1000
#define HEXMAP_HEIGHT_MAX 65535 /* of terrains, barriers, eyes and targets, in levels */

#define HEXMAP_TRANSITIONS_MAX 256 /* in a profile */
#define HEXMAP_FOOTPRINT_MAX 36    /* hexes of a body, besides its anchor */
#define HEXMAP_FOOTPRINT_RANGE_MAX 3
#define HEXMAP_DEFAULT_ROAD_KIND "road"

#define HEXMAP_IMPASSABLE (-1) /* as a cost */
#define HEXMAP_NO_LIMIT INT32_MAX

typedef struct hexmap_map hexmap_map;

/* The named things of a map. Each kind is numbered from 1, in the order of definition. */
typedef enum hexmap_kind {
    HEXMAP_TERRAINS,
    HEXMAP_BARRIERS,
    HEXMAP_ROADS,
    HEXMAP_MARKERS,
    HEXMAP_PROFILES,
    HEXMAP_KIND_COUNT
} hexmap_kind;

typedef uint32_t hexmap_id;
#define HEXMAP_NONE 0

/* A named thing's text. The library uses the name, and only stores the rest, which may be NULL. */
typedef struct hexmap_label {
    const char *name;
    const char *description;
    const char *symbol;
    const char *color;
    const char *properties;
} hexmap_label;

typedef struct hexmap_terrain {
    hexmap_label label;
    int32_t cost;   /* to enter: 1 to HEXMAP_COST_MAX, or HEXMAP_IMPASSABLE */
    int32_t height; /* levels above the hex's elevation: 0 to HEXMAP_HEIGHT_MAX */
    bool opaque;
    HEXMAP_ALIGNED int32_t cover; /* added to a line that it reaches, in place of blocking it */
    HEXMAP_ALIGNED uint64_t reserved[5];
} hexmap_terrain;

typedef struct hexmap_barrier {
    hexmap_label label;
    int32_t cost; /* to cross: 0 to HEXMAP_COST_MAX, or HEXMAP_IMPASSABLE */
    bool opaque;
    HEXMAP_ALIGNED int32_t height; /* levels above the higher ground of its two hexes; 0 for none */
    HEXMAP_ALIGNED int32_t cover;  /* as a terrain's: 0 to HEXMAP_COVER_MAX */
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_barrier;

typedef struct hexmap_road {
    hexmap_label label;
    const hexmap_hex *hexes; /* at least one; consecutive hexes need not be neighbours */
    size_t hex_count;
    int32_t cost; /* of each step: 1 to HEXMAP_COST_MAX */
    bool one_way;
    bool bridge; /* open even where the terrain or a barrier is impassable */
    bool has_join;
    hexmap_join join; /* if `has_join`, it is drawn by this and not through its hexes */
    HEXMAP_ALIGNED const char *kind; /* such as "rail"; NULL means HEXMAP_DEFAULT_ROAD_KIND */
    HEXMAP_ALIGNED uint64_t reserved[5];
} hexmap_road;

typedef struct hexmap_marker {
    hexmap_label label;
    hexmap_hex hex;
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_marker;

/* Replaces the cost of the terrain, barrier or kind of road of that name. */
typedef struct hexmap_override {
    const char *name;
    int32_t cost;
} hexmap_override;

/* A cost that is added to each step from one of some terrains into one of some others. */
typedef struct hexmap_transition {
    const char *const *from; /* names of terrains */
    size_t from_count;
    const char *const *to;
    size_t to_count;
    int32_t cost; /* 0 to HEXMAP_COST_MAX, or HEXMAP_IMPASSABLE */
} hexmap_transition;

/* The bits of a profile's `given`. */
enum {
    HEXMAP_GIVES_COSTS = 1 << 0,
    HEXMAP_GIVES_BARRIERS = 1 << 1,
    HEXMAP_GIVES_ROAD_COSTS = 1 << 2,
    HEXMAP_GIVES_CLIMB = 1 << 3,
    HEXMAP_GIVES_DESCEND = 1 << 4,
    HEXMAP_GIVES_MAX_UP = 1 << 5,
    HEXMAP_GIVES_MAX_DOWN = 1 << 6,
    HEXMAP_GIVES_ROADS = 1 << 7,
    HEXMAP_GIVES_ROAD_SLOPES = 1 << 8,
    HEXMAP_GIVES_TRANSITIONS = 1 << 9,
    HEXMAP_GIVES_FOOTPRINT = 1 << 10,
    HEXMAP_GIVES_ALL = (1 << 11) - 1
};

/* How one kind of unit moves. Start from hexmap_profile_defaults. */
typedef struct hexmap_profile {
    hexmap_label label;
    const hexmap_override *costs; /* of terrains */
    size_t cost_count;
    const hexmap_override *barriers;
    size_t barrier_count;
    int32_t climb;            /* added for each level up: 0 to HEXMAP_COST_MAX */
    int32_t max_up, max_down; /* levels in one step: 0 or more, or HEXMAP_NO_LIMIT */
    bool roads;               /* whether the unit uses roads */

    /*
     * NULL, or the name of one of the map's profiles that extends none. This profile then takes
     * from that one each field that `given` has no bit for. But `costs`, `barriers` and
     * `road_costs` always apply, name by name, on top of the other's; their bits are only stored.
     * `rotate_cost` and `reverse_cost` are given if their `has_` flags are set.
     */
    HEXMAP_ALIGNED const char *extends;
    HEXMAP_ALIGNED uint32_t given;

    /* By kind, which no road need have: 1 to HEXMAP_COST_MAX, or HEXMAP_IMPASSABLE for unusable. */
    HEXMAP_ALIGNED const hexmap_override *road_costs;
    HEXMAP_ALIGNED size_t road_cost_count;
    HEXMAP_ALIGNED int32_t descend;  /* added for each level down: 0 to HEXMAP_COST_MAX */
    HEXMAP_ALIGNED bool road_slopes; /* slopes count on a road's steps between neighbours too */
    HEXMAP_ALIGNED const hexmap_transition *transitions; /* all that match add up, on roads too */
    HEXMAP_ALIGNED size_t transition_count;

    /* With a cost for rotating, the unit has a facing, and steps only ahead or straight back. */
    HEXMAP_ALIGNED bool has_rotate_cost;
    HEXMAP_ALIGNED int32_t rotate_cost;   /* for each sixth of a circle: 0 to HEXMAP_COST_MAX */
    HEXMAP_ALIGNED bool has_reverse_cost; /* whether it may step back */
    HEXMAP_ALIGNED int32_t reverse_cost;  /* added to such a step: 0 to HEXMAP_COST_MAX */

    /*
     * The body's other hexes, as offsets from the anchor, which is the hex that requests and
     * results name. If the unit has a facing, they are for facing 0 and rotate with it.
     */
    HEXMAP_ALIGNED const hexmap_hex *footprint;
    HEXMAP_ALIGNED size_t footprint_count;
    HEXMAP_ALIGNED uint64_t reserved[10];
} hexmap_profile;

/* What a map holds at one hex. */
typedef struct hexmap_cell {
    uint16_t terrain; /* HEXMAP_NONE where the map has no hex */
    int16_t elevation;
} hexmap_cell;

/* The direction that the ground faces. All zero stands for none. */
typedef struct hexmap_normal {
    double x, y, up;
} hexmap_normal;

/* A barrier, and the side of a hex that it stands on. */
typedef struct hexmap_edge {
    hexmap_hex hex;
    int hextor; /* 0 to 2: the side of `hex` that it is on */
    hexmap_id barrier;
} hexmap_edge;

/* One step of a road. A road of one hex has a step from that hex to itself, never one-way. */
typedef struct hexmap_road_step {
    hexmap_hex from, to;
    const char *kind; /* never NULL */
    int32_t cost;
    bool one_way, bridge;
} hexmap_road_step;

/* The bits of a hex's features. */
enum {
    HEXMAP_HAS_BARRIER = 1 << 0, /* shifted left by the hextor of the side */
    HEXMAP_HAS_ROAD = 1 << 6
};

/*
 * How a map wraps; all zero if it does not. Columns or rows make a cylinder, both a torus, and a
 * radius a hexagon about (0, 0). Functions that take a map and a hex accept any copy of the hex,
 * and give back only the map's own. See hexmap/wrap.h.
 */
typedef struct hexmap_wrap {
    int32_t column, row;   /* the first of each, in the map's system */
    int32_t columns, rows; /* the periods; 0 where the map does not wrap */
    int32_t radius;
    int32_t reserved; /* must be 0 */
} hexmap_wrap;

/* What holds for a map as a whole. Start from hexmap_settings_defaults. */
typedef struct hexmap_settings {
    hexmap_coords coords; /* the system in which its users number its hexes */
    hexmap_layout layout;
    int32_t eye;     /* a viewer's default height in levels: 1 to HEXMAP_HEIGHT_MAX */
    bool void_clear; /* whether sight passes where the map has no hex */
    const char *description;
    HEXMAP_ALIGNED bool has_max_cover;
    HEXMAP_ALIGNED int32_t max_cover; /* the default for hexmap_sight's: 0 or more */
    HEXMAP_ALIGNED hexmap_wrap wrap;
    HEXMAP_ALIGNED const char *hidden; /* only stored: the terrain of unexplored hexes, or NULL */
    HEXMAP_ALIGNED uint64_t reserved[10];
} hexmap_settings;

/* A block of columns and rows in a grid system (see hexmap_coords_is_grid). */
typedef struct hexmap_box {
    hexmap_coords coords;
    int32_t column, row; /* the first of each */
    int32_t columns, rows;
} hexmap_box;

HEXMAP_API hexmap_settings hexmap_settings_defaults(hexmap_coords coords);
HEXMAP_API hexmap_profile hexmap_profile_defaults(void);

/* Takes another reference, and returns the map. Each reference is given up by one release. */
HEXMAP_API hexmap_map *hexmap_map_retain(hexmap_map *map);
HEXMAP_API void hexmap_map_release(hexmap_map *map);

/* A new map with the same content, which it shares, and no path index. NULL when out of memory. */
HEXMAP_API hexmap_map *hexmap_map_without_indexes(const hexmap_map *map);

/*
 * The memory that `map` holds and does not share with `other`, or all of it if `other` is NULL.
 * It includes the allocator's overhead, and leaves out path indexes. The time that this takes
 * grows with how much the two maps differ.
 */
HEXMAP_API size_t hexmap_map_bytes(const hexmap_map *map, const hexmap_map *other);

/* Pointers that the functions below return are valid as long as the map is. */
HEXMAP_API const hexmap_settings *hexmap_map_settings(const hexmap_map *map);

HEXMAP_API size_t hexmap_map_count(const hexmap_map *map, hexmap_kind kind);

/* HEXMAP_NONE if nothing of that kind has the name. */
HEXMAP_API hexmap_id hexmap_map_find(const hexmap_map *map, hexmap_kind kind, const char *name);

/* These six give NULL unless the id is from 1 to hexmap_map_count. */
HEXMAP_API const hexmap_label *hexmap_map_label(const hexmap_map *map, hexmap_kind kind,
                                                hexmap_id id);
HEXMAP_API const hexmap_terrain *hexmap_map_terrain(const hexmap_map *map, hexmap_id id);
HEXMAP_API const hexmap_barrier *hexmap_map_barrier(const hexmap_map *map, hexmap_id id);
HEXMAP_API const hexmap_road *hexmap_map_road(const hexmap_map *map, hexmap_id id);
HEXMAP_API const hexmap_marker *hexmap_map_marker(const hexmap_map *map, hexmap_id id);
HEXMAP_API const hexmap_profile *hexmap_map_profile(const hexmap_map *map, hexmap_id id);

/*
 * A profile with the fields that it takes from the one that it extends. Its `costs`, `barriers` and
 * `road_costs` stay its own. NULL means the map's "default", or else hexmap_profile_defaults.
 */
HEXMAP_API hexmap_profile hexmap_profile_resolve(const hexmap_map *map,
                                                 const hexmap_profile *profile);

HEXMAP_API size_t hexmap_map_hex_count(const hexmap_map *map);
HEXMAP_API bool hexmap_map_contains(const hexmap_map *map, hexmap_hex hex);
HEXMAP_API hexmap_cell hexmap_map_cell(const hexmap_map *map, hexmap_hex hex);

/* Writes the cell of each hex. One that is not on the map gets the terrain HEXMAP_NONE. */
HEXMAP_API void hexmap_map_cells(const hexmap_map *map, const hexmap_hex *hexes, size_t count,
                                 hexmap_cell *cells);

/*
 * Writes the columns * rows cells of a box, row by row. It may pass the map's edge or seam. Gives
 * HEXMAP_BAD_VALUE if its system is not a grid or a size is negative, and HEXMAP_TOO_LARGE if a
 * column or row is past 4 * HEXMAP_COORD_MAX.
 */
HEXMAP_API hexmap_status hexmap_map_box_cells(const hexmap_map *map, hexmap_box box,
                                              hexmap_cell *cells);

/* Moves the hexes that are on the map to the front, in order, and returns how many there are. */
HEXMAP_API size_t hexmap_map_filter(const hexmap_map *map, hexmap_hex *hexes, size_t count);

/* Whether any hex has a normal. */
HEXMAP_API bool hexmap_map_has_normals(const hexmap_map *map);

/* Writes the hex's normal. Returns false if it has none. */
HEXMAP_API bool hexmap_map_normal(const hexmap_map *map, hexmap_hex hex, hexmap_normal *normal);

/* The barrier on the side of `hex` that faces `hextor`, or HEXMAP_NONE. */
HEXMAP_API hexmap_id hexmap_map_edge(const hexmap_map *map, hexmap_hex hex, int hextor);

/* Writes a byte for each hex, which tells where looking for barriers and roads is worthwhile. */
HEXMAP_API void hexmap_map_features(const hexmap_map *map, const hexmap_hex *hexes, size_t count,
                                    uint8_t *features);

/*
 * Lists the road steps that start or end at a hex, in no set order. One that goes both ways is
 * listed as starting there. Writes at most `capacity` of them, and returns how many there are.
 */
HEXMAP_API size_t hexmap_map_road_steps(const hexmap_map *map, hexmap_hex hex,
                                        hexmap_road_step *steps, size_t capacity);

HEXMAP_API size_t hexmap_map_edge_count(const hexmap_map *map);

/* Writes hexmap_map_edge_count edges, ordered by r, then q, then hextor. */
HEXMAP_API void hexmap_map_edges(const hexmap_map *map, hexmap_edge *edges);

/* The smallest box that holds every hex, in a grid system. Empty if the map is. */
HEXMAP_API hexmap_box hexmap_map_box(const hexmap_map *map, hexmap_coords coords);

/*
 * The grid system to list the map in. That is the map's own, if it is a grid in which the map's box
 * is within HEXMAP_BOX_MAX, and otherwise the one with the smallest box.
 */
HEXMAP_API hexmap_coords hexmap_map_grid(const hexmap_map *map);

/* The smallest rectangle that holds every hex's outline. All zero if the map is empty. */
HEXMAP_API hexmap_rect hexmap_map_bounds(const hexmap_map *map, const hexmap_layout *layout);

/*
 * Lists the hexes that overlap `viewport`, or all if it is NULL, row by row of hexmap_map_grid.
 * Writes at most `capacity` of them and returns how many it wrote; hexmap_map_hex_count is always
 * enough. The viewport is not taken round: see hexmap_wrap_viewport.
 */
HEXMAP_API size_t hexmap_map_hexes(const hexmap_map *map, const hexmap_layout *layout,
                                   const hexmap_rect *viewport, hexmap_hex *hexes, size_t capacity);

/*
 * Cuts `viewport` into equal parts, and writes the cell at the middle of each, row by row:
 * columns * rows of them. This takes no longer on a large map than on a small one.
 */
HEXMAP_API void hexmap_map_sample(const hexmap_map *map, const hexmap_layout *layout,
                                  hexmap_rect viewport, size_t columns, size_t rows,
                                  hexmap_cell *cells);

HEXMAP_END_DECLS

#endif
