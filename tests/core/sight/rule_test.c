/* Worked examples of the rule, and what happens at the limits. */
#include "reference.h"
#include "support/fixture.h"

enum {
    GRASS = 1,
    ROCK,
    WOOD
};

typedef struct change {
    hexmap_hex hex;
    hexmap_cell cell;
} change;

static hexmap_draft *start_map(bool void_clear)
{
    const hexmap_terrain terrains[] = {{.label = {.name = "grass"}, .cost = 1},
                                       {.label = {.name = "rock"}, .cost = 1, .opaque = true},
                                       {.label = {.name = "wood"}, .cost = 1, .height = 2}};
    const hexmap_barrier wall = {.label = {.name = "wall"}, .cost = 1, .opaque = true};
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    settings.void_clear = void_clear;
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    for (size_t i = 0; i < COUNT_OF(terrains); i++)
        ASSERT_OK(hexmap_draft_set_terrain(draft, &terrains[i], NULL));
    ASSERT_OK(hexmap_draft_set_barrier(draft, &wall, NULL));
    return draft;
}

static hexmap_draft *start_meadow(int32_t radius)
{
    hexmap_draft *draft = start_map(false);
    ASSERT_OK(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = radius}, GRASS));
    return draft;
}

static void finish_map(hexmap_draft *draft, const change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ASSERT_OK(hexmap_draft_set_cell(draft, changes[i].hex, changes[i].cell));
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
}

/* Also checks that a view of that radius agrees. */
static hexmap_shot shoot(hexmap_hex from, hexmap_hex to, const hexmap_sight *sight, int32_t radius)
{
    hexmap_shot shot;
    ASSERT_OK(hexmap_line_of_fire(map, from, to, sight, scratch, &shot));
    hexmap_viewers viewers = hexmap_viewers_at(&from, 1, radius);
    hexmap_seen seen;
    ASSERT_OK(hexmap_view(map, &viewers, sight, scratch, &seen));
    int listings = 0;
    for (size_t i = 0; i < seen.count; i++)
        listings += hexmap_equal(seen.hexes[i], to);
    ck_assert_int_eq(listings, shot.clear);
    return shot;
}

static const hexmap_hex ORIGIN = {0, 0};

/* Each is a shot from the origin of a meadow. */
static const struct {
    change changes[2];
    size_t change_count;
    hexmap_hex to;
    bool strict;
    const char *cause;
    hexmap_hex obstacle;
} examples[] = {
    /* A line along an edge slips past a rock on one side, unless it is strict. */
    {{{{1, 0}, {ROCK, 0}}}, 1, {1, 1}, false, NULL, {0, 0}},
    {{{{1, 0}, {ROCK, 0}}}, 1, {1, 1}, true, "opaque", {1, 0}},
    /* It cannot weave between a rock on its left and a later one on its right. */
    {{{{1, 0}, {ROCK, 0}}, {{1, 2}, {ROCK, 0}}}, 2, {2, 2}, false, "opaque", {1, 0}},
    /* Cutting the corner of a rock counts. */
    {{{{2, 0}, {ROCK, 0}}}, 1, {3, 1}, false, "opaque", {2, 0}},
    /* A hole in the map closes the other side. */
    {{{{0, 1}, {HEXMAP_NONE, 0}}, {{1, 0}, {ROCK, 0}}}, 2, {1, 1}, false, "opaque", {1, 0}},
    {{{{1, 0}, {HEXMAP_NONE, 0}}}, 1, {2, 0}, false, "void", {1, 0}},
    /* From a hill the line clears a near wood, but has come down by a far one. */
    {{{{0, 0}, {GRASS, 2}}, {{1, 0}, {WOOD, 0}}}, 2, {4, 0}, false, NULL, {0, 0}},
    {{{{0, 0}, {GRASS, 2}}, {{3, 0}, {WOOD, 0}}}, 2, {4, 0}, false, "height", {3, 0}},
    /* A hill shows above a wood that hides all the level ground behind it. */
    {{{{1, 0}, {WOOD, 0}}, {{3, 0}, {GRASS, 4}}}, 2, {3, 0}, false, NULL, {0, 0}},
    /* A line that just touches the treetops is blocked. */
    {{{{0, 0}, {GRASS, 2}}, {{2, 0}, {WOOD, 0}}}, 2, {4, 0}, false, "height", {2, 0}},
    /* The ends never block. */
    {{{{0, 0}, {ROCK, 0}}, {{3, 0}, {ROCK, 0}}}, 2, {3, 0}, true, NULL, {0, 0}},
    {{{{0, 0}, {ROCK, 0}}}, 1, {0, 0}, true, NULL, {0, 0}}};

