/*
 * Drives all connections from one thread, with libcurl's multi interface. At a fixed rate, latency
 * counts from when a request was due and not from when it was sent. That avoids coordinated
 * omission, in which a stall hides itself by holding back the requests that would have shown it.
 */
#include "tool/load/drive.h"

#include "base/clock.h"
#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 100,
    SPARE_DESCRIPTORS = 32
};

typedef struct connection {
    CURL *handle;
    writer reply;
    size_t kind;
    double due; /* when its request was due to be sent; latency counts from then */
    struct connection *next_idle;
} connection;

typedef struct run {
    const script *plan;
    pace limits;
    CURLM *multi;
    int timer; /* libcurl waits only in whole milliseconds, too coarse to keep a rate */
    connection *idle;
    size_t busy;
    uint64_t sent;
    double start, end; /* nothing is sent from `end` on */
    double last_full;  /* when every connection was last busy */
    outcome *result;
} run;

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number)
{
    is_interrupted = true;
    signal(number, SIG_DFL);
}

static double seconds_now(void)
{
    return clock_seconds(clock_now());
}

static void count_cause(outcome *result, const char *text, uint64_t count)
{
    size_t i = 0;
    while (i < result->cause_count && strcmp(result->causes[i].text, text) != 0)
        i++;
    if (i == CAUSES_MAX)
        i--;
    else if (i == result->cause_count)
        snprintf(result->causes[result->cause_count++].text, sizeof result->causes->text, "%s",
                 i == CAUSES_MAX - 1 ? "other causes" : text);
    result->causes[i].count += count;
}

/* Finds the code by a text search, since parsing every failed reply would slow the test. */
static void count_problem(outcome *result, const char *place, const char *json, uint64_t count)
{
    const char *member = strstr(json, "\"code\":\"");
    char code[32] = "";
    if (member)
        sscanf(member, "\"code\":\"%31[a-z_]", code);
    char text[sizeof result->causes->text];
    snprintf(text, sizeof text, "%s%s%s", place, code[0] ? " " : "", code);
    count_cause(result, text, count);
}

/* Gives how many of the request's queries failed. */
static uint64_t count_errors(run *test, connection *conn, CURLcode code, uint64_t queries)
{
    write_bytes(&conn->reply, "", 1);
    if (code != CURLE_OK || conn->reply.failed) {
        count_cause(test->result, curl_easy_strerror(code), queries);
        return queries;
    }
    long status = 0;
    curl_easy_getinfo(conn->handle, CURLINFO_RESPONSE_CODE, &status);
    if (status != 200) {
        char place[32];
        snprintf(place, sizeof place, "HTTP %ld", status);
        count_problem(test->result, place, conn->reply.data, queries);
        return queries;
    }
    uint64_t errors = 0;
    for (const char *at = conn->reply.data; test->plan->batch && (at = strstr(at, "{\"error\":"));
         at++) {
        count_problem(test->result, "in a batch:", at, 1);
        errors++;
    }
    return errors;
}

static uint64_t queries_in_request(const run *test)
{
    return test->plan->batch ? test->plan->batch : 1;
}

/* A latency of NaN is not counted. */
static void count_request(run *test, size_t kind, uint64_t errors, double latency)
{
    tally *both[] = {&test->result->all, &test->result->kinds[kind]};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        both[i]->requests++;
        both[i]->queries += queries_in_request(test);
        both[i]->errors += errors;
        if (!isnan(latency))
            tally_latency(both[i], latency);
    }
}

static void collect_replies(run *test)
{
    double now = seconds_now();
    int left;
    for (CURLMsg *done; (done = curl_multi_info_read(test->multi, &left));) {
        char *attached = NULL;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &attached);
        connection *conn = (connection *)attached;
        CURLcode code = done->data.result;
        test->result->bytes += conn->reply.length;
        /* A refused connection fails quickly, so timing it would make latency look better. */
        bool is_timed = code == CURLE_OK || code == CURLE_OPERATION_TIMEDOUT;
        count_request(test, conn->kind, count_errors(test, conn, code, queries_in_request(test)),
                      is_timed ? now - conn->due : NAN);

        curl_multi_remove_handle(test->multi, conn->handle);
        if (!test->idle)
            test->last_full = now;
        conn->next_idle = test->idle;
        test->idle = conn;
        test->busy--;
    }
}

static bool has_more_to_send(const run *test, double now)
{
    return test->sent < test->limits.requests && now < test->end && !is_interrupted;
}

static double next_due(const run *test, double now)
{
    return test->limits.rate > 0 ? test->start + (double)test->sent / test->limits.rate : now;
}

static void send_due_requests(run *test)
{
    double now = seconds_now();
    while (test->idle && has_more_to_send(test, now) && next_due(test, now) <= now) {
        connection *conn = test->idle;
        test->idle = conn->next_idle;
        test->busy++;
        conn->due = next_due(test, now);
        test->result->held += conn->due < test->last_full;

        const scripted_request *request = &test->plan->requests[test->sent++ % test->plan->count];
        conn->kind = request->kind;
        conn->reply.length = 0;
        client_set_request(conn->handle, request->url, request->body);
        if (curl_multi_add_handle(test->multi, conn->handle) != CURLM_OK)
            require_ok(HEXMAP_NO_MEMORY);
    }
}

