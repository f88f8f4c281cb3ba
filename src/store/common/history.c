/* A history is a ring buffer that grows up to its limit. */
#include "store/common/history.h"

#include <stdlib.h>

static patch **place(const history *recent, size_t age)
{
    return &recent->ring[(recent->first + age) % recent->capacity];
}

static void drop_oldest(history *recent)
{
    recent->bytes -= (*place(recent, 0))->length;
    patch_release(*place(recent, 0));
    recent->first++;
    recent->count--;
}

static void grow(history *recent)
{
    size_t capacity = recent->capacity ? 2 * recent->capacity : 4;
    patch **ring = calloc(capacity, sizeof(patch *));
    if (!ring)
        return;
    for (size_t i = 0; i < recent->count; i++)
        ring[i] = *place(recent, i);
    free(recent->ring);
    *recent = (history){ring, capacity, 0, recent->count, recent->bytes};
}

void history_add(history *recent, patch *newest)
{
    if (recent->count == recent->capacity && recent->capacity < HISTORY_PATCHES)
        grow(recent);
    while (recent->count > 0 &&
           (recent->count == recent->capacity || recent->bytes + newest->length > HISTORY_BYTES))
        drop_oldest(recent);
    if (recent->capacity > 0) {
        *place(recent, recent->count++) = patch_retain(newest);
        recent->bytes += newest->length;
    }
}

patch *history_after(const history *recent, int64_t version)
{
    int64_t start = history_start(recent);
    if (version < start || version - start >= (int64_t)recent->count)
        return NULL;
    return *place(recent, (size_t)(version - start));
}

int64_t history_start(const history *recent)
{
    return recent->count > 0 ? (*place(recent, 0))->version - 1 : 0;
}

void history_clear(history *recent)
{
    while (recent->count > 0)
        drop_oldest(recent);
    free(recent->ring);
    *recent = (history){0};
}
