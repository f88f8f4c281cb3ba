/* The parts of an export. */
#ifndef FORMAT_DOCUMENT_WRITE_H
#define FORMAT_DOCUMENT_WRITE_H

#include "format/document.h"

/* For people, starts a line `depth` containers deep. */
static inline void begin_line(writer *out, size_t depth)
{
    if (out->spaced)
        write_line_break(out, 2 * depth);
}

static inline void begin_member(writer *out, size_t depth, const char *key)
{
    begin_line(out, depth);
    write_key(out, key);
}

/* A member whose contents are a line each. The same depth closes it. */
static inline void open_block(writer *out, size_t depth, const char *key, char bracket)
{
    begin_member(out, depth, key);
    write_open(out, bracket);
}

static inline void close_block(writer *out, size_t depth, char bracket)
{
    if (out->spaced)
        write_close_on_new_line(out, bracket, 2 * depth);
    else
        write_close(out, bracket);
}

typedef struct named_id {
    const char *name;
    hexmap_id id;
} named_id;

/*
 * The things of one kind by name, since their ids tell of the map's history and not its content.
 * To free(); NULL when out of memory.
 */
named_id *sort_by_name(const hexmap_map *map, hexmap_kind kind);

/* The member that lists the things of one kind. */
void write_named(writer *out, const hexmap_map *map, hexmap_kind kind, hexmap_coords coords);

/* The members `grid` and `cells`, as the map needs them. */
void write_extent(writer *out, const hexmap_map *map);

#endif
