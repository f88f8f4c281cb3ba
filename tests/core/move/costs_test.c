/*
 * Extended profiles, kinds of road, transitions, extra costs and selective goals in the search over
 * hexes: single cases, and seeded maps on which indexes and edits must change no answer.
 */
#include "question.h"
#include "support/fixture.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdio.h>

enum {
    NO_PATH = -1
};

static hexmap_path_result ask_path(const hexmap_path_request *request)
{
    hexmap_path_result result;
    EXPECT(hexmap_path(map, request, scratch, &result) == HEXMAP_OK, "path failed");
    return result;
}

static hexmap_cost cost_for(hexmap_hex from, hexmap_hex to, hexmap_mover mover)
{
    hexmap_path_request request = path_between(from, &to);
    request.mover = mover;
    hexmap_path_result result = ask_path(&request);
    return result.found ? result.cost : NO_PATH;
}

static hexmap_cost cost_of(hexmap_hex from, hexmap_hex to, const hexmap_profile *profile)
{
    return cost_for(from, to, (hexmap_mover){.profile = profile});
}

static hexmap_profile profile_named(const char *name, const char *extends)
{
    hexmap_profile profile = hexmap_profile_defaults();
    profile.label.name = name;
    profile.extends = extends;
    return profile;
}

static const hexmap_profile *find_profile(const hexmap_map *in, const char *name)
{
    return hexmap_map_profile(in, hexmap_map_find(in, HEXMAP_PROFILES, name));
}

static hexmap_draft *edit_map(void)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    return draft;
}

static void replace_map(hexmap_draft *draft)
{
    hexmap_map *edited = finish_draft(draft);
    hexmap_map_release(map);
    map = edited;
}

static void set_road(hexmap_draft *draft, const char *name, const char *kind, hexmap_hex to,
                     int32_t cost)
{
    const hexmap_hex hexes[] = {{0, 0}, to};
    hexmap_road road = {{.name = name}, hexes, 2, .cost = cost, .bridge = true, .kind = kind};
    ASSERT_OK(hexmap_draft_set_road(draft, &road));
}

static const char *const grass[] = {"grass"};
static const char *const lake[] = {"lake"};

START_TEST(a_profile_changes_only_what_it_gives)
{
    hexmap_draft *draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_cell(draft, HEX(0, 0), (hexmap_cell){GROUND_LAKE, 2}));
    hexmap_profile child = profile_named("child", "base");
    child.costs = (hexmap_override[]){{"grass", 3}};
    child.cost_count = 1;
    child.given = HEXMAP_GIVES_CLIMB;
    hexmap_profile base = profile_named("base", NULL);
    base.costs = (hexmap_override[]){{"grass", 2}, {"lake", 5}};
    base.cost_count = 2;
    base.climb = 100;
    base.descend = 10;
    ASSERT_OK(hexmap_draft_set_profile(draft, &child));
    ASSERT_OK(hexmap_draft_set_profile(draft, &base));
    map = finish_draft(draft);

    const hexmap_profile *asked = _i == 0 ? &child : find_profile(map, "child");
    ck_assert_int_eq(cost_of(HEX(1, 0), HEX(0, 0), asked), 5);
    ck_assert_int_eq(cost_of(HEX(0, 0), HEX(1, 0), asked), 3 + 2 * 10);
    ck_assert_int_eq(cost_of(HEX(1, 0), HEX(0, 0), &base), 5 + 2 * 100);
}
END_TEST

static void expect_fault(hexmap_draft *draft, hexmap_status status, const char *name,
                         const char *profile)
{
    hexmap_map *made = NULL;
    hexmap_fault fault;
    ck_assert_int_eq(hexmap_draft_finish(draft, &made, &fault), status);
    ck_assert_str_eq(fault.name, name);
    ck_assert_str_eq(fault.profile, profile);
    hexmap_draft_free(draft);
}

