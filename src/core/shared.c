/* Keeps each shared block's reference count and size in a header just before it. */
#include "core/shared.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct header {
    alignas(max_align_t) atomic_size_t references;
    size_t size;
} header;

static header *header_of(const void *block)
{
    return (header *)block - 1;
}

static void *block_of(header *head, size_t size)
{
    if (!head)
        return NULL;
    atomic_init(&head->references, 1);
    head->size = size;
    return head + 1;
}

void *hexmap_shared_new(size_t size)
{
    /* A pointer to an empty block would lie past its end, where a leak checker does not see it. */
    size += size == 0;
    return size <= SIZE_MAX - sizeof(header) ? block_of(calloc(1, sizeof(header) + size), size)
                                             : NULL;
}

void *hexmap_shared_copy(const void *data, size_t size)
{
    void *block = block_of(malloc(sizeof(header) + size), size);
    return block ? memcpy(block, data, size) : NULL;
}

void *hexmap_shared_retain(void *block)
{
    if (block)
        atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
    return block;
}

void hexmap_shared_release(void *block, void (*clear)(void *block))
{
    if (!block ||
        atomic_fetch_sub_explicit(&header_of(block)->references, 1, memory_order_acq_rel) > 1)
        return;
    if (clear)
        clear(block);
    free(header_of(block));
}

void hexmap_shared_retain_all(void *const *blocks, size_t count)
{
    /* An atomic write waits for its cache miss, so all the misses are started first. */
    for (size_t i = 0; i < count; i++)
        if (blocks[i])
            __builtin_prefetch(header_of(blocks[i]), 1);
    for (size_t i = 0; i < count; i++)
        hexmap_shared_retain(blocks[i]);
}

void hexmap_shared_release_all(void *const *blocks, size_t count, void (*clear)(void *block))
{
    for (size_t i = 0; i < count; i++)
        hexmap_shared_release(blocks[i], clear);
}

bool hexmap_shared_is_unique(const void *block)
{
    return atomic_load_explicit(&header_of(block)->references, memory_order_acquire) == 1;
}

/* What malloc takes for `size` bytes: it adds a word of its own, and rounds up. */
static size_t allocation_bytes(size_t size)
{
    const size_t alignment = alignof(max_align_t);
    return (size + sizeof(size_t) + alignment - 1) / alignment * alignment;
}

size_t hexmap_shared_bytes(const void *block, const void *other)
{
    if (!block || block == other)
        return 0;
    return allocation_bytes(sizeof(header) + header_of(block)->size);
}
