/* Builds and edits random maps through the public draft API. */
#include "support/random_map.h"

#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>

#define REQUIRE_OK(call) EXPECT((call) == HEXMAP_OK, #call)

static const char *const terrain_names[RANDOM_TERRAINS] = {"a", "b", "c", "d", "e", "f"};
static const char *const barrier_names[RANDOM_BARRIERS] = {"fence", "river", "wall"};
static const char *const road_names[] = {"high", "low", "old", "new", "ring", "toll"};
static const char *const profile_names[] = {"foot", "horse", "default"};

#define PICK(state, array) ((array)[random_between(state, 0, (int32_t)COUNT_OF(array) - 1)])

static int32_t random_cost(uint64_t *state, int32_t least, int32_t impassable_percent)
{
    if (random_chance(state, impassable_percent))
        return HEXMAP_IMPASSABLE;
    return random_between(state, least, random_chance(state, 10) ? HEXMAP_COST_MAX : 4);
}

static int32_t random_limit(uint64_t *state)
{
    return random_chance(state, 60) ? HEXMAP_NO_LIMIT : random_between(state, 0, 3);
}

void random_profile_fill(uint64_t *state, random_profile *made)
{
    hexmap_profile *profile = &made->profile;
    *profile = hexmap_profile_defaults();
    profile->costs = made->costs;
    profile->barriers = made->barriers;
    for (int i = 0; i < RANDOM_TERRAINS; i++)
        if (random_chance(state, 25))
            made->costs[profile->cost_count++] =
                (hexmap_override){terrain_names[i], random_cost(state, 1, 20)};
    for (int i = 0; i < RANDOM_BARRIERS; i++)
        if (random_chance(state, 25))
            made->barriers[profile->barrier_count++] =
                (hexmap_override){barrier_names[i], random_cost(state, 0, 30)};
    profile->climb = random_chance(state, 50) ? 0 : random_cost(state, 0, 0);
    profile->max_up = random_limit(state);
    profile->max_down = random_limit(state);
    profile->roads = random_chance(state, 75);
}

static hexmap_hex random_hex_in(uint64_t *state, hexmap_box box)
{
    int32_t column = box.column + random_between(state, 0, box.columns - 1);
    return hexmap_hex_at(column, box.row + random_between(state, 0, box.rows - 1), box.coords);
}

hexmap_hex random_map_hex(uint64_t *state, const hexmap_map *map)
{
    for (;;) {
        hexmap_hex hex = random_hex_in(state, hexmap_map_box(map, hexmap_map_grid(map)));
        if (hexmap_map_contains(map, hex))
            return hexmap_wrap_hex(map, hex);
    }
}

static void set_terrain(uint64_t *state, hexmap_draft *draft, const char *name)
{
    hexmap_terrain terrain = {.label.name = name, .cost = random_cost(state, 1, 20)};
    terrain.height = random_chance(state, 30) ? random_between(state, 1, 3) : 0;
    terrain.opaque = random_chance(state, 15);
    REQUIRE_OK(hexmap_draft_set_terrain(draft, &terrain, NULL));
}

static void set_barrier(uint64_t *state, hexmap_draft *draft, const char *name)
{
    hexmap_barrier barrier = {.label.name = name, .cost = random_cost(state, 0, 40)};
    barrier.opaque = random_chance(state, 50);
    REQUIRE_OK(hexmap_draft_set_barrier(draft, &barrier, NULL));
}

static void set_profile(uint64_t *state, hexmap_draft *draft)
{
    random_profile made;
    random_profile_fill(state, &made);
    made.profile.label.name = PICK(state, profile_names);
    REQUIRE_OK(hexmap_draft_set_profile(draft, &made.profile));
}

static void set_cell(uint64_t *state, hexmap_draft *draft, hexmap_hex hex, int32_t relief)
{
    hexmap_cell cell;
    cell.terrain =
        (uint16_t)(random_chance(state, 50) ? 1 : random_between(state, 1, RANDOM_TERRAINS));
    cell.elevation = (int16_t)random_between(state, -relief, relief);
    REQUIRE_OK(hexmap_draft_set_cell(draft, hex, cell));
}

/* Sets, changes or clears an edge. */
static void set_edge(uint64_t *state, hexmap_draft *draft)
{
    const hexmap_map *map = hexmap_draft_peek(draft);
    hexmap_hex hex = random_map_hex(state, map);
    int hextor = random_between(state, 0, HEXMAP_HEXTORS - 1);
    hexmap_id barrier = (hexmap_id)random_between(state, HEXMAP_NONE, RANDOM_BARRIERS);
    if (hexmap_map_contains(map, hexmap_neighbor(hex, hextor)))
        REQUIRE_OK(hexmap_draft_set_edge(draft, hex, hextor, barrier));
}