START_TEST(worked_example)
{
    finish_map(start_meadow(5), examples[_i].changes, examples[_i].change_count);
    hexmap_sight sight = hexmap_sight_defaults(map);
    sight.strict = examples[_i].strict;
    hexmap_shot shot = shoot(ORIGIN, examples[_i].to, &sight, 5);
    ck_assert_int_eq(shot.clear, !examples[_i].cause);
    ck_assert_pstr_eq(hexmap_cause_name(shot.blocked_by.cause), examples[_i].cause);
    ck_assert(hexmap_equal(shot.blocked_by.hex, examples[_i].obstacle));
    ck_assert_int_eq(shot.range, hexmap_range(ORIGIN, examples[_i].to));
}
END_TEST

START_TEST(a_wall_blocks_neighbours_at_any_height)
{
    hexmap_draft *draft = start_meadow(2);
    /* A large map has no plane of walls. One that is reserved shrinks when it is finished. */
    if (_i > 0)
        ASSERT_OK(hexmap_draft_reserve(draft, (hexmap_box){HEXMAP_AXIAL, -2, -2, 2900, 2900}));
    ASSERT_OK(hexmap_draft_set_edge(draft, ORIGIN, 0, 1));
    const change corners[] = {
        {{2897, 0}, {GRASS, 0}}, {{0, 2897}, {GRASS, 0}}, {{2897, 2897}, {GRASS, 0}}};
    finish_map(draft, corners, _i == 2 ? COUNT_OF(corners) : 0);
    hexmap_sight sight = {.eye = HEXMAP_HEIGHT_MAX, .target = HEXMAP_HEIGHT_MAX};
    hexmap_shot shot = shoot((hexmap_hex){1, 0}, ORIGIN, &sight, 1);
    ck_assert_str_eq(hexmap_cause_name(shot.blocked_by.cause), "barrier");
    ck_assert(hexmap_equal(shot.blocked_by.hex, ORIGIN));
    ck_assert(hexmap_equal(shot.blocked_by.before, (hexmap_hex){1, 0}));
    ck_assert_int_eq(shot.bearing.hextor, 3);
}
END_TEST

START_TEST(aim_runs_from_eye_to_target)
{
    finish_map(start_meadow(2), &(change){{-2, 0}, {GRASS, 3}}, 1);
    hexmap_layout layout = hexmap_layout_squashed(HEXMAP_POINTY, 1, 1, 0.5);
    layout.level = 1;
    hexmap_sight sight = {.eye = 2, .target = 1};
    hexmap_angles aim = hexmap_aim(map, ORIGIN, (hexmap_hex){-2, 0}, &sight, &layout);
    ck_assert_int_eq(aim.yaw, HEXMAP_TURN / 2);
    ck_assert_int_eq(aim.pitch, HEXMAP_TURN / 8);
}
END_TEST

