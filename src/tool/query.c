/* hexmap query answers a query with the bytes that the daemon would send, but needs no daemon. */
#include "query/query.h"
#include "tool/commands.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"
#include "tool/common/question.h"
#include "json/problem_details.h"

#include <stdlib.h>

enum {
    OPTION_JSON = 256,
    OPTION_NO_MAP,
    OPTION_NO_LIMITS,
    OPTION_LIST
};

static const struct argp_option options[] = {
    OUTPUT_OPTION,
    {"json", OPTION_JSON, "FILE", 0, "Read the parameters as a JSON object, as in a POST", 0},
    {"no-map", OPTION_NO_MAP, NULL, 0, "Ask about the endless plane", 0},
    {"no-limits", OPTION_NO_LIMITS, NULL, 0, "Lift the daemon's default limits on sizes", 0},
    {"list", OPTION_LIST, NULL, 0, "List the queries and their parameters", 0},
    {0}};

static const char usage[] = "MAP QUERY [NAME=VALUE...]\n--no-map QUERY [NAME=VALUE...]";

static const char help[] =
    "Answer a query with the bytes that hexmapd would send.\v" MAP_HELP
    " Values are as in a URL, but not percent-encoded: a hex is 3,-2, a list repeats its name, and "
    "an object is its JSON text. The query \"batch\" reads {\"queries\": [...]} from --json, or "
    "else standard input. A refused query exits with 3.\n\n"
    "Examples:\n"
    "  hexmap query demo path from=20,24 to=34,23 profile=cavalry\n"
    "  hexmap query level.tmx reach from=3,4 budget=6 blocked=4,4 blocked=4,5\n"
    "  hexmap query --no-map range from=0,0 to=3,-1\n"
    "  hexmap query demo batch < turn.json";

typedef struct request {
    file_arguments files;
    question asked;
    const char *json_path;
    bool no_map, lists;
} request;

static void list_queries(FILE *out)
{
    for (const query *const *each = queries; *each; each++) {
        fprintf(out, "%s: %s\n", (*each)->name, (*each)->summary);
        for (size_t i = 0; i < PARAMETERS_MAX; i++) {
            const parameter *known = &(*each)->parameters[i];
            if (known->name)
                fprintf(out, "  %-11s %-8s  %s\n", known->name, known->required ? "required" : "",
                        known->summary);
        }
        putc('\n', out);
    }
    fputs("Every query also takes:\n", out);
    for (size_t i = 0; i < COMMON_COUNT; i++)
        fprintf(out, "  %-21s %s\n", common_parameters[i].name, common_parameters[i].summary);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    switch (key) {
    case OPTION_JSON:
        wanted->json_path = text;
        return 0;
    case OPTION_NO_MAP:
        wanted->no_map = true;
        return 0;
    case OPTION_NO_LIMITS:
        wanted->asked.unlimited = true;
        return 0;
    case OPTION_LIST:
        wanted->lists = true;
        return 0;
    case ARGP_KEY_NO_ARGS:
        return 0;
    case ARGP_KEY_ARG:
        if (!wanted->files.map && !wanted->no_map)
            break;
        question_add(&wanted->asked, text);
        return 0;
    default:
        break;
    }
    return parse_file_argument(key, text, &wanted->files);
}

static void check(request *wanted)
{
    if (!wanted->asked.name)
        fail_usage("name %s; --list shows the queries",
                   wanted->no_map ? "a query" : "a map and then a query");
    if (!wanted->json_path && strcmp(wanted->asked.name, "batch") == 0)
        wanted->json_path = "-";
    if (!wanted->json_path)
        return;
    if (wanted->asked.count > 0)
        fail_usage("with --json, or in a batch, every parameter goes in the JSON");
    if (wanted->files.map && strcmp(wanted->files.map, "-") == 0 &&
        strcmp(wanted->json_path, "-") == 0)
        fail_usage("the map and the JSON cannot both come from standard input");
}

int query_command(int argc, char **argv)
{
    request wanted = {0};
    parse_command_line(&(struct argp){options, parse_option, usage, .doc = help}, argc, argv,
                       &wanted);
    FILE *stream = output_open(wanted.files.output);
    if (wanted.lists) {
        list_queries(stream);
        output_close(stream);
        question_free(&wanted.asked);
        return EXIT_SUCCESS;
    }
    check(&wanted);
    writer body = {0};
    if (wanted.json_path) {
        body = read_input(wanted.json_path);
        wanted.asked.json = (text_span){body.data, body.length};
    }
    hexmap_map *map = wanted.no_map ? NULL : load_map(wanted.files.map);

    writer reply = {0};
    problem error;
    arena memory = {0};
    arena_enter(&memory);
    bool answered = question_answer(&wanted.asked, map, &reply, &error);
    arena_leave(&memory);
    arena_free(&memory);
    hexmap_map_release(map);
    writer_free(&body);
    question_free(&wanted.asked);
    if (!answered) {
        say("%s", error.detail);
        reply.length = 0;
        problem_write(&reply, &error);
    }
    /* A refusal is never written to a file, where it could replace a good answer. */
    if (answered || stream == stdout) {
        output_text(stream, &reply);
        output_close(stream);
    }
    writer_free(&reply);
    return answered ? EXIT_SUCCESS : EXIT_REFUSED;
}
