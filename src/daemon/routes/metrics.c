#include "daemon/routes/metrics.h"

#include "config.h"
#include "daemon/http/reply.h"
#include "daemon/http/transport/event_loop.h"
#include "daemon/routes/routes.h"
#include "daemon/service/access.h"

#include "json/problem_details.h"
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const nanoseconds bucket_bounds[LATENCY_BUCKETS - 1] = {
    10 * MICROSECOND,  30 * MICROSECOND, 100 * MICROSECOND, 300 * MICROSECOND,
    MILLISECOND,       3 * MILLISECOND,  10 * MILLISECOND,  30 * MILLISECOND,
    100 * MILLISECOND, SECOND,           5 * SECOND,
};

/* What a stranger's read gets does not depend on private maps, so neither does a count of those. */
static request_tallies *tallies_for(const exchange *request)
{
    tallies *counted = &request->peer->home->counted;
    if (!request->shared->store)
        return &counted->open;
    bool is_open = (request->method & (METHOD_GET | METHOD_POST)) &&
                   !request->headers.authorization &&
                   (request->map ? !request->map->is_private : !access_pass(request).has_key);
    return is_open ? &counted->open : &counted->confidential;
}

void tally_problem(const exchange *request)
{
    tally_add(&tallies_for(request)->errors[request->error->code], 1);
}

void tally_request(const exchange *request, nanoseconds took)
{
    request_tallies *counted = tallies_for(request);
    size_t label = request->label;
    size_t bucket = 0;
    while (bucket < COUNT_OF(bucket_bounds) && took > bucket_bounds[bucket])
        bucket++;
    tally_add(&counted->requests[label].buckets[bucket], 1);
    tally_add(&counted->requests[label].total_time, (uint64_t)took);
}

/* `own` is any tally of the first loop's. */
static uint64_t sum_over_loops(const server *shared, const tally *own)
{
    ptrdiff_t offset = (const char *)own - (const char *)shared->loops[0];
    uint64_t sum = 0;
    for (size_t i = 0; i < shared->loop_count; i++)
        sum += *(const tally *)((const char *)shared->loops[i] + offset);
    return sum;
}

/* One reading of the metrics. */
typedef struct scrape {
    const server *shared;
    const request_tallies *open; /* the first loop's */
    bool sees_all;
} scrape;

/* `own` is one of the scrape's open tallies. */
static uint64_t sum_seen(const scrape *asked, const tally *own)
{
    const ptrdiff_t to_confidential = offsetof(tallies, confidential) - offsetof(tallies, open);
    const tally *confidential = (const tally *)((const char *)own + to_confidential);
    return sum_over_loops(asked->shared, own) +
           (asked->sees_all ? sum_over_loops(asked->shared, confidential) : 0);
}

static void write_heading(writer *out, const char *name, const char *type, const char *help)
{
    write_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_single(writer *out, const char *name, const char *help, uint64_t value)
{
    write_heading(out, name, strstr(name, "_total") ? "counter" : "gauge", help);
    write_format(out, "%s %" PRIu64 "\n", name, value);
}

static uint64_t requests_up_to(const scrape *asked, size_t label, size_t last_bucket)
{
    uint64_t count = 0;
    for (size_t i = 0; i <= last_bucket; i++)
        count += sum_seen(asked, &asked->open->requests[label].buckets[i]);
    return count;
}

static void write_request_counts(writer *out, const scrape *asked)
{
    write_heading(out, "hexmapd_requests_total", "counter", "Requests answered.");
    for (size_t label = 0; label < LABELS_MAX; label++)
        if (route_label_name(label) && (asked->sees_all || !route_label_is_write(label)))
            write_format(out, "hexmapd_requests_total{query=\"%s\"} %" PRIu64 "\n",
                         route_label_name(label),
                         requests_up_to(asked, label, LATENCY_BUCKETS - 1));
}

static void write_latency(writer *out, const scrape *asked, const char *name, size_t label)
{
    const char *query_name = route_label_name(label);
    uint64_t count = 0;
    for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
        char bound[16] = "+Inf";
        if (i < COUNT_OF(bucket_bounds))
            snprintf(bound, sizeof bound, "%g", clock_seconds(bucket_bounds[i]));
        count = requests_up_to(asked, label, i);
        write_format(out, "%s_bucket{query=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, query_name,
                     bound, count);
    }
    uint64_t total = sum_seen(asked, &asked->open->requests[label].total_time);
    write_format(out, "%s_sum{query=\"%s\"} %.9f\n%s_count{query=\"%s\"} %" PRIu64 "\n", name,
                 query_name, clock_seconds((nanoseconds)total), name, query_name, count);
}

static void write_latencies(writer *out, const scrape *asked)
{
    const char *name = "hexmapd_request_duration_seconds";
    write_heading(out, name, "histogram", "Time from a request's last byte to its reply.");
    for (size_t label = 0; label < LABELS_MAX; label++)
        if (requests_up_to(asked, label, LATENCY_BUCKETS - 1) > 0)
            write_latency(out, asked, name, label);
}

