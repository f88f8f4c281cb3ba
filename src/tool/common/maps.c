/* Loads the map that a command names, and writes a map as a document. */
#include "tool/common/maps.h"

#include "generate/generate.h"
#include "tool/common/cli.h"
#include "tool/common/output.h"

#include <sys/stat.h>

error_t parse_file_argument(int key, const char *text, file_arguments *files)
{
    switch (key) {
    case 'o':
        files->output = text;
        return 0;
    case ARGP_KEY_ARG:
        if (files->map)
            fail_usage("unexpected argument \"%s\"; to name the output, use -o FILE", text);
        files->map = text;
        return 0;
    case ARGP_KEY_NO_ARGS:
        fail_usage("name a map");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void say_remark(void *context, const char *line)
{
    (void)context;
    remark("%s", line);
}

note_sink remarks_sink(void)
{
    return (note_sink){.say = say_remark};
}

hexmap_map *load_map(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || S_ISDIR(file.st_mode)) {
        if (strcmp(path, "demo") == 0)
            return require_memory(generate_demo());
        for (size_t i = 0; i < DEMO_COMPANIONS; i++)
            if (strcmp(path, demo_companions[i].name) == 0)
                return require_memory(demo_companions[i].make());
    }
    problem error;
    hexmap_map *map = map_file_load(path, remarks_sink(), &error);
    if (!map)
        fail("%s", error.detail);
    return map;
}

void output_map(FILE *stream, const hexmap_map *map, bool compact)
{
    text_sink sink = output_sink(stream);
    writer text = {.spaced = !compact, .sink = &sink};
    document_write(&text, map, false);
    output_text(stream, &text);
}
