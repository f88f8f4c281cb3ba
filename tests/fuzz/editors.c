/* The input is read as a Godot, Wesnoth, MegaMek and HexJSON file, with the parts of parts.h. */
#include "fuzz.h"
#include "parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"a.tscn", "a.map", "a.board", "a.hexjson", "-"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        next_part = (const char *)data;
        parts_end = next_part + size;
        const char *first;
        size_t length = take_part(&first);
        writer text = {0};
        write_bytes(&text, first, length);
        map_source source = {.path = paths[i], .read_file = read_part, .notes.say = ignore_line};
        problem error = {0};
        check_outcome(map_text_load(&source, &text, &error), &error);
    }
    return 0;
}