static void set_road(uint64_t *state, hexmap_draft *draft)
{
    const hexmap_map *map = hexmap_draft_peek(draft);
    hexmap_hex hexes[RANDOM_ROAD_LONGEST] = {random_map_hex(state, map)};
    hexmap_road road = {.label.name = PICK(state, road_names), .hexes = hexes, .hex_count = 1};
    road.cost = random_cost(state, 1, 0);
    road.one_way = random_chance(state, 30);
    road.bridge = random_chance(state, 40);
    int32_t tunnel_percent = random_chance(state, 30) ? 30 : 0;
    for (int32_t left = random_between(state, 0, RANDOM_ROAD_LONGEST - 1); left > 0; left--) {
        hexmap_hex next = hexmap_neighbor(hexes[road.hex_count - 1], random_between(state, 0, 5));
        if (random_chance(state, tunnel_percent))
            next = random_map_hex(state, map);
        if (hexmap_map_contains(map, next))
            hexes[road.hex_count++] = next;
    }
    REQUIRE_OK(hexmap_draft_set_road(draft, &road));
}

static hexmap_map *finish(hexmap_draft *draft)
{
    hexmap_map *map = NULL;
    REQUIRE_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static hexmap_coords random_grid(uint64_t *state)
{
    static const hexmap_coords grids[] = {HEXMAP_AXIAL,  HEXMAP_CANON, HEXMAP_ODD_R,
                                          HEXMAP_EVEN_R, HEXMAP_ODD_Q, HEXMAP_EVEN_Q};
    return PICK(state, grids);
}

/* Gives the draft a wrap that fits the box, or a hexagon's of about its size. Gives its box. */
static hexmap_box wrap_box(uint64_t *state, hexmap_draft *draft, hexmap_box box)
{
    hexmap_settings settings = *hexmap_map_settings(hexmap_draft_peek(draft));
    hexmap_wrap *wrap = &settings.wrap;
    int32_t kind = random_between(state, 0, 3);
    if (kind == 0) {
        int32_t radius = wrap->radius = (box.columns + 1) / 2;
        box = (hexmap_box){box.coords, -radius, -radius, 2 * radius + 1, 2 * radius + 1};
    } else {
        wrap->column = box.column;
        wrap->row = box.row;
        wrap->columns = kind & 1 ? (box.columns > 3 ? box.columns : 3) : 0;
        wrap->rows = kind & 2 ? (box.rows > 3 ? box.rows : 3) : 0;
        wrap->columns += hexmap_wrap_check(*wrap, box.coords) == HEXMAP_WRAP_ODD_COLUMNS;
        wrap->rows += hexmap_wrap_check(*wrap, box.coords) == HEXMAP_WRAP_ODD_ROWS;
        box.columns = wrap->columns > 0 ? wrap->columns : box.columns;
        box.rows = wrap->rows > 0 ? wrap->rows : box.rows;
    }
    REQUIRE_OK(hexmap_draft_set_settings(draft, &settings));
    return box;
}

static void fill_box(uint64_t *state, hexmap_draft *draft, hexmap_coords coords, int32_t size,
                     bool wraps)
{
    static const int32_t reliefs[] = {0, 0, 1, 1, 2, 4, INT16_MAX};
    int32_t relief = PICK(state, reliefs);
    int32_t hole_percent = random_chance(state, 50) ? 0 : random_between(state, 0, 40);
    hexmap_box box = {.coords = coords};
    box.column = random_between(state, -40, 40);
    box.row = random_between(state, -40, 40);
    box.columns = random_between(state, 1 + size / 3, size);
    box.rows = random_between(state, 1 + size / 3, size);
    if (wraps)
        box = wrap_box(state, draft, box);
    for (int32_t i = 0; i < box.columns * box.rows; i++)
        if (i == 0 || !random_chance(state, hole_percent))
            set_cell(state, draft,
                     hexmap_hex_at(box.column + i % box.columns, box.row + i / box.columns, coords),
                     relief);
}

/* Half of the time none. */
static int32_t random_amount(uint64_t *state, int32_t most)
{
    return random_chance(state, 50) ? 0 : random_between(state, 1, most);
}

static hexmap_map *make_map(uint64_t *state, int32_t size, bool wraps)
{
    hexmap_settings settings = hexmap_settings_defaults(random_grid(state));
    settings.void_clear = random_chance(state, 30);
    hexmap_draft *draft = NULL;
    REQUIRE_OK(hexmap_draft_new(&settings, &draft));
    for (int i = 0; i < RANDOM_TERRAINS; i++)
        set_terrain(state, draft, terrain_names[i]);
    for (int i = 0; i < RANDOM_BARRIERS; i++)
        set_barrier(state, draft, barrier_names[i]);
    fill_box(state, draft, settings.coords, size, wraps);
    for (int32_t left = random_amount(state, size * size); left > 0; left--)
        set_edge(state, draft);
    for (int32_t left = random_amount(state, 8); left > 0; left--)
        set_road(state, draft);
    for (int32_t left = random_amount(state, 3); left > 0; left--)
        set_profile(state, draft);
    return finish(draft);
}

hexmap_map *random_map(uint64_t *state, int32_t size)
{
    return make_map(state, size, false);
}

hexmap_map *random_wrapped_map(uint64_t *state, int32_t size)
{
    return make_map(state, size, true);
}

static void remove_hex_if_free(uint64_t *state, hexmap_draft *draft)
{
    const hexmap_map *map = hexmap_draft_peek(draft);
    hexmap_hex hex = random_map_hex(state, map);
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        const hexmap_road *road = hexmap_map_road(map, id);
        for (size_t i = 0; road && i < road->hex_count; i++)
            if (hexmap_equal(road->hexes[i], hex))
                return;
    }
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        REQUIRE_OK(hexmap_draft_set_edge(draft, hex, hextor, HEXMAP_NONE));
    if (hexmap_map_hex_count(map) > 1)
        REQUIRE_OK(hexmap_draft_set_cell(draft, hex, (hexmap_cell){HEXMAP_NONE, 0}));
}

