/* Converting between hexes and points. */
#include "core/geometry/geometry.h"

/* A hex's outline, from the layout's measures alone. */
static void reference_corners(const hexmap_layout *layout, hexmap_hex hex, hexmap_point *corners)
{
    double x = layout->width / 2;
    double y = layout->height / 2;
    double s = layout->side / 2;
    const hexmap_point pointy[] = {{x, -s}, {0, -y}, {-x, -s}, {-x, s}, {0, y}, {x, s}};
    const hexmap_point flat[] = {{x, 0}, {s, -y}, {-s, -y}, {-x, 0}, {-s, y}, {s, y}};
    bool is_flat = layout->orientation == HEXMAP_FLAT;
    hexmap_point center = is_flat ? (hexmap_point){(x + s) * hex.q, y * (2 * hex.r + hex.q)}
                                  : (hexmap_point){x * (2 * hex.q + hex.r), (y + s) * hex.r};
    for (int k = 0; k < HEXMAP_HEXTORS; k++) {
        hexmap_point offset = is_flat ? flat[k] : pointy[k];
        corners[k] = (hexmap_point){layout->origin.x + center.x + offset.x,
                                    layout->origin.y + center.y + offset.y};
    }
}

/* Whether all the points are clearly outside one edge of a counter-clockwise convex polygon. */
static bool separated(const hexmap_point *polygon, size_t corners, const hexmap_point *points,
                      size_t count)
{
    for (size_t k = 0; k < corners; k++) {
        size_t outside = 0;
        for (size_t i = 0; i < count; i++) {
            const hexmap_point triangle[] = {polygon[k], polygon[(k + 1) % corners], points[i]};
            outside += polygon_area(triangle, 3) < -1e-9;
        }
        if (outside == count)
            return true;
    }
    return false;
}

static hexmap_point random_point_near(uint64_t *seed, const hexmap_layout *layout, hexmap_hex hex)
{
    hexmap_point point = hexmap_layout_center(layout, hex);
    point.x += random_real(seed, -layout->width, layout->width);
    point.y += random_real(seed, -layout->height, layout->height);
    return point;
}

static void check_locate(const hexmap_layout *layout, hexmap_point point)
{
    hexmap_hex hex;
    hexmap_point corners[HEXMAP_HEXTORS];
    EXPECT(hexmap_layout_locate(layout, point, &hex) == HEXMAP_OK, "refused");
    reference_corners(layout, hex, corners);
    EXPECT(!separated(corners, HEXMAP_HEXTORS, &point, 1), "%g,%g", point.x, point.y);
}

START_TEST(centers_and_corners_follow_the_measures)
{
    hexmap_layout layout = sample_layout(_i);
    ck_assert(hexmap_layout_is_valid(&layout));
    for (int i = 0; i < square_size(8); i++) {
        hexmap_hex hex = square_hex(8, i);
        hexmap_point expected[HEXMAP_HEXTORS];
        reference_corners(&layout, hex, expected);
        hexmap_point middle = {(expected[0].x + expected[3].x) / 2,
                               (expected[0].y + expected[3].y) / 2};
        EXPECT(distance(hexmap_layout_center(&layout, hex), middle) < 1e-12, "centre %d", i);
        for (int k = 0; k < HEXMAP_HEXTORS; k++) {
            hexmap_point corner = hexmap_layout_corner(&layout, hex, k);
            hexmap_point shared = hexmap_layout_corner(&layout, hexmap_neighbor(hex, k), k + 2);
            EXPECT(distance(corner, expected[k]) < 1e-12, "corner %d of hex %d", k, i);
            EXPECT(distance(corner, shared) == 0, "corner %d of hex %d is not shared", k, i);
            check_locate(&layout, corner);
        }
    }
}
END_TEST

START_TEST(a_point_is_inside_the_hex_that_locate_gives)
{
    hexmap_layout layout = sample_layout(_i);
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        check_locate(&layout, random_point_near(&seed, &layout, random_hex(&seed, 20)));
        hexmap_hex far = random_hex(&seed, 2 * HEXMAP_COORD_MAX);
        hexmap_hex found = ORIGIN;
        hexmap_layout_locate(&layout, hexmap_layout_center(&layout, far), &found);
        EXPECT(hexmap_equal(found, far), "%d,%d", far.q, far.r);
    }
    const hexmap_point refused[] = {{1e300, 0}, {0, -1e12}, {NAN, 0}, {0, INFINITY}};
    hexmap_hex hex;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_int_eq(hexmap_layout_locate(&layout, refused[i], &hex), HEXMAP_TOO_LARGE);
}
END_TEST

