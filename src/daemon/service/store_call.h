/* Asks the store for something on a request's behalf, while its exchange is suspended. */
#ifndef DAEMON_SERVICE_STORE_CALL_H
#define DAEMON_SERVICE_STORE_CALL_H

#include "daemon/service/request.h"

/*
 * From a step. Adds the request's map name, min_version and conditions to what is asked. Once the
 * store has answered, sends the problem, or sets the request's map, status and key and runs `next`.
 */
void store_call_start(api_request *request, const live_request *asked, exchange_step *next);

#endif
