/* Which hexes and barriers an aligned map has, its settings, and what is refused. */
#include "core/voxel/scenes.h"

#include <math.h>

static bool is_over_square(hexmap_point point, double half_side)
{
    return fmax(fabs(point.x), fabs(point.y)) < half_side;
}

START_TEST(two_huge_triangles_leave_no_holes)
{
    /* Their shared edge runs through a line of centres and of voxels' corners. */
    static model shape;
    add_quad(&shape, (corner){-80, 2, 0}, (corner){0, 2, -80}, (corner){80, 2, 0},
             (corner){0, 2, 80});
    hexmap_align_options options = hexmap_align_defaults(1);
    options.orientation = _i / METHODS ? HEXMAP_FLAT : HEXMAP_POINTY;
    hexmap_map *map = align(&shape, (method)(_i % METHODS), 0.5, options);
    for (int q = -100; q <= 100; q++) {
        for (int r = -100; r <= 100; r++) {
            hexmap_hex hex = {q, r};
            hexmap_point at = hexmap_layout_center(&hexmap_map_settings(map)->layout, hex);
            double outside = fabs(at.x) + fabs(at.y) - 80;
            EXPECT(hexmap_map_contains(map, hex) ? outside <= 1 : outside > -1e-9,
                   "hex %d, %d is %g outside the floor", q, r, outside);
        }
    }
    ck_assert_uint_eq(hexmap_map_edge_count(map), 0);
    hexmap_map_release(map);
}
END_TEST

START_TEST(settings_are_in_the_scenes_units)
{
    static model shape;
    add_strip(&shape, 100, -7, 130, -7);
    hexmap_align_options options = hexmap_align_defaults(2);
    options.eye = 1.75;
    options.max_step = 0.5;
    hexmap_map *map = align(&shape, (method)_i, 0.25, options);

    const hexmap_settings *settings = hexmap_map_settings(map);
    ck_assert(settings->layout.origin.x == 115 && settings->layout.origin.y == 0);
    ck_assert(settings->layout.size == 2 && settings->layout.level == 0.25);
    ck_assert(settings->layout.base == -7 && settings->void_clear);
    ck_assert_int_eq(settings->eye, 7);
    const hexmap_profile *walker =
        hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, "default"));
    ck_assert(walker->max_up == 2 && walker->max_down == 2);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_shape_is_the_largest_that_fits)
{
    static model shape;
    add_floor(&shape, 0);
    hexmap_align_options options = hexmap_align_defaults(0.5);
    options.shape = _i % 2 ? HEXMAP_CIRCLE : HEXMAP_HEXAGON;
    options.orientation = _i / 2 ? HEXMAP_FLAT : HEXMAP_POINTY;
    hexmap_map *map = align(&shape, BY_VOXELS, 0.25, options);
    const int radius = 11; /* 10 / (0.5 * sqrt(3)), rounded down */
    for (int q = -20; q <= 20; q++) {
        for (int r = -20; r <= 20; r++) {
            hexmap_hex hex = {q, r};
            bool inside = _i % 2 ? q * q + q * r + r * r <= radius * radius
                                 : hexmap_range((hexmap_hex){0, 0}, hex) <= radius;
            EXPECT(hexmap_map_contains(map, hex) == inside, "hex %d, %d is wrong", q, r);
        }
    }
    hexmap_map_release(map);
}
END_TEST

/* What a thin panel across the floor puts on the edge from (0, 0) to (1, 0). */
static const char *barrier_for(double bottom, double top)
{
    static model shape;
    shape.mesh = (hexmap_mesh){0};
    add_floor(&shape, 0);
    add_strip(&shape, 0.4, bottom, 0.4, top);
    hexmap_align_options options = hexmap_align_defaults(1);
    options.max_step = 0.5;
    options.eye = 2;
    hexmap_map *map = align(&shape, BY_VOXELS, 0.125, options);
    const hexmap_barrier *barrier =
        hexmap_map_barrier(map, hexmap_map_edge(map, (hexmap_hex){0, 0}, 0));
    ck_assert(!barrier || barrier->cost == HEXMAP_IMPASSABLE);
    const char *name = !barrier ? "none" : barrier->opaque ? "wall" : "fence";
    hexmap_map_release(map);
    return name;
}

START_TEST(what_stands_between_centres_is_a_barrier)
{
    ck_assert_str_eq(barrier_for(0, 0.5), "none");
    ck_assert_str_eq(barrier_for(0, 0.7), "fence");
    ck_assert_str_eq(barrier_for(1, 1.2), "fence");
    ck_assert_str_eq(barrier_for(0, 3), "wall");
    ck_assert_str_eq(barrier_for(2.3, 3), "none");
}
END_TEST

