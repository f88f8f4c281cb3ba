/* Heights and normals, against surfaces whose equations are known. Loops run over both methods. */
#include "core/voxel/scenes.h"

#include <math.h>

#define RADIANS (M_PI / 180)

typedef struct sample {
    hexmap_point center;
    double height;
    hexmap_normal normal;
    bool steep;
} sample;

enum {
    SAMPLES_MAX = 2000
};

static sample samples[SAMPLES_MAX];

/* Aligns the model, and fills `samples` with its hexes. */
static size_t survey(const model *shape, int how, double voxel, hexmap_align_options options)
{
    static hexmap_hex hexes[SAMPLES_MAX];
    hexmap_map *map = align(shape, (method)how, voxel, options);
    const hexmap_layout *layout = &hexmap_map_settings(map)->layout;
    size_t count = hexmap_map_hexes(map, layout, NULL, hexes, SAMPLES_MAX);
    ck_assert(count > 20 && count < SAMPLES_MAX);
    for (size_t i = 0; i < count; i++) {
        hexmap_cell cell = hexmap_map_cell(map, hexes[i]);
        samples[i].center = hexmap_layout_center(layout, hexes[i]);
        samples[i].height = hexmap_layout_height(layout, cell.elevation);
        samples[i].steep = cell.terrain == hexmap_map_find(map, HEXMAP_TERRAINS, "steep");
        EXPECT(hexmap_map_normal(map, hexes[i], &samples[i].normal), "a hex has no normal");
    }
    hexmap_map_release(map);
    return count;
}

/* `rise` is the surface's gradient. */
static void expect_surface(const sample *at, double height, double height_error, hexmap_point rise,
                           double degrees)
{
    hexmap_normal normal = at->normal;
    double cosine = (normal.up - normal.x * rise.x - normal.y * rise.y) /
                    hypot(hypot(rise.x, rise.y), 1) / hypot(hypot(normal.x, normal.y), normal.up);
    EXPECT(fabs(at->height - height) <= height_error, "at %g, %g the height is %g, not %g",
           at->center.x, at->center.y, at->height, height);
    EXPECT(cosine >= cos(degrees * RADIANS), "at %g, %g the normal is %g degrees out", at->center.x,
           at->center.y, acos(cosine) / RADIANS);
}

static corner on_plane(hexmap_point rise, double x, double z)
{
    return (corner){x, rise.x * x + rise.y * z, z};
}

START_TEST(slopes_have_their_heights_and_normals)
{
    static model shape;
    uint64_t seed = 1;
    for (int degrees = 0; degrees <= 45; degrees++) {
        double bearing = degrees == 45 ? M_PI / 4 : random_real(&seed, 0, 2 * M_PI);
        hexmap_point rise = {tan(degrees * RADIANS) * cos(bearing),
                             tan(degrees * RADIANS) * sin(bearing)};
        shape.mesh = (hexmap_mesh){0};
        add_quad(&shape, on_plane(rise, -6, -6), on_plane(rise, 6, -6), on_plane(rise, 6, 6),
                 on_plane(rise, -6, 6));
        hexmap_align_options options = hexmap_align_defaults(1);
        options.orientation = degrees % 2 ? HEXMAP_FLAT : HEXMAP_POINTY;
        double voxel = degrees % 5 == 1 ? 1 : random_real(&seed, 0.1, 0.5);

        size_t count = survey(&shape, _i, voxel, options);
        for (const sample *at = samples; at < samples + count; at++) {
            expect_surface(at, on_plane(rise, at->center.x, at->center.y).y, 2 * voxel, rise, 0.1);
            EXPECT(!at->steep, "%d degrees is too steep", degrees);
        }
    }
}
END_TEST

static corner on_hills(double x, double z)
{
    return (corner){x, 3 * sin(x / 4) + 2.5 * cos(z / 4), z};
}

START_TEST(hills_have_their_heights_and_normals)
{
    static model shape;
    for (int x = -20; x < 20; x++)
        for (int z = -20; z < 20; z++)
            add_quad(&shape, on_hills(x / 2.0, z / 2.0), on_hills((x + 1) / 2.0, z / 2.0),
                     on_hills((x + 1) / 2.0, (z + 1) / 2.0), on_hills(x / 2.0, (z + 1) / 2.0));
    size_t count = survey(&shape, _i, 0.125, hexmap_align_defaults(1));
    for (const sample *at = samples; at < samples + count; at++) {
        hexmap_point center = at->center;
        expect_surface(at, on_hills(center.x, center.y).y, 0.25,
                       (hexmap_point){0.75 * cos(center.x / 4), -0.625 * sin(center.y / 4)}, 3);
    }
}
END_TEST

