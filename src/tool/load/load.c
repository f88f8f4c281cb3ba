/*
 * hexmap load samples a running daemon's map, makes a seeded mix of valid queries about it, sends
 * them and reports on the replies.
 */
#include "tool/load/load.h"

#include "base/text.h"
#include "tool/common/cli.h"
#include "tool/common/output.h"
#include "tool/load/report.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPTION_MAP = 256,
    OPTION_UNIX_SOCKET,
    OPTION_TOKEN_FILE,
    OPTION_KEY,
    OPTION_MIX,
    OPTION_METHOD,
    OPTION_BATCH,
    OPTION_SEED,
    OPTION_TIMEOUT,
    OPTION_JSON,
    OPTION_WRITE_WRK,
    OPTION_MAX_P50,
    OPTION_MAX_P99,
    OPTION_MAX_P999,
    OPTION_MIN_RATE,
    OPTION_MAX_ERRORS
};

static const struct argp_option options[] = {
    {.doc = "The daemon:"},
    {"map", OPTION_MAP, "NAME", 0, "Which map, if the URL names none (default: the only one)", 0},
    {"unix-socket", OPTION_UNIX_SOCKET, "PATH", 0, "Connect here, and not to the URL's host", 0},
    {"token-file", OPTION_TOKEN_FILE, "FILE", 0, "Holds the bearer token, or a private map's key",
     0},
    {"key", OPTION_KEY, "KEY", 0, "A private map's read-only key", 0},
    {.doc = "The requests:"},
    {"mix", OPTION_MIX, "MIX", 0, "game (the default), web, or weights such as path=3,view=1", 0},
    {"method", OPTION_METHOD, "METHOD", 0, "get or post (default: get for the web mix, else post)",
     0},
    {"batch", OPTION_BATCH, "N", 0, "Send batches of N queries", 0},
    {"seed", OPTION_SEED, "N", 0, "Which requests to make (default: 1)", 0},
    {.doc = "The pace:"},
    {"connections", 'c', "N", 0, "Requests under way at once, at most (default: 8)", 0},
    {"duration", 'd', "SECONDS", 0, "How long to send for (default: 10, unless with --requests)",
     0},
    {"requests", 'n', "N", 0, "Stop after this many", 0},
    {"rate", 'r', "N", 0,
     "Plan N requests a second, and count latency from the planned time (default: send each as "
     "soon as a connection is free)",
     0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0, "For one request (default: 10)", 0},
    {.doc = "The results:"},
    OUTPUT_OPTION,
    {"json", OPTION_JSON, NULL, 0, "Report in JSON", 0},
    {"write-wrk", OPTION_WRITE_WRK, "FILE", 0,
     "Write the requests as a script for wrk, and send no load", 0},
    {.doc = "Thresholds; missing one exits with 4:"},
    {"max-p50", OPTION_MAX_P50, "MS", 0, "Median latency", 0},
    {"max-p99", OPTION_MAX_P99, "MS", 0, "99th percentile of latency", 0},
    {"max-p999", OPTION_MAX_P999, "MS", 0, "99.9th percentile of latency", 0},
    {"min-rate", OPTION_MIN_RATE, "N", 0, "Queries answered a second", 0},
    {"max-errors", OPTION_MAX_ERRORS, "PERCENT", 0, "Queries that fail (default: 0)", 0},
    {0}};

static const char help[] =
    "Read a running hexmapd's map, drive it with valid queries, and report rates and latencies.\v"
    "URL is the daemon's, or one map's. Nothing is written to the daemon. Ctrl-C ends the test "
    "early, with a report.\n\n"
    "Examples:\n"
    "  hexmap load http://127.0.0.1:8066\n"
    "  hexmap load http://127.0.0.1:8066/v1/maps/demo --mix web -c 64 -d 30\n"
    "  hexmap load http://127.0.0.1:8066 --rate 5000 --max-p99 2 --json";

typedef struct request {
    const char *url, *map_name, *token_file, *method, *output, *wrk_script;
    client daemon;
    mix shares;
    size_t batch;
    uint64_t seed;
    pace limits; /* `duration` and `requests` are 0 until they are given */
    thresholds goals;
    bool as_json;
} request;

