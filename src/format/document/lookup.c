/* Finds names and hexes in a map. A name that is not there is matched against the rest. */
#include "format/document/lookup.h"

#include "format/document/fields.h"

/* Looking at a name or a symbol takes about as long as copying this many hexes. */
enum {
    WORK_PER_NAME = 16
};

bool fail_over_work(problem *error)
{
    return problem_set(error, PROBLEM_TIMED_OUT, NULL,
                       "the patch needs more work than it was allowed");
}

bool check_work(size_t names, size_t max_work, problem *error)
{
    return max_work == 0 || names <= max_work / WORK_PER_NAME || fail_over_work(error);
}

suggestion suggest_name(const hexmap_map *map, hexmap_kind kind, const char *name)
{
    suggestion best = suggestion_for(name);
    for (hexmap_id other = 1; other <= hexmap_map_count(map, kind); other++) {
        const hexmap_label *label = hexmap_map_label(map, kind, other);
        if (label)
            suggestion_consider(&best, label->name);
    }
    return best;
}

bool look_up_name(const read_context *context, const field *value, const char *name,
                  hexmap_kind kind, hexmap_id *id)
{
    const hexmap_map *map = context->map;
    const definition_kind *words = &definition_kinds[kind];
    *id = hexmap_map_find(map, kind, name);
    if (*id != HEXMAP_NONE)
        return true;

    if (!check_work(hexmap_map_count(map, kind), context->max_work, value->error))
        return false;
    suggestion best = suggest_name(map, kind, name);
    if (best.count == 0)
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "there is no %s \"%.100s\"; the map has none until \"%s\" defines one",
                          words->one, name, words->many);
    return field_fail(value, PROBLEM_BAD_VALUE, "there is no %s \"%.100s\" in the map's \"%s\"; %s",
                      words->one, name, words->many,
                      suggestion_advice(&best, "none of them has a name like it").text);
}

bool read_name_on_map(const read_context *context, const field *value, hexmap_kind kind,
                      hexmap_id *id)
{
    const char *name = node_text(value->json);
    return name ? look_up_name(context, value, name, kind, id)
                : field_expected(value, "the name of a %s", definition_kinds[kind].one);
}

bool read_name(const field *value, const hexmap_map *map, hexmap_kind kind, hexmap_id *id)
{
    return read_name_on_map(&(read_context){.map = map}, value, kind, id);
}

bool fail_off_map(const field *value, hexmap_hex hex, hexmap_coords coords)
{
    return field_fail(value, PROBLEM_OFF_MAP,
                      "%s, in %s, is not on the map; correct it, or give that hex a terrain in "
                      "\"cells\"",
                      describe_hex(hex, coords).text, hexmap_coords_name(coords));
}

bool read_hex_on_map(const read_context *context, const field *value, hexmap_hex *hex)
{
    return read_hex(value, context->coords, hex) &&
           (hexmap_map_contains(context->map, *hex) || fail_off_map(value, *hex, context->coords));
}
