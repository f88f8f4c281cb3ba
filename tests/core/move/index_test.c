/* Building, inheriting and evicting indexes. Allocations are routed through here, to fail them. */
#include "question.h"
#include "support/random.h"
#include "support/suite.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

static _Thread_local long countdown; /* the allocation that brings this to 0 fails */

void *__wrap_malloc(size_t size)
{
    return --countdown == 0 ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return --countdown == 0 ? NULL : __real_realloc(block, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return --countdown == 0 ? NULL : __real_aligned_alloc(alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static hexmap_map *with_terrain(hexmap_map *map, hexmap_hex hex, uint16_t terrain)
{
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    ASSERT_OK(hexmap_draft_set_cell(draft, hex, (hexmap_cell){terrain, 0}));
    return finish_draft(draft);
}

/* No repair allows for a tunnel. */
static hexmap_map *with_tunnel(hexmap_map *map)
{
    const hexmap_hex ends[] = {{-4, 0}, {4, 0}};
    hexmap_road tunnel = {.label.name = "tunnel", .hexes = ends, .hex_count = 2, .cost = 1};
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_from(map, &draft));
    ASSERT_OK(hexmap_draft_set_road(draft, &tunnel));
    return finish_draft(draft);
}

static bool wants_index(const hexmap_map *map, const hexmap_profile *profile)
{
    hexmap_id id;
    return hexmap_index_is_wanted(map, profile, &id);
}

static size_t metered_size(const hexmap_map *map)
{
    return hexmap_index_size(map) + hexmap_index_overhead(map);
}

START_TEST(an_index_is_shared_until_it_cannot_be_repaired)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_index_meter *meter = hexmap_index_meter_new();
    const hexmap_hex pond = {1, 1};
    const hexmap_hex door = {2, 2};
    hexmap_map *plain = finish_draft(open_ground(8));
    hexmap_map *first = with_terrain(plain, pond, GROUND_LAKE);
    size_t size = hexmap_index_size(first);
    size_t metered = metered_size(first);
    ck_assert_int_eq(
        hexmap_index_build(first, HEXMAP_NONE, hexmap_index_least_size(first) - 1, meter, scratch),
        HEXMAP_TOO_LARGE);
    ck_assert(wants_index(first, NULL));
    for (int i = 0; i < 2; i++)
        ASSERT_OK(hexmap_index_build(first, HEXMAP_NONE, size, meter, scratch));

    hexmap_map *shut = with_terrain(first, door, GROUND_LAKE);
    hexmap_map *reopened = with_terrain(shut, door, GROUND_GRASS);
    hexmap_map *tunneled = with_tunnel(reopened);
    ck_assert(!wants_index(shut, NULL) && wants_index(tunneled, NULL) && wants_index(plain, NULL));
    ck_assert_uint_eq(hexmap_map_index_bytes(reopened), size);
    ck_assert_uint_eq(hexmap_map_index_bytes(tunneled), 0);
    hexmap_map_release(first);
    hexmap_map_release(shut);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter), metered);
    hexmap_map_release(reopened);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter), 0);

    ASSERT_OK(hexmap_index_build(tunneled, HEXMAP_NONE, size / 2, meter, scratch));
    ck_assert_uint_le(hexmap_index_meter_bytes(meter), size / 2 + hexmap_index_overhead(tunneled));
    hexmap_index_meter_release(meter);
    hexmap_map_release(tunneled);
    hexmap_map_release(plain);
    hexmap_scratch_free(scratch);
}
END_TEST

START_TEST(a_written_out_profile_wants_the_plain_index_unless_it_is_cheaper)
{
    hexmap_map *map = finish_draft(open_ground(3));
    hexmap_override cost = {"grass", 2};
    hexmap_profile profile = hexmap_profile_defaults();
    profile.costs = &cost;
    profile.cost_count = 1;
    ck_assert(wants_index(map, &profile));
    cost.name = "lake";
    ck_assert(!wants_index(map, &profile));
    hexmap_map_release(map);
}
END_TEST

/* Returns how many paths it takes to make an index due, up to a limit. */
static int paths_until_due(const hexmap_map *map, hexmap_hex to, int limit, hexmap_scratch *scratch)
{
    hexmap_path_request request = path_between((hexmap_hex){-10, -10}, &to);
    int count = 0;
    for (; count < limit && !hexmap_index_is_due(map, HEXMAP_NONE); count++)
        ASSERT_OK(hexmap_path(map, &request, scratch, &(hexmap_path_result){0}));
    return count;
}

