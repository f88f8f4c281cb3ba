/* Hands out memory from a chain of blocks, each twice the size of the last, up to a limit. */
#include "base/arena.h"

#include <stdlib.h>

enum {
    FIRST_BLOCK_SIZE = 64 * 1024,
    LARGEST_BLOCK_SIZE = 1024 * 1024
};

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

_Thread_local arena *current_arena;

static void start_block(arena *self)
{
    self->next = self->blocks->bytes;
    self->left = self->blocks->size;
    ASAN_POISON_MEMORY_REGION(self->next, self->left);
}

bool arena_grow(arena *self, size_t needed)
{
    size_t size = self->blocks ? 2 * self->blocks->size : FIRST_BLOCK_SIZE;
    size = size > LARGEST_BLOCK_SIZE ? LARGEST_BLOCK_SIZE : size;
    size = size < needed ? needed : size;
    if (!quota_take(self->quota, size))
        return false;
    arena_block *block = malloc(sizeof *block + size);
    if (!block) {
        quota_give_back(self->quota, size);
        return false;
    }
    *block = (arena_block){self->blocks, size};
    self->blocks = block;
    start_block(self);
    return true;
}

static void free_newest_block(arena *self)
{
    arena_block *block = self->blocks;
    self->blocks = block->older;
    self->left = 0;
    quota_give_back(self->quota, block->size);
    free(block);
}

void arena_rewind(arena *self, const arena *earlier)
{
    while (self->blocks != earlier->blocks)
        free_newest_block(self);
    self->next = earlier->next;
    self->left = earlier->left;
    ASAN_POISON_MEMORY_REGION(self->next, self->left);
}

void arena_enter(arena *self)
{
    self->outer = current_arena;
    current_arena = self;
}

void arena_leave(arena *self)
{
    current_arena = self->outer;
    while (self->blocks && (self->blocks->older || self->blocks->size > FIRST_BLOCK_SIZE))
        free_newest_block(self);
    if (self->blocks)
        start_block(self);
}

void arena_free(arena *self)
{
    while (self->blocks)
        free_newest_block(self);
}
