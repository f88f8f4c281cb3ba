/* Fails each allocation in turn. The linker sends the library's calls here. */
#include "core/voxel/scenes.h"

/* Counts down, and fails the allocation at which it reaches 0. */
static long allocations_left = -1;

static bool may_allocate(void)
{
    return allocations_left < 0 || allocations_left-- > 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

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
        allocations_left = allowed;
        hexmap_status status = try_align(&shape, (method)_i, 1, options, &map);
        failed = allocations_left < 0;
        allocations_left = -1;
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
