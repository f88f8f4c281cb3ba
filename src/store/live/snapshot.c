#include "store/live/snapshot.h"

#include "format/document.h"

#include <stdlib.h>
#include <zstd.h>

static bool compress(const writer *text, snapshot *packed)
{
    size_t room = ZSTD_compressBound(text->length);
    char *buffer = malloc(room);
    if (!buffer)
        return false;
    size_t length = ZSTD_compress(buffer, room, text->data, text->length, ZSTD_CLEVEL_DEFAULT);
    char *bytes = ZSTD_isError(length) ? NULL : malloc(length);
    if (bytes)
        *packed =
            (snapshot){edition_stamp_of(buffer, length), memcpy(bytes, buffer, length), length};
    free(buffer);
    return bytes != NULL;
}

bool snapshot_pack(const hexmap_map *map, snapshot *packed, size_t *text_length, problem *error)
{
    writer text = {0};
    document_write(&text, map, false);
    writer_finish(&text);
    *text_length = text.length;
    bool is_packed = !text.failed && compress(&text, packed);
    writer_free(&text);
    return is_packed || problem_out_of_memory(error);
}

static hexmap_map *read_packed(const snapshot *packed, size_t length, arena *pool, problem *error)
{
    char *text = arena_allocate(pool, length, 1);
    if (!text || ZSTD_decompress(text, length, packed->bytes, packed->length) != length) {
        problem_out_of_memory(error);
        return NULL;
    }
    field document = field_root(parse_json(text, length, error), error);
    return document.json ? document_read(&document, pool) : NULL;
}

hexmap_map *snapshot_unpack(const snapshot *packed, size_t *text_length, problem *error)
{
    if (!same_stamp(edition_stamp_of(packed->bytes, packed->length), packed->digest)) {
        problem_set(error, PROBLEM_BAD_MAP, NULL, "its snapshot does not match its digest");
        return NULL;
    }
    *text_length = (size_t)ZSTD_getFrameContentSize(packed->bytes, packed->length);
    arena pool = {0};
    arena_enter(&pool);
    hexmap_map *map = read_packed(packed, *text_length, &pool, error);
    arena_leave(&pool);
    arena_free(&pool);
    return map;
}
