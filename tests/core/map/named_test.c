/* Roads and markers that were changed one edit at a time, against a list and a map made anew. */
#include "core/map/map.h"
#include "support/allocations.h"
#include "support/random.h"
#include "support/suite.h"

#include <hexmap.h>
#include <stdio.h>
#include <string.h>

enum {
    THINGS_MAX = 600,
    ROAD_LONGEST = 4,
    RADIUS = 12,
    EDITS = 120
};

/* A road, and a marker of the same name on its first hex. */
typedef struct thing {
    char name[16];
    hexmap_hex hexes[ROAD_LONGEST];
    hexmap_road road;
} thing;

typedef struct model {
    thing things[THINGS_MAX];
    size_t count;
} model;

/* Makes the call again after an allocation that was made to fail. */
#define INSIST(call)                                                                               \
    EXPECT((call) == HEXMAP_OK || (allocations_restore() && (call) == HEXMAP_OK), #call)

static void put_thing(hexmap_draft *draft, const thing *given)
{
    hexmap_road road = given->road;
    road.label.name = given->name;
    road.hexes = given->hexes;
    INSIST(hexmap_draft_set_road(draft, &road));
    INSIST(hexmap_draft_set_marker(draft,
                                   &(hexmap_marker){.label = road.label, .hex = road.hexes[0]}));
}

static hexmap_map *made_anew(const model *truth)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_ODD_Q);
    hexmap_draft *draft;
    hexmap_map *map;
    INSIST(hexmap_draft_new(&settings, &draft));
    INSIST(hexmap_draft_set_terrain(draft, &(hexmap_terrain){{.name = "grass"}, .cost = 9}, NULL));
    INSIST(hexmap_draft_fill(draft, (hexmap_shape){HEXMAP_HEXAGON, .radius = RADIUS}, 1));
    for (size_t i = truth->count; i-- > 0;)
        put_thing(draft, &truth->things[i]);
    INSIST(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

/* A small reach makes many roads share their steps. */
static void lay_at_random(thing *laid, int32_t reach, uint64_t *seed)
{
    laid->road =
        (hexmap_road){.hex_count = (size_t)random_between(seed, 1, ROAD_LONGEST),
                      .cost = random_between(seed, 1, 3) *
                              (random_chance(seed, 80) ? 40 : random_between(seed, 1, 3000)),
                      .one_way = random_chance(seed, 30),
                      .bridge = random_chance(seed, 30)};
    for (size_t i = 0; i < laid->road.hex_count; i++)
        laid->hexes[i] = i > 0 && random_chance(seed, 60)
                             ? hexmap_neighbor(laid->hexes[i - 1], random_between(seed, 0, 5))
                             : (hexmap_hex){random_between(seed, -reach, reach),
                                            random_between(seed, -reach, reach)};
}

static void change_at_random(hexmap_draft *draft, model *truth, int32_t reach, int removals,
                             uint64_t *seed)
{
    thing changed;
    snprintf(changed.name, sizeof changed.name, "%d", random_between(seed, 1, THINGS_MAX));
    size_t at = 0;
    if (truth->count > 0 && random_chance(seed, removals)) {
        at = (size_t)random_between(seed, 0, (int32_t)truth->count - 1);
        INSIST(hexmap_draft_remove(draft, HEXMAP_ROADS, truth->things[at].name));
        INSIST(hexmap_draft_remove(draft, HEXMAP_MARKERS, truth->things[at].name));
        memmove(&truth->things[at], &truth->things[at + 1], (--truth->count - at) * sizeof(thing));
        return;
    }
    while (at < truth->count && strcmp(truth->things[at].name, changed.name) != 0)
        at++;
    lay_at_random(&changed, reach, seed);
    truth->things[at] = changed;
    truth->count += at == truth->count;
    put_thing(draft, &changed);
}

static void expect_listed(const hexmap_map *map, const model *truth, hexmap_kind kind)
{
    EXPECT(hexmap_map_count(map, kind) == truth->count, "count");
    for (hexmap_id id = 1; id <= truth->count; id++) {
        const char *name = truth->things[id - 1].name;
        EXPECT(strcmp(hexmap_map_label(map, kind, id)->name, name) == 0, "name of %u", id);
        EXPECT(hexmap_map_find(map, kind, name) == id, "id of %s", name);
    }
}

static void expect_same_links(const hexmap_map *map, const hexmap_map *fresh, uint32_t index)
{
    EXPECT(map_marks_at(map, index) == map_marks_at(fresh, index), "marks at %u", index);
    if (!(map_marks_at(map, index) & MARK_ROAD))
        return;
    const road_link *a = road_first_link(map->roads, index);
    const road_link *b = road_first_link(fresh->roads, index);
    for (; a && b; a = road_next_link(a), b = road_next_link(b))
        EXPECT(a->other == b->other && a->cost == b->cost && a->hextor == b->hextor &&
                   a->leaves == b->leaves && a->arrives == b->arrives && a->bridge == b->bridge,
               "link at %u", index);
    EXPECT(!a && !b, "number of links at %u", index);
}

static void expect_same_network(const hexmap_map *map, const hexmap_map *fresh)
{
    for (uint32_t index = 0; index < map->frame.size; index++)
        expect_same_links(map, fresh, index);
    const road_network *a = map->roads;
    const road_network *b = fresh->roads;
    EXPECT(!a == !b, "network");
    if (!a)
        return;
    EXPECT(a->least_step == b->least_step && a->least_jump == b->least_jump, "least costs");
    EXPECT(a->link_count == b->link_count && a->jump_count == b->jump_count, "counts");
    EXPECT(a->jump_count > ROAD_JUMPS_LISTED_MAX
               ? !a->jumps
               : memcmp(a->jumps, b->jumps, a->jump_count * sizeof(road_jump)) == 0,
           "jumps");
}

static void expect_as_if_new(const hexmap_map *map, const model *truth)
{
    expect_listed(map, truth, HEXMAP_ROADS);
    expect_listed(map, truth, HEXMAP_MARKERS);
    hexmap_map *fresh = made_anew(truth);
    expect_same_network(map, fresh);
    hexmap_map_release(fresh);
}

START_TEST(edits_give_what_building_anew_does)
{
    static model truth;
    static model before;
    uint64_t seed = (uint64_t)_i;
    int32_t reach = 1 + _i % 4;
    truth.count = 0;
    hexmap_map *map = made_anew(&truth);
    for (int edit = 0; edit < EDITS; edit++) {
        before = truth;
        hexmap_draft *draft;
        hexmap_map *edited;
        INSIST(hexmap_draft_from(map, &draft));
        allocations_fail_at(random_between(&seed, 0, 150));
        /* The map fills and then empties. A finish that fails is followed by more changes. */
        do {
            for (int changes = random_between(&seed, 1, 16); changes > 0; changes--)
                change_at_random(draft, &truth, reach, edit < EDITS / 2 ? 10 : 90, &seed);
        } while (hexmap_draft_finish(draft, &edited, NULL) == HEXMAP_NO_MEMORY);
        allocations_restore();
        expect_as_if_new(edited, &truth);
        if (edit % 8 == 0)
            expect_as_if_new(map, &before);
        hexmap_map_release(map);
        map = edited;
    }
    hexmap_map_release(map);
}
END_TEST

START_TEST(a_hex_under_a_road_cannot_be_removed)
{
    const hexmap_hex hexes[] = {{1, 1}, {1, 2}};
    hexmap_road road = {
        .label.name = "lane", .hexes = hexes, .hex_count = 1 + (size_t)_i % 2, .cost = 1};
    static const model empty;
    hexmap_map *bare = made_anew(&empty);
    hexmap_map *map;
    hexmap_draft *draft;
    ASSERT_OK(hexmap_draft_from(bare, &draft));
    ASSERT_OK(hexmap_draft_conclude(draft, hexmap_draft_set_road(draft, &road), &map));
    hexmap_map_release(bare);

    ASSERT_OK(hexmap_draft_from(map, &draft));
    if (_i >= 2)
        ASSERT_OK(hexmap_draft_set_cell(draft, (hexmap_hex){3 * RADIUS, 0}, (hexmap_cell){1, 0}));
    ASSERT_OK(hexmap_draft_set_cell(draft, hexes[0], (hexmap_cell){HEXMAP_NONE, 0}));
    ck_assert_int_eq(hexmap_draft_finish(draft, &bare, NULL), HEXMAP_OFF_MAP);
    ASSERT_OK(
        hexmap_draft_conclude(draft, hexmap_draft_remove(draft, HEXMAP_ROADS, "lane"), &bare));
    hexmap_map_release(bare);
    hexmap_map_release(map);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, edits_give_what_building_anew_does, 0, 12);
    tcase_add_loop_test(tests, a_hex_under_a_road_cannot_be_removed, 0, 4);
}
