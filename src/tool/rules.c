/* hexmap rules prints the starter document for an editor's map. */
#include "format/load.h"
#include "tool/commands.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"

#include <stdlib.h>
#include <sys/stat.h>

static const struct argp_option options[] = {OUTPUT_OPTION, {0}};

static const char help[] =
    "Print a document that imports an editor's map and lists every terrain in it, ready for you to "
    "fill in costs and rules.\v"
    "With -o, the import's path is right from that file. Otherwise save the document beside the "
    "map.\n\n"
    "Examples:\n"
    "  hexmap rules level.tmx\n"
    "  hexmap rules art/level.tmx -o maps/level.json";

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    return parse_file_argument(key, text, state->input);
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

int rules_command(int argc, char **argv)
{
    file_arguments files = {0};
    parse_command_line(&(struct argp){options, parse_option, "EDITOR_MAP", .doc = help}, argc, argv,
                       &files);
    if (strcmp(files.map, "-") == 0)
        fail_usage("the document must name the editor's map, so give its path and not -");
    if (files.output && is_same_file(files.map, files.output))
        fail_usage("the document imports %s, so it cannot replace it; choose another name",
                   files.map);

    FILE *stream = output_open(files.output);
    writer text = {.spaced = true};
    problem error;
    if (!map_file_write_starter(&text, files.map, stream == stdout ? NULL : files.output,
                                remarks_sink(), &error)) {
        writer_free(&text);
        fail("%s", error.detail);
    }
    output_text(stream, &text);
    output_close(stream);
    return EXIT_SUCCESS;
}
