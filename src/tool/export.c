/* hexmap export writes any map as a hexmap/1 document. */
#include "tool/commands.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"

#include <stdlib.h>

enum {
    OPTION_COMPACT = 256
};

static const struct argp_option options[] = {
    OUTPUT_OPTION,
    {"compact", OPTION_COMPACT, NULL, 0, "Write one line, as the daemon does", 0},
    {0}};

static const char help[] = "Write a map as a hexmap/1 document that stands alone, laid out to be "
                           "read and diffed.\v" MAP_HELP "\n\nExamples:\n"
                           "  hexmap export level.tmx -o level.json\n"
                           "  hexmap export demo | less";

typedef struct request {
    file_arguments files;
    bool compact;
} request;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    if (key != OPTION_COMPACT)
        return parse_file_argument(key, text, &wanted->files);
    wanted->compact = true;
    return 0;
}

int export_command(int argc, char **argv)
{
    request wanted = {0};
    parse_command_line(&(struct argp){options, parse_option, "MAP", .doc = help}, argc, argv,
                       &wanted);
    FILE *stream = output_open(wanted.files.output);
    hexmap_map *map = load_map(wanted.files.map);
    output_map(stream, map, wanted.compact);
    output_close(stream);
    hexmap_map_release(map);
    return EXIT_SUCCESS;
}