static error_t parse_threshold(int key, const char *text, thresholds *goals)
{
    switch (key) {
    case OPTION_MAX_P50:
        goals->max_milliseconds[P50] = option_real("--max-p50", text, 0, 1e9);
        return 0;
    case OPTION_MAX_P99:
        goals->max_milliseconds[P99] = option_real("--max-p99", text, 0, 1e9);
        return 0;
    case OPTION_MAX_P999:
        goals->max_milliseconds[P999] = option_real("--max-p999", text, 0, 1e9);
        return 0;
    case OPTION_MIN_RATE:
        goals->min_rate = option_real("--min-rate", text, 0, 1e12);
        return 0;
    case OPTION_MAX_ERRORS:
        goals->max_error_percent = option_real("--max-errors", text, 0, 100);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static error_t parse_workload(int key, const char *text, request *wanted)
{
    static const char *const methods[] = {"get", "post", NULL};
    switch (key) {
    case OPTION_MIX:
        wanted->shares = mix_parse(text);
        return 0;
    case OPTION_METHOD:
        wanted->method = methods[option_choice("--method", text, methods)];
        return 0;
    case OPTION_BATCH:
        wanted->batch = (size_t)option_integer("--batch", text, 1, 10000);
        return 0;
    case OPTION_SEED:
        wanted->seed = (uint64_t)option_integer("--seed", text, 0, INT64_MAX);
        return 0;
    case 'c':
        wanted->limits.connections = (size_t)option_integer("--connections", text, 1, 10000);
        return 0;
    case 'd':
        wanted->limits.duration = option_real("--duration", text, 0.01, 1e6);
        return 0;
    case 'n':
        wanted->limits.requests = (uint64_t)option_integer("--requests", text, 1, INT64_C(1) << 48);
        return 0;
    case 'r':
        wanted->limits.rate = option_real("--rate", text, 0.01, 1e7);
        return 0;
    case OPTION_TIMEOUT:
        wanted->daemon.timeout = option_real("--timeout", text, 0.001, 3600);
        return 0;
    default:
        return parse_threshold(key, text, &wanted->goals);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    switch (key) {
    case OPTION_MAP:
        wanted->map_name = text;
        return 0;
    case OPTION_UNIX_SOCKET:
        wanted->daemon.unix_socket = text;
        return 0;
    case OPTION_TOKEN_FILE:
        wanted->token_file = text;
        return 0;
    case OPTION_KEY:
        wanted->daemon.token = text;
        return 0;
    case 'o':
        wanted->output = text;
        return 0;
    case OPTION_JSON:
        wanted->as_json = true;
        return 0;
    case OPTION_WRITE_WRK:
        wanted->wrk_script = text;
        return 0;
    case ARGP_KEY_ARG:
        if (wanted->url)
            fail_usage("give one URL");
        wanted->url = text;
        return 0;
    default:
        return parse_workload(key, text, wanted);
    }
}

/* Checks the options together, and fills in what depends on others. */
static void complete(request *wanted)
{
    if (!wanted->url)
        fail_usage("give the URL of the daemon to test");
    if (wanted->token_file && wanted->daemon.token)
        fail_usage("give --token-file or --key, not both");
    if (!wanted->method)
        wanted->method = wanted->shares.prefers_get && !wanted->batch ? "get" : "post";
    if (wanted->batch && strcmp(wanted->method, "get") == 0)
        fail_usage("a batch is always a POST: leave out --method");
    if (wanted->limits.duration == 0)
        wanted->limits.duration = wanted->limits.requests ? INFINITY : 10;
    if (wanted->limits.requests == 0)
        wanted->limits.requests = INT64_MAX;
}

/* The first in the file. The caller frees it. */
static char *read_token(const char *path)
{
    writer content = read_input(path);
    text_span lines =
        span_trimmed(span_without_byte_order_mark((text_span){content.data, content.length}));
    text_span found = lines.length > 0 ? span_trimmed(span_take_line(&lines)) : lines;
    char *token = require_memory(strndup(found.start, found.length));
    writer_free(&content);
    return token;
}

static script prepare(request *wanted)
{
    arena memory = {0};
    arena_enter(&memory);
    client_open(&wanted->daemon, wanted->url, wanted->map_name);
    map_sample sample = sample_map(&wanted->daemon, wanted->seed, &memory);
    script plan = script_make(&wanted->daemon, &sample, &wanted->shares, wanted->batch,
                              strcmp(wanted->method, "get") == 0);
    arena_leave(&memory);
    arena_free(&memory);
    return plan;
}

int load_command(int argc, char **argv)
{
    request wanted = {.daemon.timeout = 10,
                      .shares = mix_parse("game"),
                      .seed = 1,
                      .limits.connections = 8,
                      .goals.max_milliseconds = {INFINITY, INFINITY, INFINITY}};
    parse_command_line(&(struct argp){options, parse_option, "URL", .doc = help}, argc, argv,
                       &wanted);
    complete(&wanted);
    char *secret = wanted.token_file ? read_token(wanted.token_file) : NULL;
    if (secret)
        wanted.daemon.token = secret;
    FILE *stream = output_open(wanted.wrk_script ? wanted.wrk_script : wanted.output);
    script plan = prepare(&wanted);
    bool passed = true;
    if (wanted.wrk_script) {
        script_write_for_wrk(&plan, &wanted.daemon, stream);
    } else {
        outcome *result = drive(&wanted.daemon, &plan, wanted.limits);
        passed = report(stream, result, &wanted.goals, wanted.as_json);
        free(result);
    }
    output_close(stream);
    script_free(&plan);
    client_close(&wanted.daemon);
    free(secret);
    return passed ? EXIT_SUCCESS : EXIT_THRESHOLD;
}
