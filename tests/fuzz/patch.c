/* The input is a patch to a small map. Its echo must make the same change. */
#include "fuzz.h"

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
        map = load_text(map_to_patch, strlen(map_to_patch), NULL, &error);
    writer echo = {0};
    hexmap_map *patched = patch_with_text(map, (const char *)data, size, &echo, &error);
    if (patched && is_quick_to_export(patched))
        check_echo(map, &echo, patched);
    writer_free(&echo);
    check_outcome(patched, &error);
    return 0;
}
