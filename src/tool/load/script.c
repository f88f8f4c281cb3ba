#include "tool/load/script.h"

#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <stdlib.h>

enum {
    REQUESTS_MOST = 4096,
    REQUESTS_LEAST = 100, /* enough for every kind of a preset */
    QUERIES_WANTED = 65536
};

static json_t *invent(survey *land, const query_kind *kind)
{
    const region *part = pick_region(land);
    return require_memory(kind->invent(land, part, pick_hex(land, part)));
}

static json_t *invent_batch(survey *land, const query_kind *kind, size_t count)
{
    json_t *queries = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *one = invent(land, kind);
        json_object_set_new(one, "query", json_string(kind->query));
        json_array_append_new(queries, one);
    }
    return json_pack("{so}", "queries", queries);
}

static void write_url_parameter(writer *out, const char *name, const json_t *value)
{
    write_format(out, "%c%s=", out->length ? '&' : '?', name);
    if (json_is_string(value)) {
        char *escaped = require_memory(curl_easy_escape(NULL, json_string_value(value), 0));
        write_format(out, "%s", escaped);
        curl_free(escaped);
        return;
    }
    /* A number, or numbers without their brackets. In a URL, an exponent's + would be a space. */
    for (const char *at = json_text(value); *at; at++) {
        if (!strchr("[]+", *at))
            write_bytes(out, at, 1);
    }
}

static writer query_string(json_t *parameters)
{
    writer out = {0};
    const char *name;
    json_t *value;
    json_object_foreach (parameters, name, value) {
        bool is_list = json_is_array(json_array_get(value, 0));
        for (size_t i = 0; i < (is_list ? json_array_size(value) : 1); i++)
            write_url_parameter(&out, name, is_list ? json_array_get(value, i) : value);
    }
    write_bytes(&out, "", 1);
    require_memory(out.failed ? NULL : out.data);
    return out;
}

static void fill_request(scripted_request *request, const client *daemon, survey *land,
                         size_t batch, bool use_get)
{
    const query_kind *kind = &query_kinds[request->kind];
    json_t *parameters = batch ? invent_batch(land, kind, batch) : invent(land, kind);
    writer query = use_get ? query_string(parameters) : (writer){0};
    request->url = format_text("%s%s/%s%s", daemon->origin, daemon->map_path,
                               batch ? "batch" : kind->query, use_get ? query.data : "");
    request->body = use_get ? NULL : format_text("%s", json_text(parameters));
    writer_free(&query);
}

/* Kinds get their exact shares, in a random order. */
static void deal_kinds(script *plan, survey *land, const mix *shares)
{
    for (size_t i = 0; i < plan->count; i++) {
        size_t other = (size_t)pick_between(land, 0, (int32_t)i);
        plan->requests[i].kind = plan->requests[other].kind;
        plan->requests[other].kind = mix_kind_at(shares, ((double)i + 0.5) / (double)plan->count);
    }
}

script script_make(const client *daemon, survey *land, const mix *shares, size_t batch,
                   bool use_get)
{
    size_t count = QUERIES_WANTED / (batch ? batch : 1);
    count = count > REQUESTS_MOST ? REQUESTS_MOST : count < REQUESTS_LEAST ? REQUESTS_LEAST : count;
    script plan = {require_memory(calloc(count, sizeof(scripted_request))), count, batch};
    deal_kinds(&plan, land, shares);
    arena pool = {0};
    for (size_t i = 0; i < count; i++) {
        progress_fraction("Making requests", (double)i / (double)count);
        arena_enter(&pool);
        fill_request(&plan.requests[i], daemon, land, batch, use_get);
        arena_leave(&pool);
    }
    arena_free(&pool);
    return plan;
}

void script_free(script *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        free(plan->requests[i].url);
        free(plan->requests[i].body);
    }
    free(plan->requests);
}

static void write_lua_string(FILE *out, const char *text)
{
    putc('\'', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            fprintf(out, "\\%03d", *at);
        else
            putc(*at, out);
    }
    putc('\'', out);
}

static const char wrk_functions[] =
    "local requests, sent = {}, 0\n"
    "\n"
    "function init()\n"
    "  local token = os.getenv('HEXMAP_TOKEN')\n"
    "  wrk.headers['Authorization'] = token and 'Bearer ' .. token\n"
    "  wrk.headers['Content-Type'] = 'application/json'\n"
    "  for i, each in ipairs(script) do\n"
    "    requests[i] = wrk.format(each[2] and 'POST' or 'GET', each[1], nil, each[2])\n"
    "  end\n"
    "end\n"
    "\n"
    "function request()\n"
    "  sent = sent + 1\n"
    "  return requests[(sent - 1) % #requests + 1]\n"
    "end\n";

void script_write_for_wrk(const script *plan, const client *daemon, FILE *out)
{
    fputs("-- For wrk -s. A private map's token or key goes in $HEXMAP_TOKEN.\n"
          "local script = {\n",
          out);
    for (size_t i = 0; i < plan->count; i++) {
        fputs("  {", out);
        write_lua_string(out, plan->requests[i].url + strlen(daemon->origin));
        if (plan->requests[i].body) {
            fputs(", ", out);
            write_lua_string(out, plan->requests[i].body);
        }
        fputs("},\n", out);
    }
    fprintf(out, "}\n%s", wrk_functions);
}
