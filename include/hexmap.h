/*
 * libhexmap: exact hex-map geometry, sight and movement.
 *
 * The library has no global state and does no I/O. Every function may be called from any thread;
 * a draft or a scratch belongs to one thread at a time.
 */
#ifndef HEXMAP_H
#define HEXMAP_H

#include <hexmap/abi.h>
#include <hexmap/angle.h>
#include <hexmap/area.h>
#include <hexmap/curve.h>
#include <hexmap/draft.h>
#include <hexmap/hex.h>
#include <hexmap/layout.h>
#include <hexmap/map.h>
#include <hexmap/move.h>
#include <hexmap/outline.h>
#include <hexmap/scratch.h>
#include <hexmap/sight.h>
#include <hexmap/status.h>
#include <hexmap/voxel.h>
#include <hexmap/wrap.h>

#endif
