#include "store/live/base.h"

#include "format/document.h"

#include <stdlib.h>
#include <zstd.h>

static base *retain(base *held)
{
    if (held)
        held->references++;
    return held;
}

/* A base that is left out of a table is only shared less. */
static void list_by_map(base_set *bases, base *made)
{
    if (!table_find(bases->by_map, &made->map, sizeof(hexmap_map *)))
        table_add(&bases->by_map, &made->by_map, made, &made->map, sizeof(hexmap_map *));
}

static void list_by_digest(base_set *bases, base *made)
{
    const edition_stamp *digest = &made->packed.digest;
    if (!table_find(bases->by_digest, digest, sizeof *digest))
        table_add(&bases->by_digest, &made->by_digest, made, digest, sizeof *digest);
}

base *base_of_map(base_set *bases, hexmap_map *map)
{
    base *found = table_find(bases->by_map, &map, sizeof(hexmap_map *));
    if (!found && (found = calloc(1, sizeof *found))) {
        found->map = hexmap_map_retain(map);
        list_by_map(bases, found);
    }
    return retain(found);
}

base *base_of_snapshot(base_set *bases, snapshot packed)
{
    base *made = calloc(1, sizeof *made);
    if (!made) {
        free(packed.bytes);
        return NULL;
    }
    made->packed = packed;
    list_by_digest(bases, made);
    return retain(made);
}

base *base_find(base_set *bases, edition_stamp digest)
{
    return retain(table_find(bases->by_digest, &digest, sizeof digest));
}

size_t base_map_bytes(const base *ready)
{
    hexmap_box box = hexmap_map_box(ready->map, hexmap_map_grid(ready->map));
    size_t cells = (size_t)box.columns * (size_t)box.rows * sizeof(hexmap_cell);
    /* Where edges, normals and named things outweigh the cells, they take about their text. */
    return cells > ready->text_length ? cells : ready->text_length;
}

static size_t bytes_of(const base *ready)
{
    return sizeof *ready + base_map_bytes(ready) + ready->packed.length;
}

void base_mark_ready(base_set *bases, base *made)
{
    if (made->is_ready)
        return;
    made->is_ready = true;
    bases->bytes += bytes_of(made);
    list_by_map(bases, made);
    list_by_digest(bases, made);
}

void base_release(base_set *bases, base *held)
{
    if (!held || --held->references > 0)
        return;
    if (held->is_ready)
        bases->bytes -= bytes_of(held);
    table_remove(&bases->by_map, &held->by_map);
    table_remove(&bases->by_digest, &held->by_digest);
    hexmap_map_release(held->map);
    free(held->packed.bytes);
    free(held);
}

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

bool base_pack(base *unready, problem *error)
{
    if (unready->packed.bytes)
        return true;
    writer text = {0};
    document_write(&text, unready->map, false);
    writer_finish(&text);
    unready->text_length = text.length;
    bool packed = !text.failed && compress(&text, &unready->packed);
    writer_free(&text);
    return packed || problem_out_of_memory(error);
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

bool base_unpack(base *unready, problem *error)
{
    if (unready->map)
        return true;
    const snapshot *packed = &unready->packed;
    if (!same_stamp(edition_stamp_of(packed->bytes, packed->length), packed->digest))
        return problem_set(error, PROBLEM_BAD_MAP, NULL, "its snapshot does not match its digest");
    unready->text_length = (size_t)ZSTD_getFrameContentSize(packed->bytes, packed->length);
    arena pool = {0};
    arena_enter(&pool);
    unready->map = read_packed(packed, unready->text_length, &pool, error);
    arena_leave(&pool);
    arena_free(&pool);
    return unready->map != NULL;
}
