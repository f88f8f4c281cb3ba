/* Points and headings at equal distances along a curve. */
#include <hexmap/curve.h>

#include "core/geometry/vector.h"

typedef struct pose {
    hexmap_point point, heading;
} pose;

/* Arcs are measured from their start: the centre of a gentle one is too far off to be exact. */
static pose pose_on(const hexmap_piece *piece, double fraction)
{
    if (piece->kind == HEXMAP_PIECE_LINE) {
        hexmap_point chord = vector_between(piece->from, piece->to);
        return (pose){vector_advance(piece->from, chord, fraction), piece->heading};
    }
    double half_sweep = fraction * piece->sweep * (RADIANS_PER_DEGREE / 2);
    sine_cosine half = hexmap_sincos(half_sweep);
    hexmap_point along_chord = vector_turn(piece->heading, half.cosine, half.sine);
    return (pose){vector_advance(piece->from, along_chord, 2 * piece->radius * fabs(half.sine)),
                  vector_turn(along_chord, half.cosine, half.sine)};
}

void hexmap_curve_sample(const hexmap_curve *curve, size_t steps, hexmap_point *points,
                         hexmap_point *headings)
{
    const hexmap_piece standstill = {
        .kind = HEXMAP_PIECE_LINE, .from = curve->start, .to = curve->start, .heading = {1, 0}};
    const hexmap_piece *piece = curve->piece_count > 0 ? curve->pieces : &standstill;
    const hexmap_piece *last = curve->piece_count > 0 ? piece + curve->piece_count - 1 : piece;

    double passed = 0; /* the length of the pieces before this one */
    for (size_t i = 0; i < steps; i++) {
        double distance = curve->length * (double)i / (double)steps;
        for (; piece < last && distance > passed + piece->length; piece++)
            passed += piece->length;
        double along = distance - passed;
        pose at = pose_on(piece, along < piece->length ? along / piece->length : 1);
        points[i] = at.point;
        if (headings)
            headings[i] = at.heading;
    }
    points[steps] = last->to;
    if (headings)
        headings[steps] = pose_on(last, 1).heading;
}
