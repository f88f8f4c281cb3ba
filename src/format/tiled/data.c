/*
 * Decodes a chunk's tiles from a JSON list, CSV, or base64 that may be compressed. Nothing is ever
 * written, or inflated, past the chunk's stated size.
 */
#include "format/parsing/base64.h"
#include "format/parsing/lines.h"
#include "format/tiled/parser.h"

#include <endian.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef enum outcome {
    DECODED,
    TOO_SHORT,
    TOO_LONG,
    INFLATES_TOO_FAR,
    BAD_NUMBER,
    BAD_BASE64,
    BAD_COMPRESSION,
    NO_MEMORY
} outcome;

static const char *const complaints[] = {
    [TOO_SHORT] = "the data is cut off, with too few tiles",
    [TOO_LONG] = "the data has too many tiles",
    [INFLATES_TOO_FAR] = "the compressed data inflates to too many tiles",
    [BAD_NUMBER] = "the data holds something other than tile numbers",
    [BAD_BASE64] = "the data is cut off or is not base64",
    [BAD_COMPRESSION] = "the compressed data is damaged or cut off",
};

static outcome compare_sizes(size_t found, size_t wanted)
{
    return found == wanted ? DECODED : found < wanted ? TOO_SHORT : TOO_LONG;
}

static outcome decode_list(const json_node *list, uint32_t *gids, size_t count)
{
    if (node_element_count(list) != count)
        return compare_sizes(node_element_count(list), count);
    for (size_t i = 0; i < count; i++) {
        int64_t gid;
        if (!node_as_integer(node_element(list, i), &gid) || gid < 0 || gid > UINT32_MAX)
            return BAD_NUMBER;
        gids[i] = (uint32_t)gid;
    }
    return DECODED;
}

static outcome decode_csv(const char *at, uint32_t *gids, size_t count)
{
    size_t found = 0;
    for (at = skip_blanks(at); *at; at = skip_blanks(at + (*at == ','))) {
        const char *start = at;
        uint64_t gid = 0;
        for (; *at >= '0' && *at <= '9' && gid <= UINT32_MAX; at++)
            gid = 10 * gid + (uint64_t)(*at - '0');
        if (at == start || gid > UINT32_MAX)
            return BAD_NUMBER;
        if (found == count)
            return TOO_LONG;
        gids[found++] = (uint32_t)gid;
        at = skip_blanks(at);
    }
    return compare_sizes(found, count);
}

static outcome unpack_deflate(const uint8_t *packed, size_t length, void *bytes, size_t size)
{
    const int zlib_or_gzip = MAX_WBITS + 32;
    z_stream stream = {
        .next_in = packed, .avail_in = (uInt)length, .next_out = bytes, .avail_out = (uInt)size};
    if (inflateInit2(&stream, zlib_or_gzip) != Z_OK)
        return NO_MEMORY;
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END)
        return compare_sizes(size - stream.avail_out, size);
    if (status == Z_MEM_ERROR)
        return NO_MEMORY;
    return status == Z_BUF_ERROR && stream.avail_in > 0 ? INFLATES_TOO_FAR : BAD_COMPRESSION;
}

static outcome unpack_zstd(const uint8_t *packed, size_t length, void *bytes, size_t size)
{
    size_t result = ZSTD_decompress(bytes, size, packed, length);
    switch (ZSTD_getErrorCode(result)) {
    case ZSTD_error_no_error:
        return compare_sizes(result, size);
    case ZSTD_error_dstSize_tooSmall:
        return INFLATES_TOO_FAR;
    case ZSTD_error_memory_allocation:
        return NO_MEMORY;
    default:
        return BAD_COMPRESSION;
    }
}

static outcome unpack(tiled_compression compression, const uint8_t *packed, size_t length,
                      void *bytes, size_t size)
{
    if (compression == TILED_ZSTD)
        return unpack_zstd(packed, length, bytes, size);
    if (compression != TILED_PLAIN)
        return unpack_deflate(packed, length, bytes, size);
    if (length == size)
        memcpy(bytes, packed, size);
    return compare_sizes(length, size);
}

static outcome decode_packed(text_span text, tiled_compression compression, uint32_t *gids,
                             size_t count)
{
    uint8_t *packed = malloc(text.length + 1);
    if (!packed)
        return NO_MEMORY;
    size_t length;
    bool valid = decode_base64(text, packed, &length);
    outcome result =
        valid ? unpack(compression, packed, length, gids, count * sizeof *gids) : BAD_BASE64;
    free(packed);
    for (size_t i = 0; result == DECODED && i < count; i++)
        gids[i] = le32toh(gids[i]);
    return result;
}

static outcome decode(const tiled_data *data, uint32_t *gids, size_t count)
{
    if (node_is(data->tiles, NODE_LIST))
        return decode_list(data->tiles, gids, count);
    if (data->is_base64)
        return decode_packed(node_span(data->tiles), data->compression, gids, count);
    return decode_csv(node_text(data->tiles), gids, count);
}

static bool fail_chunk(const model_layer *layer, const model_chunk *chunk, outcome result,
                       problem *error)
{
    if (result == NO_MEMORY)
        return problem_out_of_memory(error);
    problem_set(error, PROBLEM_BAD_MAP, NULL,
                "layer \"%.100s\", %d x %d tiles from [%d, %d]: %s; save the map again from Tiled",
                layer->name, chunk->box.columns, chunk->box.rows, chunk->box.column, chunk->box.row,
                complaints[result]);
    const tiled_data *data = chunk->content;
    return data->line > 0 && blame_line(error, (size_t)data->line);
}

bool tiled_decode_chunk(const map_model *model, const model_layer *layer, const model_chunk *chunk,
                        uint32_t *gids)
{
    size_t count = places_in(chunk->box);
    outcome result = decode(chunk->content, gids, count);
    if (result != DECODED)
        return fail_chunk(layer, chunk, result, model->error);
    for (size_t i = 0; i < count; i++)
        gids[i] &= GID_MASK;
    return true;
}