START_TEST(what_a_profile_names_must_stay)
{
    hexmap_profile base = profile_named("base", NULL);
    hexmap_profile other = profile_named("other", NULL);
    hexmap_profile child = profile_named("child", "base");
    base.transitions = &(hexmap_transition){grass, 1, lake, 1, 4};
    base.transition_count = 1;
    hexmap_draft *draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_profile(draft, &child));
    expect_fault(draft, HEXMAP_UNKNOWN_NAME, "base", "child");

    draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_profile(draft, &child));
    ASSERT_OK(hexmap_draft_set_profile(draft, &base));
    ASSERT_OK(hexmap_draft_set_profile(draft, &other));
    map = finish_draft(draft);

    ASSERT_OK(hexmap_draft_remove(draft = edit_map(), HEXMAP_PROFILES, "base"));
    expect_fault(draft, HEXMAP_IN_USE, "base", "child");
    ASSERT_OK(hexmap_draft_remove(draft = edit_map(), HEXMAP_TERRAINS, "lake"));
    expect_fault(draft, HEXMAP_IN_USE, "lake", "base");
    base.extends = "other";
    ASSERT_OK(hexmap_draft_set_profile(draft = edit_map(), &base));
    expect_fault(draft, HEXMAP_BAD_VALUE, "base", "child");
}
END_TEST

START_TEST(roads_cost_what_the_profile_gives_their_kind)
{
    hexmap_draft *draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_cell(draft, HEX(1, 0), (hexmap_cell){GROUND_LAKE, 3}));
    set_road(draft, "a", NULL, HEX(1, 0), 7);
    set_road(draft, "b", "rail", HEX(1, 0), 9);
    map = finish_draft(draft);

    hexmap_override costs[] = {{"rail", 2}, {"road", HEXMAP_IMPASSABLE}, {"canal", 1}};
    hexmap_profile train = hexmap_profile_defaults();
    train.climb = 10;
    ck_assert_int_eq(cost_of(HEX(0, 0), HEX(1, 0), &train), 7);
    train.road_costs = costs;
    train.road_cost_count = COUNT_OF(costs);
    ck_assert_int_eq(cost_of(HEX(0, 0), HEX(1, 0), &train), 2);
    train.road_slopes = true;
    ck_assert_int_eq(cost_of(HEX(0, 0), HEX(1, 0), &train), 2 + 3 * 10);

    /* A bridge that the unit cannot use is no place to stand. */
    costs[0].cost = HEXMAP_IMPASSABLE;
    hexmap_flow_request request = hexmap_flow_defaults();
    request.to = &HEX(0, 0);
    request.to_count = 1;
    request.mover.profile = &train;
    hexmap_flow_result flow;
    ASSERT_OK(hexmap_flow(map, &request, scratch, &flow));
    ck_assert_uint_eq(flow.count, 6);
}
END_TEST

START_TEST(kinds_that_no_road_has_are_forgotten)
{
    map = finish_draft(open_ground(3));
    size_t first_bytes = 0;
    for (int version = 0; version < 2000; version++) {
        char kind[16];
        (void)snprintf(kind, sizeof kind, "kind %d", version);
        hexmap_draft *draft = edit_map();
        set_road(draft, "a", kind, HEX(3, 0), 9);
        replace_map(draft);
        hexmap_profile profile = hexmap_profile_defaults();
        profile.road_costs = &(hexmap_override){kind, 2};
        profile.road_cost_count = 1;
        EXPECT(cost_of(HEX(0, 0), HEX(3, 0), &profile) == 2, "version %d", version);
        first_bytes = version == 0 ? hexmap_map_bytes(map, NULL) : first_bytes;
    }
    ck_assert_uint_lt(hexmap_map_bytes(map, NULL), first_bytes + 20000);
}
END_TEST

