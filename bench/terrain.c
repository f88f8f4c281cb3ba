#include "terrain.h"

#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    GRASS = 1,
    SCRUB,
    WOOD,
    MARSH,
    LAKE,
    ROCK
};

void terrain_require(hexmap_status status)
{
    if (status == HEXMAP_OK)
        return;
    fprintf(stderr, "benchmark failed: %s\n", hexmap_status_text(status));
    exit(EXIT_FAILURE);
}

hexmap_map *terrain_finish(hexmap_draft *draft)
{
    hexmap_map *map = NULL;
    terrain_require(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static double lattice_value(uint64_t seed, int32_t x, int32_t y)
{
    uint64_t state = random_next(&seed) ^ ((uint64_t)x << 32 | (uint32_t)y);
    return random_real(&state, 0, 1);
}

static double blend(double a, double b, double t)
{
    return a + (b - a) * t * t * (3 - 2 * t);
}

/* Value noise from 0 to 1, with features about `period` hexes across. */
static double noise(uint64_t seed, int32_t column, int32_t row, int32_t period)
{
    int32_t x = column / period;
    int32_t y = row / period;
    double across = (double)(column % period) / period;
    return blend(blend(lattice_value(seed, x, y), lattice_value(seed, x + 1, y), across),
                 blend(lattice_value(seed, x, y + 1), lattice_value(seed, x + 1, y + 1), across),
                 (double)(row % period) / period);
}

static double layered_noise(uint64_t seed, int32_t column, int32_t row)
{
    return 0.5 * noise(seed, column, row, 16) + 0.3 * noise(seed + 1, column, row, 7) +
           0.2 * noise(seed + 2, column, row, 3);
}

static int compare_reals(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Bands of the noise, lowest first, and the percentage of the map at which each ends. */
static const struct {
    uint16_t terrain;
    size_t percentile;
} bands[] = {{LAKE, 7}, {MARSH, 15}, {GRASS, 55}, {SCRUB, 75}, {WOOD, 90}, {ROCK, 100}};

static void add_cells(hexmap_draft *draft, terrain_options options)
{
    int32_t size = options.size;
    size_t count = (size_t)size * (size_t)size;
    double *sorted = malloc(count * sizeof *sorted);
    if (!sorted)
        exit(EXIT_FAILURE);
    for (int32_t i = 0; i < size * size; i++)
        sorted[i] = layered_noise(options.seed, i % size, i / size);
    qsort(sorted, count, sizeof *sorted, compare_reals);

    for (int32_t i = 0; i < size * size; i++) {
        double value = layered_noise(options.seed, i % size, i / size);
        size_t band = 0;
        while (value > sorted[(count - 1) * bands[band].percentile / 100])
            band++;
        hexmap_cell cell = {bands[band].terrain, 0};
        if (options.hills)
            cell.elevation = (int16_t)(13 * noise(options.seed + 3, i % size, i / size, 20));
        hexmap_hex hex = hexmap_hex_at(i % size, i / size, HEXMAP_ODD_R);
        terrain_require(hexmap_draft_set_cell(draft, hex, cell));
    }
    free(sorted);
}

hexmap_hex terrain_random_hex(uint64_t *state, int32_t size)
{
    int32_t column = random_between(state, 0, size - 1);
    return hexmap_hex_at(column, random_between(state, 0, size - 1), HEXMAP_ODD_R);
}

static void add_barriers(hexmap_draft *draft, terrain_options options, uint64_t *state)
{
    int32_t size = options.size;
    const hexmap_barrier kinds[] = {{.label = {.name = "wall"},
                                     .cost = HEXMAP_IMPASSABLE,
                                     .opaque = !options.cover,
                                     .height = options.cover},
                                    {.label = {.name = "river"}, .cost = 2}};
    for (int i = 0; i < 2; i++)
        terrain_require(hexmap_draft_set_barrier(draft, &kinds[i], NULL));

    /* Each run is six joined edges: two sides of three hexes in a row. */
    const hexmap_map *map = hexmap_draft_peek(draft);
    for (int32_t run = 0; run < size * size / 50; run++) {
        hexmap_hex hex = terrain_random_hex(state, size);
        int heading = random_between(state, 0, 5);
        for (int i = 0; i < 6; i++) {
            int side = (heading + 2 - i % 2) % HEXMAP_HEXTORS;
            if (hexmap_map_contains(map, hex) &&
                hexmap_map_contains(map, hexmap_neighbor(hex, side)))
                terrain_require(hexmap_draft_set_edge(draft, hex, side, run % 2 ? 2 : 1));
            if (i % 2 == 1)
                hex = hexmap_neighbor(hex, heading);
        }
    }
}

static void add_roads(hexmap_draft *draft, int32_t size, uint64_t *state)
{
    enum {
        LONGEST = 100
    };
    for (int32_t number = 0; number <= size * size / 2000; number++) {
        hexmap_hex hexes[LONGEST];
        char name[32];
        snprintf(name, sizeof name, "road %d", number);
        hexmap_road road = {.label.name = name, .hexes = hexes, .cost = 1, .bridge = number % 2};
        hexmap_hex hex = terrain_random_hex(state, size);
        int heading = random_between(state, 0, 5);
        while (road.hex_count < LONGEST && hexmap_map_contains(hexmap_draft_peek(draft), hex)) {
            hexes[road.hex_count++] = hex;
            hex = hexmap_neighbor(hex, heading + random_between(state, -1, 1));
        }
        terrain_require(hexmap_draft_set_road(draft, &road));
    }
}

hexmap_map *terrain_make(terrain_options options)
{
    const hexmap_terrain terrains[] = {
        {.label = {.name = "grass", .symbol = "."}, .cost = 1},
        {.label = {.name = "scrub", .symbol = ","}, .cost = 2},
        {.label = {.name = "wood", .symbol = "f"},
         .cost = 3,
         .height = options.hills ? 2 : 0,
         .cover = options.cover},
        {.label = {.name = "marsh", .symbol = "m"}, .cost = 5},
        {.label = {.name = "lake", .symbol = "~"}, .cost = HEXMAP_IMPASSABLE},
        {.label = {.name = "rock", .symbol = "#"}, .cost = HEXMAP_IMPASSABLE, .opaque = true}};
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_ODD_R);
    settings.wrap = options.wrap;
    settings.has_max_cover = options.cover;
    settings.max_cover = options.cover ? 2 : 0;
    hexmap_draft *draft = NULL;
    terrain_require(hexmap_draft_new(&settings, &draft));
    for (size_t i = 0; i < sizeof terrains / sizeof *terrains; i++)
        terrain_require(hexmap_draft_set_terrain(draft, &terrains[i], NULL));
    terrain_require(
        hexmap_draft_reserve(draft, (hexmap_box){HEXMAP_ODD_R, 0, 0, options.size, options.size}));
    add_cells(draft, options);

    uint64_t state = options.seed;
    if (options.barriers)
        add_barriers(draft, options, &state);
    if (options.roads)
        add_roads(draft, options.size, &state);
    return terrain_finish(draft);
}
