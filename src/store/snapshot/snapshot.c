/* The document streams through zstd in both directions, so a large one is never whole in memory. */
#include "store/snapshot/snapshot.h"

#include "format/document/document.h"

#include <stdlib.h>
#include <zstd.h>

enum {
    KEPT_TEXT_MAX = 8 * 1024 * 1024
};

typedef struct packer {
    ZSTD_CCtx *zstd;
    writer packed;
} packer;

static bool compress(packer *into, const char *text, size_t length, ZSTD_EndDirective directive)
{
    const size_t room = ZSTD_CStreamOutSize();
    ZSTD_inBuffer input = {text, length, 0};
    size_t unflushed;
    do {
        ZSTD_outBuffer output = {writer_reserve(&into->packed, room), room, 0};
        if (!output.dst)
            return false;
        unflushed = ZSTD_compressStream2(into->zstd, &output, &input, directive);
        if (ZSTD_isError(unflushed))
            return false;
        into->packed.length += output.pos;
    } while (directive == ZSTD_e_end ? unflushed > 0 : input.pos < input.size);
    return true;
}

static bool compress_more(void *context, const char *text, size_t length)
{
    return compress(context, text, length, ZSTD_e_continue);
}

/* A document's length, and its text too while that is short. */
typedef struct measurement {
    size_t length;
    writer text;
} measurement;

static bool measure_more(void *context, const char *text, size_t length)
{
    measurement *so_far = context;
    so_far->length += length;
    if (so_far->length <= KEPT_TEXT_MAX)
        write_bytes(&so_far->text, text, length);
    return !so_far->text.failed;
}

static bool write_document(const hexmap_map *map, text_sink sink)
{
    writer text = {.sink = &sink};
    document_write(&text, map, false);
    writer_finish(&text);
    bool written = !text.failed && sink.write(sink.context, text.data, text.length);
    writer_free(&text);
    return written;
}

/* The frame starts with the document's length, so one that is too long to keep is written twice. */
static bool compress_document(packer *into, const hexmap_map *map, size_t *text_length)
{
    measurement first = {0};
    bool ok = write_document(map, (text_sink){measure_more, &first}) &&
              !ZSTD_isError(ZSTD_CCtx_setPledgedSrcSize(into->zstd, first.length));
    if (first.length <= KEPT_TEXT_MAX)
        ok = ok && compress_more(into, first.text.data, first.length);
    else
        ok = ok && write_document(map, (text_sink){compress_more, into});
    writer_free(&first.text);
    *text_length = first.length;
    return ok && compress(into, NULL, 0, ZSTD_e_end);
}

bool snapshot_pack(const hexmap_map *map, snapshot *packed, size_t *text_length, problem *error)
{
    packer into = {.zstd = ZSTD_createCCtx()};
    bool compressed = into.zstd && compress_document(&into, map, text_length);
    ZSTD_freeCCtx(into.zstd);
    size_t length = into.packed.length;
    char *bytes = compressed ? malloc(length) : NULL;
    if (bytes)
        *packed = (snapshot){digest_of(into.packed.data, length),
                             memcpy(bytes, into.packed.data, length), length};
    writer_free(&into.packed);
    return bytes || problem_out_of_memory(error);
}

typedef struct unpacker {
    ZSTD_DCtx *zstd;
    ZSTD_inBuffer input;
    bool failed;
} unpacker;

static size_t decompress_more(void *context, char *text, size_t room)
{
    unpacker *from = context;
    ZSTD_outBuffer output = {text, room, 0};
    do
        from->failed =
            from->failed || ZSTD_isError(ZSTD_decompressStream(from->zstd, &output, &from->input));
    while (!from->failed && output.pos == 0 && from->input.pos < from->input.size);
    return output.pos;
}

hexmap_map *snapshot_unpack(const snapshot *packed, size_t *text_length, problem *error)
{
    if (!same_digest(digest_of(packed->bytes, packed->length), packed->digest)) {
        problem_set(error, PROBLEM_BAD_MAP, NULL, "its snapshot does not match its digest");
        return NULL;
    }
    *text_length = (size_t)ZSTD_getFrameContentSize(packed->bytes, packed->length);
    unpacker from = {.zstd = ZSTD_createDCtx(), .input = {packed->bytes, packed->length, 0}};
    hexmap_map *map =
        from.zstd ? document_read_export((text_source){decompress_more, &from}, error) : NULL;
    /* The digest has shown the bytes to be whole, so zstd can only have lacked memory. */
    if (!from.zstd || from.failed)
        problem_out_of_memory(error);
    ZSTD_freeDCtx(from.zstd);
    return map;
}