START_TEST(surcharges_add_up_in_one_direction_and_on_roads)
{
    hexmap_draft *draft = open_ground(1);
    ASSERT_OK(hexmap_draft_set_cell(draft, HEX(1, 0), (hexmap_cell){GROUND_LAKE, 0}));
    set_road(draft, "a", NULL, HEX(1, 0), 1);
    map = finish_draft(draft);
    hexmap_profile profile = hexmap_profile_defaults();
    profile.transitions = (hexmap_transition[]){{grass, 1, lake, 1, 10}, {grass, 1, lake, 1, 20}};
    profile.transition_count = 2;
    const hexmap_hex twice[] = {{1, 0}, {1, 0}, {50, 50}};
    hexmap_extra extra[] = {{twice, 3, false, NULL, 0, 100},
                            {twice, 3, true, &HEX(0, 0), 1, 1000},
                            {twice, 3, true, &HEX(0, 1), 1, HEXMAP_IMPASSABLE},
                            {twice, 3, true, NULL, 0, HEXMAP_IMPASSABLE}};
    hexmap_mover mover = {.profile = &profile, .extra = extra, .extra_count = COUNT_OF(extra)};
    ck_assert_int_eq(cost_for(HEX(0, 0), HEX(1, 0), mover), 1131);
    ck_assert_int_eq(cost_for(HEX(1, 0), HEX(0, 0), mover), 1);
    extra[1].cost = HEXMAP_IMPASSABLE;
    ck_assert_int_eq(cost_for(HEX(0, 0), HEX(1, 0), mover), NO_PATH);
}
END_TEST

START_TEST(the_longest_extra_takes_memory_by_its_length)
{
    map = finish_draft(open_ground(10));
    hexmap_hex hexes[331];
    size_t count =
        hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, NULL, hexes, COUNT_OF(hexes));
    static hexmap_extra extra[HEXMAP_EXTRA_MAX];
    for (size_t i = 0; i < HEXMAP_EXTRA_MAX; i++)
        extra[i] = (hexmap_extra){hexes, count, true, hexes, count, HEXMAP_COST_MAX};
    hexmap_mover mover = {.extra = extra, .extra_count = HEXMAP_EXTRA_MAX};
    ck_assert_int_eq(cost_for(HEX(-10, 0), HEX(10, 0), mover),
                     (hexmap_cost)20 * (1 + HEXMAP_EXTRA_MAX * HEXMAP_COST_MAX));
    ck_assert_uint_lt(hexmap_scratch_bytes(scratch), count * HEXMAP_EXTRA_MAX * 2 * 40);
}
END_TEST

START_TEST(an_index_serves_until_a_step_may_be_cheaper)
{
    hexmap_transition embark = {grass, 1, lake, 1, 4};
    hexmap_override rail = {"rail", 5};
    hexmap_profile base = profile_named("base", NULL);
    base.transitions = &embark;
    base.road_costs = &rail;
    base.transition_count = base.road_cost_count = 1;
    base.road_slopes = true;
    hexmap_profile child = profile_named("child", "base");
    hexmap_draft *draft = open_ground(9);
    set_road(draft, "a", "rail", HEX(9, 0), 1);
    ASSERT_OK(hexmap_draft_set_profile(draft, &base));
    ASSERT_OK(hexmap_draft_set_profile(draft, &child));
    map = finish_draft(draft);

    hexmap_id id;
    hexmap_profile own = profile_named(NULL, "base");
    own.road_costs = &(hexmap_override){"rail", _i == 0 ? 6 : 4};
    own.road_cost_count = 1;
    ck_assert_int_eq(hexmap_index_is_wanted(map, &own, &id), _i == 0);
    ck_assert_uint_eq(id, hexmap_map_find(map, HEXMAP_PROFILES, "base"));

    id = hexmap_map_find(map, HEXMAP_PROFILES, "child");
    ASSERT_OK(hexmap_index_build(map, id, SIZE_MAX, NULL, scratch));
    embark.cost = _i == 1 ? 3 : 5;
    rail.cost = _i == 2 ? 4 : 6;
    base.road_slopes = _i != 4;
    ASSERT_OK(hexmap_draft_set_profile(draft = edit_map(), &base));
    set_road(draft, "a", _i == 3 ? "road" : "rail", HEX(9, 0), 1);
    replace_map(draft);
    ck_assert_int_eq(hexmap_map_index_bytes(map) > 0, _i == 0);
}
END_TEST