/* The line climbs nearly as far as one can, and passes half a level over a ridge, or touches it. */
START_TEST(the_steepest_lines_are_exact)
{
    int32_t range = _i / 2 == 0 ? 64 : 1999998;
    bool touches = _i % 2;
    hexmap_hex from = {-range / 2, 0};
    hexmap_hex to = {range / 2, -2};
    const change changes[] = {
        {from, {GRASS, INT16_MIN}}, {{0, -1}, {GRASS, INT16_MAX - 1}}, {to, {GRASS, INT16_MAX}}};
    finish_map(start_map(true), changes, COUNT_OF(changes));
    hexmap_sight sight = {.eye = 0, .target = HEXMAP_HEIGHT_MAX - 1 - touches};
    ck_assert_int_eq(shoot(from, to, &sight, range).clear, !touches);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    finish_map(start_meadow(2), NULL, 0);
    const hexmap_hex hexes[] = {{0, 0}, {2, 2}};
    hexmap_viewers one = hexmap_viewers_at(hexes, 1, 3);
    hexmap_shot shot;
    hexmap_seen seen;
    const hexmap_sight bad_sights[] = {{.eye = 0, .target = 0},
                                       {.eye = -1, .target = 2},
                                       {.eye = 1, .target = HEXMAP_HEIGHT_MAX + 1}};
    for (const hexmap_sight *bad = bad_sights; bad < bad_sights + COUNT_OF(bad_sights); bad++) {
        ck_assert_int_eq(hexmap_line_of_fire(map, ORIGIN, ORIGIN, bad, scratch, &shot),
                         HEXMAP_BAD_VALUE);
        ck_assert_int_eq(hexmap_view(map, &one, bad, scratch, &seen), HEXMAP_BAD_VALUE);
    }
    hexmap_sight sight = hexmap_sight_defaults(map);
    const hexmap_viewers bad_viewers[] = {
        {.hexes = hexes, .count = 1, .radius = -1, .arc = 360},
        {.hexes = hexes, .count = 1, .radius = 1, .facing = 6, .arc = 60},
        {.hexes = hexes, .count = 1, .radius = 1, .arc = 90}};
    for (size_t i = 0; i < COUNT_OF(bad_viewers); i++)
        ck_assert_int_eq(hexmap_view(map, &bad_viewers[i], &sight, scratch, &seen),
                         HEXMAP_BAD_VALUE);

    hexmap_viewers two = hexmap_viewers_at(hexes, 2, 3);
    ck_assert_int_eq(hexmap_view(map, &two, &sight, scratch, &seen), HEXMAP_OFF_MAP);
    ck_assert_int_eq(hexmap_line_of_fire(map, ORIGIN, hexes[1], &sight, scratch, &shot),
                     HEXMAP_OFF_MAP);
    hexmap_viewers nobody = hexmap_viewers_at(NULL, 0, 3);
    ASSERT_OK(hexmap_view(map, &nobody, &sight, scratch, &seen));
    ck_assert_uint_eq(seen.count, 0);
}
END_TEST

static bool stop_at_once(void *context)
{
    (void)context;
    return true;
}

START_TEST(an_interrupted_view_leaves_no_trace)
{
    finish_map(start_meadow(70), NULL, 0);
    const hexmap_hex team[] = {{0, 0}, {1, 0}};
    const hexmap_hex smoke = {0, 1};
    const hexmap_hex far_smoke = {500, 500};
    hexmap_viewers viewers = hexmap_viewers_at(team, 2, _i == 0 ? 60 : 100);
    hexmap_sight sight = {.eye = 1, .target = 1, .opaque = &smoke, .opaque_count = _i < 2};
    hexmap_seen seen;
    hexmap_scratch_set_interrupt(scratch, stop_at_once, NULL);
    ck_assert_int_eq(hexmap_view(map, &viewers, &sight, scratch, &seen), HEXMAP_INTERRUPTED);

    hexmap_scratch_set_interrupt(scratch, NULL, NULL);
    sight.opaque = &far_smoke;
    viewers.radius = 100;
    ASSERT_OK(hexmap_view(map, &viewers, &sight, scratch, &seen));
    ck_assert_uint_eq(seen.count, hexmap_map_hex_count(map));
}
END_TEST

START_TEST(a_long_line_can_be_interrupted)
{
    const change ends[] = {{{0, 0}, {GRASS, 0}}, {{10000, 0}, {GRASS, 0}}};
    finish_map(start_map(true), ends, COUNT_OF(ends));
    hexmap_sight sight = hexmap_sight_defaults(map);
    hexmap_shot shot;
    hexmap_scratch_set_interrupt(scratch, stop_at_once, NULL);
    ck_assert_int_eq(hexmap_line_of_fire(map, ORIGIN, ends[1].hex, &sight, scratch, &shot),
                     HEXMAP_INTERRUPTED);
}
END_TEST

void add_tests(TCase *tests)
{
    add_memory_tests(tests);
    add_property_tests(tests);
    add_wrap_tests(tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, worked_example, 0, COUNT_OF(examples));
    tcase_add_loop_test(tests, a_wall_blocks_neighbours_at_any_height, 0, 3);
    tcase_add_test(tests, aim_runs_from_eye_to_target);
    tcase_add_loop_test(tests, the_steepest_lines_are_exact, 0, 4);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_loop_test(tests, an_interrupted_view_leaves_no_trace, 0, 3);
    tcase_add_test(tests, a_long_line_can_be_interrupted);
}
