/* Building the test scenes, and the suite that uses them. */
#include "core/voxel/scenes.h"

void add_triangle(model *shape, corner a, corner b, corner c)
{
    hexmap_mesh *mesh = &shape->mesh;
    EXPECT(mesh->triangle_count < MODEL_TRIANGLES_MAX, "too many triangles");
    const corner corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        size_t index = mesh->vertex_count++;
        shape->vertices[3 * index] = (float)corners[i].x;
        shape->vertices[3 * index + 1] = (float)corners[i].y;
        shape->vertices[3 * index + 2] = (float)corners[i].z;
        shape->indices[index] = (uint32_t)index;
    }
    mesh->vertices = shape->vertices;
    mesh->indices = shape->indices;
    mesh->triangle_count++;
}

/* The halves face opposite ways, which must not matter. */
void add_quad(model *shape, corner a, corner b, corner c, corner d)
{
    add_triangle(shape, a, b, c);
    add_triangle(shape, a, d, c);
}

void add_strip(model *shape, double x0, double y0, double x1, double y1)
{
    add_quad(shape, (corner){x0, y0, -10}, (corner){x1, y1, -10}, (corner){x1, y1, 10},
             (corner){x0, y0, 10});
}

void add_floor(model *shape, double height)
{
    add_strip(shape, -10, height, 10, height);
}

hexmap_voxels *voxelize(const model *shape, double size)
{
    hexmap_scene scene = hexmap_scene_measure(&shape->mesh, 1);
    hexmap_voxels *voxels = NULL;
    ASSERT_OK(hexmap_voxels_new(&scene, size, &voxels));
    hexmap_voxels_add(voxels, &shape->mesh);
    return voxels;
}

hexmap_status try_align(const model *shape, method how, double voxel, hexmap_align_options options,
                        hexmap_map **map)
{
    hexmap_scene scene = hexmap_scene_measure(&shape->mesh, 1);
    if (how == BY_RAYS)
        return hexmap_align_rays(&scene, voxel, &options, map);
    hexmap_voxels *voxels = NULL;
    hexmap_status status = hexmap_voxels_new(&scene, voxel, &voxels);
    if (status == HEXMAP_OK) {
        hexmap_voxels_add(voxels, &shape->mesh);
        status = hexmap_align_voxels(&scene, voxels, &options, map);
    }
    hexmap_voxels_free(voxels);
    return status;
}

hexmap_map *align(const model *shape, method how, double voxel, hexmap_align_options options)
{
    hexmap_map *map = NULL;
    ASSERT_OK(try_align(shape, how, voxel, options, &map));
    return map;
}

void add_tests(TCase *tests)
{
    add_voxelize_tests(tests);
    add_surface_tests(tests);
    add_map_tests(tests);
    add_memory_tests(tests);
}
