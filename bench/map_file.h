/* Map files, for benchmarks in C++. Both functions exit with a message if they fail. */
#ifndef BENCH_MAP_FILE_H
#define BENCH_MAP_FILE_H

#include <hexmap.h>

HEXMAP_BEGIN_DECLS

hexmap_map *bench_map_load(const char *path);
void bench_map_save(const hexmap_map *map, const char *path);

HEXMAP_END_DECLS

#endif
