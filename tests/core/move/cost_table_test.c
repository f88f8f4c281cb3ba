/* Cost tables of every shape and under every rule, against a path for each cell. */
#include "core/move/random_rules.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE_MAX = 40
};

static hexmap_cost path_cost(const hexmap_map *map, const hexmap_cost_table_request *table,
                             size_t row, size_t column, hexmap_scratch *scratch)
{
    hexmap_path_request request = path_between(table->from[row], &table->to[column]);
    request.within = table->within;
    request.min_within = table->min_within;
    request.sight = table->sight;
    request.budget = table->budget;
    request.end_facings = table->end_facings;
    request.mover = table->mover;
    if (table->facings) {
        request.mover.has_facing = true;
        request.mover.facing = table->facings[row];
    }
    hexmap_path_result path;
    EXPECT(hexmap_path(map, &request, scratch, &path) == HEXMAP_OK, "the path failed");
    return path.found ? path.cost : HEXMAP_NO_PATH;
}

static void compare_with_paths(const hexmap_map *map, const hexmap_cost_table_request *request,
                               hexmap_scratch *scratch, int seed)
{
    hexmap_cost_table_result table;
    EXPECT(hexmap_cost_table(map, request, scratch, &table) == HEXMAP_OK, "seed %d failed", seed);
    EXPECT(table.count == request->from_count * request->to_count, "seed %d: the count", seed);
    hexmap_scratch *other = hexmap_scratch_new();
    for (size_t i = 0; i < table.count; i++) {
        hexmap_cost cost =
            path_cost(map, request, i / request->to_count, i % request->to_count, other);
        EXPECT(table.costs[i] == cost, "seed %d: cell %zu is %lld, not %lld", seed, i,
               (long long)table.costs[i], (long long)cost);
    }
    hexmap_scratch_free(other);
}

/* Units often stand on hexes of the lists, and are each other's goals. */
static size_t choose_hexes(uint64_t *state, const hexmap_map *map, const hexmap_mover *mover,
                           int32_t most, hexmap_hex *hexes)
{
    const hexmap_hex *lists[] = {mover->blocked, mover->no_stop, mover->must_stop};
    const size_t counts[] = {mover->blocked_count, mover->no_stop_count, mover->must_stop_count};
    size_t count = (size_t)random_between(state, 1, random_chance(state, 30) ? 2 : most);
    for (size_t i = 0; i < count; i++) {
        size_t list = random_next(state) % 8;
        hexes[i] = random_map_hex(state, map);
        if (list >= COUNT_OF(lists) || counts[list] == 0)
            continue;
        hexmap_hex listed = lists[list][random_next(state) % counts[list]];
        hexes[i] = hexmap_map_contains(map, listed) ? listed : hexes[i];
    }
    return count;
}

static void try_seed(int seed, int32_t size, bool wraps, hexmap_scratch *scratch)
{
    static full_question ask;
    uint64_t state = (uint64_t)seed;
    hexmap_map *map = full_map(&state, size, wraps);
    if (random_chance(&state, 50))
        build_indexes(&state, map, scratch);
    full_question_fill(&state, map, &ask);
    const hexmap_path_request *path = &ask.basic.path;
    hexmap_hex from[SIDE_MAX];
    hexmap_hex to[SIDE_MAX];
    int facings[SIDE_MAX];
    hexmap_cost_table_request request = {.from = from,
                                         .to = to,
                                         .within = path->within,
                                         .min_within = path->min_within,
                                         .sight = path->sight,
                                         .budget = path->budget,
                                         .end_facings = path->end_facings,
                                         .mover = path->mover,
                                         .max_cells = SIZE_MAX};
    if (random_chance(&state, 50)) {
        request.mover.per_turn = request.mover.left = 0;
        request.mover.overdraw = HEXMAP_OVERDRAW_NEVER;
    }
    hexmap_profile profile = hexmap_profile_resolve(map, path->mover.profile);
    bool is_slow = request.mover.per_turn > 0 || profile.has_rotate_cost || profile.footprint_count;
    request.from_count = choose_hexes(&state, map, &path->mover, is_slow ? 6 : SIDE_MAX, from);
    request.to_count = choose_hexes(&state, map, &path->mover, is_slow ? 12 : SIDE_MAX, to);
    for (size_t i = 0; i < request.from_count; i++)
        facings[i] = random_between(&state, 0, HEXMAP_HEXTORS - 1);
    request.facings = random_chance(&state, 50) ? facings : NULL;
    compare_with_paths(map, &request, scratch, seed);
    hexmap_map_release(map);
}

