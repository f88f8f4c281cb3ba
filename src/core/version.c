/* Reports the version that the library was built as. */
#include <hexmap/abi.h>

/* The outer macro expands its argument before the inner one quotes it. */
#define QUOTE(text) #text
#define TEXT_OF(number) QUOTE(number)

int32_t hexmap_version(void)
{
    return HEXMAP_VERSION;
}

const char *hexmap_version_text(void)
{
    /* clang-format off */
    return TEXT_OF(HEXMAP_VERSION_MAJOR) "."
           TEXT_OF(HEXMAP_VERSION_MINOR) "."
           TEXT_OF(HEXMAP_VERSION_PATCH);
    /* clang-format on */
}
