#include "map_file.h"

#include "format/document/document.h"
#include "format/load.h"

#include <stdio.h>
#include <stdlib.h>

hexmap_map *bench_map_load(const char *path)
{
    problem error;
    hexmap_map *map = map_file_load(path, (note_sink){0}, &error);
    if (!map) {
        fprintf(stderr, "%s\n", error.detail);
        exit(EXIT_FAILURE);
    }
    return map;
}

void bench_map_save(const hexmap_map *map, const char *path)
{
    writer out = {0};
    document_write(&out, map, false);
    writer_finish(&out);
    FILE *file = out.failed ? NULL : fopen(path, "w");
    if (!file || fwrite(out.data, 1, out.length, file) != out.length || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    writer_free(&out);
}
