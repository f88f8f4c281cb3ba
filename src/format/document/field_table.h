/*
 * Table-driven reading and writing of JSON objects.
 *
 * Each kind of object in a document has one table, in fields.c, with a row for each field. The row
 * gives the field's key, its type, and the member of a C struct (the record) that holds it. The
 * reader, the writer, a patch's echo and the JSON Schema all follow the table.
 */
#ifndef FORMAT_DOCUMENT_FIELD_TABLE_H
#define FORMAT_DOCUMENT_FIELD_TABLE_H

#include "base/arena.h"
#include "json/field.h"
#include "json/write.h"

typedef struct field_spec field_spec;

typedef struct field_table {
    const char *name; /* of its definition in the schema */
    const field_spec *fields;
    size_t count; /* at most TABLE_FIELDS_MAX */
} field_table;

enum {
    TABLE_FIELDS_MAX = 31
};

/* What reading a value may need to know. */
typedef struct read_context {
    const hexmap_map *map; /* names and hexes are looked up in this */
    hexmap_coords coords;  /* of the hexes in the JSON */
    arena *memory;
    size_t max_work; /* as document_patch takes it */
} read_context;

/* Where a value that is being read goes. */
typedef struct field_target {
    const read_context *context;
    const field_spec *spec;
    void *member, *count;
} field_target;

/* Where a value that is being written comes from. */
typedef struct field_source {
    const void *member, *count;
    hexmap_coords coords; /* to write hexes in */
} field_source;

/* An echo is a copy of a patch for the map's listeners, with its hexes in the map's own coords. */
typedef struct echo_context {
    writer *out;
    hexmap_coords from, into;
    const hexmap_map *map; /* hexes are taken round it */
} echo_context;

/* How one type of value is read, written and echoed. See value_types.h. */
typedef struct value_type {
    const char *name; /* by which scripts/write-schema knows it */
    bool reads_null;  /* otherwise null is the same as leaving the field out */
    bool (*read)(const field *value, const field_target *target);
    void (*write)(writer *out, const field_source *source);
    /* NULL if the value is echoed as it was given. */
    void (*echo)(const echo_context *echo, const field_spec *spec, const field *value);
} value_type;

typedef struct record_member {
    size_t offset, size;
} record_member;

/* NOLINTBEGIN(bugprone-sizeof-expression): a member may well be a pointer. */
#define MEMBER(type, name)                                                                         \
    {                                                                                              \
        offsetof(type, name), sizeof(((type *)0)->name)                                            \
    }
/* NOLINTEND(bugprone-sizeof-expression) */

struct field_spec {
    const char *key;
    const value_type *type;
    record_member member;     /* without one, read_fields and write_fields pass over the field */
    record_member count;      /* a list's length, or a flag that says whether the value is there */
    double min, max;          /* of a number */
    const field_table *items; /* of the objects in a list, or of those in an object by name */
    bool required;
    bool written_first;  /* ahead of the other fields, wherever its row is */
    bool written_always; /* even if it has its default */
    bool (*written_if)(const void *record);
    uint32_t given_bit;      /* its bit in the `given` of a profile that extends another */
    const char *description; /* for the schema */
};

/* Checks that the value is an object with no field but the table's, "$schema" and "description". */
bool check_fields(const field *object, const field_table *table);

/* Reads the fields into the record, in the table's order. Absent ones stay as they are. */
bool read_fields(const field *object, const field_table *table, const read_context *context,
                 void *record);

typedef struct write_options {
    const void *defaults; /* a record; a field with the same value is left out. May be NULL */
    hexmap_coords coords;
    const uint32_t *given; /* unless NULL, the `given_bit`s of the rows to write */
    size_t indent;         /* unless 0, each field starts a line if the writer is `spaced` */
} write_options;

/* Writes the record's fields into an object that is open. */
void write_fields(writer *out, const field_table *table, const void *record, write_options options);

/* Copies an object that is known to be valid, without "$schema" or any null that means absent. */
void echo_fields(const echo_context *echo, const field_table *table, const field *object);

#endif
