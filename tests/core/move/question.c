/* Makes seeded random requests, and hashes their answers. */
#include "core/move/question.h"

#include "support/random.h"
#include "support/suite.h"

/* Some of them are off the map, and some are the start. */
static size_t fill_list(uint64_t *state, const hexmap_map *map, hexmap_hex from, hexmap_hex *hexes)
{
    int32_t count = random_chance(state, 50) ? 0 : random_between(state, 1, QUESTION_LIST_MAX);
    for (int32_t i = 0; i < count; i++) {
        hexmap_hex near = random_map_hex(state, map);
        hexes[i] =
            random_chance(state, 5) ? from : hexmap_neighbor(near, random_between(state, 0, 5));
    }
    return (size_t)count;
}

static const hexmap_profile *pick_profile(uint64_t *state, const hexmap_map *map, question *ask)
{
    if (random_chance(state, 30)) {
        random_profile_fill(state, &ask->own_profile);
        return &ask->own_profile.profile;
    }
    int32_t count = (int32_t)hexmap_map_count(map, HEXMAP_PROFILES);
    return hexmap_map_profile(map, (hexmap_id)random_between(state, HEXMAP_NONE, count));
}

hexmap_path_request path_between(hexmap_hex from, const hexmap_hex *to)
{
    hexmap_path_request request = hexmap_path_defaults();
    request.from = from;
    request.to = to;
    request.to_count = 1;
    return request;
}

void question_fill(uint64_t *state, const hexmap_map *map, question *ask)
{
    hexmap_path_request *path = &ask->path;
    *path = path_between(random_map_hex(state, map), ask->to);
    path->to_count =
        random_chance(state, 70) ? 1 : (size_t)random_between(state, 0, QUESTION_LIST_MAX);
    for (size_t i = 0; i < path->to_count; i++)
        ask->to[i] = random_map_hex(state, map);
    path->within = random_chance(state, 70) ? 0 : random_between(state, 1, 3);
    if (random_chance(state, 25))
        path->budget = random_between(state, 0, 30);

    hexmap_mover *mover = &path->mover;
    *mover = (hexmap_mover){
        .blocked = ask->blocked, .no_stop = ask->no_stop, .must_stop = ask->must_stop};
    mover->profile = pick_profile(state, map, ask);
    mover->blocked_count = fill_list(state, map, path->from, ask->blocked);
    mover->no_stop_count = fill_list(state, map, path->from, ask->no_stop);
    mover->must_stop_count = fill_list(state, map, path->from, ask->must_stop);
}

hexmap_reach_request question_reach(const question *ask)
{
    return (hexmap_reach_request){.from = ask->path.from,
                                  .budget = ask->path.budget,
                                  .mover = ask->path.mover,
                                  .max_hexes = ask->path.max_hexes};
}

hexmap_flow_request question_flow(const question *ask)
{
    const hexmap_path_request *path = &ask->path;
    return (hexmap_flow_request){.to = path->to,
                                 .to_count = path->to_count,
                                 .within = path->within,
                                 .budget = path->budget,
                                 .from = &path->from,
                                 .from_count = 1,
                                 .mover = path->mover,
                                 .max_hexes = path->max_hexes};
}

static uint64_t mix(uint64_t hash, int64_t value)
{
    hash ^= (uint64_t)value;
    return random_next(&hash);
}

uint64_t mix_list(uint64_t hash, size_t count, const hexmap_hex *hexes, const hexmap_cost *costs)
{
    for (size_t i = 0; i < count; i++)
        hash = mix(mix(mix(hash, hexes[i].q), hexes[i].r), costs[i]);
    return mix(hash, (int64_t)count);
}

uint64_t question_hash(uint64_t hash, const hexmap_map *map, const question *ask,
                       hexmap_scratch *scratch)
{
    hexmap_path_result path;
    EXPECT(hexmap_path(map, &ask->path, scratch, &path) == HEXMAP_OK, "path failed");
    hash = mix_list(hash, path.count, path.hexes, path.costs);

    hexmap_reach_request reach_request = question_reach(ask);
    hexmap_reach_result reach;
    EXPECT(hexmap_reach(map, &reach_request, scratch, &reach) == HEXMAP_OK, "reach failed");
    hash = mix_list(hash, reach.count, reach.hexes, reach.costs);

    hexmap_flow_request flow_request = question_flow(ask);
    flow_request.mover.no_stop_count = flow_request.mover.must_stop_count = 0;
    hexmap_flow_result flow;
    EXPECT(hexmap_flow(map, &flow_request, scratch, &flow) == HEXMAP_OK, "flow failed");
    hash = mix_list(hash, flow.count, flow.hexes, flow.costs);
    return mix_list(hash, flow.count, flow.next, flow.costs);
}

void build_indexes(uint64_t *state, const hexmap_map *map, hexmap_scratch *scratch)
{
    for (hexmap_id id = HEXMAP_NONE; id <= hexmap_map_count(map, HEXMAP_PROFILES); id++) {
        int32_t bytes = random_between(state, (int32_t)hexmap_index_least_size(map),
                                       (int32_t)hexmap_index_size(map) * 3 / 2);
        EXPECT(hexmap_index_build(map, id, (size_t)bytes, NULL, scratch) == HEXMAP_OK, "no index");
    }
}

hexmap_draft *open_ground(int32_t radius)
{
    hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
    hexmap_terrain grass = {.label.name = "grass", .cost = 1};
    hexmap_terrain lake = {.label.name = "lake", .cost = HEXMAP_IMPASSABLE};
    hexmap_barrier wall = {.label.name = "wall", .cost = HEXMAP_IMPASSABLE};
    hexmap_draft *draft = NULL;
    ASSERT_OK(hexmap_draft_new(&settings, &draft));
    ASSERT_OK(hexmap_draft_set_terrain(draft, &grass, NULL));
    ASSERT_OK(hexmap_draft_set_terrain(draft, &lake, NULL));
    ASSERT_OK(hexmap_draft_set_barrier(draft, &wall, NULL));
    ASSERT_OK(hexmap_draft_fill(draft, (hexmap_shape){.type = HEXMAP_HEXAGON, .radius = radius},
                                GROUND_GRASS));
    return draft;
}

hexmap_map *finish_draft(hexmap_draft *draft)
{
    hexmap_map *map = NULL;
    ASSERT_OK(hexmap_draft_finish(draft, &map, NULL));
    return map;
}
