/* Joins, routes, samples and ribbons. */
#include "core/geometry/geometry.h"

enum {
    STEPS = 24,
    VERTICES = 2 * (STEPS + 1)
};

static const hexmap_point ZERO = {0, 0};
static const double DEGREE = M_PI / 180;
static const double TOLERANCE = 1.001e-5; /* radians */

typedef struct place {
    hexmap_point point;
    double bearing;
} place;

/* The obvious way: round the centre. */
static place place_on(const hexmap_piece *piece, double along)
{
    if (piece->kind == HEXMAP_PIECE_LINE) {
        double bearing = bearing_of(piece->from, piece->to);
        return (place){point_towards(piece->from, bearing, along), bearing};
    }
    double spoke =
        bearing_of(piece->center, piece->from) + copysign(along / piece->radius, piece->sweep);
    return (place){point_towards(piece->center, spoke, piece->radius),
                   spoke + copysign(M_PI / 2, piece->sweep)};
}

/* What place_on may be out by. */
static double slack(const hexmap_curve *curve, const hexmap_piece *piece)
{
    return 1e-9 * curve->length + 1e-14 * piece->radius;
}

static void check_ribbon(const hexmap_point *points, const hexmap_point *headings, double width)
{
    hexmap_point vertices[VERTICES];
    hexmap_point uvs[VERTICES];
    uint32_t triangles[6 * STEPS];
    hexmap_ribbon_fill(points, headings, STEPS, width, &(hexmap_ribbon){vertices, uvs, triangles});
    for (size_t i = 0; i < VERTICES; i++) {
        size_t step = i / 2;
        double outward = bearing_of(ZERO, headings[step]) + (i % 2 ? -90 : 90) * DEGREE;
        EXPECT(distance(vertices[i], point_towards(points[step], outward, width / 2)) <
                   1e-6 * width,
               "vertex %zu", i);
        EXPECT(uvs[i].x == (double)(i % 2) && uvs[i].y == (double)step / STEPS, "uv %zu", i);
    }
    for (size_t i = 0; i < COUNT_OF(triangles) / 3; i++) {
        const uint32_t *index = &triangles[3 * i];
        EXPECT(index[0] == i && index[1] * index[2] == (i + 1) * (i + 2), "not a strip at %zu", i);
        const hexmap_point corners[] = {vertices[index[0]], vertices[index[1]], vertices[index[2]]};
        EXPECT(polygon_area(corners, 3) >= 0, "triangle %zu is clockwise", i);
    }
}

static void check_samples(const hexmap_curve *curve)
{
    hexmap_point points[STEPS + 1];
    hexmap_point headings[STEPS + 1];
    hexmap_curve_sample(curve, STEPS, points, headings);
    const hexmap_piece *last = &curve->pieces[curve->piece_count - 1];
    EXPECT(distance(points[0], curve->start) == 0 && distance(points[STEPS], last->to) == 0,
           "ends");
    for (int i = 0; i <= STEPS; i++) {
        double along = curve->length * i / STEPS;
        const hexmap_piece *piece = curve->pieces;
        for (; piece < last && along > piece->length; piece++)
            along -= piece->length;
        place expected = place_on(piece, along);
        EXPECT(distance(points[i], expected.point) <= slack(curve, piece), "point %d", i);
        EXPECT(distance(headings[i], point_towards(ZERO, expected.bearing, 1)) < TOLERANCE,
               "heading %d", i);
    }
    check_ribbon(points, headings, curve->length / 10);
}

/* The pieces must form one smooth chain between the two places. */
static void check_curve(const hexmap_curve *curve, place start, place end)
{
    place at = start;
    double length = 0;
    for (size_t i = 0; i < curve->piece_count; i++) {
        const hexmap_piece *piece = &curve->pieces[i];
        EXPECT(distance(piece->from, at.point) == 0, "gap before piece %zu", i);
        EXPECT(angle_gap(place_on(piece, 0).bearing, at.bearing) < TOLERANCE, "kink at %zu", i);
        EXPECT(piece->length > 0 && fabs(piece->sweep) < 360, "piece %zu is degenerate", i);
        EXPECT(piece->kind == HEXMAP_PIECE_LINE ||
                   fabs(piece->radius * fabs(piece->sweep) * DEGREE / piece->length - 1) < 1e-12,
               "sweep of piece %zu", i);
        at = place_on(piece, piece->length);
        EXPECT(distance(at.point, piece->to) <= slack(curve, piece), "piece %zu misses its end", i);
        at.point = piece->to;
        length += piece->length;
    }
    EXPECT(distance(at.point, end.point) == 0, "wrong end");
    EXPECT(angle_gap(at.bearing, end.bearing) < TOLERANCE, "wrong last heading");
    EXPECT(length == curve->length, "wrong length");
    check_samples(curve);
}

