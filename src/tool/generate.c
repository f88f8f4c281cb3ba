/* hexmap generate makes a natural-looking map from a seed. */
#include "generate/generate.h"
#include "tool/commands.h"
#include "tool/common/cli.h"
#include "tool/common/maps.h"
#include "tool/common/output.h"
#include "tool/common/progress.h"

#include <stdlib.h>

enum {
    OPTION_SEED = 256,
    OPTION_SHAPE,
    OPTION_WIDTH,
    OPTION_HEIGHT,
    OPTION_RADIUS,
    OPTION_WRAP,
    OPTION_WATER,
    OPTION_ISLAND,
    OPTION_COORDS,
    OPTION_ORIENTATION,
    OPTION_HEX_SIZE
};

enum {
    DEFAULT_RADIUS = 24,
    NOT_GIVEN = -1
};

enum {
    WRAP_COLUMNS,
    WRAP_ROWS,
    WRAP_BOTH,
    WRAP_HEXAGON
};
static const char *const wrap_names[] = {[WRAP_COLUMNS] = "columns",
                                         [WRAP_ROWS] = "rows",
                                         [WRAP_BOTH] = "both",
                                         [WRAP_HEXAGON] = "hexagon",
                                         NULL};

static const struct argp_option options[] = {
    OUTPUT_OPTION,
    {"seed", OPTION_SEED, "N", 0, "Which map to make (default: 1)", 0},
    {.doc = "Extent:"},
    {"shape", OPTION_SHAPE, "SHAPE", 0,
     "rectangle, hexagon or circle (default: rectangle, or hexagon with --radius)", 0},
    {"width", OPTION_WIDTH, "N", 0, "A rectangle's columns (default: 64)", 0},
    {"height", OPTION_HEIGHT, "N", 0, "A rectangle's rows (default: 48)", 0},
    {"radius", OPTION_RADIUS, "N", 0, "Of a hexagon or circle, in hexes (default: 24)", 0},
    {"wrap", OPTION_WRAP, "WAY", 0,
     "Make a round world: columns or rows for a cylinder, both for a torus, or hexagon", 0},
    {.doc = "Landscape:"},
    {"water", OPTION_WATER, "PERCENT", 0, "How much is sea (default: 25, or 45 for an island)", 0},
    {"island", OPTION_ISLAND, NULL, 0, "Put the sea round the rim", 0},
    {.doc = "Numbering and layout:"},
    {"coords", OPTION_COORDS, "SYSTEM", 0,
     "Such as axial or even-q (default: odd-r, or odd-q if flat)", 0},
    {"orientation", OPTION_ORIENTATION, "WAY", 0, "pointy or flat (default: as suits --coords)", 0},
    {"hex-size", OPTION_HEX_SIZE, "LENGTH", 0, "Centre to corner (default: 32)", 0},
    {0}};

static const char help[] =
    "Make a map with coasts, woods, mountains, rivers, towns and roads. The same options give the "
    "same map on every machine.\v"
    "A rectangle starts at hex [0, 0]; the other shapes are centred on it. A map's bounding box "
    "holds up to 4096 x 4096 hexes.\n\n"
    "Examples:\n"
    "  hexmap generate --width 1024 --height 1024 -o world.json\n"
    "  hexmap generate --radius 30 --island --seed 7 | hexmap render - -o isle.svg";

typedef struct request {
    generate_options map;
    const char *output;
    int shape, wrap, coords, orientation, water; /* each is NOT_GIVEN until its option is seen */
    bool has_sides, has_radius;
    double hex_size;
} request;

static int option_coords(const char *text)
{
    coords_names names = all_coords_names();
    return option_choice("--coords", text, names.each);
}

static int32_t option_length(const char *option, const char *text, int32_t min, bool *given)
{
    *given = true;
    return (int32_t)option_integer(option, text, min, HEXMAP_COORD_MAX);
}

