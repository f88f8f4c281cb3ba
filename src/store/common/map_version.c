/* Digests, the tags that name versions, and the rules for a map's name. */
#include "store/common/map_version.h"

#include "base/number.h"
#include "config.h"

#include <nettle/sha2.h>
#include <stdlib.h>
#include <unistr.h>

digest128 digest_of(const void *bytes, size_t length)
{
    digest128 stamp;
    struct sha256_ctx digest;
    sha256_init(&digest);
    sha256_update(&digest, length, bytes);
    sha256_digest(&digest, sizeof stamp.bytes, stamp.bytes);
    return stamp;
}

/* The release counts too, since another one may give other bytes for the same map. */
version_tag version_tag_of(int64_t version, digest128 stamp)
{
    char identity[DIGEST_SIZE + sizeof PACKAGE_VERSION + NUMBER_TEXT_MAX];
    char *end = mempcpy(identity, stamp.bytes, DIGEST_SIZE);
    end = put_integer(stpcpy(end, PACKAGE_VERSION " "), version);
    digest128 digest = digest_of(identity, (size_t)(end - identity));
    version_tag tag = {.version = version};
    memcpy(tag.digest, digest.bytes, sizeof tag.digest);
    return tag;
}

map_version *map_version_new(const char *name, hexmap_map *map, int64_t version, digest128 stamp)
{
    size_t name_size = strlen(name) + 1;
    map_version *made = calloc(1, sizeof *made + name_size);
    if (!made)
        return NULL;
    atomic_init(&made->references, 1);
    made->map = hexmap_map_retain(map);
    made->version = version;
    made->stamp = stamp;
    memcpy(made->name, name, name_size);
    made->tag = version_tag_of(version, stamp);
    return made;
}

map_version *map_version_retain(map_version *held)
{
    atomic_fetch_add_explicit(&held->references, 1, memory_order_relaxed);
    return held;
}

void map_version_release(map_version *held)
{
    if (held && atomic_fetch_sub(&held->references, 1) == 1) {
        hexmap_map_release(held->map);
        free(held);
    }
}

static bool has_control_character(const char *text)
{
    ucs4_t character;
    for (const uint8_t *at = (const uint8_t *)text; (at = u8_next(&character, at));)
        if (character < 0x20 || (character >= 0x7f && character < 0xa0))
            return true;
    return false;
}

bool map_name_check(const char *name, problem *error)
{
    size_t length = strlen(name);
    if (length > 0 && length <= MAP_NAME_MAX && name[0] != '.' && !strchr(name, '/') &&
        !u8_check((const uint8_t *)name, length) && !has_control_character(name))
        return true;
    return problem_set(error, PROBLEM_BAD_VALUE, "name",
                       "\"%.140s\" cannot name a map; use 1 to %d bytes of UTF-8, with no \"/\", "
                       "control character or leading dot",
                       name, MAP_NAME_MAX);
}
