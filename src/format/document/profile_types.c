/* Reads and writes the values that only a profile has: its transitions and its footprint. */
#include "format/document/fields.h"
#include "format/document/lookup.h"
#include "format/document/value_types.h"

/* Gives the row's member room for each element of a list. NULL on failure. */
static void *start_list(const field *list, const field_target *target, size_t size, size_t most)
{
    size_t count;
    if (!read_array(list, &count))
        return NULL;
    if (count > most) {
        field_fail(list, PROBLEM_OVER_LIMIT, "%zu is over the limit of %zu; list fewer", count,
                   most);
        return NULL;
    }
    void *items = arena_allocate(target->context->memory, count, size);
    if (!items)
        problem_out_of_memory(list->error);
    memcpy(target->member, &items, sizeof items);
    *(size_t *)target->count = count;
    return items;
}

static bool read_terrain_names(const field *list, const field_target *target)
{
    const char **names = start_list(list, target, sizeof *names, SIZE_MAX);
    if (!names)
        return false;
    FOR_EACH_ELEMENT (name, list) {
        hexmap_id id;
        if (!read_name_on_map(target->context, &name, HEXMAP_TERRAINS, &id))
            return false;
        names[name.index] = node_text(name.json);
    }
    return true;
}

static void write_names(writer *out, const field_source *source)
{
    const char *const *names = *(const char *const *const *)source->member;
    write_open(out, '[');
    for (size_t i = 0; i < *(const size_t *)source->count; i++)
        write_string(out, names[i]);
    write_close(out, ']');
}

const value_type terrain_names_type = {"names", .read = read_terrain_names, .write = write_names};

static bool read_transitions(const field *list, const field_target *target)
{
    hexmap_transition *each = start_list(list, target, sizeof *each, HEXMAP_TRANSITIONS_MAX);
    if (!each)
        return false;
    FOR_EACH_ELEMENT (item, list) {
        if (!check_fields(&item, &transition_table) ||
            !read_fields(&item, &transition_table, target->context, &each[item.index]))
            return false;
    }
    return true;
}

static void write_transitions(writer *out, const field_source *source)
{
    const hexmap_transition *each = *(const hexmap_transition *const *)source->member;
    write_open(out, '[');
    for (size_t i = 0; i < *(const size_t *)source->count; i++) {
        write_open(out, '{');
        write_fields(out, &transition_table, &each[i], (write_options){0});
        write_close(out, '}');
    }
    write_close(out, ']');
}

const value_type transitions_type = {"transitions", .read = read_transitions,
                                     .write = write_transitions, .echo = echo_list};

/* Reads one more offset into the list, after those that come before it. */
static bool read_offset(const field *item, hexmap_hex *offsets)
{
    hexmap_hex *offset = &offsets[item->index];
    if (!read_hex(item, HEXMAP_AXIAL, offset))
        return false;
    int32_t range = hexmap_range((hexmap_hex){0, 0}, *offset);
    if (range == 0)
        return field_fail(item, PROBLEM_BAD_VALUE,
                          "that is the anchor; list only the body's other hexes");
    if (range > HEXMAP_FOOTPRINT_RANGE_MAX)
        return field_fail(
            item, PROBLEM_BAD_VALUE,
            "%s is %d steps from the anchor; give an axial offset of at most %d steps",
            describe_hex(*offset, HEXMAP_AXIAL).text, range, HEXMAP_FOOTPRINT_RANGE_MAX);
    for (size_t i = 0; i < item->index; i++)
        if (hexmap_equal(offsets[i], *offset))
            return field_fail(item, PROBLEM_BAD_VALUE, "%s is listed twice; remove one",
                              describe_hex(*offset, HEXMAP_AXIAL).text);
    return true;
}

static bool read_footprint(const field *list, const field_target *target)
{
    hexmap_hex *offsets = start_list(list, target, sizeof *offsets, HEXMAP_FOOTPRINT_MAX);
    if (!offsets)
        return false;
    FOR_EACH_ELEMENT (item, list) {
        if (!read_offset(&item, offsets))
            return false;
    }
    return true;
}

static void write_footprint(writer *out, const field_source *source)
{
    const hexmap_hex *const *offsets = source->member;
    write_hexes(out, *offsets, *(const size_t *)source->count, HEXMAP_AXIAL);
}

const value_type footprint_type = {"footprint", .read = read_footprint, .write = write_footprint};
