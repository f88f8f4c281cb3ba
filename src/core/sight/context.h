/* What one sight query looks at, and the memory that it works in. */
#ifndef CORE_SIGHT_CONTEXT_H
#define CORE_SIGHT_CONTEXT_H

#include "core/map/map.h"
#include "core/scratch.h"
#include "core/storage/array.h"

#include <hexmap/sight.h>

enum {
    LAYERS_MAX = 12
};

/* A set of hexes, as a bit for each index of a map's frame. */
typedef struct bit_set {
    uint64_t *words;
    size_t word_count;
} bit_set;

/* The directions from `low` to `high`, and the slope of the steepest obstacle in them. */
typedef struct span {
    double low, high, slope;
    size_t cover; /* where its other layers start in the list of those; 0 if it has met no cover */
} span;

/* The directions in which a wall or a hex's cover stands, and the slope of its top. */
typedef struct silhouette {
    double low, high, slope;
    int units; /* of cover; a solid one has as many as there are layers */
} silhouette;

typedef LIST_OF(span) span_list;
typedef LIST_OF(double) slope_list;
typedef LIST_OF(hexmap_hex) seen_list;

/* The lists that shadowcasting with heights works in, each in order of direction. */
typedef struct horizon_lists {
    span_list horizon; /* up to the current ring; a direction in no span is blocked for good */
    span_list raised;  /* the horizon with the current ring's hexes added */
    LIST_OF(silhouette) screens;    /* of the current ring, by their low ends */
    slope_list layers, next_layers; /* that the spans refer to, and that the next horizon will */
} horizon_lists;

/* Sight's part of a scratch. The two sets are empty between queries. */
typedef struct sight_memory {
    bit_set opaque;         /* the sight's `opaque` hexes */
    bit_set listed;         /* the hexes that earlier viewers of a team saw */
    seen_list seen;         /* the result of the view */
    seen_list earlier_seen; /* the previous view's result, when it is this view's input */
    seen_list own_opaque;   /* the sight's `opaque` hexes, taken round a map that wraps */
    horizon_lists spans;
    LIST_OF(struct slopes) horizons; /* the arrays of horizons.h */
    struct trie_memory *trie;        /* one block, made on first use */
    size_t trie_bytes;
    struct shadow_masks *masks; /* made on first use */
    growing window;             /* the planes of window.h */
} sight_memory;

typedef struct sight_context {
    const hexmap_map *map;
    const hexmap_sight *sight;
    const uint64_t *opaque; /* the words of memory->opaque; NULL if the sight lists no hexes */
    hexmap_scratch *scratch;
    sight_memory *memory;
    size_t work; /* since the interrupt was last polled */
} sight_context;

static inline bool are_valid_heights(int32_t eye, int32_t target)
{
    return eye >= 0 && eye <= HEXMAP_HEIGHT_MAX && target >= 0 && target <= HEXMAP_HEIGHT_MAX &&
           eye + target > 0;
}

/* Checks the sight. If it succeeds, hexmap_sight_end must follow. */
hexmap_status hexmap_sight_begin(sight_context *context, const hexmap_map *map,
                                 const hexmap_sight *sight, hexmap_scratch *scratch);
void hexmap_sight_end(const sight_context *context);

/*
 * Whether one line of fire is clear, for a query that tests many with the same sight. Where the map
 * wraps, that is the line to any of the nearest copies of `to`.
 */
hexmap_status hexmap_sight_is_clear(sight_context *context, hexmap_hex from, hexmap_hex to,
                                    bool *clear);

/* The same on a map that wraps, from the centre of an area to the nearest copies in it. */
hexmap_status hexmap_sight_is_clear_in(sight_context *context, const hexmap_area *area,
                                       hexmap_hex to, bool *clear);

/* Whether cover can block a line. */
static inline bool sight_counts_cover(const sight_context *context)
{
    return context->sight->has_max_cover && context->map->cover_unit > 0;
}

