/*
 * Movement: where a unit can go, by which way, and whether a move is legal.
 *
 * The four queries share one rule for a step's cost, so they always agree. Each gives
 * HEXMAP_OFF_MAP if a `from` or `to` is not on the map, HEXMAP_BAD_VALUE for a negative `budget` or
 * `within` or a profile's value out of range, HEXMAP_UNKNOWN_NAME if a profile names what the map
 * lacks, and HEXMAP_TOO_LARGE as soon as the result passes `max_hexes`. A result's lists live in
 * the scratch, until its next use.
 */
#ifndef HEXMAP_MOVE_H
#define HEXMAP_MOVE_H

#include <hexmap/map.h>
#include <hexmap/scratch.h>

HEXMAP_BEGIN_DECLS

/* A sum of step costs. No move on any map costs as much as 2^54. */
typedef int64_t hexmap_cost;
#define HEXMAP_NO_BUDGET INT64_MAX

/* Who moves, and what is in the way. The lists never apply where a move starts. */
typedef struct hexmap_mover {
    /* One of the map's, or the caller's own. NULL is the map's "default", if it has one. */
    const hexmap_profile *profile;

    /* These may name hexes that are not on the map. */
    const hexmap_hex *blocked; /* cannot be entered */
    size_t blocked_count;
    const hexmap_hex *no_stop; /* can be crossed, but no move ends there */
    size_t no_stop_count;
    const hexmap_hex *must_stop; /* entering ends the move */
    size_t must_stop_count;
} hexmap_mover;

/* Start each request from its defaults function: no budget, no cap, empty lists. */
typedef struct hexmap_reach_request {
    hexmap_hex from;
    hexmap_cost budget;
    hexmap_mover mover;
    size_t max_hexes;
} hexmap_reach_request;

/* Where a move can end, `from` included: cheapest first. */
typedef struct hexmap_reach_result {
    size_t count;
    const hexmap_hex *hexes;
    const hexmap_cost *costs;
} hexmap_reach_result;

typedef struct hexmap_path_request {
    hexmap_hex from;
    const hexmap_hex *to; /* any one will do; with none, nothing is found */
    size_t to_count;
    int32_t within; /* how many steps from a `to` the move may end */
    hexmap_cost budget;
    hexmap_mover mover;
    size_t max_hexes;
} hexmap_path_request;

/* Of the cheapest moves, one that hugs the straight line. All zero if there is none. */
typedef struct hexmap_path_result {
    bool found;
    hexmap_cost cost;
    size_t count;
    const hexmap_hex *hexes;  /* starting with `from` */
    const hexmap_cost *costs; /* the running total, starting with 0 */
} hexmap_path_result;

typedef struct hexmap_check_path_request {
    const hexmap_hex *hexes; /* at least one, else HEXMAP_BAD_VALUE */
    size_t hex_count;
    hexmap_cost budget;
    hexmap_mover mover;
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
    HEXMAP_REASON_COUNT
} hexmap_reason;

typedef struct hexmap_check_path_result {
    bool valid;
    hexmap_cost cost;     /* if valid */
    size_t failed_at;     /* if not: the first index that fails */
    hexmap_reason reason; /* and the first reason, in the order above, that holds there */
} hexmap_check_path_result;

typedef struct hexmap_flow_request {
    const hexmap_hex *to;
    size_t to_count;
    int32_t within;
    hexmap_cost budget;
    const hexmap_hex *from; /* hexes to list even if they cannot be stood on */
    size_t from_count;
    const hexmap_profile *profile; /* these two as in hexmap_mover */
    const hexmap_hex *blocked;
    size_t blocked_count;
    size_t max_hexes;
} hexmap_flow_request;

/* The hexes that have a path to a goal, and its cost: cheapest first. */
typedef struct hexmap_flow_result {
    size_t count;
    const hexmap_hex *hexes;
    const hexmap_cost *costs;
    const hexmap_hex *next; /* where to step; at a goal, whose cost is 0, the hex itself */
} hexmap_flow_result;

