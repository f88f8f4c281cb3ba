/* Seeded properties: exports lose nothing, and patches do what a plain array says. */
#include "maps.h"
#include "support/random.h"
#include "support/random_map.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct recipe {
    int32_t side;
    int32_t density; /* percent */
    int32_t terrains;
    int32_t symbols; /* percent of terrains that have one */
    int32_t maps;
} recipe;

/* One for each form of export: symbols, names, cells, a legend beyond ASCII, and large symbols. */
static const recipe recipes[] = {{12, 80, 6, 100, 66},
                                 {12, 80, 6, 50, 66},
                                 {40, 1, 6, 50, 33},
                                 {270, 30, 300, 50, 2},
                                 {270, 30, 6, 100, 1}};

static void add_terrains(hexmap_draft *draft, const recipe *plan, uint64_t *seed)
{
    static const char *const symbols[] = {"\"", "\\", "\t", "!", "一", "🌲"};
    for (int32_t i = 0; i < plan->terrains; i++) {
        char name[32];
        snprintf(name, sizeof name, "t\"é\n%d", i);
        hexmap_terrain terrain = {.label = {.name = name},
                                  .cost = random_between(seed, 1, 9),
                                  .height = i % 3,
                                  .opaque = i % 2};
        if (i < (int32_t)COUNT_OF(symbols) && random_chance(seed, plan->symbols))
            terrain.label.symbol = symbols[i];
        EXPECT(hexmap_draft_set_terrain(draft, &terrain, NULL) == HEXMAP_OK, "terrain");
    }
}

static void add_hex(hexmap_draft *draft, hexmap_hex hex, const recipe *plan, uint64_t *seed)
{
    hexmap_cell cell = {(uint16_t)random_between(seed, 1, plan->terrains),
                        (int16_t)random_between(seed, INT16_MIN, INT16_MAX)};
    EXPECT(hexmap_draft_set_cell(draft, hex, cell) == HEXMAP_OK, "cell");
    hexmap_normal normal = {random_real(seed, -1, 1), random_real(seed, -1e-9, 1e-9), 1};
    if (random_chance(seed, 5))
        EXPECT(hexmap_draft_set_normal(draft, hex, normal) == HEXMAP_OK, "normal");
    int hextor = random_between(seed, 0, 5);
    if (random_chance(seed, 5) &&
        hexmap_map_contains(hexmap_draft_peek(draft), hexmap_neighbor(hex, hextor)))
        EXPECT(hexmap_draft_set_edge(draft, hex, hextor, 1) == HEXMAP_OK, "edge");
}

