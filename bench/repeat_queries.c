/*
 * Times libhexmap-json for queries.py: repeat_queries MAP_FILE...
 *
 * Each line of input has a map's index, a count, a query's name and its parameters. The answer is
 * the CPU seconds that asking it so many times took.
 */
#include <hexmap/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAPS_MAX = 8
};

static bool repeat(hexmap_map *const *maps, char *line, hexmap_scratch *scratch)
{
    const hexmap_map *map = maps[strtoul(strsep(&line, " "), NULL, 10) % MAPS_MAX];
    long count = strtol(strsep(&line, " "), NULL, 10);
    const char *query = strsep(&line, " ");
    int status = 200;
    clock_t started = clock();
    for (long i = 0; i < count && status == 200; i++) {
        char *reply = hexmap_json_ask(map, query, line, scratch, &status);
        if (status != 200)
            fputs(reply, stderr);
        hexmap_json_free(reply);
    }
    if (status != 200)
        return false;
    printf("%f\n", (double)(clock() - started) / CLOCKS_PER_SEC);
    return fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    hexmap_map *maps[MAPS_MAX] = {0};
    bool is_well = true;
    for (int i = 1; is_well && i < argc; i++)
        is_well = i <= MAPS_MAX && (maps[i - 1] = hexmap_json_load_file(argv[i], NULL));
    if (!is_well)
        fputs("give up to eight map files that load\n", stderr);

    hexmap_scratch *scratch = hexmap_scratch_new();
    char *line = NULL;
    size_t room = 0;
    while (is_well && getline(&line, &room, stdin) > 0)
        is_well = repeat(maps, line, scratch);
    free(line);
    hexmap_scratch_free(scratch);
    for (int i = 0; i < MAPS_MAX; i++)
        hexmap_map_release(maps[i]);
    return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
