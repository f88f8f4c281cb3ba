/* Applying patches, new and stored. */
#include "format/fog/fog.h"
#include "store/live/state.h"

/* The cost of replaying a patch counts its time too, since a short one may touch every hex. */
enum {
    ROW_WORK = 32,
    NANOSECONDS_PER_DOCUMENT_BYTE = 64
};

hexmap_map *apply_patch(hexmap_map *map, const fog_reveal *reveal, text_span text, size_t max_work,
                        arena *memory, writer *echo, backlog *behind, problem *error)
{
    nanoseconds started = clock_now();
    arena_enter(memory);
    field edits = field_root(parse_json(text.start, text.length, error), error);
    hexmap_map *edited = NULL;
    if (edits.json)
        edited = reveal ? fog_patch(map, reveal, &edits, memory, max_work, echo)
                        : document_patch(map, &edits, memory, max_work, echo);
    arena_leave(memory);
    if (edited) {
        size_t time = (size_t)(clock_now() - started) / NANOSECONDS_PER_DOCUMENT_BYTE;
        size_t kept = echo ? echo->length : text.length;
        behind->bytes += kept;
        behind->work += kept + ROW_WORK + time;
    }
    return edited;
}

map_version *replay(const char *name, const stored_map *stored, hexmap_map *map, int64_t from,
                    size_t max_work, backlog *behind, problem *error)
{
    arena memory = {0};
    int64_t version = from;
    hexmap_map_retain(map);
    for (size_t i = 0; map && i < stored->patches.count; i++) {
        const patch *next = stored->patches.items[i];
        if (next->version != version + 1)
            continue;
        version++;
        if (patch_is_key_change(next))
            continue;
        hexmap_map *edited = apply_patch(map, NULL, (text_span){next->text, next->length}, max_work,
                                         &memory, NULL, behind, error);
        hexmap_map_release(map);
        map = edited;
    }
    arena_free(&memory);
    map_version *made = NULL;
    if (map && version != stored->head.version)
        problem_set(error, PROBLEM_BAD_MAP, NULL, "one of its patches is missing");
    else if (map && !(made = map_version_of_head(name, map, &stored->head)))
        problem_out_of_memory(error);
    hexmap_map_release(map);
    return made;
}
