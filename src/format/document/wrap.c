/*
 * A document's `wrap`, to and from JSON. A draft is given it only once it has all its hexes, so
 * that a hex outside the wrap is refused and not taken round onto another.
 */
#include "format/document/document.h"
#include "format/document/edit.h"
#include "format/document/value_types.h"

static bool read_period(const field *wrap, const char *key, int32_t *first, int32_t *count)
{
    field pair = field_member(wrap, key);
    if (field_is_absent(&pair))
        return true;
    if (node_element_count(pair.json) != 2)
        return field_expected(&pair, "the first and the last, such as [0, 63]");
    field ends[] = {field_element(&pair, 0), field_element(&pair, 1)};
    int32_t last;
    if (!read_int32(&ends[0], -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, first) ||
        !read_int32(&ends[1], -HEXMAP_COORD_MAX, HEXMAP_COORD_MAX, &last))
        return false;
    *count = last - *first + 1;
    return *count >= HEXMAP_PERIOD_MIN ||
           field_fail(&pair, PROBLEM_BAD_VALUE,
                      "a map that wraps needs at least %d %s; give the first and then the last, "
                      "such as [%d, %d]",
                      HEXMAP_PERIOD_MIN, key, *first, *first + HEXMAP_PERIOD_MIN - 1);
}

static bool read_wrap(const field *value, const field_target *target)
{
    static const char *const known[] = {"columns", "rows", "radius", NULL};
    hexmap_wrap *wrap = target->member;
    if (!read_object(value, known) ||
        !read_period(value, "columns", &wrap->column, &wrap->columns) ||
        !read_period(value, "rows", &wrap->row, &wrap->rows) ||
        !optional_int32(value, "radius", 1, HEXMAP_COORD_MAX, &wrap->radius))
        return false;
    return is_wrap_set(wrap) ||
           field_fail(value, PROBLEM_BAD_VALUE,
                      "give \"columns\", \"rows\", both, or \"radius\"; or leave \"wrap\" out");
}

static void write_period(writer *out, const char *key, int32_t first, int32_t count)
{
    if (count == 0)
        return;
    write_open_member(out, key, '[');
    write_integer(out, first);
    write_integer(out, first + count - 1);
    write_close(out, ']');
}

void write_wrap(writer *out, const hexmap_wrap *wrap)
{
    write_open(out, '{');
    write_period(out, "columns", wrap->column, wrap->columns);
    write_period(out, "rows", wrap->row, wrap->rows);
    if (wrap->radius > 0) {
        write_key(out, "radius");
        write_integer(out, wrap->radius);
    }
    write_close(out, '}');
}

static void write_wrap_value(writer *out, const field_source *source)
{
    write_wrap(out, source->member);
}

const value_type wrap_type = {"Wrap", .read = read_wrap, .write = write_wrap_value};

static bool fail_odd(const field *wrap, const char *key, int32_t count, hexmap_coords coords)
{
    field pair = field_member(wrap, key);
    return field_fail(&pair, PROBLEM_BAD_MAP,
                      "%s staggers its %s, so an odd number of them, %d, cannot meet at the seam; "
                      "add or remove one, to make it even",
                      hexmap_coords_name(coords), key, count);
}

static bool fail_too_large(const field *wrap)
{
    return field_fail(wrap, PROBLEM_BAD_MAP,
                      "the world would be too large: holes included, it holds at most %d hexes "
                      "(4096 x 4096, or a radius of 2047); shrink it",
                      HEXMAP_BOX_MAX);
}

bool check_wrap(const field *document, const hexmap_settings *settings)
{
    field wrap = field_member(document, "wrap");
    switch (hexmap_wrap_check(settings->wrap, settings->coords)) {
    case HEXMAP_WRAP_OK:
        return true;
    case HEXMAP_WRAP_MIXED:
        return field_fail(&wrap, PROBLEM_BAD_MAP,
                          "give either \"radius\", or \"columns\" and \"rows\", not both");
    case HEXMAP_WRAP_NOT_A_GRID:
        return field_fail(
            &wrap, PROBLEM_BAD_MAP,
            "%s has no columns and rows to wrap; set \"coords\" to axial, canon or an "
            "offset system such as odd-r, or wrap by \"radius\"",
            hexmap_coords_name(settings->coords));
    case HEXMAP_WRAP_ODD_COLUMNS:
        return fail_odd(&wrap, "columns", settings->wrap.columns, settings->coords);
    case HEXMAP_WRAP_ODD_ROWS:
        return fail_odd(&wrap, "rows", settings->wrap.rows, settings->coords);
    default:
        return fail_too_large(&wrap);
    }
}

static int32_t furthest_from_zero(int32_t least, int32_t first, int32_t count)
{
    int32_t furthest = -first > first + count - 1 ? -first : first + count - 1;
    return furthest > least ? furthest : least;
}

/* Between them, these two boxes bound all three cube coordinates. */
static int32_t radius_of(const hexmap_map *map)
{
    hexmap_box axial = hexmap_map_box(map, HEXMAP_AXIAL);
    hexmap_box canon = hexmap_map_box(map, HEXMAP_CANON);
    int32_t radius = furthest_from_zero(0, axial.column, axial.columns);
    radius = furthest_from_zero(radius, axial.row, axial.rows);
    return furthest_from_zero(radius, canon.row, canon.rows);
}

static bool fail_outside(const editor *edit, const field *value)
{
    const hexmap_wrap *wrap = &edit->wrap;
    if (wrap->radius > 0) {
        field radius = field_member(value, "radius");
        return field_fail(&radius, PROBLEM_BAD_MAP,
                          "the map has hexes outside it, up to range %d from (0, 0); raise it to "
                          "that, or remove those hexes",
                          radius_of(edited_map(edit)));
    }
    hexmap_box box = hexmap_map_box(edited_map(edit), edit->coords);
    bool by_columns =
        wrap->columns > 0 &&
        (box.column < wrap->column || box.column + box.columns > wrap->column + wrap->columns);
    field pair = field_member(value, by_columns ? "columns" : "rows");
    int32_t first = by_columns ? box.column : box.row;
    int32_t last = first + (by_columns ? box.columns : box.rows) - 1;
    return field_fail(&pair, PROBLEM_BAD_MAP,
                      "the map has hexes outside these: in %s its %s are [%d, %d]; widen the wrap "
                      "to hold them, or remove those hexes",
                      hexmap_coords_name(edit->coords), pair.key, first, last);
}

bool apply_wrap(const editor *edit, const field *document)
{
    if (!is_wrap_set(&edit->wrap))
        return true;
    field value = field_member(document, "wrap");
    hexmap_settings settings = *hexmap_map_settings(edited_map(edit));
    settings.wrap = edit->wrap;
    hexmap_status status = hexmap_draft_set_settings(edit->draft, &settings);
    if (status == HEXMAP_OFF_MAP)
        return fail_outside(edit, &value);
    return status == HEXMAP_TOO_LARGE ? fail_too_large(&value) : check_status(&value, status);
}