START_TEST(no_step_crosses_a_thin_wall_at_any_angle)
{
    static model shape;
    for (int degrees = 0; degrees < 180; degrees += 9) {
        hexmap_point along = {cos(degrees * M_PI / 180), sin(degrees * M_PI / 180)};
        corner a = {0.3 + 9 * along.x, 0, 0.2 + 9 * along.y};
        corner b = {0.3 - 9 * along.x, 0, 0.2 - 9 * along.y};
        shape.mesh = (hexmap_mesh){0};
        add_floor(&shape, 0);
        add_quad(&shape, a, b, (corner){b.x, 3, b.z}, (corner){a.x, 3, a.z});
        hexmap_map *map = align(&shape, BY_VOXELS, 0.25, hexmap_align_defaults(1));
        const hexmap_layout *layout = &hexmap_map_settings(map)->layout;
        for (int i = 0; i < 11 * 11 * HEXMAP_HEXTORS; i++) {
            hexmap_hex from = {i % 11 - 5, i / 11 % 11 - 5};
            hexmap_hex to = hexmap_neighbor(from, i / 121);
            hexmap_point p = hexmap_layout_center(layout, from);
            hexmap_point q = hexmap_layout_center(layout, to);
            double side_p = (p.x - 0.3) * along.y - (p.y - 0.2) * along.x;
            double side_q = (q.x - 0.3) * along.y - (q.y - 0.2) * along.x;
            bool walled = hexmap_map_edge(map, from, i / 121) != HEXMAP_NONE;
            bool on_top =
                hexmap_map_cell(map, from).elevation || hexmap_map_cell(map, to).elevation;
            if (side_p * side_q < 0 && is_over_square(p, 4.5))
                EXPECT(walled || on_top, "a gap at %g, %g for %d degrees", p.x, p.y, degrees);
            else if (fmin(fabs(side_p), fabs(side_q)) > 0.4 && side_p * side_q > 0)
                EXPECT(!walled, "a stray wall at %g, %g for %d degrees", p.x, p.y, degrees);
        }
        hexmap_map_release(map);
    }
}
END_TEST

static hexmap_status try_rays(const model *shape, double level, hexmap_align_options options)
{
    hexmap_map *map = NULL;
    hexmap_status status = try_align(shape, BY_RAYS, level, options, &map);
    hexmap_map_release(map);
    return status;
}

START_TEST(bad_options_are_refused)
{
    static model shape;
    const hexmap_align_options good = hexmap_align_defaults(1);
    ck_assert_int_eq(try_rays(&shape, 0.5, good), HEXMAP_BAD_VALUE);
    add_floor(&shape, 0);
    ASSERT_OK(try_rays(&shape, 0.5, good));
    ck_assert_int_eq(try_rays(&shape, 1.5, good), HEXMAP_BAD_VALUE);
    ck_assert_int_eq(try_rays(&shape, NAN, good), HEXMAP_BAD_VALUE);

    hexmap_align_options bad[] = {good, good, good, good, good, good, good};
    bad[0].size = NAN;
    bad[1].orientation = (hexmap_orientation)2;
    bad[2].shape = (hexmap_shape_type)3;
    bad[3].near_height = NAN;
    bad[4].max_slope = 91;
    bad[5].eye = 0;
    bad[6].max_step = -1;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ck_assert_int_eq(try_rays(&shape, 0.5, bad[i]), HEXMAP_BAD_VALUE);
}
END_TEST

START_TEST(too_many_hexes_or_levels_are_refused)
{
    static model shape;
    add_strip(&shape, -10, 0, 10, 20);
    hexmap_scene scene = hexmap_scene_measure(&shape.mesh, 1);
    double level = hexmap_scene_least_level(&scene);
    ck_assert_int_eq(try_rays(&shape, level * 0.999, hexmap_align_defaults(1)), HEXMAP_TOO_LARGE);
    ASSERT_OK(try_rays(&shape, level, hexmap_align_defaults(1)));

    double size = hexmap_scene_least_hex(&scene, HEXMAP_POINTY);
    double hexes = 20 * 20 / (1.5 * sqrt(3) * size * size);
    ck_assert(hexes > 0.99 * HEXMAP_BOX_MAX && hexes <= HEXMAP_BOX_MAX);
    ck_assert_int_eq(try_rays(&shape, level, hexmap_align_defaults(size * 0.999)),
                     HEXMAP_TOO_LARGE);
}
END_TEST

void add_map_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_huge_triangles_leave_no_holes, 0, 2 * METHODS);
    tcase_add_loop_test(tests, settings_are_in_the_scenes_units, 0, METHODS);
    tcase_add_loop_test(tests, a_shape_is_the_largest_that_fits, 0, 4);
    tcase_add_test(tests, what_stands_between_centres_is_a_barrier);
    tcase_add_test(tests, no_step_crosses_a_thin_wall_at_any_angle);
    tcase_add_test(tests, bad_options_are_refused);
    tcase_add_test(tests, too_many_hexes_or_levels_are_refused);
}
