/* How calls report failure, and what every header shares. */
#ifndef HEXMAP_STATUS_H
#define HEXMAP_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define HEXMAP_API __attribute__((visibility("default")))
#else
#define HEXMAP_API
#endif

/* clang-format off */
#ifdef __cplusplus
#define HEXMAP_BEGIN_DECLS extern "C" {
#define HEXMAP_END_DECLS }
#else
#define HEXMAP_BEGIN_DECLS
#define HEXMAP_END_DECLS
#endif
/* clang-format on */

HEXMAP_BEGIN_DECLS

typedef enum hexmap_status {
    HEXMAP_OK,
    HEXMAP_NO_MEMORY,
    HEXMAP_BAD_VALUE,    /* an argument is outside its documented range */
    HEXMAP_OFF_MAP,      /* a hex that must be on the map is not */
    HEXMAP_TOO_LARGE,    /* past one of the HEXMAP_*_MAX limits */
    HEXMAP_UNKNOWN_NAME, /* the map has nothing of that name */
    HEXMAP_IN_USE,       /* something removed from a map is still referred to */
    HEXMAP_NO_CURVE,     /* no curve joins the given points */
    HEXMAP_INTERRUPTED,  /* the caller's interrupt function asked to stop */
} hexmap_status;

/* A short, static description. */
HEXMAP_API const char *hexmap_status_text(hexmap_status status);

HEXMAP_END_DECLS

#endif
