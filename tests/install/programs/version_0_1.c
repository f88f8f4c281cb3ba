/*
 * A program for the headers of version 0.1.0, valid as C and as C++. It must go on compiling
 * unchanged, and printing what it printed then.
 */
#include <hexmap.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE_OK(call) ((call) == HEXMAP_OK ? (void)0 : abort())

static const hexmap_hex WEST = {-3, 0}, EAST = {3, 0}, ENEMY = {1, 1};

static void add_named_things(hexmap_draft *draft)
{
    const hexmap_hex ends[] = {WEST, {-1, 2}};
#ifdef __cplusplus
    hexmap_terrain grass = {};
    grass.label.name = "grass";
    grass.cost = 2;
    hexmap_barrier wall = {};
    wall.label.name = "wall";
    wall.cost = HEXMAP_IMPASSABLE;
    wall.opaque = true;
    hexmap_road tunnel = hexmap_road();
    tunnel.label.name = "tunnel";
    tunnel.hexes = ends;
    tunnel.hex_count = 2;
    tunnel.cost = 1;
    hexmap_marker camp{};
    camp.label.name = "camp";
    camp.hex = EAST;
#else
    const hexmap_terrain grass = {.label.name = "grass", .cost = 2};
    const hexmap_barrier wall = {.label.name = "wall", .cost = HEXMAP_IMPASSABLE, .opaque = true};
    const hexmap_road tunnel = {.label.name = "tunnel", .hexes = ends, .hex_count = 2, .cost = 1};
    const hexmap_marker camp = {.label.name = "camp", .hex = EAST};
#endif
    hexmap_profile walker = hexmap_profile_defaults();
    walker.label.name = "walker";
    walker.roads = false;
    REQUIRE_OK(hexmap_draft_set_terrain(draft, &grass, NULL));
    REQUIRE_OK(hexmap_draft_set_barrier(draft, &wall, NULL));
    REQUIRE_OK(hexmap_draft_set_road(draft, &tunnel));
    REQUIRE_OK(hexmap_draft_set_marker(draft, &camp));
    REQUIRE_OK(hexmap_draft_set_profile(draft, &walker));
}

static hexmap_map *make_map(void)
{
    const hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    const hexmap_shape hexagon = {HEXMAP_HEXAGON, 3, 0, 0};
    hexmap_draft *draft;
    REQUIRE_OK(hexmap_draft_new(&settings, &draft));
    add_named_things(draft);
    REQUIRE_OK(hexmap_draft_fill(draft, hexagon, 1));
    REQUIRE_OK(hexmap_draft_set_edge(draft, WEST, 0, 1));
    hexmap_map *map;
    REQUIRE_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}

static void print_moves(const hexmap_map *map, hexmap_scratch *scratch)
{
    hexmap_reach_request reach = hexmap_reach_defaults();
    reach.from = WEST;
    reach.budget = 4;
    hexmap_reach_result reached;
    REQUIRE_OK(hexmap_reach(map, &reach, scratch, &reached));
    printf("reach %zu\n", reached.count);

    const hexmap_hex steps[] = {WEST, {-2, 0}};
    hexmap_check_path_request check = hexmap_check_path_defaults();
    check.hexes = steps;
    check.hex_count = 2;
    hexmap_check_path_result verdict;
    REQUIRE_OK(hexmap_check_path(map, &check, scratch, &verdict));
    printf("check %s\n", hexmap_reason_name(verdict.reason));

    hexmap_flow_request flow = hexmap_flow_defaults();
    flow.to = &hexmap_map_marker(map, 1)->hex;
    flow.to_count = 1;
    flow.profile = hexmap_map_profile(map, 1);
    flow.blocked = &ENEMY;
    flow.blocked_count = 1;
    hexmap_flow_result field;
    REQUIRE_OK(hexmap_flow(map, &flow, scratch, &field));
    printf("flow %zu %d\n", field.count, (int)field.costs[field.count - 1]);
}

int main(void)
{
    hexmap_map *map = make_map();
    hexmap_scratch *scratch = hexmap_scratch_new();
    print_moves(map, scratch);

    const hexmap_sight sight = hexmap_sight_defaults(map);
    const hexmap_viewers viewers = hexmap_viewers_at(&WEST, 1, 5);
    hexmap_seen seen;
    REQUIRE_OK(hexmap_view(map, &viewers, &sight, scratch, &seen));
    printf("view %zu\n", seen.count);

    hexmap_area ring = hexmap_area_disk(WEST, 2);
    ring.min_radius = 2;
    printf("ring %d\n", (int)hexmap_area_size(&ring));
    printf("near %g\n", hexmap_align_defaults(1).near);
    hexmap_scratch_free(scratch);
    hexmap_map_release(map);
    return EXIT_SUCCESS;
}
