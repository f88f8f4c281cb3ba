/* Runs the generator's stages in order: the shape, the ground, rivers, and then towns and roads. */
#include "generate/noise.h"
#include "generate/palette.h"
#include "generate/world.h"

generate_options generate_defaults(void)
{
    generate_options options = {.seed = 1,
                                .settings = hexmap_settings_defaults(HEXMAP_ODD_R),
                                .shape = {HEXMAP_RECTANGLE, .width = 64, .height = 48},
                                .water = 25};
    options.settings.layout = hexmap_layout_regular(HEXMAP_POINTY, 32);
    return options;
}

hexmap_hex world_pick(const world *land, int32_t district, uint64_t *random)
{
    int32_t column = district % land->district_columns * DISTRICT_SIZE;
    int32_t row = district / land->district_columns * DISTRICT_SIZE;
    column += (int32_t)noise_below(random, DISTRICT_SIZE);
    row += (int32_t)noise_below(random, DISTRICT_SIZE);
    return world_own_hex(
        land, hexmap_hex_at(land->box.column + column, land->box.row + row, land->box.coords));
}

/* The offset system in which the map looks rectangular, unless it wraps in another. */
static hexmap_coords offset_system(const hexmap_settings *settings)
{
    if ((settings->coords >= HEXMAP_ODD_R && settings->coords <= HEXMAP_USER) ||
        settings->wrap.columns > 0 || settings->wrap.rows > 0)
        return settings->coords;
    return settings->layout.orientation == HEXMAP_FLAT ? HEXMAP_ODD_Q : HEXMAP_ODD_R;
}

/* Fills the whole shape with sea. */
static hexmap_status add_shape(world *land)
{
    hexmap_shape shape = land->options->shape;
    hexmap_coords grid = offset_system(&land->options->settings);
    if (shape.type != HEXMAP_RECTANGLE) {
        hexmap_status status = hexmap_draft_fill(land->draft, shape, SEA);
        land->box = hexmap_map_box(hexmap_draft_peek(land->draft), grid);
        return status;
    }

    if (shape.width < 1 || shape.height < 1)
        return HEXMAP_BAD_VALUE;
    if ((int64_t)shape.width * shape.height > HEXMAP_BOX_MAX)
        return HEXMAP_TOO_LARGE;
    land->box = (hexmap_box){grid, 0, 0, shape.width, shape.height};
    hexmap_status status = hexmap_draft_reserve(land->draft, land->box);
    for (int32_t row = 0; row < shape.height; row++) {
        world_report(land, 0.05 * row / shape.height);
        for (int32_t column = 0; column < shape.width && status == HEXMAP_OK; column++)
            status = hexmap_draft_set_cell(land->draft, hexmap_hex_at(column, row, grid),
                                           (hexmap_cell){SEA, 0});
    }
    return status;
}

hexmap_status generate_map(const generate_options *options, hexmap_map **map)
{
    if (options->water < 0 || options->water > 100)
        return HEXMAP_BAD_VALUE;
    if (hexmap_wrap_check(options->settings.wrap, options->settings.coords) ==
        HEXMAP_WRAP_TOO_LARGE)
        return HEXMAP_TOO_LARGE;
    world land = {.options = options};
    hexmap_status status = palette_draft_new(&options->settings, &land.draft);
    if (status == HEXMAP_OK)
        status = add_shape(&land);
    land.district_columns = (land.box.columns + DISTRICT_SIZE - 1) / DISTRICT_SIZE;
    land.district_rows = (land.box.rows + DISTRICT_SIZE - 1) / DISTRICT_SIZE;
    if (status == HEXMAP_OK)
        status = world_add_ground(&land);
    if (status == HEXMAP_OK)
        status = world_add_rivers(&land);
    if (status == HEXMAP_OK)
        return world_settle(&land, map);
    hexmap_draft_free(land.draft);
    return status;
}
