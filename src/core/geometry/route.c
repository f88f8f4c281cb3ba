/*
 * A smooth curve through a list of hexes, with a join for the bend in each. Directions come from
 * differences of hexes, so a bend has the same shape wherever it lies.
 */
#include "core/geometry/join.h"
#include "core/geometry/vector.h"

#include <stdlib.h>

/* Half of the vector from one centre to another. */
static hexmap_point half_way(const hexmap_layout *layout, hexmap_hex from, hexmap_hex to)
{
    return vector_scale(vector_of_step(layout, hexmap_subtract(to, from)), 0.5);
}

/* From the midpoint of a and b to that of b and c. A hex's midpoint with itself is its centre. */
static curve_chord chord_across(const hexmap_layout *layout, hexmap_hex a, hexmap_hex b,
                                hexmap_hex c)
{
    hexmap_point middle = hexmap_layout_center(layout, b);
    return (curve_chord){
        .from = vector_scale(vector_add(hexmap_layout_center(layout, a), middle), 0.5),
        .to = vector_scale(vector_add(middle, hexmap_layout_center(layout, c)), 0.5),
        .offset = half_way(layout, a, c)};
}

/* Adds the part of the route that passes through b, on its way from a to c. */
static hexmap_status add_passage(hexmap_curve *curve, const hexmap_layout *layout, hexmap_hex a,
                                 hexmap_hex b, hexmap_hex c)
{
    /* At an end, or a dead end, there is no bend: the route runs straight to the centre. */
    if (hexmap_equal(a, b) || hexmap_equal(b, c) || hexmap_equal(a, c)) {
        if (!hexmap_equal(a, b))
            hexmap_curve_add_line(curve, chord_across(layout, a, b, b));
        if (!hexmap_equal(b, c))
            hexmap_curve_add_line(curve, chord_across(layout, b, b, c));
        return HEXMAP_OK;
    }
    return hexmap_curve_add_join(curve, chord_across(layout, a, b, c),
                                 vector_unit(half_way(layout, a, b)),
                                 vector_unit(half_way(layout, b, c)));
}

hexmap_status hexmap_curve_route(const hexmap_layout *layout, const hexmap_hex *hexes, size_t count,
                                 hexmap_curve *curve)
{
    *curve = (hexmap_curve){0};
    if (count == 0)
        return HEXMAP_BAD_VALUE;
    curve->start = hexmap_layout_center(layout, hexes[0]);
    curve->pieces = calloc(count, JOIN_PIECES_MAX * sizeof *curve->pieces);
    if (!curve->pieces)
        return HEXMAP_NO_MEMORY;

    hexmap_hex previous = hexes[0];
    for (size_t i = 0; i < count; i++) {
        bool is_last = i + 1 == count;
        if (!is_last && hexmap_equal(hexes[i], hexes[i + 1]))
            continue;
        hexmap_status status =
            add_passage(curve, layout, previous, hexes[i], hexes[is_last ? i : i + 1]);
        if (status != HEXMAP_OK) {
            hexmap_curve_free(curve);
            return status;
        }
        previous = hexes[i];
    }
    return HEXMAP_OK;
}
