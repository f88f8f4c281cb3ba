/* The slow paths of the radix heap: growing a bucket, and moving entries down a level. */
#include "core/move/search/queue.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16
};

void hexmap_queue_clear(queue *open)
{
    for (unsigned levels = open->upper_levels | 1; levels != 0; levels &= levels - 1) {
        int level = __builtin_ctz(levels);
        for (uint64_t bits = open->occupied[level]; bits != 0; bits &= bits - 1)
            open->buckets[level][__builtin_ctzll(bits)].count = 0;
        open->occupied[level] = 0;
    }
    open->upper_levels = 0;
    open->last_key = 0;
}

void hexmap_queue_visit_blocks(const queue *open, block_visitor *visit, size_t *total)
{
    for (int level = 0; level < QUEUE_LEVELS; level++) {
        for (int digit = 0; digit < QUEUE_DIGITS; digit++) {
            const queue_bucket *bucket = &open->buckets[level][digit];
            visit(bucket->entries, bucket->capacity * sizeof *bucket->entries, total);
        }
    }
}

bool hexmap_queue_grow(queue *open, queue_bucket *bucket)
{
    uint32_t capacity = bucket->capacity > 0 ? 2 * bucket->capacity : FIRST_CAPACITY;
    queue_entry *entries = capacity <= UINT32_MAX / sizeof *entries
                               ? realloc(bucket->entries, capacity * sizeof *entries)
                               : NULL;
    if (!entries) {
        *open->status = HEXMAP_NO_MEMORY;
        return false;
    }
    bucket->entries = entries;
    bucket->capacity = capacity;
    return true;
}

bool hexmap_queue_refill(queue *open)
{
    if (open->upper_levels == 0)
        return false;
    int level = __builtin_ctz(open->upper_levels);
    queue_bucket *bucket = &open->buckets[level][__builtin_ctzll(open->occupied[level])];
    open->occupied[level] &= open->occupied[level] - 1;
    if (open->occupied[level] == 0)
        open->upper_levels &= open->upper_levels - 1;

    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < bucket->count; i++)
        least = bucket->entries[i].key < least ? bucket->entries[i].key : least;
    open->last_key = least;
    for (uint32_t i = 0; i < bucket->count; i++)
        queue_push(open, bucket->entries[i]);
    bucket->count = 0;
    return open->occupied[0] != 0;
}
