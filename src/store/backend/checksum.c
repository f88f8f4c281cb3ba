/* Computing the checksums of stored rows, and gathering the patches that pass them. */
#include "store/backend/checksum.h"

#include <endian.h>
#include <nettle/sha2.h>

/* No map gets this far by being edited, and JSON's numbers are exact only up to here. */
#define HIGHEST_LIKELY_VERSION (INT64_C(1) << 52)

static digest128 checksum(const char *name, int64_t version, digest128 stamp, const void *rest,
                          size_t rest_length)
{
    uint64_t big_endian = htobe64((uint64_t)version);
    digest128 sum;
    struct sha256_ctx digest;
    sha256_init(&digest);
    sha256_update(&digest, strlen(name) + 1, (const uint8_t *)name);
    sha256_update(&digest, sizeof big_endian, (const uint8_t *)&big_endian);
    sha256_update(&digest, sizeof stamp.bytes, stamp.bytes);
    sha256_update(&digest, rest_length, rest);
    sha256_digest(&digest, sizeof sum.bytes, sum.bytes);
    return sum;
}

digest128 head_checksum(const char *name, const map_head *head)
{
    uint64_t numbers[] = {htobe64((uint64_t)head->hex_count), htobe64((uint64_t)head->modified),
                          htobe64((uint64_t)head->ttl)};
    uint8_t rest[sizeof head->key_digest + sizeof numbers + 1];
    uint8_t *end = mempcpy(rest, &head->key_digest, sizeof head->key_digest);
    end = mempcpy(end, numbers, sizeof numbers);
    *end = head->is_public;
    return checksum(name, head->version, head->stamp, rest, sizeof rest);
}

digest128 patch_checksum(const char *name, const patch_row *row)
{
    return checksum(name, row->version, row->before, row->text, row->length);
}

digest128 snapshot_checksum(const char *name, int64_t version, digest128 digest)
{
    return checksum(name, version, digest, "", 0);
}

void sanitize_head(map_head *head)
{
    head->is_public = false;
    head->hex_count = head->modified = head->ttl = 0;
    if (head->version < 1 || head->version > HIGHEST_LIKELY_VERSION)
        head->version = 1;
}

/* A patch from format 1 does not know the stamp that it was applied to. */
static bool leads_to(const patch *older, digest128 after)
{
    return same_digest(older->before, (digest128){{0}}) ||
           same_digest(patch_stamp(older, older->before), after);
}

bool take_older_patch(stored_map *map, const char *name, const patch_row *row)
{
    patch_list *patches = &map->patches;
    if (row->version != map->head.version - (int64_t)patches->count ||
        !same_digest(row->checksum, patch_checksum(name, row)))
        return true;
    digest128 after =
        patches->count > 0 ? patches->items[patches->count - 1]->before : map->head.stamp;
    if (!patch_list_add(patches, row->version, row->before, row->text, row->length))
        return false;
    if (!leads_to(patches->items[patches->count - 1], after))
        patch_release(patches->items[--patches->count]);
    return true;
}

void finish_patches(stored_map *map, int64_t after)
{
    patch **items = map->patches.items;
    size_t count = map->patches.count;
    for (size_t i = 0; i < count / 2; i++) {
        patch *newer = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = newer;
    }
    int64_t start = map->head.version - (int64_t)count;
    map->is_damaged |= start > after && start > map->snapshot_version;
}

/* Part of the stored format. */
int floor_slot(const char *name)
{
    digest128 digest = digest_of(name, strlen(name));
    return (digest.bytes[0] << 8 | digest.bytes[1]) % FLOOR_SLOTS;
}
