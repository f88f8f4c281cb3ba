/* Voxelisation, against the textbook separating axis test. */
#include "core/voxel/scenes.h"

#include <math.h>
#include <pthread.h>

static corner minus(corner a, corner b)
{
    return (corner){a.x - b.x, a.y - b.y, a.z - b.z};
}

static corner cross(corner a, corner b)
{
    return (corner){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static bool separates(corner axis, const corner points[3], double half_edge)
{
    double radius = half_edge * (fabs(axis.x) + fabs(axis.y) + fabs(axis.z));
    int above = 0;
    int below = 0;
    for (int i = 0; i < 3; i++) {
        double along = axis.x * points[i].x + axis.y * points[i].y + axis.z * points[i].z;
        above += along > radius;
        below += along < -radius;
    }
    return above == 3 || below == 3;
}

/* The textbook test, on all 13 axes. It is exact for small multiples of 1/256. */
static bool meets(const corner corners[3], corner center, double half_edge)
{
    static const corner axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    corner points[3];
    corner edges[3];
    for (int i = 0; i < 3; i++) {
        points[i] = minus(corners[i], center);
        edges[i] = minus(corners[(i + 1) % 3], corners[i]);
    }
    for (int i = 0; i < 3; i++) {
        if (separates(axes[i], points, half_edge))
            return false;
        for (int j = 0; j < 3; j++)
            if (separates(cross(axes[i], edges[j]), points, half_edge))
                return false;
    }
    return !separates(cross(edges[0], edges[1]), points, half_edge);
}

/* Voxels of size 1, centred on whole numbers from 0. */
static hexmap_voxels *empty_volume(corner last)
{
    const hexmap_scene scene = {.triangle_count = 1, .max = {last.x, last.y, last.z}};
    hexmap_voxels *voxels = NULL;
    EXPECT(hexmap_voxels_new(&scene, 1, &voxels) == HEXMAP_OK, "no volume");
    return voxels;
}

/* Each voxel must be on if the triangle meets it shrunk by `margin`, and off unless grown by it. */
static void check_triangle(const corner corners[3], corner last, double margin)
{
    static model shape;
    shape.mesh = (hexmap_mesh){0};
    add_triangle(&shape, corners[0], corners[1], corners[2]);
    if (hexmap_scene_measure(&shape.mesh, 1).triangle_count == 0)
        return;
    hexmap_voxels *voxels = empty_volume(last);
    hexmap_voxels_add(voxels, &shape.mesh);
    for (int x = 0; x <= last.x; x++) {
        for (int y = 0; y <= last.y; y++) {
            for (int z = 0; z <= last.z; z++) {
                bool on = hexmap_voxels_get(voxels, x, y, z);
                EXPECT(on == meets(corners, (corner){x, y, z}, on ? 0.5 + margin : 0.5 - margin),
                       "voxel %d, %d, %d is wrongly %s", x, y, z, on ? "on" : "off");
            }
        }
    }
    hexmap_voxels_free(voxels);
}

/* Small and large, thin and stout, and across the joins between words. */
static const corner VOLUMES[] = {{1, 1, 1}, {2, 2, 2},  {4, 4, 4},  {12, 12, 12}, {2, 70, 2},
                                 {9, 0, 9}, {0, 40, 9}, {40, 1, 1}, {2, 2, 70}};

static int rounds_for(corner last)
{
    return (int)(100000 / ((last.x + 1) * (last.y + 1) * (last.z + 1)));
}

/* An odd multiple of 1/256. Half are next to a voxel's face, so that edges often just touch. */
static double exact_coordinate(uint64_t *seed, double last)
{
    int parts = random_chance(seed, 50) ? 2 * random_between(seed, -64, 63) + 1
                                        : 254 * random_between(seed, 0, 1) - 127;
    return random_between(seed, 0, (int32_t)last) + parts / 256.0;
}

START_TEST(voxels_are_exactly_those_of_the_textbook_test)
{
    uint64_t seed = (uint64_t)_i;
    corner last = VOLUMES[_i];
    for (int round = 0; round < rounds_for(last); round++) {
        corner corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i].x = exact_coordinate(&seed, last.x);
            corners[i].y = exact_coordinate(&seed, last.y);
            corners[i].z = exact_coordinate(&seed, last.z);
        }
        check_triangle(corners, last, 0);
    }
}
END_TEST

static corner random_corner(uint64_t *seed, corner last)
{
    corner at;
    at.x = random_real(seed, -0.49, last.x + 0.49);
    at.y = random_real(seed, -0.49, last.y + 0.49);
    at.z = random_real(seed, -0.49, last.z + 0.49);
    return at;
}

