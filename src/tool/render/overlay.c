/* A query's answer on top of the map, read from the same JSON that a client would get. */
#include "tool/common/cli.h"
#include "tool/render/svg.h"

#include "json/node.h"
#include <math.h>
#include <stdlib.h>

#define ACCENT "#7a1fd6"
#define ALARM "#e0261c"

enum {
    ANNOTATIONS_MAX = 5000 /* costs or arrows */
};

typedef struct hex_list {
    hexmap_hex *hexes; /* to be freed */
    size_t count;
} hex_list;

static const char *parameter_text(const question *asked, const char *name)
{
    for (size_t i = 0; i < asked->count; i++) {
        if (strcmp(asked->parameters[i].name, name) == 0)
            return asked->parameters[i].value;
    }
    return NULL;
}

json_t *overlay_ask(const question *asked, const hexmap_map *map)
{
    if (parameter_text(asked, "layout"))
        fail_usage("a picture is in the map's own layout: leave out layout=");
    writer reply = {0};
    problem error;
    bool answered = question_answer(asked, map, &reply, &error);
    writer_finish(&reply);
    json_t *answer = answered ? parse_json(reply.data, reply.length, &error) : NULL;
    writer_free(&reply);
    if (!answer) {
        say("%s", error.detail);
        exit(EXIT_REFUSED);
    }
    return answer;
}

static hexmap_coords reply_coords(const picture *canvas, const question *asked)
{
    const char *name = parameter_text(asked, "into");
    name = name ? name : parameter_text(asked, "coords");
    for (hexmap_coords coords = 0; name && coords < HEXMAP_COORDS_COUNT; coords++) {
        if (strcmp(name, hexmap_coords_name(coords)) == 0)
            return coords;
    }
    return hexmap_map_settings(canvas->map)->coords;
}

static hexmap_point point_of(const json_t *pair)
{
    return (hexmap_point){json_number_value(json_array_get(pair, 0)),
                          json_number_value(json_array_get(pair, 1))};
}

static hexmap_hex hex_of(const json_t *numbers, hexmap_coords coords)
{
    hexmap_point pair = point_of(numbers);
    return hexmap_hex_at((int32_t)pair.x, (int32_t)pair.y, coords);
}

/* Nulls are left out. */
static hex_list hexes_of(const json_t *array, hexmap_coords coords)
{
    hex_list list = {require_memory(calloc(json_array_size(array) + 1, sizeof(hexmap_hex))), 0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_array(json_array_get(array, i)))
            list.hexes[list.count++] = hex_of(json_array_get(array, i), coords);
    }
    return list;
}

/* The hexes of one parameter. The query `convert` reads them, in whatever way they were written. */
static hex_list hexes_given(const picture *canvas, const question *asked, const char *name)
{
    question convert = {"convert", require_memory(calloc(asked->count + 2, sizeof(text_parameter))),
                        .count = 0};
    for (size_t i = 0; i < asked->count; i++) {
        text_parameter given = asked->parameters[i];
        if (strcmp(given.name, name) == 0)
            convert.parameters[convert.count++] = (text_parameter){"hexes", given.value};
        else if (strcmp(given.name, "coords") == 0)
            convert.parameters[convert.count++] = given;
    }
    convert.parameters[convert.count++] = (text_parameter){"into", "axial"};
    json_t *answer = parameter_text(asked, name) ? overlay_ask(&convert, canvas->map) : NULL;
    question_free(&convert);
    return hexes_of(json_object_get(answer, "hexes"), HEXMAP_AXIAL);
}

static void draw_area(picture *canvas, hex_list area)
{
    hexmap_hex *tiles = require_memory(calloc(area.count + 1, sizeof *tiles));
    size_t count = 0;
    for (size_t i = 0; i < area.count; i++) {
        hexmap_hex hex = area.hexes[i];
        if (hex.q % canvas->stride == 0 && hex.r % canvas->stride == 0 &&
            picture_shows(canvas, hex))
            tiles[count++] = (hexmap_hex){hex.q / canvas->stride, hex.r / canvas->stride};
    }
    path_begin(canvas, "fill='#f3e6ff' fill-opacity='.45' stroke-width='%.0f'", 14 * canvas->zoom);
    path_region(canvas, tiles, count);
    path_end(canvas, NULL);
    free(tiles);
}

static void draw_route(picture *canvas, hex_list route, const char *color)
{
    for (int pass = 0; pass < 2 && route.count > 0; pass++) {
        path_begin(canvas, "stroke='%s' stroke-width='%.0f'", pass ? color : "#fff",
                   (pass ? 32 : 54) * canvas->zoom);
        path_route(canvas, route.hexes, route.count);
        path_end(canvas, NULL);
    }
}

static void draw_costs(picture *canvas, hex_list area, const json_t *costs)
{
    fputs("<g fill='#35095f' stroke='none' font-size='64' font-weight='bold'>\n", canvas->out);
    for (size_t i = 0; i < area.count; i++) {
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, area.hexes[i]);
        fprintf(canvas->out, "<text x='%.0f' y='%.0f'>%.0f</text>\n", at.x, at.y + 22,
                json_number_value(json_array_get(costs, i)));
    }
    fputs("</g>\n", canvas->out);
}

