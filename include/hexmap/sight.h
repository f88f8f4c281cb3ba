/* sight */
#ifndef HEXMAP_SIGHT_H
#define HEXMAP_SIGHT_H

#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS



HEXMAP_END_DECLS

#endif
