/* The daemon's side of the store: opening it, asking it, and listing what it has. */
#ifndef DAEMON_SERVICE_STORE_CALL_H
#define DAEMON_SERVICE_STORE_CALL_H

#include "daemon/http/exchange.h"

/* Does nothing without the setting state. */
bool stored_open(server *shared, problem *error);

/* Once the loops have ended, and before they are freed. */
void stored_close(server *shared);

/* Fails if a file's map has the name of a stored one, which it then hides. */
bool stored_check_names(server *shared, problem *error);

/*
 * From a step. Suspends the exchange while the store does what is asked with its map. Then sends
 * the problem, or sets the exchange's `map`, `status` and `key` and runs `next`.
 */
void stored_ask(exchange *request, const live_request *asked, exchange_step *next);

/* As maps_list. */
bool stored_list(exchange *request, query_job *job);

#endif
