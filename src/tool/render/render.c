/* hexmap render draws a map as SVG, with a query's answer on top. */
#include "tool/render/render.h"

#include "base/arena.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"
#include "tool/common/question.h"
#include "tool/render/picture.h"

#include <stdlib.h>

enum {
    OPTION_WIDTH = 256,
    OPTION_CENTER,
    OPTION_RADIUS,
    OPTION_MAX_HEXES,
    OPTION_NUMBERS
};

static const struct argp_option options[] = {
    OUTPUT_OPTION,
    {"width", OPTION_WIDTH, "PIXELS", 0, "The picture's width (default: to suit the map)", 0},
    {"center", OPTION_CENTER, "HEX", 0, "Draw only what is round this hex, such as 20,24", 0},
    {"radius", OPTION_RADIUS, "N", 0, "How far round --center, in hexes (default: 16)", 0},
    {"numbers", OPTION_NUMBERS, NULL, 0, "Write each hex's coordinates on it", 0},
    {"max-hexes", OPTION_MAX_HEXES, "N", 0,
     "Past this many, draw an overview with larger hexes (default: 70000)", 0},
    {0}};

static const char help[] =
    "Draw a map as SVG: terrain, relief, barriers, roads and markers. Given a query, as for "
    "\"hexmap query\", draw its answer on top.\v" MAP_HELP "\n\n"
    "Examples:\n"
    "  hexmap render level.tmx --numbers -o level.svg\n"
    "  hexmap render demo path from=20,24 to=34,23 -o path.svg\n"
    "  hexmap render world.json --center 500,500 --radius 40 -o part.svg";

typedef struct request {
    file_arguments files;
    question asked;
    picture_options look;
    const char *center;
    int32_t radius; /* 0 if not given */
} request;

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    switch (key) {
    case OPTION_WIDTH:
        wanted->look.width = (double)option_integer("--width", text, 16, 1000000);
        return 0;
    case OPTION_CENTER:
        wanted->center = text;
        return 0;
    case OPTION_RADIUS:
        wanted->radius = (int32_t)option_integer("--radius", text, 1, HEXMAP_COORD_MAX);
        return 0;
    case OPTION_MAX_HEXES:
        wanted->look.max_hexes = (size_t)option_integer("--max-hexes", text, 100, HEXMAP_BOX_MAX);
        return 0;
    case OPTION_NUMBERS:
        wanted->look.numbers = true;
        return 0;
    case ARGP_KEY_ARG:
        if (!wanted->files.map)
            break;
        question_add(&wanted->asked, text);
        return 0;
    default:
        break;
    }
    return parse_file_argument(key, text, &wanted->files);
}

/* The square round --center. The thread must be inside an arena, for the parser. */
static hexmap_rect viewport_of(const request *wanted, const hexmap_map *map)
{
    const hexmap_settings *settings = hexmap_map_settings(map);
    char text[128];
    snprintf(text, sizeof text, "[%.100s]", wanted->center);
    problem error;
    field value = field_root(parse_json(text, strlen(text), &error), &error);
    hexmap_hex hex;
    if (!value.json || !read_hex(&value, settings->coords, &hex))
        fail_usage("--center takes a hex in %s coordinates, such as 0,0%s, not \"%s\"",
                   hexmap_coords_name(settings->coords),
                   hexmap_coords_dimensions(settings->coords) == 3 ? ",0" : "", wanted->center);
    if (!hexmap_map_contains(map, hex))
        fail("--center %s is not on the map", wanted->center);

    hexmap_point middle = hexmap_layout_center(&settings->layout, hexmap_wrap_hex(map, hex));
    double hexes = (wanted->radius ? wanted->radius : 16) + 0.5;
    double reach =
        hexes * (settings->layout.orientation == HEXMAP_POINTY ? settings->layout.width
                                                               : settings->layout.height);
    return (hexmap_rect){{middle.x - reach, middle.y - reach},
                         {middle.x + reach, middle.y + reach}};
}

/* Exits if the query is refused. */
static void ask(question *asked, const hexmap_map *map, query_result *answer)
{
    for (size_t i = 0; i < asked->count; i++)
        if (strcmp(asked->parameters[i].name, "layout") == 0)
            fail_usage("a picture is in the map's own layout: leave out layout=");
    asked->result = answer;
    writer unused = {0};
    problem error;
    bool answered = question_answer(asked, map, &unused, &error);
    writer_free(&unused);
    if (!answered) {
        say("%s", error.detail);
        exit(EXIT_REFUSED);
    }
}

static void draw(const request *wanted, const hexmap_map *map, const query_result *answer,
                 FILE *stream)
{
    picture_options look = wanted->look;
    hexmap_rect viewport;
    if (wanted->center) {
        viewport = viewport_of(wanted, map);
        look.viewport = &viewport;
    }

    picture canvas = picture_begin(stream, map, &look);
    if (canvas.stride > 1)
        remark(
            "drew an overview, one hex in %d each way, with no barriers; for detail, use --center "
            "or --max-hexes",
            canvas.stride);
    draw_ground(&canvas);
    draw_symbols(&canvas);
    draw_barriers(&canvas);
    draw_roads(&canvas);
    if (answer->asked)
        draw_overlay(&canvas, answer);
    if (look.numbers)
        draw_numbers(&canvas);
    draw_markers(&canvas);
    picture_end(&canvas);
}

int render_command(int argc, char **argv)
{
    request wanted = {.look.max_hexes = 70000};
    parse_command_line(
        &(struct argp){options, parse_option, "MAP [QUERY [NAME=VALUE...]]", .doc = help}, argc,
        argv, &wanted);
    if (wanted.radius && !wanted.center)
        fail_usage("--radius needs --center");
    FILE *stream = output_open(wanted.files.output);
    hexmap_map *map = load_map(wanted.files.map);

    arena memory = {0};
    arena_enter(&memory);
    query_result answer = {0};
    if (wanted.asked.name)
        ask(&wanted.asked, map, &answer);
    draw(&wanted, map, &answer, stream);
    arena_leave(&memory);
    arena_free(&memory);

    output_close(stream);
    hexmap_map_release(map);
    question_free(&wanted.asked);
    return EXIT_SUCCESS;
}
