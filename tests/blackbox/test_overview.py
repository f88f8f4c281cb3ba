"""The queries that draw a map piece by piece, against the export and the exact queries."""

import random

from support import Case, plain_map


class Overview(Case):
    @classmethod
    def setUpClass(cls):
        layout = {"orientation": "flat", "width": 7, "height": 4, "side": 2, "origin": [9, -3]}
        cells = [{"hex": [1, 1], "terrain": "wood", "elevation": -3}]
        chance = random.Random(2)
        hexes = {(chance.randrange(60), chance.randrange(60)) for _ in range(50)}
        scattered = {
            "format": "hexmap/1",
            "coords": "odd-r",
            "terrains": {"land": {}},
            "cells": [{"hex": at, "terrain": "land", "elevation": i} for i, at in enumerate(hexes)],
        }
        maps = {
            "round": plain_map(layout=layout, cells=cells),
            "scattered": scattered,
            "scattered-globe": {**scattered, "wrap": {"columns": [0, 59]}},
        }
        cls.daemon = cls.serve_for_class("--demo", **maps)

    def ask(self, name, query, **parameters):
        reply = self.daemon.post(f"/v1/maps/{name}/{query}", parameters)
        self.assertEqual(reply.status, 200, reply.body)
        return reply.json

    def viewports(self, name):
        x0, y0, x1, y1 = self.daemon.get(f"/v1/maps/{name}").json["bounds"]
        chance = random.Random(1)
        for _ in range(20):
            xs = sorted(chance.uniform(x0 - 30, x1 + 30) for _ in range(2))
            ys = sorted(chance.uniform(y0 - 30, y1 + 30) for _ in range(2))
            yield [xs[0], ys[0], xs[1], ys[1]]

    def test_each_pixel_shows_the_hex_under_its_middle(self):
        for name in "demo", "round":
            cells = self.ask(name, "cells")
            ground = dict(
                zip(map(tuple, cells["hexes"]), zip(cells["terrains"], cells["elevations"]))
            )
            for x0, y0, x1, y1 in self.viewports(name):
                points = [
                    [x0 + (x1 - x0) * (i + 0.5) / 13, y0 + (y1 - y0) * (j + 0.5) / 7]
                    for j in range(7)
                    for i in range(13)
                ]
                hexes = self.ask(name, "locate", points=points)["hexes"]
                expected = [ground[tuple(at)] if at else (None, None) for at in hexes]
                seen = self.ask(name, "overview", columns=13, rows=7, viewport=[x0, y0, x1, y1])
                names = {None: None, **dict(enumerate(seen["palette"]))}
                terrains = [names[index] for index in sum(seen["terrains"], [])]
                self.assertEqual(list(zip(terrains, sum(seen["elevations"], []))), expected)
                self.assertEqual([len(row) for row in seen["terrains"]], [13] * 7)
                self.assertCountEqual(seen["palette"], set(terrains) - {None})

    def test_all_touched_shows_a_hex_in_each_pixel_that_has_one(self):
        found = 0
        for name in "round", "scattered", "scattered-globe":
            for x0, y0, x1, y1 in self.viewports(name):
                asked = {"columns": 7, "rows": 5, "viewport": [x0, y0, x1, y1]}
                plain = sum(self.ask(name, "overview", **asked)["elevations"], [])
                seen = sum(self.ask(name, "overview", **asked, all_touched=True)["elevations"], [])
                xs = [x0 + (x1 - x0) * i / 7 for i in range(8)]
                ys = [y0 + (y1 - y0) * j / 5 for j in range(6)]
                queries = [
                    {"query": "cells", "viewport": [xs[i], ys[j], xs[i + 1], ys[j + 1]]}
                    for j in range(5)
                    for i in range(7)
                ]
                pixels = self.ask(name, "batch", queries=queries)["results"]
                for middle, shown, pixel in zip(plain, seen, pixels):
                    touching = pixel["elevations"] or [None]
                    self.assertIn(shown, touching if middle is None else [middle])
                    found += shown != middle
        self.assertGreater(found, 200)

    def test_the_viewport_defaults_to_the_bounds(self):
        bounds = self.daemon.get("/v1/maps/demo").json["bounds"]
        self.assertEqual(
            self.ask("demo", "overview", columns=9, rows=9),
            self.ask("demo", "overview", columns=9, rows=9, viewport=bounds),
        )

    def test_a_viewport_far_away_is_empty(self):
        viewport = [1e17, 1e17, 2e17, 2e17]
        self.assertEqual(
            self.ask("demo", "overview", columns=1, rows=1, viewport=viewport),
            {"palette": [], "terrains": [[None]], "elevations": [[None]]},
        )
        self.assertEqual(
            self.ask("demo", "edges", viewport=viewport), {"between": [], "barriers": []}
        )

    def test_too_many_pixels_are_refused(self):
        reply = self.daemon.post("/v1/maps/demo/overview", {"columns": 4096, "rows": 4096})
        self.assertProblem(reply, 400, "over_limit", says="max-reply")

    def test_edges_lists_each_barrier_round_the_viewport_once(self):
        edges = self.daemon.get("/v1/maps/demo/export").json["edges"]
        found = 0
        for viewport in self.viewports("demo"):
            hexes = self.ask("demo", "cells", viewport=viewport)["hexes"]
            expected = [
                (sorted(edge["between"]), edge["barrier"])
                for edge in edges
                if any(at in hexes for at in edge["between"])
            ]
            seen = self.ask("demo", "edges", viewport=viewport)
            self.assertCountEqual(zip(map(sorted, seen["between"]), seen["barriers"]), expected)
            found += len(expected)
        self.assertGreater(found, 50)
