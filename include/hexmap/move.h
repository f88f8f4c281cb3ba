/*
 * Movement: where a unit can go, by which way, and whether a move is legal.
 *
 * The queries share one rule for a step's cost, so they always agree. Each gives
 * HEXMAP_OFF_MAP if a `from` or `to` is not on the map, HEXMAP_BAD_VALUE for a negative `budget` or
 * `within` or another value out of range, HEXMAP_UNKNOWN_NAME if a profile names what the map
 * lacks, and HEXMAP_TOO_LARGE as soon as the result passes `max_hexes`. A result's lists are stored
 * in the scratch: see hexmap/scratch.h.
 *
 * On a map that wraps, a request may name any copy of a hex, and results name the map's own.
 */
#ifndef HEXMAP_MOVE_H
#define HEXMAP_MOVE_H

#include <hexmap/map.h>
#include <hexmap/scratch.h>
#include <hexmap/sight.h>

HEXMAP_BEGIN_DECLS

/* A sum of step costs. No move on any map costs as much as 2^54. */
typedef int64_t hexmap_cost;
#define HEXMAP_NO_BUDGET INT64_MAX

#define HEXMAP_EXTRA_MAX 1024 /* entries in a mover's `extra` */
#define HEXMAP_PER_TURN_MAX 1000000

/* A cost that is added to each step into one of some hexes. The hexes need not be on the map. */
typedef struct hexmap_extra {
    const hexmap_hex *hexes;
    size_t hex_count;
    bool has_from; /* whether it applies only to steps that leave one of `from` */
    const hexmap_hex *from;
    size_t from_count;
    int32_t cost; /* 0 to HEXMAP_COST_MAX, or HEXMAP_IMPASSABLE */
} hexmap_extra;

/* When a step that costs more than the points left is allowed. It then takes all that is left. */
typedef enum hexmap_overdraw {
    HEXMAP_OVERDRAW_NEVER,
    HEXMAP_OVERDRAW_FIRST, /* if the unit has all of `per_turn` left */
    HEXMAP_OVERDRAW_ANY,   /* if it has any point left */
    HEXMAP_OVERDRAW_COUNT
} hexmap_overdraw;

/* A mover's lists, looked up in a map once for many queries. See hexmap_prepare_lists. */
typedef struct hexmap_prepared_lists hexmap_prepared_lists;

/* The unit that moves, and what is in its way. The lists do not apply where a move starts. */
typedef struct hexmap_mover {
    /* One of the map's, or the caller's own. NULL means the map's "default", if it has one. */
    const hexmap_profile *profile;

    /* These may name hexes that are not on the map. */
    const hexmap_hex *blocked; /* cannot be entered */
    size_t blocked_count;
    const hexmap_hex *no_stop; /* can be crossed, but no move ends there */
    size_t no_stop_count;
    const hexmap_hex *must_stop; /* entering ends the move, or with `per_turn` the turn */
    size_t must_stop_count;
    HEXMAP_ALIGNED const hexmap_extra *extra; /* all that match add up, on roads too */
    HEXMAP_ALIGNED size_t extra_count;

    /*
     * With `per_turn`, the unit may wait for the next turn wherever a move may end, and a cost
     * counts every point that has gone by, spent or lost. Without it, the other two must be 0.
     */
    HEXMAP_ALIGNED int32_t per_turn; /* the points of each turn: up to HEXMAP_PER_TURN_MAX, or 0 */
    HEXMAP_ALIGNED int32_t left;     /* those that it has now: 0 to `per_turn`. Set it with that */
    HEXMAP_ALIGNED hexmap_overdraw overdraw;

    /* A profile with `rotate_cost` needs a facing, except in hexmap_check_path. */
    HEXMAP_ALIGNED bool has_facing;
    HEXMAP_ALIGNED int facing; /* a hextor */

    /*
     * Turns, a facing or a footprint need memory for each state that the search reaches. If those
     * take more bytes than this, the query gives HEXMAP_NO_MEMORY. 0 sets no limit.
     */
    HEXMAP_ALIGNED size_t max_state_bytes;
    HEXMAP_ALIGNED const hexmap_prepared_lists *prepared; /* may be NULL; it only saves time */
    HEXMAP_ALIGNED uint64_t reserved[7];
} hexmap_mover;

