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

/* clang-format off */
#define SETTING_LIMIT(member, setting) {setting, offsetof(query_limits, member)}
/* clang-format on */
#define VIEW_RADIUS_LIMIT SETTING_LIMIT(view_radius, "max-view-radius")

typedef struct parameter {
    const char *name; /* NULL marks a gap in a query's table */
    parameter_type type;
    const char *summary;
    bool required;
    bool on_map;                /* if the query has a map, these hexes must be on it */
    bool as_given;              /* these hexes are not taken round a map that wraps */
    bool or_list;               /* a hex, integer or cone's facing may also be a list */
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

/* A parameter's value. All zero if it was not given. A batch's queries may share its lists. */
typedef struct argument {
    bool given;
    bool is_list; /* whether one with `or_list` is a list: `hexes`, `integers` or `reals` */
    size_t count; /* of a list */
    union {
        hexmap_rect rect;
        hexmap_hex hex;
        const hexmap_hex *hexes;
        const hexmap_point *points;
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

/* A bit for each index among a query's parameters, with the common ones after PARAMETERS_MAX. */
typedef uint32_t parameter_set;

/* All but the common ones. */
#define OWN_PARAMETERS (parameter_bit(PARAMETERS_MAX) - 1)

static inline parameter_set parameter_bit(int index)
{
    return (parameter_set)1 << index;
}

/* Removes the lowest index from a set that is not empty, and returns it. */
static inline int take_parameter(parameter_set *set)
{
    int index = __builtin_ctz(*set);
    *set &= *set - 1;
    return index;
}

/* The lists of a mover that a batch's queries have taken from its defaults. It starts zeroed. */
typedef struct shared_lists {
    hexmap_mover mover;
    hexmap_prepared_lists *prepared;
} shared_lists;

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
    bool has_poses;              /* set by read_mover: the profile may have a facing or a body */
    parameter_set defaulted;     /* those that a batch's defaults gave */
    shared_lists *shared;        /* NULL outside a batch */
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

/* For the short names of queries and parameters, this is faster than a call of strcmp. */
static inline bool is_same_name(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (*a == '\0')
            return true;
    return false;
}

/* Every query takes these as well. */
enum {
    COMMON_COORDS,
    COMMON_LAYOUT,
    COMMON_COUNT
};
extern const parameter common_parameters[COMMON_COUNT];

#endif
