/*
 * Turns a reveal into a plain patch, and joins the other parts of the request on behind it. That
 * one patch is what is applied, stored and sent, so no replica or listener needs the source.
 */
#include "format/fog/comparison.h"
#include "json/build.h"

static bool wrap_alike(const hexmap_settings *a, const hexmap_settings *b)
{
    bool depends_on_coords = a->wrap.columns > 0 || a->wrap.rows > 0;
    return memcmp(&a->wrap, &b->wrap, sizeof a->wrap) == 0 &&
           (!depends_on_coords || a->coords == b->coords);
}

static bool check_maps(comparison *maps, const field *coords)
{
    const hexmap_settings *own = hexmap_map_settings(maps->copy);
    const hexmap_settings *source = hexmap_map_settings(maps->source);
    field named = field_child(maps->place, "map", NULL);
    if (!own->hidden)
        return field_fail(maps->place, PROBLEM_BAD_VALUE,
                          "this map has no \"hidden\" terrain; reveal into one that a PUT of "
                          "{\"fork\": SOURCE, \"hide\": TERRAIN} has made");
    if (!wrap_alike(own, source))
        return field_fail(&named, PROBLEM_BAD_VALUE,
                          "that map does not wrap as this one does; name the map that this was "
                          "made from, or hide that one afresh");
    if (field_is_absent(coords) && own->coords != source->coords)
        return field_fail(coords, PROBLEM_BAD_VALUE,
                          "this map is in %s, and the source in %s; say which the patch is in",
                          hexmap_coords_name(own->coords), hexmap_coords_name(source->coords));
    maps->hidden = hexmap_map_find(maps->copy, HEXMAP_TERRAINS, own->hidden);
    maps->coords = own->coords;
    return field_is_absent(coords) || read_coords(coords, &maps->coords);
}

static bool prepare(comparison *maps)
{
    size_t terrains = hexmap_map_count(maps->source, HEXMAP_TERRAINS) + 1;
    size_t definitions = terrains + hexmap_map_count(maps->source, HEXMAP_BARRIERS) + 1;
    if (!check_reveal_work(maps, maps->count + definitions))
        return false;
    maps->terrains = arena_allocate(maps->memory, definitions, sizeof(counterpart));
    maps->features = arena_allocate(maps->memory, maps->count, 2);
    if (!maps->terrains || !maps->features)
        return problem_out_of_memory(maps->place->error);
    memset(maps->terrains, 0, definitions * sizeof(counterpart));
    maps->barriers = maps->terrains + terrains;

    uint8_t *in_copy = maps->features + maps->count;
    hexmap_map_features(maps->source, maps->hexes, maps->count, maps->features);
    hexmap_map_features(maps->copy, maps->hexes, maps->count, in_copy);
    for (size_t i = 0; i < maps->count; i++)
        maps->features[i] |= in_copy[i];
    return true;
}

/* Writes the patch that makes the copy agree with the source. */
static bool compare(comparison *maps)
{
    maps->out.length = maps->changed_count = 0;
    write_open(&maps->out, '{');
    if (!prepare(maps) || !compare_cells(maps) || !compare_edges(maps) || !compare_roads(maps) ||
        !compare_markers(maps) || !compare_definitions(maps, HEXMAP_TERRAINS) ||
        !compare_definitions(maps, HEXMAP_BARRIERS))
        return false;
    write_close(&maps->out, '}');
    writer_finish(&maps->out);
    return !maps->out.failed || problem_out_of_memory(maps->place->error);
}

static field parse_difference(const comparison *maps, const field *coords)
{
    json_node *patch = parse_json(maps->out.data, maps->out.length, coords->error);
    if (patch && !field_is_absent(coords) && !node_put(patch, "coords", coords->json)) {
        problem_out_of_memory(coords->error);
        patch = NULL;
    }
    return field_root(patch, coords->error);
}

/*
 * Later items of a list win, and so do later definitions. A part of the wrong type replaces the
 * reveal's, so that the patch is refused for it.
 */