/* Joins two points `scale` apart along `ahead`, with headings in radians from that. */
static hexmap_curve checked_join(double scale, double ahead, double leaving, double arriving)
{
    place start = {{3 * scale, -2 * scale}, ahead + leaving};
    place end = {point_towards(start.point, ahead, scale), ahead + arriving};
    hexmap_join join = {point_towards(start.point, start.bearing, -2 * scale), start.point,
                        end.point, point_towards(end.point, end.bearing, scale / 3)};
    hexmap_curve curve;
    hexmap_status status = hexmap_curve_join(&join, &curve);
    bool backwards = angle_gap(leaving, M_PI) < 1e-5 && angle_gap(arriving, M_PI) < 1e-5;
    EXPECT(status == (backwards ? HEXMAP_NO_CURVE : HEXMAP_OK), "%g to %g", leaving, arriving);
    if (!backwards)
        check_curve(&curve, start, end);
    return curve;
}

static double tangent_length(const hexmap_piece *piece)
{
    return piece->kind == HEXMAP_PIECE_LINE ? piece->length / 2
                                            : piece->radius * tan(fabs(piece->sweep) * DEGREE / 2);
}

static void check_kind_of_join(const hexmap_curve *curve, int leaving, int arriving)
{
    if (leaving + arriving == 0) {
        EXPECT(curve->piece_count == 1 && fabs(curve->pieces[0].sweep - 2 * arriving) < 1e-9 &&
                   (curve->pieces[0].kind == HEXMAP_PIECE_LINE) == (leaving == 0),
               "leaving at %d should give one piece", leaving);
    } else if (leaving + arriving != 360) {
        EXPECT(curve->piece_count == 2, "%d to %d should give two pieces", leaving, arriving);
        const hexmap_piece *a = &curve->pieces[0];
        const hexmap_piece *b = &curve->pieces[1];
        bool equal_chords =
            abs(leaving + arriving) == 180 || (leaving == arriving && abs(leaving) > 90);
        double ratio = equal_chords ? distance(a->from, a->to) / distance(b->from, b->to)
                                    : tangent_length(a) / tangent_length(b);
        EXPECT(fabs(ratio - 1) < 1e-9, "%d to %d is the wrong biarc", leaving, arriving);
    }
}

START_TEST(every_pair_of_headings_joins_at_every_scale)
{
    const double scales[] = {1, 1e-9, 1e9};
    for (int leaving = -170; leaving <= 180; leaving += 10) {
        for (int arriving = -170; arriving <= 180; arriving += 10) {
            hexmap_curve curve =
                checked_join(scales[_i], 2.0 * _i, leaving * DEGREE, arriving * DEGREE);
            check_kind_of_join(&curve, leaving, arriving);
            hexmap_curve_free(&curve);
        }
    }
}
END_TEST

START_TEST(joins_hold_close_to_every_special_case)
{
    uint64_t seed = 6;
    for (int i = 0; i < 10000; i++) {
        double headings[2];
        for (int end = 0; end < 2; end++) {
            double nudge = pow(10, random_real(&seed, -9, -2));
            headings[end] = random_between(&seed, 0, 7) * M_PI / 4;
            headings[end] += random_between(&seed, -1, 1) * nudge;
        }
        hexmap_curve curve = checked_join(1, i, headings[0], headings[1]);
        hexmap_curve_free(&curve);
    }
}
END_TEST

START_TEST(a_gentle_arc_is_sampled_accurately)
{
    const double slope = 2e-5;
    hexmap_join join = {{-1, slope}, {0, 0}, {1, 0}, {2, slope}};
    hexmap_curve curve;
    hexmap_point points[3];
    ASSERT_OK(hexmap_curve_join(&join, &curve));
    hexmap_curve_sample(&curve, 2, points, NULL);
    ck_assert_double_eq_tol(points[1].x, 0.5, 1e-15);
    ck_assert_double_eq_tol(points[1].y, -tan(atan(slope) / 2) / 2, 1e-19);
    hexmap_curve_free(&curve);
}
END_TEST

START_TEST(impossible_joins_are_refused)
{
    const struct {
        hexmap_join join;
        hexmap_status status;
    } cases[] = {
        {{{0, 0}, {0, 0}, {1, 1}, {2, 1}}, HEXMAP_NO_CURVE},
        {{{0, 0}, {1, 1}, {1, 1}, {2, 1}}, HEXMAP_NO_CURVE},
        {{{0, 0}, {1, 1}, {2, 1}, {2, 1}}, HEXMAP_NO_CURVE},
        {{{-1, 1}, {0, 0}, {5e-324, 0}, {1, -1}}, HEXMAP_NO_CURVE},
        {{{0, 0}, {1, 1}, {2, 1}, {1e300, 1}}, HEXMAP_TOO_LARGE},
        {{{NAN, 0}, {1, 1}, {2, 1}, {3, 1}}, HEXMAP_TOO_LARGE},
    };
    hexmap_curve curve;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_int_eq(hexmap_curve_join(&cases[i].join, &curve), cases[i].status);
    hexmap_layout layout = sample_layout(0);
    ck_assert_int_eq(hexmap_curve_route(&layout, NULL, 0, &curve), HEXMAP_BAD_VALUE);
}
END_TEST

