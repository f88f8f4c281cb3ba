/* Adds the rest of the rules, each by chance, to the seeded random maps and requests. */
#include "core/move/random_rules.h"

#include "core/move/reference_states.h"
#include "support/random.h"
#include "support/suite.h"

static const char *const road_kinds[] = {HEXMAP_DEFAULT_ROAD_KIND, "rail", "canal"};

static int32_t small_cost(uint64_t *state, int32_t least)
{
    return random_chance(state, 20) ? HEXMAP_IMPASSABLE : random_between(state, least, 4);
}

static size_t some(uint64_t *state, int32_t percent, int32_t most)
{
    return random_chance(state, percent) ? (size_t)random_between(state, 1, most) : 0;
}

static size_t fill_terrains(uint64_t *state, const hexmap_map *map, const char **names)
{
    size_t count = some(state, 95, RULES_LIST_MAX);
    for (size_t i = 0; i < count; i++) {
        hexmap_id id = (hexmap_id)random_between(state, 1, RANDOM_TERRAINS);
        names[i] = hexmap_map_terrain(map, id)->label.name;
    }
    return count;
}

/* Most bodies are small, since a large one seldom has room to move. */
static size_t fill_footprint(uint64_t *state, hexmap_hex *offsets)
{
    int32_t reach = random_chance(state, 65) ? 1 : random_between(state, 2, 3);
    size_t count = 0;
    for (size_t tries = some(state, 30, 4); tries > 0; tries--) {
        hexmap_hex offset = {0, 0};
        offset.q = random_between(state, -reach, reach);
        offset.r = random_between(state, -reach, reach);
        int32_t range = hexmap_range((hexmap_hex){0, 0}, offset);
        if (range >= 1 && range <= reach && !hexes_have(offsets, count, offset))
            offsets[count++] = offset;
    }
    return count;
}

/* `base` is the name of the profile to extend, or NULL. */
static hexmap_profile *fill_profile(uint64_t *state, const hexmap_map *map, const char *base,
                                    full_profile *made)
{
    random_profile_fill(state, &made->basic);
    hexmap_profile *profile = &made->basic.profile;
    profile->extends = base;
    profile->given = base ? (uint32_t)random_between(state, 0, HEXMAP_GIVES_ALL) : 0;
    profile->descend = (int32_t)some(state, 40, 3);
    profile->road_slopes = random_chance(state, 40);
    profile->road_costs = made->road_costs;
    for (size_t i = 0; i < COUNT_OF(road_kinds); i++)
        if (random_chance(state, 30))
            made->road_costs[profile->road_cost_count++] =
                (hexmap_override){road_kinds[i], small_cost(state, 1)};
    profile->transitions = made->transitions;
    profile->transition_count = some(state, 40, RULES_LIST_MAX);
    for (size_t i = 0; i < profile->transition_count; i++) {
        hexmap_transition *transition = &made->transitions[i];
        *transition = (hexmap_transition){.from = made->terrains[i][0], .to = made->terrains[i][1]};
        transition->from_count = fill_terrains(state, map, made->terrains[i][0]);
        transition->to_count = fill_terrains(state, map, made->terrains[i][1]);
        transition->cost = small_cost(state, 0);
    }
    profile->has_rotate_cost = random_chance(state, 40);
    profile->rotate_cost = random_between(state, 0, 2);
    profile->has_reverse_cost = random_chance(state, 40);
    profile->reverse_cost = random_between(state, 0, 2);
    profile->footprint = made->footprint;
    profile->footprint_count = fill_footprint(state, made->footprint);
    return profile;
}

/* Makes most of the ground cheap and level, so that moves go far enough to be of interest. */
static void smooth_ground(uint64_t *state, const hexmap_map *map, hexmap_draft *draft)
{
    hexmap_terrain terrain = *hexmap_map_terrain(map, 1);
    terrain.cost = random_between(state, 1, 2);
    ASSERT_OK(hexmap_draft_set_terrain(draft, &terrain, NULL));
    for (size_t left = some(state, 70, 2) * hexmap_map_hex_count(map); left > 0; left--)
        EXPECT(hexmap_draft_set_cell(draft, random_map_hex(state, map), (hexmap_cell){1, 0}) ==
                   HEXMAP_OK,
               "no cell");
}

