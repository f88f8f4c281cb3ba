/*
 * Fails each allocation in turn in drafts, movement, indexes, outlines and curves. Sight and scenes
 * have such tests of their own.
 */
#include "core/move/random_rules.h"
#include "support/allocations.h"
#include "support/random.h"
#include "support/suite.h"

#include <stdlib.h>

static long refusals;

/* Only one allocation fails, so a call that it stopped must work when it is made again. */
#define PERSIST(call)                                                                              \
    do {                                                                                           \
        hexmap_status status = (call);                                                             \
        if (status == HEXMAP_NO_MEMORY) {                                                          \
            EXPECT(allocations_restore(), "%s was short of memory for no reason", #call);          \
            refusals++;                                                                            \
            status = (call);                                                                       \
        }                                                                                          \
        EXPECT(status == HEXMAP_OK, "%s: %s", #call, hexmap_status_text(status));                  \
    } while (0)

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash + size;
}

/* Each scenario gives a hash of what it made. It lets allocation `index` fail, or none if -1. */
typedef uint64_t scenario(uint64_t seed, long index);

static void fail_each_allocation(scenario *run, uint64_t seed)
{
    uint64_t usual = run(seed, -1);
    refusals = 0;
    long index = 0;
    do {
        EXPECT(run(seed, index) == usual, "allocation %ld changed the result", index);
        index++;
    } while (allocations_restore());
    ck_assert_int_gt(refusals, 0);
}

static uint64_t hash_moves(uint64_t hash, const hexmap_map *map, const question *ask,
                           hexmap_scratch *scratch)
{
    hexmap_path_result path;
    PERSIST(hexmap_path(map, &ask->path, scratch, &path));
    hash = mix(hash, path.hexes, path.count * sizeof *path.hexes);

    hexmap_check_path_request walk = {.hexes = &ask->path.from,
                                      .hex_count = 1,
                                      .budget = HEXMAP_NO_BUDGET,
                                      .mover = ask->path.mover};
    hexmap_check_path_result verdict;
    PERSIST(hexmap_check_path(map, &walk, scratch, &verdict));

    hexmap_reach_request reach_request = question_reach(ask);
    hexmap_reach_result reach;
    PERSIST(hexmap_reach(map, &reach_request, scratch, &reach));
    hash = mix(hash, reach.costs, reach.count * sizeof *reach.costs);

    hexmap_prepared_lists *prepared;
    PERSIST(hexmap_prepare_lists(map, &ask->path.mover, &prepared));
    const hexmap_hex sources[] = {ask->path.from, ask->path.from};
    reach_request.mover.prepared = prepared;
    reach_request.sources = sources;
    reach_request.source_count = 2;
    reach_request.lists_fringe = true;
    for (int32_t per_turn = 0; per_turn <= 3; per_turn += 3) {
        reach_request.mover.per_turn = per_turn;
        reach_request.mover.left = 0;
        reach_request.mover.overdraw = HEXMAP_OVERDRAW_NEVER;
        PERSIST(hexmap_reach(map, &reach_request, scratch, &reach));
        hash = mix(hash, reach.fringe, reach.fringe_count * sizeof *reach.fringe);
    }
    hexmap_prepared_lists_free(prepared);

    hexmap_regions_request parts = {.hexes = sources, .hex_count = 2, .mover = ask->path.mover};
    hexmap_regions_result regions;
    PERSIST(hexmap_regions(map, &parts, scratch, &regions));
    hash = mix(hash, regions.sizes, regions.region_count * sizeof *regions.sizes);

    hexmap_hex units[24];
    for (size_t i = 0; i < COUNT_OF(units); i++)
        units[i] = i % 2 || ask->path.to_count == 0 ? ask->path.from
                                                    : ask->path.to[i % ask->path.to_count];
    hexmap_cost_table_request table_request = hexmap_cost_table_defaults();
    table_request.from = table_request.to = units;
    table_request.from_count = table_request.to_count = COUNT_OF(units);
    table_request.mover = ask->path.mover;
    hexmap_cost_table_result table;
    PERSIST(hexmap_cost_table(map, &table_request, scratch, &table));
    hash = mix(hash, table.costs, table.count * sizeof *table.costs);

    hexmap_flow_request flow_request = question_flow(ask);
    hexmap_flow_result flow;
    PERSIST(hexmap_flow(map, &flow_request, scratch, &flow));
    return mix(hash, flow.next, flow.count * sizeof *flow.next) + verdict.reason;
}

static hexmap_status new_scratch(hexmap_scratch **scratch)
{
    return (*scratch = hexmap_scratch_new()) ? HEXMAP_OK : HEXMAP_NO_MEMORY;
}

static hexmap_status new_meter(hexmap_index_meter **meter)
{
    return (*meter = hexmap_index_meter_new()) ? HEXMAP_OK : HEXMAP_NO_MEMORY;
}

/* The map wraps if the seed is odd. */
static uint64_t move_and_index(uint64_t seed, long index)
{
    hexmap_map *map = (seed % 2 ? random_wrapped_map : random_map)(&seed, 12);
    question ask;
    question_fill(&seed, map, &ask);
    hexmap_scratch *scratch;
    hexmap_index_meter *meter;

    allocations_fail_at(index);
    PERSIST(new_scratch(&scratch));
    PERSIST(new_meter(&meter));
    uint64_t hash = hash_moves(0, map, &ask, scratch);
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++)
        PERSIST(hexmap_index_build(map, id, SIZE_MAX, meter, scratch));
    hash = hash_moves(hash, map, &ask, scratch);
    PERSIST(hexmap_index_meter_evict(meter, 0, 0) ? HEXMAP_OK : HEXMAP_NO_MEMORY);

    hexmap_map_release(map);
    EXPECT(hexmap_index_meter_bytes(meter) == 0, "the meter still counts an index");
    hexmap_index_meter_release(meter);
    hexmap_scratch_free(scratch);
    return hash;
}

