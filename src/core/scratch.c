/* Makes, measures, shrinks and frees scratches, and grows the arrays in them. */
#include "core/scratch.h"

#include <stdlib.h>

hexmap_scratch *hexmap_scratch_new(void)
{
    return calloc(1, sizeof(hexmap_scratch));
}

static void count_block(void *block, size_t bytes, size_t *total)
{
    if (block)
        *total += bytes;
}

void hexmap_free_block(void *block, size_t bytes, size_t *total)
{
    count_block(block, bytes, total);
    free(block);
}

/* Returns the bytes of the blocks that it visited. */
static size_t visit_part(scratch_part part, block_visitor *visit)
{
    size_t total = 0;
    if (part.state)
        part.visit_blocks(part.state, visit, &total);
    return total;
}

static void free_part(scratch_part *part)
{
    visit_part(*part, hexmap_free_block);
    part->state = NULL;
}

void hexmap_scratch_free(hexmap_scratch *scratch)
{
    if (!scratch)
        return;
    free_part(&scratch->sight);
    free_part(&scratch->move);
    free(scratch);
}

size_t hexmap_scratch_bytes(const hexmap_scratch *scratch)
{
    return visit_part(scratch->sight, count_block) + visit_part(scratch->move, count_block);
}

void hexmap_scratch_shrink(hexmap_scratch *scratch, size_t max_bytes)
{
    /* Movement's part goes first, since on a large map it is by far the larger. */
    if (hexmap_scratch_bytes(scratch) > max_bytes)
        free_part(&scratch->move);
    if (hexmap_scratch_bytes(scratch) > max_bytes)
        free_part(&scratch->sight);
}

void hexmap_scratch_set_interrupt(hexmap_scratch *scratch, hexmap_interrupt *interrupt,
                                  void *context)
{
    scratch->interrupt = interrupt;
    scratch->interrupt_context = context;
}

bool hexmap_growing_expand(growing *array, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        return false;
    size_t bytes = count * size > 2 * array->bytes ? count * size : 2 * array->bytes;
    void *data = realloc(array->data, bytes > 0 ? bytes : 1);
    if (!data)
        return false;
    *array = (growing){data, bytes};
    return true;
}

bool hexmap_growing_reserve_zeroed(growing *array, size_t count, size_t size)
{
    if (count <= array->bytes / size)
        return true;
    free(array->data);
    array->data = calloc(count, size);
    array->bytes = array->data ? count * size : 0;
    return array->data != NULL;
}
