/* The generator and the demo island. */
#include "generate/generate.h"
#include "json/write.h"

#include <zlib.h>

#include "support/suite.h"

static hexmap_map *generated(generate_options options)
{
    hexmap_map *map = NULL;
    ASSERT_OK(generate_map(&options, &map));
    return map;
}

static generate_options rectangle(int32_t width, int32_t height, uint64_t seed)
{
    generate_options options = generate_defaults();
    options.shape.width = width;
    options.shape.height = height;
    options.seed = seed;
    return options;
}

/* Of everything but the way that documents are laid out. Releases the map. */
static unsigned long fingerprint(hexmap_map *map)
{
    writer text = {0};
    hexmap_box box = hexmap_map_box(map, HEXMAP_ODD_R);
    for (int32_t i = 0; i < box.columns * box.rows; i++) {
        hexmap_hex hex = hexmap_hex_at(i % box.columns, i / box.columns, HEXMAP_ODD_R);
        write_integer(&text, hexmap_map_cell(map, hex).terrain);
        write_integer(&text, hexmap_map_cell(map, hex).elevation);
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            write_integer(&text, hexmap_map_edge(map, hex, hextor));
    }
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        write_string(&text, road->label.name);
        write_hexes(&text, road->hexes, road->hex_count, HEXMAP_AXIAL);
    }
    unsigned long sum = crc32_z(0, (const unsigned char *)text.data, text.length);
    writer_free(&text);
    hexmap_map_release(map);
    return sum;
}

static size_t count_terrain(const hexmap_map *map, const char *name)
{
    hexmap_id wanted = hexmap_map_find(map, HEXMAP_TERRAINS, name);
    hexmap_box box = hexmap_map_box(map, HEXMAP_ODD_R);
    size_t count = 0;
    for (int32_t i = 0; i < box.columns * box.rows; i++) {
        hexmap_hex hex =
            hexmap_hex_at(box.column + i % box.columns, box.row + i / box.columns, box.coords);
        count += hexmap_map_cell(map, hex).terrain == wanted;
    }
    return count;
}

static void check_every_terrain_is_used(const hexmap_map *map)
{
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        const char *name = hexmap_map_terrain(map, id)->label.name;
        ck_assert_msg(count_terrain(map, name) > 0, "no %s", name);
    }
}

/* Each goes from neighbour to neighbour at a road's price, so no wall or river cuts it. */
static void check_roads(const hexmap_map *map)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    size_t bridges = 0;
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        for (size_t i = 1; i < road->hex_count; i++)
            EXPECT(hexmap_range(road->hexes[i - 1], road->hexes[i]) == 1, "%s jumps",
                   road->label.name);
        hexmap_check_path_request request = hexmap_check_path_defaults();
        request.hexes = road->hexes;
        request.hex_count = road->hex_count;
        hexmap_check_path_result result;
        ASSERT_OK(hexmap_check_path(map, &request, scratch, &result));
        EXPECT(result.valid && (size_t)result.cost == road->hex_count - 1, "%s is cut",
               road->label.name);
        bridges += road->bridge;
    }
    ck_assert_uint_gt(bridges, 0);
    hexmap_scratch_free(scratch);
}

static bool can_travel(const hexmap_map *map, const char *profile, hexmap_hex from, hexmap_hex to)
{
    hexmap_path_request request = hexmap_path_defaults();
    request.from = from;
    request.to = &to;
    request.to_count = 1;
    request.mover.profile = hexmap_map_profile(map, hexmap_map_find(map, HEXMAP_PROFILES, profile));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_path_result result;
    ASSERT_OK(hexmap_path(map, &request, scratch, &result));
    hexmap_scratch_free(scratch);
    return result.found;
}

static hexmap_hex marker(const hexmap_map *map, const char *name)
{
    return hexmap_map_marker(map, hexmap_map_find(map, HEXMAP_MARKERS, name))->hex;
}

START_TEST(the_demo_is_fixed_and_complete)
{
    hexmap_map *map = generate_demo();
    ck_assert_uint_eq(hexmap_map_hex_count(map), 48 * 36);
    check_every_terrain_is_used(map);
    check_roads(map);
    ck_assert_uint_eq(fingerprint(map), 134548201);
}
END_TEST

START_TEST(the_demos_places_can_be_reached)
{
    hexmap_map *map = generate_demo();
    hexmap_hex harbour = marker(map, "Harbour");
    const char *towns[] = {"Castle", "Westmead", "Northwick", "Eastcove"};
    for (size_t i = 0; i < COUNT_OF(towns); i++)
        ck_assert(can_travel(map, "cavalry", harbour, marker(map, towns[i])));
    ck_assert(can_travel(map, "default", harbour, marker(map, "Lookout")));
    ck_assert(!can_travel(map, "cavalry", harbour, marker(map, "Lookout")));
    ck_assert(!can_travel(map, "default", harbour, marker(map, "Lighthouse")));
    hexmap_hex lake = hexmap_hex_at(27, 11, HEXMAP_ODD_R);
    ck_assert(can_travel(map, "boat", marker(map, "Anchorage"), lake));
    hexmap_map_release(map);
}
END_TEST