/*
 * Looks up a mover's `blocked`, `no_stop`, `must_stop` and `extra`, for any mover's `prepared`. A
 * query on this map then skips that work for each of its lists that is the very same array, of the
 * same length, and reads its other lists as usual. The map and those arrays must stay as they are
 * until `prepared` is freed. Any number of threads may use it at once. It is NULL after a failure.
 */
HEXMAP_API hexmap_status hexmap_prepare_lists(const hexmap_map *map, const hexmap_mover *mover,
                                              hexmap_prepared_lists **prepared);

/* Takes NULL too. */
HEXMAP_API void hexmap_prepared_lists_free(hexmap_prepared_lists *prepared);

/*
 * A request's goal is its `to`, `within`, `min_within` and `sight`. A move meets it if, for some
 * one hex of `to`, the end's range to that hex is from `min_within` to `within` and, unless `sight`
 * is NULL, the line of fire from the end to it is clear. `min_within` must be from 0 to `within`.
 *
 * `end_facings` has the bit 1 << hextor for each facing in which the move may end, or is 0 for all.
 *
 * A result's `turns` is NULL without `per_turn`. It tells in which turn each hex is reached, 0
 * being this one. Its `facings` is NULL unless the profile has a `rotate_cost`.
 */

/* Start each request from its defaults function, which sets no limits and leaves lists empty. */
typedef struct hexmap_reach_request {
    hexmap_hex from;
    hexmap_cost budget;
    hexmap_mover mover;
    size_t max_hexes;
    HEXMAP_ALIGNED unsigned end_facings;
    HEXMAP_ALIGNED bool has_goal; /* whether to list only the ends that meet the goal */
    HEXMAP_ALIGNED const hexmap_hex *to;
    HEXMAP_ALIGNED size_t to_count;
    HEXMAP_ALIGNED int32_t within;
    HEXMAP_ALIGNED int32_t min_within;
    HEXMAP_ALIGNED const hexmap_sight *sight;

    /*
     * Unless it is NULL, `sources` replaces `from`. The result then merges the reach from each of
     * them, at the least cost. The lists spare each only where it starts itself.
     */
    HEXMAP_ALIGNED const hexmap_hex *sources;
    HEXMAP_ALIGNED size_t source_count;           /* at most INT32_MAX */
    HEXMAP_ALIGNED const int32_t *source_facings; /* beside `sources`, or NULL for the mover's */
    HEXMAP_ALIGNED bool lists_fringe;             /* the fringe counts towards `max_hexes` */
    HEXMAP_ALIGNED uint64_t reserved[5];
} hexmap_reach_request;

/*
 * The hexes where a move can end, `from` included, and their costs. The cheapest come first. A hex
 * is listed once for each facing in which a move can end there.
 */
typedef struct hexmap_reach_result {
    size_t count;
    const hexmap_hex *hexes;
    const hexmap_cost *costs;
    HEXMAP_ALIGNED const int64_t *turns;
    HEXMAP_ALIGNED const int *facings;

    /* If the request has `sources`: for each hex, the index of the first that has that cost. */
    HEXMAP_ALIGNED const int32_t *sources;

    /* With `lists_fringe`: the map's hexes that are beside a listed hex and are not listed. */
    HEXMAP_ALIGNED const hexmap_hex *fringe;
    HEXMAP_ALIGNED size_t fringe_count;
    HEXMAP_ALIGNED uint64_t reserved[2];
} hexmap_reach_result;

