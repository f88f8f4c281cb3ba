/* hexmap align reads a 3D scene, lays a hex grid over it, and writes the result as a map. */
#include "tool/align/align.h"

#include "tool/align/import.h"
#include "tool/align/threads.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"
#include "tool/common/progress.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPTION_SIZE = 256,
    OPTION_ORIENTATION,
    OPTION_SHAPE,
    OPTION_UP,
    OPTION_FLIP,
    OPTION_NEAR,
    OPTION_MAX_SLOPE,
    OPTION_EYE,
    OPTION_MAX_STEP,
    OPTION_METHOD,
    OPTION_VOXEL,
    OPTION_THREADS
};

enum {
    VOXELS_PER_SIZE = 8
};

static const double SMALLEST_LENGTH = 1e-6;

static const struct argp_option options[] = {
    OUTPUT_OPTION,
    {.doc = "The grid:"},
    {"size", OPTION_SIZE, "LENGTH", 0, "Of a hex, centre to corner (required)", 0},
    {"orientation", OPTION_ORIENTATION, "WAY", 0, "pointy (the default) or flat", 0},
    {"shape", OPTION_SHAPE, "SHAPE", 0,
     "rectangle, which covers the scene (the default), or the largest hexagon or circle inside it",
     0},
    {.doc = "The scene:"},
    {"up", OPTION_UP, "AXIS", 0, "y or z; by default what an FBX file says, and otherwise y", 0},
    {"flip", OPTION_FLIP, "AXIS", 0, "Mirror x, or z (the other axis along the ground)", 0},
    {"near", OPTION_NEAR, "HEIGHT", 0,
     "Seat hexes on the surface nearest this height (default: the highest)", 0},
    {.doc = "Units:"},
    {"max-slope", OPTION_MAX_SLOPE, "DEGREES", 0, "Steeper ground is impassable (default: 45)", 0},
    {"max-step", OPTION_MAX_STEP, "HEIGHT", 0,
     "The most to climb or drop from one hex to the next (default: --size)", 0},
    {"eye", OPTION_EYE, "HEIGHT", 0, "Above the ground (default: --size)", 0},
    {.doc = "Method:"},
    {"method", OPTION_METHOD, "METHOD", 0, "voxel (the default), or ray, which misses thin walls",
     0},
    {"voxel", OPTION_VOXEL, "LENGTH", 0,
     "A voxel's edge, and the height of a level (default: an eighth of --size)", 0},
    {"threads", OPTION_THREADS, "N", 0, "For voxelising (default: up to 8 processors)", 0},
    {0}};

static const char help[] =
    "Lay a hex grid over a 3D scene, and write it as a map.\v"
    "Each MESH is a GLB, glTF, OBJ, FBX or STL file, or - for GLB, OBJ or FBX on standard input. "
    "Together they make one scene. Lengths are in its own units (metres, for FBX). Its point "
    "(x, y, z) is at (x, z) on the map, at height y; with --up z it is at (x, y), at height z.\n\n"
    "Examples:\n"
    "  hexmap align level.glb --size 1 -o level.json\n"
    "  hexmap align unity.fbx --size 0.5 --flip x --eye 1.7 -o level.json\n"
    "  hexmap align land.obj house.obj --size 0.5 --near 0 -o downstairs.json\n"
    "  hexmap align level.glb --size 1 | hexmap render - -o level.svg";

typedef struct request {
    char **paths;
    size_t path_count;
    const char *output;
    bool by_rays;
    scene_axes axes;
    hexmap_align_options grid; /* size, eye and max_step are NAN until given */
    double voxel;              /* NAN until given */
    uint16_t threads;
} request;

static double option_length(const char *option, const char *text)
{
    return option_real(option, text, SMALLEST_LENGTH, HEXMAP_LENGTH_MAX);
}

