/* The memory of the files in table/, which a search keeps from one query to the next. */
#ifndef CORE_MOVE_SEARCH_TABLE_MEMORY_H
#define CORE_MOVE_SEARCH_TABLE_MEMORY_H

#include "core/storage/array.h"

#include <hexmap/move.h>

typedef struct table_memory {
    ARRAY_OF(hexmap_cost) cells;
    ARRAY_OF(struct table_row) rows;
    ARRAY_OF(size_t) first_ends;
    LIST_OF(struct table_end) ends;
    ARRAY_OF(uint8_t) grid; /* lane_grid.c */
    LIST_OF(struct far_step) far_steps;
} table_memory;

static inline void table_memory_visit(const table_memory *memory, block_visitor *visit,
                                      size_t *total)
{
    const growing blocks[] = {memory->cells.memory, memory->rows.memory, memory->first_ends.memory,
                              memory->ends.memory,  memory->grid.memory, memory->far_steps.memory};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        visit(blocks[i].data, blocks[i].bytes, total);
}

#endif
