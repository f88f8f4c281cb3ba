/* The route that lists maps. */
#ifndef DAEMON_ROUTES_MAP_LIST_H
#define DAEMON_ROUTES_MAP_LIST_H

#include "daemon/routes/route.h"

reader answer_maps;

#endif
