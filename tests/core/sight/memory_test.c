/* Makes each allocation of a view fail in turn. */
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
    for (unsigned seed = 0; seed < 60; seed++) {
        trial test;
        trial_start(&test, seed, 24);
        hexmap_hex hexes[4];
        hexmap_viewers viewers = trial_viewers(&test, hexes);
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

void add_memory_tests(TCase *tests)
{
    tcase_add_test(tests, a_view_survives_any_failed_allocation);
}
