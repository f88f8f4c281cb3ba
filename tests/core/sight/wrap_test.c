/* Sight on maps that wrap, against the reference, with the nearest copies found by search. */
#include "reference.h"

#include "support/random.h"

static const hexmap_hex ORIGIN = {0, 0};

static hexmap_hex moved(hexmap_hex hex, int32_t times, hexmap_hex by)
{
    return (hexmap_hex){hex.q + times * by.q, hex.r + times * by.r};
}

static hexmap_hex some_copy(trial *test, hexmap_hex hex)
{
    hexmap_hex periods[2];
    size_t count = hexmap_wrap_periods(test->map, periods);
    for (size_t i = 0; i < count && hexmap_range(ORIGIN, hex) < 1000; i++)
        hex = moved(hex, random_between(&test->random, -1, 1), periods[i]);
    return hex;
}

/* Orders offsets by range, and then by straight distance. */
static int64_t length_of(hexmap_hex way)
{
    return ((int64_t)hexmap_range(ORIGIN, way) << 32) + way.q * way.q + way.q * way.r +
           way.r * way.r;
}

static size_t search_copies(const hexmap_map *map, hexmap_hex from, hexmap_hex to,
                            hexmap_hex *copies)
{
    hexmap_hex periods[2];
    int32_t across = hexmap_wrap_periods(map, periods) == 2 ? 4 : 0;
    int64_t least = INT64_MAX;
    size_t count = 0;
    for (int32_t j = -across; j <= across; j++) {
        for (int32_t i = -10; i <= 10; i++) {
            hexmap_hex copy = moved(moved(to, i, periods[0]), j, periods[1]);
            int64_t length = length_of(hexmap_subtract(copy, from));
            if (length < least)
                count = 0;
            if (length <= least) {
                least = length;
                copies[count++] = copy;
            }
        }
    }
    return count;
}

static hexmap_shot shoot(const hexmap_map *map, const hexmap_area *arc, hexmap_hex to,
                         const hexmap_sight *sight, hexmap_scratch *scratch)
{
    hexmap_shot shot;
    EXPECT(hexmap_line_of_fire_in(map, arc, to, sight, scratch, &shot) == HEXMAP_OK, "no shot");
    return shot;
}

static bool shot_is_right(const trial *test, const hexmap_area *arc, hexmap_hex to,
                          hexmap_shot shot)
{
    hexmap_hex copies[8];
    size_t count = search_copies(test->map, arc->center, to, copies);
    bool is_nearest = false, is_in_arc = false;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        is_nearest |= hexmap_equal(copies[i], shot.aimed_at);
        if (!hexmap_area_contains(arc, copies[i]))
            continue;
        is_in_arc = true;
        hexmap_shot line = reference_shot(test->map, arc->center, copies[i], &test->sight);
        if (line.clear && line.cover < least)
            least = line.cover;
    }
    if (!is_nearest || shot.clear != (least < INT64_MAX) || (shot.clear && shot.cover != least) ||
        shot.range != hexmap_range(arc->center, copies[0]) ||
        shot.bearing.hextor != hexmap_hextor(arc->center, shot.aimed_at).hextor)
        return false;
    hexmap_obstacle truth = {HEXMAP_CAUSE_ARC, to, arc->center};
    if (is_in_arc)
        truth = reference_shot(test->map, arc->center, shot.aimed_at, &test->sight).blocked_by;
    return shot.blocked_by.cause == truth.cause &&
           (shot.clear ||
            (hexmap_equal(shot.blocked_by.hex, hexmap_wrap_hex(test->map, truth.hex)) &&
             hexmap_equal(shot.blocked_by.before, hexmap_wrap_hex(test->map, truth.before))));
}