static void check_route(const hexmap_layout *layout, const hexmap_hex *hexes)
{
    hexmap_point a = hexmap_layout_center(layout, hexes[0]);
    hexmap_point b = hexmap_layout_center(layout, hexes[1]);
    hexmap_point c = hexmap_layout_center(layout, hexes[2]);
    hexmap_curve curve;
    EXPECT(hexmap_curve_route(layout, hexes, 3, &curve) == HEXMAP_OK, "refused");
    check_curve(&curve, (place){a, bearing_of(a, b)}, (place){c, bearing_of(b, c)});
    hexmap_point enter = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    hexmap_point leave = {(b.x + c.x) / 2, (b.y + c.y) / 2};
    EXPECT(distance(curve.pieces[0].to, enter) == 0 &&
               distance(curve.pieces[curve.piece_count - 1].from, leave) == 0,
           "a midpoint is missed");

    hexmap_curve bend;
    EXPECT(hexmap_curve_join(&(hexmap_join){a, enter, leave, c}, &bend) == HEXMAP_OK, "no join");
    EXPECT(fabs(distance(a, enter) + bend.length + distance(leave, c) - curve.length) < 1e-9,
           "the bend is not the join");
    hexmap_curve_free(&bend);
    hexmap_curve_free(&curve);
}

START_TEST(every_bend_and_tunnel_is_smooth)
{
    hexmap_layout layout = sample_layout(_i);
    for (int i = 0; i < square_size(2); i++) {
        for (int j = 0; j < square_size(2); j++) {
            const hexmap_hex hexes[] = {square_hex(2, i), ORIGIN, square_hex(2, j)};
            if (i != j && !hexmap_equal(hexes[0], ORIGIN) && !hexmap_equal(hexes[2], ORIGIN))
                check_route(&layout, hexes);
        }
    }
}
END_TEST

START_TEST(routes_may_pause_and_double_back_anywhere)
{
    /* Two gentle bends, a dead end and a sharp bend, between two half steps. */
    const hexmap_hex hexes[] = {{0, 0},  {0, 0},  {1, 0},  {2, -1}, {2, -1},
                                {3, -1}, {2, -1}, {3, -2}, {3, -2}};
    hexmap_layout layout = hexmap_layout_regular(HEXMAP_POINTY, 1);
    layout.origin.x = _i ? HEXMAP_POINT_MAX : 0;
    hexmap_curve curve;
    ASSERT_OK(hexmap_curve_route(&layout, hexes, COUNT_OF(hexes), &curve));
    ck_assert_uint_eq(curve.piece_count, 7);
    ck_assert_double_eq_tol(curve.length, 2 * sqrt(3) + M_PI + M_PI / 3, 1e-12);
    ck_assert_double_eq(distance(curve.pieces[3].to, hexmap_layout_center(&layout, hexes[5])), 0);
    if (layout.origin.x == 0)
        check_samples(&curve);
    hexmap_curve_free(&curve);
}
END_TEST

START_TEST(a_curve_of_no_length_has_points_and_a_ribbon)
{
    const hexmap_hex hexes[] = {{2, 3}, {2, 3}};
    hexmap_layout layout = sample_layout(0);
    hexmap_curve curve;
    hexmap_point points[STEPS + 1];
    hexmap_point headings[STEPS + 1];
    ASSERT_OK(hexmap_curve_route(&layout, hexes, (size_t)_i, &curve));
    ck_assert(curve.length == 0 && curve.piece_count == 0);
    hexmap_curve_sample(&curve, STEPS, points, headings);
    for (int i = 0; i <= STEPS; i++)
        EXPECT(distance(points[i], hexmap_layout_center(&layout, hexes[0])) == 0, "point %d", i);
    check_ribbon(points, headings, 2);
    hexmap_curve_free(&curve);
}
END_TEST

void add_curve_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_pair_of_headings_joins_at_every_scale, 0, 3);
    tcase_add_test(tests, joins_hold_close_to_every_special_case);
    tcase_add_test(tests, a_gentle_arc_is_sampled_accurately);
    tcase_add_test(tests, impossible_joins_are_refused);
    tcase_add_loop_test(tests, every_bend_and_tunnel_is_smooth, 0, SAMPLE_LAYOUTS);
    tcase_add_loop_test(tests, routes_may_pause_and_double_back_anywhere, 0, 2);
    tcase_add_loop_test(tests, a_curve_of_no_length_has_points_and_a_ribbon, 1, 3);
}
