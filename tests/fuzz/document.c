/* The input is a map document. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    problem error = {0};
    check_outcome(load_text((const char *)data, size, NULL, &error), &error);
    return 0;
}