hexmap_map *full_map(uint64_t *state, int32_t size, bool wraps)
{
    static const char *const profiles[] = {"foot", "horse", "default"};
    hexmap_map *map = wraps ? random_wrapped_map(state, size) : random_map(state, size);
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    smooth_ground(state, map, draft);
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        hexmap_road road = *hexmap_map_road(map, id);
        road.kind = random_chance(state, 40) ? NULL : road_kinds[random_between(state, 0, 2)];
        ASSERT_OK(hexmap_draft_set_road(draft, &road));
    }
    for (size_t i = 0, count = (size_t)random_between(state, 1, 3); i < count; i++) {
        full_profile made;
        const char *base = i > 0 && random_chance(state, 60) ? profiles[0] : NULL;
        hexmap_profile *profile = fill_profile(state, map, base, &made);
        profile->label.name = profiles[i];
        ASSERT_OK(hexmap_draft_set_profile(draft, profile));
    }
    hexmap_map_release(map);
    return finish_draft(draft);
}

/* A cluster of hexes, some of them repeated or off the map. */
static size_t fill_cluster(uint64_t *state, hexmap_hex center, hexmap_hex *hexes)
{
    size_t count = some(state, 95, QUESTION_LIST_MAX);
    for (size_t i = 0; i < count; i++) {
        hexmap_hex near = hexmap_neighbor(center, random_between(state, 0, 5));
        hexes[i] = hexmap_neighbor(near, random_between(state, 0, 5));
    }
    return count;
}

static void fill_extra(uint64_t *state, const hexmap_map *map, full_question *ask)
{
    hexmap_mover *mover = &ask->basic.path.mover;
    mover->extra = ask->extra;
    mover->extra_count = some(state, 40, RULES_LIST_MAX);
    for (size_t i = 0; i < mover->extra_count; i++) {
        hexmap_hex center = random_map_hex(state, map);
        hexmap_extra *extra = &ask->extra[i];
        *extra = (hexmap_extra){.hexes = ask->extra_hexes[i][0], .from = ask->extra_hexes[i][1]};
        extra->hex_count = fill_cluster(state, center, ask->extra_hexes[i][0]);
        extra->has_from = random_chance(state, 50);
        if (extra->has_from)
            extra->from_count = fill_cluster(state, center, ask->extra_hexes[i][1]);
        extra->cost = small_cost(state, 0);
    }
}

void full_question_fill(uint64_t *state, const hexmap_map *map, full_question *ask)
{
    question_fill(state, map, &ask->basic);
    hexmap_path_request *path = &ask->basic.path;
    hexmap_mover *mover = &path->mover;
    if (random_chance(state, 40))
        mover->profile =
            fill_profile(state, map, random_chance(state, 40) ? "foot" : NULL, &ask->own_profile);
    fill_extra(state, map, ask);
    if (random_chance(state, 55)) {
        mover->per_turn = random_between(state, 1, REFERENCE_PER_TURN_MAX / 2);
        mover->per_turn *= random_between(state, 1, 2);
        mover->left = random_between(state, 0, mover->per_turn);
        mover->overdraw = (hexmap_overdraw)random_between(state, 0, HEXMAP_OVERDRAW_COUNT - 1);
    }
    mover->has_facing = true;
    mover->facing = random_between(state, 0, HEXMAP_HEXTORS - 1);
    path->end_facings = (unsigned)some(state, 30, (1 << HEXMAP_HEXTORS) - 1);
    path->min_within = random_between(state, 0, path->within);
    path->closest = random_chance(state, 40);
    ask->sight = hexmap_sight_defaults(map);
    ask->sight.eye = random_between(state, 1, 3);
    ask->sight.strict = random_chance(state, 30);
    ask->sight.opaque = mover->blocked;
    ask->sight.opaque_count = mover->blocked_count;
    path->sight = random_chance(state, 40) ? &ask->sight : NULL;
}
