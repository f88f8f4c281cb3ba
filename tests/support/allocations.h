/*
 * Makes one allocation fail, in a program that is linked with $(WRAP_ALLOCATIONS). A test counts up
 * from 0 until nothing fails. What a failure leaks, LeakSanitizer reports when the test ends.
 */
#ifndef TESTS_SUPPORT_ALLOCATIONS_H
#define TESTS_SUPPORT_ALLOCATIONS_H

#include <stdbool.h>

/* That many more allocations succeed, then one fails, then all succeed. */
void allocations_fail_at(long index);

/* Whether one has failed. None will from now on. */
bool allocations_restore(void);

/* For a library's allocator, which the linker cannot redirect: counts an allocation. */
bool may_allocate(void);

/* For allocators built on malloc: counts an allocation, or gives true to have it call malloc. */
bool allocation_must_reach_malloc(void);

#endif