/* Waits until a socket is ready, or the next request is due. */
static void wait_for_work(run *test)
{
    double now = seconds_now();
    bool can_send = test->idle && has_more_to_send(test, now);
    double due = next_due(test, now);
    if (can_send ? due <= now : test->busy == 0)
        return;
    struct curl_waitfd timer = {test->timer, CURL_WAIT_POLLIN, 0};
    if (can_send) {
        struct itimerspec alarm = {.it_value = {(time_t)due, (long)((due - floor(due)) * 1e9)}};
        timerfd_settime(test->timer, TFD_TIMER_ABSTIME, &alarm, NULL);
    }
    curl_multi_poll(test->multi, &timer, can_send, POLL_MILLISECONDS, NULL);
}

static void run_to_end(run *test)
{
    const tally *all = &test->result->all;
    for (double now = test->start; test->busy > 0 || has_more_to_send(test, now);
         now = seconds_now()) {
        send_due_requests(test);
        int running;
        CURLMcode code = curl_multi_perform(test->multi, &running);
        if (code != CURLM_OK)
            fail("libcurl: %s", curl_multi_strerror(code));
        collect_replies(test);
        progress_show("%.0f s, %" PRIu64 " requests, %.0f a second, %" PRIu64 " errors",
                      now - test->start, all->requests, (double)all->requests / (now - test->start),
                      all->errors);
        wait_for_work(test);
    }
}

/* At a fixed rate, requests that were due but never got a connection count as errors. */
static void count_unsent(run *test)
{
    if (test->limits.rate == 0 || is_interrupted || test->sent == test->limits.requests)
        return;
    uint64_t unsent = test->limits.requests - test->sent;
    uint64_t queries = queries_in_request(test);
    count_cause(test->result, "never sent: too far behind the rate", unsent * queries);
    for (size_t i = 0; i < test->plan->count && i < unsent; i++) {
        uint64_t turns = (unsent - i + test->plan->count - 1) / test->plan->count;
        size_t kind = test->plan->requests[(test->sent + i) % test->plan->count].kind;
        tally *both[] = {&test->result->all, &test->result->kinds[kind]};
        for (size_t k = 0; k < COUNT_OF(both); k++) {
            both[k]->queries += turns * queries;
            both[k]->errors += turns * queries;
        }
    }
}

static void allow_descriptors(size_t connections)
{
    struct rlimit limit;
    rlim_t needed = connections + SPARE_DESCRIPTORS;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed)
        return;
    limit.rlim_cur = needed;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0)
        fail("%zu connections pass the limit on open files; raise it with ulimit -n", connections);
}

static connection *open_connections(run *test, const client *daemon)
{
    size_t count = test->limits.connections;
    allow_descriptors(count);
    curl_multi_setopt(test->multi, CURLMOPT_MAXCONNECTS, (long)count);
    connection *connections = require_memory(calloc(count, sizeof *connections));
    for (size_t i = 0; i < count; i++) {
        connections[i].handle = client_handle(daemon, &connections[i].reply);
        curl_easy_setopt(connections[i].handle, CURLOPT_PRIVATE, &connections[i]);
        connections[i].next_idle = test->idle;
        test->idle = &connections[i];
    }
    return connections;
}

/* Time spent ready to run while the processors were busy; 0 if the kernel does not say. */
static double seconds_waiting_for_cpu(void)
{
    FILE *statistics = fopen("/proc/self/schedstat", "r");
    double waited = 0;
    if (!statistics)
        return 0;
    bool is_known = fscanf(statistics, "%*f %lf", &waited) == 1;
    fclose(statistics);
    return is_known ? waited / (double)SECOND : 0;
}

outcome *drive(const client *daemon, const script *plan, pace limits)
{
    /* A fixed rate fixes the number of requests. Late ones may be sent until one timeout later. */
    if (limits.rate > 0) {
        limits.requests =
            (uint64_t)fmin((double)limits.requests, ceil(limits.rate * limits.duration));
        limits.duration = (double)limits.requests / limits.rate;
    }
    run test = {plan, limits, require_memory(curl_multi_init()), timerfd_create(CLOCK_MONOTONIC, 0),
                .result = require_memory(calloc(1, sizeof(outcome)))};
    if (test.timer < 0)
        fail("cannot make a timer: %s", strerror(errno));
    connection *connections = open_connections(&test, daemon);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, interrupt);

    clock_t cpu_before = clock();
    double waited_before = seconds_waiting_for_cpu();
    test.start = seconds_now();
    test.end = test.start + limits.duration + (limits.rate > 0 ? daemon->timeout : 0);
    run_to_end(&test);
    double elapsed = seconds_now() - test.start;
    test.result->own_cpu = (double)(clock() - cpu_before) / CLOCKS_PER_SEC / elapsed;
    test.result->own_wait = (seconds_waiting_for_cpu() - waited_before) / elapsed;
    test.result->seconds =
        limits.rate > 0 ? fmax(elapsed, (double)test.sent / limits.rate) : elapsed;
    count_unsent(&test);
    progress_clear();

    for (size_t i = 0; i < limits.connections; i++) {
        curl_easy_cleanup(connections[i].handle);
        writer_free(&connections[i].reply);
    }
    free(connections);
    curl_multi_cleanup(test.multi);
    close(test.timer);
    return test.result;
}
