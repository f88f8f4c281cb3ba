"""Maps that wrap, against a reference that tries every copy and asks a map-less daemon."""

import itertools
import json
import random
from xml.etree import ElementTree

from live_support import AUTH, LiveCase
from support import Case
from test_tool import LEVEL, ToolTest
from test_tool_render import layer, points

STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
TO_AXIAL = {
    "axial": lambda x, y: (x, y),
    "canon": lambda x, y: (x, y - x),
    "odd-r": lambda x, y: (x - (y >> 1), y),
    "even-r": lambda x, y: (x - (y + 1 >> 1), y),
    "odd-q": lambda x, y: (x, y - (x >> 1)),
    "even-q": lambda x, y: (x, y - (x + 1 >> 1)),
    "user": lambda x, y: (x, y - (x + 1 >> 1)),
}


def add(a, b, times=1):
    return a[0] + times * b[0], a[1] + times * b[1]


def length(way):
    q, r = way
    return max(abs(q), abs(r), abs(q + r)), q * q + q * r + r * r


class World:
    """A wrapped map with one hole and some walls. Its hexes are axial."""

    def __init__(self, coords, columns=0, rows=0, radius=0):
        if radius:
            square = itertools.product(range(-radius, radius + 1), repeat=2)
            own = [at for at in square if length(at)[0] <= radius]
            periods = [(2 * radius + 1, -radius), (radius + 1, -2 * radius - 1)]
            wrap = {"radius": radius}
        else:
            places = itertools.product(range(-1, (columns or 7) - 1), range(3, (rows or 7) + 3))
            own = [TO_AXIAL[coords](*at) for at in places]
            periods = [TO_AXIAL[coords](columns, 0), TO_AXIAL[coords](0, rows)]
            wrap = {"columns": [-1, columns - 2]} if columns else {}
            wrap.update({"rows": [3, rows + 2]} if rows else {})
        times = itertools.product(range(-12, 13), repeat=2)
        self.shifts = sorted({add(add((0, 0), periods[0], i), periods[1], j) for i, j in times})
        self.own = {add(at, shift): at for at in own for shift in self.shifts}
        self.hexes = own[:2] + own[3:]
        self.coords, self.wrap = coords, wrap
        sides = [(at, self.own.get(add(at, step))) for at in self.hexes for step in STEPS[:3]]
        self.walls = [pair for pair in sides if pair[1] in self.hexes][::2]

    def document(self, daemon):
        def named(hexes):
            return daemon.post("/v1/convert", {"hexes": hexes, "into": self.coords}).json["hexes"]

        sides = named([at for pair in self.walls for at in pair])
        return {
            "format": "hexmap/1",
            "coords": self.coords,
            "wrap": self.wrap,
            "terrains": {"grass": {"symbol": "."}},
            "cells": [{"hex": at, "terrain": "grass"} for at in named(self.hexes)],
            "barriers": {"wall": {}},
            "edges": [{"between": two, "barrier": "wall"} for two in zip(sides[::2], sides[1::2])],
        }

    def nearest(self, start, end):
        ways = [add(add(end, shift), start, -1) for shift in self.shifts]
        least = min(map(length, ways))
        return [add(start, way) for way in ways if length(way) == least]

    def taken_round(self, hexes):
        return [self.own.get(tuple(at), tuple(at)) for at in hexes]

    def on_map(self, hexes):
        return set(self.taken_round(hexes)) & set(self.hexes)


WORLDS = [
    *(World(coords, 4, 6) for coords in TO_AXIAL),
    *(World(coords, columns=4) for coords in ("axial", "canon", "odd-r", "odd-q")),
    *(World(coords, rows=4) for coords in ("axial", "even-r", "even-q")),
    World("axial", 3, 3),
    World("odd-r", 3, 4),
    World("cube", radius=1),
    World("doubled-width", radius=3),
    World("odd-q", radius=2),
]


def tuples(hexes):
    return [tuple(at) for at in hexes]


