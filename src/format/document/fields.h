/* The tables of fields, one for each kind of object in a document or a patch. */
#ifndef FORMAT_DOCUMENT_FIELDS_H
#define FORMAT_DOCUMENT_FIELDS_H

#include "format/document/field_table.h"

/* The bounds of a PUT's `ttl`: a millisecond, and a hundred years. */
#define TTL_SECONDS_MIN 0.001
#define TTL_SECONDS_MAX 3155760000.0

/* A document's record is its hexmap_settings. */
extern const field_table document_table, layout_table, profile_table, transition_table;

/* These have no record. */
extern const field_table patch_table, cell_table, edge_table;

/* A definition is one of a map's named things: a terrain, barrier, road, marker or profile. */
typedef struct definition_kind {
    const char *one;
    const char *many; /* also the kind's key in a document */
    const field_table *table;
} definition_kind;

extern const definition_kind definition_kinds[HEXMAP_KIND_COUNT];

/* Every record starts with its label, so a pointer to the label is one to the record too. */
typedef union definition {
    hexmap_terrain terrain;
    hexmap_barrier barrier;
    hexmap_road road;
    hexmap_marker marker;
    hexmap_profile profile;
} definition;

/* A record with every field at its default. */
definition default_definition(hexmap_kind kind, const char *name);

#endif
