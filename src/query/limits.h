/* The default limits on a request's bytes, which the daemon and libhexmap-json share. */
#ifndef QUERY_LIMITS_H
#define QUERY_LIMITS_H

#include <stddef.h>

#define MAX_BODY_DEFAULT ((size_t)4 << 20)
#define MAX_UPLOAD_DEFAULT ((size_t)64 << 20)
#define REQUEST_MEMORY_DEFAULT ((size_t)2 << 30)

#endif
