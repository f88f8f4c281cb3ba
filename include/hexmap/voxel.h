/* voxel */
#ifndef HEXMAP_VOXEL_H
#define HEXMAP_VOXEL_H

#include <hexmap/map.h>

HEXMAP_BEGIN_DECLS



HEXMAP_END_DECLS

#endif
