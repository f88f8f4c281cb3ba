/* The main function of every unit test program. It runs the tests that add_tests lists. */
#include "support/suite.h"

#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 120
};

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "hexmap");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
