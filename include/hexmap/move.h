/* move */
#ifndef HEXMAP_MOVE_H
#define HEXMAP_MOVE_H

#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS



HEXMAP_END_DECLS

#endif
