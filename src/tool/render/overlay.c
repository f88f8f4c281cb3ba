/* Draws a query's arguments and its answer on top of the map. */
#include "tool/common/cli.h"
#include "tool/render/svg.h"
#include "tool/render/unit.h"

#include <math.h>
#include <stdlib.h>

#define ACCENT "#7a1fd6"
#define ALARM "#e0261c"

enum {
    ANNOTATIONS_MAX = 5000 /* the most hexes that get a cost or an arrow */
};

typedef struct hex_list {
    const hexmap_hex *hexes;
    size_t count;
} hex_list;

/* All zero unless the query has such a parameter, and it was given. */
static const argument *argument_named(const query_result *answer, const char *name,
                                      parameter_type type)
{
    static const argument none;
    for (size_t i = 0; i < PARAMETERS_MAX; i++) {
        const parameter *declared = &answer->asked->parameters[i];
        if (answer->in[i].given && declared->type == type && strcmp(declared->name, name) == 0)
            return &answer->in[i];
    }
    return &none;
}

static hex_list hexes_given(const query_result *answer, const char *name)
{
    const argument *one = argument_named(answer, name, PARAMETER_HEX);
    const argument *list = argument_named(answer, name, PARAMETER_HEXES);
    if (one->is_list)
        return (hex_list){one->hexes, one->count};
    return one->given ? (hex_list){&one->hex, 1} : (hex_list){list->hexes, list->count};
}

static void draw_tinted_area(picture *canvas, hex_list area, const char *fill)
{
    hexmap_hex *tiles = require_memory(calloc(area.count + 1, sizeof *tiles));
    size_t count = 0;
    for (size_t i = 0; i < area.count; i++) {
        hexmap_hex hex = area.hexes[i];
        if (hex.q % canvas->stride == 0 && hex.r % canvas->stride == 0 &&
            picture_shows(canvas, hex))
            tiles[count++] = (hexmap_hex){hex.q / canvas->stride, hex.r / canvas->stride};
    }
    path_begin(canvas, "fill='%s' fill-opacity='.45' stroke-width='%.0f'", fill, 14 * canvas->zoom);
    path_region(canvas, tiles, count);
    path_end(canvas, NULL);
    free(tiles);
}

static void draw_area(picture *canvas, hex_list area)
{
    draw_tinted_area(canvas, area, "#f3e6ff");
}

/* Tints each source's or region's hexes. With more groups than tints, some share one. */
static void draw_groups(picture *canvas, hex_list area, const int32_t *groups)
{
    static const char *const tints[] = {"#f3e6ff", "#ff9d5c", "#5cc8ff", "#ffe95c",
                                        "#ff7ab8", "#6dffb0", "#9d8cff", "#8a5a2b"};
    hexmap_hex *chosen = require_memory(calloc(area.count + 1, sizeof *chosen));
    for (size_t tint = 0; tint < COUNT_OF(tints); tint++) {
        size_t count = 0;
        for (size_t i = 0; i < area.count; i++)
            if (groups[i] >= 0 && (size_t)groups[i] % COUNT_OF(tints) == tint)
                chosen[count++] = area.hexes[i];
        if (count > 0)
            draw_tinted_area(canvas, (hex_list){chosen, count}, tints[tint]);
    }
    free(chosen);
}

/* A shot also gives the copy of its target that it is aimed at, and any other route NULL. */
static void draw_route(picture *canvas, hex_list route, const hexmap_hex *aimed_at,
                       const char *color)
{
    for (int pass = 0; pass < 2 && route.count > 0; pass++) {
        path_begin(canvas, "stroke='%s' stroke-width='%.0f'", pass ? color : "#fff",
                   (pass ? 32 : 54) * canvas->zoom);
        if (aimed_at)
            path_shot(canvas, route.hexes[0], *aimed_at);
        else
            path_route(canvas, route.hexes, route.count);
        path_end(canvas, NULL);
    }
}

/* With facing a hex is listed several times, and the cheapest comes first. */
static bool is_listed_before(const query_result *answer, size_t index)
{
    for (size_t i = 0; answer->facings.items && i < index; i++)
        if (hexmap_equal(answer->hexes.items[i], answer->hexes.items[index]))
            return true;
    return false;
}

/* A hex that is reached in a later turn has that turn's number below its cost. */
static void draw_costs(picture *canvas, hex_list area, const query_result *answer)
{
    const hexmap_cost *costs = answer->costs.items;
    const int64_t *turns = answer->turns.items;
    fputs("<g fill='#35095f' stroke='none' font-size='64' font-weight='bold'>\n", canvas->out);
    for (size_t i = 0; i < area.count; i++) {
        if (is_listed_before(answer, i))
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, area.hexes[i]);
        fprintf(canvas->out, "<text x='%.0f' y='%.0f'>%.0f</text>\n", at.x, at.y + 22,
                (double)costs[i]);
        if (turns && turns[i] > 0)
            fprintf(canvas->out, "<text x='%.0f' y='%.0f' font-size='30'>turn %.0f</text>\n", at.x,
                    at.y + 52, (double)turns[i]);
    }
    fputs("</g>\n", canvas->out);
}

