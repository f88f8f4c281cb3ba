/* Finds the files of the source tree that scripts/embed has compiled into this program. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <string.h>

typedef struct embedded_file {
    const char *path; /* from the top of the source tree */
    size_t size;
    const char *bytes; /* followed by a NUL, which `size` leaves out */
} embedded_file;

/* Ends with one that has no path. */
extern const embedded_file embedded_files[];

/* NULL if there is none. */
static inline const embedded_file *embedded_find(const char *path)
{
    for (const embedded_file *each = embedded_files; each->path; each++)
        if (strcmp(each->path, path) == 0)
            return each;
    return NULL;
}

#endif