START_TEST(an_index_is_earned_by_long_paths_across_edits)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    const hexmap_hex pond = {20, -20};
    const hexmap_hex far = {10, 10};
    hexmap_map *plain = finish_draft(open_ground(20));
    hexmap_map *first = with_terrain(plain, pond, GROUND_LAKE);
    ck_assert_int_eq(paths_until_due(first, (hexmap_hex){-8, -8}, 3000, scratch), 3000);
    int needed = paths_until_due(plain, far, 1000, scratch);
    ck_assert(needed > 8 && needed < 1000);

    ck_assert_int_eq(paths_until_due(first, far, 5, scratch), 5);
    hexmap_map *second = with_terrain(first, (hexmap_hex){-20, 20}, GROUND_LAKE);
    ck_assert_int_eq(paths_until_due(second, far, 1000, scratch), needed - 5);
    ASSERT_OK(hexmap_index_build(second, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    hexmap_map *tunneled = with_tunnel(second);
    ck_assert(wants_index(tunneled, NULL) && !hexmap_index_is_due(tunneled, HEXMAP_NONE));

    hexmap_map *maps[] = {plain, first, second, tunneled};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        hexmap_map_release(maps[i]);
    hexmap_scratch_free(scratch);
}
END_TEST

typedef struct midway {
    hexmap_map *map, *edited;
    bool stops;
} midway;

static bool edit_midway(void *context)
{
    midway *build = context;
    if (!build->edited)
        build->edited = with_terrain(build->map, (hexmap_hex){0, 0}, GROUND_LAKE);
    return build->stops;
}

START_TEST(a_map_made_during_a_build_gets_the_index)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_index_meter *meter = hexmap_index_meter_new();
    midway build = {finish_draft(open_ground(20)), NULL, _i == 1};
    hexmap_scratch_set_interrupt(scratch, edit_midway, &build);
    ck_assert_int_eq(hexmap_index_build(build.map, HEXMAP_NONE, SIZE_MAX, meter, scratch),
                     build.stops ? HEXMAP_INTERRUPTED : HEXMAP_OK);
    ck_assert_int_eq(wants_index(build.edited, NULL), build.stops);
    ck_assert_uint_eq(hexmap_index_meter_bytes(meter), build.stops ? 0 : metered_size(build.map));
    hexmap_map_release(build.map);
    hexmap_map_release(build.edited);
    hexmap_index_meter_release(meter);
    hexmap_scratch_free(scratch);
}
END_TEST

static uint64_t hash_of_answers(const hexmap_map *map, hexmap_scratch *scratch)
{
    uint64_t state = 0;
    uint64_t hash = 0;
    for (int i = 0; i < 10; i++) {
        question ask;
        question_fill(&state, map, &ask);
        hash = question_hash(hash, map, &ask, scratch);
    }
    return hash;
}

static void *build_in_thread(void *map)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t state = 0;
    build_indexes(&state, map, scratch);
    hexmap_scratch_free(scratch);
    return NULL;
}

START_TEST(answers_hold_while_two_threads_build)
{
    uint64_t state = (uint64_t)_i;
    hexmap_map *map = random_map(&state, 50);
    hexmap_scratch *scratch = hexmap_scratch_new();
    uint64_t expected = hash_of_answers(map, scratch);
    pthread_t builders[2];
    for (size_t i = 0; i < COUNT_OF(builders); i++)
        ck_assert_int_eq(pthread_create(&builders[i], NULL, build_in_thread, map), 0);
    for (size_t i = 0; i < COUNT_OF(builders); i++) {
        ck_assert_uint_eq(hash_of_answers(map, scratch), expected);
        pthread_join(builders[i], NULL);
    }
    ck_assert(!wants_index(map, NULL));
    ck_assert_uint_eq(hash_of_answers(map, scratch), expected);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

/* Three maps whose indexes were built at the times 0, 1 and 2. */
typedef struct crowd {
    hexmap_scratch *scratch;
    hexmap_index_meter *meter;
    hexmap_map *maps[3];
    size_t each;
} crowd;

static void build_at(const crowd *all, const hexmap_map *map, uint64_t time)
{
    hexmap_index_meter_set_time(all->meter, time);
    ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, all->meter, all->scratch));
}

