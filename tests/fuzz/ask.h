/*
 * Runs a query that is written on one line, as NAME?a=1&b=2 or NAME {"a": 1}. NAME may be "batch".
 * With a slash before it, the query is on the endless plane.
 */
#ifndef TESTS_FUZZ_ASK_H
#define TESTS_FUZZ_ASK_H

#include "query/common/result.h"
#include "query/query.h"
#include "json/node.h"

#include <stdio.h>

enum {
    ASK_LINE_MAX = 8192,
    ASK_PARAMETERS_MAX = 256
};

/* Whether queries also keep their answers as typed values, as they do for the tool. */
static bool keeps_results;

static inline bool ask_with_text(query_job *job, const query *asked, char *text)
{
    text_parameter given[ASK_PARAMETERS_MAX];
    size_t count = 0;
    for (char *value; count < ASK_PARAMETERS_MAX && (value = strsep(&text, "&"));) {
        const char *name = strsep(&value, "=");
        given[count++] = (text_parameter){name, value ? value : ""};
    }
    return query_run_text(job, asked, given, count);
}

static inline bool ask_in_arena(query_job *job, char *name)
{
    char *rest = name + strcspn(name, "? ");
    bool has_body = *rest == ' ';
    if (*rest)
        *rest++ = '\0';
    json_node *body = has_body ? parse_json(rest, strlen(rest), job->error) : NULL;
    if (has_body && !body)
        return false;
    if (body && strcmp(name, "batch") == 0)
        return query_run_batch(job, body);
    const query *asked = query_find(name, job->error);
    return asked && (body ? query_run_json(job, asked, body) : ask_with_text(job, asked, rest));
}

/* Appends the reply to `out`. The limits are low, so that the largest answer is still quick. */
static inline bool ask(const hexmap_map *map, hexmap_scratch *scratch, const char *line,
                       writer *out, problem *error)
{
    static const query_limits limits = {
        .batch = 16, .reply = 2000, .view_radius = 256, .fire_range = 10000, .steps = 100};
    char copy[ASK_LINE_MAX];
    snprintf(copy, sizeof copy, "%s", line);
    bool on_plane = copy[0] == '/';
    arena memory = {0};
    query_job job = {on_plane ? NULL : map, &limits, scratch, &memory, out, .error = error};
    query_result kept = {0};
    job.result = keeps_results ? &kept : NULL;
    arena_enter(&memory);
    bool answered = ask_in_arena(&job, copy + on_plane);
    arena_leave(&memory);
    arena_free(&memory);
    if (answered)
        writer_finish(out);
    return answered && (!out->failed || problem_out_of_memory(error));
}

#endif