typedef struct hexmap_path_request {
    hexmap_hex from;
    const hexmap_hex *to; /* the goals, of which any one will do; may be empty */
    size_t to_count;
    int32_t within; /* how many steps from a `to` the move may end */
    hexmap_cost budget;
    hexmap_mover mover;
    size_t max_hexes;
    HEXMAP_ALIGNED int32_t min_within;
    HEXMAP_ALIGNED const hexmap_sight *sight;
    HEXMAP_ALIGNED unsigned end_facings;
    HEXMAP_ALIGNED bool closest; /* failing the goal, give a move that ends nearest to a `to` */
    HEXMAP_ALIGNED uint64_t reserved[8];
} hexmap_path_request;

/*
 * A cheapest move, chosen to stay near the straight line. All zero if there is no move. A move that
 * `closest` gives has a `count`, though `found` is false. A hex is repeated for each rotation
 * there.
 */
typedef struct hexmap_path_result {
    bool found;
    hexmap_cost cost;
    size_t count;
    const hexmap_hex *hexes;  /* starting with `from` */
    const hexmap_cost *costs; /* the running total, starting with 0 */
    HEXMAP_ALIGNED const int64_t *turns;
    HEXMAP_ALIGNED const int *facings;
    HEXMAP_ALIGNED uint64_t reserved[3];
} hexmap_path_result;

typedef struct hexmap_check_path_request {
    const hexmap_hex *hexes; /* at least one, else HEXMAP_BAD_VALUE */
    size_t hex_count;
    hexmap_cost budget;
    hexmap_mover mover;
    HEXMAP_ALIGNED const int *facings; /* beside `hexes`; needed if the profile has `rotate_cost` */
    HEXMAP_ALIGNED uint64_t reserved[5];
} hexmap_check_path_request;

/* Why a move is not legal. */
typedef enum hexmap_reason {
    HEXMAP_REASON_NONE,
    HEXMAP_REASON_OFF_MAP,
    HEXMAP_REASON_NOT_ADJACENT,
    HEXMAP_REASON_IMPASSABLE,
    HEXMAP_REASON_BLOCKED,
    HEXMAP_REASON_MUST_STOP, /* given at the hex after the one that ends the move */
    HEXMAP_REASON_NO_STOP,
    HEXMAP_REASON_OVER_BUDGET,
    HEXMAP_REASON_FACING, /* ranks right after HEXMAP_REASON_NOT_ADJACENT */
    HEXMAP_REASON_COUNT
} hexmap_reason;

