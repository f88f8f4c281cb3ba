/* Writes a load test's results as a table for people, or as JSON. */
#include "tool/load/report.h"

#include "tool/common/cli.h"
#include "tool/common/output.h"

#include <inttypes.h>
#include <math.h>

static const struct {
    const char *name, *key;
    double fraction;
} latencies[] = {[P50] = {"p50", "p50_ms", 0.5},
                 [P99] = {"p99", "p99_ms", 0.99},
                 [P999] = {"p99.9", "p999_ms", 0.999},
                 [PERCENTILE_COUNT] = {"max", "max_ms", 1}};

typedef struct misses {
    char lines[PERCENTILE_COUNT + 2][128];
    size_t count;
} misses;

static double milliseconds(const tally *counts, size_t which)
{
    return 1000 * tally_percentile(counts, latencies[which].fraction);
}

static double answer_rate(const outcome *result, const tally *counts)
{
    return (double)(counts->queries - counts->errors) / result->seconds;
}

/* If this program was seldom idle, requests waited for it and not only for the daemon. */
static bool was_bottleneck(const outcome *result)
{
    return result->own_cpu + result->own_wait > 0.8;
}

static misses find_misses(const outcome *result, const thresholds *limits)
{
    misses found = {0};
    const tally *all = &result->all;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        double most = limits->max_milliseconds[i];
        if (isfinite(most) && !(milliseconds(all, i) <= most))
            snprintf(found.lines[found.count++], sizeof *found.lines, "%s is %.3f ms, above %g",
                     latencies[i].name, milliseconds(all, i), most);
    }
    if (answer_rate(result, all) < limits->min_rate)
        snprintf(found.lines[found.count++], sizeof *found.lines,
                 "%.1f queries a second is below %.10g", answer_rate(result, all),
                 limits->min_rate);
    double error_percent = 100 * (double)all->errors / (double)all->queries;
    if (error_percent > limits->max_error_percent)
        snprintf(found.lines[found.count++], sizeof *found.lines,
                 "%.3g%% of queries failed, above %g%%", error_percent, limits->max_error_percent);
    return found;
}

static void print_row(FILE *out, const char *name, const outcome *result, const tally *counts)
{
    fprintf(out, "%-12s %10" PRIu64 " %11.0f", name, counts->requests, answer_rate(result, counts));
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        fprintf(out, " %8.3f", milliseconds(counts, i));
    fprintf(out, " %8" PRIu64 "\n", counts->errors);
}

static void print_table(FILE *out, const outcome *result)
{
    fprintf(out, "%-12s %10s %11s", "query", "requests", "queries/s");
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        fprintf(out, " %5s ms", latencies[i].name);
    fprintf(out, " %8s\n", "errors");
    for (size_t i = 0; i < KIND_COUNT; i++) {
        if (result->kinds[i].queries > 0)
            print_row(out, query_kinds[i].name, result, &result->kinds[i]);
    }
    print_row(out, "all", result, &result->all);

    fprintf(out,
            "\n%.2f s, %.0f requests/s, %.1f MB/s of replies.\n"
            "This tool ran for %.0f%% of the time, and waited for a processor for %.0f%%.\n",
            result->seconds, (double)result->all.requests / result->seconds,
            (double)result->bytes / result->seconds / 1e6, 100 * result->own_cpu,
            100 * result->own_wait);
    for (size_t i = 0; i < result->cause_count; i++)
        fprintf(out, "%" PRIu64 " errors: %s\n", result->causes[i].count, result->causes[i].text);
    if (was_bottleneck(result))
        fputs("This tool was the bottleneck, so the daemon can do better than these figures.\n"
              "Try --batch, several copies with different seeds, or --write-wrk.\n",
              out);
    if (result->held > result->all.requests / 100)
        fprintf(out,
                "%" PRIu64
                " requests came due with every connection busy, and their wait is in their\n"
                "latency. Unless the daemon is saturated, raise --connections.\n",
                result->held);
}

static void write_count(writer *out, const char *key, uint64_t count)
{
    write_key(out, key);
    write_integer(out, (int64_t)count);
}

static void write_figure(writer *out, const char *key, double figure)
{
    write_key(out, key);
    write_real(out, round(figure * 1000) / 1000);
}

static void write_tally(writer *out, const char *name, const outcome *result, const tally *counts)
{
    write_open_member(out, name, '{');
    write_count(out, "requests", counts->requests);
    write_count(out, "queries", counts->queries);
    write_count(out, "errors", counts->errors);
    write_figure(out, "requests_per_second", (double)counts->requests / result->seconds);
    write_figure(out, "queries_per_second", answer_rate(result, counts));
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        write_figure(out, latencies[i].key, milliseconds(counts, i));
    write_close(out, '}');
}

static void write_report(writer *out, const outcome *result, const misses *missed)
{
    write_open(out, '{');
    write_figure(out, "seconds", result->seconds);
    write_count(out, "reply_bytes", result->bytes);
    write_figure(out, "own_cpu", result->own_cpu);
    write_figure(out, "own_wait", result->own_wait);
    write_key(out, "was_bottleneck");
    write_boolean(out, was_bottleneck(result));
    write_count(out, "held", result->held);
    write_tally(out, "all", result, &result->all);

    write_open_member(out, "by_query", '{');
    for (size_t i = 0; i < KIND_COUNT; i++) {
        if (result->kinds[i].queries > 0)
            write_tally(out, query_kinds[i].name, result, &result->kinds[i]);
    }
    write_close(out, '}');

    write_open_member(out, "errors", '{');
    for (size_t i = 0; i < result->cause_count; i++)
        write_count(out, result->causes[i].text, result->causes[i].count);
    write_close(out, '}');

    write_open_member(out, "missed", '[');
    for (size_t i = 0; i < missed->count; i++)
        write_string(out, missed->lines[i]);
    write_close(out, ']');
    write_close(out, '}');
}

bool report(FILE *out, const outcome *result, const thresholds *limits, bool as_json)
{
    misses missed = find_misses(result, limits);
    if (as_json) {
        writer text = {0};
        write_report(&text, result, &missed);
        output_text(out, &text);
    } else {
        print_table(out, result);
    }
    fflush(out);
    for (size_t i = 0; i < missed.count; i++)
        say("missed a threshold: %s", missed.lines[i]);
    return missed.count == 0;
}