static bool append_parts(const field *patch, const field *rest)
{
    FOR_EACH_MEMBER (part, rest) {
        json_node *first = node_member(patch->json, part.key);
        bool is_joined;
        if (node_is(first, NODE_LIST) && field_is(&part, NODE_LIST))
            is_joined = node_append_all(first, part.json);
        else if (node_is(first, NODE_OBJECT) && field_is(&part, NODE_OBJECT))
            is_joined = node_put_all(first, part.json);
        else
            is_joined =
                (first && field_is_absent(&part)) || node_put(patch->json, part.key, part.json);
        if (!is_joined)
            return problem_out_of_memory(patch->error);
    }
    return true;
}

/* Applies the reveal and the other parts as one patch. The echo is left as it was on failure. */
static hexmap_map *apply_joined(const comparison *maps, hexmap_map *copy, const field *rest,
                                writer *echo)
{
    field coords = field_member(rest, "coords");
    field patch = parse_difference(maps, &coords);
    if (!patch.json || !append_parts(&patch, rest))
        return NULL;
    bool has_edits = patch_has_edits(&patch);
    size_t echoed = echo ? echo->length : 0;
    hexmap_map *edited =
        document_patch(copy, &patch, maps->memory, maps->max_work, has_edits ? echo : NULL);
    if (!edited && echo)
        echo->length = echoed;
    if (!edited || has_edits)
        return edited;
    hexmap_map_release(edited);
    return hexmap_map_retain(copy);
}

/* Applies them as two patches, so that a problem numbers cells and edges as the request does. */
static hexmap_map *apply_in_turn(const comparison *maps, hexmap_map *copy, const field *rest)
{
    field coords = field_member(rest, "coords");
    field difference = parse_difference(maps, &coords);
    hexmap_map *revealed =
        difference.json ? document_patch(copy, &difference, maps->memory, maps->max_work, NULL)
                        : NULL;
    writer echo = {.quota = maps->memory->quota};
    hexmap_map *edited = revealed && patch_has_edits(rest)
                             ? document_patch(revealed, rest, maps->memory, maps->max_work, &echo)
                             : NULL;
    writer_free(&echo);
    hexmap_map_release(revealed);
    return edited;
}

static bool is_refusal(const problem *error)
{
    return error->code != PROBLEM_TIMED_OUT && error->code != PROBLEM_OVERLOADED;
}

/*
 * One patch cannot put a barrier beside a hex that it also removes. So if the two parts work in
 * turn but not joined, they are joined again without the edges that the request overrides.
 */
static hexmap_map *apply(comparison *maps, hexmap_map *copy, const field *rest, writer *echo)
{
    hexmap_map *edited = apply_joined(maps, copy, rest, echo);
    if (edited || !is_refusal(rest->error))
        return edited;
    hexmap_map *outcome = apply_in_turn(maps, copy, rest);
    if (!outcome)
        return NULL;
    maps->outcome = outcome;
    edited = compare(maps) ? apply_joined(maps, copy, rest, echo) : NULL;
    hexmap_map_release(outcome);
    if (!edited && is_refusal(rest->error))
        field_fail(maps->place, PROBLEM_BAD_VALUE,
                   "it adds a hex or terrain that this patch also removes; send the reveal first, "
                   "and the removal in another patch");
    return edited;
}

hexmap_map *fog_patch(hexmap_map *copy, const fog_reveal *reveal, const field *rest, arena *memory,
                      size_t max_work, writer *echo)
{
    field place = field_child(rest, "reveal", NULL);
    field coords = field_member(rest, "coords");
    comparison maps = {.source = reveal->source,
                       .copy = copy,
                       .hexes = reveal->hexes,
                       .count = reveal->count,
                       .place = &place,
                       .memory = memory,
                       .max_work = max_work,
                       .out.quota = memory->quota};
    hexmap_map *edited =
        check_maps(&maps, &coords) && compare(&maps) ? apply(&maps, copy, rest, echo) : NULL;
    writer_free(&maps.out);
    return edited;
}