/* How a view counts cover, in the layers of horizons.h. */
typedef struct cover_layers {
    int count;
    int32_t unit; /* what a layer stands for; 0 if there is no cover to count, or too much */
} cover_layers;

static inline cover_layers sight_cover_layers(const sight_context *context)
{
    int32_t unit = context->map->cover_unit;
    if (!sight_counts_cover(context) || context->sight->max_cover / unit >= LAYERS_MAX)
        return (cover_layers){1, 0};
    return (cover_layers){context->sight->max_cover / unit + 1, unit};
}

/* Counts a step of work over so many hexes, and polls the interrupt once there has been enough. */
static inline hexmap_status sight_poll(sight_context *context, size_t hexes)
{
    enum {
        WORK_PER_POLL = 4096
    };
    context->work += hexes + 1;
    if (context->work < WORK_PER_POLL)
        return HEXMAP_OK;
    context->work = 0;
    return scratch_is_interrupted(context->scratch) ? HEXMAP_INTERRUPTED : HEXMAP_OK;
}

/* The end of the list of hexes seen, with room for `count` more; NULL when out of memory. */
static inline hexmap_hex *sight_reserve(const sight_context *context, size_t count)
{
    seen_list *seen = &context->memory->seen;
    return array_reserve(seen, seen->count + count) ? seen->items + seen->count : NULL;
}

/* The bit of a side among a hex's walls, for any hextor that is not negative. */
static inline uint16_t wall_bit(int hextor)
{
    return (uint16_t)(1U << hextor % HEXMAP_HEXTORS);
}

/* A plane with a bit for each side of a hex that has a wall, and on a large map for others too. */
static inline const plane *sight_barrier_plane(const hexmap_map *map)
{
    return map_has_wall_plane(map) ? &map->walls : &map->marks;
}

/* map_barrier_at for a window, which has no table of edges. */
hexmap_id hexmap_window_barrier_at(const hexmap_map *copy, uint32_t index, int hextor);

/* For a side of a hex that has a wall. The height that it gives is the elevation of the top. */
static inline screen wall_screen(const hexmap_map *map, uint32_t index, int hextor)
{
    if (!map->barrier_screens)
        return OPAQUE_SCREEN;
    hexmap_id id = map->only_wall; /* on a large map, looking it up would miss the cache */
    if (id == HEXMAP_NONE)
        id = map->window_on ? hexmap_window_barrier_at(map, index, hextor)
                            : edge_table_get(&map->edges, edge_key(&map->frame, index, hextor));
    screen wall = map->barrier_screens[id];
    if (wall.height != OBSTACLE_OPAQUE) {
        int32_t here = map_cell_at(map, index).elevation;
        int32_t beyond =
            map_cell_at(map, frame_wrapped_neighbor(&map->frame, index, hextor)).elevation;
        wall.height += here > beyond ? here : beyond;
    }
    return wall;
}

/*
 * Whether the hex is in the frame's box or its rim. No line between two hexes of the box goes
 * further. Some hexes of the rim share an index, but none that such a line crosses.
 */
static inline bool is_in_frame_or_rim(const frame *grid, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, grid->box.coords);
    return at.x >= grid->box.column - 1 && at.x <= grid->box.column + grid->box.columns &&
           at.y >= grid->box.row - 1 && at.y <= grid->box.row + grid->box.rows;
}

/* Makes an empty set large enough for the map, and returns its words; NULL when out of memory. */
uint64_t *hexmap_bits_reserve(bit_set *set, const hexmap_map *map);

/* Empties a set that holds no hexes but these. */
void hexmap_bits_clear(uint64_t *bits, const hexmap_map *map, const hexmap_hex *hexes,
                       size_t count);

static inline bool bits_has(const uint64_t *bits, uint32_t index)
{
    return bits[index / 64] >> index % 64 & 1;
}

static inline void bits_add(uint64_t *bits, uint32_t index)
{
    bits[index / 64] |= (uint64_t)1 << index % 64;
}

#endif
