#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_SIZE = 64 * 1024,
    LARGEST_BLOCK_SIZE = 1024 * 1024
};

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

static _Thread_local arena *current;

static void start_block(arena *pool)
{
    pool->next = pool->blocks->bytes;
    pool->left = pool->blocks->size;
    ASAN_POISON_MEMORY_REGION(pool->next, pool->left);
}

static bool add_block(arena *pool, size_t needed)
{
    size_t size = pool->blocks ? 2 * pool->blocks->size : FIRST_BLOCK_SIZE;
    size = size > LARGEST_BLOCK_SIZE ? LARGEST_BLOCK_SIZE : size;
    size = size < needed ? needed : size;
    if (!quota_take(pool->memory, size))
        return false;
    arena_block *block = malloc(sizeof *block + size);
    if (!block) {
        quota_give_back(pool->memory, size);
        return false;
    }
    *block = (arena_block){pool->blocks, size};
    pool->blocks = block;
    start_block(pool);
    return true;
}

void *arena_allocate(arena *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if ((padded > pool->left || !pool->blocks) && !add_block(pool, padded))
        return NULL;
    void *memory = pool->next;
    pool->next += padded;
    pool->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

char *arena_format(arena *pool, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = arena_allocate(pool, size, 1);
    if (text) {
        va_start(values, format);
        vsnprintf(text, size, format, values);
        va_end(values);
    }
    return text;
}

static void free_newest_block(arena *pool)
{
    arena_block *block = pool->blocks;
    pool->blocks = block->older;
    pool->left = 0;
    quota_give_back(pool->memory, block->size);
    free(block);
}

void arena_enter(arena *pool)
{
    pool->outer = current;
    current = pool;
}

void arena_leave(arena *pool)
{
    current = pool->outer;
    while (pool->blocks && (pool->blocks->older || pool->blocks->size > FIRST_BLOCK_SIZE))
        free_newest_block(pool);
    if (pool->blocks)
        start_block(pool);
}

arena *arena_current(void)
{
    return current;
}

void arena_free(arena *pool)
{
    while (pool->blocks)
        free_newest_block(pool);
}
