/* How a query that reports on each of some hexes chooses them. */
#ifndef QUERY_QUERIES_CELLS_H
#define QUERY_QUERIES_CELLS_H

#include "query/common/call.h"

typedef struct hex_list {
    hexmap_hex *hexes;
    size_t count;
} hex_list;

/* Those of a list that are on the map, or all the map's if the list was not given. */
bool list_asked_hexes(query_call *call, const argument *asked, hex_list *chosen);

#endif