START_TEST(a_hex_beside_a_cliff_stays_level)
{
    static model shape;
    static const double widths[] = {0, 0.5, 2.5}; /* 90, 84 and 63 degrees */
    const double voxel = 0.125;
    for (int round = 0; round < 27; round++) {
        double foot = round * 0.033;
        double brink = foot + widths[round % 3];
        shape.mesh = (hexmap_mesh){0};
        add_strip(&shape, -5, 0, foot, 0);
        add_strip(&shape, foot, 0, brink, 5);
        add_strip(&shape, brink, 5, 6, 5);
        size_t count = survey(&shape, _i, voxel, hexmap_align_defaults(1));
        for (const sample *at = samples; at < samples + count; at++) {
            double x = at->center.x;
            if (x < foot - voxel || x > brink + voxel)
                expect_surface(at, x < foot ? 0 : 5, voxel, (hexmap_point){0, 0}, 10);
            else if (x > foot + 0.5 && x < brink - 0.5)
                EXPECT(at->steep, "the cliff at %g can be walked on", x);
        }
    }
}
END_TEST

START_TEST(ground_under_a_ramp_does_not_flatten_it)
{
    static model shape;
    add_floor(&shape, 0);
    add_strip(&shape, -1, 0, 10, 3.3);
    size_t count = survey(&shape, _i, 0.05, hexmap_align_defaults(1));
    for (const sample *at = samples; at < samples + count; at++)
        if (at->center.x >= 0)
            expect_surface(at, 0.3 * (at->center.x + 1), 0.1, (hexmap_point){0.3, 0}, 3);
}
END_TEST

START_TEST(near_chooses_the_storey)
{
    static model shape;
    static const double storeys[][2] = {{INFINITY, 9}, {-INFINITY, 0}, {-50, 0}, {1.9, 0}, {2, 0},
                                        {2.2, 4},      {6, 4},         {7, 9},   {1e30, 9}};
    add_floor(&shape, 4);
    add_floor(&shape, 9);
    add_floor(&shape, 0);
    hexmap_align_options options = hexmap_align_defaults(1);
    for (size_t i = 0; i < COUNT_OF(storeys); i++) {
        options.near_height = storeys[i][0];
        size_t count = survey(&shape, _i, 0.25, options);
        for (const sample *at = samples; at < samples + count; at++)
            expect_surface(at, storeys[i][1], 0, (hexmap_point){0, 0}, 0.1);
    }
}
END_TEST

START_TEST(a_hex_sits_on_the_top_of_its_run)
{
    static model shape;
    for (int level = 0; level < 40; level++)
        add_floor(&shape, level * 0.5);
    add_floor(&shape, 30);
    hexmap_align_options options = hexmap_align_defaults(1);
    options.near_height = 0;
    size_t count = survey(&shape, BY_VOXELS, 0.5, options);
    for (const sample *at = samples; at < samples + count; at++)
        expect_surface(at, 19.5, 0, (hexmap_point){0, 0}, 0.1);
}
END_TEST

START_TEST(max_slope_marks_steep_ground)
{
    static model shape;
    add_strip(&shape, -10, 0, 10, 20 * tan(30 * RADIANS));
    hexmap_align_options options = hexmap_align_defaults(1);
    for (int limit = 29; limit <= 30; limit++) {
        options.max_slope = limit;
        size_t count = survey(&shape, _i, 0.25, options);
        for (const sample *at = samples; at < samples + count; at++)
            EXPECT(at->steep == (limit == 29), "wrong terrain for a limit of %d", limit);
    }
}
END_TEST

void add_surface_tests(TCase *tests)
{
    tcase_add_loop_test(tests, slopes_have_their_heights_and_normals, 0, METHODS);
    tcase_add_loop_test(tests, hills_have_their_heights_and_normals, 0, METHODS);
    tcase_add_loop_test(tests, a_hex_beside_a_cliff_stays_level, 0, METHODS);
    tcase_add_loop_test(tests, ground_under_a_ramp_does_not_flatten_it, 0, METHODS);
    tcase_add_loop_test(tests, near_chooses_the_storey, 0, METHODS);
    tcase_add_test(tests, a_hex_sits_on_the_top_of_its_run);
    tcase_add_loop_test(tests, max_slope_marks_steep_ground, 0, METHODS);
}