START_TEST(the_demos_companions_hide_and_wrap)
{
    hexmap_map *team = demo_companions[0].make(), *globe = demo_companions[1].make();
    hexmap_id fog = hexmap_map_find(team, HEXMAP_TERRAINS, hexmap_map_settings(team)->hidden);
    ck_assert_uint_eq(hexmap_map_cell(team, hexmap_hex_at(8, 22, HEXMAP_ODD_R)).terrain, fog);
    ck_assert_uint_ne(hexmap_map_cell(team, hexmap_hex_at(22, 19, HEXMAP_ODD_R)).terrain, fog);
    ck_assert(hexmap_map_wraps(globe));
    hexmap_map_release(team);
    hexmap_map_release(globe);
}
END_TEST

START_TEST(a_seed_gives_one_map_on_every_machine)
{
    ck_assert_uint_eq(fingerprint(generated(rectangle(128, 96, 1))), 2219130240);
    ck_assert_uint_ne(fingerprint(generated(rectangle(128, 96, 2))), 2219130240);
}
END_TEST

START_TEST(a_large_map_has_every_feature)
{
    hexmap_map *map = generated(rectangle(200, 160, (uint64_t)_i));
    check_every_terrain_is_used(map);
    check_roads(map);
    ck_assert_uint_gt(hexmap_map_edge_count(map), 0);
    hexmap_map_release(map);
}
END_TEST

START_TEST(the_sea_takes_its_share)
{
    generate_options options = rectangle(100, 100, 5);
    options.water = 25 * _i;
    options.island = _i % 2;
    hexmap_map *map = generated(options);
    double percent = (double)(count_terrain(map, "sea") + count_terrain(map, "shallows")) / 100;
    ck_assert_double_eq_tol(percent, options.water, _i % 4 == 0 ? 0.001 : 4);
    hexmap_map_release(map);
}
END_TEST

START_TEST(every_shape_comes_in_every_system)
{
    static const struct {
        hexmap_shape shape;
        size_t count;
    } shapes[] = {{{HEXMAP_RECTANGLE, .width = 1, .height = 1}, 1},
                  {{HEXMAP_RECTANGLE, .width = 300, .height = 1}, 300},
                  {{HEXMAP_RECTANGLE, .width = 17, .height = 33}, 561},
                  {{HEXMAP_HEXAGON, .radius = 0}, 1},
                  {{HEXMAP_HEXAGON, .radius = 20}, 1261},
                  {{HEXMAP_CIRCLE, .radius = 10}, 367}};
    generate_options options = generate_defaults();
    options.settings = hexmap_settings_defaults((hexmap_coords)_i);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        options.shape = shapes[i].shape;
        hexmap_map *map = generated(options);
        ck_assert_uint_eq(hexmap_map_hex_count(map), shapes[i].count);
        ck_assert(hexmap_map_contains(map, (hexmap_hex){0, 0}));
        hexmap_map_release(map);
    }
}
END_TEST

START_TEST(bad_options_are_refused)
{
    hexmap_map *map = NULL;
    generate_options options = rectangle(4097, 4096, 1);
    ck_assert_int_eq(generate_map(&options, &map), HEXMAP_TOO_LARGE);
    options.shape = (hexmap_shape){HEXMAP_HEXAGON, .radius = 2048};
    ck_assert_int_eq(generate_map(&options, &map), HEXMAP_TOO_LARGE);
    options = rectangle(0, 5, 1);
    ck_assert_int_eq(generate_map(&options, &map), HEXMAP_BAD_VALUE);
    options = rectangle(5, 5, 1);
    options.water = 101;
    ck_assert_int_eq(generate_map(&options, &map), HEXMAP_BAD_VALUE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_demo_is_fixed_and_complete);
    tcase_add_test(tests, the_demos_places_can_be_reached);
    tcase_add_test(tests, the_demos_companions_hide_and_wrap);
    tcase_add_test(tests, a_seed_gives_one_map_on_every_machine);
    tcase_add_loop_test(tests, a_large_map_has_every_feature, 0, 3);
    tcase_add_loop_test(tests, the_sea_takes_its_share, 0, 5);
    tcase_add_loop_test(tests, every_shape_comes_in_every_system, 0, HEXMAP_COORDS_COUNT);
    tcase_add_test(tests, bad_options_are_refused);
}
