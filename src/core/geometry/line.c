/*
 * The line of hexes between two centres, by Bresenham's method in q and r.
 *
 * At each of the line's evenly spaced points one cube coordinate is whole. So the point lies
 * between two neighbouring centres, and rounding q and r separately finds the nearer. A half rounds
 * up in q and down in r. That keeps q + r when s is the whole coordinate, and gives the same line
 * from either end.
 */
#include <hexmap/area.h>

/* A coordinate that moves by a fraction: whole + remainder / denominator. */
typedef struct stepper {
    int32_t whole, remainder;
} stepper;

static void advance(stepper *value, int32_t numerator, int32_t denominator)
{
    value->remainder += numerator;
    int32_t carry = (value->remainder >= denominator) - (value->remainder < 0);
    value->whole += carry;
    value->remainder -= carry * denominator;
}

size_t hexmap_line_size(hexmap_hex from, hexmap_hex to)
{
    return (size_t)hexmap_range(from, to) + 1;
}

void hexmap_line_fill(hexmap_hex from, hexmap_hex to, hexmap_hex *hexes)
{
    int32_t range = hexmap_range(from, to);
    hexmap_hex offset = hexmap_subtract(to, from);

    /* Starting a half ahead, or just short of that, makes the whole part the nearest integer. */
    stepper q = {from.q, range};
    stepper r = {from.r, range - 1};
    hexes[0] = from;
    for (int32_t i = 1; i <= range; i++) {
        advance(&q, 2 * offset.q, 2 * range);
        advance(&r, 2 * offset.r, 2 * range);
        hexes[i] = (hexmap_hex){q.whole, r.whole};
    }
}