static uint64_t hash_move(uint64_t hash, const hexmap_map *map, const hexmap_path_request *request,
                          hexmap_scratch *scratch)
{
    hexmap_path_result path;
    PERSIST(hexmap_path(map, request, scratch, &path));
    hash = mix(hash, path.hexes, path.count * sizeof *path.hexes);
    hash = mix(hash, path.costs, path.count * sizeof *path.costs);
    hash = mix(hash, path.turns, path.turns ? path.count * sizeof *path.turns : 0);
    hash = mix(hash, path.facings, path.facings ? path.count * sizeof *path.facings : 0);

    const hexmap_hex hexes[] = {request->from, hexmap_neighbor(request->from, 0)};
    hexmap_check_path_request walk = hexmap_check_path_defaults();
    walk.hexes = hexes;
    walk.facings = (const int[]){0, 0};
    walk.hex_count = COUNT_OF(hexes);
    walk.mover = request->mover;
    hexmap_check_path_result verdict;
    PERSIST(hexmap_check_path(map, &walk, scratch, &verdict));
    return mix(hash, verdict.costs, verdict.count * sizeof *verdict.costs) + verdict.reason;
}

static uint64_t hash_army(uint64_t hash, const hexmap_map *map, const hexmap_path_request *move,
                          hexmap_scratch *scratch)
{
    const hexmap_hex units[] = {move->from, move->to_count > 0 ? move->to[0] : move->from};
    hexmap_reach_request request = hexmap_reach_defaults();
    request.from = move->from;
    request.mover = move->mover;
    request.lists_fringe = true;
    for (size_t count = 0; count <= COUNT_OF(units); count += COUNT_OF(units)) {
        request.sources = count > 0 ? units : NULL;
        request.source_count = count;
        hexmap_reach_result reach;
        PERSIST(hexmap_reach(map, &request, scratch, &reach));
        hash = mix(hash, reach.costs, reach.count * sizeof *reach.costs);
        hash = mix(hash, reach.fringe, reach.fringe_count * sizeof *reach.fringe);
    }

    hexmap_cost_table_request table_request = hexmap_cost_table_defaults();
    table_request.from = table_request.to = units;
    table_request.from_count = table_request.to_count = COUNT_OF(units);
    table_request.within = move->within;
    table_request.sight = move->sight;
    table_request.mover = move->mover;
    hexmap_cost_table_result table;
    PERSIST(hexmap_cost_table(map, &table_request, scratch, &table));
    return mix(hash, table.costs, table.count * sizeof *table.costs);
}

/* The map wraps if the seed is odd. */
static uint64_t move_by_every_rule(uint64_t seed, long index)
{
    bool wraps = seed % 2 == 1;
    hexmap_map *map = full_map(&seed, 10, wraps);
    full_question ask;
    full_question_fill(&seed, map, &ask);
    hexmap_scratch *scratch = hexmap_scratch_new();

    allocations_fail_at(index);
    uint64_t hash = hash_move(0, map, &ask.basic.path, scratch);
    hash = hash_army(hash, map, &ask.basic.path, scratch);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
    return hash;
}

