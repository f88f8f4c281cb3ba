#include "store/common/map_version.h"

#include "base/number.h"
#include "config.h"
#include "format/document.h"

#include <nettle/base16.h>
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
void etag_make(char etag[ETAG_SIZE], int64_t version, digest128 stamp)
{
    enum {
        ETAG_BYTES = 10
    };
    char identity[DIGEST_SIZE + sizeof PACKAGE_VERSION + NUMBER_TEXT_MAX];
    char *end = mempcpy(identity, stamp.bytes, DIGEST_SIZE);
    char *number = stpcpy(end, PACKAGE_VERSION " ");
    end = put_integer(number, version);
    digest128 digest = digest_of(identity, (size_t)(end - identity));
    char *digits = stpcpy(mempcpy(stpcpy(etag, "\""), number, (size_t)(end - number)), "-");
    base16_encode_update(digits, ETAG_BYTES, digest.bytes);
    stpcpy(digits + BASE16_ENCODE_LENGTH((size_t)ETAG_BYTES), "\"");
}

/* A proxy that compresses may have put W/ before it. Its quotes keep it from matching in part. */
bool etag_is_listed(const char *header, const char *etag)
{
    return header && (strcmp(header, "*") == 0 || strstr(header, etag));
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
    char number[NUMBER_TEXT_MAX];
    memcpy(made->version_text, number, (size_t)(put_integer(number, version) - number));
    etag_make(made->etag, version, stamp);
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

void write_map_summary(writer *out, const char *name, int64_t version, size_t hex_count)
{
    write_key(out, "name");
    write_string(out, name);
    write_key(out, "version");
    write_integer(out, version);
    write_key(out, "hex_count");
    write_integer(out, (int64_t)hex_count);
}

void map_version_describe(writer *out, const map_version *held)
{
    const hexmap_settings *settings = hexmap_map_settings(held->map);
    hexmap_rect bounds = hexmap_map_bounds(held->map, &settings->layout);
    write_open(out, '{');
    write_map_summary(out, held->name, held->version, hexmap_map_hex_count(held->map));
    write_key(out, "coords");
    write_string(out, hexmap_coords_name(settings->coords));
    write_key(out, "layout");
    write_layout(out, &settings->layout);
    write_key(out, "bounds");
    write_reals(out, (double[]){bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y}, 4);
    write_key(out, "eye");
    write_integer(out, settings->eye);
    write_key(out, "void");
    write_string(out, settings->void_clear ? "clear" : "opaque");
    document_write_definitions(out, held->map, settings->coords);
    write_close(out, '}');
}
