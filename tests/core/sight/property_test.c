/* Properties of sight on random maps, such as symmetry and agreement with the reference. */
#include "reference.h"

#include "support/random.h"
#include "support/random_map.h"

#include <stdlib.h>
#include <string.h>

static hexmap_shot shoot(const trial *test, hexmap_hex from, hexmap_hex to,
                         const hexmap_sight *sight, hexmap_scratch *scratch)
{
    hexmap_shot shot;
    EXPECT(hexmap_line_of_fire(test->map, from, to, sight, scratch, &shot) == HEXMAP_OK, "no shot");
    return shot;
}

START_TEST(line_of_fire_follows_the_rule_both_ways)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    size_t causes[HEXMAP_CAUSE_COVER + 1] = {0};
    for (unsigned seed = 0; seed < 1000; seed++) {
        trial test;
        trial_start(&test, seed, 20);
        if (seed >= 400)
            trial_add_screens(&test);
        hexmap_sight back = test.sight;
        back.eye = test.sight.target;
        back.target = test.sight.eye;
        for (int i = 0; i < 100; i++) {
            hexmap_hex from = trial_hex(&test);
            hexmap_hex to = trial_hex(&test);
            hexmap_shot shot = shoot(&test, from, to, &test.sight, scratch);
            hexmap_shot expected = reference_shot(test.map, from, to, &test.sight);
            hexmap_obstacle truth = expected.blocked_by;
            EXPECT(shot.clear == expected.clear && shot.cover == expected.cover &&
                       shot.blocked_by.cause == truth.cause &&
                       hexmap_equal(shot.blocked_by.hex, truth.hex) &&
                       hexmap_equal(shot.blocked_by.before, truth.before),
                   "seed %u, line %d is wrong", seed, i);
            hexmap_shot reply = shoot(&test, to, from, &back, scratch);
            EXPECT(reply.clear == shot.clear && reply.cover == shot.cover,
                   "seed %u, line %d is one-way", seed, i);
            causes[truth.cause]++;
        }
        hexmap_map_release(test.map);
    }
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        ck_assert_uint_gt(causes[i], 1000);
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(a_trace_is_the_chain_of_each_side)
{
    const hexmap_hex from = {7, -3};
    static hexmap_hex targets[3 * 15 * 16 + 1];
    hexmap_area disk = hexmap_area_disk(from, 15);
    hexmap_area_fill(&disk, targets);
    for (size_t i = 0; i < 2 * COUNT_OF(targets); i++) {
        hexmap_hex to = targets[i / 2], chain[2 * 15 + 1];
        size_t count = hexmap_trace(from, to, i % 2 ? HEXMAP_SIDE_LEFT : HEXMAP_SIDE_RIGHT, chain);
        EXPECT(hexmap_equal(chain[0], from) && hexmap_equal(chain[count - 1], to), "wrong ends");
        for (size_t k = 1; k < count; k++)
            EXPECT(hexmap_equal(chain[k], reference_next(from, to, i % 2 ? 1 : -1, chain[k - 1])),
                   "trace %zu strays at %zu", i, k);
    }
}
END_TEST

static int compare_hexes(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(hexmap_hex));
}

static bool any_viewer_sees(const trial *test, const hexmap_viewers *viewers, hexmap_hex hex,
                            hexmap_scratch *scratch)
{
    for (size_t i = 0; i < viewers->count; i++) {
        hexmap_area area = {.center = viewers->hexes[i],
                            .radius = viewers->radii ? viewers->radii[i] : viewers->radius,
                            .facing = viewers->facings ? (int)viewers->facings[i] : viewers->facing,
                            .arc = viewers->arc};
        area.half_facing =
            viewers->facings ? viewers->facings[i] > area.facing : viewers->half_facing;
        hexmap_sight sight = test->sight;
        sight.eye = viewers->eyes ? viewers->eyes[i] : sight.eye;
        hexmap_shot shot;
        EXPECT(hexmap_line_of_fire_in(test->map, &area, hex, &sight, scratch, &shot) == HEXMAP_OK,
               "no shot");
        if (shot.clear)
            return true;
    }
    return false;
}

bool view_is_right(const trial *test, const hexmap_viewers *viewers, hexmap_scratch *scratch)
{
    static hexmap_hex expected[TRIAL_HEXES_MAX], found[TRIAL_HEXES_MAX];
    size_t count = 0;
    for (size_t i = 0; i < test->hex_count; i++)
        if (any_viewer_sees(test, viewers, test->hexes[i], scratch))
            expected[count++] = test->hexes[i];
    hexmap_seen seen;
    if (hexmap_view(test->map, viewers, &test->sight, scratch, &seen) != HEXMAP_OK ||
        seen.count != count)
        return false;
    memcpy(found, seen.hexes, count * sizeof *found);
    qsort(found, count, sizeof *found, compare_hexes);
    qsort(expected, count, sizeof *expected, compare_hexes);
    return memcmp(found, expected, count * sizeof *found) == 0;
}