START_TEST(any_triangle_is_right_to_a_256th_of_a_voxel)
{
    uint64_t seed = (uint64_t)_i;
    corner last = VOLUMES[_i];
    for (int round = 0; round < rounds_for(last) / 4; round++) {
        corner corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = random_corner(&seed, last);
        check_triangle(corners, last, 1.01 / 256);
    }
}
END_TEST

/* Its products are the largest that there can be. */
START_TEST(a_triangle_across_the_largest_volume_does_not_overflow)
{
    static model shape;
    const corner last = {2047, 2047, 2047};
    add_triangle(&shape, (corner){0, 0, 0}, last, (corner){2047, 2047, 2000});
    add_triangle(&shape, (corner){2047, 0, 0}, (corner){0, 2047, 0}, (corner){0, 0, 2047});
    hexmap_voxels *voxels = empty_volume(last);
    hexmap_voxels_add(voxels, &shape.mesh);
    ck_assert(hexmap_voxels_get(voxels, 2047, 2047, 2047));
    ck_assert(hexmap_voxels_get(voxels, 1000, 47, 1000));
    ck_assert(!hexmap_voxels_get(voxels, 1000, 50, 1000));
    hexmap_voxels_free(voxels);
}
END_TEST

static void expect_same_voxels(const hexmap_voxels *a, const hexmap_voxels *b)
{
    const int32_t *counts = hexmap_voxels_grid(a)->counts;
    ck_assert_mem_eq(counts, hexmap_voxels_grid(b)->counts, 3 * sizeof *counts);
    for (int x = 0; x < counts[0]; x++)
        for (int y = 0; y < counts[1]; y++)
            for (int z = 0; z < counts[2]; z++)
                EXPECT(hexmap_voxels_get(a, x, y, z) == hexmap_voxels_get(b, x, y, z),
                       "voxel %d, %d, %d differs", x, y, z);
}

typedef struct share {
    hexmap_voxels *voxels;
    const hexmap_mesh *mesh;
    uint16_t number, count;
} share;

static void *add_share(void *argument)
{
    const share *work = argument;
    hexmap_voxels_add_share(work->voxels, work->mesh, work->number, work->count);
    return NULL;
}

enum {
    THREADS_MAX = 7
};

START_TEST(any_number_of_threads_gives_the_same_voxels)
{
    static model shape;
    uint64_t seed = 1;
    const corner last = {30, 40, 150};
    for (int i = 0; i < 500; i++) {
        corner a = random_corner(&seed, last);
        corner b = minus(a, random_corner(&seed, i % 50 ? (corner){1, 1, 3} : last));
        add_triangle(&shape, a, b, minus(a, random_corner(&seed, (corner){1, 1, 3})));
    }
    hexmap_voxels *alone = empty_volume(last);
    hexmap_voxels_add(alone, &shape.mesh);

    hexmap_voxels *shared = empty_volume(last);
    pthread_t threads[THREADS_MAX];
    share shares[THREADS_MAX];
    for (int i = 0; i < _i; i++) {
        shares[i] = (share){shared, &shape.mesh, (uint16_t)i, (uint16_t)_i};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, add_share, &shares[i]), 0);
    }
    for (int i = 0; i < _i; i++)
        pthread_join(threads[i], NULL);
    expect_same_voxels(alone, shared);
    hexmap_voxels_free(alone);
    hexmap_voxels_free(shared);
}
END_TEST

START_TEST(shares_do_not_overlap)
{
    static model shape;
    add_floor(&shape, 0);
    hexmap_scene scene = hexmap_scene_measure(&shape.mesh, 1);
    hexmap_voxels *parts[3];
    for (uint16_t i = 0; i < 3; i++) {
        ASSERT_OK(hexmap_voxels_new(&scene, 0.1, &parts[i]));
        hexmap_voxels_add_share(parts[i], &shape.mesh, i, 3);
    }
    for (int z = 0; z <= 200; z++) {
        int owners = 0;
        for (int i = 0; i < 3; i++)
            owners += hexmap_voxels_get(parts[i], 7, 0, z);
        EXPECT(owners == 1, "row %d is in %d shares", z, owners);
    }
    for (int i = 0; i < 3; i++)
        hexmap_voxels_free(parts[i]);
}
END_TEST

