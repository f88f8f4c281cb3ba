/*
 * How a query is declared. The code that reads its parameters, and its routes, metrics, OpenAPI
 * description and form in the explorer, are all driven by this one declaration.
 */
#ifndef QUERY_COMMON_DECLARATION_H
#define QUERY_COMMON_DECLARATION_H

#include "query/common/job.h"
#include "json/field.h"

typedef enum parameter_type {
    PARAMETER_HEX,
    PARAMETER_HEXES,
    PARAMETER_POINTS,
    PARAMETER_POINT3,
    PARAMETER_PLACE, /* a hex or a point; it is left as JSON for the query to read */
    PARAMETER_RECT,
    PARAMETER_INTEGER,
    PARAMETER_CONE_FACING, /* a hextor, or halfway between two */
    PARAMETER_REAL,
    PARAMETER_BOOLEAN,
    PARAMETER_CHOICE,
    PARAMETER_COORDS,
    PARAMETER_LAYOUT,
    PARAMETER_HEXTORS,
    PARAMETER_PROFILE,
    PARAMETER_EXTRA,
    PARAMETER_SIGHT,
    PARAMETER_ROAD
} parameter_type;

/* A setting that caps an integer. */
typedef struct parameter_limit {
    const char *setting;
    size_t offset; /* in query_limits */
} parameter_limit;

static inline int64_t limit_value(const query_limits *limits, parameter_limit limit)
{
    int64_t most;
    memcpy(&most, (const char *)limits + limit.offset, sizeof most);
    return most;
}

#define LIMITED_BY(member, setting) .limit = {setting, offsetof(query_limits, member)}

typedef struct parameter {
    const char *name; /* NULL marks a gap in a query's table */
    parameter_type type;
    const char *summary;
    bool required;
    bool on_map;                /* if the query has a map, these hexes must be on it */
    bool as_given;              /* these hexes are not taken round a map that wraps */
    bool or_list;               /* an integer or a cone's facing may also be a list of them */
    int64_t min, max, multiple; /* of an integer; `max` is 0 for none */
    parameter_limit limit;
    const char *const *choices; /* ends with NULL */
} parameter;

/* A member of a reply. */
typedef struct reply_member {
    const char *name;
    const char *type; /* a JSON Schema type, such as "integer", or a named shape, such as "Hex" */
    const char *summary;
    int depth;     /* 1 for a list of them, 2 for a list of lists */
    bool nullable; /* whether the innermost values can be null */
    bool optional;
} reply_member;

/* A parameter's value. All zero if it was not given. */
typedef struct argument {
    bool given;
    bool is_list; /* whether a parameter with `or_list` is one, in `integers` or `reals` */
    size_t count; /* of a list */
    union {
        hexmap_rect rect;
        hexmap_hex hex;
        hexmap_hex *hexes;
        hexmap_point *points;
        hexmap_point3 point3;
        json_node *place;
        int64_t integer;
        double real;
        int32_t *integers;
        double *reals;
        bool boolean;
        int choice;
        hexmap_coords coords;
        int *hextors;
        const hexmap_profile *profile;
        hexmap_extra *extra;
        hexmap_sight *sight; /* NULL for false */
        const hexmap_road *road;
    };
} argument;

enum {
    PARAMETERS_MAX = 17,
    REPLY_MEMBERS_MAX = 10
};

typedef struct query query;

/* One query being answered. */
typedef struct query_call {
    query_job *job;
    const query *asked;
    const hexmap_map *map;
    bool wraps; /* there is a map, and it wraps */
    writer *out;
    hexmap_coords coords;
    hexmap_layout layout;
    bool frees_scratch;          /* after the reply, since no quota counts what a scratch keeps */
    argument in[PARAMETERS_MAX]; /* at the same indices as the declared parameters */
} query_call;

struct query {
    const char *name;
    const char *summary;
    bool needs_map;
    parameter parameters[PARAMETERS_MAX];
    reply_member reply[REPLY_MEMBERS_MAX]; /* ends at the first with no name */
    const char *example;                   /* parameters that work on the demo map, as JSON */

    /* Writes the reply's members into an open object, or fails with the job's problem set. */
    bool (*answer)(query_call *call);
};

/* Every query takes these as well. */
enum {
    COMMON_COORDS,
    COMMON_LAYOUT,
    COMMON_COUNT
};
extern const parameter common_parameters[COMMON_COUNT];

#endif
