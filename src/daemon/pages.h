/* The explorer's files. */
#ifndef DAEMON_PAGES_H
#define DAEMON_PAGES_H

#include "daemon/exchange.h"

/* Sends the file of src/web that the route's * names, or else index.html. */
void serve_page(exchange *request);

#endif