static hexmap_map *make_map(const recipe *plan, hexmap_coords coords, uint64_t *seed)
{
    hexmap_settings settings = hexmap_settings_defaults(coords);
    settings.layout =
        hexmap_layout_regular(settings.layout.orientation, random_real(seed, 0.1, 99));
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    add_terrains(draft, plan, seed);
    ASSERT_OK(hexmap_draft_set_barrier(draft, &(hexmap_barrier){.label.name = "wall"}, NULL));
    hexmap_hex corner = {random_between(seed, -300000, 300000), random_between(seed, -20, 20)};
    for (int32_t r = 0; r < plan->side; r++)
        for (int32_t q = 0; q < plan->side; q++)
            if (random_chance(seed, plan->density))
                add_hex(draft, hexmap_add(corner, (hexmap_hex){q, r}), plan, seed);
    hexmap_map *map;
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static const char *terrain_name(const hexmap_map *map, hexmap_cell cell)
{
    return cell.terrain == HEXMAP_NONE ? "" : hexmap_map_terrain(map, cell.terrain)->label.name;
}

static void expect_same_hex(const hexmap_map *one, const hexmap_map *other, hexmap_hex hex)
{
    hexmap_cell a = hexmap_map_cell(one, hex);
    hexmap_cell b = hexmap_map_cell(other, hex);
    EXPECT(strcmp(terrain_name(one, a), terrain_name(other, b)) == 0 && a.elevation == b.elevation,
           "cell %d,%d", hex.q, hex.r);
    hexmap_normal m = {0, 0, 0};
    hexmap_normal n = {0, 0, 0};
    hexmap_map_normal(one, hex, &m);
    hexmap_map_normal(other, hex, &n);
    EXPECT(m.x == n.x && m.y == n.y && m.up == n.up, "normal %d,%d", hex.q, hex.r);
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        EXPECT(hexmap_map_edge(one, hex, hextor) == hexmap_map_edge(other, hex, hextor), "edge");
}

START_TEST(an_export_loses_nothing_and_is_a_fixed_point)
{
    uint64_t seed = (uint64_t)_i;
    for (int32_t i = 0; i < recipes[_i].maps; i++) {
        hexmap_map *map = make_map(&recipes[_i], (hexmap_coords)(i % HEXMAP_COORDS_COUNT), &seed);
        hexmap_map *again = reload(map, i % 2);
        ck_assert_ptr_nonnull(again);
        ck_assert_uint_eq(hexmap_map_hex_count(again), hexmap_map_hex_count(map));
        ck_assert(hexmap_map_settings(again)->layout.width ==
                  hexmap_map_settings(map)->layout.width);
        hexmap_box box = hexmap_map_box(map, HEXMAP_AXIAL);
        for (int32_t r = 0; r < box.rows; r++)
            for (int32_t q = 0; q < box.columns; q++)
                expect_same_hex(map, again, (hexmap_hex){box.column + q, box.row + r});
        hexmap_map_release(again);
        hexmap_map_release(map);
    }
}
END_TEST

START_TEST(an_export_does_not_depend_on_history)
{
    uint64_t seed = 1;
    for (int i = 0; i < 60; i++) {
        hexmap_map *first = random_map(&seed, 12);
        hexmap_map *edited = random_map_edit(&seed, first);
        hexmap_map *twin = random_map_twin(&seed, edited);
        hexmap_map *again = reload(twin, i % 2);
        EXPECT(again && exports_match(again, edited), "map %d", i);
        hexmap_map_release(again);
        hexmap_map_release(twin);
        hexmap_map_release(edited);
        hexmap_map_release(first);
    }
}
END_TEST

enum {
    REACH = 5,
    SIDE = 2 * REACH + 1
};

typedef struct board {
    hexmap_cell cells[SIDE][SIDE];
} board;

/* Writes one random cell of a patch and applies it to the board. False if it must be refused. */
static bool change_cell(writer *text, hexmap_coords coords, board *model, uint64_t *seed)
{
    static const char *const names[] = {NULL, "a", "b"};
    hexmap_hex hex = {random_between(seed, -REACH, REACH), random_between(seed, -REACH, REACH)};
    hexmap_cell *cell = &model->cells[hex.r + REACH][hex.q + REACH];
    bool has_terrain = random_chance(seed, 80);
    write_open(text, '{');
    write_key(text, "hex");
    write_hex(text, hex, coords);
    if (has_terrain) {
        cell->terrain = (uint16_t)random_between(seed, 0, 2);
        write_key(text, "terrain");
        write_string(text, names[cell->terrain]);
    }
    bool has_elevation = random_chance(seed, 50);
    if (has_elevation) {
        cell->elevation = (int16_t)random_between(seed, -9, 9);
        write_key(text, "elevation");
        write_integer(text, cell->elevation);
    }
    write_close(text, '}');
    if (cell->terrain != HEXMAP_NONE)
        return true;
    bool raises_nothing = has_elevation && cell->elevation != 0;
    cell->elevation = 0;
    return has_terrain && !raises_nothing;
}

static bool write_patch(writer *text, board *model, uint64_t *seed)
{
    hexmap_coords coords = (hexmap_coords)random_between(seed, 0, HEXMAP_COORDS_COUNT - 1);
    bool valid = true;
    write_format(text, "{\"coords\":\"%s\",\"cells\":[", hexmap_coords_name(coords));
    for (int32_t count = random_between(seed, 0, 4); count > 0; count--)
        valid &= change_cell(text, coords, model, seed);
    write_close(text, ']');
    write_close(text, '}');
    writer_finish(text);
    return valid;
}

static void expect_board(const hexmap_map *map, const board *model)
{
    for (int32_t r = 0; r < SIDE; r++) {
        for (int32_t q = 0; q < SIDE; q++) {
            hexmap_cell cell = hexmap_map_cell(map, (hexmap_hex){q - REACH, r - REACH});
            EXPECT(memcmp(&cell, &model->cells[r][q], sizeof cell) == 0, "cell %d,%d", q, r);
        }
    }
}

/* The echo is applied to a copy with no history, as a restart or a replica would. */
static void expect_echo_agrees(const hexmap_map *before, const writer *echo,
                               const hexmap_map *after)
{
    problem error;
    hexmap_map *copy = reload(before, false);
    EXPECT(copy, "the export changed on reloading");
    hexmap_map *replayed = patch_with_text(copy, echo->data, echo->length, NULL, &error);
    EXPECT(replayed && exports_match(replayed, after), "the echo gave another map");
    hexmap_map_release(replayed);
    hexmap_map_release(copy);
}

START_TEST(patches_match_a_plain_array)
{
    uint64_t seed = (uint64_t)_i;
    problem error;
    char start[128];
    snprintf(
        start, sizeof start,
        "{\"format\":\"hexmap/1\",\"coords\":\"%s\",\"terrains\":{\"a\":{},\"b\":{}},\"cells\":[]}",
        hexmap_coords_name((hexmap_coords)_i));
    hexmap_map *map = load_text(start, strlen(start), NULL, &error);
    board model = {0};
    for (int step = 0; step < 60; step++) {
        writer text = {0};
        writer echo = {0};
        board changed = model;
        bool valid = write_patch(&text, &changed, &seed);
        hexmap_map *patched = patch_with_text(map, text.data, text.length, &echo, &error);
        EXPECT(valid == (patched != NULL), "%.*s", (int)text.length, text.data);
        expect_board(map, &model);
        if (patched) {
            expect_echo_agrees(map, &echo, patched);
            hexmap_map_release(map);
            map = patched;
            model = changed;
        }
        writer_free(&text);
        writer_free(&echo);
    }
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_export_loses_nothing_and_is_a_fixed_point, 0, COUNT_OF(recipes));
    tcase_add_test(tests, an_export_does_not_depend_on_history);
    tcase_add_loop_test(tests, patches_match_a_plain_array, 0, HEXMAP_COORDS_COUNT);
}