/* HEXMAP_TEST_SCALE multiplies the number of maps, for a longer run by hand. */
START_TEST(each_cell_is_the_cost_of_that_path)
{
    const char *scale = getenv("HEXMAP_TEST_SCALE");
    int seeds = 600 * (scale ? (int)strtol(scale, NULL, 10) : 1);
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (int seed = 0; seed < seeds; seed++)
        try_seed(seed, seed % 4 == 0 ? 50 : 12, _i == 1, scratch);
    hexmap_scratch_free(scratch);
}
END_TEST

static hexmap_cost_table_request table_between(const hexmap_hex *from, size_t from_count,
                                               const hexmap_hex *to, size_t to_count)
{
    hexmap_cost_table_request request = hexmap_cost_table_defaults();
    request.from = from;
    request.from_count = from_count;
    request.to = to;
    request.to_count = to_count;
    return request;
}

static bool count_polls(void *polls)
{
    ++*(int *)polls;
    return false;
}

/* The interrupt is polled once for each thousand hexes or so, and the map has thirty thousand. */
START_TEST(a_goal_that_is_walled_in_does_not_cost_the_whole_map)
{
    hexmap_map *map = finish_draft(open_ground(100));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_hex units[SIDE_MAX];
    hexmap_hex wall[HEXMAP_HEXTORS];
    for (int i = 0; i < SIDE_MAX; i++)
        units[i] = (hexmap_hex){i % 7, i / 7};
    units[0] = (hexmap_hex){-3, 0};
    for (int i = 0; i < HEXMAP_HEXTORS; i++)
        wall[i] = hexmap_neighbor(units[0], i);
    hexmap_cost_table_request request =
        table_between(units, _i ? SIDE_MAX : 3, units, _i ? 3 : SIDE_MAX);
    request.mover.blocked = wall;
    request.mover.blocked_count = COUNT_OF(wall);
    int polls = 0;
    hexmap_scratch_set_interrupt(scratch, count_polls, &polls);
    compare_with_paths(map, &request, scratch, _i);
    ck_assert_int_lt(polls, 15);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* Half the hexes of a small battlefield are blocked, which leaves pockets of every size. */
START_TEST(units_close_together_among_pockets_get_the_costs_of_paths)
{
    enum {
        FIELD = 18
    };
    hexmap_map *map = finish_draft(open_ground(60));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_profile facing = hexmap_profile_defaults();
    facing.has_rotate_cost = true;
    for (int seed = 0; seed < 40; seed++) {
        uint64_t state = (uint64_t)seed;
        hexmap_hex hexes[FIELD * FIELD];
        for (size_t i = 0; i < COUNT_OF(hexes); i++)
            hexes[i] = (hexmap_hex){random_between(&state, 0, FIELD - 1),
                                    random_between(&state, 0, FIELD - 1)};
        const hexmap_hex *others = hexes + SIDE_MAX;
        hexmap_cost_table_request request = _i == 0 ? table_between(hexes, SIDE_MAX, hexes + 20, 3)
                                                    : table_between(hexes + 20, 3, hexes, SIDE_MAX);
        request.within = seed % 2;
        request.mover = (hexmap_mover){.profile = _i == 2 ? &facing : NULL,
                                       .has_facing = true,
                                       .blocked = others,
                                       .blocked_count = 230,
                                       .must_stop = others + 230,
                                       .must_stop_count = 30,
                                       .no_stop = others + 260,
                                       .no_stop_count = 20};
        compare_with_paths(map, &request, scratch, seed);
    }
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(wide_goals_are_taken_a_few_columns_at_a_time)
{
    hexmap_map *map = finish_draft(open_ground(100));
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t state = 1;
    hexmap_hex hexes[SIDE_MAX];
    for (int i = 0; i < SIDE_MAX; i++)
        hexes[i] = random_map_hex(&state, map);
    hexmap_cost_table_request request = table_between(hexes, 3, hexes, SIDE_MAX);
    request.within = 70;
    compare_with_paths(map, &request, scratch, 0);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* The toll on one hex brings the ways to it to either side of the most that 16 bits hold. */
START_TEST(a_few_costly_steps_on_cheap_ground_are_counted_in_full)
{
    enum {
        RADIUS = 12,
        TOLLS = 4
    };
    hexmap_map *map = finish_draft(open_ground(RADIUS));
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t state = (uint64_t)_i;
    hexmap_hex hexes[SIDE_MAX];
    for (int i = 0; i < SIDE_MAX; i++)
        hexes[i] = random_map_hex(&state, map);
    hexmap_extra tolls[TOLLS];
    for (int i = 0; i < TOLLS; i++)
        tolls[i] = (hexmap_extra){.hexes = hexes, .hex_count = 1, .cost = 8187 + _i / 2};
    hexmap_cost_table_request request =
        table_between(hexes, SIDE_MAX, hexes, SIDE_MAX - (size_t)_i % 2);
    request.mover.extra = tolls;
    request.mover.extra_count = TOLLS;
    compare_with_paths(map, &request, scratch, _i);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_request_may_point_into_the_last_result)
{
    hexmap_map *map = finish_draft(open_ground(60));
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex far[] = {{50, 0}, {-50, 0}};
    hexmap_path_request along = path_between((hexmap_hex){0, 0}, &(hexmap_hex){0, 1});
    hexmap_path_result path;
    ASSERT_OK(hexmap_path(map, &along, scratch, &path));
    hexmap_cost_table_request request = table_between(far, 2, path.hexes, path.count);
    hexmap_cost_table_result table;
    ASSERT_OK(hexmap_cost_table(map, &request, scratch, &table));
    const hexmap_cost expected[] = {50, 50, 50, 51};
    ck_assert_mem_eq(table.costs, expected, sizeof expected);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

START_TEST(bad_requests_are_refused)
{
    hexmap_map *map = finish_draft(open_ground(3));
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex hexes[] = {{0, 0}, {1, 0}, {9, 9}};
    hexmap_cost_table_result table;
    hexmap_cost_table_request request = table_between(hexes, 3, hexes, 2);
    ck_assert_int_eq(hexmap_cost_table(map, &request, scratch, &table), HEXMAP_OFF_MAP);
    request = table_between(hexes, 2, hexes, 3);
    ck_assert_int_eq(hexmap_cost_table(map, &request, scratch, &table), HEXMAP_OFF_MAP);
    request = table_between(hexes, 2, hexes, 2);
    request.max_cells = 3;
    ck_assert_int_eq(hexmap_cost_table(map, &request, scratch, &table), HEXMAP_TOO_LARGE);
    request.max_cells = 4;
    ASSERT_OK(hexmap_cost_table(map, &request, scratch, &table));
    hexmap_profile profile = hexmap_profile_defaults();
    profile.has_rotate_cost = true;
    request.mover.profile = &profile;
    ck_assert_int_eq(hexmap_cost_table(map, &request, scratch, &table), HEXMAP_BAD_VALUE);
    request.facings = (const int[]){0, 6};
    ck_assert_int_eq(hexmap_cost_table(map, &request, scratch, &table), HEXMAP_BAD_VALUE);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_cell_is_the_cost_of_that_path, 0, 2);
    tcase_add_loop_test(tests, a_goal_that_is_walled_in_does_not_cost_the_whole_map, 0, 2);
    tcase_add_loop_test(tests, units_close_together_among_pockets_get_the_costs_of_paths, 0, 3);
    tcase_add_test(tests, wide_goals_are_taken_a_few_columns_at_a_time);
    tcase_add_loop_test(tests, a_few_costly_steps_on_cheap_ground_are_counted_in_full, 0, 14);
    tcase_add_test(tests, a_request_may_point_into_the_last_result);
    tcase_add_test(tests, bad_requests_are_refused);
}
