/* Areas and lines. */
#include "core/geometry/geometry.h"

enum {
    REACH = 10,
    SIDE = 2 * REACH + 1
};

static bool reference_contains(const hexmap_area *area, hexmap_hex hex)
{
    int32_t range = hexmap_range(area->center, hex);
    double off =
        angle_gap(hex_bearing(hexmap_subtract(hex, area->center)), area->facing * M_PI / 3);
    return range >= area->min_radius && range <= area->radius &&
           (range == 0 || off <= area->arc * M_PI / 360 + 1e-10);
}

static void check_area(const hexmap_area *area)
{
    hexmap_hex hexes[SIDE * SIDE];
    int listed[SIDE * SIDE] = {0};
    uint64_t size = hexmap_area_size(area);
    EXPECT(size < COUNT_OF(hexes), "too many hexes");
    hexes[size] = ORIGIN;
    hexmap_area_fill(area, hexes);
    EXPECT(hexmap_equal(hexes[size], ORIGIN), "wrote past the size");
    for (size_t i = 0; i < size; i++) {
        hexmap_hex offset = hexmap_subtract(hexes[i], area->center);
        EXPECT(hexmap_range(ORIGIN, offset) <= area->radius, "hex %zu is too far", i);
        listed[(offset.r + REACH) * SIDE + offset.q + REACH]++;
    }
    for (int i = 0; i < square_size(REACH); i++) {
        hexmap_hex hex = hexmap_add(area->center, square_hex(REACH, i));
        bool inside = reference_contains(area, hex);
        EXPECT(listed[i] == inside && hexmap_area_contains(area, hex) == inside,
               "hex %d, radius %d to %d, facing %d", i, area->min_radius, area->radius,
               area->facing);
    }
}

START_TEST(every_small_area_matches_brute_force)
{
    hexmap_area area = hexmap_area_disk((hexmap_hex){-40, 17}, 0);
    ck_assert_int_eq(area.arc, 360);
    area.arc = 60 * _i;
    for (area.facing = 0; area.facing < HEXMAP_HEXTORS; area.facing++) {
        for (area.radius = 0; area.radius < REACH; area.radius++) {
            for (area.min_radius = 0; area.min_radius <= area.radius; area.min_radius++)
                check_area(&area);
        }
    }
}
END_TEST

START_TEST(huge_areas_are_exact)
{
    const int32_t radius = 4 * HEXMAP_COORD_MAX;
    hexmap_area area = hexmap_area_disk((hexmap_hex){HEXMAP_COORD_MAX, -HEXMAP_COORD_MAX}, radius);
    ck_assert_uint_eq(hexmap_area_size(&area), 3 * (uint64_t)radius * (uint64_t)(radius + 1) + 1);

    area.min_radius = radius;
    area.facing = 5;
    area.arc = 60;
    size_t size = (size_t)radius + 1;
    ck_assert_uint_eq(hexmap_area_size(&area), size);
    hexmap_hex *hexes = malloc(size * sizeof *hexes);
    hexmap_area_fill(&area, hexes);
    for (size_t i = 0; i < size; i += 1000)
        EXPECT(reference_contains(&area, hexes[i]) && hexmap_area_contains(&area, hexes[i]), "out");
    ck_assert(!hexmap_area_contains(&area, hexmap_neighbor(hexes[0], 3)));
    ck_assert(!hexmap_area_contains(&area, hexmap_neighbor(hexes[size - 1], 1)));
    free(hexes);
}
END_TEST

START_TEST(an_invalid_area_is_empty)
{
    const hexmap_area invalid[] = {
        {.radius = -1, .arc = 360},
        {.radius = INT32_MAX, .arc = 360},
        {.radius = 2, .min_radius = 3, .arc = 360},
        {.radius = 2, .min_radius = -1, .arc = 360},
        {.radius = 2, .facing = 6, .arc = 60},
        {.radius = 2, .facing = -1, .arc = 60},
        {.radius = 2, .arc = 0},
        {.radius = 2, .arc = 90},
        {.radius = 2, .arc = 420},
    };
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        ck_assert(!hexmap_area_is_valid(&invalid[i]) && !hexmap_area_contains(&invalid[i], ORIGIN));
        ck_assert_uint_eq(hexmap_area_size(&invalid[i]), 0);
        hexmap_area_fill(&invalid[i], NULL);
    }
}
END_TEST

/* The squared distance from a hex to point `step` of the segment, times the range squared. */
static int64_t miss(hexmap_hex hex, hexmap_hex end, int64_t step)
{
    int64_t range = hexmap_range(ORIGIN, end);
    int64_t q = hex.q * range - end.q * step;
    int64_t r = hex.r * range - end.r * step;
    return q * q + q * r + r * r;
}

static void check_line(hexmap_hex end, hexmap_hex shift)
{
    size_t size = hexmap_line_size(ORIGIN, end);
    hexmap_hex *line = malloc(2 * size * sizeof *line);
    hexmap_hex *back = line + size;
    hexmap_line_fill(ORIGIN, end, line);
    hexmap_line_fill(hexmap_add(end, shift), shift, back);
    EXPECT(hexmap_equal(line[0], ORIGIN) && hexmap_equal(line[size - 1], end), "wrong ends");
    for (size_t i = 0; i < size; i++) {
        EXPECT(i == 0 || hexmap_range(line[i - 1], line[i]) == 1, "gap to %d,%d", end.q, end.r);
        EXPECT(hexmap_equal(hexmap_add(line[i], shift), back[size - 1 - i]),
               "the line to %d,%d differs backwards or moved", end.q, end.r);
        for (int k = 0; k < HEXMAP_HEXTORS; k++)
            EXPECT(miss(line[i], end, (int64_t)i) <=
                       miss(hexmap_neighbor(line[i], k), end, (int64_t)i),
                   "hex %zu on the way to %d,%d is not the nearest", i, end.q, end.r);
    }
    free(line);
}

START_TEST(lines_are_nearest_reversible_and_the_same_everywhere)
{
    uint64_t seed = 4;
    for (int i = 0; i < square_size(24); i++)
        check_line(square_hex(24, i), random_hex(&seed, HEXMAP_COORD_MAX));
    check_line((hexmap_hex){-300001, 150000}, (hexmap_hex){HEXMAP_COORD_MAX, 7});
}
END_TEST

void add_area_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_small_area_matches_brute_force, 1, 7);
    tcase_add_test(tests, huge_areas_are_exact);
    tcase_add_test(tests, an_invalid_area_is_empty);
    tcase_add_test(tests, lines_are_nearest_reversible_and_the_same_everywhere);
}