START_TEST(a_rectangle_overlaps_unless_an_edge_separates_it)
{
    hexmap_layout layout = sample_layout(_i);
    uint64_t seed = 3;
    for (int i = 0; i < 5000; i++) {
        hexmap_hex hex = random_hex(&seed, 20);
        hexmap_point low = random_point_near(&seed, &layout, hex);
        hexmap_point high = low;
        high.x += random_real(&seed, 0.01, 2) * layout.width;
        high.y += random_real(&seed, 0.01, 2) * layout.height;
        const hexmap_point box[] = {low, {low.x, high.y}, high, {high.x, low.y}};
        hexmap_point corners[HEXMAP_HEXTORS];
        reference_corners(&layout, hex, corners);
        bool apart = separated(corners, 6, box, 4) || separated(box, 4, corners, 6);
        EXPECT(hexmap_layout_overlaps(&layout, hex, (hexmap_rect){low, high}) != apart, "%d", i);
    }
}
END_TEST

START_TEST(regular_hexes_have_their_size_and_compass_names)
{
    static const char *const compass[] = {"E", "NE", "NE", "N", "NW", "NW",
                                          "W", "SW", "SW", "S", "SE", "SE"};
    hexmap_orientation orientation = (hexmap_orientation)_i;
    hexmap_layout layout = hexmap_layout_regular(orientation, 32);
    for (int k = 0; k < HEXMAP_HEXTORS; k++) {
        hexmap_point next = hexmap_layout_center(&layout, hexmap_neighbor(ORIGIN, k));
        long twelfths = (lround(bearing_of(layout.origin, next) * 6 / M_PI) + 12) % 12;
        ck_assert_str_eq(hexmap_direction_name(orientation, k), compass[twelfths]);
        ck_assert_double_eq_tol(distance(layout.origin, hexmap_layout_corner(&layout, ORIGIN, k)),
                                32, 1e-12);
    }
    ck_assert_ptr_null(hexmap_direction_name(orientation, HEXMAP_NO_HEXTOR));
    layout.base = 5;
    ck_assert_double_eq(hexmap_layout_height(&layout, -2), 5 - 2 * 16);
}
END_TEST

START_TEST(systems_with_straight_columns_are_flat)
{
    for (int coords = 0; coords < HEXMAP_COORDS_COUNT; coords++) {
        bool flat = strstr("odd-q even-q doubled-height canon user stairs-right-flat "
                           "diamond-right-flat diamond-down-flat",
                           hexmap_coords_name((hexmap_coords)coords)) != NULL;
        ck_assert(flat == (hexmap_coords_orientation((hexmap_coords)coords) == HEXMAP_FLAT));
    }
}
END_TEST

START_TEST(measures_out_of_range_are_invalid)
{
    hexmap_layout smallest = hexmap_layout_regular(HEXMAP_FLAT, HEXMAP_LENGTH_MIN);
    hexmap_layout largest = hexmap_layout_regular(HEXMAP_POINTY, HEXMAP_LENGTH_MAX);
    ck_assert(hexmap_layout_is_valid(&smallest) && hexmap_layout_is_valid(&largest));
    largest.origin.y = INFINITY;
    smallest.level = 0;
    const hexmap_layout invalid[] = {
        largest,
        smallest,
        hexmap_layout_regular(HEXMAP_POINTY, 0),
        hexmap_layout_regular(HEXMAP_POINTY, NAN),
        hexmap_layout_regular(HEXMAP_POINTY, 1e10),
        hexmap_layout_squashed(HEXMAP_POINTY, 8, 6, 7),
        hexmap_layout_squashed(HEXMAP_FLAT, 6, 8, 7),
        hexmap_layout_squashed(HEXMAP_FLAT, 6, 8, -1),
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        ck_assert_msg(!hexmap_layout_is_valid(&invalid[i]), "layout %zu", i);
}
END_TEST

void add_layout_tests(TCase *tests)
{
    tcase_add_loop_test(tests, centers_and_corners_follow_the_measures, 0, SAMPLE_LAYOUTS);
    tcase_add_loop_test(tests, a_point_is_inside_the_hex_that_locate_gives, 0, SAMPLE_LAYOUTS);
    tcase_add_loop_test(tests, a_rectangle_overlaps_unless_an_edge_separates_it, 0, SAMPLE_LAYOUTS);
    tcase_add_loop_test(tests, regular_hexes_have_their_size_and_compass_names, 0, 2);
    tcase_add_test(tests, systems_with_straight_columns_are_flat);
    tcase_add_test(tests, measures_out_of_range_are_invalid);
}
