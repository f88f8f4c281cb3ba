/*
 * libhexmap-json: the daemon's documents and queries as JSON text, with no daemon.
 *
 * Texts are UTF-8 and end in NUL. Any number of threads may call these at once, on the same map
 * too. Free every text that they give with hexmap_json_free, and every map with hexmap_map_release.
 *
 * A problem is the JSON that the daemon would refuse with: `status`, `title`, `detail`, `type`,
 * `code` and perhaps `field`. A call sets `*problem` to one if it gives NULL, and otherwise to
 * NULL. `problem` itself may be NULL. Running out of memory is the problem `overloaded`.
 */
#ifndef HEXMAP_JSON_H
#define HEXMAP_JSON_H

#include <hexmap/map.h>
#include <hexmap/scratch.h>

HEXMAP_BEGIN_DECLS

/* Reads a hexmap/1 document, as a PUT does. It opens no file, so it refuses `import`. */
HEXMAP_API hexmap_map *hexmap_json_load(const char *document, char **problem);

/* Reads a file in any format that the daemon loads. The path "-" is standard input. */
HEXMAP_API hexmap_map *hexmap_json_load_file(const char *path, char **problem);

/* Gives a new map with the whole patch applied, and leaves `map` as it is. It refuses `reveal`. */
HEXMAP_API hexmap_map *hexmap_json_patch(hexmap_map *map, const char *patch, char **problem);

/* The map as a document. NULL when out of memory, or if `map` is NULL. */
HEXMAP_API char *hexmap_json_export(const hexmap_map *map);

/*
 * Gives the bytes that the daemon answers a POST of `parameters` with, and never NULL. `*status` is
 * 200 for a reply, and otherwise the HTTP status of the problem that is given in its place.
 *
 * `query` is a query's name, or "batch". With no `map`, it is asked of the endless plane. `scratch`
 * and `status` may be NULL too, but a thread that keeps a scratch gets its answers sooner.
 *
 * Once paths on a map have done enough work to repay an index, one call builds it, and so takes
 * longer. A map's indexes take at most HEXMAP_JSON_INDEX_BYTES together, and go when it goes.
 */
HEXMAP_API char *hexmap_json_ask(const hexmap_map *map, const char *query, const char *parameters,
                                 hexmap_scratch *scratch, int *status);

#define HEXMAP_JSON_INDEX_BYTES ((size_t)256 * 1024 * 1024)

/* `text` may be NULL. */
HEXMAP_API void hexmap_json_free(char *text);

HEXMAP_END_DECLS

#endif
