/* Each feature is absent, rare or common in a trial, so that none is always hidden by the rest. */
#include "reference.h"

#include "support/random.h"

enum {
    GRASS = 1,
    MUD,
    WOOD,
    TOWER,
    ROCK
};

enum {
    WALL = 1,
    RIVER
};

static int32_t some_percentage(uint64_t *random)
{
    static const int32_t choices[] = {0, 0, 1, 3, 12};
    return choices[random_next(random) % COUNT_OF(choices)];
}

/* Mostly small, so that many lines just touch an obstacle; now and then as large as can be. */
static int32_t some_height(uint64_t *random, int32_t most)
{
    return random_between(random, 0, random_chance(random, 10) ? most : 3);
}

static hexmap_draft *start_draft(uint64_t *random, hexmap_coords coords, hexmap_wrap wrap)
{
    hexmap_settings settings = hexmap_settings_defaults(coords);
    settings.wrap = wrap;
    settings.void_clear = random_chance(random, 50);
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    const hexmap_terrain terrains[] = {
        {.label = {.name = "grass"}, .cost = 1},
        {.label = {.name = "mud"}, .cost = 2},
        {.label = {.name = "wood"}, .cost = 2, .height = 1},
        {.label = {.name = "tower"}, .cost = 1, .height = some_height(random, HEXMAP_HEIGHT_MAX)},
        {.label = {.name = "rock"}, .cost = 1, .opaque = true}};
    for (size_t i = 0; i < COUNT_OF(terrains); i++)
        ASSERT_OK(hexmap_draft_set_terrain(draft, &terrains[i], NULL));
    const hexmap_barrier barriers[] = {{.label = {.name = "wall"}, .cost = 1, .opaque = true},
                                       {.label = {.name = "river"}, .cost = 1}};
    for (size_t i = 0; i < COUNT_OF(barriers); i++)
        ASSERT_OK(hexmap_draft_set_barrier(draft, &barriers[i], NULL));
    return draft;
}

static void add_cells(trial *test, hexmap_draft *draft, hexmap_box box)
{
    uint64_t *random = &test->random;
    int32_t holes = some_percentage(random) * (box.columns < 30 ? 3 : 1);
    int32_t rocks = some_percentage(random);
    int32_t woods = some_percentage(random) * (test->at_zero ? 3 : 1);
    int32_t bumps = test->level ? 0 : 8 * some_percentage(random);
    int32_t relief = some_height(random, 29000);
    int32_t base = random_between(random, -3, 3) * !test->at_zero;
    int32_t bowl = !test->level && random_chance(random, 30) ? random_between(random, -1, 3) : 0;
    hexmap_hex middle =
        hexmap_hex_at(box.column + box.columns / 2, box.row + box.rows / 2, box.coords);
    for (int32_t i = 0; i < box.columns * box.rows; i++) {
        hexmap_hex hex =
            hexmap_hex_at(box.column + i % box.columns, box.row + i / box.columns, box.coords);
        int32_t range = hexmap_range(middle, hex);
        int32_t elevation = base + bowl * range * range / 16;
        if (random_chance(random, bumps))
            elevation += random_between(random, -relief, relief);
        int32_t terrain = random_between(random, GRASS, MUD);
        if (random_chance(random, woods))
            terrain = random_between(random, WOOD, TOWER);
        if (random_chance(random, rocks))
            terrain = ROCK;
        hexmap_hex own = hexmap_wrap_hex(hexmap_draft_peek(draft), hex);
        if (!hexmap_equal(own, hex) || (test->hex_count > 0 && random_chance(random, holes)))
            continue;
        hexmap_cell cell = {(uint16_t)terrain, (int16_t)elevation};
        EXPECT(hexmap_draft_set_cell(draft, hex, cell) == HEXMAP_OK, "a cell was refused");
        test->hexes[test->hex_count++] = hex;
    }
}

static void add_edges(trial *test, hexmap_draft *draft)
{
    size_t count = test->level ? 0 : test->hex_count * (size_t)some_percentage(&test->random) / 25;
    for (size_t i = 0; i < count; i++) {
        hexmap_hex hex = trial_hex(test);
        int hextor = random_between(&test->random, 0, 5);
        hexmap_id barrier = random_chance(&test->random, 70) ? WALL : RIVER;
        if (hexmap_map_contains(hexmap_draft_peek(draft), hexmap_neighbor(hex, hextor)))
            EXPECT(hexmap_draft_set_edge(draft, hex, hextor, barrier) == HEXMAP_OK, "no edge");
    }
}

/* An edited map keeps its hexes in pages, not in one block. */
static void edit(trial *test)
{
    hexmap_map *old = test->map;
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(old, &draft));
    ASSERT_OK(hexmap_draft_set_cell(draft, trial_hex(test), (hexmap_cell){WOOD, !test->at_zero}));
    add_edges(test, draft);
    ASSERT_OK(hexmap_draft_finish(draft, &test->map, NULL));
    hexmap_map_release(old);
}

static void choose_sight(trial *test)
{
    uint64_t *random = &test->random;
    hexmap_sight *sight = &test->sight;
    *sight = hexmap_sight_defaults(test->map);
    sight->strict = random_chance(random, 50);
    if (random_chance(random, 70)) {
        sight->eye = some_height(random, HEXMAP_HEIGHT_MAX);
        sight->target = some_height(random, HEXMAP_HEIGHT_MAX - 1) + (sight->eye == 0);
    }
    sight->opaque = test->opaque;
    sight->opaque_count = test->level ? 0 : (size_t)some_percentage(random) * 3;
    for (size_t i = 0; i < sight->opaque_count; i++) {
        test->opaque[i] = trial_hex(test);
        test->opaque[i].q += random_between(random, -3, 3);
        test->opaque[i].r += random_between(random, -3, 3);
    }
}

