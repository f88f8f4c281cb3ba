/* Each unit test program defines its suite; main() is shared. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ASSERT_OK(call) ck_assert_int_eq((call), HEXMAP_OK)

/* Each ck_assert costs a system call even when it passes. Use this one in long loops. */
#define EXPECT(condition, ...)                                                                     \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

/* Adds the program's tests. */
void add_tests(TCase *tests);

#endif
