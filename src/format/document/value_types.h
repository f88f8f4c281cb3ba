/*
 * The types that a row of a field table can have, each with the C type of the member that holds it.
 * A new type also needs its JSON Schema, in scripts/write-schema.
 */
#ifndef FORMAT_DOCUMENT_VALUE_TYPES_H
#define FORMAT_DOCUMENT_VALUE_TYPES_H

#include "format/document/field_table.h"

extern const value_type boolean_type;          /* bool */
extern const value_type integer_type;          /* int32_t, within the row's min and max */
extern const value_type optional_integer_type; /* the same, with a bool as the row's count */
extern const value_type real_type;             /* double, within the row's min and max */

/* Each is a const char *, which points into the JSON or the arena. */
extern const value_type text_type;
extern const value_type note_type;   /* the "description" that any object may have */
extern const value_type symbol_type; /* one character */
extern const value_type any_type;    /* any JSON, kept as text */

extern const value_type coords_type;      /* hexmap_coords */
extern const value_type orientation_type; /* hexmap_orientation */
extern const value_type void_type;        /* bool, which is true for "clear" */
extern const value_type coordinate_type;  /* double, within HEXMAP_POINT_MAX of zero */
extern const value_type point_type;       /* hexmap_point */
extern const value_type layout_type;      /* hexmap_layout; in layout.c */
extern const value_type wrap_type;        /* hexmap_wrap; in wrap.c */
extern const value_type join_type;        /* hexmap_join, with a bool as the row's count */
extern const value_type hex_type;         /* hexmap_hex, which must be on the map */
extern const value_type hexes_type;       /* const hexmap_hex *, and a count of at least one */

/* Each is an int32_t. Null is HEXMAP_IMPASSABLE, which a road cannot be. */
extern const value_type terrain_cost_type, barrier_cost_type, road_cost_type;

/* Each is a const hexmap_override *, and a count. */
extern const value_type terrain_costs_type, barrier_costs_type, road_costs_type;

extern const value_type added_cost_type; /* int32_t, as read_added_cost gives it */
extern const value_type road_kind_type;  /* const char *, which is NULL for the default kind */

/* Each is a pointer and a count; in profile_types.c. */
extern const value_type terrain_names_type; /* const char *const * */
extern const value_type transitions_type;   /* const hexmap_transition * */
extern const value_type footprint_type;     /* const hexmap_hex *, which are axial offsets */

/* These have no member. The editor applies them to a draft, so they are only echoed. */
extern const value_type hex_pair_type;
extern const value_type list_type;        /* objects of the row's `items` */
extern const value_type definitions_type; /* name -> an object of the row's `items` */

/* Echoes a list of objects of the row's `items`. */
void echo_list(const echo_context *echo, const field_spec *spec, const field *list);

#endif
