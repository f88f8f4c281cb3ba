/* Sight's use of its scratch: when an allocation fails, and when its input is the last result. */
#include "reference.h"
#include "support/allocations.h"

/* False if the view needs fewer allocations. The scratch must give the right answer afterwards. */
static bool fail_once(const trial *test, const hexmap_viewers *viewers, hexmap_seen truth,
                      int allocation)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_seen seen;
    allocations_fail_at(allocation);
    hexmap_status status = hexmap_view(test->map, viewers, &test->sight, scratch, &seen);
    bool failed = allocations_restore();
    ck_assert_int_eq(status, failed ? HEXMAP_NO_MEMORY : HEXMAP_OK);

    ASSERT_OK(hexmap_view(test->map, viewers, &test->sight, scratch, &seen));
    ck_assert_uint_eq(seen.count, truth.count);
    ck_assert_mem_eq(seen.hexes, truth.hexes, truth.count * sizeof *truth.hexes);
    hexmap_scratch_free(scratch);
    return failed;
}

START_TEST(a_view_survives_any_failed_allocation)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    for (unsigned seed = 0; seed < 180; seed++) {
        trial test;
        if (seed < 120)
            (seed < 60 ? trial_start : trial_start_wrapped)(&test, seed, 24);
        else
            trial_start_at_zero(&test, seed, 24, seed >= 150);
        if (seed % 2)
            trial_add_screens(&test);
        hexmap_hex hexes[4];
        hexmap_viewers viewers = trial_viewers(&test, hexes);
        viewers.radius = test.at_zero ? 5 : viewers.radius;
        hexmap_seen truth;
        ASSERT_OK(hexmap_view(test.map, &viewers, &test.sight, scratch, &truth));
        int failures = 0;
        while (fail_once(&test, &viewers, truth, failures))
            failures++;
        ck_assert_int_ge(failures, 2);
        hexmap_map_release(test.map);
    }
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(a_shot_survives_any_failed_allocation)
{
    for (unsigned seed = 0; seed < 60; seed++) {
        trial test;
        (seed % 2 ? trial_start : trial_start_wrapped)(&test, seed, 12);
        trial_add_screens(&test);
        hexmap_area arc = hexmap_area_disk(trial_hex(&test), 24);
        arc.arc = 240;
        hexmap_hex to = trial_hex(&test);
        hexmap_shot truth, shot;
        hexmap_scratch *scratch = hexmap_scratch_new();
        ASSERT_OK(hexmap_line_of_fire_in(test.map, &arc, to, &test.sight, scratch, &truth));
        for (int allocation = 0, failed = true; failed; allocation++) {
            hexmap_scratch_free(scratch);
            scratch = hexmap_scratch_new();
            allocations_fail_at(allocation);
            hexmap_status status =
                hexmap_line_of_fire_in(test.map, &arc, to, &test.sight, scratch, &shot);
            failed = allocations_restore();
            ck_assert_int_eq(status, failed ? HEXMAP_NO_MEMORY : HEXMAP_OK);

            ASSERT_OK(hexmap_line_of_fire_in(test.map, &arc, to, &test.sight, scratch, &shot));
            ck_assert_int_eq(shot.blocked_by.cause, truth.blocked_by.cause);
            ck_assert_int_eq(shot.cover, truth.cover);
        }
        hexmap_scratch_free(scratch);
        hexmap_map_release(test.map);
    }
}
END_TEST

static hexmap_seen view(const hexmap_map *map, hexmap_viewers viewers, hexmap_sight sight,
                        hexmap_scratch *scratch)
{
    hexmap_seen seen;
    ASSERT_OK(hexmap_view(map, &viewers, &sight, scratch, &seen));
    return seen;
}

enum {
    AS_VIEWERS = 1,
    AS_OPAQUE = 2
};

/* A view that takes the far half of a list as its viewers, its opaque hexes, or both. */
static hexmap_seen view_with(const trial *test, hexmap_seen input, int uses, int32_t radius,
                             hexmap_scratch *scratch)
{
    const hexmap_hex *half = input.hexes + input.count / 2;
    size_t count = input.count - input.count / 2;
    hexmap_viewers viewers = hexmap_viewers_at(&test->hexes[test->hex_count / 2], 1, radius);
    hexmap_sight sight = test->sight;
    if (uses & AS_VIEWERS)
        viewers = hexmap_viewers_at(half, count < 8 ? count : 8, radius);
    if (uses & AS_OPAQUE) {
        sight.opaque = half;
        sight.opaque_count = count;
    }
    hexmap_shot shot;
    ASSERT_OK(hexmap_line_of_fire(test->map, half[0], input.hexes[0], &sight, scratch, &shot));
    return view(test->map, viewers, sight, scratch);
}

/* The radii rise, so that each result outgrows the memory of the one before. */
START_TEST(a_result_can_be_the_next_input)
{
    static const int32_t radii[] = {2, 6, 20, 70, 5};
    for (unsigned seed = 0; seed < 30; seed++) {
        trial test;
        trial_start(&test, seed, 60);
        hexmap_scratch *scratch = hexmap_scratch_new();
        hexmap_hex first = trial_hex(&test);
        hexmap_seen seen = view(test.map, hexmap_viewers_at(&first, 1, 1), test.sight, scratch);
        for (size_t i = 0; i < sizeof radii / sizeof *radii; i++) {
            hexmap_scratch *fresh = hexmap_scratch_new();
            hexmap_seen truth = view_with(&test, seen, _i, radii[i], fresh);
            seen = view_with(&test, seen, _i, radii[i], scratch);
            ck_assert_uint_eq(seen.count, truth.count);
            ck_assert_mem_eq(seen.hexes, truth.hexes, truth.count * sizeof *truth.hexes);
            hexmap_scratch_free(fresh);
        }
        hexmap_scratch_free(scratch);
        hexmap_map_release(test.map);
    }
}
END_TEST

void add_memory_tests(TCase *tests)
{
    tcase_add_test(tests, a_view_survives_any_failed_allocation);
    tcase_add_test(tests, a_shot_survives_any_failed_allocation);
    tcase_add_loop_test(tests, a_result_can_be_the_next_input, AS_VIEWERS,
                        (AS_VIEWERS | AS_OPAQUE) + 1);
}
