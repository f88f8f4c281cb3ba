/*
 * The searches' priority queue: a radix heap in base 64, which is a bucket queue with several
 * levels. It needs that no key is pushed that is less than the last one taken.
 *
 * An entry goes in the level of the highest digit in which its key differs from the last key taken.
 * So a bucket of the lowest level holds a single key. Small costs seldom need another level, and
 * large ones move an entry down a level or two before it is taken.
 */
#ifndef CORE_MOVE_SEARCH_QUEUE_H
#define CORE_MOVE_SEARCH_QUEUE_H

#include "core/move/rules/rules.h"
#include "core/scratch.h"

enum {
    QUEUE_DIGIT_BITS = 6,
    QUEUE_DIGITS = 1 << QUEUE_DIGIT_BITS,
    QUEUE_LEVELS = 10 /* keys are less than 2^60 */
};

typedef struct queue_entry {
    uint64_t key;
    uint32_t index;
    uint32_t label; /* the low bits of the hex's label when queued, to recognise a stale entry */
} queue_entry;

typedef struct queue_bucket {
    queue_entry *entries;
    uint32_t count, capacity;
} queue_bucket;

/* Starts zeroed, apart from `status`. */
typedef struct queue {
    uint64_t last_key;               /* the last that was taken */
    uint64_t occupied[QUEUE_LEVELS]; /* a bit for each bucket that has entries */
    unsigned upper_levels;           /* a bit for each level but the lowest that has entries */
    hexmap_status *status;           /* gets HEXMAP_NO_MEMORY if an entry is lost */
    queue_bucket buckets[QUEUE_LEVELS][QUEUE_DIGITS];
} queue;

/* Empties the queue, and keeps its memory. */
void hexmap_queue_clear(queue *open);
void hexmap_queue_visit_blocks(const queue *open, block_visitor *visit, size_t *total);

bool hexmap_queue_grow(queue *open, queue_bucket *bucket);

/* Moves the least keys down to the lowest level, which must be empty. False if there are none. */
bool hexmap_queue_refill(queue *open);

static ALWAYS_INLINE void queue_push_at(queue *open, unsigned level, queue_entry entry)
{
    uint64_t digit = (entry.key >> (level * QUEUE_DIGIT_BITS)) % QUEUE_DIGITS;
    queue_bucket *bucket = &open->buckets[level][digit];
    if (bucket->count == bucket->capacity && !hexmap_queue_grow(open, bucket))
        return;
    bucket->entries[bucket->count++] = entry;
    open->occupied[level] |= (uint64_t)1 << digit;
}

static ALWAYS_INLINE void queue_push(queue *open, queue_entry entry)
{
    uint64_t difference = entry.key ^ open->last_key;
    if (__builtin_expect(difference < QUEUE_DIGITS, true)) {
        queue_push_at(open, 0, entry);
        return;
    }
    unsigned level = (unsigned)(63 - __builtin_clzll(difference)) / QUEUE_DIGIT_BITS;
    queue_push_at(open, level, entry);
    open->upper_levels |= (unsigned)(open->occupied[level] != 0) << level;
}

/* Whether there are more entries with the last key taken. */
static inline bool queue_has_tie(const queue *open)
{
    return open->buckets[0][open->last_key % QUEUE_DIGITS].count > 0;
}

/* How many entries have the least key; 0 if that is not known yet. */
static inline uint32_t queue_least_count(const queue *open)
{
    return open->occupied[0] ? open->buckets[0][__builtin_ctzll(open->occupied[0])].count : 0;
}

/*
 * Takes the newest entries that have the least key, at most `limit` of them, and returns how many.
 * They can be read until the next push.
 */
static inline uint32_t queue_take(queue *open, uint32_t limit, const queue_entry **entries)
{
    if (open->occupied[0] == 0 && !hexmap_queue_refill(open))
        return 0;
    unsigned digit = (unsigned)__builtin_ctzll(open->occupied[0]);
    queue_bucket *bucket = &open->buckets[0][digit];
    uint32_t count = bucket->count < limit ? bucket->count : limit;
    bucket->count -= count;
    open->occupied[0] ^= (uint64_t)(bucket->count == 0) << digit;
    open->last_key += digit - open->last_key % QUEUE_DIGITS;
    *entries = bucket->entries + bucket->count;
    return count;
}

#endif
