// What the movement benchmarks share: timing, and choosing random pairs of hexes.
#ifndef BENCH_MOVEMENT_BENCH_H
#define BENCH_MOVEMENT_BENCH_H

#include "boost_graph.h"

#include "support/random.h"

#include <chrono>
#include <cstdio>
#include <numeric>

using Vertex = BoostGraph::Vertex;

enum class Goal {
    connected,
    cut_off,  // in another region of the map
    walled_in // by blocked hexes
};

struct Pair {
    Vertex from, to;
    int64_t cost;
};

inline void require(bool condition, const char *failure)
{
    if (!condition) {
        std::fprintf(stderr, "benchmark failed: %s\n", failure);
        std::exit(EXIT_FAILURE);
    }
}

template <typename Job> double seconds_for(Job job)
{
    auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Microseconds for each item. A slow job gets fewer rounds.
template <typename Items, typename Job> double time_each(const Items &items, Job job)
{
    double best = INFINITY;
    double spent = 0;
    for (int round = 0; round < 5 && spent < 0.4; round++) {
        double seconds = seconds_for([&] { std::for_each(items.begin(), items.end(), job); });
        best = std::min(best, seconds);
        spent += seconds;
    }
    return best * 1e6 / static_cast<double>(items.size());
}

struct Bench {
    hexmap_map *map;
    hexmap_scratch *scratch = hexmap_scratch_new();
    hexmap_mover mover = {};
    uint64_t state = 2;

    explicit Bench(hexmap_map *taken) : map(taken)
    {
    }
    Bench(const Bench &) = delete;
    ~Bench()
    {
        hexmap_scratch_free(scratch);
        hexmap_map_release(map);
    }

    Vertex random_open_vertex(const BoostGraph &rival)
    {
        for (;;) {
            auto vertex = static_cast<Vertex>(random_next(&state) % rival.hexes.size());
            hexmap_id terrain = hexmap_map_cell(map, rival.hexes[vertex]).terrain;
            if (hexmap_map_terrain(map, terrain)->cost != HEXMAP_IMPASSABLE)
                return vertex;
        }
    }

    hexmap_path_result find_path(hexmap_hex from, hexmap_hex to) const
    {
        hexmap_path_request request = hexmap_path_defaults();
        request.from = from;
        request.to = &to;
        request.to_count = 1;
        request.mover = mover;
        hexmap_path_result result;
        terrain_require(hexmap_path(map, &request, scratch, &result));
        return result;
    }

    int64_t path(hexmap_hex from, hexmap_hex to) const
    {
        hexmap_path_result result = find_path(from, to);
        return result.found ? result.cost : BoostGraph::unreached;
    }

    std::vector<Pair> choose_pairs(const BoostGraph &rival, Goal goal, Vertex walled_in)
    {
        size_t count = std::clamp<size_t>(26'000'000 / rival.hexes.size(), 100, 2000);
        std::vector<Pair> pairs;
        while (pairs.size() < (goal == Goal::connected ? count : count / 10)) {
            Vertex from = random_open_vertex(rival);
            Vertex to = goal == Goal::walled_in ? walled_in : random_open_vertex(rival);
            int64_t cost = path(rival.hexes[from], rival.hexes[to]);
            if ((cost != BoostGraph::unreached) == (goal == Goal::connected))
                pairs.push_back({from, to, cost});
        }
        return pairs;
    }

    double time_paths(const BoostGraph &rival, const std::vector<Pair> &pairs) const
    {
        return time_each(pairs, [&](const Pair &pair) {
            require(path(rival.hexes[pair.from], rival.hexes[pair.to]) == pair.cost, "costs vary");
        });
    }
};

template <typename Result> int64_t total_cost(const Result &result)
{
    return std::accumulate(result.costs, result.costs + result.count, int64_t{0});
}

inline double time_boost_paths(BoostGraph &rival, const std::vector<Pair> &pairs)
{
    return time_each(pairs, [&](const Pair &pair) {
        require(rival.path(pair.from, pair.to) == pair.cost, "Boost's path costs differently");
    });
}

#endif
