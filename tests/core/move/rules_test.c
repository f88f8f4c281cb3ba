/* Single cases of the movement rules, with the answers written out. */
#include "question.h"
#include "support/fixture.h"
#include "support/random.h"
#include "support/suite.h"

static hexmap_path_result find(hexmap_hex from, hexmap_hex to, hexmap_mover mover)
{
    hexmap_path_request request = path_between(from, &to);
    request.mover = mover;
    hexmap_path_result result;
    EXPECT(hexmap_path(map, &request, scratch, &result) == HEXMAP_OK, "path failed");
    return result;
}

static void add_road(hexmap_draft *draft, hexmap_hex from, hexmap_hex to, bool bridge)
{
    const hexmap_hex hexes[] = {from, to};
    hexmap_road road = {{.name = "road"}, hexes, 2, .cost = 1, .bridge = bridge};
    ASSERT_OK(hexmap_draft_set_road(draft, &road));
}

START_TEST(a_straight_run_has_no_elbow)
{
    map = finish_draft(open_ground(5));
    const hexmap_hex expected[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}};
    hexmap_path_result path = find(HEX(0, 0), HEX(4, 0), (hexmap_mover){0});
    ck_assert_int_eq(path.cost, 4);
    ck_assert_uint_eq(path.count, COUNT_OF(expected));
    ck_assert_mem_eq(path.hexes, expected, sizeof expected);
}
END_TEST

START_TEST(paths_on_open_ground_stay_beside_the_line)
{
    map = finish_draft(open_ground(60));
    uint64_t state = 1;
    if (_i == 1)
        ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    for (int trial = 0; trial < 200; trial++) {
        hexmap_hex to = random_map_hex(&state, map);
        hexmap_path_request request = path_between(random_map_hex(&state, map), &to);
        request.within = trial % 4;
        hexmap_path_result path;
        ASSERT_OK(hexmap_path(map, &request, scratch, &path));
        hexmap_hex line[121];
        hexmap_line_fill(request.from, to, line);
        int32_t steps = hexmap_range(request.from, to) - request.within;
        ck_assert_int_eq(path.cost, steps > 0 ? steps : 0);
        for (size_t i = 0; i < path.count; i++)
            EXPECT(hexmap_range(path.hexes[i], line[i]) <= 1, "trial %d strays", trial);
    }
}
END_TEST

START_TEST(zones_of_control_are_skirted_and_friends_are_crossed)
{
    map = finish_draft(open_ground(5));
    const hexmap_hex between = {1, 0};
    hexmap_mover zone = {.must_stop = &between, .must_stop_count = 1};
    hexmap_mover friend = {.no_stop = &between, .no_stop_count = 1};
    ck_assert_int_eq(find(HEX(0, 0), HEX(2, 0), zone).cost, 3);
    ck_assert_int_eq(find(HEX(0, 0), between, zone).cost, 1);
    ck_assert_int_eq(find(HEX(0, 0), HEX(2, 0), friend).cost, 2);
    ck_assert(!find(HEX(0, 0), between, friend).found);
    ck_assert_int_eq(find(between, HEX(2, 0), zone).cost, 1);
}
END_TEST

START_TEST(a_wall_closes_a_road_but_not_a_bridge)
{
    hexmap_draft *draft = open_ground(5);
    ASSERT_OK(hexmap_draft_set_edge(draft, HEX(0, 0), 0, GROUND_WALL));
    add_road(draft, HEX(0, 0), HEX(1, 0), _i == 1);
    map = finish_draft(draft);
    ck_assert_int_eq(find(HEX(0, 0), HEX(1, 0), (hexmap_mover){0}).cost, _i == 1 ? 1 : 2);
}
END_TEST

START_TEST(a_tunnel_is_taken_though_it_starts_the_wrong_way)
{
    hexmap_draft *draft = open_ground(5);
    add_road(draft, HEX(-1, 0), HEX(5, 0), false);
    map = finish_draft(draft);
    ck_assert_int_eq(find(HEX(0, 0), HEX(4, 0), (hexmap_mover){0}).cost, 3);
}
END_TEST