static void draw_arrows(picture *canvas, hex_list area, const query_result *flow)
{
    path_begin(canvas, "stroke-width='12'");
    for (size_t i = 0; i < area.count; i++) {
        if (flow->costs.items[i] == 0)
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, area.hexes[i]);
        hexmap_point to = picture_center_near(canvas, area.hexes[i], flow->next.items[i]);
        double shrink = 42 / hypot(to.x - at.x, to.y - at.y);
        double x = (to.x - at.x) * shrink;
        double y = (to.y - at.y) * shrink;
        path_move(canvas, (hexmap_point){at.x - x, at.y - y});
        path_line(canvas, (hexmap_point){at.x + x, at.y + y});
        path_move(canvas, (hexmap_point){at.x + (x - 2 * y) / 4, at.y + (y + 2 * x) / 4});
        path_line(canvas, (hexmap_point){at.x + x, at.y + y});
        path_line(canvas, (hexmap_point){at.x + (x + 2 * y) / 4, at.y + (y - 2 * x) / 4});
    }
    path_end(canvas, NULL);
}

/* Draws a line through points of the map's layout. */
static void draw_line(picture *canvas, const hexmap_point *points, size_t count, bool closed)
{
    path_begin(canvas, "stroke-width='%.0f'", 24 * canvas->zoom);
    path_move(canvas, picture_point(canvas, points[0]));
    for (size_t i = 0; i < count; i++)
        path_line(canvas, picture_point(canvas, points[i]));
    if (closed)
        putc('z', canvas->out);
    path_end(canvas, NULL);
}

/* The offset from the hex under a point to the map's own copy of it. */
static hexmap_hex shift_at(const picture *canvas, hexmap_point point)
{
    hexmap_hex hex;
    if (hexmap_layout_locate(&hexmap_map_settings(canvas->map)->layout, point, &hex) != HEXMAP_OK)
        return (hexmap_hex){0, 0};
    return hexmap_subtract(hexmap_wrap_hex(canvas->map, hex), hex);
}

static void draw_shifted_line(picture *canvas, const hexmap_point *points, size_t count,
                              hexmap_hex shift)
{
    if (hexmap_equal(shift, (hexmap_hex){0, 0})) {
        draw_line(canvas, points, count, false);
        return;
    }
    hexmap_point origin = canvas->hex_layout.origin;
    hexmap_point moved = hexmap_layout_center(&canvas->hex_layout, shift);
    fprintf(canvas->out, "<g transform='translate(%.0f %.0f)'>", moved.x - origin.x,
            moved.y - origin.y);
    draw_line(canvas, points, count, false);
    fputs("</g>\n", canvas->out);
}

/* A curve runs on past the seam, so each part of it is moved back onto the map. */
static void draw_curve(picture *canvas, const hexmap_point *points, size_t count)
{
    size_t start = 0;
    hexmap_hex shift = shift_at(canvas, points[0]);
    for (size_t i = 1; i < count; i++) {
        hexmap_hex next = shift_at(canvas, points[i]);
        if (hexmap_equal(next, shift))
            continue;
        draw_shifted_line(canvas, points + start, i + 1 - start, shift);
        start = i - 1;
        shift = next;
    }
    draw_shifted_line(canvas, points + start, count - start, shift);
}

static void draw_centers(picture *canvas, hex_list list)
{
    path_begin(canvas, "stroke-width='%.0f'", 48 * canvas->zoom);
    for (size_t i = 0; i < list.count; i++) {
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, list.hexes[i]);
        path_move(canvas, at);
        path_line(canvas, at);
    }
    path_end(canvas, NULL);
}

static void draw_outline(picture *canvas, hex_list list)
{
    const hexmap_layout *layout = &hexmap_map_settings(canvas->map)->layout;
    hexmap_outline outline;
    require_ok(hexmap_outline_trace(layout, list.hexes, list.count, &outline));
    for (size_t i = 0; i < outline.ring_count; i++)
        draw_line(canvas, &outline.corners[outline.starts[i]],
                  outline.starts[i + 1] - outline.starts[i], true);
    hexmap_outline_free(&outline);
}

static void draw_pin(picture *canvas, hexmap_hex hex, const char *fill, const char *ring)
{
    hexmap_point at = hexmap_layout_center(&canvas->hex_layout, hex);
    fprintf(canvas->out,
            "<circle cx='%.0f' cy='%.0f' r='%.0f' fill='%s' stroke='%s' stroke-width='%.0f'/>\n",
            at.x, at.y, 52 * canvas->zoom, fill, ring, 16 * canvas->zoom);
}

