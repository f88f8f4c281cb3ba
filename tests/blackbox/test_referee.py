"""Sight and movement over HTTP. The core's tests cover the rules; these, that each reaches it."""

import random

from support import Case, plain_map, wait_until

ROCK = {"hex": [1, 0], "terrain": "rock"}
YARD = plain_map(
    cells=[ROCK, {"hex": [-1, 0], "terrain": "wood"}, {"hex": [0, 3], "elevation": 2}],
    barriers={"wall": {"cost": None, "opaque": True}},
    edges=[{"between": [[0, -1], [0, -2]], "barrier": "wall"}],
    profiles={"elf": {"costs": {"wood": 1}}},
)


class RefereeTest(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class("--demo", yard=YARD)

    def post(self, query, start=None, on="yard", **parameters):
        origin = {"from": start} if start else {}
        return self.daemon.post(f"/v1/maps/{on}/{query}", {**origin, **parameters})

    def ask(self, *arguments, **parameters):
        reply = self.post(*arguments, **parameters)
        self.assertEqual(reply.status, 200, reply.body)
        return reply.json

    def obstacle(self, to, **sight):
        shot = self.ask("line-of-fire", [0, 0], to=to, **sight)
        self.assertEqual(shot["clear"], shot["blocked_by"] is None)
        return shot["blocked_by"]

    def test_a_shot_names_what_blocks_it(self):
        self.assertEqual(self.obstacle([2, 0]), {"hex": [1, 0], "cause": "opaque"})
        self.assertEqual(self.obstacle([-2, 0]), {"hex": [-1, 0], "cause": "height"})
        self.assertEqual(
            self.obstacle([0, -3]),
            {"hex": [0, -2], "cause": "barrier", "between": [[0, -1], [0, -2]]},
        )

    def test_each_sight_parameter_counts(self):
        self.assertIsNone(self.obstacle([1, 1]))
        self.assertIsNotNone(self.obstacle([1, 1], strict=True))
        self.assertIsNotNone(self.obstacle([1, 1], opaque=[[0, 1], [99, 99]]))
        self.assertIsNone(self.obstacle([-4, 0], eye=3))
        self.assertIsNotNone(self.obstacle([-4, 0], target=3))
        self.assertIsNone(self.obstacle([-4, 0], target=6))
        blind = self.post("view", [0, 0], radius=1, eye=0, target=0)
        self.assertProblem(blind, 400, "bad_value", "eye")

    def test_a_shot_is_aimed_from_eye_to_target(self):
        shot = self.ask("line-of-fire", [0, 0], to=[0, 3], layout={"level": 27**0.5 / 2})
        self.assertEqual((shot["range"], shot["direction"], shot["pitch"]), (3, "SE", 45))
        self.assertAlmostEqual(shot["yaw"], 300, delta=0.02)

    def test_view_is_the_area_that_can_be_shot_at(self):
        team, cone = [[14, 18], [24, 14]], {"radius": 7, "facing": 0, "arc": 180}
        expected = set()
        for viewer in team:
            area = self.ask("area", on="demo", center=viewer, **cone)["hexes"]
            queries = [{"query": "line-of-fire", "from": viewer, "to": h, "eye": 4} for h in area]
            shots = self.ask("batch", on="demo", queries=queries)["results"]
            expected |= {tuple(h) for h, shot in zip(area, shots) if shot["clear"]}
        seen = self.ask("view", team, on="demo", eye=4, **cone)["hexes"]
        self.assertCountEqual(map(tuple, seen), expected)

    def test_each_movement_parameter_counts(self):
        def cost(to=[-2, 0], **move):
            return self.ask("path", [0, 0], to=to, **move).get("cost")

        detours = [[0, -1], [-1, 1]]
        self.assertEqual(cost(), 3)
        self.assertEqual(cost(profile="elf"), 2)
        self.assertEqual(cost(profile={"costs": {"grass": 5}}), 7)
        self.assertEqual(cost(within=1), 2)
        self.assertEqual(cost(to=[[-2, 0], [0, 1]]), 1)
        self.assertEqual(cost(profile="elf", blocked=[-1, 0]), 3)
        self.assertEqual(cost(profile="elf", must_stop=[[-1, 0], *detours]), 5)
        self.assertEqual(cost(profile="elf", no_stop=[-1, 0]), 2)
        self.assertIsNone(cost(no_stop=[-2, 0]))
        self.assertEqual(self.ask("path", [0, 0], to=[-2, 0], budget=2), {"found": False})

    def test_a_mistyped_profile_is_refused(self):
        for profile, says in [("elk", "elf"), ({"costs": {"wod": 1}}, "wood")]:
            reply = self.post("reach", [0, 0], budget=1, profile=profile)
            self.assertProblem(reply, 400, "bad_value", "profile", says)

    def test_an_illegal_move_gives_where_and_why(self):
        walk = [[0, 0], [0, 1], [0, 2]]
        for hexes, move, at, reason in [
            ([[0, 5], [0, 6]], {}, 1, "off_map"),
            ([[0, 0], [0, 2]], {}, 1, "not_adjacent"),
            ([[0, 0], [1, 0]], {}, 1, "impassable"),
            (walk, {"blocked": [0, 1]}, 1, "blocked"),
            (walk, {"must_stop": [0, 1]}, 2, "must_stop"),
            (walk, {"no_stop": [0, 2]}, 2, "no_stop"),
            (walk, {"budget": 1}, 2, "over_budget"),
        ]:
            verdict = self.ask("check-path", hexes=hexes, **move)
            self.assertEqual((verdict["failed_at"], verdict["reason"]), (at, reason))
            self.assertFalse(verdict["valid"])
        self.assertProblem(self.post("check-path", hexes=[]), 400, "bad_value", "hexes")

    def test_the_four_movement_queries_agree(self):
        start, move = [14, 18], {"on": "demo", "blocked": [[13, 19]]}
        reach = self.ask("reach", start, budget=25, **move)
        self.assertEqual(reach["costs"], sorted(reach["costs"]))
        for goal, cost in random.Random(1).sample(list(zip(reach["hexes"], reach["costs"])), 15):
            path = self.ask("path", start, to=goal, **move)
            self.assertEqual((path["cost"], path["costs"][-1]), (cost, cost))
            verdict = self.ask("check-path", hexes=path["hexes"], **move)
            self.assertEqual((verdict["valid"], verdict["cost"]), (True, cost))
            flow = self.ask("flow", to=goal, budget=cost, **move)
            self.assertEqual(flow["costs"][flow["hexes"].index(start)], cost)
            self.assertEqual((flow["hexes"][0], flow["next"][0]), (goal, None))

    def test_short_paths_earn_no_index(self):
        daemon = self.serve("--demo")
        step = {"query": "path", "from": [24, 17], "to": [25, 17]}
        for _ in range(20):
            reply = daemon.post("/v1/maps/demo/batch", {"queries": [step] * 500})
            self.assertTrue(reply.json["results"][0]["found"])
        self.assertEqual(daemon.metric("hexmapd_index_memory_bytes"), 0)

    def test_an_index_is_built_unasked_and_changes_no_byte(self):
        dice = random.Random(2)
        ends = [[dice.randrange(48), dice.randrange(36)] for _ in range(400)]
        batch = {"queries": [{"query": "path", "from": a, "to": b} for a, b in zip(ends, ends[1:])]}
        plain, indexed = self.serve("--demo", "--index-memory", 0), self.serve("--demo")
        expected = plain.post("/v1/maps/demo/batch", batch).body
        self.assertEqual(indexed.post("/v1/maps/demo/batch", batch).body, expected)
        wait_until(lambda: indexed.metric("hexmapd_indexes_built_total") > 0, "an index")
        self.assertEqual(indexed.post("/v1/maps/demo/batch", batch).body, expected)
        self.assertEqual(plain.metric("hexmapd_index_memory_bytes"), 0)