START_TEST(a_swordsman_goes_round_the_wall)
{
    hexmap_draft *draft = open_ground(4);
    hexmap_barrier wall = {.label.name = "wall", .cost = HEXMAP_IMPASSABLE, .opaque = true};
    ASSERT_OK(hexmap_draft_set_barrier(draft, &wall, NULL));
    for (int hextor = 1; hextor < HEXMAP_HEXTORS; hextor++)
        ASSERT_OK(hexmap_draft_set_edge(draft, HEX(0, 0), hextor, GROUND_WALL));
    map = finish_draft(draft);
    hexmap_path_request request = path_between(HEX(-1, 0), &HEX(0, 0));
    request.within = 1;
    ck_assert_uint_eq(ask_path(&request).count, 1);
    hexmap_sight sight = hexmap_sight_defaults(map);
    request.sight = &sight;
    hexmap_path_result path = ask_path(&request);
    ck_assert_int_eq(path.cost, 3);
    ck_assert(hexmap_equal(path.hexes[3], HEX(1, 0)));

    request.min_within = 2;
    ck_assert_int_eq(hexmap_path(map, &request, scratch, &path), HEXMAP_BAD_VALUE);
}
END_TEST

/* The seeded cases. */

static const char *const kinds[] = {"road", "rail", "canal"};

typedef struct rich_profile {
    random_profile plain;
    hexmap_override road_costs[COUNT_OF(kinds)];
    const char *terrains[4];
    hexmap_transition transitions[2];
} rich_profile;

static int32_t random_surcharge(uint64_t *state)
{
    return random_chance(state, 15) ? HEXMAP_IMPASSABLE : random_between(state, 1, 6);
}

static const hexmap_profile *fill_profile(uint64_t *state, rich_profile *made, const char *name,
                                          const char *extends)
{
    random_profile_fill(state, &made->plain);
    hexmap_profile *profile = &made->plain.profile;
    profile->label.name = name;
    profile->extends = extends;
    profile->given = 1U << random_between(state, 0, 10);
    if (extends && random_chance(state, 70))
        profile->cost_count = profile->barrier_count = 0;
    profile->descend = random_between(state, 0, 2);
    profile->road_slopes = random_chance(state, 50);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        made->road_costs[i] = (hexmap_override){kinds[i], random_surcharge(state)};
    profile->road_costs = made->road_costs;
    profile->road_cost_count = (size_t)random_between(state, 0, 3);
    for (size_t i = 0; i < COUNT_OF(made->terrains); i++)
        made->terrains[i] =
            hexmap_map_terrain(map, hexmap_map_cell(map, random_map_hex(state, map)).terrain)
                ->label.name;
    for (size_t i = 0; i < COUNT_OF(made->transitions); i++)
        made->transitions[i] = (hexmap_transition){made->terrains + i, 2, made->terrains + 2 + i, 1,
                                                   random_surcharge(state)};
    profile->transitions = made->transitions;
    profile->transition_count = (size_t)random_between(state, 0, 2);
    return profile;
}

/* Changes one thing about a profile, so that its index often stays. */
static void nudge_profile(uint64_t *state, hexmap_draft *draft, const char *name)
{
    rich_profile other;
    const hexmap_profile *source = fill_profile(state, &other, NULL, NULL);
    hexmap_profile profile = *find_profile(map, name);
    int32_t field = random_between(state, 0, 4);
    profile.descend = field == 0 ? source->descend : profile.descend;
    profile.road_slopes ^= field == 1;
    profile.given = field == 2 ? source->given : profile.given;
    if (field == 3) {
        profile.road_costs = source->road_costs;
        profile.road_cost_count = source->road_cost_count;
    }
    if (field == 4) {
        profile.transitions = source->transitions;
        profile.transition_count = source->transition_count;
    }
    ASSERT_OK(hexmap_draft_set_profile(draft, &profile));
}

