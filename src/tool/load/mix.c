/*
 * Each random draw is a statement of its own: C leaves the order of a call's arguments open, and a
 * seed must give the same requests with any compiler.
 */
#include "tool/load/mix.h"

#include "tool/common/cli.h"

#include <stdlib.h>

static json_t *with(json_t *object, const char *name, json_t *value)
{
    json_object_set_new(object, name, value);
    return object;
}

static json_t *starting(const survey *land, const char *name, hexmap_hex hex)
{
    return with(json_object(), name, hex_json(land, hex));
}

static json_t *several_near(survey *land, const region *part, hexmap_hex hex, int32_t count)
{
    json_t *hexes = json_array();
    for (int32_t i = 0; i < count; i++)
        json_array_append_new(hexes, hex_json(land, pick_near(land, part, hex, 8)));
    return hexes;
}

static json_t *with_budget(json_t *object, survey *land, int32_t least_steps, int32_t most_steps)
{
    return with(object, "budget",
                json_integer(land->step_cost * pick_between(land, least_steps, most_steps)));
}

/* Other units are usually in the way, and some units have a profile. */
static json_t *with_mover(json_t *object, survey *land, const region *part, hexmap_hex unit)
{
    int32_t enemies = pick_between(land, 0, 6);
    if (enemies > 0)
        with(object, "blocked", several_near(land, part, unit, enemies));
    if (json_array_size(land->profiles) > 0 && pick_between(land, 1, 4) == 1)
        json_object_set(object, "profile", pick_element(land, land->profiles));
    return object;
}

static json_t *invent_pair(survey *land, const region *part, hexmap_hex unit)
{
    return with(starting(land, "from", unit), "to",
                hex_json(land, pick_near(land, part, unit, 12)));
}

static json_t *invent_neighbors(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    return starting(land, "hex", unit);
}

static json_t *invent_area(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    return with(starting(land, "center", unit), "radius", json_integer(pick_between(land, 1, 6)));
}

static json_t *invent_hexes(survey *land, const region *part, hexmap_hex unit)
{
    return with(json_object(), "hexes", several_near(land, part, unit, 12));
}

static json_t *invent_locate(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    hexmap_point at = hexmap_layout_center(&land->layout, unit);
    at.x += land->layout.width * pick_between(land, -40, 40) / 100;
    return json_pack("{s[[ff]]}", "points", at.x, at.y);
}

static json_t *invent_move(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    (void)unit;
    return json_pack("{sO}", "hexes", pick_element(land, land->moves));
}

static json_t *invent_view(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    return with(starting(land, "from", unit), "radius", json_integer(pick_between(land, 5, 12)));
}

static json_t *invent_reach(survey *land, const region *part, hexmap_hex unit)
{
    return with_mover(with_budget(starting(land, "from", unit), land, 3, 8), land, part, unit);
}

static json_t *invent_path(survey *land, const region *part, hexmap_hex unit)
{
    json_t *to = hex_json(land, pick_near(land, part, unit, 30));
    return with_mover(with(starting(land, "from", unit), "to", to), land, part, unit);
}

static json_t *invent_far_path(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    return with(starting(land, "from", unit), "to",
                hex_json(land, pick_hex(land, pick_region(land))));
}

static json_t *invent_flow(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    return with_budget(starting(land, "to", unit), land, 10, 20);
}

static json_t *invent_cells(survey *land, const region *part, hexmap_hex unit)
{
    (void)part;
    hexmap_point middle = hexmap_layout_center(&land->layout, unit);
    return with(json_object(), "viewport", viewport_json(land, middle, 30, 16));
}

const query_kind query_kinds[KIND_COUNT] = {
    {"range", "range", invent_pair, .game = 8},
    {"hextor", "hextor", invent_pair, .game = 4},
    {"neighbors", "neighbors", invent_neighbors, .game = 4},
    {"area", "area", invent_area, .game = 5, .web = 5},
    {"line", "line", invent_pair, .web = 3},
    {"centers", "centers", invent_hexes, .web = 8},
    {"locate", "locate", invent_locate, .web = 20},
    {"outline", "outline", invent_hexes, .web = 5},
    {"road-curve", "road-curve", invent_move, .web = 5},
    {"line-of-fire", "line-of-fire", invent_pair, .game = 20, .web = 5},
    {"view", "view", invent_view, .game = 15, .web = 7},
    {"reach", "reach", invent_reach, .game = 12, .web = 10},
    {"path", "path", invent_path, .game = 15, .web = 20},
    {"far-path", "path", invent_far_path, .game = 1},
    {"check-path", "check-path", invent_move, .game = 14},
    {"flow", "flow", invent_flow, .game = 2},
    {"cells", "cells", invent_cells, .web = 12},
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
    mix shares = {.prefers_get = strcmp(text, "web") == 0};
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
