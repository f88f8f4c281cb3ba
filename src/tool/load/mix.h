/* The kinds of query that a load test asks, and how often. */
#ifndef TOOL_LOAD_MIX_H
#define TOOL_LOAD_MIX_H

#include "tool/load/survey.h"

enum {
    KIND_COUNT = 17
};

typedef struct query_kind {
    const char *name;
    const char *query;
    json_t *(*invent)(survey *land, const region *part, hexmap_hex unit); /* its parameters */
    uint32_t game, web; /* weights in the presets */
} query_kind;

extern const query_kind query_kinds[KIND_COUNT];

typedef struct mix {
    uint32_t weights[KIND_COUNT];
    uint32_t total;
    bool prefers_get;
} mix;

/* "game", "web", or weights such as "path=3,view=1". Anything else is a usage error. */
mix mix_parse(const char *text);

/* The index of the kind that lies this far, from 0 to below 1, through the weights. */
size_t mix_kind_at(const mix *shares, double fraction);

#endif
