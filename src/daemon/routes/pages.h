/* The explorer's files. */
#ifndef DAEMON_ROUTES_PAGES_H
#define DAEMON_ROUTES_PAGES_H

#include "daemon/http/exchange.h"

/* Sends the file of src/web that the path names, or index.html for /. */
void serve_page(exchange *http);

#endif
