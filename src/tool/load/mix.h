/* The kinds of query that a load test asks, and how often. */
#ifndef TOOL_LOAD_MIX_H
#define TOOL_LOAD_MIX_H

#include "tool/load/armies.h"

enum {
    KIND_COUNT = 17
};

/* What it takes to make one random query, about a unit that stands in a region of the sample. */
typedef struct query_maker {
    parameter_writer *out;
    map_sample *sample;
    const hex_list *region;
    hexmap_hex unit;
    const armies *sides; /* if not NULL, the unit is one of the friends; the caller writes them */
} query_maker;

typedef struct query_kind {
    const char *name;
    const char *query;
    void (*make_parameters)(const query_maker *maker);
    uint32_t game, web; /* its weights in the two preset mixes */
    bool moves;         /* whether it takes the lists of other units */
} query_kind;

extern const query_kind query_kinds[KIND_COUNT];

typedef struct mix {
    uint32_t weights[KIND_COUNT];
    uint32_t total;
    bool prefers_get;
    bool has_armies; /* whether each move comes with the lists of two whole sides */
} mix;

/* Takes "game", "web", or weights such as "path=3,view=1". Anything else is a usage error. */
mix mix_parse(const char *text);

/* Divides [0, 1) among the kinds by weight, and gives the index of the kind at `fraction`. */
size_t mix_kind_at(const mix *shares, double fraction);

#endif
