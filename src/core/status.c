/* Describes each status in words. */
#include <hexmap/status.h>

const char *hexmap_status_text(hexmap_status status)
{
    switch (status) {
    case HEXMAP_OK:
        return "success";
    case HEXMAP_NO_MEMORY:
        return "out of memory";
    case HEXMAP_BAD_VALUE:
        return "a value is out of range";
    case HEXMAP_OFF_MAP:
        return "a hex is not on the map";
    case HEXMAP_TOO_LARGE:
        return "too large";
    case HEXMAP_UNKNOWN_NAME:
        return "unknown name";
    case HEXMAP_IN_USE:
        return "still in use";
    case HEXMAP_NO_CURVE:
        return "no curve joins these points";
    case HEXMAP_INTERRUPTED:
        return "interrupted";
    case HEXMAP_UNKNOWN_FIELD:
        return "a struct was not initialised, or sets a field that needs a newer libhexmap";
    }
    return "unknown status";
}