HEXMAP_API hexmap_reach_request hexmap_reach_defaults(void);
HEXMAP_API hexmap_path_request hexmap_path_defaults(void);
HEXMAP_API hexmap_check_path_request hexmap_check_path_defaults(void);
HEXMAP_API hexmap_flow_request hexmap_flow_defaults(void);

HEXMAP_API hexmap_status hexmap_reach(const hexmap_map *map, const hexmap_reach_request *request,
                                      hexmap_scratch *scratch, hexmap_reach_result *result);

/* That no move exists is an answer, not a failure. */
HEXMAP_API hexmap_status hexmap_path(const hexmap_map *map, const hexmap_path_request *request,
                                     hexmap_scratch *scratch, hexmap_path_result *result);

/* So is an illegal move, even one that leaves the map. */
HEXMAP_API hexmap_status hexmap_check_path(const hexmap_map *map,
                                           const hexmap_check_path_request *request,
                                           hexmap_scratch *scratch,
                                           hexmap_check_path_result *result);

HEXMAP_API hexmap_status hexmap_flow(const hexmap_map *map, const hexmap_flow_request *request,
                                     hexmap_scratch *scratch, hexmap_flow_result *result);

/* "off_map", "not_adjacent" and so on; NULL for HEXMAP_REASON_NONE, or if there is no such reason.
 */
HEXMAP_API const char *hexmap_reason_name(hexmap_reason reason);

/*
 * Indexes make hexmap_path faster, and never change an answer. A map can have one for each of its
 * profiles, and one for moving with no profile. A map made from another shares the other's indexes
 * as long as no step has become cheaper.
 */

/*
 * Counts the bytes that indexes keep alive, each index once however many maps share it, and evicts
 * idle ones on request. Any thread may use it.
 */
typedef struct hexmap_index_meter hexmap_index_meter;

/* NULL when out of memory. It may be released before the maps whose indexes it counts. */
HEXMAP_API hexmap_index_meter *hexmap_index_meter_new(void);
HEXMAP_API void hexmap_index_meter_release(hexmap_index_meter *meter);
HEXMAP_API size_t hexmap_index_meter_bytes(const hexmap_index_meter *meter);

/*
 * Moves the meter's clock forward, in any unit. A path marks its index with that time, so a coarse
 * clock costs least.
 */
HEXMAP_API void hexmap_index_meter_set_time(hexmap_index_meter *meter, uint64_t now);

/*
 * Evicts indexes that no path has used for `idle_time`, least recently used first, until the meter
 * counts at most `max_bytes`. Returns whether it does, and evicts none if all would be too few.
 * Each eviction doubles the idle time of that map's later indexes, up to 32 times. Other threads
 * may be searching and editing meanwhile: an index that is in use stays.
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
 * Whether an index for that `id` is likely to repay its cost: paths that had none have searched the
 * map several times over. An edited map carries on the count, unless the edit cost it an index.
 * A build starts the count again, so an evicted index has to be earned anew.
 */
HEXMAP_API bool hexmap_index_is_due(const hexmap_map *map, hexmap_id id);

/* The bytes of a full index of this map, and of the smallest that is of any use. */
HEXMAP_API size_t hexmap_index_size(const hexmap_map *map);
HEXMAP_API size_t hexmap_index_least_size(const hexmap_map *map);

/*
 * What a meter counts for an index on top of that. It is mostly the map itself, which an index
 * keeps alive for as long as any map that was made from it has the index.
 */
HEXMAP_API size_t hexmap_index_overhead(const hexmap_map *map);

/*
 * Builds the best index that fits `max_bytes` and attaches it to the map, which other threads may
 * be querying. Does nothing if the map has that index. HEXMAP_TOO_LARGE, at once, if none fits.
 * The scratch gives the interrupt and working memory. `meter` may be NULL.
 */
HEXMAP_API hexmap_status hexmap_index_build(const hexmap_map *map, hexmap_id profile,
                                            size_t max_bytes, hexmap_index_meter *meter,
                                            hexmap_scratch *scratch);

/* The bytes of this map's indexes, those that it shares included. */
HEXMAP_API size_t hexmap_map_index_bytes(const hexmap_map *map);

HEXMAP_END_DECLS

#endif