static void draw_arrows(picture *canvas, hex_list area, const json_t *next, hexmap_coords coords)
{
    path_begin(canvas, "stroke-width='12'");
    for (size_t i = 0; i < area.count; i++) {
        if (!json_is_array(json_array_get(next, i)))
            continue;
        hexmap_point at = hexmap_layout_center(&canvas->hex_layout, area.hexes[i]);
        hexmap_point to =
            hexmap_layout_center(&canvas->hex_layout, hex_of(json_array_get(next, i), coords));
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

/* Joined into a line, or else as dots. */
static void draw_points(picture *canvas, const json_t *points, bool joined, bool closed)
{
    path_begin(canvas, "stroke-width='%.0f'", (joined ? 24 : 48) * canvas->zoom);
    for (size_t i = 0; i < json_array_size(points); i++) {
        hexmap_point at = picture_point(canvas, point_of(json_array_get(points, i)));
        if (i == 0 || !joined)
            path_move(canvas, at);
        path_line(canvas, at);
    }
    if (closed)
        putc('z', canvas->out);
    path_end(canvas, NULL);
}

static void draw_pin(picture *canvas, hexmap_hex hex, const char *fill, const char *ring)
{
    hexmap_point at = hexmap_layout_center(&canvas->hex_layout, hex);
    fprintf(canvas->out,
            "<circle cx='%.0f' cy='%.0f' r='%.0f' fill='%s' stroke='%s' stroke-width='%.0f'/>\n",
            at.x, at.y, 52 * canvas->zoom, fill, ring, 16 * canvas->zoom);
}

static void draw_given_hexes(picture *canvas, const question *asked)
{
    static const struct {
        const char *name, *fill, *ring;
    } pins[] = {{"blocked", "#5c120d", "#fff"}, {"opaque", "#555", "#fff"},
                {"no_stop", "#1f8a4c", "#fff"}, {"must_stop", "#f0a020", "#fff"},
                {"to", ACCENT, "#fff"},         {"from", "#fff", ACCENT},
                {"center", "#fff", ACCENT},     {"hex", "#fff", ACCENT}};
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        hex_list given = hexes_given(canvas, asked, pins[i].name);
        for (size_t k = 0; k < given.count; k++)
            draw_pin(canvas, given.hexes[k], pins[i].fill, pins[i].ring);
        free(given.hexes);
    }
}

/* For the queries that answer about the segment between two hexes. */
static void draw_segment(picture *canvas, const question *asked, json_t *answer)
{
    hex_list from = hexes_given(canvas, asked, "from");
    hex_list to = hexes_given(canvas, asked, "to");
    json_t *obstacle = json_object_get(json_object_get(answer, "blocked_by"), "hex");
    hexmap_hex ends[] = {from.hexes[0], to.hexes[0]};
    draw_route(canvas, (hex_list){ends, 2}, obstacle ? ALARM : ACCENT);
    if (obstacle)
        draw_pin(canvas, hex_of(obstacle, reply_coords(canvas, asked)), ALARM, "#fff");
    free(from.hexes);
    free(to.hexes);
}

static void draw_checked_path(picture *canvas, const question *asked, json_t *answer)
{
    hex_list route = hexes_given(canvas, asked, "hexes");
    json_t *failed_at = json_object_get(answer, "failed_at");
    draw_route(canvas, route, failed_at ? ALARM : ACCENT);
    if (failed_at)
        draw_pin(canvas, route.hexes[json_integer_value(failed_at)], ALARM, "#fff");
    free(route.hexes);
}

static void draw_listed_hexes(picture *canvas, const question *asked, json_t *answer)
{
    hexmap_coords coords = reply_coords(canvas, asked);
    hex_list listed = hexes_of(json_object_get(answer, "hexes"), coords);
    json_t *next = json_object_get(answer, "next");
    json_t *costs = json_object_get(answer, "costs");
    if (strcmp(asked->name, "path") == 0) {
        draw_route(canvas, listed, ACCENT);
    } else {
        draw_area(canvas, listed);
        bool has_room = canvas->stride == 1 && listed.count <= ANNOTATIONS_MAX;
        if (has_room && next)
            draw_arrows(canvas, listed, next, coords);
        else if (has_room && costs)
            draw_costs(canvas, listed, costs);
    }
    free(listed.hexes);
}

void draw_overlay(picture *canvas, const question *asked, json_t *answer)
{
    fputs("<g id='answer' stroke='" ACCENT "' pointer-events='none'>\n", canvas->out);
    if (json_object_get(answer, "hexes"))
        draw_listed_hexes(canvas, asked, answer);
    if (json_object_get(answer, "valid"))
        draw_checked_path(canvas, asked, answer);
    if (json_object_get(answer, "range") || json_object_get(answer, "hextor"))
        draw_segment(canvas, asked, answer);
    if (json_object_get(answer, "points"))
        draw_points(canvas, json_object_get(answer, "points"), json_object_get(answer, "pieces"),
                    false);
    json_t *rings = json_object_get(answer, "rings");
    for (size_t i = 0; i < json_array_size(rings); i++)
        draw_points(canvas, json_array_get(rings, i), true, true);
    if (strcmp(asked->name, "angles") != 0) /* whose `from` and `to` are not hexes */
        draw_given_hexes(canvas, asked);
    fputs("</g>\n", canvas->out);
}
