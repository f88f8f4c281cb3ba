/* The work and memory of the search over states. agreement_test.c checks its answers. */
#include "question.h"
#include "support/suite.h"

enum {
    RADIUS = 150,
    SMALL_BYTES = 256 << 10 /* a twentieth of what this map's states would take */
};

static hexmap_scratch *scratch;
static hexmap_map *map;
static hexmap_profile tank;
static const hexmap_hex far_goal = {RADIUS, 0};

static void set_up(void)
{
    scratch = hexmap_scratch_new();
    map = finish_draft(open_ground(RADIUS));
    tank = hexmap_profile_defaults();
    tank.has_rotate_cost = true;
    tank.rotate_cost = 1;
}

static void tear_down(void)
{
    hexmap_map_release(map);
    hexmap_scratch_free(scratch);
}

static hexmap_mover tank_with_little_memory(void)
{
    return (hexmap_mover){.profile = &tank, .has_facing = true, .max_state_bytes = SMALL_BYTES};
}

static bool always(void *context)
{
    (void)context;
    return true;
}

START_TEST(a_wide_reach_stops_at_each_limit)
{
    hexmap_reach_request request = hexmap_reach_defaults();
    request.mover = tank_with_little_memory();
    hexmap_reach_result result;
    ck_assert_int_eq(hexmap_reach(map, &request, scratch, &result), HEXMAP_NO_MEMORY);
    request.max_hexes = 100;
    ck_assert_int_eq(hexmap_reach(map, &request, scratch, &result), HEXMAP_TOO_LARGE);
    request.budget = 1;
    ck_assert_int_eq(hexmap_reach(map, &request, scratch, &result), HEXMAP_OK);
    ck_assert_uint_eq(result.count, 4);

    request = hexmap_reach_defaults();
    request.mover = (hexmap_mover){.profile = &tank, .has_facing = true};
    hexmap_scratch_set_interrupt(scratch, always, NULL);
    ck_assert_int_eq(hexmap_reach(map, &request, scratch, &result), HEXMAP_INTERRUPTED);
}
END_TEST

START_TEST(an_occupied_or_enclosed_goal_does_not_flood_the_map)
{
    hexmap_hex blocked[HEXMAP_HEXTORS];
    bool is_enclosed = _i;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        blocked[hextor] = is_enclosed ? hexmap_neighbor(far_goal, hextor) : far_goal;
    hexmap_path_request request = path_between((hexmap_hex){0, 0}, &far_goal);
    request.mover = tank_with_little_memory();
    request.mover.blocked = blocked;
    request.mover.blocked_count = HEXMAP_HEXTORS;
    request.closest = true;
    hexmap_path_result result;
    ck_assert_int_eq(hexmap_path(map, &request, scratch, &result), HEXMAP_OK);
    ck_assert(!result.found);
    ck_assert_int_eq(result.cost, RADIUS - (is_enclosed ? 2 : 1));
}
END_TEST

/* The wait takes the one point that is left, and so does not go past the budget. */
START_TEST(a_stopped_unit_may_wait_and_rotate_for_free_within_its_points)
{
    const hexmap_hex zone = {1, 0};
    tank.rotate_cost = 0;
    hexmap_path_request request = path_between((hexmap_hex){0, 0}, &zone);
    request.mover = (hexmap_mover){.profile = &tank,
                                   .has_facing = true,
                                   .per_turn = 2,
                                   .left = 2,
                                   .must_stop = &zone,
                                   .must_stop_count = 1};
    request.budget = 2;
    request.end_facings = 1 << 3;
    hexmap_path_result result;
    ck_assert_int_eq(hexmap_path(map, &request, scratch, &result), HEXMAP_OK);
    ck_assert(result.found);
    ck_assert_int_eq(result.cost, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_wide_reach_stops_at_each_limit);
    tcase_add_loop_test(tests, an_occupied_or_enclosed_goal_does_not_flood_the_map, 0, 2);
    tcase_add_test(tests, a_stopped_unit_may_wait_and_rotate_for_free_within_its_points);
}