START_TEST(turns_facings_and_bodies_survive_each_failure)
{
    for (uint64_t seed = 0; seed < 30; seed++)
        fail_each_allocation(move_by_every_rule, seed);
}
END_TEST

static void define_things(hexmap_draft *draft, int32_t cost)
{
    static const hexmap_hex ends[] = {{0, 0}, {3, -3}};
    const hexmap_override swimming = {"lake", cost};
    hexmap_profile swimmer = hexmap_profile_defaults();
    swimmer.label.name = "swimmer";
    swimmer.costs = &swimming;
    swimmer.cost_count = 1;
    const hexmap_road tunnel = {{.name = "tunnel"}, ends, COUNT_OF(ends), .cost = cost};
    PERSIST(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "grass"}, .cost = cost}, NULL));
    PERSIST(hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "lake"}, .cost = 9}, NULL));
    PERSIST(
        hexmap_draft_set_barrier(draft, &(hexmap_barrier){{.name = "hedge"}, .cost = cost}, NULL));
    PERSIST(hexmap_draft_set_marker(draft, &(hexmap_marker){.label.name = "camp"}));
    PERSIST(hexmap_draft_set_road(draft, &tunnel));
    PERSIST(hexmap_draft_set_profile(draft, &swimmer));
}

static uint64_t move_with_every_cost(uint64_t seed, long index)
{
    const hexmap_hex ends[] = {{-3, 0}, {3, 0}};
    const char *const grass = "grass";
    const hexmap_override rail = {"rail", 2};
    const hexmap_override slow = {grass, 2};
    const hexmap_transition rough = {&grass, 1, &grass, 1, 1};
    hexmap_profile base = hexmap_profile_defaults();
    base.label.name = "base";
    base.costs = &slow;
    base.road_costs = &rail;
    base.transitions = &rough;
    base.cost_count = base.road_cost_count = base.transition_count = 1;
    const hexmap_profile own = {.extends = "base"};
    const hexmap_road road = {{.name = "line"}, ends, COUNT_OF(ends), .cost = 9, .kind = "rail"};
    const hexmap_extra extra = {ends, 2, true, ends, 2, 1};
    hexmap_draft *draft = open_ground(4);

    allocations_fail_at(index);
    PERSIST(hexmap_draft_set_profile(draft, &base));
    PERSIST(hexmap_draft_set_road(draft, &road));
    hexmap_map *map;
    PERSIST(hexmap_draft_finish(draft, &map, NULL));
    hexmap_sight sight = hexmap_sight_defaults(map);
    sight.opaque = &ends[1];
    sight.opaque_count = 1;
    question ask = {.path = path_between(ends[0], &ends[1])};
    ask.path.mover = (hexmap_mover){.profile = &own, .extra = &extra, .extra_count = 1};
    ask.path.within = ask.path.min_within = 2;
    ask.path.sight = &sight;
    ask.path.closest = true;
    ask.path.budget = seed == 0 ? HEXMAP_NO_BUDGET : 2;
    hexmap_scratch *scratch;
    PERSIST(new_scratch(&scratch));
    uint64_t hash = hash_moves(0, map, &ask, scratch);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
    return hash;
}

START_TEST(surcharges_and_goals_survive_each_failure)
{
    fail_each_allocation(move_with_every_cost, (uint64_t)_i);
}
END_TEST

