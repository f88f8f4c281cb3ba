/*
 * Joins two stretches of road smoothly, with a line, an arc, or a biarc (two arcs).
 *
 * An arc meets its chord at the same angle at both ends: half its sweep. Each piece is built from
 * its chord and that angle. Unlike the centre and radius, these stay finite as an arc straightens.
 */
#include "core/geometry/join.h"

#include "core/geometry/vector.h"

#include <stdlib.h>

/* Directions that differ by no more radians than this are the same. */
static const double TOLERANCE = 1e-5;

/* A smaller half sweep, in radians, is only the rounding error of a straight piece. */
static const double STRAIGHT = 1e-9;

static void add_piece(hexmap_curve *curve, curve_chord chord, double half_sweep)
{
    hexmap_piece piece = {.kind = HEXMAP_PIECE_LINE,
                          .from = chord.from,
                          .to = chord.to,
                          .length = vector_length(chord.offset),
                          .heading = vector_unit(chord.offset)};
    if (fabs(half_sweep) > STRAIGHT) {
        sine_cosine half = hexmap_sincos(half_sweep);
        double signed_radius = piece.length / (2 * half.sine);
        piece.kind = HEXMAP_PIECE_ARC;
        piece.heading = vector_turn(piece.heading, half.cosine, -half.sine);
        piece.center = vector_advance(chord.from, vector_left(piece.heading), signed_radius);
        piece.radius = fabs(signed_radius);
        piece.sweep = 2 * half_sweep / RADIANS_PER_DEGREE;
        piece.length = 2 * half_sweep * signed_radius;
    }
    curve->pieces[curve->piece_count++] = piece;
    curve->length += piece.length;
}

void hexmap_curve_add_line(hexmap_curve *curve, curve_chord chord)
{
    add_piece(curve, chord, 0);
}

/*
 * Where the biarc with equal tangent lengths changes arc, for a chord that is the unit vector
 * `ahead`. False if there is no such biarc.
 */
static bool find_equal_tangent_joint(hexmap_point ahead, hexmap_point leaving,
                                     hexmap_point arriving, hexmap_point *joint)
{
    hexmap_point spread = vector_between(arriving, leaving);
    double gap = vector_length(spread);
    double progress = vector_dot(ahead, vector_add(leaving, arriving));
    if (gap <= TOLERANCE && progress <= TOLERANCE)
        return false; /* the tangents would be infinitely long */

    /* The positive root of gap^2 t^2 + 2 progress t = 1, in the form that does not cancel. */
    double root = hexmap_hypot(progress, gap);
    double tangent = progress > 0 ? 1 / (root + progress) : (root - progress) / (gap * gap);
    *joint = vector_scale(vector_advance(ahead, spread, tangent), 0.5);

    /* A joint on an end would leave an arc of no size, turning on the spot. */
    return vector_length(*joint) > TOLERANCE &&
           vector_length(vector_between(*joint, ahead)) > TOLERANCE;
}

/* The same for the biarc whose two chords are equal, which always has a joint. */
static hexmap_point equal_chord_joint(hexmap_point ahead, hexmap_point leaving,
                                      hexmap_point arriving)
{
    double bulge = hexmap_tan(vector_angle(arriving, leaving) / 4);
    return vector_scale(vector_advance(ahead, vector_left(ahead), bulge), 0.5);
}

static hexmap_status add_biarc(hexmap_curve *curve, curve_chord chord, hexmap_point leaving,
                               hexmap_point arriving)
{
    hexmap_point ahead = vector_unit(chord.offset);
    hexmap_point to_joint;
    if (!find_equal_tangent_joint(ahead, leaving, arriving, &to_joint))
        to_joint = equal_chord_joint(ahead, leaving, arriving);
    hexmap_point from_joint = vector_between(to_joint, ahead);

    double scale = vector_length(chord.offset);
    hexmap_point joint = vector_advance(chord.from, to_joint, scale);
    curve_chord first = {chord.from, joint, vector_scale(to_joint, scale)};
    curve_chord second = {joint, chord.to, vector_scale(from_joint, scale)};
    if (vector_is_zero(first.offset) || vector_is_zero(second.offset))
        return HEXMAP_NO_CURVE; /* the ends are too close for a double to fit between them */
    add_piece(curve, first, vector_angle(leaving, to_joint));
    add_piece(curve, second, vector_angle(from_joint, arriving));
    return HEXMAP_OK;
}

hexmap_status hexmap_curve_add_join(hexmap_curve *curve, curve_chord chord, hexmap_point leaving,
                                    hexmap_point arriving)
{
    hexmap_point ahead = vector_unit(chord.offset);
    double turn_in = vector_angle(leaving, ahead);
    double turn_out = vector_angle(ahead, arriving);

    /* Two pieces could meet only on the line through the ends, and both lead away along it. */
    if (fmin(fabs(turn_in), fabs(turn_out)) >= HALF_TURN_RADIANS - TOLERANCE)
        return HEXMAP_NO_CURVE;

    if (fmax(fabs(turn_in), fabs(turn_out)) <= TOLERANCE)
        hexmap_curve_add_line(curve, chord);
    else if (fabs(turn_in - turn_out) <= TOLERANCE)
        add_piece(curve, chord, (turn_in + turn_out) / 2);
    else
        return add_biarc(curve, chord, leaving, arriving);
    return HEXMAP_OK;
}

static bool in_range(hexmap_point point)
{
    return fabs(point.x) <= HEXMAP_POINT_MAX && fabs(point.y) <= HEXMAP_POINT_MAX;
}

hexmap_status hexmap_curve_join(const hexmap_join *join, hexmap_curve *curve)
{
    *curve = (hexmap_curve){.start = join->node1};
    if (!in_range(join->from1) || !in_range(join->node1) || !in_range(join->node2) ||
        !in_range(join->from2))
        return HEXMAP_TOO_LARGE;

    curve_chord chord = {join->node1, join->node2, vector_between(join->node1, join->node2)};
    hexmap_point leaving = vector_between(join->from1, join->node1);
    hexmap_point arriving = vector_between(join->node2, join->from2);
    if (vector_is_zero(chord.offset) || vector_is_zero(leaving) || vector_is_zero(arriving))
        return HEXMAP_NO_CURVE;

    curve->pieces = malloc(JOIN_PIECES_MAX * sizeof *curve->pieces);
    if (!curve->pieces)
        return HEXMAP_NO_MEMORY;
    hexmap_status status =
        hexmap_curve_add_join(curve, chord, vector_unit(leaving), vector_unit(arriving));
    if (status != HEXMAP_OK)
        hexmap_curve_free(curve);
    return status;
}

void hexmap_curve_free(hexmap_curve *curve)
{
    free(curve->pieces);
    *curve = (hexmap_curve){.start = curve->start};
}
