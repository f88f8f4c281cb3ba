/* Serves a patch that has a `reveal`: first a read of the source, and then the write. */
#ifndef DAEMON_ROUTES_LIVE_REVEALING_H
#define DAEMON_ROUTES_LIVE_REVEALING_H

#include "daemon/service/request.h"

/* False only if the body cannot have a `reveal`. It spares other patches a second parse. */
bool revealing_is_possible(const writer *body);

/*
 * Runs `write` once the source has been read, or once the patch has proved to have no reveal. If
 * the reply will be large, the exchange's `reply` has room for it by then.
 */
void revealing_serve(api_request *request, exchange_step *write);

/* These do nothing unless the patch has a reveal. The second is for a reply that is open. */
void revealing_fill_request(const api_request *request, live_request *asked);
void revealing_write_hexes(const api_request *request, writer *out);

void revealing_release(api_request *request);

#endif
