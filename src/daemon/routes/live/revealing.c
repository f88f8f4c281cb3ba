/*
 * Works out which hexes a patch reveals. That is a read of the source, with a query's limits and
 * threads. The store compares them with the team's map later, when the write's turn has come.
 */
#include "daemon/routes/live/revealing.h"

#include "daemon/http/reply.h"
#include "daemon/service/computation.h"
#include "daemon/service/lookup.h"
#include "format/fog/fog.h"
#include "query/common/hex_set.h"
#include "query/common/result.h"
#include "query/query.h"
#include "json/build.h"
#include "json/rewrite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct revealing {
    exchange_step *write;
    char source_name[MAP_NAME_MAX + 1];
    map_version *source; /* NULL if the patch has no reveal */
    writer hexes;        /* of hexmap_hex */
    writer listed;       /* the same, as the text {"hexes": [...]} */
    writer rest;         /* the patch without its reveal */
    fog_reveal reveal;
} revealing;

static bool has_text(const writer *body, const char *text)
{
    return body->length > 0 && memmem(body->data, body->length, text, strlen(text));
}

/* The key's letters may also be written as escapes. */
bool revealing_is_possible(const writer *body)
{
    return has_text(body, "\"reveal\"") ||
           (has_text(body, "\\") && (has_text(body, "\\u006") || has_text(body, "\\u007")));
}

static bool read_source_name(api_request *request, const field *reveal)
{
    field named = field_member(reveal, "map");
    field min_version = field_member(reveal, "min_version");
    const char *name;
    problem cause;
    if (!read_text(&named, &name) ||
        !(field_is_absent(&min_version) ||
          read_integer(&min_version, 0, INT64_MAX, &request->min_version)))
        return false;
    if (!map_name_check(name, &cause))
        return field_fail(&named, cause.code, "%s", cause.detail);
    memcpy(request->revealing->source_name, name, strlen(name) + 1);
    return true;
}

/* Until the write begins, the request is about the source, as a query of it would be. */
static bool find_source(api_request *request, const field *reveal)
{
    revealing *state = request->revealing;
    request->map_name = state->source_name;
    if (!state->source && (request->map || lookup_map(request)))
        state->source = request_take_map(request);
    if (!state->source && request->http.error->code == PROBLEM_UNKNOWN_MAP) {
        field named = field_member(reveal, "map");
        field_fail(&named, PROBLEM_UNKNOWN_MAP,
                   "there is no map \"%s\" to reveal; GET /v1/maps lists them", state->source_name);
    }
    return state->source != NULL;
}

/* The query names its parameters as if they stood alone. */
static bool blame_view(problem *error)
{
    problem cause = *error;
    if (cause.code == PROBLEM_TIMED_OUT || cause.code == PROBLEM_OVERLOADED)
        return false;
    char place[sizeof cause.field + sizeof "reveal.view."];
    snprintf(place, sizeof place, "reveal.view%s%s", cause.field[0] ? "." : "", cause.field);
    return problem_set(error, cause.code, place, "reveal.view%s%s", cause.field[0] ? "." : ": ",
                       cause.detail);
}

static bool add_view(revealing *state, query_job *job, const field *view, const field *coords)
{
    if (!read_object(view, NULL))
        return false;
    field own_coords = field_member(view, "coords");
    if (field_is_absent(&own_coords) && coords->json &&
        !node_put(view->json, "coords", coords->json))
        return job_out_of_memory(job);
    query_result seen = {0};
    query_job viewing = *job;
    viewing.out = &state->listed;
    viewing.result = &seen;
    if (!query_run_json(&viewing, query_find("view", job->error), view->json))
        return blame_view(job->error);
    if (seen.hexes.count > 0)
        write_bytes(&state->hexes, seen.hexes.items, seen.hexes.count * sizeof(hexmap_hex));
    return job_work(job, seen.hexes.count);
}

/* As in a query, one hex may be given without a list around it. */
static bool add_hexes(revealing *state, query_job *job, const field *list, hexmap_coords coords)
{
    if (!field_is(list, NODE_LIST))
        return field_expected(list, "a list of hexes");
    bool is_single = node_is(node_element(list->json, 0), NODE_NUMBER);
    size_t count = is_single ? 1 : node_element_count(list->json);
    for (size_t i = 0; i < count; i++) {
        field item = is_single ? *list : field_element(list, i);
        hexmap_hex hex;
        if (!read_hex(&item, coords, &hex))
            return false;
        hex = hexmap_wrap_hex(job->map, hex);
        write_bytes(&state->hexes, &hex, sizeof hex);
    }
    return true;
}

/* An ally's map has nothing to tell of the hexes that are hidden there. */
static size_t drop_hidden(const hexmap_map *source, hexmap_hex *hexes, size_t count)
{
    hexmap_id hidden =
        hexmap_map_find(source, HEXMAP_TERRAINS, hexmap_map_settings(source)->hidden);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (hexmap_map_cell(source, hexes[i]).terrain != hidden)
            hexes[kept++] = hexes[i];
    return kept;
}