class Queries(Case):
    @classmethod
    def setUpClass(cls):
        plain = cls.serve_for_class("--demo")
        documents = {f"w{i}": world.document(plain) for i, world in enumerate(WORLDS)}
        cls.daemon = cls.serve_for_class(**documents)

    def setUp(self):
        self.chance = random.Random(1)

    def ask(self, world, query, **parameters):
        """With no world, the answer on an endless plane."""
        place = f"/v1/maps/w{WORLDS.index(world)}" if world else "/v1"
        reply = self.daemon.post(f"{place}/{query}", {"coords": "axial", **parameters})
        self.assertEqual(reply.status, 200, reply.body)
        return reply.json

    def cases(self, count):
        for world, _ in itertools.product(WORLDS, range(count)):
            yield world, self.chance.choice(world.hexes), self.chance.choice(world.hexes)

    def any_copy(self, world, at):
        return add(at, self.chance.choice(world.shifts))

    def test_the_way_leads_to_a_nearest_copy_and_back(self):
        for world, a, b in self.cases(5):
            copies = world.nearest(a, b)
            there = {"from": self.any_copy(world, a), "to": self.any_copy(world, b)}
            ends = [{"from": a, "to": copy} for copy in copies]
            self.assertEqual(self.ask(world, "range", **there), self.ask(None, "range", **ends[0]))
            line = tuples(self.ask(world, "line", **there)["hexes"])
            lines = [world.taken_round(self.ask(None, "line", **end)["hexes"]) for end in ends]
            self.assertIn(line, lines)
            back = self.ask(world, "line", **{"from": b, "to": a})["hexes"]
            self.assertEqual(tuples(back), line[::-1])
            hextor = self.ask(None, "hextor", **ends[lines.index(line)])["hextor"]
            self.assertEqual(self.ask(world, "hextor", **there)["hextor"], hextor)

    def test_an_area_has_each_hex_whose_nearest_copy_is_in_it_once(self):
        for world, center, _ in self.cases(6):
            radius = self.chance.choice([1, 2, 3, 4, 20])
            area = {"center": center, "radius": radius, "min_radius": self.chance.randint(0, 1)}
            if self.chance.random() < 0.6:
                area.update(facing=self.chance.randrange(6), arc=self.chance.choice([60, 180]))
            plane = set(tuples(self.ask(None, "area", **area)["hexes"]))
            wanted = [at for at in world.hexes if plane & set(world.nearest(center, at))]
            self.assertCountEqual(tuples(self.ask(world, "area", **area)["hexes"]), wanted)

    def test_a_spiral_goes_by_the_first_nearest_copy_in_the_cone(self):
        for world, center, _ in self.cases(6):
            area = {"center": center, "radius": self.chance.choice([1, 2, 3, 9]), "order": "spiral"}
            if self.chance.random() < 0.7:
                area.update(facing=self.chance.randrange(12) / 2, arc=self.chance.choice([60, 240]))
            copies = {copy: at for at in world.hexes for copy in world.nearest(center, at)}
            plane = tuples(self.ask(None, "area", **area)["hexes"])
            wanted = list(dict.fromkeys(copies[at] for at in plane if at in copies))
            self.assertEqual(tuples(self.ask(world, "area", **area)["hexes"]), wanted, area)

    def test_a_shot_is_traced_to_a_nearest_copy_and_agrees_with_the_view(self):
        for world, a, b in self.cases(8):
            sight = {"from": self.any_copy(world, a), "facing": self.chance.randrange(12) / 2}
            sight.update(arc=300, opaque=[self.any_copy(world, self.chance.choice(world.hexes))])
            shot = self.ask(world, "line-of-fire", to=self.any_copy(world, b), trace=True, **sight)
            seen = tuples(self.ask(world, "view", radius=50, **sight)["hexes"])
            self.assertEqual(seen.count(b), shot["clear"])
            self.assertLessEqual(set(seen), set(world.hexes))

            ends = [{"from": a, "to": copy} for copy in world.nearest(a, b)]
            self.assertEqual(shot["range"], self.ask(None, "range", **ends[0])["range"])
            self.assertIn(shot["hextor"], [self.ask(None, "hextor", **e)["hextor"] for e in ends])
            for side in shot["sides"]:
                chain = tuples(side["hexes"])
                self.assertEqual((chain[0], chain[-1]), (a, b))
                self.assertEqual(chain, world.taken_round(chain))
                for edge, barrier in zip(zip(chain, chain[1:]), side["barriers"][1:]):
                    has_wall = edge in world.walls or edge[::-1] in world.walls
                    self.assertEqual(barrier, "wall" if has_wall else None)

    def test_neighbours_and_listed_cells_come_once_each(self):
        for (world, at, _), diagonal in itertools.product(self.cases(2), (False, True)):
            plane = self.ask(None, "neighbors", hex=at, diagonal=diagonal)["hexes"]
            wanted = [at for at in dict.fromkeys(world.taken_round(plane)) if at in world.hexes]
            found = self.ask(world, "neighbors", hex=self.any_copy(world, at), diagonal=diagonal)
            self.assertEqual(tuples(found["hexes"]), wanted)
            self.assertEqual(tuples(self.ask(world, "cells", hexes=plane)["hexes"]), wanted)

    def test_a_transform_turns_the_nearest_copy(self):
        for world, center, at in self.cases(2):
            turn = {"center": center, "rotate": 1}
            plane = self.ask(None, "transform", hexes=world.nearest(center, at), **turn)["hexes"]
            found = self.ask(world, "transform", hexes=self.any_copy(world, at), **turn)["hexes"]
            self.assertIn(tuple(found[0]), world.taken_round(plane))

    def test_points_are_taken_round_but_centers_and_outlines_are_not(self):
        layout = {"orientation": "flat", "size": 3, "origin": [5, 7]}
        for world, at, _ in self.cases(1):
            copies = {"hexes": [self.any_copy(world, at)], "layout": layout}
            centers = self.ask(world, "centers", **copies)["points"]
            self.assertEqual(centers, self.ask(None, "centers", **copies)["points"])
            self.assertEqual(
                self.ask(world, "outline", **copies), self.ask(None, "outline", **copies)
            )
            self.assertEqual(
                self.ask(world, "convert", **copies, into="axial")["hexes"],
                [list(copies["hexes"][0])],
            )
            found = self.ask(world, "locate", points=centers, layout=layout)["hexes"]
            self.assertEqual(tuples(found), [at])
        far = self.ask(WORLDS[0], "locate", points=[[1e9 + i, -3e12] for i in range(9)])["hexes"]
        self.assertGreaterEqual(len(set(tuples(filter(None, far)))), 3)

    def test_a_viewport_shows_each_hex_and_edge_once(self):
        endless = {"format": "hexmap/1", "terrains": {"a": {}}, "fill": "a"}
        plane = self.serve(self.folder(p={**endless, "shape": {"type": "hexagon", "radius": 40}}))
        for world, _, _ in self.cases(6):
            x, y = (self.chance.uniform(-9, 9) for _ in range(2))
            width, height = (self.chance.choice([0.3, 2, 5, 14]) for _ in range(2))
            layout = {"orientation": self.chance.choice(["flat", "pointy"])}
            view = {"viewport": [x - width, y - height, x, y], "layout": layout}
            wanted = world.on_map(plane.post("/v1/maps/p/cells", view).json["hexes"])
            self.assertCountEqual(tuples(self.ask(world, "cells", **view)["hexes"]), wanted)
            self.assertCountEqual(
                [sorted(tuples(pair)) for pair in self.ask(world, "edges", **view)["between"]],
                [sorted(pair) for pair in world.walls if wanted & set(pair)],
            )

    def test_huge_viewports(self):
        for world in WORLDS:
            found = self.ask(world, "cells", viewport=[-1e18, -1e18, 1e18, 1e18])["hexes"]
            self.assertCountEqual(tuples(found), world.hexes)
        path = f"/v1/maps/w{len(WORLDS) - 1}/cells"
        reply = self.daemon.post(path, {"viewport": [0, 0, 1e12, 0]})
        self.assertProblem(reply, 400, "over_limit", "viewport", says="shorter")

    def test_an_overview_repeats(self):
        width = 4 * 3**0.5
        seen = self.ask(WORLDS[2], "overview", columns=8, rows=3, viewport=[0.1, 4, 2 * width, 9])
        self.assertIn(None, sum(seen["terrains"], []))
        self.assertEqual(*zip(*((row[:4], row[4:]) for row in seen["terrains"])))

    def test_a_curve_is_unbroken(self):
        for world, at, _ in self.cases(1):
            route = list(itertools.accumulate([at, *STEPS[:1] * 5, *STEPS[5:] * 4], add))
            self.assertEqual(
                self.ask(
                    world,
                    "road-curve",
                    hexes=world.taken_round(route),
                    layout={"orientation": "flat"},
                ),
                self.ask(None, "road-curve", hexes=route, layout={"orientation": "flat"}),
            )
            names = "from1", "node1", "node2", "from2"
            join = [add(at, STEPS[3]), at, route[1], add(route[1], STEPS[1])]
            self.assertAlmostEqual(
                self.ask(world, "road-curve", **dict(zip(names, world.taken_round(join))))[
                    "length"
                ],
                self.ask(None, "road-curve", **dict(zip(names, join)))["length"],
            )

    def test_an_export_has_each_hex_and_edge_once_and_loads_the_same(self):
        exports = [self.daemon.get(f"/v1/maps/w{i}/export").json for i in range(len(WORLDS))]
        again = self.serve(self.folder(**{f"w{i}": each for i, each in enumerate(exports)}))
        for i, (world, export) in enumerate(zip(WORLDS, exports)):
            self.assertEqual(len(export["edges"]), len(world.walls))
            self.assertEqual(again.get(f"/v1/maps/w{i}/export").json, export)
            described = again.get(f"/v1/maps/w{i}").json
            self.assertEqual(described["wrap"], world.wrap)
            self.assertEqual(described["hex_count"], len(world.hexes))


