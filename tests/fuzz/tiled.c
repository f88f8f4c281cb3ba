/* The input is a Tiled map or a wrapper, and the files that it refers to: see parts.h. */
#include "fuzz.h"
#include "parts.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    problem error = {0};
    check_outcome(load_parts((const char *)data, size, &error), &error);
    return 0;
}