static bool list_each_once(revealing *state, query_job *job, const field *reveal,
                           hexmap_coords coords)
{
    const uint64_t work_of_sorting_a_hex = 8;
    hexmap_hex *hexes = (void *)state->hexes.data;
    size_t count = state->hexes.length / sizeof *hexes;
    if (!job_work(job, count * work_of_sorting_a_hex))
        return false;
    if (hexmap_map_settings(job->map)->hidden)
        count = drop_hidden(job->map, hexes, count);
    if (count > 0)
        count = hex_set_make(hexes, count, hexmap_map_grid(job->map));
    if (count > (uint64_t)job->limits->reply)
        return field_fail(reveal, PROBLEM_OVER_LIMIT,
                          "%zu hexes are over the limit of %" PRId64
                          " in a reply; reveal them in parts, or raise the setting max-reply",
                          count, job->limits->reply);
    state->hexes.length = count * sizeof *hexes;
    state->listed.length = 0;
    write_open(&state->listed, '{');
    write_key(&state->listed, "hexes");
    write_hexes(&state->listed, hexes, count, coords);
    write_close(&state->listed, '}');
    return true;
}

static bool find_hexes(revealing *state, query_job *job, const field *reveal, const field *named)
{
    field view = field_member(reveal, "view");
    field hexes = field_member(reveal, "hexes");
    field view_coords = field_member(&view, "coords");
    const hexmap_settings *source = hexmap_map_settings(job->map);
    hexmap_coords coords = source->coords;
    /* Most reveals are a view alone, whose reply is then the list as it stands. */
    bool is_just_the_view = !field_is_absent(&view) && field_is_absent(&hexes) &&
                            field_is_absent(&view_coords) && !source->hidden;
    return (field_is_absent(named) || read_coords(named, &coords)) &&
           (field_is_absent(&view) || add_view(state, job, &view, named)) &&
           (field_is_absent(&hexes) || add_hexes(state, job, &hexes, coords)) &&
           (is_just_the_view || list_each_once(state, job, reveal, coords));
}

/* Each try starts afresh, and counts against the quota only if its thread's work does. */
static void start_try(revealing *state, memory_quota *quota)
{
    writer *const all[] = {&state->hexes, &state->listed, &state->rest};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        writer_free(all[i]);
        all[i]->quota = quota;
    }
}

/* Once the write is made, it is too late to refuse it for want of memory. */
static bool reserve_large_reply(api_request *request)
{
    const size_t room_for_version = 128;
    size_t size = request->revealing->listed.length + room_for_version;
    return size <= SMALL_MESSAGE || writer_reserve(&request->http.reply, size);
}

static bool read_source(api_request *request, query_job *job)
{
    static const char *const members[] = {"map", "hexes", "view", "min_version", NULL};
    revealing *state = request->revealing;
    const writer *body = &request->http.body;
    field edits = field_root(parse_json(body->data, body->length, job->error), job->error);
    field reveal = field_member(&edits, "reveal");
    field coords = field_member(&edits, "coords");
    /* The store refuses bad JSON, once it has checked the write's conditions. */
    if (field_is_absent(&reveal))
        return edits.json || job->error->code == PROBLEM_BAD_JSON;
    if (!read_object(&reveal, members) || !read_source_name(request, &reveal) ||
        !find_source(request, &reveal))
        return false;

    job->map = state->source->map;
    start_try(state, job->memory->quota);
    if (!find_hexes(state, job, &reveal, &coords))
        return false;
    node_take(edits.json, "reveal");
    write_json(&state->rest, edits.json);
    writer_finish(&state->rest);
    state->reveal = (fog_reveal){job->map, (const void *)state->hexes.data,
                                 state->hexes.length / sizeof(hexmap_hex)};
    bool is_written = !state->hexes.failed && !state->listed.failed && !state->rest.failed;
    return (is_written && reserve_large_reply(request)) || job_out_of_memory(job);
}

static exchange_step start_reading;

static void finish_reading(exchange *http)
{
    api_request *request = request_of(http);
    if (request->may_wait && http->has_failed) {
        lookup_wait(request, start_reading);
    } else if (http->has_failed) {
        reply_problem(http);
    } else {
        request->map_name = request->map_name_text;
        request->min_version = 0;
        request->revealing->write(http);
    }
}

static void start_reading(exchange *http)
{
    static const computation steps = {read_source, finish_reading, finish_reading};
    computation_start(request_of(http), &steps);
}

void revealing_serve(api_request *request, exchange_step *write)
{
    if (!(request->revealing = malloc(sizeof *request->revealing))) {
        problem_out_of_memory(request->http.error);
        reply_problem(&request->http);
        return;
    }
    *request->revealing = (revealing){.write = write};
    start_reading(&request->http);
}

void revealing_fill_request(const api_request *request, live_request *asked)
{
    const revealing *state = request->revealing;
    if (!state || !state->source)
        return;
    asked->reveal = &state->reveal;
    asked->body = state->rest.data;
    asked->body_length = state->rest.length;
}

void revealing_write_hexes(const api_request *request, writer *out)
{
    const revealing *state = request->revealing;
    if (!state || !state->source)
        return;
    write_bytes(out, state->listed.data + strlen("{"), state->listed.length - strlen("{},"));
    write_bytes(out, ",", 1);
}

void revealing_release(api_request *request)
{
    revealing *state = request->revealing;
    if (!state)
        return;
    map_version_release(state->source);
    writer_free(&state->hexes);
    writer_free(&state->listed);
    writer_free(&state->rest);
    free(state);
}
