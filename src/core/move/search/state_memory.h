/* The memory of the files in states/, which a search keeps from one query to the next. */
#ifndef CORE_MOVE_SEARCH_STATE_MEMORY_H
#define CORE_MOVE_SEARCH_STATE_MEMORY_H

#include "core/storage/array.h"

#include <hexmap/move.h>

/*
 * A heading is a need to raise or to lower one cube coordinate. For each set of headings and each
 * facing, this holds the fewest rotations that serve them all, once `known` has the set's bit.
 */
typedef struct rotation_table {
    uint8_t counts[1 << HEXMAP_HEXTORS][HEXMAP_HEXTORS];
    uint64_t known;
} rotation_table;

typedef struct state_memory {
    rotation_table rotations[2];  /* bounds.c: for units that cannot step back, and that can */
    LIST_OF(struct place) places; /* labels.h */
    ARRAY_OF(uint64_t) costs;
    LIST_OF(struct side_label) side_labels;
    ARRAY_OF(uint8_t) open_sides; /* body.c */
    LIST_OF(uint32_t) known_sides;
    LIST_OF(struct state) traced; /* route.c */
    LIST_OF(struct route_hex) route;
    LIST_OF(struct leg) legs;        /* rotations.c */
    ARRAY_OF(struct action) actions; /* timetable.c */
    ARRAY_OF(hexmap_cost) schedule;
    ARRAY_OF(int64_t) turns; /* for results */
    ARRAY_OF(int) facings;
} state_memory;

static inline void state_memory_visit(const state_memory *memory, block_visitor *visit,
                                      size_t *total)
{
    const growing blocks[] = {
        memory->places.memory,     memory->costs.memory,       memory->side_labels.memory,
        memory->open_sides.memory, memory->known_sides.memory, memory->traced.memory,
        memory->route.memory,      memory->legs.memory,        memory->actions.memory,
        memory->schedule.memory,   memory->turns.memory,       memory->facings.memory};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        visit(blocks[i].data, blocks[i].bytes, total);
}

#endif
