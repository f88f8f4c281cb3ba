/* Generates maps, for demos and load tests. The same options give the same map on every machine. */
#ifndef GENERATE_GENERATE_H
#define GENERATE_GENERATE_H

#include <hexmap.h>

/* Start from generate_defaults. */
typedef struct generate_options {
    uint64_t seed;
    hexmap_settings settings; /* a wrap must fit the shape */
    hexmap_shape shape;       /* a rectangle starts at [0, 0]; the others are centred on it */
    int32_t water;            /* roughly the percentage of the map that is sea: 0 to 100 */
    bool island;              /* whether the land sinks towards the rim */

    /* Called with the part that is done, from 0 to 1. May be NULL. */
    void (*progress)(double fraction);
} generate_options;

generate_options generate_defaults(void);

/* HEXMAP_TOO_LARGE, at once, if the shape's box passes HEXMAP_BOX_MAX. */
hexmap_status generate_map(const generate_options *options, hexmap_map **map);

/* A small island, 48 by 36 in odd-r, that shows every feature. NULL when out of memory. */
hexmap_map *generate_demo(void);

typedef struct built_in_map {
    const char *name;
    hexmap_map *(*make)(void); /* NULL when out of memory */
} built_in_map;

enum {
    DEMO_COMPANIONS = 2
};

/* The maps that are served beside the demo. */
extern const built_in_map demo_companions[DEMO_COMPANIONS];

#endif
