/* The hexmap tool's entry point. Finds the command, and hands it the rest of the command line. */
#include "config.h"

#include "base/suggestion.h"
#include "tool/commands.h"
#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <errno.h>
#include <stdlib.h>

#ifndef HAVE_ASSIMP
#define align_command NULL
#endif
#ifndef HAVE_CURL
#define load_command NULL
#endif

typedef struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* NULL if this build lacks a library that it needs */
    const char *package;               /* Debian's name for that library */
} command;

static const command commands[] = {
    {"align", "Lay a hex grid over a 3D scene", align_command, "libassimp-dev"},
    {"export", "Write any map as a document", export_command, NULL},
    {"generate", "Make a seeded, natural-looking map", generate_command, NULL},
    {"load", "Load-test a running hexmapd", load_command, "libcurl4-openssl-dev"},
    {"query", "Answer a query, with no daemon", query_command, NULL},
    {"render", "Draw a map, and a query's answer, as SVG", render_command, NULL},
    {"rules", "Print the starter document for an editor's map", rules_command, NULL},
};

static const char help[] =
    "Query, convert, generate and draw hex maps, and load-test hexmapd.\v"
    "Each command has its own --help, with examples.\n\n"
    "Exit status: 0 success; 1 bad input, or the work failed; 2 a wrong command line; "
    "3 a query was refused; 4 a load test missed a threshold.";

static void print_version(FILE *stream, struct argp_state *state)
{
    (void)state;
    fprintf(stream, "hexmap %s\n", PACKAGE_VERSION);
}

/* Stops at the first argument that is not an option, and gives its index. */
static error_t parse_option(int key, char *text, struct argp_state *state)
{
    (void)text;
    if (key == ARGP_KEY_NO_ARGS) {
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP & ~ARGP_HELP_EXIT_OK);
        exit(EXIT_USAGE);
    }
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    *(int *)state->input = state->next;
    return 0;
}

static int find_command_index(int argc, char **argv)
{
    struct argp_option options[COUNT_OF(commands) + 3] = {{.doc = "Commands:"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        options[i + 1] = (struct argp_option){.name = commands[i].name,
                                              .flags = OPTION_DOC | OPTION_NO_USAGE,
                                              .doc = commands[i].summary};
    options[COUNT_OF(commands) + 1] = (struct argp_option){.doc = "Options:", .group = -1};
    struct argp parser = {options, parse_option, "COMMAND [ARGUMENT...]", .doc = help};
    int index = 0;
    if (argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &index) != 0)
        fail("cannot read the command line");
    return index;
}

static const command *find_command(const char *name)
{
    suggestion best = suggestion_for(name);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
        suggestion_consider(&best, commands[i].name);
    }
    fail_usage("there is no command \"%s\"; %s", name,
               suggestion_advice(&best, "see the help").text);
}

int main(int argc, char **argv)
{
    argp_err_exit_status = EXIT_USAGE;
    argp_program_version_hook = print_version;
    atexit(progress_clear);

    int index = find_command_index(argc, argv);
    const command *chosen = find_command(argv[index]);
    if (!chosen->run)
        fail("this build has no \"%s\": install its library (%s on Debian), then configure and "
             "build again",
             chosen->name, chosen->package);

    static char full_name[32];
    snprintf(full_name, sizeof full_name, "hexmap %s", chosen->name);
    argv[index] = program_invocation_short_name = full_name;
    return chosen->run(argc - index, argv + index);
}