/* Picks a wrap of about the box's size, and fits the box to it. */
static hexmap_wrap some_wrap(uint64_t *random, hexmap_box *box)
{
    int32_t kind = random_between(random, 0, 3);
    if (kind == 0) {
        int32_t radius = (box->columns + 1) / 2;
        *box = (hexmap_box){box->coords, -radius, -radius, 2 * radius + 1, 2 * radius + 1};
        return (hexmap_wrap){.radius = radius};
    }
    hexmap_wrap wrap = {.column = box->column, .row = box->row};
    if (kind & 1) {
        wrap.columns = box->columns + 2;
        box->columns = wrap.columns += hexmap_wrap_check(wrap, box->coords) != HEXMAP_WRAP_OK;
    }
    if (kind & 2) {
        wrap.rows = box->rows + 2;
        box->rows = wrap.rows += hexmap_wrap_check(wrap, box->coords) != HEXMAP_WRAP_OK;
    }
    return wrap;
}

static void start(trial *test, uint64_t seed, int32_t size, bool wraps, bool at_zero)
{
    static const hexmap_coords grids[] = {HEXMAP_AXIAL,  HEXMAP_CANON, HEXMAP_ODD_R,
                                          HEXMAP_EVEN_R, HEXMAP_ODD_Q, HEXMAP_EVEN_Q};
    uint64_t *random = &test->random;
    test->random = seed;
    test->hex_count = 0;
    test->at_zero = at_zero;
    test->level = random_chance(random, 25) || at_zero;
    int32_t spread = random_chance(random, 20) ? HEXMAP_COORD_MAX - size - 3 * wraps : size;
    hexmap_box box = {.coords = grids[seed % COUNT_OF(grids)]};
    box.column = random_between(random, -spread, spread);
    box.row = random_between(random, -spread, spread);
    box.columns = random_between(random, 1, size);
    box.rows = random_between(random, 1, size);

    hexmap_wrap wrap = wraps ? some_wrap(random, &box) : (hexmap_wrap){0};
    hexmap_draft *draft = start_draft(random, box.coords, wrap);
    if (random_chance(random, 70) && !wraps)
        ASSERT_OK(hexmap_draft_reserve(draft, box));
    add_cells(test, draft, box);
    add_edges(test, draft);
    ASSERT_OK(hexmap_draft_finish(draft, &test->map, NULL));
    if (random_chance(random, 25))
        edit(test);
    choose_sight(test);
}

void trial_start(trial *test, uint64_t seed, int32_t size)
{
    start(test, seed, size, false, false);
}

void trial_start_wrapped(trial *test, uint64_t seed, int32_t size)
{
    start(test, seed, size, true, false);
}

void trial_start_at_zero(trial *test, uint64_t seed, int32_t size, bool wraps)
{
    start(test, seed, size, wraps, true);
}

static int32_t some_cover(uint64_t *random, int32_t unit)
{
    return unit * random_between(random, 0, random_chance(random, 10) ? 20 : 3);
}

void trial_add_screens(trial *test)
{
    static const int32_t units[] = {1, 1, 2, HEXMAP_COVER_MAX / 20};
    uint64_t *random = &test->random;
    int32_t unit = units[random_next(random) % COUNT_OF(units)];
    hexmap_map *old = test->map;
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(old, &draft));
    for (hexmap_id id = MUD; id <= ROCK; id++) {
        hexmap_terrain terrain = *hexmap_map_terrain(old, id);
        terrain.cover = random_chance(random, id == MUD ? 20 : 80) ? some_cover(random, unit) : 0;
        ASSERT_OK(hexmap_draft_set_terrain(draft, &terrain, NULL));
    }
    for (hexmap_id id = WALL; id <= RIVER; id++) {
        hexmap_barrier barrier = *hexmap_map_barrier(old, id);
        barrier.opaque &= random_chance(random, 25);
        barrier.height = some_height(random, HEXMAP_HEIGHT_MAX);
        barrier.cover = random_chance(random, 50) ? some_cover(random, unit) : 0;
        ASSERT_OK(hexmap_draft_set_barrier(draft, &barrier, NULL));
    }
    ASSERT_OK(hexmap_draft_finish(draft, &test->map, NULL));
    hexmap_map_release(old);
    test->sight.has_max_cover = random_chance(random, 85);
    test->sight.max_cover = some_cover(random, unit) + random_between(random, 0, unit - 1);
}

hexmap_hex trial_hex(trial *test)
{
    return test->hexes[random_next(&test->random) % test->hex_count];
}

hexmap_viewers trial_viewers(trial *test, hexmap_hex hexes[4])
{
    uint64_t *random = &test->random;
    size_t count = random_chance(random, 75) ? 1 : (size_t)random_between(random, 2, 4);
    for (size_t i = 0; i < count; i++)
        hexes[i] = trial_hex(test);

    /* Radii just below and above each one at which a view changes its method. */
    static const int32_t radii[] = {64, 65, 256, 257, 4 * HEXMAP_COORD_MAX};
    int32_t radius = radii[random_next(random) % COUNT_OF(radii)];
    if (random_chance(random, 40))
        radius = random_between(random, 0, 30);
    hexmap_viewers viewers = hexmap_viewers_at(hexes, count, radius);
    if (random_chance(random, 40)) {
        viewers.facing = random_between(random, 0, 5);
        viewers.arc = 60 * random_between(random, 1, 6);
    }
    return viewers;
}
