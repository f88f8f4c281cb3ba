/* The routes that list the maps, describe one, and export one. */
#ifndef DAEMON_ROUTES_MAPS_H
#define DAEMON_ROUTES_MAPS_H

#include "daemon/routes/reading.h"

reader answer_maps, answer_map, answer_export;

#endif
