#include "store/live/base.h"

#include "store/live/snapshot.h"

#include <stdlib.h>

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

bool base_pack(base *unready, problem *error)
{
    return unready->packed.bytes ||
           snapshot_pack(unready->map, &unready->packed, &unready->text_length, error);
}

bool base_unpack(base *unready, problem *error)
{
    return unready->map ||
           (unready->map = snapshot_unpack(&unready->packed, &unready->text_length, error));
}
