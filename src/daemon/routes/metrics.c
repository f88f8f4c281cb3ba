/*
 * Keeps a latency histogram for each label and loop, and writes all metrics in Prometheus's text
 * format.
 */
#include "daemon/routes/metrics.h"

#include "config.h"
#include "daemon/http/reply.h"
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

static void counter_add(counter *count, uint64_t more)
{
    uint64_t before = atomic_load_explicit(count, memory_order_relaxed);
    atomic_store_explicit(count, before + more, memory_order_relaxed);
}

/* A read with no token and no key is open, since its outcome tells nothing of private maps. */
static request_counts *counts_for(const api_request *request)
{
    loop_counts *counted = &request_service(request)->counts[request->http.peer->home->index];
    if (!request_service(request)->store)
        return &counted->open;
    bool is_open =
        exchange_is_read(&request->http) && !request->http.headers.authorization &&
        (request->map ? !request->map->is_private : !access_credentials(request).has_key);
    return is_open ? &counted->open : &counted->confidential;
}

void count_problem(exchange *http)
{
    counter_add(&counts_for(request_of(http))->errors[http->error->code], 1);
}

void count_request(api_request *request, nanoseconds took)
{
    request_counts *counted = counts_for(request);
    size_t label = request->label;
    size_t bucket = 0;
    while (bucket < COUNT_OF(bucket_bounds) && took > bucket_bounds[bucket])
        bucket++;
    counter_add(&counted->requests[label].buckets[bucket], 1);
    counter_add(&counted->requests[label].total_time, (uint64_t)took);
}

/* One reading of the metrics, with the counts of all the loops that its reader may see. */
typedef struct scrape {
    const metric_label *labels;
    bool sees_all;
    request_counts sum;
} scrape;

static void add_counts(request_counts *sum, const request_counts *more)
{
    for (size_t label = 0; label < LABELS_MAX; label++) {
        for (size_t i = 0; i < LATENCY_BUCKETS; i++)
            counter_add(&sum->requests[label].buckets[i], more->requests[label].buckets[i]);
        counter_add(&sum->requests[label].total_time, more->requests[label].total_time);
    }
    for (size_t code = 0; code < PROBLEM_CODE_COUNT; code++)
        counter_add(&sum->errors[code], more->errors[code]);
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
        count += asked->sum.requests[label].buckets[i];
    return count;
}

static void write_request_counts(writer *out, const scrape *asked)
{
    write_heading(out, "hexmapd_requests_total", "counter", "Requests answered.");
    for (size_t label = 0; label < LABELS_MAX; label++)
        if (asked->labels[label].name && (asked->sees_all || !asked->labels[label].is_write))
            write_format(out, "hexmapd_requests_total{query=\"%s\"} %" PRIu64 "\n",
                         asked->labels[label].name,
                         requests_up_to(asked, label, LATENCY_BUCKETS - 1));
}

static void write_latency(writer *out, const scrape *asked, const char *name, size_t label)
{
    const char *query_name = asked->labels[label].name;
    uint64_t count = 0;
    for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
        char bound[16] = "+Inf";
        if (i < COUNT_OF(bucket_bounds))
            snprintf(bound, sizeof bound, "%g", clock_seconds(bucket_bounds[i]));
        count = requests_up_to(asked, label, i);
        write_format(out, "%s_bucket{query=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, query_name,
                     bound, count);
    }
    uint64_t total = asked->sum.requests[label].total_time;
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
                     problem_code_name(code), asked->sum.errors[code]);
}

static void write_load(writer *out, service *shared)
{
    pool_load load = pool_measure(shared->http.workers);
    write_single(out, "hexmapd_connections", "Connections open.",
                 (uint64_t)shared->http.connections);
    write_single(out, "hexmapd_refused_connections_total", "Connections past the limit.",
                 shared->http.refused_connections);
    write_single(out, "hexmapd_slow_clients_total",
                 "Clients dropped for sending or reading slowly.", shared->http.slow_clients);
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

static void write_maps(writer *out, service *shared)
{
    map_totals files = {0};
    file_maps_each(shared->files, add_map, &files);
    write_single(out, "hexmapd_file_maps", "Maps served from files.", files.maps);
    write_single(out, "hexmapd_file_map_hexes", "Hexes in those maps.", files.hexes);
    write_single(out, "hexmapd_failed_loads_total", "Files that did not load on a reload.",
                 shared->failed_loads);
}

/* Even a count would tell a stranger that private maps exist. */
static void write_store(writer *out, api_request *request)
{
    live_figures store = live_measure(request_service(request)->store);
    write_single(out, "hexmapd_store_up", "0 from a failure of the store until it next works.",
                 store.is_available);
    if (!request->http.is_private)
        return;
    write_single(out, "hexmapd_stored_maps", "Maps in the store.", store.maps);
    write_single(out, "hexmapd_loaded_maps", "Stored maps in memory.", store.loaded_maps);
    write_single(out, "hexmapd_loaded_map_bytes", "Their memory.", store.loaded_bytes);
    write_single(out, "hexmapd_listeners", "Event streams open.",
                 (uint64_t)request_service(request)->http.streams);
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

static void write_memory(writer *out, service *shared)
{
    write_single(out, "hexmapd_request_memory_bytes", "Memory held by large bodies and replies.",
                 shared->http.memory.used);
    write_single(out, "hexmapd_index_memory_bytes", "Memory held by path indexes.",
                 indexer_bytes(shared->indexes));
    write_single(out, "process_resident_memory_bytes", "Resident memory.", resident_bytes());
}

/* These count work on private maps too. */
static void write_heavy_work(writer *out, service *shared)
{
    write_single(out, "hexmapd_heavy_reads_total", "Reads that were too much for an event loop.",
                 shared->heavy_reads);
    write_single(out, "hexmapd_indexes_built_total", "Path indexes that were finished.",
                 indexer_built(shared->indexes));
    write_single(out, "hexmapd_indexer_busy", "1 while a path index is being built.",
                 indexer_is_busy(shared->indexes));
}

void metrics_reply(api_request *request, const metric_label labels[LABELS_MAX])
{
    service *shared = request_service(request);
    writer *out = &request->http.peer->home->out;
    /* Operators need this most when the memory quota has run out. */
    request->http.reply.quota = NULL;
    write_heading(out, "hexmapd_build_info", "gauge", "The release that is running.");
    write_format(out, "hexmapd_build_info{version=\"%s\"} 1\n", PACKAGE_VERSION);
    request->http.is_private = access_credentials(request).has_token;
    scrape asked = {labels, .sees_all = !shared->store || request->http.is_private};
    for (size_t i = 0; i < (size_t)shared->config->http.threads; i++) {
        add_counts(&asked.sum, &shared->counts[i].open);
        if (asked.sees_all)
            add_counts(&asked.sum, &shared->counts[i].confidential);
    }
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
    reply_written(&request->http);
}
