/*
 * A map version's ETag, to and from the store's version tags. It is the version, a hyphen and the
 * digest in hexadecimal, all in quotes.
 */
#ifndef DAEMON_SERVICE_ETAG_H
#define DAEMON_SERVICE_ETAG_H

#include "base/number.h"
#include "store/live/live.h"

enum {
    ETAG_SIZE = NUMBER_TEXT_MAX + 1, /* put_integer needs more room than the text does */
    ETAG_MIN_LENGTH = 2 * TAG_DIGEST_SIZE + sizeof "\"1-\"" - 1
};

void etag_write(char etag[ETAG_SIZE], const version_tag *tag);

/* Reads what stands between an ETag's quotes. False unless etag_write could have written it. */
bool etag_parse(const char *text, size_t length, version_tag *tag);

/* The most tags that etag_parse_list can find in the header, which may be NULL. */
static inline size_t etag_list_capacity(const char *header)
{
    return header ? strlen(header) / ETAG_MIN_LENGTH : 0;
}

/*
 * Reads an If-Match or If-None-Match header, or NULL, into `room`. It skips ETags that are not
 * ours, since they match no version. A weak ETag counts, since a proxy may have made it weak.
 */
tag_list etag_parse_list(const char *header, version_tag *room);

#endif
