/*
 * Voxelising, beside Recast's rcRasterizeTriangles (Debian's librecast-dev).
 *
 * Both get the same indexed triangles, bounds and cubic voxels. A time is the best of five runs,
 * taken in turn, by the wall clock. It covers making the empty volume and filling it, and not
 * finding the bounds or freeing. Recast has no threads.
 */
#include <hexmap.h>

#include "support/random.h"

#include <recastnavigation/Recast.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace
{

constexpr int RUNS = 5;
constexpr double SIDE = 1000;

struct model {
    const char *name;
    std::vector<float> vertices;
    std::vector<uint32_t> indices;
};

void add_vertex(model &shape, double x, double y, double z)
{
    shape.vertices.insert(shape.vertices.end(), {float(x), float(y), float(z)});
}

double hill_height(double x, double z)
{
    return 40 * std::sin(x / 90) * std::cos(z / 70) + 6 * std::sin(x / 13 + z / 17);
}

/* Two triangles for each square of a grid. */
model hills(const char *name, uint32_t squares)
{
    model shape{name, {}, {}};
    for (uint32_t row = 0; row <= squares; row++) {
        for (uint32_t column = 0; column <= squares; column++) {
            double x = SIDE * column / squares;
            double z = SIDE * row / squares;
            add_vertex(shape, x, hill_height(x, z), z);
            uint32_t here = row * (squares + 1) + column;
            uint32_t below = here + squares + 1;
            if (row < squares && column < squares)
                shape.indices.insert(shape.indices.end(),
                                     {here, below, here + 1, here + 1, below, below + 1});
        }
    }
    return shape;
}

/* Loose triangles over the hills, at any angle and in no order. */
model rubble(const char *name, uint32_t count, double extent)
{
    model shape{name, {}, {}};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        double x = random_real(&seed, 0, SIDE - extent);
        double z = random_real(&seed, 0, SIDE - extent);
        for (uint32_t corner = 0; corner < 3; corner++) {
            double offset[3];
            for (double &along : offset)
                along = random_real(&seed, 0, extent);
            add_vertex(shape, x + offset[0], hill_height(x, z) + offset[1], z + offset[2]);
            shape.indices.push_back(3 * i + corner);
        }
    }
    return shape;
}

void require(bool succeeded)
{
    if (!succeeded) {
        std::fputs("voxelising failed\n", stderr);
        std::exit(EXIT_FAILURE);
    }
}

double milliseconds()
{
    auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
}

double time_recast(const hexmap_scene &scene, double size)
{
    const hexmap_mesh &mesh = scene.meshes[0];
    const std::vector<int> indices(mesh.indices, mesh.indices + 3 * mesh.triangle_count);
    const std::vector<unsigned char> areas(mesh.triangle_count, RC_WALKABLE_AREA);
    const float min[] = {float(scene.min[0]), float(scene.min[1]), float(scene.min[2])};
    const float max[] = {float(scene.max[0]), float(scene.max[1]), float(scene.max[2])};
    rcContext context(false);
    int width = 0;
    int depth = 0;
    rcCalcGridSize(min, max, float(size), &width, &depth);

    double start = milliseconds();
    rcHeightfield *field = rcAllocHeightfield();
    require(field && rcCreateHeightfield(&context, *field, width, depth, min, max, float(size),
                                         float(size)));
    require(rcRasterizeTriangles(&context, mesh.vertices, int(mesh.vertex_count), indices.data(),
                                 areas.data(), int(mesh.triangle_count), *field));
    double taken = milliseconds() - start;
    rcFreeHeightField(field);
    return taken;
}

double time_hexmap(const hexmap_scene &scene, double size, uint16_t threads)
{
    hexmap_voxels *voxels = nullptr;
    auto work = [&](uint16_t share) {
        hexmap_voxels_add_share(voxels, scene.meshes, share, threads);
    };

    double start = milliseconds();
    require(hexmap_voxels_new(&scene, size, &voxels) == HEXMAP_OK);
    std::thread second = threads == 2 ? std::thread(work, 1) : std::thread();
    work(0);
    if (second.joinable())
        second.join();
    double taken = milliseconds() - start;
    hexmap_voxels_free(voxels);
    return taken;
}

void compare(const model &shape)
{
    const hexmap_mesh mesh = {shape.vertices.data(), shape.vertices.size() / 3,
                              shape.indices.data(), shape.indices.size() / 3};
    const hexmap_scene scene = hexmap_scene_measure(&mesh, 1);
    for (int columns : {256, 1024}) {
        double size = SIDE / columns;
        double recast = INFINITY;
        double one = INFINITY;
        double two = INFINITY;
        for (int run = 0; run < RUNS; run++) {
            recast = std::min(recast, time_recast(scene, size));
            one = std::min(one, time_hexmap(scene, size, 1));
            two = std::min(two, time_hexmap(scene, size, 2));
        }
        std::printf("| %s | %zu | %d² | %.1f | %.1f | %.1f | %.1f | %.1f |\n", shape.name,
                    mesh.triangle_count, columns, recast, one, recast / one, two, recast / two);
    }
}

} // namespace

int main()
{
    std::puts("| Scene | Triangles | Grid | Recast, ms | One thread, ms | Times as fast "
              "| Two threads, ms | Times as fast |\n|---|--:|--:|--:|--:|--:|--:|--:|");
    compare(hills("Hills, small triangles", 708));
    compare(hills("Hills, large triangles", 16));
    compare(rubble("Rubble, small triangles", 1000000, 3));
    compare(rubble("Rubble, large triangles", 2000, 100));
}
