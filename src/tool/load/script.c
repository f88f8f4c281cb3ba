/* Makes a load test's requests, and can write them out as a script for wrk. */
#include "tool/load/script.h"

#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <stdlib.h>

enum {
    REQUESTS_MAX = 4096,
    REQUESTS_MIN = 100, /* enough to include every kind in a preset mix */
    QUERIES_WANTED = 65536
};

/* `shared` has a region only if it has armies, which all the request's queries then share. */
static void write_query(const query_maker *shared, const query_kind *kind, bool in_batch)
{
    query_maker maker = *shared;
    parameter_writer *out = maker.out;
    if (maker.sides) {
        maker.unit = maker.sides->friends[pick_index(maker.sample, ARMY_UNITS)];
    } else {
        maker.region = pick_region(maker.sample);
        maker.unit = pick_hex(maker.sample, maker.region);
    }
    if (!out->in_url)
        write_open(&out->text, '{');
    kind->make_parameters(&maker);
    if (in_batch)
        put_text(out, "query", kind->query);
    else if (maker.sides)
        put_armies(out, maker.sides);
    if (!out->in_url)
        write_close(&out->text, '}');
}

static void write_batch(const query_maker *maker, const query_kind *kind, size_t count)
{
    writer *text = &maker->out->text;
    write_open(text, '{');
    if (maker->sides) {
        write_open_member(text, "defaults", '{');
        put_armies(maker->out, maker->sides);
        write_close(text, '}');
    }
    write_open_member(text, "queries", '[');
    for (size_t i = 0; i < count; i++)
        write_query(maker, kind, true);
    write_close(text, ']');
    write_close(text, '}');
}

static void fill_request(scripted_request *request, const client *daemon, map_sample *sample,
                         const mix *shares, size_t batch, bool use_get)
{
    const query_kind *kind = &query_kinds[request->kind];
    parameter_writer out = {.in_url = use_get, .coords = sample->coords};
    query_maker maker = {.out = &out, .sample = sample};
    armies sides;
    if (shares->has_armies && kind->moves) {
        maker.region = pick_region(sample);
        sides = pick_armies(sample, maker.region);
        maker.sides = &sides;
    }
    if (batch)
        write_batch(&maker, kind, batch);
    else
        write_query(&maker, kind, false);
    char *text = take_parameters(&out);
    request->url = format_text("%s%s/%s%s", daemon->origin, daemon->map_path,
                               batch ? "batch" : kind->query, use_get ? text : "");
    if (use_get)
        free(text);
    else
        request->body = text;
}

/* Gives each kind its exact share of the requests, in an order shuffled by Fisher-Yates. */
static void assign_kinds(script *plan, map_sample *sample, const mix *shares)
{
    for (size_t i = 0; i < plan->count; i++) {
        size_t other = (size_t)pick_between(sample, 0, (int32_t)i);
        plan->requests[i].kind = plan->requests[other].kind;
        plan->requests[other].kind = mix_kind_at(shares, ((double)i + 0.5) / (double)plan->count);
    }
}

script script_make(const client *daemon, map_sample *sample, const mix *shares, size_t batch,
                   bool use_get)
{
    size_t count = QUERIES_WANTED / (batch ? batch : 1);
    count = count > REQUESTS_MAX ? REQUESTS_MAX : count < REQUESTS_MIN ? REQUESTS_MIN : count;
    script plan = {require_memory(calloc(count, sizeof(scripted_request))), count, batch};
    assign_kinds(&plan, sample, shares);
    for (size_t i = 0; i < count; i++) {
        progress_fraction("Making requests", (double)i / (double)count);
        fill_request(&plan.requests[i], daemon, sample, shares, batch, use_get);
    }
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
