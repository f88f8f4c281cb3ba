/* Samples a map through the daemon's `cells` and `path` queries. */
#include "tool/load/sample.h"

#include "format/document/document.h"
#include "generate/noise.h"
#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <stdlib.h>

enum {
    WHOLE_MAP_MAX = 4096, /* a map of up to this many hexes is read whole, as one region */
    REGION_SIZE = 48,     /* hexes across */
    REGION_TRIES = 4000,  /* many, because a thin map leaves most of its bounding box empty */
    NEAR_TRIES = 64
};

size_t pick_index(map_sample *sample, size_t count)
{
    return noise_below(&sample->random, (uint32_t)count);
}

int32_t pick_between(map_sample *sample, int32_t low, int32_t high)
{
    return low + (int32_t)noise_below(&sample->random, (uint32_t)(high - low + 1));
}

const hex_list *pick_region(map_sample *sample)
{
    return &sample->regions[pick_index(sample, sample->region_count)];
}

hexmap_hex pick_hex(map_sample *sample, const hex_list *region)
{
    return region->hexes[pick_index(sample, region->count)];
}

hexmap_hex pick_near(map_sample *sample, const hex_list *region, hexmap_hex hex, int32_t range)
{
    hexmap_hex nearest = pick_hex(sample, region);
    for (int i = 0; i < NEAR_TRIES && hexmap_range(hex, nearest) > range; i++) {
        hexmap_hex other = pick_hex(sample, region);
        if (hexmap_range(hex, other) < hexmap_range(hex, nearest))
            nearest = other;
    }
    return nearest;
}

void put_plain_profile(parameter_writer *out, const map_sample *sample)
{
    if (sample->avoids_default)
        put_empty_object(out, "profile");
}

static noreturn void fail_to_understand(const problem *error)
{
    fail("cannot understand the daemon's reply: %s", error->detail);
}

static parameter_writer start_body(const map_sample *sample)
{
    parameter_writer body = {.coords = sample->coords};
    write_open(&body.text, '{');
    return body;
}

static json_node *post_body(const client *daemon, const char *subpath, parameter_writer *body)
{
    write_close(&body->text, '}');
    char *text = take_parameters(body);
    json_node *reply = client_fetch(daemon, subpath, text);
    free(text);
    return reply;
}

/* Reads a reply's "hexes". The list has room for one hex even if the reply has none. */
static hex_list read_reply_hexes(json_node *json, hexmap_coords coords, arena *memory)
{
    problem error;
    field reply = field_root(json, &error);
    field hexes = field_member(&reply, "hexes");
    hex_list list = {.count = node_element_count(hexes.json)};
    list.hexes = require_memory(arena_allocate(memory, list.count + 1, sizeof *list.hexes));
    for (size_t i = 0; i < list.count; i++) {
        field hex = field_element(&hexes, i);
        if (!read_hex(&hex, coords, &list.hexes[i]))
            fail_to_understand(&error);
    }
    return list;
}

/* The cost of entering a hex of a `cells` reply, or 0 if it is impassable. */
static int64_t cell_cost(const json_node *cells, size_t index, const json_node *terrains)
{
    json_node *name = node_element(node_member(cells, "terrains"), index);
    json_node *terrain = node_member_by_span(terrains, node_span(name));
    return node_member(terrain, "cost") ? member_integer(terrain, "cost", 0) : 1;
}

static void add_region(map_sample *sample, json_node *cells, const json_node *terrains,
                       arena *memory)
{
    hex_list region = read_reply_hexes(cells, sample->coords, memory);
    int64_t total_cost = 0;
    size_t passable = 0;
    for (size_t i = 0; i < region.count; i++) {
        int64_t cost = cell_cost(cells, i, terrains);
        total_cost += cost;
        if (cost > 0)
            region.hexes[passable++] = region.hexes[i];
    }
    if (passable > 0) {
        region.count = passable;
        sample->step_cost = total_cost / (int64_t)passable;
    }
    if (region.count > 0)
        sample->regions[sample->region_count++] = region;
}

static void sample_regions(map_sample *sample, const client *daemon, const field *about,
                           arena *memory)
{
    json_node *terrains = node_member(about->json, "terrains");
    if (member_integer(about->json, "hex_count", 0) <= WHOLE_MAP_MAX) {
        add_region(sample, client_fetch(daemon, "/cells", NULL), terrains, memory);
        return;
    }
    field bounds = field_member(about, "bounds");
    double box[4];
    if (!read_reals(&bounds, 4, "[x0, y0, x1, y1]", box))
        fail_to_understand(about->error);
    for (int i = 0; i < REGION_TRIES && sample->region_count < REGIONS_MAX; i++) {
        progress_fraction("Reading the map", (double)sample->region_count / REGIONS_MAX);
        hexmap_point middle;
        middle.x = box[0] + (box[2] - box[0]) * pick_between(sample, 0, 10000) / 10000;
        middle.y = box[1] + (box[3] - box[1]) * pick_between(sample, 0, 10000) / 10000;
        parameter_writer body = start_body(sample);
        put_viewport(&body, &sample->layout, middle, REGION_SIZE, REGION_SIZE);
        add_region(sample, post_body(daemon, "/cells", &body), terrains, memory);
    }
}

/* If the daemon finds no path, the move is to stay put. */
static hex_list sample_move(map_sample *sample, const client *daemon, arena *memory)
{
    const hex_list *region = pick_region(sample);
    hexmap_hex from = pick_hex(sample, region);
    parameter_writer body = start_body(sample);
    put_hex(&body, "from", from);
    put_hex(&body, "to", pick_near(sample, region, from, 8));
    put_integer(&body, "budget", sample->step_cost * 20);
    put_plain_profile(&body, sample);
    hex_list move = read_reply_hexes(post_body(daemon, "/path", &body), sample->coords, memory);
    if (move.count == 0)
        move.hexes[move.count++] = from;
    return move;
}

/* Whether a profile gives the field, or takes it from the one that it extends. */
static bool profile_has(const json_node *profiles, const char *name, const char *key)
{
    const json_node *profile = node_member(profiles, name);
    const char *base = member_text(profile, "extends", NULL);
    return node_member(profile, key) || (base && node_member(node_member(profiles, base), key));
}

static void list_profiles(map_sample *sample, const field *about, arena *memory)
{
    field profiles = field_member(about, "profiles");
    sample->profiles = require_memory(
        arena_allocate(memory, node_member_count(profiles.json) + 1, sizeof *sample->profiles));
    FOR_EACH_MEMBER (profile, &profiles)
        sample->profiles[sample->profile_count++] =
            (sampled_profile){profile.key, profile_has(profiles.json, profile.key, "rotate_cost")};
    sample->avoids_default = profile_has(profiles.json, "default", "rotate_cost") ||
                             profile_has(profiles.json, "default", "footprint");
}

map_sample sample_map(const client *daemon, uint64_t seed, arena *memory)
{
    map_sample sample = {.step_cost = 1, .random = seed};
    problem error;
    field about = field_root(client_fetch(daemon, "", NULL), &error);
    field coords = field_member(&about, "coords");
    field layout = field_member(&about, "layout");
    if (!read_coords(&coords, &sample.coords) ||
        !read_layout(&layout, HEXMAP_POINTY, &sample.layout))
        fail_to_understand(&error);

    list_profiles(&sample, &about, memory);
    sample_regions(&sample, daemon, &about, memory);
    if (sample.region_count == 0)
        fail("found no hexes on the map to ask about");
    for (size_t i = 0; i < SAMPLE_MOVES; i++)
        sample.moves[i] = sample_move(&sample, daemon, memory);
    return sample;
}