/* Copies or redefines each road by chance, with another kind. */
static void change_kinds(uint64_t *state, hexmap_draft *draft, int chance)
{
    for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
        hexmap_road road = *hexmap_map_road(map, id);
        road.kind = kinds[random_between(state, 0, 2)];
        road.label.name = random_chance(state, 30) ? "twin" : road.label.name;
        if (random_chance(state, chance))
            ASSERT_OK(hexmap_draft_set_road(draft, &road));
    }
}

typedef struct rich_question {
    question plain;
    rich_profile own;
    hexmap_hex hexes[40];
    hexmap_extra extra[3];
    hexmap_sight sight;
} rich_question;

static void fill_question(uint64_t *state, rich_question *ask)
{
    question_fill(state, map, &ask->plain);
    hexmap_path_request *path = &ask->plain.path;
    path->mover.profile =
        random_chance(state, 40)
            ? fill_profile(state, &ask->own, NULL, random_chance(state, 70) ? "base" : NULL)
            : find_profile(map, random_chance(state, 50) ? "base" : "child");
    for (size_t i = 0; i < COUNT_OF(ask->hexes); i++)
        ask->hexes[i] = random_map_hex(state, map);
    for (size_t i = 0; i < COUNT_OF(ask->extra); i++)
        ask->extra[i] = (hexmap_extra){ask->hexes + 10 * i, 15,     i > 0,
                                       ask->hexes,          20 * i, random_surcharge(state)};
    path->mover.extra = ask->extra;
    path->mover.extra_count = (size_t)random_between(state, 0, 3);
    path->within = random_chance(state, 50) ? path->within : random_between(state, 1, 6);
    path->min_within = random_chance(state, 50) ? 0 : random_between(state, 0, path->within);
    ask->sight = hexmap_sight_defaults(map);
    ask->sight.opaque = ask->hexes;
    ask->sight.opaque_count = 10;
    path->sight = random_chance(state, 40) ? &ask->sight : NULL;
    path->closest = true;
    if (random_chance(state, 15)) {
        path->to = ask->hexes;
        path->to_count = COUNT_OF(ask->hexes);
    }
}

static bool meets_goal(const hexmap_path_request *path, hexmap_hex end)
{
    for (size_t i = 0; i < path->to_count; i++) {
        hexmap_shot shot = {.clear = true};
        int32_t range = hexmap_range(end, path->to[i]);
        if (range < path->min_within || range > path->within)
            continue;
        if (path->sight)
            EXPECT(hexmap_line_of_fire(map, end, path->to[i], path->sight, scratch, &shot) ==
                       HEXMAP_OK,
                   "no shot");
        if (shot.clear)
            return true;
    }
    return false;
}

/* What is best about an end: 0 if it meets the goal, and otherwise 1 + its least range. */
static int32_t rank_of(const hexmap_path_request *path, hexmap_hex end)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < path->to_count; i++)
        if (1 + hexmap_range(end, path->to[i]) < least)
            least = 1 + hexmap_range(end, path->to[i]);
    return meets_goal(path, end) ? 0 : least;
}

typedef struct best_end {
    int32_t rank;
    hexmap_cost cost;
    size_t goal_count;
} best_end;

/* Reach has no heuristic, so its plain list shows what the others must find. */
static best_end best_end_of(const question *ask)
{
    hexmap_reach_request request = question_reach(ask);
    hexmap_reach_result reach;
    EXPECT(hexmap_reach(map, &request, scratch, &reach) == HEXMAP_OK, "reach failed");
    best_end best = {INT32_MAX, 0, 0};
    for (size_t i = 0; i < reach.count; i++) {
        int32_t rank = rank_of(&ask->path, reach.hexes[i]);
        best.goal_count += rank == 0;
        if (rank < best.rank)
            best = (best_end){rank, reach.costs[i], best.goal_count};
    }
    return best;
}

