/* Layouts to and from JSON. */
#include "format/document/edit.h"

const char *const orientation_names[] = {[HEXMAP_POINTY] = "pointy", [HEXMAP_FLAT] = "flat", NULL};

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

/* Sets everything but the origin and base. */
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

bool read_layout_over(const field *value, hexmap_layout *layout)
{
    static const char *const known[] = {"orientation", "size",  "width", "height", "side",
                                        "origin",      "level", "base",  NULL};
    field named = field_member(value, "orientation");
    field origin = field_member(value, "origin");
    hexmap_layout before = *layout;
    int orientation = (int)before.orientation;
    if (!read_object(value, known) ||
        !(field_is_absent(&named) || read_choice(&named, orientation_names, &orientation)) ||
        !read_measures(value, (hexmap_orientation)orientation, layout))
        return false;
    layout->origin = before.origin;
    layout->base = before.base;
    /* The smallest hex's default level is a quarter of the smallest length. */
    return (field_is_absent(&origin) || read_point(&origin, &layout->origin)) &&
           optional_real(value, "level", HEXMAP_LENGTH_MIN / 4, HEXMAP_LENGTH_MAX,
                         &layout->level) &&
           optional_real(value, "base", -HEXMAP_POINT_MAX, HEXMAP_POINT_MAX, &layout->base);
}

bool read_layout(const field *value, hexmap_orientation orientation, hexmap_layout *layout)
{
    *layout = hexmap_layout_regular(orientation, 1);
    return read_layout_over(value, layout);
}

static void write_length(writer *out, const char *key, double length)
{
    write_key(out, key);
    write_real(out, length);
}

void write_layout(writer *out, const hexmap_layout *layout)
{
    write_open(out, '{');
    write_key(out, "orientation");
    write_string(out, orientation_names[layout->orientation]);
    if (layout->size > 0) {
        write_length(out, "size", layout->size);
    } else {
        write_length(out, "width", layout->width);
        write_length(out, "height", layout->height);
        write_length(out, "side", layout->side);
    }
    write_key(out, "origin");
    write_point(out, layout->origin);
    write_length(out, "level", layout->level);
    write_length(out, "base", layout->base);
    write_close(out, '}');
}