GLOBE = {
    "format": "hexmap/1",
    "coords": "odd-r",
    "wrap": {"columns": [0, 7]},
    "terrains": {"grass": {"symbol": "."}},
    "barriers": {"wall": {}},
    "grid": {"terrain": ["........"] * 3},
}


class Writes(LiveCase):
    def test_a_patch_is_taken_round_and_kept(self):
        def patch(west, east):
            return {
                "cells": [
                    {"hex": [west, 1], "elevation": 2},
                    {"hex": [east, 9], "terrain": "grass"},
                ],
                "edges": [{"between": [[east, 1], [west, 1]], "barrier": "wall"}],
                "roads": {"ring": {"hexes": [[east, 0], [west, 0]], "cost": 1}},
                "markers": {"flag": {"hex": [west, 2]}},
            }

        daemon = self.start()
        daemon.succeed("PUT", "globe", GLOBE)
        listener = self.listen(daemon, "globe", "since=1")
        daemon.patch("globe", patch(8, -9))
        own = patch(0, 7)
        event = listener.next().data
        self.assertEqual(event.get("patch", event), own)
        export = daemon.read("globe/export").json
        for part in "edges", "roads", "markers":
            self.assertEqual(export[part], own[part])
        reply = daemon.write("PATCH", "globe", {"wrap": {"columns": [0, 9]}})
        self.assertProblem(reply, 400, "bad_value", "wrap", says="PUT")
        daemon.succeed("PUT", "copy", export)
        daemon.stop()
        daemon = self.start()
        for name in "globe", "copy":
            self.assertEqual(daemon.get(f"/v1/maps/{name}/export", headers=AUTH).json, export)

    def test_a_bad_wrap_is_refused_with_the_cure(self):
        daemon = self.start()
        for change, field, cure in [
            ({"wrap": {}}, "wrap", '"radius"'),
            ({"wrap": {"columns": 8}}, "wrap.columns", "first and the last"),
            ({"wrap": {"columns": [7, 0]}}, "wrap.columns", "at least 3"),
            ({"wrap": {"rows": [0, 2]}}, "wrap.rows", "even"),
            ({"wrap": {"columns": [0, 8]}, "coords": "odd-q"}, "wrap.columns", "even"),
            ({"wrap": {"columns": [0, 6]}}, "wrap.columns", "[0, 7]"),
            ({"wrap": {"columns": [0, 7], "rows": [1, 4]}}, "wrap.rows", "[0, 2]"),
            ({"wrap": {"radius": 3}}, "wrap.radius", "range 8"),
            ({"wrap": {"radius": 0}}, "wrap.radius", "1"),
            ({"wrap": {"radius": 9, "rows": [0, 3]}}, "wrap", "not both"),
            ({"wrap": {"radius": 2048}}, "wrap", "too large"),
            ({"coords": "cube"}, "wrap", '"coords"'),
            ({"cells": [{"hex": [8, 0], "terrain": "grass"}]}, "wrap.columns", "[0, 8]"),
        ]:
            with self.subTest(change):
                reply = daemon.write("PUT", "globe", {**GLOBE, **change})
                self.assertEqual((reply.code, reply.json["field"]), ("bad_map", field))
                self.assertIn(cure, reply.json["detail"])


