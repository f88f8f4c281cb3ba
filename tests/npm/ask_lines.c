/*
 * Puts questions to libhexmap-json, for same-bytes.test.js: ask_lines [MAP_FILE]
 * Each line of input is a query's name, a space and its parameters. Each answer is its status, a
 * space, its text and a NUL.
 */
#include <hexmap/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments)
{
    char *problem = NULL;
    hexmap_map *map = count > 1 ? hexmap_json_load_file(arguments[1], &problem) : NULL;
    if (problem) {
        fputs(problem, stderr);
        hexmap_json_free(problem);
        return EXIT_FAILURE;
    }
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        char *rest = line;
        const char *query = strsep(&rest, " ");
        const char *parameters = strsep(&rest, "\n");
        int status = 0;
        char *text = hexmap_json_ask(map, query, parameters, NULL, &status);
        printf("%d %s%c", status, text, '\0');
        hexmap_json_free(text);
    }
    free(line);
    hexmap_map_release(map);
    return EXIT_SUCCESS;
}