static crowd crowd_new(void)
{
    crowd all = {.scratch = hexmap_scratch_new(), .meter = hexmap_index_meter_new()};
    for (size_t i = 0; i < COUNT_OF(all.maps); i++) {
        all.maps[i] = finish_draft(open_ground(20));
        build_at(&all, all.maps[i], i);
    }
    all.each = metered_size(all.maps[0]);
    return all;
}

static void crowd_free(const crowd *all)
{
    for (size_t i = 0; i < COUNT_OF(all->maps); i++)
        hexmap_map_release(all->maps[i]);
    ck_assert_uint_eq(hexmap_index_meter_bytes(all->meter), 0);
    hexmap_index_meter_release(all->meter);
    hexmap_scratch_free(all->scratch);
}

START_TEST(the_least_recently_used_index_goes_first)
{
    crowd all = crowd_new();
    hexmap_index_meter_set_time(all.meter, 10);
    paths_until_due(all.maps[0], (hexmap_hex){1, 1}, 1, all.scratch);
    hexmap_index_meter_set_time(all.meter, 12);
    ck_assert(!hexmap_index_meter_evict(all.meter, 0, 5));
    ck_assert_uint_eq(hexmap_index_meter_bytes(all.meter), 3 * all.each);

    const size_t order[] = {1, 2, 0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        ck_assert(!wants_index(all.maps[order[i]], NULL));
        ck_assert(hexmap_index_meter_evict(all.meter, (2 - i) * all.each, 2));
        ck_assert(wants_index(all.maps[order[i]], NULL));
        ck_assert_uint_eq(hexmap_index_meter_bytes(all.meter), (2 - i) * all.each);
    }
    crowd_free(&all);
}
END_TEST

START_TEST(an_evicted_index_is_earned_again_and_then_kept_longer)
{
    crowd all = crowd_new();
    const hexmap_hex far = {10, 10};
    uint64_t time = 2;
    int needed = 0;
    for (unsigned round = 0; round < 8; round++) {
        hexmap_index_meter_set_time(all.meter, time += (10U << (round < 5 ? round : 5)) - 1);
        ck_assert(!hexmap_index_meter_evict(all.meter, 0, 10));
        hexmap_index_meter_set_time(all.meter, ++time);
        ck_assert(hexmap_index_meter_evict(all.meter, 0, 10));
        if (round % 2 == 1) {
            hexmap_map *edited = with_terrain(all.maps[0], (hexmap_hex){20, -20}, GROUND_LAKE);
            hexmap_map_release(all.maps[0]);
            all.maps[0] = edited;
        }
        int paths = paths_until_due(all.maps[0], far, 1000, all.scratch);
        needed = round == 0 ? paths : needed;
        ck_assert(paths > 8 && paths < 1000 && paths == needed);
        build_at(&all, all.maps[0], time);
    }
    crowd_free(&all);
}
END_TEST

START_TEST(a_map_replaces_an_inherited_index_that_was_evicted)
{
    crowd all = crowd_new();
    const hexmap_hex door = {0, 0};
    hexmap_map *shut = with_terrain(all.maps[0], door, GROUND_LAKE);
    ck_assert(hexmap_index_meter_evict(all.meter, 0, 0));
    ck_assert(wants_index(shut, NULL));
    build_at(&all, shut, 3);
    hexmap_map *reopened = with_terrain(shut, door, GROUND_GRASS);
    ck_assert(!wants_index(shut, NULL));
    ck_assert(wants_index(all.maps[0], NULL) && !wants_index(reopened, NULL));
    hexmap_map_release(shut);
    hexmap_map_release(reopened);
    crowd_free(&all);
}
END_TEST

START_TEST(an_index_that_is_built_again_lacks_the_shortcuts_of_later_maps)
{
    crowd all = crowd_new();
    const hexmap_hex door = {0, 0};
    hexmap_map *shut = with_terrain(all.maps[0], door, GROUND_LAKE);
    ck_assert(hexmap_index_meter_evict(all.meter, 0, 0));
    build_at(&all, shut, 3);
    hexmap_map *opened = with_terrain(shut, door, GROUND_GRASS);
    hexmap_map *later = with_terrain(opened, (hexmap_hex){5, 5}, GROUND_LAKE);
    ck_assert(!wants_index(opened, NULL) && !wants_index(later, NULL));
    ck_assert(hexmap_index_meter_evict(all.meter, 0, 0));
    build_at(&all, shut, 4);
    ck_assert(!wants_index(shut, NULL) && wants_index(opened, NULL) && wants_index(later, NULL));
    hexmap_map_release(shut);
    hexmap_map_release(opened);
    hexmap_map_release(later);
    crowd_free(&all);
}
END_TEST

