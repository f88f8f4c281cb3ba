/* Plans the grid from the options, and makes a draft from the surface found at each hex. */
#include "core/voxel/alignment.h"

#include "core/geometry/vector.h"
#include "core/reserved.h"
#include "core/voxel/scene.h"

#include <stdlib.h>

enum {
    GROUND = 1,
    STEEP
};

/* In degrees. It keeps ground that is exactly at the limit passable when its normal is rounded. */
static const double SLOPE_TOLERANCE = 0.02;

hexmap_align_options hexmap_align_defaults(double size)
{
    return (hexmap_align_options){.size = size,
                                  .orientation = HEXMAP_POINTY,
                                  .shape = HEXMAP_RECTANGLE,
                                  .near_height = INFINITY,
                                  .max_slope = 45,
                                  .eye = size,
                                  .max_step = size};
}

static bool options_are_valid(const hexmap_align_options *options)
{
    return is_scene_length(options->size) && (unsigned)options->orientation <= HEXMAP_FLAT &&
           (unsigned)options->shape <= HEXMAP_RECTANGLE && !isnan(options->near_height) &&
           options->max_slope >= 0 && options->max_slope <= 90 && options->eye > 0 &&
           options->max_step >= 0;
}

static int32_t to_levels(double height, double level, int32_t least, int32_t most)
{
    return (int32_t)fmin(fmax(round(height / level), least), most);
}

hexmap_status hexmap_alignment_plan(const hexmap_scene *scene, const hexmap_align_options *options,
                                    double level, alignment *plan)
{
    if (HAS_UNKNOWN_FIELD(options))
        return HEXMAP_UNKNOWN_FIELD;
    if (scene->triangle_count == 0 || !options_are_valid(options) || !is_scene_length(level) ||
        level > options->size)
        return HEXMAP_BAD_VALUE;
    if (options->size < hexmap_scene_least_hex(scene, options->orientation) ||
        level < hexmap_scene_least_level(scene))
        return HEXMAP_TOO_LARGE;

    *plan = (alignment){.scene = scene,
                        .options = options,
                        .layout = hexmap_layout_regular(options->orientation, options->size),
                        .box = hexmap_scene_box(scene, options->orientation, options->size),
                        .eye = to_levels(options->eye, level, 1, HEXMAP_HEIGHT_MAX),
                        .max_step = to_levels(options->max_step, level, 0, HEXMAP_HEIGHT_MAX)};
    plan->hex_count = (size_t)plan->box.columns * (size_t)plan->box.rows;
    plan->layout.origin =
        (hexmap_point){(scene->min[X] + scene->max[X]) / 2, (scene->min[Z] + scene->max[Z]) / 2};
    plan->layout.level = level;
    plan->layout.base = scene->min[Y];
    return hexmap_layout_is_valid(&plan->layout) ? HEXMAP_OK : HEXMAP_BAD_VALUE;
}

/* A draft of level ground in the whole shape. */
static hexmap_status start_draft(const alignment *plan, hexmap_draft **draft)
{
    const hexmap_terrain ground = {.label = {.name = "ground", .symbol = ".", .color = "#b9c99a"},
                                   .cost = 1};
    const hexmap_terrain steep = {.label = {.name = "steep", .symbol = "^", .color = "#8a7866"},
                                  .cost = HEXMAP_IMPASSABLE};
    hexmap_profile walker = hexmap_profile_defaults();
    walker.label.name = "default";
    walker.max_up = walker.max_down = plan->max_step;
    hexmap_settings settings = hexmap_settings_defaults(plan->box.coords);
    settings.layout = plan->layout;
    settings.eye = plan->eye;
    settings.void_clear = true;

    hexmap_status status = hexmap_draft_new(&settings, draft);
    if (status == HEXMAP_OK)
        status = hexmap_draft_set_terrain(*draft, &ground, NULL);
    if (status == HEXMAP_OK)
        status = hexmap_draft_set_terrain(*draft, &steep, NULL);
    if (status == HEXMAP_OK)
        status = hexmap_draft_set_profile(*draft, &walker);
    if (status == HEXMAP_OK)
        status = hexmap_draft_fill(*draft, hexmap_scene_shape(plan->scene, plan->options), GROUND);
    return status;
}

static hexmap_status set_hex(const alignment *plan, hexmap_hex hex, const hex_surface *surface,
                             hexmap_draft *draft)
{
    if (isnan(surface->height) || !hexmap_map_contains(hexmap_draft_peek(draft), hex))
        return hexmap_draft_set_cell(draft, hex, (hexmap_cell){HEXMAP_NONE, 0});

    hexmap_normal normal = hexmap_surface_normal(surface);
    double slope = hexmap_atan2(hexmap_hypot(normal.x, normal.y), normal.up) / RADIANS_PER_DEGREE;
    hexmap_cell cell = {
        slope > plan->options->max_slope + SLOPE_TOLERANCE ? STEEP : GROUND,
        (int16_t)to_levels(surface->height - plan->layout.base, plan->layout.level, 0, INT16_MAX)};
    hexmap_status status = hexmap_draft_set_cell(draft, hex, cell);
    return status == HEXMAP_OK ? hexmap_draft_set_normal(draft, hex, normal) : status;
}

hexmap_status hexmap_alignment_draft(const alignment *plan, const height_field *field,
                                     hexmap_draft **draft)
{
    hex_surface *surfaces = hexmap_alignment_surfaces(plan, field);
    hexmap_status status = surfaces ? start_draft(plan, draft) : HEXMAP_NO_MEMORY;
    for (size_t i = 0; i < plan->hex_count && status == HEXMAP_OK; i++)
        status = set_hex(plan, alignment_hex(plan, i), &surfaces[i], *draft);
    free(surfaces);
    return status;
}
