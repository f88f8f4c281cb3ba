/* Two small maps that show what the demo island cannot: a world that wraps, and fog of war. */
#include "format/fog/fog.h"
#include "generate/generate.h"

enum {
    GLOBE_COLUMNS = 72,
    GLOBE_ROWS = 40,
    GLOBE_WATER = 62,
    GLOBE_SEED = 16, /* gives four continents, and land across the seam */
    SCOUT_RADIUS = 7
};

static hexmap_map *make_globe(void)
{
    generate_options options = generate_defaults();
    options.seed = GLOBE_SEED;
    options.water = GLOBE_WATER;
    options.shape.width = options.settings.wrap.columns = GLOBE_COLUMNS;
    options.shape.height = GLOBE_ROWS;
    options.settings.description = "A world that wraps from east to west";
    hexmap_map *map;
    return generate_map(&options, &map) == HEXMAP_OK ? map : NULL;
}

/* The hexes are kept in the scratch. */
static bool scout(const hexmap_map *island, hexmap_scratch *scratch, hexmap_seen *seen)
{
    const hexmap_hex scouts[] = {hexmap_hex_at(20, 24, HEXMAP_ODD_R),
                                 hexmap_hex_at(23, 17, HEXMAP_ODD_R),
                                 hexmap_hex_at(29, 19, HEXMAP_ODD_R)};
    hexmap_viewers viewers = hexmap_viewers_at(scouts, COUNT_OF(scouts), SCOUT_RADIUS);
    hexmap_sight sight = hexmap_sight_defaults(island);
    return hexmap_view(island, &viewers, &sight, scratch, seen) == HEXMAP_OK;
}

static hexmap_map *hide_all_but(const hexmap_map *source, const hexmap_seen *seen)
{
    problem error;
    hexmap_map *blank = fog_blank(source, "fog", &error);
    if (!blank)
        return NULL;
    arena memory = {0};
    arena_enter(&memory);
    field no_edits = field_root(parse_json("{}", strlen("{}"), &error), &error);
    fog_reveal reveal = {source, seen->hexes, seen->count};
    hexmap_map *known =
        no_edits.json ? fog_patch(blank, &reveal, &no_edits, &memory, 0, NULL) : NULL;
    arena_leave(&memory);
    arena_free(&memory);
    hexmap_map_release(blank);
    return known;
}

/* What a team knows of the island, once it has scouted the road from the harbour. */
static hexmap_map *make_team_map(void)
{
    hexmap_map *island = generate_demo();
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_seen seen = {0};
    hexmap_map *known =
        island && scratch && scout(island, scratch, &seen) ? hide_all_but(island, &seen) : NULL;
    hexmap_scratch_free(scratch);
    hexmap_map_release(island);
    return known;
}

const built_in_map demo_companions[DEMO_COMPANIONS] = {
    {"demo-fog", make_team_map},
    {"demo-globe", make_globe},
};