static void remove_if_there(hexmap_draft *draft, hexmap_kind kind, const char *name)
{
    if (hexmap_map_find(hexmap_draft_peek(draft), kind, name) != HEXMAP_NONE)
        REQUIRE_OK(hexmap_draft_remove(draft, kind, name));
}

static void change_something(uint64_t *state, hexmap_draft *draft)
{
    hexmap_hex hex = random_map_hex(state, hexmap_draft_peek(draft));
    switch (random_between(state, 0, 11)) {
    case 0:
        set_terrain(state, draft, PICK(state, terrain_names));
        break;
    case 1:
        set_barrier(state, draft, PICK(state, barrier_names));
        break;
    case 2:
        set_profile(state, draft);
        break;
    case 3:
        set_road(state, draft);
        break;
    case 4:
        remove_if_there(draft, HEXMAP_ROADS, PICK(state, road_names));
        remove_if_there(draft, HEXMAP_PROFILES, PICK(state, profile_names));
        break;
    case 5:
        remove_hex_if_free(state, draft);
        break;
    case 6:
    case 7:
    case 8:
        set_edge(state, draft);
        break;
    default:
        set_cell(state, draft, hexmap_neighbor(hex, random_between(state, 0, 5)), 1);
    }
}

hexmap_map *random_map_edit(uint64_t *state, hexmap_map *map)
{
    hexmap_draft *draft = NULL;
    REQUIRE_OK(hexmap_draft_from(map, &draft));
    for (int32_t left = 1 + random_amount(state, 2); left > 0; left--)
        change_something(state, draft);
    return finish(draft);
}

static void copy_definitions_backward(const hexmap_map *map, hexmap_draft *draft)
{
    for (hexmap_id id = RANDOM_TERRAINS; id >= 1; id--)
        REQUIRE_OK(hexmap_draft_set_terrain(draft, hexmap_map_terrain(map, id), NULL));
    for (hexmap_id id = RANDOM_BARRIERS; id >= 1; id--)
        REQUIRE_OK(hexmap_draft_set_barrier(draft, hexmap_map_barrier(map, id), NULL));
    for (hexmap_id id = (hexmap_id)hexmap_map_count(map, HEXMAP_ROADS); id >= 1; id--)
        REQUIRE_OK(hexmap_draft_set_road(draft, hexmap_map_road(map, id)));
    for (hexmap_id id = (hexmap_id)hexmap_map_count(map, HEXMAP_PROFILES); id >= 1; id--)
        REQUIRE_OK(hexmap_draft_set_profile(draft, hexmap_map_profile(map, id)));
}

hexmap_map *random_map_twin(uint64_t *state, const hexmap_map *map)
{
    hexmap_draft *draft = NULL;
    REQUIRE_OK(hexmap_draft_new(hexmap_map_settings(map), &draft));
    REQUIRE_OK(hexmap_draft_reserve(draft, hexmap_map_box(map, random_grid(state))));
    copy_definitions_backward(map, draft);

    size_t count = hexmap_map_hex_count(map);
    hexmap_hex *hexes = malloc(count * sizeof *hexes);
    count = hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, NULL, hexes, count);
    for (size_t i = 0; i < count; i++) {
        hexmap_cell cell = hexmap_map_cell(map, hexes[i]);
        cell.terrain = (uint16_t)(RANDOM_TERRAINS + 1 - cell.terrain);
        REQUIRE_OK(hexmap_draft_set_cell(draft, hexes[i], cell));
    }
    for (size_t i = 0; i < count * HEXMAP_HEXTORS; i++) {
        hexmap_hex hex = hexes[i / HEXMAP_HEXTORS];
        int hextor = (int)(i % HEXMAP_HEXTORS);
        hexmap_id barrier = hexmap_map_edge(map, hex, hextor);
        if (barrier != HEXMAP_NONE)
            REQUIRE_OK(hexmap_draft_set_edge(draft, hex, hextor, RANDOM_BARRIERS + 1 - barrier));
    }
    free(hexes);
    return finish(draft);
}
