/* Coordinate systems, neighbours, rotations and facings. */
#include "core/geometry/geometry.h"

#include <limits.h>

static const hexmap_hex STEPS[] = {{1, 0}, {1, -1}, {0, -1}, {-1, 0}, {-1, 1}, {0, 1}};

static int32_t floor_half(int32_t value)
{
    return (int32_t)floor(value / 2.0);
}

START_TEST(coordinates_follow_their_formulas_and_round_trip)
{
    hexmap_coords coords = (hexmap_coords)_i;
    for (int i = 0; i < square_size(30); i++) {
        hexmap_hex hex = square_hex(30, i);
        int32_t q = hex.q;
        int32_t r = hex.r;
        const struct {
            const char *name;
            hexmap_position position;
        } systems[HEXMAP_COORDS_COUNT] = {
            {"axial", {q, r, 0}},
            {"cube", {q, r, -q - r}},
            {"xyz", {q, -q - r, r}},
            {"canon", {q, q + r, 0}},
            {"odd-r", {q + floor_half(r), r, 0}},
            {"even-r", {q + floor_half(r + 1), r, 0}},
            {"odd-q", {q, r + floor_half(q), 0}},
            {"even-q", {q, r + floor_half(q + 1), 0}},
            {"user", {q, r + floor_half(q + 1), 0}},
            {"doubled-width", {2 * q + r, r, 0}},
            {"doubled-height", {q, 2 * r + q, 0}},
            {"stairs-down-pointy", {2 * q + r, -q, 0}},
            {"diamond-down-pointy", {q + r, -q, 0}},
            {"stairs-right-flat", {-r, q + 2 * r, 0}},
            {"diamond-right-flat", {-r, q + r, 0}},
            {"diamond-down-flat", {q + r, r, 0}},
        };
        hexmap_position position = hexmap_to_coords(hex, coords);
        hexmap_hex back;
        EXPECT(strcmp(hexmap_coords_name(coords), systems[coords].name) == 0, "name");
        EXPECT(memcmp(&position, &systems[coords].position, sizeof position) == 0, "%d,%d", q, r);
        EXPECT(hexmap_from_coords(position, coords, &back) == HEXMAP_OK && hexmap_equal(back, hex),
               "%d,%d does not come back", q, r);
    }
}
END_TEST

START_TEST(numbers_that_name_no_hex_are_refused)
{
    hexmap_coords coords = (hexmap_coords)_i;
    bool triple = coords == HEXMAP_CUBE || coords == HEXMAP_XYZ;
    bool doubled = coords == HEXMAP_DOUBLED_WIDTH || coords == HEXMAP_DOUBLED_HEIGHT;
    ck_assert_int_eq(hexmap_coords_dimensions(coords), triple ? 3 : 2);
    const char *name = hexmap_coords_name(coords);
    bool stairs_or_diamond = strstr(name, "stairs") || strstr(name, "diamond");
    ck_assert(hexmap_coords_is_grid(coords) == (!triple && !doubled && !stairs_or_diamond));

    hexmap_hex hex;
    for (int i = 0; i < square_size(5); i++) {
        for (int32_t z = -5; z <= 5; z++) {
            hexmap_position at = {square_hex(5, i).q, square_hex(5, i).r, triple ? z : 0};
            bool bad = (triple && at.x + at.y + at.z != 0) || (doubled && (at.x + at.y) % 2 != 0);
            EXPECT(hexmap_from_coords(at, coords, &hex) == (bad ? HEXMAP_BAD_VALUE : HEXMAP_OK),
                   "%d,%d,%d", at.x, at.y, at.z);
        }
    }
    hexmap_position farthest = {HEXMAP_COORD_MAX, -HEXMAP_COORD_MAX, 0};
    ASSERT_OK(hexmap_from_coords(farthest, coords, &hex));
    const hexmap_position beyond[] = {
        {HEXMAP_COORD_MAX + 1, 1, 0}, {1, -HEXMAP_COORD_MAX - 1, 0}, {INT32_MIN, INT32_MAX, 1}};
    for (size_t i = 0; i < COUNT_OF(beyond); i++)
        ck_assert_int_eq(hexmap_from_coords(beyond[i], coords, &hex), HEXMAP_TOO_LARGE);
}
END_TEST

START_TEST(an_unknown_system_is_refused)
{
    hexmap_hex hex;
    hexmap_position zero = {0, 0, 0};
    ck_assert_ptr_null(hexmap_coords_name(HEXMAP_COORDS_COUNT));
    ck_assert_int_eq(hexmap_from_coords(zero, HEXMAP_COORDS_COUNT, &hex), HEXMAP_BAD_VALUE);
}
END_TEST

START_TEST(range_is_the_fewest_steps)
{
    hexmap_hex from = {-3, 5};
    for (int i = 0; i < square_size(20); i++) {
        hexmap_hex to = square_hex(20, i);
        int32_t nearest = INT32_MAX;
        for (int k = 0; k < HEXMAP_HEXTORS; k++) {
            int32_t range = hexmap_range(from, hexmap_add(to, STEPS[k]));
            nearest = range < nearest ? range : nearest;
        }
        EXPECT(hexmap_range(from, to) == (hexmap_equal(from, to) ? 0 : nearest + 1), "hex %d", i);
    }
}
END_TEST

