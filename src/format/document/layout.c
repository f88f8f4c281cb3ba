/*
 * Layouts to and from JSON. A hex's measures depend on each other, so they are worked out first,
 * and the layout's table then reads the rest.
 */
#include "format/document/document.h"
#include "format/document/fields.h"
#include "format/document/value_types.h"

static bool has(const field *object, const char *key)
{
    field member = field_member(object, key);
    return !field_is_absent(&member);
}

static bool optional_length(const field *object, const char *key, double *length)
{
    return optional_real(object, key, HEXMAP_LENGTH_MIN, HEXMAP_LENGTH_MAX, length);
}

static bool read_squashed(const field *value, hexmap_orientation orientation, hexmap_layout *layout)
{
    bool complete = has(value, "width") && has(value, "height") && has(value, "side");
    if (layout->size > 0 && !complete)
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "squashed hexes need all of \"width\", \"height\" and \"side\"; for "
                          "regular ones give \"size\" alone");
    if (!optional_length(value, "width", &layout->width) ||
        !optional_length(value, "height", &layout->height))
        return false;
    double longest = orientation == HEXMAP_FLAT ? layout->width : layout->height;
    if (!optional_real(value, "side", 0, longest, &layout->side))
        return false;
    if (layout->side > longest)
        return field_fail(value, PROBLEM_BAD_VALUE, "give a \"side\" of at most %g", longest);
    *layout = hexmap_layout_squashed(orientation, layout->width, layout->height, layout->side);
    return true;
}

/* Makes a new layout of the size given, with the default level, origin and base. */
static bool read_measures(const field *value, hexmap_orientation orientation, hexmap_layout *layout)
{
    bool squashed = has(value, "width") || has(value, "height") || has(value, "side");
    if (squashed && has(value, "size"))
        return field_fail(value, PROBLEM_BAD_VALUE,
                          "give either \"size\", or \"width\", \"height\" and \"side\", not both");
    double size = squashed ? 0 : layout->size;
    if (!optional_length(value, "size", &size))
        return false;
    if (size == 0)
        return read_squashed(value, orientation, layout);
    *layout = hexmap_layout_regular(orientation, size);
    return true;
}

/* Changes only the fields that are given, and those whose defaults follow from them. */
static bool read_layout_over(const field *value, hexmap_layout *layout)
{
    field named = field_member(value, "orientation");
    hexmap_layout before = *layout;
    int orientation = (int)before.orientation;
    if (!check_fields(value, &layout_table) ||
        !(field_is_absent(&named) || read_choice(&named, orientation_names, &orientation)) ||
        !read_measures(value, (hexmap_orientation)orientation, layout))
        return false;
    layout->origin = before.origin;
    layout->base = before.base;
    return read_fields(value, &layout_table, NULL, layout);
}

bool read_layout(const field *value, hexmap_orientation orientation, hexmap_layout *layout)
{
    *layout = hexmap_layout_regular(orientation, 1);
    return read_layout_over(value, layout);
}

void write_layout(writer *out, const hexmap_layout *layout)
{
    write_open(out, '{');
    write_fields(out, &layout_table, layout, (write_options){.defaults = NULL});
    write_close(out, '}');
}

static bool read_layout_value(const field *value, const field_target *target)
{
    return read_layout_over(value, target->member);
}

static void write_layout_value(writer *out, const field_source *source)
{
    write_layout(out, source->member);
}

const value_type layout_type = {"Layout", .read = read_layout_value, .write = write_layout_value};
