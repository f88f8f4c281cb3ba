/* Reveals of random maps, which may have any grid system and the shortest of periods. */
#include "format/maps.h"
#include "support/random_map.h"
#include "support/suite.h"

typedef struct hex_list {
    hexmap_hex *items;
    size_t count;
} hex_list;

/* The source's hexes, and those that only the other map has. */
static hex_list hexes_of_both(const hexmap_map *source, const hexmap_map *other)
{
    const hexmap_layout *layout = &hexmap_map_settings(source)->layout;
    size_t most = hexmap_map_hex_count(source) + hexmap_map_hex_count(other);
    hex_list list = {.items = calloc(most, sizeof(hexmap_hex))};
    list.count = hexmap_map_hexes(source, layout, NULL, list.items, most);
    hexmap_hex *more = list.items + list.count;
    size_t count = hexmap_map_hexes(other, layout, NULL, more, most - list.count);
    for (size_t i = 0; i < count; i++)
        if (!hexmap_map_contains(source, more[i]))
            list.items[list.count++] = more[i];
    return list;
}

static hexmap_map *reveal_all(hexmap_map *copy, const hexmap_map *source, writer *echo)
{
    problem error;
    hex_list hexes = hexes_of_both(source, copy);
    fog_reveal reveal = {source, hexes.items, hexes.count};
    hexmap_map *revealed = reveal_with_text(copy, &reveal, "{}", echo, &error);
    EXPECT(revealed, "%s", error.detail);
    free(hexes.items);
    return revealed;
}

static bool is_listed(const hexmap_map *map, const hexmap_road *road, hexmap_hex from,
                      hexmap_hex to)
{
    hexmap_road_step steps[256];
    size_t count = hexmap_map_road_steps(map, from, steps, COUNT_OF(steps));
    ck_assert_uint_le(count, COUNT_OF(steps));
    const char *kind = road->kind ? road->kind : HEXMAP_DEFAULT_ROAD_KIND;
    for (const hexmap_road_step *step = steps; step < steps + count; step++)
        if (hexmap_equal(step->from, from) && hexmap_equal(step->to, to) &&
            step->cost == road->cost && step->one_way == road->one_way &&
            step->bridge == road->bridge && strcmp(step->kind, kind) == 0)
            return true;
    return false;
}

static const char *name_of(const hexmap_map *map, hexmap_kind kind, hexmap_id id)
{
    return id == HEXMAP_NONE ? "" : hexmap_map_label(map, kind, id)->name;
}

static void expect_all_of(const hexmap_map *map, const hexmap_map *in)
{
    hex_list hexes = hexes_of_both(map, map);
    for (const hexmap_hex *hex = hexes.items; hex < hexes.items + hexes.count; hex++) {
        hexmap_cell cell = hexmap_map_cell(map, *hex), other = hexmap_map_cell(in, *hex);
        bool is_same = cell.elevation == other.elevation &&
                       strcmp(name_of(map, HEXMAP_TERRAINS, cell.terrain),
                              name_of(in, HEXMAP_TERRAINS, other.terrain)) == 0;
        for (int side = 0; side < HEXMAP_HEXTORS; side++)
            is_same &= strcmp(name_of(map, HEXMAP_BARRIERS, hexmap_map_edge(map, *hex, side)),
                              name_of(in, HEXMAP_BARRIERS, hexmap_map_edge(in, *hex, side))) == 0;
        EXPECT(is_same, "the maps differ at %d, %d", hex->q, hex->r);
    }
    free(hexes.items);
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        for (const hexmap_hex *to = road->hexes + 1; to < road->hexes + road->hex_count; to++)
            EXPECT(hexmap_equal(to[-1], *to) || is_listed(in, road, to[-1], *to),
                   "a step of %s is missing", road->label.name);
    }
}

/* A twin has the same content under other ids, which must not show in the patch. */
START_TEST(revealing_everything_gives_the_source_whatever_its_ids)
{
    uint64_t state = (uint64_t)_i;
    problem error;
    hexmap_map *source = _i % 2 ? random_wrapped_map(&state, 8) : random_map(&state, 8);
    hexmap_map *copy = fog_blank(source, "fog", &error);
    ck_assert_uint_eq(hexmap_map_hex_count(copy), hexmap_map_hex_count(source));
    for (int turn = 0; turn < 6; turn++) {
        writer echo = {0}, twins_echo = {0};
        hexmap_map *twin = random_map_twin(&state, source);
        hexmap_map *revealed = reveal_all(copy, source, &echo);
        hexmap_map_release(reveal_all(copy, twin, &twins_echo));
        ck_assert_uint_eq(echo.length, twins_echo.length);
        ck_assert(echo.length == 0 || memcmp(echo.data, twins_echo.data, echo.length) == 0);
        expect_all_of(source, revealed);
        expect_all_of(revealed, source);

        hexmap_map *edited = random_map_edit(&state, source);
        hexmap_map *finished[] = {source, copy, twin};
        for (size_t i = 0; i < COUNT_OF(finished); i++)
            hexmap_map_release(finished[i]);
        source = edited;
        copy = revealed;
        writer_free(&echo);
        writer_free(&twins_echo);
    }
    hexmap_map_release(source);
    hexmap_map_release(copy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, revealing_everything_gives_the_source_whatever_its_ids, 0, 100);
}