START_TEST(broken_triangles_change_nothing)
{
    static model clean;
    static model broken;
    add_strip(&clean, -10, 0, 10, 5);
    add_strip(&broken, -10, 0, 10, 5);
    const corner a = {0, 90, 0};
    const corner b = {3, 70, 1};
    add_triangle(&broken, a, a, a);
    add_triangle(&broken, a, b, b);
    add_triangle(&broken, a, b, (corner){6, 50, 2});
    add_triangle(&broken, (corner){0.1, 4.1, 0.7}, (corner){1.2, 4.2, 1.4},
                 (corner){2.3, 4.3, 2.1});
    add_triangle(&broken, a, b, (corner){NAN, 0, 0});
    add_triangle(&broken, (corner){0, INFINITY, 0}, a, b);
    add_triangle(&broken, a, (corner){1, 2, -INFINITY}, b);
    add_triangle(&broken, a, b, (corner){5, 5, 5});
    broken.indices[broken.mesh.vertex_count - 1] = (uint32_t)broken.mesh.vertex_count;
    ck_assert_uint_eq(hexmap_scene_measure(&broken.mesh, 1).triangle_count, 2);

    hexmap_voxels *expected = voxelize(&clean, 0.5);
    hexmap_voxels *found = voxelize(&broken, 0.5);
    expect_same_voxels(expected, found);

    static model outside;
    add_triangle(&outside, (corner){0, 4, 0}, (corner){1, 4, 0}, (corner){0, 4, 11});
    add_triangle(&outside, (corner){0, 4, 0}, (corner){1, 4, 0}, (corner){0, -1, 1});
    hexmap_voxels_add(found, &outside.mesh);
    expect_same_voxels(expected, found);
    hexmap_voxels_free(expected);
    hexmap_voxels_free(found);
}
END_TEST

START_TEST(bounds_join_all_meshes)
{
    static model low;
    static model high;
    add_strip(&low, -3, -2, 1, 0);
    add_strip(&high, 5, 7, 6, 8);
    const hexmap_mesh meshes[] = {low.mesh, {0}, high.mesh};
    hexmap_scene scene = hexmap_scene_measure(meshes, COUNT_OF(meshes));
    ck_assert_uint_eq(scene.triangle_count, 4);
    ck_assert(scene.min[0] == -3 && scene.min[1] == -2 && scene.min[2] == -10);
    ck_assert(scene.max[0] == 6 && scene.max[1] == 8 && scene.max[2] == 10);
}
END_TEST

START_TEST(the_least_voxel_fits_and_nothing_smaller_does)
{
    static const corner extents[] = {{5e3, 300, 4e3}, {1e6, 0, 1e6}, {1, 1e5, 1}, {1e7, 1, 1}};
    const hexmap_scene scene = {.triangle_count = 1,
                                .max = {extents[_i].x, extents[_i].y, extents[_i].z}};
    double least = hexmap_scene_least_voxel(&scene);
    hexmap_voxels *voxels = NULL;
    ck_assert_int_eq(hexmap_voxels_new(&scene, least * 0.999, &voxels), HEXMAP_TOO_LARGE);
    ASSERT_OK(hexmap_voxels_new(&scene, least, &voxels));

    const int32_t *counts = hexmap_voxels_grid(voxels)->counts;
    int64_t total = (int64_t)counts[0] * counts[2] * ((counts[1] + 31) / 32 * 32);
    ck_assert_int_le(total, HEXMAP_VOXELS_MAX);
    ck_assert(total > HEXMAP_VOXELS_MAX / 10 * 9 || counts[1] == HEXMAP_VOXELS_HIGH_MAX ||
              counts[0] == HEXMAP_VOXELS_ACROSS_MAX);
    hexmap_voxels_free(voxels);
}
END_TEST

void add_voxelize_tests(TCase *tests)
{
    tcase_add_loop_test(tests, voxels_are_exactly_those_of_the_textbook_test, 0, COUNT_OF(VOLUMES));
    tcase_add_loop_test(tests, any_triangle_is_right_to_a_256th_of_a_voxel, 0, COUNT_OF(VOLUMES));
    tcase_add_test(tests, a_triangle_across_the_largest_volume_does_not_overflow);
    tcase_add_loop_test(tests, any_number_of_threads_gives_the_same_voxels, 2, THREADS_MAX + 1);
    tcase_add_test(tests, shares_do_not_overlap);
    tcase_add_test(tests, broken_triangles_change_nothing);
    tcase_add_test(tests, bounds_join_all_meshes);
    tcase_add_loop_test(tests, the_least_voxel_fits_and_nothing_smaller_does, 0, 4);
}