static void draw_given_hexes(picture *canvas, const query_result *answer)
{
    static const struct {
        const char *name, *fill, *ring;
    } pins[] = {{"blocked", "#5c120d", "#fff"}, {"opaque", "#555", "#fff"},
                {"no_stop", "#1f8a4c", "#fff"}, {"must_stop", "#f0a020", "#fff"},
                {"to", ACCENT, "#fff"},         {"from", "#fff", ACCENT},
                {"center", "#fff", ACCENT},     {"hex", "#fff", ACCENT}};
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        hex_list given = hexes_given(answer, pins[i].name);
        for (size_t k = 0; k < given.count; k++)
            draw_pin(canvas, given.hexes[k], pins[i].fill, pins[i].ring);
    }
}

/* Draws a shot or a move. If it was stopped it is red, with a pin where that happened. */
static void draw_attempt(picture *canvas, hex_list route, const query_result *answer)
{
    const hexmap_hex *stop = answer->stopped_at.items;
    draw_route(canvas, route, answer->aimed_at.items, stop ? ALARM : ACCENT);
    if (stop)
        draw_pin(canvas, *stop, ALARM, "#fff");
}

static void draw_listed_hexes(picture *canvas, hex_list listed, const query_result *answer)
{
    if (answer->fringe.count > 0)
        draw_tinted_area(canvas, (hex_list){answer->fringe.items, answer->fringe.count}, ALARM);
    if (answer->groups.items)
        draw_groups(canvas, listed, answer->groups.items);
    else
        draw_area(canvas, listed);
    if (canvas->stride > 1 || listed.count > ANNOTATIONS_MAX)
        return;
    if (answer->next.items)
        draw_arrows(canvas, listed, answer);
    else if (answer->costs.items)
        draw_costs(canvas, listed, answer);
    draw_facings(canvas, &(unit_places){.hexes = listed.hexes,
                                        .facings = answer->facings.items,
                                        .count = listed.count});
}

static void draw_located(picture *canvas, const query_result *answer)
{
    const argument *list = argument_named(answer, "points", PARAMETER_POINTS);
    const hexmap_layout *layout = &hexmap_map_settings(canvas->map)->layout;
    hexmap_hex *hexes = require_memory(calloc(list->count + 1, sizeof *hexes));
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count +=
            hexmap_wrap_locate(canvas->map, layout, list->points[i], &hexes[count]) == HEXMAP_OK;
    draw_area(canvas, (hex_list){hexes, hexmap_map_filter(canvas->map, hexes, count)});
    free(hexes);
}

static bool is_query(const query_result *answer, const char *name)
{
    return strcmp(answer->asked->name, name) == 0;
}

static void draw_answer(picture *canvas, const query_result *answer)
{
    hex_list listed = {answer->hexes.items, answer->hexes.count};
    hex_list from = hexes_given(answer, "from");
    hex_list to = hexes_given(answer, "to");
    if (is_query(answer, "path"))
        draw_route(canvas, listed, NULL, ACCENT);
    else if (is_query(answer, "check-path"))
        draw_attempt(canvas, hexes_given(answer, "hexes"), answer);
    else if (is_query(answer, "centers"))
        draw_centers(canvas, hexes_given(answer, "hexes"));
    else if (is_query(answer, "outline"))
        draw_outline(canvas, hexes_given(answer, "hexes"));
    else if (is_query(answer, "locate"))
        draw_located(canvas, answer);
    else if (answer->curve.items)
        draw_curve(canvas, answer->curve.items, answer->curve.count);
    else if (listed.hexes)
        draw_listed_hexes(canvas, listed, answer);
    else if (from.count == 1 && to.count == 1 && !is_query(answer, "cost-table"))
        draw_attempt(canvas, (hex_list){(hexmap_hex[]){*from.hexes, *to.hexes}, 2}, answer);
}

/* The move that path found or check-path was given. It is empty for other queries. */
static unit_places move_of(const query_result *answer, const hexmap_profile *profile)
{
    unit_places move = {.turns = answer->turns.items, .turn_count = answer->turns.count};
    if (is_query(answer, "path")) {
        move.hexes = answer->hexes.items;
        move.facings = answer->facings.items;
        move.count = answer->hexes.count;
    } else if (is_query(answer, "check-path")) {
        hex_list given = hexes_given(answer, "hexes");
        move.hexes = given.hexes;
        move.count = given.count;
        if (profile->has_rotate_cost)
            move.facings = argument_named(answer, "facings", PARAMETER_HEXTORS)->hextors;
    }
    return move;
}

void draw_overlay(picture *canvas, const query_result *answer)
{
    fputs("<g id='answer' stroke='" ACCENT "' pointer-events='none'>\n", canvas->out);
    hexmap_profile profile = hexmap_profile_resolve(
        canvas->map, argument_named(answer, "profile", PARAMETER_PROFILE)->profile);
    unit_places move = move_of(answer, &profile);
    bool shows_unit = move.count > 0 && canvas->stride == 1;
    if (shows_unit)
        draw_bodies(canvas, &move, &profile);
    draw_answer(canvas, answer);
    draw_given_hexes(canvas, answer);
    if (shows_unit) {
        draw_facings(canvas, &move);
        draw_turn_ends(canvas, &move);
    }
    fputs("</g>\n", canvas->out);
}