static void write_errors(writer *out, const scrape *asked)
{
    write_heading(out, "hexmapd_errors_total", "counter", "Requests answered with a problem.");
    for (problem_code code = 0; code < PROBLEM_CODE_COUNT; code++)
        write_format(out, "hexmapd_errors_total{code=\"%s\"} %" PRIu64 "\n",
                     problem_code_name(code), sum_seen(asked, &asked->open->errors[code]));
}

static void write_load(writer *out, server *shared)
{
    pool_load load = pool_measure(shared->workers);
    write_single(out, "hexmapd_connections", "Connections open.", (uint64_t)shared->connections);
    write_single(out, "hexmapd_refused_connections_total", "Connections past the limit.",
                 shared->refused_connections);
    write_single(out, "hexmapd_slow_clients_total",
                 "Clients dropped for sending or reading slowly.",
                 sum_over_loops(shared, &shared->loops[0]->counted.slow_clients));
    write_single(out, "hexmapd_queue_length", "Heavy requests waiting for a worker.", load.queued);
    write_single(out, "hexmapd_busy_workers", "Workers that have a request.", load.running);
}

typedef struct map_totals {
    uint64_t maps, hexes;
} map_totals;

static void add_map(void *context, const map_version *each)
{
    map_totals *totals = context;
    totals->maps++;
    totals->hexes += hexmap_map_hex_count(each->map);
}

static void write_maps(writer *out, server *shared)
{
    map_totals files = {0};
    file_maps_each(shared->files, add_map, &files);
    write_single(out, "hexmapd_file_maps", "Maps served from files.", files.maps);
    write_single(out, "hexmapd_file_map_hexes", "Hexes in those maps.", files.hexes);
    write_single(out, "hexmapd_failed_loads_total", "Files that did not load on a reload.",
                 shared->failed_loads);
}

/* Even a count would tell a stranger that private maps exist. */
static void write_store(writer *out, exchange *request)
{
    live_figures store = live_measure(request->shared->store);
    write_single(out, "hexmapd_store_up", "0 from a failure of the store until it next works.",
                 store.is_available);
    if (!request->is_personal)
        return;
    write_single(out, "hexmapd_stored_maps", "Maps in the store.", store.maps);
    write_single(out, "hexmapd_loaded_maps", "Stored maps in memory.", store.loaded_maps);
    write_single(out, "hexmapd_loaded_map_bytes", "Their memory.", store.loaded_bytes);
    write_single(out, "hexmapd_listeners", "Event streams open.",
                 (uint64_t)request->shared->streams);
    write_single(out, "hexmapd_store_writes_total", "Writes in commits.", store.writes);
    write_single(out, "hexmapd_store_commits_total", "Commits.", store.commits);
}

/* 0 if the system does not say. */
static uint64_t resident_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const char *pages = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static void write_memory(writer *out, server *shared)
{
    write_single(out, "hexmapd_request_memory_bytes", "Memory held by large bodies and replies.",
                 shared->request_memory.used);
    write_single(out, "hexmapd_index_memory_bytes", "Memory held by path indexes.",
                 indexer_bytes(shared->indexes));
    write_single(out, "process_resident_memory_bytes", "Resident memory.", resident_bytes());
}

/* These count work on private maps too. */
static void write_heavy_work(writer *out, server *shared)
{
    write_single(out, "hexmapd_heavy_reads_total", "Reads that were too much for an event loop.",
                 sum_over_loops(shared, &shared->loops[0]->counted.heavy_reads));
    write_single(out, "hexmapd_indexes_built_total", "Path indexes that were finished.",
                 indexer_built(shared->indexes));
    write_single(out, "hexmapd_indexer_busy", "1 while a path index is being built.",
                 indexer_is_busy(shared->indexes));
}

void serve_metrics(exchange *request)
{
    server *shared = request->shared;
    writer *out = &request->peer->home->out;
    /* Operators need this most when the shared memory has run out. */
    request->reply.memory = NULL;
    write_heading(out, "hexmapd_build_info", "gauge", "The release that is running.");
    write_format(out, "hexmapd_build_info{version=\"%s\"} 1\n", PACKAGE_VERSION);
    request->is_personal = access_pass(request).has_token;
    scrape asked = {shared, &shared->loops[0]->counted.open,
                    !shared->store || request->is_personal};
    write_request_counts(out, &asked);
    write_latencies(out, &asked);
    write_errors(out, &asked);
    write_maps(out, shared);
    if (shared->store)
        write_store(out, request);
    write_load(out, shared);
    write_memory(out, shared);
    if (asked.sees_all)
        write_heavy_work(out, shared);
    reply_written(request, out);
}

void serve_health(exchange *request)
{
    live_store *store = request->shared->store;
    if (store && !live_check_fresh(store, request->error)) {
        reply_problem(request);
        return;
    }
    writer *out = &request->peer->home->out;
    write_open(out, '{');
    write_key(out, "status");
    write_string(out, "ok");
    if (request->shared->store) {
        write_key(out, "store");
        write_string(out, live_measure(request->shared->store).is_available ? "ok" : "unavailable");
    }
    write_close(out, '}');
    writer_finish(out);
    reply_written(request, out);
}
