/* Stands in for Check, so that the unit tests' random maps build for a target that lacks it. */
#ifndef TESTS_INSTALL_PROGRAMS_CHECK_H
#define TESTS_INSTALL_PROGRAMS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

typedef struct TCase TCase;

#define ck_abort_msg(...) (fprintf(stderr, __VA_ARGS__), abort())
#define ck_assert_int_eq(a, b) ((a) == (b) ? (void)0 : ck_abort_msg("%s\n", #a))

#endif