START_TEST(a_shot_takes_the_best_nearest_copy_both_ways)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    size_t detours = 0;
    for (unsigned seed = 0; seed < 1000; seed++) {
        trial test;
        trial_start_wrapped(&test, seed, seed % 5 < 2 ? 3 : 12);
        if (seed >= 300)
            trial_add_screens(&test);
        hexmap_sight back = test.sight;
        back.eye = test.sight.target;
        back.target = test.sight.eye;
        for (int i = 0; i < 40; i++) {
            hexmap_area here = hexmap_area_disk(some_copy(&test, trial_hex(&test)), 100);
            hexmap_area there = hexmap_area_disk(trial_hex(&test), 100);
            hexmap_shot shot = shoot(test.map, &here, there.center, &test.sight, scratch);
            EXPECT(shot_is_right(&test, &here, there.center, shot), "seed %u, line %d", seed, i);
            hexmap_shot reply = shoot(test.map, &there, here.center, &back, scratch);
            EXPECT(reply.clear == shot.clear && reply.cover == shot.cover,
                   "seed %u, line %d is one-way", seed, i);
            detours += !hexmap_equal(shot.aimed_at,
                                     hexmap_wrap_nearest(test.map, here.center, there.center));

            here.arc = 60 * random_between(&test.random, 1, 5);
            here.facing = random_between(&test.random, 0, 5);
            here.half_facing = random_chance(&test.random, 50);
            shot = shoot(test.map, &here, there.center, &test.sight, scratch);
            EXPECT(shot_is_right(&test, &here, there.center, shot), "seed %u, arc %d", seed, i);
        }
        hexmap_map_release(test.map);
    }
    ck_assert_uint_gt(detours, 100);
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(a_view_equals_the_lines_of_fire)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 2000; seed++) {
        trial test;
        trial_start_wrapped(&test, seed,
                            seed % 67 == 0  ? TRIAL_SIZE_MAX - 4
                            : seed % 5 == 0 ? 3
                                            : 24);
        if (seed >= 800)
            trial_add_screens(&test);
        for (size_t i = 0; i < test.sight.opaque_count; i++)
            test.opaque[i] = some_copy(&test, test.opaque[i]);
        for (int i = 0; i < 4; i++) {
            hexmap_hex hexes[4];
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            hexes[0] = some_copy(&test, hexes[0]);
            viewers.half_facing = random_chance(&test.random, 50);
            if (i == 0)
                viewers.radius = random_between(&test.random, 0, 6);
            EXPECT(view_is_right(&test, &viewers, scratch), "seed %u, view %d is wrong", seed, i);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

/* The map with every hex and barrier moved alike. */
static hexmap_map *shifted(const trial *test, hexmap_hex by)
{
    hexmap_draft *draft = NULL;
    hexmap_map *map = NULL;
    ASSERT_OK(hexmap_draft_new(hexmap_map_settings(test->map), &draft));
    for (hexmap_id id = 1; id <= hexmap_map_count(test->map, HEXMAP_TERRAINS); id++)
        ASSERT_OK(hexmap_draft_set_terrain(draft, hexmap_map_terrain(test->map, id), NULL));
    for (hexmap_id id = 1; id <= hexmap_map_count(test->map, HEXMAP_BARRIERS); id++)
        ASSERT_OK(hexmap_draft_set_barrier(draft, hexmap_map_barrier(test->map, id), NULL));
    for (size_t i = 0; i < test->hex_count; i++) {
        hexmap_hex hex = hexmap_wrap_hex(test->map, hexmap_add(test->hexes[i], by));
        EXPECT(hexmap_draft_set_cell(draft, hex, hexmap_map_cell(test->map, test->hexes[i])) ==
                   HEXMAP_OK,
               "a cell was refused");
    }
    for (size_t i = 0; i < 3 * test->hex_count; i++) {
        hexmap_hex hex = hexmap_wrap_hex(test->map, hexmap_add(test->hexes[i / 3], by));
        hexmap_id barrier = hexmap_map_edge(test->map, test->hexes[i / 3], (int)(i % 3));
        EXPECT(barrier == HEXMAP_NONE ||
                   hexmap_draft_set_edge(draft, hex, (int)(i % 3), barrier) == HEXMAP_OK,
               "no edge");
    }
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static bool has_hex(hexmap_seen seen, hexmap_hex hex)
{
    for (size_t i = 0; i < seen.count; i++)
        if (hexmap_equal(seen.hexes[i], hex))
            return true;
    return false;
}

START_TEST(moving_a_torus_moves_its_views)
{
    hexmap_scratch *scratch = hexmap_scratch_new(), *other = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 600; seed++) {
        trial test;
        trial_start_wrapped(&test, seed, 14);
        trial_add_screens(&test);
        hexmap_hex periods[2], hexes[4];
        if (hexmap_wrap_periods(test.map, periods) == 2) {
            hexmap_hex by = {random_between(&test.random, 0, 9), (int32_t)seed % 11};
            hexmap_map *twin = shifted(&test, by);
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            hexmap_seen before, after;
            ASSERT_OK(hexmap_view(test.map, &viewers, &test.sight, scratch, &before));
            for (size_t i = 0; i < viewers.count; i++)
                hexes[i] = hexmap_add(hexes[i], by);
            for (size_t i = 0; i < test.sight.opaque_count; i++)
                test.opaque[i] = hexmap_add(test.opaque[i], by);
            ASSERT_OK(hexmap_view(twin, &viewers, &test.sight, other, &after));
            ck_assert_uint_eq(before.count, after.count);
            for (size_t i = 0; i < before.count; i++)
                EXPECT(has_hex(after, hexmap_wrap_hex(twin, hexmap_add(before.hexes[i], by))),
                       "seed %u", seed);
            hexmap_map_release(twin);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
    hexmap_scratch_free(other);
}
END_TEST

/* Too large for a plane of walls, and with a radius past 1,446, for a window too. */
START_TEST(a_huge_torus_is_seen_across_its_corner)
{
    static trial test;
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    settings.void_clear = true;
    settings.wrap = (hexmap_wrap){.columns = 3000, .rows = 3000};
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    ASSERT_OK(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){.label.name = "grass", .cost = 1}, NULL));
    ASSERT_OK(hexmap_draft_set_barrier(
        draft, &(hexmap_barrier){.label.name = "wall", .opaque = true}, NULL));
    hexmap_area disk = hexmap_area_disk(ORIGIN, 4);
    hexmap_area_fill(&disk, test.hexes);
    test.hex_count = (size_t)hexmap_area_size(&disk);
    for (size_t i = 0; i < test.hex_count; i++) {
        test.hexes[i] = hexmap_wrap_hex(hexmap_draft_peek(draft), test.hexes[i]);
        ASSERT_OK(hexmap_draft_set_cell(draft, test.hexes[i], (hexmap_cell){1, 0}));
    }
    ASSERT_OK(hexmap_draft_set_edge(draft, ORIGIN, 3, 1));
    ASSERT_OK(hexmap_draft_finish(draft, &test.map, NULL));
    test.sight = hexmap_sight_defaults(test.map);
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_viewers viewers = hexmap_viewers_at(&ORIGIN, 1, 3);
    ck_assert(view_is_right(&test, &viewers, scratch));
    viewers.radius = 2000;
    viewers.facing = 3;
    viewers.arc = 180;
    ck_assert(view_is_right(&test, &viewers, scratch));
    hexmap_scratch_free(scratch);
    hexmap_map_release(test.map);
}
END_TEST

void add_wrap_tests(TCase *tests)
{
    tcase_add_test(tests, a_shot_takes_the_best_nearest_copy_both_ways);
    tcase_add_test(tests, a_view_equals_the_lines_of_fire);
    tcase_add_test(tests, moving_a_torus_moves_its_views);
    tcase_add_test(tests, a_huge_torus_is_seen_across_its_corner);
}
