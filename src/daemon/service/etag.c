/* Writes and parses the ETags of maps. */
#include "daemon/service/etag.h"

#include <nettle/base16.h>
#include <stdlib.h>

enum {
    DIGEST_DIGITS = 2 * TAG_DIGEST_SIZE
};

void etag_write(char etag[ETAG_SIZE], const version_tag *tag)
{
    etag[0] = '"';
    char *end = put_integer(etag + 1, tag->version);
    *end++ = '-';
    /* Every reply about a map comes through here, and nettle's encoder takes twice as long. */
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < TAG_DIGEST_SIZE; i++) {
        *end++ = digits[tag->digest[i] / 16];
        *end++ = digits[tag->digest[i] % 16];
    }
    memcpy(end, "\"", sizeof "\"");
}

bool etag_parse(const char *text, size_t length, version_tag *tag)
{
    if (length <= DIGEST_DIGITS)
        return false;
    *tag = (version_tag){.version = strtoll(text, NULL, 10)};
    struct base16_decode_ctx decoder;
    base16_decode_init(&decoder);
    size_t decoded;
    if (!base16_decode_update(&decoder, &decoded, tag->digest, DIGEST_DIGITS,
                              text + length - DIGEST_DIGITS))
        return false;
    /* ETags are compared byte for byte, so another spelling of the same values is another ETag. */
    char etag[ETAG_SIZE];
    etag_write(etag, tag);
    return strlen(etag) == length + 2 && memcmp(etag + 1, text, length) == 0;
}

tag_list etag_parse_list(const char *header, version_tag *room)
{
    if (!header)
        return (tag_list){0};
    tag_list list = {.is_given = true, .has_all = strcmp(header, "*") == 0, .tags = room};
    const char *close;
    for (const char *open = strchr(header, '"'); open && (close = strchr(open + 1, '"'));
         open = strchr(close + 1, '"')) {
        version_tag tag;
        if (etag_parse(open + 1, (size_t)(close - open - 1), &tag))
            room[list.count++] = tag;
    }
    return list;
}