/* Enough searches that the scratch's labels run out of room and start again. */
START_TEST(the_greatest_costs_add_up_exactly)
{
    hexmap_draft *draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_cell(draft, HEX(2000, 0), (hexmap_cell){GROUND_GRASS, 0}));
    ASSERT_OK(hexmap_draft_set_cell(draft, HEX(0, 500), (hexmap_cell){GROUND_GRASS, 0}));
    for (int32_t q = 0; q <= 20; q++) {
        hexmap_cell cell = {GROUND_GRASS, q % 2 ? INT16_MAX : INT16_MIN};
        ASSERT_OK(hexmap_draft_set_cell(draft, HEX(q, 100), cell));
    }
    map = finish_draft(draft);
    const hexmap_override dear = {"grass", HEXMAP_COST_MAX};
    hexmap_profile profile = hexmap_profile_defaults();
    profile.costs = &dear;
    profile.cost_count = 1;
    profile.climb = HEXMAP_COST_MAX;
    for (int i = 0; i < 8000; i++)
        EXPECT(find(HEX(0, 100), HEX(20, 100), (hexmap_mover){.profile = &profile}).cost ==
                   (20 + 10 * 65535LL) * HEXMAP_COST_MAX,
               "search %d is wrong", i);
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    map = finish_draft(open_ground(3));
    const hexmap_hex to = {3, 0};
    const hexmap_hex outside = {4, 0};
    const hexmap_override unknown = {"lava", 1};
    hexmap_profile profiles[] = {hexmap_profile_defaults(), hexmap_profile_defaults()};
    profiles[0].climb = -1;
    profiles[1].costs = &unknown;
    profiles[1].cost_count = 1;

    const hexmap_status expected[] = {HEXMAP_OFF_MAP,   HEXMAP_OFF_MAP,   HEXMAP_BAD_VALUE,
                                      HEXMAP_BAD_VALUE, HEXMAP_BAD_VALUE, HEXMAP_UNKNOWN_NAME,
                                      HEXMAP_TOO_LARGE};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        question ask = {.path =
                            path_between(i == 0 ? outside : HEX(0, 0), i == 1 ? &outside : &to)};
        ask.path.budget = i == 2 ? -1 : 10;
        ask.path.within = i == 3 ? -1 : 0;
        ask.path.mover.profile = i == 4 || i == 5 ? &profiles[i - 4] : NULL;
        ask.path.max_hexes = 3;
        hexmap_flow_request flow = question_flow(&ask);
        hexmap_reach_request reach = question_reach(&ask);
        ck_assert_int_eq(hexmap_path(map, &ask.path, scratch, &(hexmap_path_result){0}),
                         expected[i]);
        ck_assert_int_eq(hexmap_flow(map, &flow, scratch, &(hexmap_flow_result){0}), expected[i]);
        if (i != 1 && i != 3)
            ck_assert_int_eq(hexmap_reach(map, &reach, scratch, &(hexmap_reach_result){0}),
                             expected[i]);
    }
    hexmap_check_path_request empty = hexmap_check_path_defaults();
    ck_assert_int_eq(hexmap_check_path(map, &empty, scratch, &(hexmap_check_path_result){0}),
                     HEXMAP_BAD_VALUE);
    ck_assert_str_eq(hexmap_reason_name(HEXMAP_REASON_MUST_STOP), "must_stop");
    ck_assert_ptr_null(hexmap_reason_name(HEXMAP_REASON_NONE));
}
END_TEST

static bool always_stop(void *context)
{
    (void)context;
    return true;
}

/* The interrupt always stops a search, so only one that visits few hexes can finish. */
START_TEST(a_goal_that_is_walled_in_needs_no_flood)
{
    map = finish_draft(open_ground(100));
    hexmap_scratch_set_interrupt(scratch, always_stop, NULL);
    hexmap_hex ring[HEXMAP_HEXTORS];
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        ring[hextor] = hexmap_neighbor(HEX(50, 0), hextor);
    hexmap_mover mover = {.blocked = ring, .blocked_count = HEXMAP_HEXTORS};
    ck_assert(!find(HEX(-50, 0), HEX(50, 0), mover).found);

    hexmap_reach_request everywhere = hexmap_reach_defaults();
    ck_assert_int_eq(hexmap_reach(map, &everywhere, scratch, &(hexmap_reach_result){0}),
                     HEXMAP_INTERRUPTED);
    hexmap_scratch_set_interrupt(scratch, NULL, NULL);
    ck_assert_int_eq(find(HEX(-50, 0), HEX(50, 0), (hexmap_mover){0}).cost, 100);
}
END_TEST

START_TEST(long_lists_of_extra_costs_are_interrupted_sooner)
{
    map = finish_draft(open_ground(10));
    hexmap_scratch_set_interrupt(scratch, always_stop, NULL);
    hexmap_reach_request request = hexmap_reach_defaults();
    ASSERT_OK(hexmap_reach(map, &request, scratch, &(hexmap_reach_result){0}));

    static hexmap_extra extra[1000];
    hexmap_hex hexes[] = {HEX(0, 0), HEX(1, 0)};
    for (size_t i = 0; i < COUNT_OF(extra); i++)
        extra[i] = (hexmap_extra){hexes, 2, true, hexes, 2, 0};
    request.mover.extra = extra;
    request.mover.extra_count = COUNT_OF(extra);
    ck_assert_int_eq(hexmap_reach(map, &request, scratch, &(hexmap_reach_result){0}),
                     HEXMAP_INTERRUPTED);
}
END_TEST