typedef struct hexmap_check_path_result {
    bool valid;
    hexmap_cost cost;     /* set if the move is valid */
    size_t failed_at;     /* otherwise, the index of the first hex that fails */
    hexmap_reason reason; /* the first reason, in the enum's order, why it fails */

    /*
     * The running totals of a valid move. If it fails, they are those of the move cut at `stop_at`,
     * the last index before `failed_at` where it may end. If there is no such index, `count` is 0.
     */
    HEXMAP_ALIGNED size_t count;
    HEXMAP_ALIGNED const hexmap_cost *costs;
    HEXMAP_ALIGNED const int64_t *turns;
    HEXMAP_ALIGNED size_t stop_at;
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_check_path_result;

/* A mover with `per_turn`, `rotate_cost` or a `footprint` gives HEXMAP_BAD_VALUE. */
typedef struct hexmap_flow_request {
    const hexmap_hex *to;
    size_t to_count;
    int32_t within;
    hexmap_cost budget;
    const hexmap_hex *from; /* hexes to list even if they cannot be stood on */
    size_t from_count;
    HEXMAP_EXTENSION union {
        hexmap_mover mover;
        struct { /* shorter names for the mover's first three fields */
            const hexmap_profile *profile;
            const hexmap_hex *blocked;
            size_t blocked_count;
            /* An initialiser that uses these names zeroes the rest of the mover through this. */
            unsigned char rest_of_mover[sizeof(hexmap_mover) - offsetof(hexmap_mover, no_stop)];
        };
    };
    size_t max_hexes;
    HEXMAP_ALIGNED int32_t min_within;
    HEXMAP_ALIGNED const hexmap_sight *sight;
    HEXMAP_ALIGNED uint64_t reserved[6];
} hexmap_flow_request;

/* A flow field: the hexes that have a path to a goal, with its cost. The cheapest come first. */
typedef struct hexmap_flow_result {
    size_t count;
    const hexmap_hex *hexes;
    const hexmap_cost *costs;
    const hexmap_hex *next; /* where to step; at a goal, whose cost is 0, the hex itself */
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_flow_result;

/* Each `to` is a goal of its own. A unit is spared from the mover's lists only at its own start. */
typedef struct hexmap_cost_table_request {
    const hexmap_hex *from;
    size_t from_count;
    const int *facings; /* beside `from`, or NULL to give every unit the mover's facing */
    const hexmap_hex *to;
    size_t to_count;
    int32_t within, min_within;
    const hexmap_sight *sight;
    unsigned end_facings;
    HEXMAP_ALIGNED hexmap_cost budget;
    hexmap_mover mover;
    size_t max_cells; /* a larger table gives HEXMAP_TOO_LARGE at once */
    HEXMAP_ALIGNED uint64_t reserved[8];
} hexmap_cost_table_request;

#define HEXMAP_NO_PATH (-1)

/* A table without states is faster with this much memory, but makes do with `max_state_bytes`. */
#define HEXMAP_COST_TABLE_SPARE_BYTES (20 << 20)

/* The cost of the path from `from[i]` to `to[j]`, or HEXMAP_NO_PATH, is at i * to_count + j. */
typedef struct hexmap_cost_table_result {
    size_t count;
    const hexmap_cost *costs;
    HEXMAP_ALIGNED uint64_t reserved[6];
} hexmap_cost_table_result;

#define HEXMAP_NO_REGION (-1)

/*
 * Two hexes are in one region if a unit of one hex can go from each to the other. Of the mover,
 * only the profile, `blocked` and `extra` bear on that, and `max_state_bytes` limits the search.
 */
typedef struct hexmap_regions_request {
    const hexmap_hex *hexes; /* those to report on */
    size_t hex_count;
    hexmap_mover mover;
    HEXMAP_ALIGNED uint64_t reserved[8];
} hexmap_regions_request;

/* Regions are numbered from 0, as they first appear among the request's hexes. */
typedef struct hexmap_regions_result {
    const int32_t *regions; /* HEXMAP_NO_REGION if a hex is blocked, impassable or off the map */
    size_t region_count;
    const size_t *sizes; /* by region: its hexes on the whole map */
    HEXMAP_ALIGNED uint64_t reserved[4];
} hexmap_regions_result;

HEXMAP_API hexmap_reach_request hexmap_reach_defaults(void);
HEXMAP_API hexmap_path_request hexmap_path_defaults(void);
HEXMAP_API hexmap_check_path_request hexmap_check_path_defaults(void);
HEXMAP_API hexmap_flow_request hexmap_flow_defaults(void);
HEXMAP_API hexmap_cost_table_request hexmap_cost_table_defaults(void);

HEXMAP_API hexmap_status hexmap_reach(const hexmap_map *map, const hexmap_reach_request *request,
                                      hexmap_scratch *scratch, hexmap_reach_result *result);

/* If no move exists, it still gives HEXMAP_OK, and `found` is false. */
HEXMAP_API hexmap_status hexmap_path(const hexmap_map *map, const hexmap_path_request *request,
                                     hexmap_scratch *scratch, hexmap_path_result *result);

/* An illegal move, even one that leaves the map, gives HEXMAP_OK, and `valid` is false. */
HEXMAP_API hexmap_status hexmap_check_path(const hexmap_map *map,
                                           const hexmap_check_path_request *request,
                                           hexmap_scratch *scratch,
                                           hexmap_check_path_result *result);

HEXMAP_API hexmap_status hexmap_flow(const hexmap_map *map, const hexmap_flow_request *request,
                                     hexmap_scratch *scratch, hexmap_flow_result *result);

HEXMAP_API hexmap_status hexmap_cost_table(const hexmap_map *map,
                                           const hexmap_cost_table_request *request,
                                           hexmap_scratch *scratch,
                                           hexmap_cost_table_result *result);

/* Its request has no defaults function, and starts zeroed. */
HEXMAP_API hexmap_status hexmap_regions(const hexmap_map *map,
                                        const hexmap_regions_request *request,
                                        hexmap_scratch *scratch, hexmap_regions_result *result);

/* "off_map", "not_adjacent" and so on. NULL for HEXMAP_REASON_NONE or an unknown reason. */
HEXMAP_API const char *hexmap_reason_name(hexmap_reason reason);

/*
 * An index holds the costs to and from a few landmark hexes, for the ALT heuristic. It makes
 * hexmap_path faster, and never changes an answer. A map can have one for each of its profiles, and
 * one for moving with no profile. A map made from another shares the other's indexes, which are
 * repaired if a few steps have become cheaper.
 */

/*
 * A meter counts the bytes that indexes keep alive, each index once however many maps share it, and
 * evicts idle ones on request. Any thread may use it.
 */
typedef struct hexmap_index_meter hexmap_index_meter;

/* NULL when out of memory. It may be released before the maps whose indexes it counts. */
HEXMAP_API hexmap_index_meter *hexmap_index_meter_new(void);
HEXMAP_API void hexmap_index_meter_release(hexmap_index_meter *meter);
HEXMAP_API size_t hexmap_index_meter_bytes(const hexmap_index_meter *meter);

/*
 * Sets the meter's clock, in any unit, and only forward. A path stamps its index with that time
 * if the stamp differs, so a coarse clock costs least.
 */
HEXMAP_API void hexmap_index_meter_set_time(hexmap_index_meter *meter, uint64_t now);

/*
 * Evicts indexes that no path has used for `idle_time`, least recently used first, until the meter
 * counts at most `max_bytes`. If evicting them all would not be enough, it evicts none and returns
 * false. Each eviction doubles how long that map's later indexes must be idle, up to 32 times
 * `idle_time`. Other threads may be searching and editing meanwhile: an index that is in use stays.
 */
HEXMAP_API bool hexmap_index_meter_evict(hexmap_index_meter *meter, size_t max_bytes,
                                         uint64_t idle_time);

/*
 * Whether paths with this profile (as in hexmap_mover) lack an index that they could use. If so,
 * `id` is the profile to build it for: one of the map's, or HEXMAP_NONE. Cheap enough to ask after
 * every path.
 */
HEXMAP_API bool hexmap_index_is_wanted(const hexmap_map *map, const hexmap_profile *profile,
                                       hexmap_id *id);

/*
 * Whether an index for that `id` is likely to repay its cost, because paths without one have
 * together searched the map several times over. An edited map inherits that count, unless the edit
 * made it lose an index. A build resets the count, so an evicted index is not due again at once.
 */
HEXMAP_API bool hexmap_index_is_due(const hexmap_map *map, hexmap_id id);

/* The bytes of a full index of this map, and of the smallest that is of any use. */
HEXMAP_API size_t hexmap_index_size(const hexmap_map *map);
HEXMAP_API size_t hexmap_index_least_size(const hexmap_map *map);

/*
 * The bytes that a meter counts for an index beyond its size. It is mostly the map itself, which an
 * index keeps alive for as long as any map that was made from it has the index.
 */
HEXMAP_API size_t hexmap_index_overhead(const hexmap_map *map);

/*
 * Builds the best index that fits `max_bytes` and attaches it to the map, which other threads may
 * be querying. Does nothing if the map has that index. Gives HEXMAP_TOO_LARGE at once if none fits.
 * The scratch supplies the interrupt function and working memory. `meter` may be NULL.
 */
HEXMAP_API hexmap_status hexmap_index_build(const hexmap_map *map, hexmap_id profile,
                                            size_t max_bytes, hexmap_index_meter *meter,
                                            hexmap_scratch *scratch);

/* The bytes of this map's indexes, those that it shares included. */
HEXMAP_API size_t hexmap_map_index_bytes(const hexmap_map *map);

HEXMAP_END_DECLS

#endif
