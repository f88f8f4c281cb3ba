/*
 * Numbers the different keys that it is given, from 1 up, and keeps an item for each (string
 * interning). It lives in the arena that the thread is inside.
 */
#ifndef FORMAT_PARSING_KEY_TABLE_H
#define FORMAT_PARSING_KEY_TABLE_H

#include "json/node.h"

enum {
    KEY_TABLE_MAX = 1 << 18,
    KEY_CACHE_BITS = 10
};

typedef struct key_entry {
    text_span key; /* a copy, which a NUL follows */
    void *item;    /* NULL until the caller sets it */
    uint64_t hash;
} key_entry;

/* Starts zeroed, apart from `contents`. */
typedef struct key_table {
    const char *contents; /* what the keys stand for, in the plural, for messages */
    key_entry *entries;   /* by number; they move as the table grows */
    uint32_t count, capacity;
    json_node *numbers;
    uint32_t cache[1 << KEY_CACHE_BITS]; /* direct-mapped, in front of `numbers` */
} key_table;

/* The slow part of key_number. */
uint32_t key_number_uncached(key_table *table, text_span key, problem *error);

/*
 * Fibonacci hashing, of eight bytes at a time. The last word may overlap the one before it. Keys of
 * one length that fit in a word never share a hash, since the multiplier is odd.
 */
static inline uint64_t key_hash(text_span key)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    uint64_t word = 0;
    if (key.length < sizeof word) {
        for (size_t i = 0; i < key.length; i++)
            word = word << 8 | (uint8_t)key.start[i];
    } else {
        for (size_t i = 0; i + sizeof word < key.length; i += sizeof word) {
            memcpy(&word, key.start + i, sizeof word);
            hash = (hash + word) * golden_ratio;
        }
        memcpy(&word, key.start + key.length - sizeof word, sizeof word);
    }
    return (hash + word) * golden_ratio;
}

static inline bool entry_has_key(const key_entry *entry, text_span key, uint64_t hash)
{
    return entry->hash == hash && entry->key.length == key.length &&
           (key.length <= sizeof hash || memcmp(entry->key.start, key.start, key.length) == 0);
}

/* Gives the key's number, and adds the key if it is new. 0 on failure. */
static inline uint32_t key_number(key_table *table, text_span key, problem *error)
{
    uint64_t hash = key_hash(key);
    uint32_t *cached = &table->cache[hash >> (64 - KEY_CACHE_BITS)];
    if (*cached == 0 || !entry_has_key(&table->entries[*cached], key, hash))
        *cached = key_number_uncached(table, key, error);
    return *cached;
}

/* Sets the item of a key, which may be new. */
bool key_table_put(key_table *table, const char *key, void *item, problem *error);
bool key_table_put_by_span(key_table *table, text_span key, void *item, problem *error);

/* NULL if the key is missing. */
void *key_table_item(const key_table *table, const char *key);
void *key_table_item_by_span(const key_table *table, text_span key);

#endif
