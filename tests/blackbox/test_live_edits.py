"""An edited map answers as its export does, whatever the edits and the indexes."""

import random
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LiveCase, raised
from support import plain_map, wait_until, write_maps

RADIUS = 40
STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
TERRAINS = ["grass", "wood", "lake", "rock"]
INDEX_BYTES = "hexmapd_index_memory_bytes"


def any_hex(chance, reach=RADIUS // 2 - 1):
    return [chance.randint(-reach, reach), chance.randint(-reach, reach)]


def any_edge(chance):
    (q, r), (dq, dr) = any_hex(chance), chance.choice(STEPS)
    return [[q, r], [q + dq, r + dr]]


def dear_level(chance):
    """Costly, and cut in two by a wall, so that most edits make some step cheaper."""
    level = plain_map(
        RADIUS,
        barriers={"wall": {"cost": None, "opaque": True}, "river": {"cost": 6}},
        profiles={"scout": {"costs": {"wood": 3}, "climb": 2}},
        cells=[{"hex": any_hex(chance), "terrain": chance.choice(TERRAINS)} for _ in range(600)],
        edges=[
            {"between": [[0, r], [1, r + dr]], "barrier": "wall"}
            for r in range(-RADIUS + 1, RADIUS - 1)
            for dr in (0, -1)
        ],
    )
    level["terrains"].update(grass={"cost": 9}, wood={"cost": 20, "height": 2})
    return level


def any_patch(chance):
    """A few are refused, for removing what is in use."""
    r, name = chance.randint(-18, 18), chance.choice("abc")
    cost = chance.choice([1, 1, 2, 5, 30, None])
    cells = [any_hex(chance) for _ in range(chance.randint(1, 30))]
    road = {"hexes": cells[:4], "bridge": chance.random() < 0.5, "one_way": chance.random() < 0.3}
    return chance.choice(
        [
            {"edges": [{"between": [[0, r], [1, r]], "barrier": None}]},
            {"edges": [{"between": any_edge(chance), "barrier": chance.choice(["wall", "river"])}]},
            {"cells": [{"hex": at, "terrain": chance.choice(TERRAINS)} for at in cells]},
            {"cells": [{"hex": [q, r], "terrain": "grass"} for q in range(-19, 20)]},
            {"cells": [{"hex": cells[0], "terrain": None}]},
            {"cells": [{"hex": [RADIUS + chance.randint(1, 9), r], "terrain": "wood"}]},
            {"cells": [{"hex": cells[0], "normal": [0.1, 0.2, 0.9]}]},
            {"coords": "odd-q", **raised(chance.randint(-3, 3), *cells[:5])},
            {"terrains": {chance.choice(TERRAINS[1:]): {"cost": cost, "height": r % 3}}},
            {"terrains": {"grass": {"cost": cost or 4}}},
            {"terrains": {name: chance.choice([None, {"cost": cost}])}},
            {"barriers": {chance.choice(["wall", "river"]): {"cost": cost, "opaque": r > 0}}},
            {"roads": {name: chance.choice([road, road, None])}},
            {"markers": {name: chance.choice([{"hex": cells[0]}, None])}},
            {"profiles": {chance.choice(["scout", "default"]): {"costs": {"lake": cost}}}},
        ]
    )


def any_batch(chance):
    queries = [{"query": "cells"}, {"query": "road-curve", "road": "a"}]
    for profile in [None, "scout"] * 6:
        ends = {"from": any_hex(chance), "to": any_hex(chance)}
        queries.append({"query": "path", **ends, "profile": profile})
        queries.append({"query": "line-of-fire", **ends})
    start, edge = any_hex(chance), any_edge(chance)
    queries += [
        {"query": "reach", "from": start, "budget": 60},
        {"query": "flow", "to": start, "budget": 60, "profile": "scout"},
        {"query": "check-path", "hexes": edge},
        {"query": "view", "from": start, "radius": 12},
        {"query": "neighbors", "hex": start},
        {"query": "area", "center": start, "radius": RADIUS, "min_radius": RADIUS},
        {"query": "angles", "from": [0, 0, 0], "to": [1, 2, 3]},
        {"query": "locate", "points": [start, [RADIUS * 1.8, 0]]},
        {"query": "cells", "viewport": [-9, -9, 9, 9]},
    ]
    queries += [
        {"query": name, "from": start, "to": edge[0]} for name in ("range", "hextor", "line")
    ]
    queries += [{"query": name, "hexes": edge} for name in ("centers", "outline", "transform")]
    return {"queries": [*queries, {"query": "convert", "hexes": edge, "into": "cube"}]}


class Edits(LiveCase):
    def build_index(self, daemon):
        def has_one():
            across = {"query": "path", "from": [-19, -19], "to": [19, 19]}
            daemon.succeed("POST", "m/batch", {"queries": [across] * 100})
            # The memory is counted from the start of a build.
            return daemon.metric(INDEX_BYTES) > 0 and not daemon.metric("hexmapd_indexer_busy")

        wait_until(has_one, "an index")

    def test_random_edits_against_the_export(self):
        folder = self.folder(m=plain_map())
        fresh = self.serve(folder, "--index-memory", 0, "--threads", 1)
        daemon = self.start()
        for seed in range(3):
            chance = random.Random(seed)
            daemon.succeed("PUT", "m", dear_level(chance))
            for turn in range(12):
                self.build_index(daemon)
                for _ in range(3):
                    daemon.write("PATCH", "m", any_patch(chance))
                export = daemon.read("m/export")
                write_maps(folder, m=export.json)
                fresh.reload()
                batch = any_batch(chance)
                expected = fresh.post("/v1/maps/m/batch", batch)
                self.assertEqual(expected.status, 200, expected.body)
                edited = daemon.post("/v1/maps/m/batch", batch, AUTH)
                self.assertTrue(edited.body == expected.body, f"seed {seed}, turn {turn}")
                self.assertEqual(fresh.get("/v1/maps/m/export").body, export.body)
            self.assertGreater(daemon.read("m").json["version"], 25 * (seed + 1))
            daemon.stop()
            daemon = self.start()
            self.assertEqual(daemon.post("/v1/maps/m/batch", batch, AUTH).body, expected.body)

    def test_a_gap_in_a_wall_is_found_under_an_index(self):
        daemon = self.start()
        daemon.succeed("PUT", "m", {**dear_level(random.Random(0)), "cells": []})
        self.build_index(daemon)
        ends = {"from": [-10, 0], "to": [10, 0]}
        self.assertGreater(daemon.read("m/path", **ends).json["cost"], 20 * 9)
        daemon.patch("m", {"edges": [{"between": [[0, 0], [1, 0]], "barrier": None}]})
        self.assertEqual(daemon.read("m/path", **ends).json["cost"], 20 * 9)

    def test_listeners_hear_no_null_that_means_absent(self):
        daemon = self.start()
        daemon.fork("m")
        listener = self.listen(daemon, "m")
        daemon.patch("m", {**raised(3), "edges": None, "$schema": "patch.schema.json"})
        self.assertEqual(listener.next().data, raised(3))

    def test_a_description_alone_is_refused(self):
        daemon = self.start()
        daemon.fork("m")
        reply = daemon.write("PATCH", "m", {"description": "x"})
        self.assertEqual((reply.status, reply.json["field"]), (400, "description"))
        self.assertEqual(daemon.patch("m", {"description": "x", **raised(1)}), 2)
        self.assertEqual(daemon.patch("m", {}), 3)

    def test_no_query_sees_half_a_patch(self):
        daemon = self.start()
        daemon.succeed("PUT", "m", plain_map(RADIUS))
        spread = [[q, -q // 2] for q in range(-RADIUS, RADIUS, 4)]
        batch = {"queries": [{"query": "cells", "hexes": at} for at in spread]}
        daemon.patch("m", raised(2, *spread))
        writing = self.enter(ThreadPoolExecutor(1)).submit(
            lambda: [daemon.patch("m", raised(next, *spread)) for next in range(3, 200)]
        )
        version = 0
        while version < 199:
            if writing.done():
                self.assertEqual(writing.result()[-1], 199)
            reply = daemon.post("/v1/maps/m/batch", batch, AUTH)
            version = int(reply.headers["Map-Version"])
            self.assertEqual({each["elevations"][0] for each in reply.json["results"]}, {version})
