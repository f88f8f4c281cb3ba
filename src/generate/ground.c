/* Chooses the terrain and elevation of each hex, from fractal noise for height and for moisture. */
#include "generate/noise.h"
#include "generate/palette.h"
#include "generate/world.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 2048
};

/* Added to the seed, so that each use of the noise gets a different pattern. */
enum {
    CONTINENTS = 0,
    RIDGES = 1 << 20,
    MOISTURE = 2 << 20
};

/* The percentage of the land that lies below each elevation. */
static const size_t land_below[ELEVATIONS] = {0, 30, 56, 74, 83, 91, 94, 96, 98};

static hexmap_point place_of(const world *land, hexmap_hex hex)
{
    return hexmap_layout_center(&land->plane, world_own_hex(land, hex));
}

static double world_noise(const world *land, uint64_t pattern, hexmap_point at, double largest,
                          double smallest)
{
    uint64_t seed = land->options->seed + pattern;
    if (land->period_count == 0)
        return noise_fractal(seed, at, largest, smallest);
    return noise_periodic(seed, at, largest, smallest, land->periods, land->period_count);
}

static double continent_height(const world *land, hexmap_point at, double smallest)
{
    double height = world_noise(land, CONTINENTS, at, land->continent_size, smallest);
    if (!land->options->island)
        return height;
    double x = (at.x - land->middle.x) / land->half_extent.x;
    double y = (at.y - land->middle.y) / land->half_extent.y;
    double outward = x * x + y * y;
    return height - outward - 2 * outward * outward;
}

double world_slope_height(const world *land, hexmap_hex hex)
{
    return continent_height(land, place_of(land, hex), 8);
}

static double height_at(const world *land, hexmap_point at)
{
    /* Mountain ranges run along the lines where this noise crosses zero. */
    double off_ridge = fabs(world_noise(land, RIDGES, at, 26, 10));
    return continent_height(land, at, 2.5) - 0.45 * off_ridge;
}

static void measure(world *land)
{
    land->plane = hexmap_layout_regular(hexmap_coords_orientation(land->box.coords), 1 / sqrt(3));
    hexmap_rect bounds = hexmap_map_bounds(hexmap_draft_peek(land->draft), &land->plane);
    hexmap_point half = {(bounds.max.x - bounds.min.x) / 2, (bounds.max.y - bounds.min.y) / 2};
    land->half_extent = half;
    land->middle = (hexmap_point){bounds.min.x + half.x, bounds.min.y + half.y};
    land->continent_size = fmin(fmax((half.x + half.y) / 3, 8), 160);

    hexmap_hex offsets[2];
    land->period_count = hexmap_wrap_periods(hexmap_draft_peek(land->draft), offsets);
    for (size_t i = 0; i < land->period_count; i++)
        land->periods[i] = hexmap_layout_center(&land->plane, offsets[i]);
}

static int compare_heights(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Uses percentiles of sampled heights, so every seed gets the same shares of sea and mountain. */
static void choose_levels(world *land)
{
    double heights[SAMPLES + 1];
    uint64_t random = land->options->seed;
    for (size_t count = 0; count < SAMPLES;) {
        int32_t column = (int32_t)noise_below(&random, (uint32_t)land->box.columns);
        int32_t row = (int32_t)noise_below(&random, (uint32_t)land->box.rows);
        hexmap_hex hex =
            hexmap_hex_at(land->box.column + column, land->box.row + row, land->box.coords);
        if (world_cell(land, hex).terrain != HEXMAP_NONE)
            heights[count++] = height_at(land, place_of(land, hex));
    }
    qsort(heights, SAMPLES, sizeof *heights, compare_heights);
    heights[0] = -INFINITY;
    heights[SAMPLES] = INFINITY;

    size_t wet = SAMPLES * (size_t)land->options->water / 100;
    land->deep_water = heights[wet * 7 / 10];
    for (size_t i = 0; i < ELEVATIONS; i++)
        land->level_starts[i] = heights[wet + (SAMPLES - wet) * land_below[i] / 100];
}

static uint16_t lowland_terrain(const world *land, hexmap_point at, double height, int elevation)
{
    double moisture = world_noise(land, MOISTURE, at, land->continent_size / 2, 2.5);
    double above_shore = height - land->level_starts[0];
    if (above_shore < 0.12 && moisture > 0.55)
        return MARSH;
    if (above_shore < 0.06 && moisture < 0.2)
        return BEACH;
    if (moisture > 0.2)
        return FOREST;
    return elevation >= 4 ? HILLS : GRASS;
}

static hexmap_cell ground_at(const world *land, hexmap_hex hex)
{
    hexmap_point at = place_of(land, hex);
    double height = height_at(land, at);
    int16_t elevation = 0;
    while (elevation < ELEVATIONS && height >= land->level_starts[elevation])
        elevation++;
    if (elevation == 0)
        return (hexmap_cell){height < land->deep_water ? SEA : SHALLOWS, 0};
    if (elevation >= 6)
        return (hexmap_cell){elevation == ELEVATIONS ? PEAK : MOUNTAIN, elevation};
    return (hexmap_cell){lowland_terrain(land, at, height, elevation), elevation};
}

hexmap_status world_add_ground(world *land)
{
    measure(land);
    choose_levels(land);
    hexmap_box box = land->box;
    hexmap_status status = HEXMAP_OK;
    for (int32_t row = 0; row < box.rows; row++) {
        world_report(land, 0.05 + 0.45 * row / box.rows);
        for (int32_t column = 0; column < box.columns && status == HEXMAP_OK; column++) {
            hexmap_hex hex = hexmap_hex_at(box.column + column, box.row + row, box.coords);
            if (world_cell(land, hex).terrain != HEXMAP_NONE)
                status = hexmap_draft_set_cell(land->draft, hex, ground_at(land, hex));
        }
    }
    return status;
}