typedef struct eviction {
    hexmap_index_meter *meter;
    int tries, successes;
} eviction;

static bool evict_midway(void *context)
{
    eviction *trying = context;
    trying->tries++;
    trying->successes += hexmap_index_meter_evict(trying->meter, 0, 0);
    return false;
}

START_TEST(an_index_stays_while_a_path_uses_it)
{
    crowd all = crowd_new();
    eviction trying = {.meter = all.meter};
    hexmap_hex line[40]; /* a detour that is long enough for the search to call the interrupt */
    for (int32_t i = 0; i < (int32_t)COUNT_OF(line); i++)
        line[i] = (hexmap_hex){18, i - 20};
    const hexmap_hex to = {20, -20};
    hexmap_path_request request = path_between((hexmap_hex){-20, 0}, &to);
    request.mover = (hexmap_mover){.blocked = line, .blocked_count = COUNT_OF(line)};
    hexmap_scratch_set_interrupt(all.scratch, evict_midway, &trying);
    ASSERT_OK(hexmap_path(all.maps[0], &request, all.scratch, &(hexmap_path_result){0}));
    ck_assert(trying.tries > 0 && trying.successes == 0);
    ck_assert(hexmap_index_meter_evict(all.meter, 0, 0));
    crowd_free(&all);
}
END_TEST

typedef struct turnover {
    hexmap_map *map;
    hexmap_index_meter *meter;
    atomic_int evictions;
    atomic_bool stopping;
} turnover;

static void *build_and_evict(void *context)
{
    turnover *shared = context;
    hexmap_scratch *scratch = hexmap_scratch_new();
    while (!shared->stopping) {
        hexmap_index_build(shared->map, HEXMAP_NONE, SIZE_MAX, shared->meter, scratch);
        sched_yield();
        shared->evictions += hexmap_index_meter_evict(shared->meter, 0, 0);
    }
    hexmap_scratch_free(scratch);
    return NULL;
}

START_TEST(answers_and_edits_hold_while_two_threads_build_and_evict)
{
    hexmap_scratch *scratch = hexmap_scratch_new();
    turnover shared = {.map = finish_draft(open_ground(6)), .meter = hexmap_index_meter_new()};
    pthread_t threads[2];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, build_and_evict, &shared), 0);
    const hexmap_hex to = {5, 0};
    hexmap_path_request request = path_between((hexmap_hex){-5, 0}, &to);
    for (int round = 0; round < 500 || shared.evictions < 100; round++) {
        hexmap_map *maps[] = {shared.map,
                              with_terrain(shared.map, (hexmap_hex){0, 0}, GROUND_LAKE)};
        for (int i = 0; i < 2; i++) {
            hexmap_path_result path;
            EXPECT(hexmap_path(maps[i], &request, scratch, &path) == HEXMAP_OK &&
                       path.cost == 10 + i,
                   "round %d", round);
        }
        hexmap_map_release(maps[1]);
    }
    shared.stopping = true;
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    hexmap_map_release(shared.map);
    ck_assert_uint_eq(hexmap_index_meter_bytes(shared.meter), 0);
    hexmap_index_meter_release(shared.meter);
    hexmap_scratch_free(scratch);
}
END_TEST

static bool always(void *context)
{
    (void)context;
    return true;
}

