// Movement with a facing, over several turns, and for a unit of seven hexes.
//
//   units [--only TEXT] [MAP_FILE...]      the maps whose names contain TEXT; files add maps
//
// With a facing, the peer is Boost.Graph on a ready-made graph of (hex, facing), as in
// movement.cpp, and every cost is checked equal. A rotation costs 1. The other two are beside our
// own plain path with no index, for the same pairs of hexes: random ones that the unit can travel
// between. Their costs are checked against check-path. A turn has 8 points. Of the 40 other units,
// half are `no_stop`, and half are `blocked` with `must_stop` all round them.
#include "map_file.h"
#include "movement_bench.h"
#include "movement_maps.h"

#include <cstring>
#include <string>

namespace
{

constexpr int32_t rotate_cost = 1;
constexpr int32_t points_per_turn = 8;
constexpr int other_units = 40;
constexpr int reach_budget = 8;
constexpr size_t reach_starts = 2000;

size_t pair_count(const BoostGraph &plain)
{
    return std::clamp<size_t>(2'000'000 / plain.hexes.size(), 60, 500);
}

void print_row(const std::string &map, const char *work, double peer, double ours,
               const char *target)
{
    std::printf("| %s | %s | %.1f | %.1f | %.2f | %s |\n", map.c_str(), work, peer, ours,
                peer / ours, target);
}

int random_facing(Bench &bench)
{
    return static_cast<int>(random_next(&bench.state) % HEXMAP_HEXTORS);
}

void check_cost(const Bench &bench, hexmap_hex from, hexmap_hex to)
{
    hexmap_path_result path = bench.find_path(from, to);
    hexmap_check_path_request request = hexmap_check_path_defaults();
    request.hexes = path.hexes;
    request.hex_count = path.count;
    request.mover = bench.mover;
    hexmap_check_path_result verdict;
    terrain_require(hexmap_check_path(bench.map, &request, bench.scratch, &verdict));
    require(verdict.valid && verdict.cost == path.cost, "check-path disagrees");
}

void compare_with_plain(const std::string &map, const char *work, Bench &bench,
                        const BoostGraph &plain, const hexmap_mover &mover)
{
    bench.mover = mover;
    std::vector<Pair> pairs;
    for (size_t tries = 0; pairs.size() < pair_count(plain) && tries < 200 * pair_count(plain);
         tries++) {
        Pair pair = {bench.random_open_vertex(plain), bench.random_open_vertex(plain), 0};
        pair.cost = bench.path(plain.hexes[pair.from], plain.hexes[pair.to]);
        if (pair.cost == BoostGraph::unreached || pair.cost == 0)
            continue;
        check_cost(bench, plain.hexes[pair.from], plain.hexes[pair.to]);
        pairs.push_back(pair);
    }
    double ours = bench.time_paths(plain, pairs);
    bench.mover = {};
    for (Pair &pair : pairs)
        pair.cost = bench.path(plain.hexes[pair.from], plain.hexes[pair.to]);
    print_row(map, work, bench.time_paths(plain, pairs), ours, "0.33");
}

void compare_turns(const std::string &map, Bench &bench, const BoostGraph &plain)
{
    std::vector<hexmap_hex> friends;
    std::vector<hexmap_hex> enemies;
    std::vector<hexmap_hex> zones;
    for (int i = 0; i < other_units / 2; i++) {
        friends.push_back(plain.hexes[bench.random_open_vertex(plain)]);
        enemies.push_back(plain.hexes[bench.random_open_vertex(plain)]);
        for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
            zones.push_back(hexmap_neighbor(enemies.back(), hextor));
    }
    hexmap_mover mover = {};
    mover.per_turn = mover.left = points_per_turn;
    mover.no_stop = friends.data();
    mover.no_stop_count = friends.size();
    mover.blocked = enemies.data();
    mover.blocked_count = enemies.size();
    mover.must_stop = zones.data();
    mover.must_stop_count = zones.size();
    compare_with_plain(map, "path over turns", bench, plain, mover);
}

void compare_body(const std::string &map, Bench &bench, const BoostGraph &plain)
{
    std::vector<hexmap_hex> ring;
    for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
        ring.push_back(hexmap_neighbor({0, 0}, hextor));
    hexmap_profile profile = hexmap_profile_resolve(bench.map, nullptr);
    profile.footprint = ring.data();
    profile.footprint_count = ring.size();
    hexmap_mover mover = {};
    mover.profile = &profile;
    compare_with_plain(map, "path for seven hexes", bench, plain, mover);
}

void compare_facing_reach(const std::string &map, Bench &bench, const BoostGraph &plain)
{
    BoostGraph rival(plain, rotate_cost);
    std::vector<Pair> starts(reach_starts);
    for (Pair &start : starts) {
        start.from = bench.random_open_vertex(plain) * HEXMAP_HEXTORS +
                     static_cast<Vertex>(random_facing(bench));
        start.cost = rival.reach(start.from, reach_budget);
    }
    double boost =
        time_each(starts, [&](const Pair &start) { rival.reach(start.from, reach_budget); });
    double ours = time_each(starts, [&](const Pair &start) {
        hexmap_reach_request request = hexmap_reach_defaults();
        request.from = rival.hexes[start.from];
        request.budget = reach_budget;
        request.mover = bench.mover;
        request.mover.facing = static_cast<int>(start.from % HEXMAP_HEXTORS);
        hexmap_reach_result result;
        terrain_require(hexmap_reach(bench.map, &request, bench.scratch, &result));
        require(total_cost(result) == start.cost, "Boost's costs are different");
    });
    print_row(map, "reach 8 with facing", boost, ours, "2");
}

// This leaves the map with an index.
void compare_facing_paths(const std::string &map, Bench &bench, const BoostGraph &plain)
{
    BoostGraph rival(plain, rotate_cost);
    auto our_cost = [&](const Pair &pair) {
        bench.mover.facing = static_cast<int>(pair.from % HEXMAP_HEXTORS);
        return bench.path(rival.hexes[pair.from], rival.hexes[pair.to]);
    };
    std::vector<Pair> pairs;
    while (pairs.size() < pair_count(plain)) {
        Pair pair = {bench.random_open_vertex(plain) * HEXMAP_HEXTORS +
                         static_cast<Vertex>(random_facing(bench)),
                     bench.random_open_vertex(plain) * HEXMAP_HEXTORS, 0};
        pair.cost = our_cost(pair);
        if (pair.cost != BoostGraph::unreached)
            pairs.push_back(pair);
    }
    auto time_ours = [&] {
        return time_each(
            pairs, [&](const Pair &pair) { require(our_cost(pair) == pair.cost, "costs vary"); });
    };
    double boost = time_boost_paths(rival, pairs);
    print_row(map, "path with facing", boost, time_ours(), "3");
    hexmap_id profile;
    require(hexmap_index_is_wanted(bench.map, bench.mover.profile, &profile),
            "no index would serve");
    terrain_require(hexmap_index_build(bench.map, profile, SIZE_MAX, nullptr, bench.scratch));
    print_row(map, "path with facing, indexed", boost, time_ours(), "8");
}

void compare_all(const std::string &name, hexmap_map *map)
{
    Bench bench(map);
    BoostGraph plain(map, bench.mover);
    compare_turns(name, bench, plain);
    compare_body(name, bench, plain);

    hexmap_profile profile = hexmap_profile_resolve(map, nullptr);
    profile.has_rotate_cost = true;
    profile.rotate_cost = rotate_cost;
    bench.mover.profile = &profile;
    bench.mover.has_facing = true;
    compare_facing_reach(name, bench, plain);
    compare_facing_paths(name, bench, plain);
}

} // namespace

int main(int argc, char **argv)
try {
    bool has_only = argc > 2 && std::strcmp(argv[1], "--only") == 0;
    auto wanted = [&](const std::string &name) {
        return !has_only || name.find(argv[2]) != std::string::npos;
    };
    std::puts("| Map | Work | Peer µs | Ours µs | Times | Target |\n|---|---|--:|--:|--:|--:|");
    for (int32_t size : {64, 256})
        if (std::string name = "noise " + std::to_string(size) + "²"; wanted(name))
            compare_all(name, noise_map(size));
    for (int i = has_only ? 3 : 1; i < argc; i++) {
        std::string file = argv[i];
        if (std::string name = file.substr(file.rfind('/') + 1); wanted(name))
            compare_all(name, bench_map_load(argv[i]));
    }
    return EXIT_SUCCESS;
} catch (const std::exception &error) {
    require(false, error.what());
}