static void check_reach_and_flow(const question *ask, best_end best)
{
    hexmap_reach_request request = question_reach(ask);
    hexmap_flow_request flow_request = question_flow(ask);
    request.has_goal = true;
    request.to = ask->path.to;
    request.to_count = ask->path.to_count;
    request.within = ask->path.within;
    request.min_within = flow_request.min_within = ask->path.min_within;
    request.sight = flow_request.sight = ask->path.sight;
    request.max_hexes = best.goal_count;
    hexmap_reach_result reach;
    EXPECT(hexmap_reach(map, &request, scratch, &reach) == HEXMAP_OK &&
               reach.count == best.goal_count,
           "reach differs");

    hexmap_flow_result flow;
    EXPECT(hexmap_flow(map, &flow_request, scratch, &flow) == HEXMAP_OK, "flow failed");
    hexmap_cost cost = NO_PATH;
    for (size_t i = 0; i < flow.count; i++)
        if (hexmap_equal(flow.hexes[i], request.from))
            cost = flow.costs[i];
    EXPECT(cost == (best.rank == 0 ? best.cost : NO_PATH), "flow differs");
}

static void check_question(const question *ask, const hexmap_map *unindexed)
{
    best_end best = best_end_of(ask);
    check_reach_and_flow(ask, best);
    hexmap_path_result path = ask_path(&ask->path);
    EXPECT(path.found == (best.rank == 0) && path.cost == best.cost, "path differs");
    EXPECT((path.count > 0 ? rank_of(&ask->path, path.hexes[path.count - 1]) : INT32_MAX) ==
               best.rank,
           "the end differs");
    uint64_t hash = mix_list(0, path.count, path.hexes, path.costs);
    EXPECT(hexmap_path(unindexed, &ask->path, scratch, &path) == HEXMAP_OK &&
               mix_list(0, path.count, path.hexes, path.costs) == hash,
           "the index changes the path");
}

START_TEST(queries_agree_through_indexes_and_edits)
{
    for (uint64_t seed = 0; seed < 150; seed++) {
        uint64_t state = seed + 1000 * (uint64_t)_i;
        hexmap_map_release(map);
        map = random_map(&state, 18);
        hexmap_draft *draft = edit_map();
        rich_profile made;
        ASSERT_OK(hexmap_draft_set_profile(draft, fill_profile(&state, &made, "child", "base")));
        ASSERT_OK(hexmap_draft_set_profile(draft, fill_profile(&state, &made, "base", NULL)));
        change_kinds(&state, draft, 70);
        replace_map(draft);

        for (int version = 0; version < 4; version++) {
            build_indexes(&state, map, scratch);
            nudge_profile(&state, draft = edit_map(), random_chance(&state, 60) ? "base" : "child");
            change_kinds(&state, draft, 10);
            replace_map(draft);
            hexmap_map *unindexed = hexmap_map_without_indexes(map);
            for (int trial = 0; trial < 10; trial++) {
                rich_question ask;
                fill_question(&state, &ask);
                check_question(&ask.plain, unindexed);
            }
            hexmap_map_release(unindexed);
        }
    }
}
END_TEST

START_TEST(closest_finds_the_shore_of_an_island_with_many_targets)
{
    hexmap_draft *draft = open_ground(12);
    ASSERT_OK(
        hexmap_draft_fill(draft, (hexmap_shape){.type = HEXMAP_HEXAGON, .radius = 9}, GROUND_LAKE));
    map = finish_draft(draft);
    hexmap_hex to[50] = {[49] = {-2, 0}};
    hexmap_path_request request = path_between(HEX(12, 0), to);
    request.to_count = COUNT_OF(to);
    request.closest = true;
    request.budget = _i == 0 ? HEXMAP_NO_BUDGET : 20;
    hexmap_path_result path = ask_path(&request);
    ck_assert(!path.found);
    ck_assert_int_eq(path.cost, _i == 0 ? 24 : 2);
    ck_assert_int_eq(hexmap_range(path.hexes[path.count - 1], _i == 0 ? to[49] : to[0]),
                     _i == 0 ? 8 : 10);
}
END_TEST