static error_t parse_option(int key, char *text, struct argp_state *state)
{
    request *wanted = state->input;
    switch (key) {
    case 'o':
        wanted->output = text;
        return 0;
    case OPTION_SEED:
        wanted->map.seed = (uint64_t)option_integer("--seed", text, 0, INT64_MAX);
        return 0;
    case OPTION_SHAPE:
        wanted->shape = option_choice("--shape", text, shape_names);
        return 0;
    case OPTION_WIDTH:
        wanted->map.shape.width = option_length("--width", text, 1, &wanted->has_sides);
        return 0;
    case OPTION_HEIGHT:
        wanted->map.shape.height = option_length("--height", text, 1, &wanted->has_sides);
        return 0;
    case OPTION_RADIUS:
        wanted->map.shape.radius = option_length("--radius", text, 0, &wanted->has_radius);
        return 0;
    case OPTION_WRAP:
        wanted->wrap = option_choice("--wrap", text, wrap_names);
        return 0;
    case OPTION_WATER:
        wanted->water = (int)option_integer("--water", text, 0, 100);
        return 0;
    case OPTION_ISLAND:
        wanted->map.island = true;
        wanted->map.water = 45;
        return 0;
    case OPTION_COORDS:
        wanted->coords = option_coords(text);
        return 0;
    case OPTION_ORIENTATION:
        wanted->orientation = option_choice("--orientation", text, orientation_names);
        return 0;
    case OPTION_HEX_SIZE:
        wanted->hex_size = option_real("--hex-size", text, 1e-6, 1e6);
        return 0;
    case ARGP_KEY_ARG:
        fail_usage("unexpected argument \"%s\"; to name the output, use -o FILE", text);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Fills in the defaults that depend on other options. */
static void complete(request *wanted)
{
    if (wanted->shape == NOT_GIVEN)
        wanted->shape =
            wanted->has_radius || wanted->wrap == WRAP_HEXAGON ? HEXMAP_HEXAGON : HEXMAP_RECTANGLE;
    if (wanted->shape == HEXMAP_RECTANGLE ? wanted->has_radius : wanted->has_sides)
        fail_usage("a rectangle takes --width and --height; a hexagon or circle takes --radius");
    if (wanted->coords == NOT_GIVEN)
        wanted->coords = wanted->orientation == HEXMAP_FLAT ? HEXMAP_ODD_Q : HEXMAP_ODD_R;
    if (wanted->orientation == NOT_GIVEN)
        wanted->orientation = (int)hexmap_coords_orientation((hexmap_coords)wanted->coords);
    if (wanted->water != NOT_GIVEN)
        wanted->map.water = wanted->water;

    wanted->map.shape.type = (hexmap_shape_type)wanted->shape;
    wanted->map.settings.coords = (hexmap_coords)wanted->coords;
    wanted->map.settings.layout =
        hexmap_layout_regular((hexmap_orientation)wanted->orientation, wanted->hex_size);
}

static void set_wrap(generate_options *map, int way)
{
    hexmap_wrap *wrap = &map->settings.wrap;
    if (map->shape.type != (way == WRAP_HEXAGON ? HEXMAP_HEXAGON : HEXMAP_RECTANGLE))
        fail_usage("a rectangle takes --wrap columns, rows or both, and a hexagon --wrap hexagon");
    wrap->columns = way == WRAP_COLUMNS || way == WRAP_BOTH ? map->shape.width : 0;
    wrap->rows = way == WRAP_ROWS || way == WRAP_BOTH ? map->shape.height : 0;
    wrap->radius = way == WRAP_HEXAGON ? map->shape.radius : 0;

    const char *coords = hexmap_coords_name(map->settings.coords);
    hexmap_wrap_fault fault = hexmap_wrap_check(*wrap, map->settings.coords);
    if (fault == HEXMAP_WRAP_TOO_SMALL || (way == WRAP_HEXAGON && wrap->radius == 0))
        fail_usage(
            "to wrap, give a --width or --height of at least %d, or a --radius of at least 1",
            HEXMAP_PERIOD_MIN);
    if (fault == HEXMAP_WRAP_NOT_A_GRID)
        fail_usage("%s has no columns and rows to wrap; give --coords such as odd-r or axial",
                   coords);
    if (fault == HEXMAP_WRAP_ODD_COLUMNS)
        fail_usage("%s staggers its columns, so give an even --width to wrap them", coords);
    if (fault == HEXMAP_WRAP_ODD_ROWS)
        fail_usage("%s staggers its rows, so give an even --height to wrap them", coords);
}

static void show_progress(double fraction)
{
    progress_fraction("Generating", fraction);
}

int generate_command(int argc, char **argv)
{
    request wanted = {generate_defaults(), .shape = NOT_GIVEN,       .wrap = NOT_GIVEN,
                      .coords = NOT_GIVEN, .orientation = NOT_GIVEN, .water = NOT_GIVEN};
    wanted.hex_size = wanted.map.settings.layout.size;
    wanted.map.shape.radius = DEFAULT_RADIUS;
    wanted.map.progress = show_progress;
    parse_command_line(&(struct argp){options, parse_option, .doc = help}, argc, argv, &wanted);
    complete(&wanted);
    if (wanted.wrap != NOT_GIVEN)
        set_wrap(&wanted.map, wanted.wrap);

    FILE *stream = output_open(wanted.output);
    hexmap_map *map = NULL;
    hexmap_status status = generate_map(&wanted.map, &map);
    if (status == HEXMAP_TOO_LARGE)
        fail("too large: a map's bounding box holds up to %d hexes, such as 4096 x 4096, a "
             "hexagon of radius 2047, or a circle of radius 1905",
             HEXMAP_BOX_MAX);
    require_ok(status);
    output_map(stream, map, false);
    output_close(stream);
    hexmap_map_release(map);
    return EXIT_SUCCESS;
}