/* A costly climb soon forces the labels to be cleared. The path itself is too short to poll. */
START_TEST(clearing_a_large_scratch_can_be_interrupted_and_resumed)
{
    hexmap_map *map = finish_draft(open_ground(200));
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_scratch_set_interrupt(scratch, always, NULL);
    hexmap_profile climber = hexmap_profile_defaults();
    climber.climb = HEXMAP_COST_MAX;
    int interruptions = 0;
    for (int32_t i = 0; i < 30000; i++) {
        const hexmap_hex to = {3, i % 300 - 150};
        hexmap_path_request request = path_between((hexmap_hex){0, to.r}, &to);
        request.mover.profile = &climber;
        hexmap_path_result path;
        hexmap_status status = hexmap_path(map, &request, scratch, &path);
        interruptions += status == HEXMAP_INTERRUPTED;
        EXPECT(status == HEXMAP_INTERRUPTED || (status == HEXMAP_OK && path.cost == 3), "path %d",
               i);
    }
    ck_assert(interruptions > 1 && interruptions < 100);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

enum {
    STRIP_LENGTH = 190,
    STRIP_WIDTH = 14
};

/* Mixed ground, long enough to be searched from both ends. Each variety adds to the one before. */
static hexmap_map *long_strip(uint64_t *state, int variety)
{
    hexmap_draft *draft = open_ground(0);
    hexmap_terrain wood = {.label.name = "wood", .cost = variety == 3 ? 900 : 3};
    hexmap_id wood_id;
    ASSERT_OK(hexmap_draft_set_terrain(draft, &wood, &wood_id));
    for (int32_t i = 0; i < STRIP_LENGTH * STRIP_WIDTH; i++) {
        hexmap_id terrain = random_chance(state, 25) ? wood_id : GROUND_GRASS;
        hexmap_cell cell = {(uint16_t)(random_chance(state, 12) ? GROUND_LAKE : terrain),
                            (int16_t)random_chance(state, 20)};
        ASSERT_OK(
            hexmap_draft_set_cell(draft, (hexmap_hex){i / STRIP_WIDTH, i % STRIP_WIDTH}, cell));
    }
    for (int i = 0; variety >= 1 && i < 200; i++) {
        hexmap_hex hex = {random_between(state, 1, STRIP_LENGTH - 2), random_between(state, 1, 12)};
        ASSERT_OK(hexmap_draft_set_edge(draft, hex, i % HEXMAP_HEXTORS, GROUND_WALL));
    }
    for (int32_t i = 0; variety >= 2 && i < 8; i++) {
        const char name[] = {(char)('a' + i), 0};
        const hexmap_hex hexes[] = {{20 * i + 9, i}, {20 * i + 10, i}, {20 * i + 15, i + 3}};
        hexmap_road road = {{.name = name}, hexes, 3, .cost = 2, .one_way = i % 2, .bridge = i % 3};
        ASSERT_OK(hexmap_draft_set_road(draft, &road));
    }
    return finish_draft(draft);
}

static void ask_along_strip(uint64_t *state, const hexmap_map *map, question *ask)
{
    question_fill(state, map, ask);
    hexmap_hex ends[2];
    for (int32_t i = 0; i < 2; i++)
        ends[i] =
            (hexmap_hex){160 * i + random_between(state, 0, 29), random_between(state, 0, 13)};
    bool is_back = random_chance(state, 50);
    ask->path.from = ends[is_back];
    ask->to[0] = ends[!is_back];
    ask->path.to_count = 1;
    ask->path.within = 0;
    ask->path.mover.profile = NULL;
    ask->path.budget =
        random_chance(state, 30) ? random_between(state, 170, 260) : HEXMAP_NO_BUDGET;
    ask->must_stop[0] = random_chance(state, 20) ? ask->to[0] : ask->must_stop[0];
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        ask->blocked[hextor] = hexmap_neighbor(ask->to[0], hextor);
}

START_TEST(long_paths_are_the_same_with_an_index)
{
    hexmap_scratch *scratches[] = {hexmap_scratch_new(), hexmap_scratch_new()};
    uint64_t states[] = {(uint64_t)_i, (uint64_t)_i};
    hexmap_map *maps[] = {long_strip(&states[0], _i % 4), long_strip(&states[1], _i % 4)};
    size_t bytes = hexmap_index_size(maps[1]) / (size_t)(1 + _i / 4);
    ASSERT_OK(hexmap_index_build(maps[1], HEXMAP_NONE, bytes, NULL, scratches[1]));
    for (int trial = 0; trial < 100; trial++) {
        question ask;
        ask_along_strip(states, maps[0], &ask);
        hexmap_path_result paths[2];
        for (int i = 0; i < 2; i++)
            ASSERT_OK(hexmap_path(maps[i], &ask.path, scratches[i], &paths[i]));
        size_t count = paths[0].count;
        EXPECT(paths[0].cost == paths[1].cost && paths[1].count == count &&
                   (count == 0 ||
                    memcmp(paths[0].hexes, paths[1].hexes, count * sizeof(hexmap_hex)) == 0),
               "trial %d differs", trial);
    }
    for (int i = 0; i < 2; i++) {
        hexmap_map_release(maps[i]);
        hexmap_scratch_free(scratches[i]);
    }
}
END_TEST

static hexmap_hex grass_across(const hexmap_map *map, int32_t q)
{
    hexmap_hex hex = {q, 0};
    while (hexmap_map_cell(map, hex).terrain != GROUND_GRASS)
        hex.r++;
    return hex;
}

START_TEST(a_long_path_reports_each_failed_allocation)
{
    uint64_t state = 0;
    hexmap_map *map = long_strip(&state, 0);
    hexmap_scratch *scratch = hexmap_scratch_new();
    ASSERT_OK(hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch));
    const hexmap_hex to = grass_across(map, 170);
    hexmap_path_request request = path_between(grass_across(map, 21), &to);
    hexmap_hex line[STRIP_WIDTH - 3]; /* a detour that the landmarks know nothing of */
    for (int32_t r = 0; r < (int32_t)COUNT_OF(line); r++)
        line[r] = (hexmap_hex){30, r};
    request.mover = (hexmap_mover){.blocked = line, .blocked_count = COUNT_OF(line)};
    hexmap_path_result path;
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        hexmap_scratch_free(scratch);
        scratch = hexmap_scratch_new();
        countdown = nth;
        hexmap_status status = hexmap_path(map, &request, scratch, &path);
        failed = countdown <= 0;
        countdown = 0;
        EXPECT(status == (failed ? HEXMAP_NO_MEMORY : HEXMAP_OK), "allocation %ld", nth);
    }
    ck_assert(path.found);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
}
END_TEST

