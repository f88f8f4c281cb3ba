// Cost tables beside the ways to get the same costs without them.
//
//   cost_table [--only TEXT] [MAP_FILE...]     the rows whose names contain TEXT; files add rows
//
// The floods are a `reach` for each row, or a `flow` for each column if there are fewer of those,
// without the time to pick the costs out. For units close together, they get the table's greatest
// cost as their budget, which a client could not know. The paths are one for each cell. They and
// the table have an index, unless the row says otherwise. At most 10 floods and 97 paths are
// timed, and their mean is scaled up. Each of their costs is checked against the table. Units stand
// on random passable hexes, and each time is the best of a few rounds.
#include "map_file.h"
#include "movement_bench.h"
#include "movement_maps.h"

#include <cstring>
#include <string>

namespace
{

constexpr size_t floods_timed = 10;
constexpr size_t paths_timed = 97; // a prime, so that the sample covers the columns

using Hexes = std::vector<hexmap_hex>;

struct Ground {
    std::string name;
    hexmap_map *(*make)(int32_t size);
    int32_t size;
    int32_t spread = 0; // the side of the square in which the units stand; 0 for the whole map
    bool is_indexed = true;
};

Hexes place_units(Bench &bench, int32_t spread, size_t count)
{
    hexmap_box box = hexmap_map_box(bench.map, hexmap_map_grid(bench.map));
    if (spread > 0)
        box = {box.coords, box.column + box.columns / 2, box.row + box.rows / 2, spread, spread};
    Hexes units;
    while (units.size() < count) {
        int32_t column = box.column + random_between(&bench.state, 0, box.columns - 1);
        int32_t row = box.row + random_between(&bench.state, 0, box.rows - 1);
        hexmap_hex hex = hexmap_hex_at(column, row, box.coords);
        const hexmap_terrain *terrain =
            hexmap_map_terrain(bench.map, hexmap_map_cell(bench.map, hex).terrain);
        if (terrain && terrain->cost != HEXMAP_IMPASSABLE)
            units.push_back(hex);
    }
    return units;
}

struct Listing {
    size_t count;
    const hexmap_hex *hexes;
    const hexmap_cost *costs;

    hexmap_cost cost_of(hexmap_hex hex) const
    {
        for (size_t i = 0; i < count; i++)
            if (hexmap_equal(hexes[i], hex))
                return costs[i];
        return HEXMAP_NO_PATH;
    }
};

std::vector<size_t> sample_of(size_t count, size_t most)
{
    std::vector<size_t> sample(std::min(count, most));
    for (size_t i = 0; i < sample.size(); i++)
        sample[i] = i * count / sample.size();
    return sample;
}

struct Table {
    Bench &bench;
    Hexes from, to;
    std::vector<hexmap_cost> costs = {};

    double time_table()
    {
        hexmap_cost_table_request request = hexmap_cost_table_defaults();
        request.from = from.data();
        request.from_count = from.size();
        request.to = to.data();
        request.to_count = to.size();
        return time_each(std::vector<int>(1), [&](int) {
            hexmap_cost_table_result result;
            terrain_require(hexmap_cost_table(bench.map, &request, bench.scratch, &result));
            costs.assign(result.costs, result.costs + result.count);
        });
    }

    bool floods_columns() const
    {
        return to.size() < from.size();
    }

    Listing flood(size_t line, hexmap_cost budget) const
    {
        if (floods_columns()) {
            hexmap_flow_request request = hexmap_flow_defaults();
            request.to = &to[line];
            request.to_count = 1;
            request.budget = budget;
            hexmap_flow_result flow;
            terrain_require(hexmap_flow(bench.map, &request, bench.scratch, &flow));
            return {flow.count, flow.hexes, flow.costs};
        }
        hexmap_reach_request request = hexmap_reach_defaults();
        request.from = from[line];
        request.budget = budget;
        hexmap_reach_result reach;
        terrain_require(hexmap_reach(bench.map, &request, bench.scratch, &reach));
        return {reach.count, reach.hexes, reach.costs};
    }

    double time_floods(hexmap_cost budget) const
    {
        Listing first = flood(0, budget);
        for (size_t i : sample_of(floods_columns() ? from.size() : to.size(), floods_timed))
            require(floods_columns() ? first.cost_of(from[i]) == costs[i * to.size()]
                                     : first.cost_of(to[i]) == costs[i],
                    "a flood disagrees");
        size_t lines = std::min(from.size(), to.size());
        return static_cast<double>(lines) *
               time_each(sample_of(lines, floods_timed), [&](size_t line) { flood(line, budget); });
    }

    double time_paths() const
    {
        return static_cast<double>(costs.size()) *
               time_each(sample_of(costs.size(), paths_timed), [&](size_t cell) {
                   hexmap_path_result path =
                       bench.find_path(from[cell / to.size()], to[cell % to.size()]);
                   require(costs[cell] == (path.found ? path.cost : HEXMAP_NO_PATH),
                           "a path disagrees");
               });
    }
};

void compare(const Ground &ground, hexmap_map *map)
{
    Bench bench(map);
    hexmap_id profile;
    if (ground.is_indexed && hexmap_index_is_wanted(map, nullptr, &profile))
        terrain_require(hexmap_index_build(map, profile, SIZE_MAX, nullptr, bench.scratch));
    const std::pair<size_t, size_t> shapes[] = {{96, 96}, {20, 20}, {1, 1000}, {1000, 1}};
    for (auto [rows, columns] : shapes) {
        if (rows == 96 && ground.size > 256 && ground.spread == 0)
            continue; // it would take most of the run
        Table table{bench, place_units(bench, ground.spread, rows),
                    place_units(bench, ground.spread, columns)};
        double ours = table.time_table();
        hexmap_cost greatest = *std::max_element(table.costs.begin(), table.costs.end());
        double floods = table.time_floods(ground.spread > 0 ? std::max<hexmap_cost>(greatest, 0)
                                                            : HEXMAP_NO_BUDGET);
        double paths = table.time_paths();
        std::printf("| %s | %zu × %zu | %.0f | %.0f | %.0f | %.2f |\n", ground.name.c_str(), rows,
                    columns, floods, paths, ours, std::min(floods, paths) / ours);
        std::fflush(stdout);
    }
}

} // namespace

int main(int argc, char **argv)
try {
    bool has_filter = argc > 2 && std::strcmp(argv[1], "--only") == 0;
    auto wanted = [&](const std::string &name) {
        return !has_filter || name.find(argv[2]) != std::string::npos;
    };
    const Ground grounds[] = {{"noise 64²", noise_map, 64},
                              {"noise 256²", noise_map, 256},
                              {"roads, barriers and slopes 256²", roads_map, 256},
                              {"maze 256²", maze_map, 256},
                              {"costs to 10,000, 256²", costly_map, 256},
                              {"noise 1024²", noise_map, 1024},
                              {"close together on 1024²", noise_map, 1024, 40},
                              {"close together on 1024², no index", noise_map, 1024, 40, false}};
    std::puts("| Map | Table | Floods µs | Paths µs | Table µs | Times the better |\n"
              "|---|---|--:|--:|--:|--:|");
    for (const Ground &ground : grounds)
        if (wanted(ground.name))
            compare(ground, ground.make(ground.size));
    for (int i = has_filter ? 3 : 1; i < argc; i++) {
        std::string file = argv[i];
        if (std::string name = file.substr(file.rfind('/') + 1); wanted(name))
            compare({name, nullptr, 0}, bench_map_load(file.c_str()));
    }
    return EXIT_SUCCESS;
} catch (const std::exception &error) {
    require(false, error.what());
}
