/* How calls report failure. */
#ifndef HEXMAP_STATUS_H
#define HEXMAP_STATUS_H

#include <hexmap/abi.h>

HEXMAP_BEGIN_DECLS

typedef enum hexmap_status {
    HEXMAP_OK,
    HEXMAP_NO_MEMORY,
    HEXMAP_BAD_VALUE,     /* an argument is outside its documented range */
    HEXMAP_OFF_MAP,       /* a hex that must be on the map is not */
    HEXMAP_TOO_LARGE,     /* past a HEXMAP_*_MAX limit, or one that the caller set */
    HEXMAP_UNKNOWN_NAME,  /* the map has nothing of that name */
    HEXMAP_IN_USE,        /* something removed from a map is still referred to */
    HEXMAP_NO_CURVE,      /* no curve joins the given points */
    HEXMAP_INTERRUPTED,   /* stopped by the caller's interrupt function or work limit */
    HEXMAP_UNKNOWN_FIELD, /* a struct's `reserved` words are not zero: see hexmap/abi.h */
} hexmap_status;

/* A short description in English, as static text. */
HEXMAP_API const char *hexmap_status_text(hexmap_status status);

HEXMAP_END_DECLS

#endif