static hexmap_status run_query(int which, const hexmap_map *map, const question *ask,
                               hexmap_scratch *scratch)
{
    hexmap_reach_request reach = question_reach(ask);
    hexmap_flow_request flow = question_flow(ask);
    switch (which) {
    case 0:
        return hexmap_path(map, &ask->path, scratch, &(hexmap_path_result){0});
    case 1:
        return hexmap_reach(map, &reach, scratch, &(hexmap_reach_result){0});
    case 2:
        return hexmap_flow(map, &flow, scratch, &(hexmap_flow_result){0});
    default:
        return hexmap_index_build(map, HEXMAP_NONE, SIZE_MAX, NULL, scratch);
    }
}

START_TEST(each_failed_allocation_is_reported_and_harmless)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        uint64_t state = seed;
        hexmap_map *map = random_map(&state, 8);
        question ask;
        question_fill(&state, map, &ask);
        hexmap_scratch *scratch = hexmap_scratch_new();
        uint64_t expected = question_hash(0, map, &ask, scratch);
        bool failed = true;
        for (long nth = 1; failed; nth++) {
            hexmap_scratch_free(scratch);
            scratch = hexmap_scratch_new();
            countdown = nth;
            hexmap_status status = run_query(_i, map, &ask, scratch);
            failed = countdown <= 0;
            countdown = 0;
            EXPECT(status == (failed ? HEXMAP_NO_MEMORY : HEXMAP_OK), "allocation %ld", nth);
            EXPECT(question_hash(0, map, &ask, scratch) == expected, "after allocation %ld", nth);
        }
        hexmap_scratch_free(scratch);
        hexmap_map_release(map);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_index_is_shared_until_it_cannot_be_repaired);
    tcase_add_test(tests, a_written_out_profile_wants_the_plain_index_unless_it_is_cheaper);
    tcase_add_test(tests, an_index_is_earned_by_long_paths_across_edits);
    tcase_add_loop_test(tests, a_map_made_during_a_build_gets_the_index, 0, 2);
    tcase_add_loop_test(tests, answers_hold_while_two_threads_build, 0, 3);
    tcase_add_test(tests, the_least_recently_used_index_goes_first);
    tcase_add_test(tests, an_evicted_index_is_earned_again_and_then_kept_longer);
    tcase_add_test(tests, a_map_replaces_an_inherited_index_that_was_evicted);
    tcase_add_test(tests, an_index_that_is_built_again_lacks_the_shortcuts_of_later_maps);
    tcase_add_test(tests, an_index_stays_while_a_path_uses_it);
    tcase_add_test(tests, answers_and_edits_hold_while_two_threads_build_and_evict);
    tcase_add_test(tests, clearing_a_large_scratch_can_be_interrupted_and_resumed);
    tcase_add_loop_test(tests, long_paths_are_the_same_with_an_index, 0, 8);
    tcase_add_test(tests, a_long_path_reports_each_failed_allocation);
    tcase_add_loop_test(tests, each_failed_allocation_is_reported_and_harmless, 0, 4);
}
