#include "core/scratch.h"

#include <stdlib.h>

hexmap_scratch *hexmap_scratch_new(void)
{
    return calloc(1, sizeof(hexmap_scratch));
}

static void free_part(scratch_part part)
{
    if (part.state)
        part.free(part.state);
}

void hexmap_scratch_free(hexmap_scratch *scratch)
{
    if (!scratch)
        return;
    free_part(scratch->sight);
    free_part(scratch->move);
    free(scratch);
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