START_TEST(neighbors_and_diagonals_wrap)
{
    hexmap_hex hex = {4, -9};
    const int hextors[] = {INT_MIN, -7, -6, -1, 0, 1, 2, 3, 4, 5, 6, INT_MAX};
    for (size_t i = 0; i < COUNT_OF(hextors); i++) {
        int k = (hextors[i] % 6 + 6) % 6;
        hexmap_hex next = hexmap_add(hex, STEPS[k]);
        ck_assert(hexmap_equal(hexmap_neighbor(hex, hextors[i]), next));
        ck_assert(
            hexmap_equal(hexmap_diagonal(hex, hextors[i]), hexmap_add(next, STEPS[(k + 1) % 6])));
    }
}
END_TEST

static int32_t cube_dot(hexmap_hex a, hexmap_hex b)
{
    return a.q * b.q + a.r * b.r + (a.q + a.r) * (b.q + b.r);
}

static void check_hextor(hexmap_hex from, hexmap_hex offset)
{
    static const int by_precedence[] = {2, 5, 1, 4, 0, 3};
    int32_t best = 1;
    for (int k = 0; k < HEXMAP_HEXTORS; k++)
        best = cube_dot(offset, STEPS[k]) > best ? cube_dot(offset, STEPS[k]) : best;
    int winners[HEXMAP_HEXTORS] = {HEXMAP_NO_HEXTOR, HEXMAP_NO_HEXTOR};
    for (int i = 0, found = 0; i < HEXMAP_HEXTORS; i++) {
        if (cube_dot(offset, STEPS[by_precedence[i]]) == best)
            winners[found++] = by_precedence[i];
    }
    hexmap_bearing out = hexmap_hextor(from, hexmap_add(from, offset));
    hexmap_bearing back = hexmap_hextor(hexmap_add(from, offset), from);
    EXPECT(out.hextor == winners[0] && out.tie == winners[1], "%d,%d", offset.q, offset.r);
    EXPECT(hexmap_equal(offset, ORIGIN) || back.hextor == (out.hextor + 3) % 6, "not opposite");
}

START_TEST(the_hextor_has_the_largest_dot_product)
{
    uint64_t seed = 1;
    for (int i = 0; i < square_size(60); i++) {
        check_hextor(random_hex(&seed, HEXMAP_COORD_MAX), square_hex(60, i));
        check_hextor(ORIGIN, random_hex(&seed, 4 * HEXMAP_COORD_MAX));
    }
}
END_TEST

START_TEST(rotation_turns_by_sixty_degrees)
{
    hexmap_hex center = {7, -2};
    for (int i = 0; i < square_size(10); i++) {
        hexmap_hex offset = square_hex(10, i);
        for (int turns = -7; turns <= 7; turns++) {
            hexmap_hex turned = hexmap_rotate(hexmap_add(center, offset), center, turns);
            turned = hexmap_subtract(turned, center);
            double error = angle_gap(hex_bearing(turned), hex_bearing(offset) + turns * M_PI / 3);
            EXPECT(cube_dot(turned, turned) == cube_dot(offset, offset), "length changed");
            EXPECT(hexmap_equal(offset, ORIGIN) || error < 1e-12, "hex %d, %d turns", i, turns);
        }
    }
}
END_TEST

START_TEST(a_mirror_keeps_one_coordinate_and_swaps_the_others)
{
    hexmap_hex center = {-4, 9};
    for (int i = 0; i < square_size(10); i++) {
        hexmap_hex hex = square_hex(10, i);
        hexmap_position cube = hexmap_to_coords(hexmap_subtract(hex, center), HEXMAP_CUBE);
        const hexmap_hex expected[] = {{cube.x, cube.z}, {cube.z, cube.y}, {cube.y, cube.x}};
        for (int axis = HEXMAP_AXIS_Q; axis <= HEXMAP_AXIS_S; axis++) {
            hexmap_hex image = hexmap_mirror(hex, center, (hexmap_axis)axis);
            EXPECT(hexmap_equal(image, hexmap_add(center, expected[axis])), "axis %d", axis);
        }
    }
}
END_TEST

void add_hex_tests(TCase *tests)
{
    tcase_add_loop_test(tests, coordinates_follow_their_formulas_and_round_trip, 0,
                        HEXMAP_COORDS_COUNT);
    tcase_add_loop_test(tests, numbers_that_name_no_hex_are_refused, 0, HEXMAP_COORDS_COUNT);
    tcase_add_test(tests, an_unknown_system_is_refused);
    tcase_add_test(tests, range_is_the_fewest_steps);
    tcase_add_test(tests, neighbors_and_diagonals_wrap);
    tcase_add_test(tests, the_hextor_has_the_largest_dot_product);
    tcase_add_test(tests, rotation_turns_by_sixty_degrees);
    tcase_add_test(tests, a_mirror_keeps_one_coordinate_and_swaps_the_others);
}
