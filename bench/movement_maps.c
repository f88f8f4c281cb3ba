/* Builds the maps of the movement benchmark. */
#include "movement_maps.h"

#include "support/random.h"
#include "terrain.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SEED = 1
};

/* Takes the caller's reference to the map. */
static hexmap_draft *edit(hexmap_map *map)
{
    hexmap_draft *draft = NULL;
    terrain_require(hexmap_draft_from(map, &draft));
    hexmap_map_release(map);
    return draft;
}

static void set_terrain_at(hexmap_draft *draft, hexmap_hex hex, const char *name)
{
    hexmap_id id = hexmap_map_find(hexmap_draft_peek(draft), HEXMAP_TERRAINS, name);
    terrain_require(hexmap_draft_set_cell(draft, hex, (hexmap_cell){(uint16_t)id, 0}));
}

static void set_cost(hexmap_draft *draft, const char *name, int32_t cost)
{
    hexmap_terrain terrain = {.label.name = name, .cost = cost};
    terrain_require(hexmap_draft_set_terrain(draft, &terrain, NULL));
}

hexmap_map *noise_map(int32_t size)
{
    return terrain_make((terrain_options){.size = size, .seed = SEED});
}

hexmap_map *cylinder_map(int32_t size)
{
    return terrain_make((terrain_options){.size = size, .seed = SEED, .wrap.columns = size});
}

hexmap_map *torus_map(int32_t size)
{
    return terrain_make(
        (terrain_options){.size = size, .seed = SEED, .wrap = {.columns = size, .rows = size}});
}

hexmap_map *with_lake_at(hexmap_map *map, hexmap_hex hex)
{
    hexmap_draft *draft = edit(hexmap_map_retain(map));
    set_terrain_at(draft, hex, "lake");
    return terrain_finish(draft);
}

hexmap_map *edited_map(int32_t size)
{
    hexmap_map *map = noise_map(size);
    uint64_t state = SEED;
    for (int i = 0; i < size; i++) {
        hexmap_map *next = with_lake_at(map, terrain_random_hex(&state, size));
        hexmap_map_release(map);
        map = next;
    }
    return map;
}

hexmap_map *roads_map(int32_t size)
{
    hexmap_draft *draft = edit(terrain_make((terrain_options){
        .size = size, .seed = SEED, .hills = true, .barriers = true, .roads = true}));
    hexmap_profile profile = hexmap_profile_defaults();
    profile.label.name = "default";
    profile.climb = 2;
    profile.max_up = 1;
    terrain_require(hexmap_draft_set_profile(draft, &profile));
    return terrain_finish(draft);
}

hexmap_map *tunnels_map(int32_t size)
{
    hexmap_draft *draft = edit(noise_map(size));
    uint64_t state = SEED;
    for (int i = 0; i < 8; i++) {
        char name[32];
        snprintf(name, sizeof name, "tunnel %d", i);
        hexmap_hex ends[2] = {terrain_random_hex(&state, size)};
        ends[1] = terrain_random_hex(&state, size);
        hexmap_road road = {.label.name = name, .hexes = ends, .hex_count = 2, .cost = 10};
        terrain_require(hexmap_draft_set_road(draft, &road));
    }
    return terrain_finish(draft);
}

hexmap_map *costly_map(int32_t size)
{
    hexmap_draft *draft = edit(noise_map(size));
    set_cost(draft, "grass", 1999);
    set_cost(draft, "scrub", 4001);
    set_cost(draft, "wood", 6007);
    set_cost(draft, "marsh", HEXMAP_COST_MAX);
    return terrain_finish(draft);
}

static hexmap_draft *filled_with(int32_t size, const char *name)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_ODD_R);
    hexmap_draft *draft = NULL;
    terrain_require(hexmap_draft_new(&settings, &draft));
    terrain_require(hexmap_draft_reserve(draft, (hexmap_box){HEXMAP_ODD_R, 0, 0, size, size}));
    set_cost(draft, "grass", 1);
    set_cost(draft, "rock", HEXMAP_IMPASSABLE);
    for (int32_t i = 0; i < size * size; i++)
        set_terrain_at(draft, hexmap_hex_at(i % size, i / size, HEXMAP_ODD_R), name);
    return draft;
}

hexmap_map *open_map(int32_t size)
{
    return terrain_finish(filled_with(size, "grass"));
}

/* Digs two steps in a random direction that leads into solid rock. False if none does. */
static bool dig_on(hexmap_draft *draft, uint64_t *state, hexmap_hex from, hexmap_hex *to)
{
    const hexmap_map *map = hexmap_draft_peek(draft);
    int first = random_between(state, 0, HEXMAP_HEXTORS - 1);
    for (int hextor = first; hextor < first + HEXMAP_HEXTORS; hextor++) {
        hexmap_hex between = hexmap_neighbor(from, hextor);
        *to = hexmap_neighbor(between, hextor);
        if (hextor % 3 != 2 && hexmap_map_contains(map, between) &&
            hexmap_map_cell(map, *to).terrain == hexmap_map_find(map, HEXMAP_TERRAINS, "rock")) {
            set_terrain_at(draft, between, "grass");
            set_terrain_at(draft, *to, "grass");
            return true;
        }
    }
    return false;
}

hexmap_map *maze_map(int32_t size)
{
    hexmap_draft *draft = filled_with(size, "rock");
    hexmap_hex *trail = calloc((size_t)size * (size_t)size, sizeof *trail);
    if (!trail)
        exit(EXIT_FAILURE);
    set_terrain_at(draft, trail[0], "grass");
    uint64_t state = SEED;
    for (size_t length = 1; length > 0;)
        length = dig_on(draft, &state, trail[length - 1], &trail[length]) ? length + 1 : length - 1;
    free(trail);
    return terrain_finish(draft);
}
