// A map as Boost.Graph's fastest graph, and the searches that a game would run on it.
#ifndef BENCH_BOOST_GRAPH_H
#define BENCH_BOOST_GRAPH_H

#include "terrain.h"

#include <algorithm>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <unordered_map>
#include <vector>

class BoostGraph
{
  public:
    using Vertex = uint32_t;
    using Cost = int32_t;
    static constexpr Cost unreached = INT32_MAX;

    std::vector<hexmap_hex> hexes; // by vertex

    // Takes each step's cost from hexmap_check_path. A reversed graph is for searching backward.
    BoostGraph(const hexmap_map *map, const hexmap_mover &mover, bool reversed = false)
        : hexes(hexmap_map_hex_count(map)), costs(hexes.size(), unreached), ranks(hexes.size()),
          before(hexes.size()), heap_places(hexes.size()), colors(hexes.size())
    {
        wrap = hexmap_map_settings(map)->wrap;
        hexmap_map_hexes(map, &hexmap_map_settings(map)->layout, nullptr, hexes.data(),
                         hexes.size());
        for (Vertex vertex = 0; vertex < hexes.size(); vertex++)
            vertices[key(hexes[vertex])] = vertex;
        std::vector<bool> blocked(hexes.size());
        for (size_t i = 0; i < mover.blocked_count; i++)
            blocked[vertex_of(mover.blocked[i])] = true;

        std::vector<std::pair<Vertex, Vertex>> ends;
        std::vector<Edge> edges;
        hexmap_scratch *scratch = hexmap_scratch_new();
        for_each_step(map, [&](hexmap_hex from, hexmap_hex to) {
            const hexmap_hex step[] = {from, to};
            hexmap_check_path_request request = hexmap_check_path_defaults();
            request.hexes = step;
            request.hex_count = 2;
            request.mover.profile = mover.profile;
            hexmap_check_path_result result;
            terrain_require(hexmap_check_path(map, &request, scratch, &result));
            if (!result.valid || blocked[vertex_of(to)])
                return;
            ends.emplace_back(vertex_of(step[reversed]), vertex_of(step[!reversed]));
            edges.push_back({static_cast<Cost>(result.cost)});
            least_step = std::min(least_step, edges.back().cost / hexmap_wrap_range(map, from, to));
        });
        hexmap_scratch_free(scratch);
        graph = Graph(boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), edges.begin(),
                      static_cast<Vertex>(hexes.size()));
    }

    // The graph of (hex, facing) for a unit that steps only ahead. Each vertex becomes six in a
    // row.
    BoostGraph(const BoostGraph &plain, Cost rotate_cost)
        : hexes(plain.hexes.size() * HEXMAP_HEXTORS), facings(HEXMAP_HEXTORS),
          least_step(plain.least_step), costs(hexes.size(), unreached), ranks(hexes.size()),
          before(hexes.size()), heap_places(hexes.size()), colors(hexes.size())
    {
        std::vector<std::pair<Vertex, Vertex>> ends;
        std::vector<Edge> edges;
        for (Vertex vertex = 0; vertex < hexes.size(); vertex++) {
            Vertex facing = vertex % facings;
            hexes[vertex] = plain.hexes[vertex / facings];
            for (Vertex rotation : {Vertex{1}, facings - 1}) {
                ends.emplace_back(vertex, vertex - facing + (facing + rotation) % facings);
                edges.push_back({rotate_cost});
            }
            hexmap_hex ahead = hexmap_neighbor(hexes[vertex], static_cast<int>(facing));
            for (auto edge : boost::make_iterator_range(out_edges(vertex / facings, plain.graph))) {
                Vertex to = target(edge, plain.graph);
                if (hexmap_equal(plain.hexes[to], ahead) ||
                    hexmap_range(hexes[vertex], plain.hexes[to]) > 1) {
                    ends.emplace_back(vertex, to * facings + facing);
                    edges.push_back(plain.graph[edge]);
                }
            }
        }
        graph = Graph(boost::edges_are_sorted, ends.begin(), ends.end(), edges.begin(),
                      static_cast<Vertex>(hexes.size()));
    }

    Vertex vertex_of(hexmap_hex hex) const
    {
        return vertices.at(key(hex));
    }

    // The cost of a cheapest path, or `unreached`. With facings, `to` is the first of its hex's
    // six.
    Cost path(Vertex from, Vertex to)
    {
        hexmap_hex end = hexes[to];
        if (wrap.columns > 0 || wrap.rows > 0)
            return search(from, to,
                          [&](Vertex at) { return least_step * wrapped_range(hexes[at], end); });
        return search(from, to,
                      [&](Vertex at) { return least_step * hexmap_range(hexes[at], end); });
    }

    template <typename Heuristic> Cost search(Vertex from, Vertex to, Heuristic heuristic)
    {
        try {
            boost::astar_search(graph, from, heuristic,
                                boost::visitor(GoalVisitor{{}, &to, facings})
                                    .weight_map(boost::get(&Edge::cost, graph))
                                    .distance_map(costs.data())
                                    .rank_map(ranks.data())
                                    .predecessor_map(before.data())
                                    .color_map(colors.data()));
        } catch (Stop) {
            return costs[to];
        }
        return unreached;
    }

    // The sum of the costs within the budget. It resets only the vertices that it touched,
    // so it cannot follow a call of `path`.
    int64_t reach(Vertex from, Cost budget)
    {
        costs[from] = 0;
        auto labels =
            boost::make_iterator_property_map(costs.data(), boost::get(boost::vertex_index, graph));
        boost::d_ary_heap_indirect<Vertex, 4, size_t *, decltype(labels)> heap(labels,
                                                                               heap_places.data());
        auto weights = boost::get(&Edge::cost, graph);
        boost::detail::dijkstra_bfs_visitor<BudgetVisitor, decltype(heap), decltype(weights),
                                            boost::dummy_property_map, decltype(labels),
                                            std::plus<>, std::less<>>
            visitor({{}, this, budget}, heap, weights, {}, labels, {}, {}, 0);
        try {
            boost::breadth_first_visit(graph, from, heap, visitor, colors.data());
        } catch (Stop) {
        }
        int64_t sum = 0;
        for (Vertex vertex : touched) {
            sum += costs[vertex] <= budget ? costs[vertex] : 0;
            costs[vertex] = unreached;
            colors[vertex] = boost::white_color;
        }
        touched.clear();
        return sum;
    }

  private:
    struct Edge {
        Cost cost;
    };
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                     boost::no_property, Vertex, Vertex>;

    // Throwing is Boost's documented way to end a search.
    struct Stop {
    };

    struct GoalVisitor : boost::default_astar_visitor {
        Vertex *goal; // the first of `count`, and afterwards the one that was reached
        Vertex count;
        void examine_vertex(Vertex vertex, const Graph &) const
        {
            if (vertex - *goal < count) {
                *goal = vertex;
                throw Stop{};
            }
        }
    };

    struct BudgetVisitor : boost::default_dijkstra_visitor {
        BoostGraph *owner;
        Cost budget;
        void discover_vertex(Vertex vertex, const Graph &) const
        {
            owner->touched.push_back(vertex);
        }
        void examine_vertex(Vertex vertex, const Graph &) const
        {
            if (owner->costs[vertex] > budget)
                throw Stop{};
        }
    };

    // For an odd-r cylinder or torus, as a game would write it.
    Cost wrapped_range(hexmap_hex a, hexmap_hex b) const
    {
        Cost rows = std::abs(a.r - b.r);
        Cost half_columns = std::abs(2 * (a.q - b.q) + a.r - b.r);
        if (wrap.rows > 0)
            rows = std::min(rows, wrap.rows - rows);
        if (wrap.columns > 0)
            half_columns = std::min(half_columns, 2 * wrap.columns - half_columns);
        return std::max(rows, (rows + half_columns) / 2);
    }

    static uint64_t key(hexmap_hex hex)
    {
        return uint64_t{static_cast<uint32_t>(hex.r)} << 32 | static_cast<uint32_t>(hex.q);
    }

    template <typename Visit> void for_each_step(const hexmap_map *map, Visit visit) const
    {
        for (hexmap_hex hex : hexes)
            for (int hextor = 0; hextor < HEXMAP_HEXTORS; hextor++)
                visit(hex, hexmap_wrap_hex(map, hexmap_neighbor(hex, hextor)));
        for (hexmap_id id = 1; id <= hexmap_map_count(map, HEXMAP_ROADS); id++) {
            const hexmap_road *road = hexmap_map_road(map, id);
            for (size_t i = 1; i < road->hex_count; i++) {
                if (hexmap_range(road->hexes[i - 1], road->hexes[i]) > 1) {
                    visit(road->hexes[i - 1], road->hexes[i]);
                    visit(road->hexes[i], road->hexes[i - 1]);
                }
            }
        }
    }

    Graph graph;
    hexmap_wrap wrap = {};
    Vertex facings = 1;
    std::unordered_map<uint64_t, Vertex> vertices;
    Cost least_step = HEXMAP_COST_MAX; // for each hex of range
    std::vector<Cost> costs, ranks;
    std::vector<Vertex> before, touched;
    std::vector<size_t> heap_places;
    std::vector<boost::default_color_type> colors;
};

#endif
