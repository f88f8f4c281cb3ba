/* The readers behind the routes under /v1. */
#ifndef DAEMON_ROUTES_ANSWERS_H
#define DAEMON_ROUTES_ANSWERS_H

#include "daemon/routes/reading.h"

reader answer_query, answer_batch, answer_maps, answer_map, answer_export;

#endif