START_TEST(view_equals_line_of_fire)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 1500; seed++) {
        trial test;
        trial_start(&test, seed, seed % 23 == 0 ? TRIAL_SIZE_MAX : 24);
        for (int i = 0; i < 4; i++) {
            hexmap_hex hexes[4];
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            EXPECT(view_is_right(&test, &viewers, scratch), "seed %u, view %d is wrong", seed, i);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(view_equals_line_of_fire_with_screens_and_own_cones)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 2000; seed++) {
        trial test;
        trial_start(&test, seed, seed % 97 == 0 ? TRIAL_SIZE_MAX : 24);
        if (seed % 5 != 0)
            trial_add_screens(&test);
        for (int i = 0; i < 4; i++) {
            hexmap_hex hexes[4];
            int32_t radii[4], eyes[4];
            double facings[4];
            for (int k = 0; k < 4; k++) {
                radii[k] = random_between(&test.random, 0, 70);
                eyes[k] = random_between(&test.random, 1, 4);
                facings[k] = random_between(&test.random, 0, 11) / 2.0;
            }
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            viewers.half_facing = random_chance(&test.random, 50);
            viewers.radii = random_chance(&test.random, 30) ? radii : NULL;
            viewers.eyes = random_chance(&test.random, 30) ? eyes : NULL;
            viewers.facings = random_chance(&test.random, 30) ? facings : NULL;
            EXPECT(view_is_right(&test, &viewers, scratch), "seed %u, view %d is wrong", seed, i);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(view_equals_line_of_fire_on_level_ground_and_across_its_seams)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 1200; seed++) {
        trial test;
        trial_start_at_zero(&test, seed, seed % 25 < 2 ? 80 : 36, seed / 6 % 2 == 1);
        for (int i = 0; i < 4; i++) {
            hexmap_hex hexes[4];
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            viewers.radius = random_between(&test.random, 1, i == 0 ? 32 : 12);
            viewers.half_facing = random_chance(&test.random, 50);
            EXPECT(view_is_right(&test, &viewers, scratch), "seed %u, view %d is wrong", seed, i);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

/* The same content in another frame, after a far hex has come and gone. */
static hexmap_map *repacked(const trial *test)
{
    hexmap_hex far = test->hexes[0];
    far.q += far.q > 0 ? -25 : 25;
    hexmap_draft *draft = NULL;
    hexmap_map *map = NULL;
    ASSERT_OK(hexmap_draft_from(test->map, &draft));
    ASSERT_OK(hexmap_draft_set_cell(draft, far, (hexmap_cell){1, 9000}));
    ASSERT_OK(hexmap_draft_set_cell(draft, far, (hexmap_cell){HEXMAP_NONE, 0}));
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

/* Releases both maps. */
static void check_twins(trial *test, hexmap_map *twin, hexmap_scratch *used)
{
    hexmap_scratch *fresh = hexmap_scratch_new();
    hexmap_hex hexes[4];
    hexmap_viewers viewers = trial_viewers(test, hexes);
    ck_assert(view_is_right(test, &viewers, used));
    hexmap_seen first, second;
    ASSERT_OK(hexmap_view(test->map, &viewers, &test->sight, used, &first));
    ASSERT_OK(hexmap_view(twin, &viewers, &test->sight, fresh, &second));
    ck_assert_uint_eq(first.count, second.count);
    ck_assert_mem_eq(first.hexes, second.hexes, first.count * sizeof *first.hexes);
    hexmap_scratch_free(fresh);
    hexmap_map_release(twin);
    hexmap_map_release(test->map);
}

START_TEST(order_depends_only_on_content)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 150; seed++) {
        trial test;
        if (seed % 5 == 0)
            trial_start_at_zero(&test, seed, 16, false);
        else
            trial_start(&test, seed, 16);
        if (seed % 2 == 1)
            trial_add_screens(&test);
        check_twins(&test, repacked(&test), scratch);

        /* A map of movement's tests, edited, against the same content built afresh. */
        hexmap_map *unedited = random_map(&test.random, 16);
        test.map = random_map_edit(&test.random, unedited);
        test.hex_count = hexmap_map_hexes(test.map, &hexmap_map_settings(test.map)->layout, NULL,
                                          test.hexes, TRIAL_HEXES_MAX);
        check_twins(&test, random_map_twin(&test.random, test.map), scratch);
        hexmap_map_release(unedited);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

static uint64_t mix(uint64_t hash, int64_t value)
{
    return (hash ^ (uint64_t)value) * 0x100000001b3U;
}

static uint64_t mix_hex(uint64_t hash, hexmap_hex hex)
{
    return mix(mix(hash, hex.q), hex.r);
}

/* No compiler, option or machine may change an answer. */
START_TEST(answers_are_pinned)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t hash = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        trial test;
        trial_start(&test, seed, 50);
        for (int i = 0; i < 10; i++) {
            hexmap_hex hexes[4];
            hexmap_viewers viewers = trial_viewers(&test, hexes);
            hexmap_seen seen;
            ASSERT_OK(hexmap_view(test.map, &viewers, &test.sight, scratch, &seen));
            for (size_t j = 0; j < seen.count; j++)
                hash = mix_hex(hash, seen.hexes[j]);

            hexmap_hex to = trial_hex(&test);
            hexmap_obstacle first = shoot(&test, hexes[0], to, &test.sight, scratch).blocked_by;
            hash = mix_hex(mix_hex(mix(hash, first.cause), first.hex), first.before);
            const hexmap_layout *layout = &hexmap_map_settings(test.map)->layout;
            hexmap_angles aim = hexmap_aim(test.map, hexes[0], to, &test.sight, layout);
            hash = mix(mix(hash, aim.yaw), aim.pitch);
        }
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
    ck_assert_uint_eq(hash, 11667647623860767260U);
}
END_TEST

void add_property_tests(TCase *tests)
{
    tcase_add_test(tests, line_of_fire_follows_the_rule_both_ways);
    tcase_add_test(tests, a_trace_is_the_chain_of_each_side);
    tcase_add_test(tests, view_equals_line_of_fire);
    tcase_add_test(tests, view_equals_line_of_fire_with_screens_and_own_cones);
    tcase_add_test(tests, view_equals_line_of_fire_on_level_ground_and_across_its_seams);
    tcase_add_test(tests, order_depends_only_on_content);
    tcase_add_test(tests, answers_are_pinned);
}
