"""The geometry queries, against plain formulas."""

import itertools
import math
import unittest
from pathlib import Path

from support import SAMPLE_MAPS, Case, plain_map

STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
SYSTEMS = {
    "axial": lambda q, r: [q, r],
    "cube": lambda q, r: [q, r, -q - r],
    "xyz": lambda q, r: [q, -q - r, r],
    "canon": lambda q, r: [q, q + r],
    "odd-r": lambda q, r: [q + r // 2, r],
    "even-r": lambda q, r: [q + (r + 1) // 2, r],
    "odd-q": lambda q, r: [q, r + q // 2],
    "even-q": lambda q, r: [q, r + (q + 1) // 2],
    "user": lambda q, r: [q, r + (q + 1) // 2],
    "doubled-width": lambda q, r: [2 * q + r, r],
    "doubled-height": lambda q, r: [q, 2 * r + q],
    "stairs-down-pointy": lambda q, r: [2 * q + r, -q],
    "diamond-down-pointy": lambda q, r: [q + r, -q],
    "stairs-right-flat": lambda q, r: [-r, q + 2 * r],
    "diamond-right-flat": lambda q, r: [-r, q + r],
    "diamond-down-flat": lambda q, r: [q + r, r],
}


def length(q, r):
    return max(abs(q), abs(r), abs(q + r))


def disk(radius):
    span = range(-radius, radius + 1)
    return [[q, r] for q in span for r in span if length(q, r) <= radius]


def center(q, r):
    return math.sqrt(3) * (q + r / 2), 1.5 * r


def angle_from(facing, q, r):
    x, y = center(q, r)
    return abs((math.degrees(math.atan2(-y, x)) - 60 * facing + 180) % 360 - 180)


class GeometryTest(Case):
    @classmethod
    def setUpClass(cls):
        field = plain_map(
            3,
            layout={"size": 10, "level": 2, "base": 100},
            cells=[
                {"hex": [1, 0], "terrain": "wood", "elevation": 3, "normal": [0, 0.6, 0.8]},
                {"hex": [0, 1], "terrain": None},
            ],
            roads={
                "lane": {"hexes": [[0, 0], [1, 0], [2, -1]]},
                "ramp": {"hexes": [[0, 0], [1, 0]], "join": [[-1, 0], [0, 0], [4, 0], [5, 0]]},
            },
        )
        cls.daemon = cls.serve_for_class(field=field, upright=plain_map(coords="odd-q"))

    def ask(self, query, on=None, **parameters):
        reply = self.daemon.post(f"/v1/maps/{on}/{query}" if on else f"/v1/{query}", parameters)
        self.assertEqual(reply.status, 200, reply.body)
        return reply.json

    def between(self, query, start, end, **more):
        return self.ask(query, **{"from": start, "to": end}, **more)

    def assertClose(self, found, expected):
        if isinstance(expected, (list, tuple)):
            self.assertEqual(len(found), len(expected))
            for each, wanted in zip(found, expected):
                self.assertClose(each, wanted)
        else:
            self.assertAlmostEqual(found, expected, places=9)

    def test_every_system_converts_into_every_other(self):
        hexes = disk(4) + [[-333333, -333331]]
        for source, target in itertools.product(SYSTEMS, repeat=2):
            given = [SYSTEMS[source](*each) for each in hexes]
            found = self.ask("convert", hexes=given, coords=source, into=target)["hexes"]
            self.assertEqual(found, [SYSTEMS[target](*each) for each in hexes], (source, target))

    def test_range_is_the_same_in_every_system(self):
        for (name, write), (q, r) in itertools.product(SYSTEMS.items(), disk(2)):
            found = self.between("range", write(-3, -1), write(q, r), coords=name)
            self.assertEqual(found, {"range": length(q + 3, r + 1)})

    def test_hextor_is_the_nearest_facing_and_reports_a_tie(self):
        for q, r in filter(any, disk(4)):
            nearest = [k for k in range(6) if angle_from(k, q, r) < 30.001]
            nearest.sort(key=lambda k: -(k % 3))
            found = self.between("hextor", [0, 0], [q, r])
            self.assertEqual([found["hextor"], found["tie"]], (nearest + [None])[:2])
        still = self.between("hextor", [2, 2], [2, 2])
        self.assertEqual(still, {"hextor": None, "direction": None, "tie": None})

    def test_direction_follows_the_orientation(self):
        def east(**more):
            return self.between("hextor", [0, 0], [1, 0], **more)["direction"]

        self.assertEqual(east(), "E")
        self.assertEqual(east(coords="odd-q"), "SE")
        self.assertEqual(east(layout={"orientation": "flat"}), "SE")
        self.assertEqual(east(on="upright", coords="axial", layout={"size": 5}), "SE")

    def test_neighbors_come_in_hextor_order_and_only_from_the_map(self):
        self.assertEqual(self.ask("neighbors", hex=[0, 0])["hexes"], [list(s) for s in STEPS])
        self.assertEqual(self.ask("neighbors", hex=[0, 0], diagonal=True)["hexes"][0], [2, -1])
        self.assertEqual(self.ask("neighbors", "field", hex=[0, 0])["hextors"], [0, 1, 2, 3, 4])

    def test_areas_are_disks_rings_and_cones(self):
        for inner, facing, arc in itertools.product([0, 2], range(6), range(60, 361, 60)):
            expected = [
                [q, r]
                for q, r in disk(4)
                if length(q, r) >= inner
                and (q == r == 0 or angle_from(facing, q, r) < arc / 2 + 0.001)
            ]
            found = self.ask(
                "area", center=[0, 0], radius=4, min_radius=inner, facing=facing, arc=arc
            )
            self.assertCountEqual(found["hexes"], expected)

    def test_an_area_on_a_map_holds_only_its_hexes_however_large(self):
        for radius in [1, 3, 5, 1000000]:
            expected = [h for h in disk(3) if h != [0, 1] and length(h[0] - 1, h[1]) <= radius]
            found = self.ask("area", "field", center=[1, 0], radius=radius)
            self.assertCountEqual(found["hexes"], expected)

    def test_a_line_reads_the_same_backwards_and_ignores_the_extent(self):
        there = self.between("line", [0, 0], [9, 9], on="field")["hexes"]
        self.assertEqual(len(there), 19)
        self.assertEqual(self.between("line", [9, 9], [0, 0])["hexes"], there[::-1])

    def test_transform_mirrors_and_then_turns(self):
        def moved(**how):
            return self.ask("transform", hexes=[[3, 1]], **how)["hexes"][0]

        self.assertEqual(moved(mirror="q"), [3, -4])
        self.assertEqual(moved(center=[2, 1], rotate=1), [3, 0])
        self.assertEqual(moved(center=[2, 1], rotate=-7), [2, 2])
        self.assertEqual(moved(mirror="s", rotate=3), [-1, -3])

    def test_centers_and_locate_undo_each_other(self):
        hexes = disk(3)
        points = self.ask("centers", hexes=hexes)["points"]
        self.assertClose(points, [center(*each) for each in hexes])
        self.assertEqual(self.ask("locate", points=points)["hexes"], hexes)

    def test_a_map_gives_heights_and_nulls_where_it_has_no_hex(self):
        placed = self.ask("centers", "field", hexes=[[1, 0], [0, 1]])
        self.assertEqual(placed["heights"], [106, None])
        found = self.ask("locate", "field", points=placed["points"] + [[1e17, 0]])
        self.assertEqual(found["hexes"], [[1, 0], None, None])

    def test_a_requests_layout_replaces_the_maps_whole(self):
        placed = self.ask("centers", "field", hexes=[1, 0], layout={"origin": [5, 5]})
        self.assertClose(placed["points"], [[5 + math.sqrt(3), 5]])
        self.assertEqual(placed["heights"], [1.5])

    def test_outline_has_holes(self):
        rings = self.ask("outline", hexes=[list(step) for step in STEPS])["rings"]
        self.assertCountEqual(map(len, rings), [18, 6])
        self.assertEqual(self.ask("outline", hexes=[]), {"rings": []})

    def test_angles_are_null_where_undefined(self):
        up = self.between("angles", [1, 1, 0], [1, 1, 4])
        self.assertEqual(up, {"yaw": None, "pitch": 90, "yaw16": None, "pitch16": 16384})
        self.assertEqual(self.between("angles", [0, 0, 0], [-2, 2, 0])["yaw"], 225)

    def test_a_join_turns_either_way(self):
        for side in [1, -1]:
            ends = {"from1": [-1, 0], "node1": [0, 0], "node2": [2, 2 * side]}
            curve = self.ask("road-curve", space="points", from2=[2, 3 * side], **ends)
            (piece,) = curve["pieces"]
            self.assertClose([piece["center"], piece["sweep"]], [[0, 2 * side], -90 * side])
            self.assertClose([curve["length"], len(curve["points"])], [math.pi, 17])

    def test_routes_and_stored_roads(self):
        route = self.ask("road-curve", "field", hexes=[[0, 0], [1, 0], [2, -1]])
        self.assertEqual(len(route["points"]), 17)
        self.assertEqual(self.ask("road-curve", "field", road="lane"), route)
        self.assertEqual(self.ask("road-curve", "field", road="ramp")["length"], 4)

    def test_a_mesh_has_two_vertices_for_each_point(self):
        mesh = self.ask("road-curve", hexes=[[0, 0], [1, 0]], steps=2, width=1)["mesh"]
        self.assertEqual(mesh["vertices"][:2], [[0, -0.5], [0, 0.5]])
        self.assertEqual((mesh["uvs"][-1], len(mesh["triangles"])), ([1, 1], 4))
        dot = self.ask("road-curve", hexes=[0, 0], width=1)
        self.assertEqual((dot["points"], dot["mesh"]["uvs"]), ([[0, 0]], [[0, 0], [1, 0]]))

    def test_curves_that_cannot_be_drawn_say_why(self):
        join = {"from1": [0, 0], "node1": [0, 0], "node2": [1, 0], "from2": [2, 0]}
        for parameters, code, field in [
            (join, "no_curve", None),
            ({**join, "from2": None}, "missing_parameter", "from2"),
            ({**join, "node1": [0.5, 0]}, "bad_value", "node1"),
            ({**join, "hexes": [[0, 0]]}, "bad_value", "hexes"),
            ({"hexes": []}, "bad_value", "hexes"),
            ({"road": "lame"}, "bad_value", "road"),
        ]:
            reply = self.daemon.post("/v1/maps/field/road-curve", parameters)
            self.assertProblem(reply, 400, code, field)

    def test_cells_by_list_by_viewport_and_whole(self):
        self.assertEqual(
            self.ask("cells", "field", hexes=[[1, 0], [0, 1], [0, 0], [1, 0]]),
            {
                "hexes": [[1, 0], [0, 0], [1, 0]],
                "terrains": ["wood", "grass", "wood"],
                "elevations": [3, 0, 3],
                "normals": [[0, 0.6, 0.8], None, [0, 0.6, 0.8]],
            },
        )
        self.assertEqual(len(self.ask("cells", "field")["hexes"]), 36)
        seen = self.ask("cells", "field", viewport=[0, -1, 9, 1])
        self.assertCountEqual(seen["hexes"], [[0, 0], [1, 0]])
        self.assertNotIn("normals", self.ask("cells", "upright"))


@unittest.skipUnless(SAMPLE_MAPS, "no sample maps")
class SampleMapTest(Case):
    def test_real_maps_answer_every_kind_of_query(self):
        daemon = self.serve(Path(SAMPLE_MAPS) / "documents")
        far = daemon.get("/v1/maps/wilderlands/range?from=3,4&to=40,17")
        self.assertEqual(far.json, {"range": 37})
        for listed in daemon.get("/v1/maps").json["maps"]:
            base = f"/v1/maps/{listed['name']}"
            hexes = daemon.get(f"{base}/cells").json["hexes"]
            self.assertEqual(len(hexes), listed["hex_count"])
            points = daemon.post(f"{base}/centers", {"hexes": hexes}).json["points"]
            self.assertEqual(daemon.post(f"{base}/locate", {"points": points}).json["hexes"], hexes)
            here, there = hexes[len(hexes) // 2], hexes[len(hexes) // 3]
            pair = {"from": here, "to": there}
            queries = [
                *({"query": name, **pair} for name in ["hextor", "line", "line-of-fire", "path"]),
                {"query": "neighbors", "hex": here},
                {"query": "area", "center": here, "radius": 9},
                {"query": "view", "from": here, "radius": 9},
                {"query": "reach", "from": here, "budget": 9},
                {"query": "flow", "to": here},
                {"query": "outline", "hexes": hexes},
                {"query": "transform", "hexes": hexes, "rotate": 1},
                {"query": "convert", "hexes": hexes, "into": "cube"},
                *({"query": "road-curve", "road": r} for r in daemon.get(base).json["roads"]),
            ]
            results = daemon.post(f"{base}/batch", {"queries": queries}).json["results"]
            self.assertEqual([each for each in results if "error" in each], [])