/* These are long enough for an index to make the search bidirectional. */
START_TEST(long_paths_pay_surcharges_with_an_index_too)
{
    uint64_t state = 7;
    hexmap_draft *draft = open_ground(80);
    static hexmap_hex dangers[3000];
    for (size_t i = 0; i < COUNT_OF(dangers); i++) {
        ASSERT_OK(hexmap_draft_set_cell(draft, random_map_hex(&state, hexmap_draft_peek(draft)),
                                        (hexmap_cell){GROUND_LAKE, 1}));
        dangers[i] = random_map_hex(&state, hexmap_draft_peek(draft));
    }
    hexmap_profile boat = profile_named("default", NULL);
    boat.costs = (hexmap_override[]){{"grass", 9}, {"lake", 2}};
    boat.cost_count = 2;
    boat.transitions = &(hexmap_transition){grass, 1, lake, 1, 3};
    boat.transition_count = 1;
    ASSERT_OK(hexmap_draft_set_profile(draft, &boat));
    map = finish_draft(draft);
    hexmap_map *unindexed = hexmap_map_without_indexes(map);
    ASSERT_OK(hexmap_index_build(map, 1, SIZE_MAX, NULL, scratch));

    const hexmap_extra extra[] = {{dangers, 1000, false, NULL, 0, 4},
                                  {dangers, 3000, true, dangers + 500, 2500, HEXMAP_IMPASSABLE}};
    for (int32_t q = 0; q < 70; q += 3) {
        hexmap_hex to = {-q, 75};
        hexmap_path_request request = path_between(HEX(70 - q, -75), &to);
        request.mover = (hexmap_mover){.extra = extra, .extra_count = COUNT_OF(extra)};
        hexmap_path_result path = ask_path(&request);
        ck_assert(path.found);
        uint64_t hash = mix_list(0, path.count, path.hexes, path.costs);
        ASSERT_OK(hexmap_path(unindexed, &request, scratch, &path));
        ck_assert_uint_eq(mix_list(0, path.count, path.hexes, path.costs), hash);
    }
    hexmap_map_release(unindexed);
}
END_TEST

START_TEST(a_profile_of_the_callers_may_name_only_what_the_map_has)
{
    map = finish_draft(open_ground(1));
    const hexmap_override unknown = {"lava", 1};
    const char *const names[] = {"grass", "lava"};
    const hexmap_transition transitions[] = {{names, 1, names, 2, 1}, {names, 2, names, 1, 1}};
    const hexmap_profile profiles[] = {{.costs = &unknown, .cost_count = 1},
                                       {.barriers = &unknown, .barrier_count = 1},
                                       {.transitions = &transitions[0], .transition_count = 1},
                                       {.transitions = &transitions[1], .transition_count = 1}};
    hexmap_reach_request request = hexmap_reach_defaults();
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        request.mover.profile = &profiles[i];
        hexmap_reach_result reach;
        ck_assert_int_eq(hexmap_reach(map, &request, scratch, &reach), HEXMAP_UNKNOWN_NAME);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_profile_changes_only_what_it_gives, 0, 2);
    tcase_add_test(tests, what_a_profile_names_must_stay);
    tcase_add_test(tests, a_profile_of_the_callers_may_name_only_what_the_map_has);
    tcase_add_test(tests, roads_cost_what_the_profile_gives_their_kind);
    tcase_add_test(tests, kinds_that_no_road_has_are_forgotten);
    tcase_add_test(tests, surcharges_add_up_in_one_direction_and_on_roads);
    tcase_add_test(tests, the_longest_extra_takes_memory_by_its_length);
    tcase_add_loop_test(tests, an_index_serves_until_a_step_may_be_cheaper, 0, 5);
    tcase_add_test(tests, long_paths_pay_surcharges_with_an_index_too);
    tcase_add_loop_test(tests, closest_finds_the_shore_of_an_island_with_many_targets, 0, 2);
    tcase_add_test(tests, a_swordsman_goes_round_the_wall);
    tcase_add_loop_test(tests, queries_agree_through_indexes_and_edits, 0, 6);
}
