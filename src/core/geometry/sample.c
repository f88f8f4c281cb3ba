/* Points and headings at equal distances along a curve. */
#include <hexmap/curve.h>

#include "core/geometry/vector.h"

enum {
    SAMPLES_PER_SINE = 4 /* the others come by the angle sum formulas, at a rounding error each */
};

typedef struct pose {
    hexmap_point point, heading;
} pose;

/* Half of the angle through which an arc has turned, so far along it. */
static sine_cosine half_sweep_at(const hexmap_piece *arc, double fraction)
{
    return hexmap_sincos(fraction * arc->sweep * (RADIANS_PER_DEGREE / 2));
}

static sine_cosine angle_sum(sine_cosine a, sine_cosine b)
{
    return (sine_cosine){a.sine * b.cosine + a.cosine * b.sine,
                         a.cosine * b.cosine - a.sine * b.sine};
}

/* Arcs are measured from their start: the centre of a gentle one is too far off to be exact. */
static inline pose pose_on_arc(const hexmap_piece *arc, sine_cosine half)
{
    hexmap_point along_chord = vector_turn(arc->heading, half.cosine, half.sine);
    return (pose){vector_advance(arc->from, along_chord, 2 * arc->radius * fabs(half.sine)),
                  vector_turn(along_chord, half.cosine, half.sine)};
}

/* The samples so far on one piece. */
typedef struct sampler {
    const hexmap_piece *piece;
    double spacing;
    size_t count;
    sine_cosine half, step; /* on an arc: the last sample's half sweep, and what each one adds */
} sampler;

static inline pose next_pose(sampler *at, double fraction)
{
    const hexmap_piece *piece = at->piece;
    if (piece->kind == HEXMAP_PIECE_LINE) {
        hexmap_point chord = vector_between(piece->from, piece->to);
        return (pose){vector_advance(piece->from, chord, fraction), piece->heading};
    }
    if (at->count == 1)
        at->step = half_sweep_at(piece, at->spacing / piece->length);
    bool is_afresh = at->count++ % SAMPLES_PER_SINE == 0 || fraction == 1;
    at->half = is_afresh ? half_sweep_at(piece, fraction) : angle_sum(at->half, at->step);
    return pose_on_arc(piece, at->half);
}

void hexmap_curve_sample(const hexmap_curve *curve, size_t steps, hexmap_point *points,
                         hexmap_point *headings)
{
    const hexmap_piece standstill = {
        .kind = HEXMAP_PIECE_LINE, .from = curve->start, .to = curve->start, .heading = {1, 0}};
    const hexmap_piece *first = curve->piece_count > 0 ? curve->pieces : &standstill;
    const hexmap_piece *last = curve->piece_count > 0 ? first + curve->piece_count - 1 : first;

    sampler at = {.piece = first, .spacing = steps > 0 ? curve->length / (double)steps : 0};
    double passed = 0; /* the length of the pieces before this one */
    for (size_t i = 0; i < steps; i++) {
        double distance = curve->length * (double)i / (double)steps;
        for (; at.piece < last && distance > passed + at.piece->length; at.piece++) {
            passed += at.piece->length;
            at.count = 0;
        }
        double along = distance - passed;
        pose next = next_pose(&at, along < at.piece->length ? along / at.piece->length : 1);
        points[i] = next.point;
        if (headings)
            headings[i] = next.heading;
    }
    points[steps] = last->to;
    if (headings)
        headings[steps] = next_pose(&(sampler){.piece = last}, 1).heading;
}
