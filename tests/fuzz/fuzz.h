/* What the fuzzers share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "format/maps.h"

#include <stdlib.h>

/* From the top of the source tree, where scripts/fuzz runs them. */
#define EVERY_FEATURE_MAP "tests/fixtures/every-feature.json"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The seeds of the fuzzer "patch" are patches to this. */
static const char map_to_patch[] =
    "{\"format\":\"hexmap/1\",\"coords\":\"odd-r\",\"barriers\":{\"w\":{},\"v\":{}},"
    "\"terrains\":{\"a\":{\"symbol\":\".\"},\"b\":{\"symbol\":\"#\"},\"c\":{}},"
    "\"grid\":{\"terrain\":[\"..#\",\"...\",\". .\"]},\"markers\":{\"m\":{\"hex\":[1,1]}},"
    "\"edges\":[{\"between\":[[0,0],[1,0]],\"barrier\":\"w\"}],"
    "\"roads\":{\"r\":{\"hexes\":[[0,0],[2,2]]}},\"profiles\":{\"p\":{\"costs\":{\"b\":2}}}}";

enum {
    WRAP_COUNT = 4
};

/* One of the fuzzers' maps as either cylinder, a torus, or a wrapped hexagon. */
static inline hexmap_map *wrapped_copy(hexmap_map *map, size_t number)
{
    hexmap_box box = hexmap_map_box(map, hexmap_map_settings(map)->coords);
    int32_t rows = box.rows + box.rows % 2;
    const hexmap_wrap wraps[WRAP_COUNT] = {
        {.column = box.column, .columns = box.columns},
        {.row = box.row, .rows = rows},
        {.column = box.column, .columns = box.columns, .row = box.row, .rows = rows},
        {.radius = box.columns}};
    hexmap_settings changed = *hexmap_map_settings(map);
    changed.wrap = wraps[number];
    hexmap_draft *draft;
    hexmap_map *wrapped;
    if (hexmap_draft_from(map, &draft) != HEXMAP_OK ||
        hexmap_draft_set_settings(draft, &changed) != HEXMAP_OK ||
        hexmap_draft_finish(draft, &wrapped, NULL) != HEXMAP_OK)
        abort();
    return wrapped;
}

/* Exporting a vast box takes long, and finds nothing new. */
static inline bool is_quick_to_export(const hexmap_map *map)
{
    hexmap_box box = hexmap_map_box(map, hexmap_map_grid(map));
    return (int64_t)box.columns * box.rows <= 100000;
}

/* A refusal says why, and a map survives its export. Releases the map. */
static inline void check_outcome(hexmap_map *map, const problem *error)
{
    if (!map && error->detail[0] == '\0')
        abort();
    if (map && is_quick_to_export(map)) {
        hexmap_map *again = reload(map, hexmap_map_hex_count(map) % 2);
        if (!again)
            abort();
        hexmap_map_release(again);
    }
    hexmap_map_release(map);
}

#endif
