/* Outlines of sets of hexes. */
#include "core/geometry/geometry.h"

enum {
    REACH = 5,
    HEXES_MAX = (2 * REACH + 1) * (2 * REACH + 1)
};

static size_t ring_size(const hexmap_outline *outline, size_t ring)
{
    return outline->starts[ring + 1] - outline->starts[ring];
}

static double ring_area(const hexmap_outline *outline, size_t ring)
{
    return polygon_area(&outline->corners[outline->starts[ring]], ring_size(outline, ring));
}

static bool has_edge(const hexmap_outline *outline, hexmap_point from, hexmap_point to)
{
    for (size_t ring = 0; ring < outline->ring_count; ring++) {
        const hexmap_point *corners = &outline->corners[outline->starts[ring]];
        size_t size = ring_size(outline, ring);
        for (size_t i = 0; i < size; i++) {
            if (fabs(corners[i].x - from.x) < 1e-9 && fabs(corners[i].y - from.y) < 1e-9 &&
                distance(corners[(i + 1) % size], to) < 1e-9)
                return true;
        }
    }
    return false;
}

static bool has_hex(const hexmap_hex *hexes, size_t count, hexmap_hex hex)
{
    for (size_t i = 0; i < count; i++) {
        if (hexmap_equal(hexes[i], hex))
            return true;
    }
    return false;
}

static void check_edges(const hexmap_layout *layout, const hexmap_hex *hexes, size_t count,
                        const hexmap_outline *outline)
{
    size_t edges = 0;
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < HEXMAP_HEXTORS; k++) {
            hexmap_point from = hexmap_layout_corner(layout, hexes[i], k - 1);
            hexmap_point to = hexmap_layout_corner(layout, hexes[i], k);
            if (has_hex(hexes, count, hexmap_neighbor(hexes[i], k)) || distance(from, to) < 1e-9)
                continue;
            EXPECT(has_edge(outline, from, to), "edge %d of hex %zu is missing", k, i);
            edges++;
        }
    }
    EXPECT(outline->starts[outline->ring_count] == edges, "there should be %zu edges", edges);
}

START_TEST(rings_are_exactly_the_open_edges_whatever_the_order)
{
    hexmap_layout layout = sample_layout(_i);
    uint64_t seed = (uint64_t)_i;
    for (int percent = 0; percent <= 100; percent += 5) {
        hexmap_hex hexes[HEXES_MAX] = {{0, 0}};
        size_t count = 0;
        for (int i = 0; i < HEXES_MAX; i++) {
            if (random_chance(&seed, percent))
                hexes[count++] = square_hex(REACH, i);
        }
        hexmap_outline outline;
        ASSERT_OK(hexmap_outline_trace(&layout, hexes, count, &outline));
        check_edges(&layout, hexes, count, &outline);

        hexmap_hex twice[2 * HEXES_MAX] = {{0, 0}};
        for (size_t i = 0; i < count; i++)
            twice[count - 1 - i] = twice[count + i] = hexes[i];
        hexmap_outline again;
        ASSERT_OK(hexmap_outline_trace(&layout, twice, 2 * count, &again));
        ck_assert_uint_eq(again.ring_count, outline.ring_count);
        ck_assert_mem_eq(again.corners, outline.corners,
                         outline.starts[outline.ring_count] * sizeof *outline.corners);
        hexmap_outline_free(&again);
        hexmap_outline_free(&outline);
    }
}
END_TEST

START_TEST(a_hole_runs_clockwise_round_its_island)
{
    hexmap_layout layout = sample_layout(_i);
    hexmap_area band = hexmap_area_disk(ORIGIN, 150);
    band.min_radius = 3;
    size_t count = hexmap_area_size(&band) + 1;
    hexmap_hex *hexes = malloc(count * sizeof *hexes);
    hexmap_area_fill(&band, hexes);
    hexes[count - 1] = ORIGIN;

    hexmap_outline outline;
    ASSERT_OK(hexmap_outline_trace(&layout, hexes, count, &outline));
    ck_assert_uint_eq(outline.ring_count, 3);
    double hex_area = ring_area(&outline, 2);
    ck_assert_double_gt(hex_area, 0);
    ck_assert_double_eq_tol(ring_area(&outline, 1) / hex_area, -19, 1e-9);
    ck_assert_double_eq_tol(ring_area(&outline, 0) / hex_area, 3 * 150 * 151 + 1, 1e-6);
    hexmap_outline_free(&outline);
    free(hexes);
}
END_TEST

START_TEST(hexes_may_be_far_apart_up_to_the_limit)
{
    const int32_t far = 16 * HEXMAP_COORD_MAX;
    const hexmap_hex hexes[] = {{far, far},   {-far, far},    {far, -far},
                                {-far, -far}, {far - 1, far}, {0, far + 1}};
    hexmap_layout layout = sample_layout(0);
    hexmap_outline outline;
    ck_assert_int_eq(hexmap_outline_trace(&layout, hexes, 6, &outline), HEXMAP_TOO_LARGE);
    ASSERT_OK(hexmap_outline_trace(&layout, hexes, 5, &outline));
    ck_assert_uint_eq(outline.ring_count, 4);
    check_edges(&layout, hexes, 5, &outline);
    hexmap_outline_free(&outline);
}
END_TEST

void add_outline_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rings_are_exactly_the_open_edges_whatever_the_order, 0,
                        SAMPLE_LAYOUTS);
    tcase_add_loop_test(tests, a_hole_runs_clockwise_round_its_island, 0, SAMPLE_LAYOUTS);
    tcase_add_test(tests, hexes_may_be_far_apart_up_to_the_limit);
}