START_TEST(a_wide_range_is_not_listed)
{
    map = finish_draft(open_ground(100));
    hexmap_scratch_set_interrupt(scratch, always_stop, NULL);
    hexmap_hex to[40];
    for (int32_t i = 0; i < (int32_t)COUNT_OF(to); i++)
        to[i] = HEX(50 - i, i);
    question ask = {.path = path_between(HEX(-50, 0), to)};
    ask.path.to_count = _i == 0 ? 1 : COUNT_OF(to);
    ask.path.within = 95;
    hexmap_path_result path;
    ASSERT_OK(hexmap_path(map, &ask.path, scratch, &path));
    ck_assert_int_eq(path.cost, 5);

    ask.path.within = INT32_MAX;
    ask.path.max_hexes = 100;
    hexmap_flow_request flow = question_flow(&ask);
    ck_assert_int_eq(hexmap_flow(map, &flow, scratch, &(hexmap_flow_result){0}), HEXMAP_TOO_LARGE);
}
END_TEST

/* The road goes out from the centre and back, to every hex with an even q, and does so twice. */
START_TEST(a_hub_leads_to_each_of_its_spokes)
{
    enum {
        RADIUS = 20,
        SPOKES = (RADIUS + 1) * (2 * RADIUS + 1)
    };
    hexmap_draft *draft = open_ground(2 * RADIUS);
    static hexmap_hex tour[4 * SPOKES];
    for (int32_t i = 0; i < 2 * SPOKES; i++)
        tour[2 * i + 1] = HEX(i % (RADIUS + 1) * 2 - RADIUS, i % SPOKES / (RADIUS + 1) - RADIUS);
    hexmap_road road = {{.name = "dear"}, tour, COUNT_OF(tour), .cost = 3};
    ASSERT_OK(hexmap_draft_set_road(draft, &road));
    road = (hexmap_road){{.name = "cheap"}, tour, 2, .cost = 2, .one_way = true};
    ASSERT_OK(hexmap_draft_set_road(draft, &road));
    map = finish_draft(draft);

    for (int32_t i = 0; i < 2 * SPOKES; i++) {
        const hexmap_hex step[] = {{0, 0}, {tour[i / 2 * 2 + 1].q + i % 2, tour[i / 2 * 2 + 1].r}};
        hexmap_check_path_request request = {
            .hexes = step, .hex_count = 2, .budget = HEXMAP_NO_BUDGET};
        hexmap_check_path_result verdict;
        ASSERT_OK(hexmap_check_path(map, &request, scratch, &verdict));
        int32_t range = hexmap_range(step[0], step[1]);
        hexmap_cost expected = range <= 1 ? range : i % 2 ? 0 : i == 0 ? 2 : 3;
        EXPECT(verdict.cost == expected && verdict.valid == (expected > 0), "spoke %d", i);
    }
}
END_TEST

START_TEST(an_index_tells_two_continents_apart)
{
    hexmap_draft *draft = open_ground(60);
    for (int32_t r = -60; r <= 60; r++)
        ASSERT_OK(hexmap_draft_set_cell(draft, HEX(0, r), (hexmap_cell){GROUND_LAKE, 0}));
    map = finish_draft(draft);
    ck_assert(!find(HEX(-9, 0), HEX(9, 0), (hexmap_mover){0}).found);
    ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, hexmap_index_least_size(map), NULL, scratch));
    hexmap_scratch_set_interrupt(scratch, always_stop, NULL);
    ck_assert(!find(HEX(-9, 0), HEX(9, 0), (hexmap_mover){0}).found);
    ck_assert_int_eq(find(HEX(0, 0), HEX(9, 0), (hexmap_mover){0}).cost, 9);
    ck_assert_int_eq(find(HEX(0, 0), HEX(-9, 0), (hexmap_mover){0}).cost, 9);
}
END_TEST

START_TEST(flow_refuses_a_mover_with_an_unknown_field)
{
    hexmap_map *ground = finish_draft(open_ground(1));
    hexmap_scratch *fresh = hexmap_scratch_new();
    hexmap_flow_request request = hexmap_flow_defaults();
    request.mover.reserved[0] = 1;
    hexmap_flow_result flow;
    ck_assert_int_eq(hexmap_flow(ground, &request, fresh, &flow), HEXMAP_UNKNOWN_FIELD);
    hexmap_scratch_free(fresh);
    hexmap_map_release(ground);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, flow_refuses_a_mover_with_an_unknown_field);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_straight_run_has_no_elbow);
    tcase_add_loop_test(tests, paths_on_open_ground_stay_beside_the_line, 0, 2);
    tcase_add_test(tests, zones_of_control_are_skirted_and_friends_are_crossed);
    tcase_add_loop_test(tests, a_wall_closes_a_road_but_not_a_bridge, 0, 2);
    tcase_add_test(tests, a_tunnel_is_taken_though_it_starts_the_wrong_way);
    tcase_add_test(tests, the_greatest_costs_add_up_exactly);
    tcase_add_test(tests, bad_requests_are_refused);
    tcase_add_test(tests, a_goal_that_is_walled_in_needs_no_flood);
    tcase_add_test(tests, long_lists_of_extra_costs_are_interrupted_sooner);
    tcase_add_loop_test(tests, a_wide_range_is_not_listed, 0, 2);
    tcase_add_test(tests, a_hub_leads_to_each_of_its_spokes);
    tcase_add_test(tests, an_index_tells_two_continents_apart);
}