class Movement(Case):
    def test_a_step_across_the_seam_pays_for_its_terrain(self):
        terrains = {"grass": {"symbol": "."}, "forest": {"symbol": "f", "cost": 3}}
        daemon = self.serve_for_class(
            globe={**GLOBE, "terrains": terrains, "grid": {"terrain": [".......f"] * 3}}
        )

        def ask(query, parameters):
            return daemon.post(f"/v1/maps/globe/{query}", parameters).json

        path = ask("path", {"from": [0, 1], "to": [7, 1]})
        self.assertEqual((path["cost"], path["hexes"]), (3, [[0, 1], [7, 1]]))
        self.assertEqual(ask("path", {"from": [16, 1], "to": [-1, 1]}), path)
        danger = [{"hexes": [[-1, 1]], "cost": 2}]
        self.assertEqual(ask("check-path", {"hexes": path["hexes"], "extra": danger})["cost"], 5)
        reach = ask("reach", {"from": [0, 1], "budget": 1000, "blocked": [[11, 1]]})
        self.assertEqual((len(reach["hexes"]), len(set(tuples(reach["hexes"])))), (23, 23))
        flow = ask("flow", {"to": [0, 1]})
        self.assertEqual(flow["next"][flow["hexes"].index([7, 1])], [0, 1])