static error_t parse_grid_option(int key, const char *text, hexmap_align_options *grid)
{
    switch (key) {
    case OPTION_SIZE:
        grid->size = option_length("--size", text);
        return 0;
    case OPTION_ORIENTATION:
        grid->orientation =
            (hexmap_orientation)option_choice("--orientation", text, orientation_names);
        return 0;
    case OPTION_SHAPE:
        grid->shape = (hexmap_shape_type)option_choice("--shape", text, shape_names);
        return 0;
    case OPTION_NEAR:
        grid->near_height = option_real("--near", text, -HEXMAP_POINT_MAX, HEXMAP_POINT_MAX);
        return 0;
    case OPTION_MAX_SLOPE:
        grid->max_slope = option_real("--max-slope", text, 0, 90);
        return 0;
    case OPTION_EYE:
        grid->eye = option_length("--eye", text);
        return 0;
    case OPTION_MAX_STEP:
        grid->max_step = option_real("--max-step", text, 0, HEXMAP_LENGTH_MAX);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    switch (key) {
    case 'o':
        wanted->output = text;
        return 0;
    case OPTION_UP:
        wanted->axes.is_up_given = true;
        wanted->axes.z_up = option_choice("--up", text, (const char *[]){"y", "z", NULL}) == 1;
        return 0;
    case OPTION_FLIP:
        if (option_choice("--flip", text, (const char *[]){"x", "z", NULL}) == 0)
            wanted->axes.flip_x = true;
        else
            wanted->axes.flip_z = true;
        return 0;
    case OPTION_METHOD:
        wanted->by_rays =
            option_choice("--method", text, (const char *[]){"voxel", "ray", NULL}) == 1;
        return 0;
    case OPTION_VOXEL:
        wanted->voxel = option_length("--voxel", text);
        return 0;
    case OPTION_THREADS:
        wanted->threads = (uint16_t)option_integer("--threads", text, 1, VOXEL_THREADS_MAX);
        return 0;
    case ARGP_KEY_ARGS:
        wanted->paths = state->argv + state->next;
        wanted->path_count = (size_t)(state->argc - state->next);
        return 0;
    case ARGP_KEY_NO_ARGS:
        fail_usage("name a scene file");
    default:
        return parse_grid_option(key, text, &wanted->grid);
    }
}

static request read_request(int argc, char **argv)
{
    request wanted = {.grid = hexmap_align_defaults(NAN), .voxel = NAN};
    parse_command_line(&(struct argp){options, parse_option, "MESH... --size LENGTH", .doc = help},
                       argc, argv, &wanted);
    hexmap_align_options *grid = &wanted.grid;
    if (isnan(grid->size))
        fail_usage("give --size: from a hex's centre to its corner, in the scene's units");
    if (wanted.voxel > grid->size)
        fail_usage("--voxel must be no larger than --size, which is %g", grid->size);
    hexmap_align_options defaults = hexmap_align_defaults(grid->size);
    grid->eye = isnan(grid->eye) ? defaults.eye : grid->eye;
    grid->max_step = isnan(grid->max_step) ? defaults.max_step : grid->max_step;
    return wanted;
}

/* Gives the next larger number that has two significant digits, and so is easy to type. */
static double rounded_up(double value)
{
    double unit = pow(10, floor(log10(value)) - 1);
    return (floor(value / unit * (1 + 1e-9)) + 1) * unit;
}

/* If the scene is too large for the hexes or the voxels, fails and suggests options that fit. */
static double choose_voxel(const request *wanted, const hexmap_scene *scene)
{
    double size = wanted->grid.size;
    double least_size = hexmap_scene_least_hex(scene, wanted->grid.orientation);
    double least =
        wanted->by_rays ? hexmap_scene_least_level(scene) : hexmap_scene_least_voxel(scene);
    double voxel = wanted->voxel;
    if (isnan(voxel))
        voxel = size / VOXELS_PER_SIZE >= least ? size / VOXELS_PER_SIZE : rounded_up(least);
    if (size >= least_size && voxel >= least && voxel <= size)
        return voxel;

    char extent[128];
    snprintf(extent, sizeof extent, "the scene is %g by %g, and %g high",
             scene->max[0] - scene->min[0], scene->max[2] - scene->min[2],
             scene->max[1] - scene->min[1]);
    voxel = voxel >= least ? voxel : rounded_up(least);
    if (size >= least_size && voxel <= size)
        fail("%s, which is too large for voxels of %g; --voxel %g would fit", extent, wanted->voxel,
             voxel);
    size = fmax(voxel, rounded_up(least_size));
    if (size > HEXMAP_LENGTH_MAX)
        fail("%s, which is too large for any map; look for a stray vertex", extent);
    fail("%s, which is too large for hexes of size %g; --size %g --voxel %g would fit", extent,
         wanted->grid.size, size, voxel);
}

static hexmap_map *make_map(const request *wanted, const hexmap_scene *scene)
{
    double voxel = choose_voxel(wanted, scene);
    hexmap_voxels *voxels = wanted->by_rays ? NULL : voxelize_scene(scene, voxel, wanted->threads);
    progress_show("Seating hexes");
    hexmap_map *map = NULL;
    require_ok(voxels ? hexmap_align_voxels(scene, voxels, &wanted->grid, &map)
                      : hexmap_align_rays(scene, voxel, &wanted->grid, &map));
    hexmap_voxels_free(voxels);
    if (hexmap_map_hex_count(map) == 0)
        fail("no hex has ground under its centre; try a smaller --size, or another --up");
    return map;
}

static void report(const request *wanted, const hexmap_scene *scene, const hexmap_map *map)
{
    size_t read = 0;
    for (size_t i = 0; i < scene->mesh_count; i++)
        read += scene->meshes[i].triangle_count;
    if (read > scene->triangle_count)
        remark("left out %zu of %zu triangles, which have no area or a corner that is not a number",
               read - scene->triangle_count, read);
    /* Adding zero turns the -0 of a flipped axis into 0. */
    remark("the scene runs from (%g, %g) to (%g, %g), at heights from %g to %g",
           scene->min[0] + 0.0, scene->min[2] + 0.0, scene->max[0] + 0.0, scene->max[2] + 0.0,
           scene->min[1], scene->max[1]);
    remark("hexes: %zu; edges with a wall or fence: %zu; height of a level: %g",
           hexmap_map_hex_count(map), hexmap_map_edge_count(map),
           hexmap_map_settings(map)->layout.level);
    if (isinf(wanted->grid.near_height) && scene->max[1] - scene->min[1] > wanted->grid.eye)
        remark(
            "hexes sit on the highest surface; for floors under a roof, give --near their height");
}

int align_command(int argc, char **argv)
{
    request wanted = read_request(argc, argv);
    FILE *stream = output_open(wanted.output);
    hexmap_mesh *meshes = require_memory(calloc(wanted.path_count, sizeof *meshes));
    for (size_t i = 0; i < wanted.path_count; i++) {
        progress_fraction("Reading", (double)i / (double)wanted.path_count);
        meshes[i] = import_mesh(wanted.paths[i], wanted.axes);
    }

    hexmap_scene scene = hexmap_scene_measure(meshes, wanted.path_count);
    hexmap_map *map = make_map(&wanted, &scene);
    output_map(stream, map, false);
    output_close(stream);
    report(&wanted, &scene, map);

    hexmap_map_release(map);
    for (size_t i = 0; i < wanted.path_count; i++)
        import_free(&meshes[i]);
    free(meshes);
    return EXIT_SUCCESS;
}
