/*
 * The input is a patch to a small map, which is also tried with a wrap. Its echo must make the
 * same change, also by a reveal.
 */
#include "fuzz.h"

static void check_echo(hexmap_map *map, const writer *echo, const hexmap_map *patched)
{
    problem error;
    hexmap_map *replayed = patch_with_text(map, echo->data, echo->length, NULL, &error);
    if (!replayed || !exports_match(replayed, patched))
        abort();
    hexmap_map_release(replayed);
}

/* Releases the copy. A second reveal must find nothing to do. */
static hexmap_map *check_reveal(hexmap_map *copy, const hexmap_map *source)
{
    problem error;
    writer echo = {0}, second_echo = {0};
    hexmap_map *revealed = reveal_corner(copy, source, "{}", &echo, &error);
    if (!revealed || reveal_corner(revealed, source, "{}", &second_echo, &error) != revealed)
        abort();
    hexmap_map_release(revealed);
    if (revealed != copy) {
        writer_finish(&echo);
        check_echo(copy, &echo, revealed);
    }
    writer_free(&echo);
    hexmap_map_release(copy);
    return revealed;
}

/* The team sees the map before the patch, after it, and as it was again. */
static void check_fog(const hexmap_map *map, const hexmap_map *patched)
{
    problem error;
    if (hexmap_map_find(patched, HEXMAP_TERRAINS, "fog") != HEXMAP_NONE)
        return;
    hexmap_map *copy = check_reveal(fog_blank(map, "fog", &error), map);
    hexmap_map_release(check_reveal(check_reveal(copy, patched), map));
}

static void check_patch(hexmap_map *map, const uint8_t *data, size_t size)
{
    problem error = {0};
    writer echo = {0};
    hexmap_map *patched = patch_with_text(map, (const char *)data, size, &echo, &error);
    if (patched && is_quick_to_export(patched)) {
        check_echo(map, &echo, patched);
        check_fog(map, patched);
    }
    writer_free(&echo);
    check_outcome(patched, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static hexmap_map *map, *wrapped[WRAP_COUNT];
    if (!map) {
        map = load_text(map_to_patch, strlen(map_to_patch), NULL, &(problem){0});
        for (size_t i = 0; i < WRAP_COUNT; i++)
            wrapped[i] = wrapped_copy(map, i);
    }
    check_patch(map, data, size);
    check_patch(wrapped[size % WRAP_COUNT], data, size);
    return 0;
}