class Tool(ToolTest):
    def test_a_wrapper_wraps_an_imported_map(self):
        (self.here / "level.tmx").write_text(LEVEL)
        wrapper = {"format": "hexmap/1", "import": {"file": "level.tmx"}}
        (self.here / "w.json").write_text(json.dumps({**wrapper, "wrap": {"columns": [0, 2]}}))
        self.assertEqual(
            self.answer("query", "w.json", "range", "from=0,0", "to=2,0"), {"range": 1}
        )

    def test_a_generated_world_is_as_smooth_at_the_seam_as_elsewhere(self):
        def roughness(pairs):
            return sum(abs(a - b) for a, b in pairs)

        seam = inside = 0
        for seed in range(1, 7):
            rows = self.answer("generate", "--wrap=both", "--height=64", f"--seed={seed}")
            rows = rows["grid"]["elevation"]
            for lines in rows, list(zip(*rows)):
                seam += roughness(zip(lines[-1], lines[0]))
                inside += sum(roughness(zip(a, b)) for a, b in zip(lines, lines[1:])) / 63
        self.assertLess(seam, 1.3 * inside)

    def test_generate_explains_a_bad_wrap(self):
        self.refuses(2, "even --height", "generate", "--wrap=rows", "--height=7")
        self.refuses(2, "--wrap hexagon", "generate", "--wrap=both", "--radius=7")
        self.assertEqual(
            self.answer("generate", "--wrap=hexagon", "--radius=1")["wrap"], {"radius": 1}
        )

    def shoot(self, terrain, *asked):
        document = {**GLOBE, "grid": {"terrain": [terrain] * 3}}
        document["terrains"] = {"grass": {"symbol": "."}, "rock": {"symbol": "#", "opaque": True}}
        data = json.dumps(document).encode()
        reply = self.run_tool("query", "-", "line-of-fire", *asked, data=data)
        drawn = self.run_tool("render", "-", "line-of-fire", *asked, data=data)
        path = layer(ElementTree.fromstring(drawn.stdout), "answer")[0]
        return json.loads(reply.stdout), path.get("d").count("M")

    def test_a_shot_crosses_the_seam(self):
        shot, pieces = self.shoot("...#....", "from=1,1", "to=6,1")
        self.assertEqual((shot["clear"], shot["cover"], shot["range"], pieces), (True, 0, 3, 2))
        shot, _ = self.shoot(".......#", "from=1,1", "to=6,1")
        self.assertEqual(shot["blocked_by"], {"hex": [7, 1], "cause": "opaque"})

    def test_half_way_round_a_shot_takes_the_open_way(self):
        east, east_pieces = self.shoot(".......#", "from=1,1", "to=5,1")
        west, west_pieces = self.shoot("...#....", "from=1,1", "to=5,1")
        self.assertTrue(east["clear"] and west["clear"])
        self.assertEqual(abs(east["hextor"] - west["hextor"]), 3)
        self.assertNotEqual(east["yaw"], west["yaw"])
        self.assertEqual((east_pieces, west_pieces), (1, 2))

    def test_a_body_on_the_seam_is_drawn_at_both_sides(self):
        asked = ["check-path", "hexes=7,1", 'profile={"footprint": [[1, 0]]}']
        drawn = self.run_tool("render", "-", *asked, data=json.dumps(GLOBE).encode())
        picture = ElementTree.fromstring(drawn.stdout)
        width = float(picture.get("viewBox").split()[2])
        body = picture.find(".//*[@class='body']")
        self.assertEqual(body.get("d").count("M"), 2)
        self.assertEqual({round(x / width) for x, _ in points(body)}, {0, 1})

    def test_a_picture_cuts_what_crosses_the_seam(self):
        crossing = [[6, 1], [7, 1], [0, 1], [1, 1]]
        document = {**GLOBE, "roads": {"ring": {"hexes": crossing}}}
        document["edges"] = [{"between": crossing[1:3], "barrier": "wall"}]
        asked = ["check-path", *(f"hexes={x},{y}" for x, y in crossing)]
        drawn = self.run_tool("render", "-", *asked, data=json.dumps(document).encode())
        picture = ElementTree.fromstring(drawn.stdout)
        width = float(picture.get("viewBox").split()[2])
        for path in (
            layer(picture, "roads")[-1],
            layer(picture, "answer")[0],
            layer(picture, "barriers")[0],
        ):
            self.assertEqual(path.get("d").count("M"), 2)
            self.assertEqual({round(x / width) for x, _ in points(path)}, {0, 1})
