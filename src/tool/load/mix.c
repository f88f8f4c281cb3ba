/*
 * Makes random parameters for each kind of query. No call takes two random draws as its arguments:
 * C leaves their order open, and a seed must give the same requests with any compiler.
 */
#include "tool/load/mix.h"

#include "tool/common/cli.h"

#include <stdlib.h>

enum {
    NEARBY_HEXES_MAX = 12
};

static hexmap_hex pick_near_unit(const query_maker *maker, int32_t range)
{
    return pick_near(maker->sample, maker->region, maker->unit, range);
}

static void put_nearby_hexes(const query_maker *maker, const char *name, size_t count)
{
    hexmap_hex hexes[NEARBY_HEXES_MAX];
    for (size_t i = 0; i < count; i++)
        hexes[i] = pick_near_unit(maker, 8);
    put_hexes(maker->out, name, hexes, count);
}

static void put_budget(const query_maker *maker, int32_t least_steps, int32_t most_steps)
{
    int32_t steps = pick_between(maker->sample, least_steps, most_steps);
    put_integer(maker->out, "budget", maker->sample->step_cost * steps);
}

static void put_random_profile(const query_maker *maker)
{
    map_sample *sample = maker->sample;
    sampled_profile profile = sample->profiles[pick_index(sample, sample->profile_count)];
    put_text(maker->out, "profile", profile.name);
    if (profile.has_facing)
        put_integer(maker->out, "facing", pick_between(sample, 0, HEXMAP_HEXTORS - 1));
}

/* Other units are usually in the way, and some units have a profile. */
static void put_mover(const query_maker *maker)
{
    map_sample *sample = maker->sample;
    size_t enemies = maker->sides ? 0 : (size_t)pick_between(sample, 0, 6);
    if (enemies > 0)
        put_nearby_hexes(maker, "blocked", enemies);
    if (sample->profile_count > 0 && pick_between(sample, 1, 4) == 1)
        put_random_profile(maker);
    else
        put_plain_profile(maker->out, sample);
}

static void make_pair(const query_maker *maker)
{
    put_hex(maker->out, "from", maker->unit);
    put_hex(maker->out, "to", pick_near_unit(maker, 12));
}

static void make_neighbors(const query_maker *maker)
{
    put_hex(maker->out, "hex", maker->unit);
}

static void make_area(const query_maker *maker)
{
    put_hex(maker->out, "center", maker->unit);
    put_integer(maker->out, "radius", pick_between(maker->sample, 1, 6));
}

static void make_hexes(const query_maker *maker)
{
    put_nearby_hexes(maker, "hexes", NEARBY_HEXES_MAX);
}

static void make_locate(const query_maker *maker)
{
    const hexmap_layout *layout = &maker->sample->layout;
    hexmap_point at = hexmap_layout_center(layout, maker->unit);
    at.x += layout->width * pick_between(maker->sample, -40, 40) / 100;
    put_point(maker->out, at);
}

static void make_move(const query_maker *maker)
{
    hex_list move = maker->sample->moves[pick_index(maker->sample, SAMPLE_MOVES)];
    put_hexes(maker->out, "hexes", move.hexes, move.count);
}

static void make_checked_move(const query_maker *maker)
{
    make_move(maker);
    put_plain_profile(maker->out, maker->sample);
}

static void make_view(const query_maker *maker)
{
    put_hex(maker->out, "from", maker->unit);
    put_integer(maker->out, "radius", pick_between(maker->sample, 5, 12));
}

static void make_reach(const query_maker *maker)
{
    put_hex(maker->out, "from", maker->unit);
    put_budget(maker, 3, 8);
    put_mover(maker);
}

static void make_path(const query_maker *maker)
{
    put_hex(maker->out, "from", maker->unit);
    if (maker->sides) {
        put_hex(maker->out, "to", maker->sides->enemies[pick_index(maker->sample, ARMY_UNITS)]);
        put_integer(maker->out, "within", 1);
    } else {
        put_hex(maker->out, "to", pick_near_unit(maker, 30));
    }
    put_mover(maker);
}

static void make_far_path(const query_maker *maker)
{
    put_hex(maker->out, "from", maker->unit);
    put_hex(maker->out, "to", pick_hex(maker->sample, pick_region(maker->sample)));
    put_plain_profile(maker->out, maker->sample);
}

static void make_flow(const query_maker *maker)
{
    put_hex(maker->out, "to", maker->unit);
    if (maker->sides)
        put_integer(maker->out, "within", 1); /* since a friend stands there */
    put_budget(maker, 10, 20);
    put_plain_profile(maker->out, maker->sample);
}

static void make_cells(const query_maker *maker)
{
    const hexmap_layout *layout = &maker->sample->layout;
    put_viewport(maker->out, layout, hexmap_layout_center(layout, maker->unit), 30, 16);
}

const query_kind query_kinds[KIND_COUNT] = {
    {"range", "range", make_pair, .game = 8},
    {"hextor", "hextor", make_pair, .game = 4},
    {"neighbors", "neighbors", make_neighbors, .game = 4},
    {"area", "area", make_area, .game = 5, .web = 5},
    {"line", "line", make_pair, .web = 3},
    {"centers", "centers", make_hexes, .web = 8},
    {"locate", "locate", make_locate, .web = 20},
    {"outline", "outline", make_hexes, .web = 5},
    {"road-curve", "road-curve", make_move, .web = 5},
    {"line-of-fire", "line-of-fire", make_pair, .game = 20, .web = 5},
    {"view", "view", make_view, .game = 15, .web = 7},
    {"reach", "reach", make_reach, .game = 12, .web = 10, .moves = true},
    {"path", "path", make_path, .game = 15, .web = 20, .moves = true},
    {"far-path", "path", make_far_path, .game = 1, .moves = true},
    {"check-path", "check-path", make_checked_move, .game = 14, .moves = true},
    {"flow", "flow", make_flow, .game = 2, .moves = true},
    {"cells", "cells", make_cells, .web = 12},
};

static void parse_weights(const char *text, mix *shares)
{
    char copy[1024];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        fail_usage("--mix is too long");
    const char *names[KIND_COUNT + 1] = {0};
    for (size_t i = 0; i < KIND_COUNT; i++)
        names[i] = query_kinds[i].name;
    for (char *rest = copy, *weight; (weight = strsep(&rest, ","));) {
        int kind = option_choice("--mix, if not game or web,", strsep(&weight, "="), names);
        shares->weights[kind] =
            weight ? (uint32_t)option_integer("a weight", weight, 0, 1000000) : 1;
    }
}

mix mix_parse(const char *text)
{
    bool is_game = strcmp(text, "game") == 0;
    mix shares = {.prefers_get = strcmp(text, "web") == 0, .has_armies = is_game};
    if (!is_game && !shares.prefers_get)
        parse_weights(text, &shares);
    for (size_t i = 0; i < KIND_COUNT; i++) {
        if (is_game || shares.prefers_get)
            shares.weights[i] = is_game ? query_kinds[i].game : query_kinds[i].web;
        shares.total += shares.weights[i];
    }
    if (shares.total == 0)
        fail_usage("--mix needs a weight above 0");
    return shares;
}

size_t mix_kind_at(const mix *shares, double fraction)
{
    uint32_t left = (uint32_t)(fraction * shares->total);
    size_t kind = 0;
    while (left >= shares->weights[kind])
        left -= shares->weights[kind++];
    return kind;
}
