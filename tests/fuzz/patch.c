/* The input is a patch to a small map. Its echo must make the same change. */
#include "fuzz.h"

static const char start[] =
    "{\"format\":\"hexmap/1\",\"coords\":\"odd-r\",\"barriers\":{\"w\":{},\"v\":{}},"
    "\"terrains\":{\"a\":{\"symbol\":\".\"},\"b\":{\"symbol\":\"#\"},\"c\":{}},"
    "\"grid\":{\"terrain\":[\"..#\",\"...\",\". .\"]},\"markers\":{\"m\":{\"hex\":[1,1]}},"
    "\"edges\":[{\"between\":[[0,0],[1,0]],\"barrier\":\"w\"}],"
    "\"roads\":{\"r\":{\"hexes\":[[0,0],[2,2]]}},\"profiles\":{\"p\":{\"costs\":{\"b\":2}}}}";

static void check_echo(hexmap_map *map, const writer *echo, const hexmap_map *patched)
{
    problem error;
    hexmap_map *replayed = patch_with_text(map, echo->data, echo->length, NULL, &error);
    if (!replayed || !exports_match(replayed, patched))
        abort();
    hexmap_map_release(replayed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static hexmap_map *map;
    problem error = {0};
    if (!map)
        map = load_text(start, strlen(start), NULL, &error);
    writer echo = {0};
    hexmap_map *patched = patch_with_text(map, (const char *)data, size, &echo, &error);
    if (patched && is_quick_to_export(patched))
        check_echo(map, &echo, patched);
    writer_free(&echo);
    check_outcome(patched, &error);
    return 0;
}