static hexmap_map *first_version(bool wraps)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    settings.wrap = (hexmap_wrap){.column = -4, .columns = wraps ? 9 : 0};
    settings.description = "A field";
    hexmap_draft *draft;
    PERSIST(hexmap_draft_new(&settings, &draft));
    PERSIST(hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "spare"}, .cost = 1}, NULL));
    define_things(draft, 1);
    PERSIST(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = 4}, 2));
    PERSIST(hexmap_draft_set_edge(draft, (hexmap_hex){0, 0}, 0, 1));
    PERSIST(hexmap_draft_set_normal(draft, (hexmap_hex){0, 0}, (hexmap_normal){0, 0, 1}));
    hexmap_map *map;
    PERSIST(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

/* Each bit of `changes` asks for one that finishing a draft handles in its own way. */
static hexmap_map *second_version(hexmap_map *first, uint64_t changes)
{
    hexmap_draft *draft;
    PERSIST(hexmap_draft_from(first, &draft));
    PERSIST(hexmap_draft_set_cell(draft, (hexmap_hex){1, 0}, (hexmap_cell){3, 0}));
    PERSIST(hexmap_draft_set_edge(draft, (hexmap_hex){1, 1}, 2, 1));
    if (changes & 1)
        define_things(draft, 2);
    if (changes & 2)
        PERSIST(hexmap_draft_set_cell(draft, (hexmap_hex){40, -9}, (hexmap_cell){2, 5}));
    if (changes & 4)
        PERSIST(hexmap_draft_remove(draft, HEXMAP_TERRAINS, "spare"));
    hexmap_map *map;
    PERSIST(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static uint64_t hash_map(uint64_t hash, const hexmap_map *map, hexmap_scratch *scratch)
{
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++) {
        question ask = {.path = hexmap_path_defaults(), .to = {{4, -2}}};
        ask.path.to = ask.to;
        ask.path.to_count = 1;
        ask.path.mover.profile = hexmap_map_profile(map, id);
        hash = hash_moves(hash, map, &ask, scratch);
    }
    const size_t counts[] = {hexmap_map_hex_count(map), hexmap_map_edge_count(map),
                             hexmap_map_has_normals(map), hexmap_map_count(map, HEXMAP_TERRAINS),
                             hexmap_map_count(map, HEXMAP_MARKERS)};
    return mix(hash, counts, sizeof counts);
}

static uint64_t make_and_edit(uint64_t changes, long index)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    allocations_fail_at(index);
    hexmap_map *first = first_version(changes & 8);
    PERSIST(hexmap_index_build(first, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_map *second = second_version(first, changes);
    uint64_t hash = hash_map(hash_map(0, first, scratch), second, scratch);
    hexmap_map_release(first);
    hexmap_map_release(second);
    hexmap_scratch_free(scratch);
    return hash;
}

static hexmap_map *rough_ground(uint64_t seed, int32_t radius)
{
    hexmap_draft *draft = open_ground(radius);
    hexmap_id rough;
    PERSIST(
        hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "rough"}, .cost = 7}, &rough));
    for (int32_t q = -radius; q <= radius; q++)
        for (int32_t r = -radius; r <= radius; r++)
            if (abs(q + r) <= radius && random_chance(&seed, 60))
                PERSIST(hexmap_draft_set_cell(draft, (hexmap_hex){q, r},
                                              (hexmap_cell){(uint16_t)rough, 0}));
    hexmap_map *map;
    PERSIST(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

/* Long paths take other ways: bidirectional A*, and a table that is filled pair by pair. */
static uint64_t cross_a_large_map(uint64_t turns, long index)
{
    const hexmap_hex ends[] = {{-65, 0}, {65, -10}, {0, 64}};
    static hexmap_map *map;
    hexmap_scratch *scratch = hexmap_scratch_new();
    if (!map) {
        map = rough_ground(1, 70);
        PERSIST(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    }
    hexmap_path_request request = path_between(ends[0], &ends[1]);
    request.mover.per_turn = (int32_t)turns * 9;
    hexmap_cost_table_request table_request = hexmap_cost_table_defaults();
    table_request.from = ends;
    table_request.to = ends + 2;
    table_request.from_count = 2;
    table_request.to_count = 1;
    table_request.mover = request.mover;

    allocations_fail_at(index);
    uint64_t hash = hash_move(0, map, &request, scratch);
    hexmap_cost_table_result table;
    PERSIST(hexmap_cost_table(map, &table_request, scratch, &table));
    hash = mix(hash, table.costs, table.count * sizeof *table.costs);
    hexmap_scratch_free(scratch);
    return hash;
}

START_TEST(long_paths)
{
    fail_each_allocation(cross_a_large_map, (uint64_t)_i);
}
END_TEST

/* The table's floods mark the hexes of a pocket. Later queries must find no trace of that. */
static uint64_t meet_a_pocket(uint64_t turns, long index)
{
    hexmap_map *map = finish_draft(open_ground(40));
    hexmap_hex units[24], pocket[19], wall[18];
    for (int i = 0; i < (int)COUNT_OF(units); i++)
        units[i] = (hexmap_hex){i % 5, i / 5};
    units[0] = (hexmap_hex){-5, 0};
    hexmap_area area = hexmap_area_disk(units[0], 2);
    hexmap_area_fill(&area, pocket);
    area.radius = area.min_radius = 3;
    hexmap_area_fill(&area, wall);
    hexmap_cost_table_request request = hexmap_cost_table_defaults();
    request.from = units + 1;
    request.from_count = 2;
    request.to = units;
    request.to_count = COUNT_OF(units);
    request.mover = (hexmap_mover){
        .per_turn = (int32_t)turns * 3, .blocked = wall, .blocked_count = COUNT_OF(wall)};
    hexmap_scratch *scratch = hexmap_scratch_new();

    allocations_fail_at(index);
    hexmap_cost_table_result table;
    PERSIST(hexmap_cost_table(map, &request, scratch, &table));
    uint64_t hash = mix(0, table.costs, table.count * sizeof *table.costs);
    hexmap_path_request move = path_between(units[1], &units[0]);
    move.mover = (hexmap_mover){.no_stop = pocket, .no_stop_count = COUNT_OF(pocket)};
    hash = hash_army(hash, map, &move, scratch);
    move.mover.no_stop_count = 0;
    hash = hash_army(hash, map, &move, scratch);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
    return hash;
}

START_TEST(a_table_with_a_goal_that_is_walled_in)
{
    fail_each_allocation(meet_a_pocket, (uint64_t)_i);
}
END_TEST

/* The edit makes some steps cheaper, so the next path repairs the index. */
static uint64_t clear_a_hex(uint64_t seed, long index)
{
    const hexmap_hex ends[] = {{-12, 0}, {12, 0}};
    hexmap_map *rough = rough_ground(seed, 12), *cleared;
    hexmap_scratch *scratch = hexmap_scratch_new();
    PERSIST(hexmap_index_build(rough, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_hex at = ends[0];
    while (hexmap_map_cell(rough, at).terrain == 1)
        at.q++;

    allocations_fail_at(index);
    hexmap_draft *draft;
    PERSIST(hexmap_draft_from(rough, &draft));
    PERSIST(hexmap_draft_set_cell(draft, at, (hexmap_cell){1, 0}));
    PERSIST(hexmap_draft_finish(draft, &cleared, NULL));
    hexmap_path_request request = path_between(ends[0], &ends[1]);
    uint64_t hash = hash_move(hash_move(0, cleared, &request, scratch), cleared, &request, scratch);
    hexmap_map_release(rough);
    hexmap_map_release(cleared);
    hexmap_scratch_free(scratch);
    return hash;
}

START_TEST(index_repair)
{
    fail_each_allocation(clear_a_hex, 1);
}
END_TEST

static uint64_t draw(uint64_t seed, long index)
{
    const hexmap_hex hexes[] = {{0, 0}, {1, 0}, {1, 1}, {(int32_t)seed, 3}};
    const hexmap_layout layout = hexmap_layout_regular(HEXMAP_POINTY, 1);
    hexmap_outline outline;
    hexmap_curve route, join;
    allocations_fail_at(index);
    PERSIST(hexmap_outline_trace(&layout, hexes, COUNT_OF(hexes), &outline));
    PERSIST(hexmap_curve_route(&layout, hexes, COUNT_OF(hexes), &route));
    PERSIST(hexmap_curve_join(&(hexmap_join){{0, 0}, {1, 0}, {3, 2}, {4, 2}}, &join));
    uint64_t hash = mix(0, &route.length, sizeof route.length);
    hash = mix(hash, &join.length, sizeof join.length);
    hash = mix(hash, outline.corners, outline.starts[outline.ring_count] * sizeof(hexmap_point));
    hexmap_outline_free(&outline);
    hexmap_curve_free(&route);
    hexmap_curve_free(&join);
    return hash;
}

START_TEST(drafts)
{
    for (uint64_t changes = 0; changes < 16; changes++)
        fail_each_allocation(make_and_edit, changes);
}
END_TEST

START_TEST(movement_and_indexes)
{
    for (uint64_t seed = 0; seed < 12; seed++)
        fail_each_allocation(move_and_index, seed);
}
END_TEST

START_TEST(outlines_and_curves)
{
    fail_each_allocation(draw, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, surcharges_and_goals_survive_each_failure, 0, 2);
    tcase_add_test(tests, turns_facings_and_bodies_survive_each_failure);
    tcase_add_loop_test(tests, long_paths, 0, 2);
    tcase_add_loop_test(tests, a_table_with_a_goal_that_is_walled_in, 0, 2);
    tcase_add_test(tests, index_repair);
    tcase_add_test(tests, drafts);
    tcase_add_test(tests, movement_and_indexes);
    tcase_add_test(tests, outlines_and_curves);
}
