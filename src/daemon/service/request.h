/* A request to the API: an HTTP exchange, with the route and the map that it is about. */
#ifndef DAEMON_SERVICE_REQUEST_H
#define DAEMON_SERVICE_REQUEST_H

#include "daemon/http/exchange.h"
#include "daemon/service/etag.h"
#include "daemon/service/service.h"

typedef struct api_request {
    exchange http;
    const struct route *route;
    const query *asked;
    size_t label;   /* what the metrics count it as */
    char *map_name; /* or an explorer file's; NULL unless the route has one */

    int64_t min_version;
    map_version *map;  /* the version that it is about; released when the exchange ends */
    bool may_wait;     /* the map was not found, but waiting could give it */
    struct feed *feed; /* of a request for events; the exchange's stream owns it */
    const struct computation *computation;
    struct revealing *revealing;   /* of a patch that may have a reveal */
    char key[LIVE_KEY_LENGTH + 1]; /* that a PUT made */

    /* Room for the text that other members point to. */
    char map_name_text[3 * MAP_NAME_MAX + 1]; /* enough for a name with every byte escaped */
    char etag[ETAG_SIZE], version_text[NUMBER_TEXT_MAX];
    method_list allowed;
} api_request;

static inline api_request *request_of(exchange *http)
{
    return CONTAINER_OF(http, api_request, http);
}

static inline service *request_service(const api_request *request)
{
    return service_of(request->http.server);
}

/* Takes over a reference to the map, and gives the reply the headers that describe it. */
static inline void request_set_map(api_request *request, map_version *map)
{
    request->map = map;
    etag_write(request->etag, &map->tag);
    *put_integer(request->version_text, map->version) = '\0';
    request->http.etag = request->etag;
    request->http.is_private = map->is_private;
    request->http.extra_header.name = "Map-Version";
    request->http.extra_header.value = request->version_text;
}

/* Undoes request_set_map, and gives the reference to the caller. */
static inline map_version *request_take_map(api_request *request)
{
    map_version *map = request->map;
    request->map = NULL;
    request->http.etag = request->http.extra_header.name = request->http.extra_header.value = NULL;
    request->http.is_private = false;
    return map;
}

#endif
