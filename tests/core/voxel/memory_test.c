/* Makes each allocation of an alignment fail in turn. */
#include "core/voxel/scenes.h"
#include "support/allocations.h"

START_TEST(any_allocation_may_fail)
{
    static model shape;
    add_floor(&shape, 0);
    add_strip(&shape, 1, 0, 1, 9);
    const hexmap_align_options options = hexmap_align_defaults(2);
    bool failed = true;
    long allowed = 0;
    for (; failed; allowed++) {
        hexmap_map *map = NULL;
        allocations_fail_at(allowed);
        hexmap_status status = try_align(&shape, (method)_i, 1, options, &map);
        failed = allocations_restore();
        ck_assert_int_eq(status, failed ? HEXMAP_NO_MEMORY : HEXMAP_OK);
        ck_assert(failed == (map == NULL));
        hexmap_map_release(map);
    }
    ck_assert_int_gt(allowed, 5);
}
END_TEST

void add_memory_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_allocation_may_fail, 0, METHODS);
}
