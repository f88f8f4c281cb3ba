/* Reference-counted patches, their stamps, and lists of them. */
#include "store/common/patch.h"

#include <nettle/sha2.h>
#include <stdlib.h>

static patch *patch_new(int64_t version, digest128 before, const char *text, size_t length)
{
    patch *made = malloc(sizeof *made + length + 1);
    if (!made)
        return NULL;
    atomic_init(&made->references, 1);
    made->version = version;
    made->before = before;
    made->length = length;
    *(char *)mempcpy(made->text, text, length) = '\0';
    return made;
}

patch *patch_retain(patch *held)
{
    atomic_fetch_add_explicit(&held->references, 1, memory_order_relaxed);
    return held;
}

void patch_release(patch *held)
{
    if (held && atomic_fetch_sub(&held->references, 1) == 1)
        free(held);
}

digest128 patch_stamp(const patch *applied, digest128 before)
{
    digest128 after;
    struct sha256_ctx digest;
    sha256_init(&digest);
    sha256_update(&digest, sizeof before.bytes, before.bytes);
    sha256_update(&digest, applied->length, (const uint8_t *)applied->text);
    sha256_digest(&digest, sizeof after.bytes, after.bytes);
    return after;
}

bool patch_list_add(patch_list *list, int64_t version, digest128 before, const char *text,
                    size_t length)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 4;
        patch **items = reallocarray(list->items, capacity, sizeof(patch *));
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    patch *made = patch_new(version, before, text, length);
    if (made)
        list->items[list->count++] = made;
    return made != NULL;
}

void patch_list_free(patch_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        patch_release(list->items[i]);
    free(list->items);
    *list = (patch_list){0};
}
