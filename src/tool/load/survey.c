#include "tool/load/survey.h"

#include "format/document/document.h"
#include "generate/noise.h"
#include "tool/common/cli.h"
#include "tool/common/progress.h"

enum {
    WHOLE_MAP_MAX = 4096, /* hexes in a map that is read whole, as one region */
    REGION_SIZE = 48,     /* hexes across */
    REGION_TRIES = 4000,  /* a thin map leaves most of its bounds empty */
    NEAR_TRIES = 64,
    MOVES = 48
};

int32_t pick_between(survey *land, int32_t low, int32_t high)
{
    return low + (int32_t)noise_below(&land->random, (uint32_t)(high - low + 1));
}

json_t *pick_element(survey *land, const json_t *array)
{
    return json_array_get(array, noise_below(&land->random, (uint32_t)json_array_size(array)));
}

const region *pick_region(survey *land)
{
    return &land->regions[noise_below(&land->random, (uint32_t)land->region_count)];
}

hexmap_hex pick_hex(survey *land, const region *part)
{
    return part->hexes[noise_below(&land->random, (uint32_t)part->count)];
}

hexmap_hex pick_near(survey *land, const region *part, hexmap_hex hex, int32_t range)
{
    hexmap_hex nearest = pick_hex(land, part);
    for (int i = 0; i < NEAR_TRIES && hexmap_range(hex, nearest) > range; i++) {
        hexmap_hex other = pick_hex(land, part);
        if (hexmap_range(hex, other) < hexmap_range(hex, nearest))
            nearest = other;
    }
    return nearest;
}

json_t *hex_json(const survey *land, hexmap_hex hex)
{
    hexmap_position at = hexmap_to_coords(hex, land->coords);
    return json_pack(hexmap_coords_dimensions(land->coords) == 3 ? "[iii]" : "[ii]", at.x, at.y,
                     at.z);
}

json_t *viewport_json(const survey *land, hexmap_point middle, double columns, double rows)
{
    double x = columns * land->layout.width / 2;
    double y = rows * land->layout.height / 2;
    return json_pack("[ffff]", middle.x - x, middle.y - y, middle.x + x, middle.y + y);
}

const char *json_text(const json_t *json)
{
    return require_memory(
        json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)));
}

static noreturn void fail_to_understand(const problem *error)
{
    fail("cannot understand the daemon's reply: %s", error->detail);
}

/* 0 if the terrain cannot be entered. */
static int64_t terrain_cost(const json_t *terrains, const json_t *name)
{
    json_t *cost = json_object_get(json_object_get(terrains, json_string_value(name)), "cost");
    return cost ? json_integer_value(cost) : 1;
}

static void add_region(survey *land, json_t *cells, const json_t *terrains, arena *pool)
{
    problem error;
    field reply = field_root(cells, &error);
    field hexes = field_member(&reply, "hexes");
    size_t count = json_array_size(hexes.json);
    if (count == 0)
        return;
    region part = {require_memory(arena_allocate(pool, count, sizeof(hexmap_hex))), 0};
    json_t *names = json_object_get(cells, "terrains");
    int64_t total_cost = 0;
    for (size_t i = 0; i < count; i++)
        total_cost += terrain_cost(terrains, json_array_get(names, i));
    for (size_t i = 0; i < count; i++) {
        field hex = field_element(&hexes, i);
        bool is_wanted = total_cost == 0 || terrain_cost(terrains, json_array_get(names, i)) > 0;
        if (is_wanted && !read_hex(&hex, land->coords, &part.hexes[part.count++]))
            fail_to_understand(&error);
    }
    if (total_cost > 0 && part.count > 0)
        land->step_cost = total_cost / (int64_t)part.count;
    land->regions[land->region_count++] = part;
}

static void sample_regions(survey *land, const client *daemon, const field *about, arena *pool)
{
    json_t *terrains = json_object_get(about->json, "terrains");
    if (json_integer_value(json_object_get(about->json, "hex_count")) <= WHOLE_MAP_MAX) {
        add_region(land, client_ask(daemon, "/cells", NULL), terrains, pool);
        return;
    }
    field bounds = field_member(about, "bounds");
    double box[4];
    if (!read_reals(&bounds, 4, "[x0, y0, x1, y1]", box))
        fail_to_understand(about->error);
    for (int i = 0; i < REGION_TRIES && land->region_count < REGIONS_MAX; i++) {
        progress_fraction("Reading the map", (double)land->region_count / REGIONS_MAX);
        hexmap_point middle;
        middle.x = box[0] + (box[2] - box[0]) * pick_between(land, 0, 10000) / 10000;
        middle.y = box[1] + (box[3] - box[1]) * pick_between(land, 0, 10000) / 10000;
        json_t *body =
            json_pack("{so}", "viewport", viewport_json(land, middle, REGION_SIZE, REGION_SIZE));
        add_region(land, client_ask(daemon, "/cells", json_text(body)), terrains, pool);
    }
}

static void sample_moves(survey *land, const client *daemon)
{
    for (int i = 0; i < MOVES; i++) {
        const region *part = pick_region(land);
        hexmap_hex from = pick_hex(land, part);
        json_t *to = hex_json(land, pick_near(land, part, from, 8));
        json_t *body = json_pack("{sososI}", "from", hex_json(land, from), "to", to, "budget",
                                 (json_int_t)land->step_cost * 20);
        json_t *move = json_object_get(client_ask(daemon, "/path", json_text(body)), "hexes");
        json_array_append_new(land->moves, move ? move : json_pack("[o]", hex_json(land, from)));
    }
}

survey survey_map(const client *daemon, uint64_t seed, arena *pool)
{
    survey land = {.step_cost = 1, .profiles = json_array(), .moves = json_array(), .random = seed};
    problem error;
    field about = field_root(client_ask(daemon, "", NULL), &error);
    field coords = field_member(&about, "coords");
    field layout = field_member(&about, "layout");
    if (!read_coords(&coords, &land.coords) || !read_layout(&layout, HEXMAP_POINTY, &land.layout))
        fail_to_understand(&error);

    const char *name;
    json_t *profile;
    json_object_foreach (json_object_get(about.json, "profiles"), name, profile)
        json_array_append_new(land.profiles, json_string(name));
    sample_regions(&land, daemon, &about, pool);
    if (land.region_count == 0)
        fail("found no hexes on the map to ask about");
    sample_moves(&land, daemon);
    return land;
}
