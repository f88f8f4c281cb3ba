// Movement beside Boost.Graph.
//
//   movement [--only TEXT] [MAP_FILE...]      the rows whose names contain TEXT; files add rows
//   movement --write SIZE MAP_FILE PAIRS_FILE  the noise map and its pairs, to time over HTTP
//
// Boost has a compressed sparse row graph, built beforehand with any blocked hexes left out. Paths
// join random connected hexes, against astar_search with the range heuristic. Reach and flow are
// against its Dijkstra search with no initialisation and a reused heap index; that only labels
// hexes, while ours also lists them in order. Every cost is checked equal. Each time is the mean of
// a list of queries, in the best of a few rounds.
#include "map_file.h"
#include "movement_bench.h"
#include "movement_maps.h"

#include <cstdio>
#include <cstring>
#include <string>

namespace
{

constexpr uint32_t blocked_hexes = 200;
constexpr int reach_budget = 20;

struct PathWork {
    std::string name;
    hexmap_map *(*make)(int32_t size);
    int32_t size;
    const char *target = "";
    uint32_t blocked = 0;
    Goal goal = Goal::connected;
};

void compare_paths(const PathWork &work, hexmap_map *map)
{
    Bench bench(map);
    hexmap_hex center = hexmap_hex_at(work.size / 2, work.size / 2, HEXMAP_ODD_R);
    std::vector<hexmap_hex> blocked;
    while (blocked.size() < work.blocked)
        blocked.push_back(terrain_random_hex(&bench.state, work.size));
    for (int hextor = 0; work.goal == Goal::walled_in && hextor < HEXMAP_HEXTORS; hextor++)
        blocked.push_back(hexmap_neighbor(center, hextor));
    bench.mover.blocked = blocked.data();
    bench.mover.blocked_count = blocked.size();

    BoostGraph rival(map, bench.mover);
    std::vector<Pair> pairs = bench.choose_pairs(
        rival, work.goal, work.goal == Goal::walled_in ? rival.vertex_of(center) : 0);
    double boost = time_boost_paths(rival, pairs);
    double plain = bench.time_paths(rival, pairs);
    hexmap_id profile;
    require(hexmap_index_is_wanted(map, nullptr, &profile), "the map has an index already");
    double build = seconds_for([&] {
        terrain_require(hexmap_index_build(map, profile, SIZE_MAX, nullptr, bench.scratch));
    });
    double indexed = bench.time_paths(rival, pairs);
    std::printf("| %s | %.1f | %.1f | %.1f | %.1f | %.1f | %s | %.1f | %.2f |\n", work.name.c_str(),
                boost, plain, boost / plain, indexed, boost / indexed, work.target, build * 1e3,
                static_cast<double>(hexmap_map_index_bytes(map)) / 1e6);
}

// `ours` gives the sum of the costs that it lists.
template <typename Flood>
void compare_floods(const std::string &name, const char *target, Bench &bench, BoostGraph &rival,
                    size_t count, BoostGraph::Cost budget, Flood ours)
{
    std::vector<Pair> starts(count);
    for (Pair &start : starts) {
        start.from = bench.random_open_vertex(rival);
        start.cost = rival.reach(start.from, budget);
    }
    double boost = time_each(starts, [&](const Pair &start) { rival.reach(start.from, budget); });
    double hexmap = time_each(starts, [&](const Pair &start) {
        require(ours(rival.hexes[start.from]) == start.cost, "Boost's costs are different");
    });
    std::printf("| %s | %.1f | %.1f | %.1f | | | %s | | |\n", name.c_str(), boost, hexmap,
                boost / hexmap, target);
}

hexmap_reach_result reach_from(const Bench &bench, hexmap_hex from)
{
    hexmap_reach_request request = hexmap_reach_defaults();
    request.from = from;
    request.budget = reach_budget;
    hexmap_reach_result result;
    terrain_require(hexmap_reach(bench.map, &request, bench.scratch, &result));
    return result;
}

void compare_reach(const std::string &name, const char *target, hexmap_map *map)
{
    Bench bench(map);
    BoostGraph rival(map, bench.mover);
    compare_floods(name, target, bench, rival, 2000, reach_budget,
                   [&](hexmap_hex from) { return total_cost(reach_from(bench, from)); });
}

// Nanoseconds for each hex that is listed.
double time_reach_for_each_hex(hexmap_map *map, int32_t size, bool at_seam)
{
    Bench bench(map);
    std::vector<hexmap_hex> starts(2000);
    for (hexmap_hex &start : starts) {
        start = terrain_random_hex(&bench.state, size);
        if (at_seam)
            start = hexmap_hex_at(0, start.r, HEXMAP_ODD_R);
    }
    auto count_hexes = [&](hexmap_hex from) { return reach_from(bench, from).count; };
    size_t hexes =
        std::transform_reduce(starts.begin(), starts.end(), size_t{0}, std::plus<>(), count_hexes);
    return time_each(starts, count_hexes) * 1e3 * static_cast<double>(starts.size()) /
           static_cast<double>(hexes);
}

// From the seam a wrapped reach has twice the hexes, so this compares the time for each hex.
void compare_wrapped_reach(int32_t size)
{
    std::puts("\n| reach 20 | Unwrapped ns a hex | Wrapped ns a hex | Speed | Target "
              "|\n|---|--:|--:|--:|--:|");
    for (bool is_torus : {false, true}) {
        for (bool at_seam : {false, true}) {
            double flat = time_reach_for_each_hex(noise_map(size), size, false);
            double wrapped = time_reach_for_each_hex(
                is_torus ? torus_map(size) : cylinder_map(size), size, at_seam);
            std::printf("| %s %d², %s | %.1f | %.1f | %.0f%% | 80%% |\n",
                        is_torus ? "torus" : "cylinder", size, at_seam ? "at the seam" : "anywhere",
                        flat, wrapped, 100 * flat / wrapped);
        }
    }
}

void compare_flow(const std::string &name, hexmap_map *map)
{
    Bench bench(map);
    BoostGraph rival(map, bench.mover, true);
    std::vector<hexmap_hex> all = rival.hexes; // as Boost also labels those that are impassable
    compare_floods(name, "", bench, rival, 5, BoostGraph::unreached - 1, [&](hexmap_hex to) {
        hexmap_flow_request request = hexmap_flow_defaults();
        request.to = &to;
        request.to_count = 1;
        request.from = all.data();
        request.from_count = all.size();
        hexmap_flow_result result;
        terrain_require(hexmap_flow(map, &request, bench.scratch, &result));
        return total_cost(result);
    });
}

// Each edit starts from the same map, which has been edited before and has a small index.
void time_edits(int32_t size)
{
    Bench bench(edited_map(size));
    terrain_require(hexmap_index_build(bench.map, HEXMAP_NONE, hexmap_index_least_size(bench.map),
                                       nullptr, bench.scratch));
    std::vector<hexmap_hex> hexes(2000);
    for (hexmap_hex &hex : hexes)
        hex = terrain_random_hex(&bench.state, size);
    double edit =
        time_each(hexes, [&](hexmap_hex hex) { hexmap_map_release(with_lake_at(bench.map, hex)); });
    std::printf("| edit of one cell, %d² | | | | %.2f | | | | |\n", size, edit);
}

void write_work(int32_t size, const char *map_path, const char *pairs_path)
{
    require(size >= 2 && size <= 4096, "SIZE is from 2 to 4096");
    Bench bench(noise_map(size));
    bench_map_save(bench.map, map_path);
    BoostGraph rival(bench.map, bench.mover);
    std::vector<Pair> pairs = bench.choose_pairs(rival, Goal::connected, 0);
    FILE *file = std::fopen(pairs_path, "w");
    require(file != nullptr, "cannot create PAIRS_FILE");
    std::fprintf(file, "{\"boost_us\": %.2f, \"pairs\": [", time_boost_paths(rival, pairs));
    for (const Pair &pair : pairs) {
        hexmap_position from = hexmap_to_coords(rival.hexes[pair.from], HEXMAP_ODD_R);
        hexmap_position to = hexmap_to_coords(rival.hexes[pair.to], HEXMAP_ODD_R);
        std::fprintf(file, "%s\n{\"from\": [%d, %d], \"to\": [%d, %d], \"cost\": %lld}",
                     &pair == pairs.data() ? "" : ",", from.x, from.y, to.x, to.y,
                     static_cast<long long>(pair.cost));
    }
    std::fprintf(file, "]}\n");
    require(std::fclose(file) == 0, "cannot write PAIRS_FILE");
}

void compare_all(const char *only, const std::vector<std::string> &files)
{
    const PathWork paths[] = {{"path, noise 64²", noise_map, 64, "3; 10"},
                              {"path, noise 256²", noise_map, 256, "3; 12"},
                              {"path, noise 1024²", noise_map, 1024, "3; 25"},
                              {"path, wrapped cylinder 256²", cylinder_map, 256, "4; 15"},
                              {"path, wrapped torus 256²", torus_map, 256, "4; 15"},
                              {"path, edited 64²", edited_map, 64, "3"},
                              {"path, edited 256²", edited_map, 256, "3"},
                              {"path, 200 blocked 256²", noise_map, 256, "", blocked_hexes},
                              {"path, open ground 256²", open_map, 256},
                              {"path, maze 256²", maze_map, 256},
                              {"path, roads, barriers and slopes 256²", roads_map, 256},
                              {"path, tunnels 256²", tunnels_map, 256},
                              {"path, large costs 256²", costly_map, 256},
                              {"path, goal cut off 256²", noise_map, 256, "", 0, Goal::cut_off},
                              {"path, goal walled in 256²", open_map, 256, "", 0, Goal::walled_in}};
    auto wanted = [&](const std::string &name) { return name.find(only) != std::string::npos; };

    std::puts("| Work | Boost µs | No index µs | Times | Indexed µs | Times | Target "
              "| Index build ms | Index MB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (const PathWork &work : paths)
        if (wanted(work.name))
            compare_paths(work, work.make(work.size));
    if (const char *name = "reach 20, noise 256²"; wanted(name))
        compare_reach(name, "3", noise_map(256));
    if (const char *name = "reach 20, roads, barriers and slopes 256²"; wanted(name))
        compare_reach(name, "", roads_map(256));
    if (const char *name = "reach 20, wrapped torus 256²"; wanted(name))
        compare_reach(name, "", torus_map(256));
    if (const char *name = "flow, noise 256²"; wanted(name))
        compare_flow(name, noise_map(256));
    for (int32_t size : {64, 2048})
        if (wanted("edit of one cell"))
            time_edits(size);
    for (const std::string &file : files) {
        std::string base = file.substr(file.rfind('/') + 1);
        if (std::string name = "path, " + base; wanted(name))
            compare_paths({name, nullptr, 0}, bench_map_load(file.c_str()));
        if (std::string name = "reach 20, " + base; wanted(name))
            compare_reach(name, "", bench_map_load(file.c_str()));
    }
    if (wanted("wrapped reach"))
        compare_wrapped_reach(256);
}

} // namespace

int main(int argc, char **argv)
try {
    if (argc > 1 && std::strcmp(argv[1], "--write") == 0) {
        require(argc == 5, "--write takes SIZE MAP_FILE PAIRS_FILE");
        write_work(std::stoi(argv[2]), argv[3], argv[4]);
    } else if (argc > 2 && std::strcmp(argv[1], "--only") == 0) {
        compare_all(argv[2], {argv + 3, argv + argc});
    } else {
        compare_all("", {argv + 1, argv + argc});
    }
    return EXIT_SUCCESS;
} catch (const std::exception &error) {
    require(false, error.what());
}
