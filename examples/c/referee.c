/* Loads a map file and answers one query on it: referee MAP QUERY PARAMETERS */
#include <hexmap/json.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: referee MAP QUERY PARAMETERS\n", stderr);
        return 2;
    }
    char *problem;
    hexmap_map *map = hexmap_json_load_file(argv[1], &problem);
    if (!map) {
        fputs(problem, stderr);
        hexmap_json_free(problem);
        return 1;
    }
    int status;
    char *reply = hexmap_json_ask(map, argv[2], argv[3], NULL, &status);
    fputs(reply, status == 200 ? stdout : stderr);
    hexmap_json_free(reply);
    hexmap_map_release(map);
    return status == 200 ? 0 : 1;
}
