#include "store/live/backend.h"

/* Part of the stored format. */
int floor_slot(const char *name)
{
    edition_stamp digest = edition_stamp_of(name, strlen(name));
    return (digest.bytes[0] << 8 | digest.bytes[1]) % FLOOR_SLOTS;
}

backend *backend_open(const char *location, problem *error)
{
    /* A URL may hold a password, so it is neither repeated nor made into a folder. */
    if (strstr(location, "://")) {
        problem_set(error, PROBLEM_BAD_VALUE, "state",
                    "this build cannot keep its state at that kind of URL; give a folder");
        return NULL;
    }
    return sqlite_backend_open(location, error);
}
