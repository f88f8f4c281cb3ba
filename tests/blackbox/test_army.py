"""A batch's defaults, reach from many, and regions, over HTTP."""

import random

from support import Case
from test_movement import TANK, WAGON, along, rows

FIELD = ["..f.....", ".f..~...", "....~.f.", "..f.....", "......f.", ".~......"]
MAPS = {
    "lane": rows("....."),
    "isles": rows("..~.~..."),
    "cliff": rows("....", elevation=[[3, 3, 0, 0]]),
    "field": rows(*FIELD),
    "globe": rows(*FIELD, wrap={"columns": [0, 7], "rows": [0, 5]}),
}
MOVE = ["profile", "blocked", "no_stop", "must_stop", "extra", "per_turn", "budget"]
DECLARED = {
    "reach": ["from", "facing", "to", "within", *MOVE],
    "path": ["from", "facing", "to", "within", *MOVE],
    "flow": ["from", "to", "within", *MOVE],
    "check-path": ["hexes", *MOVE],
    "regions": ["hexes", "profile", "blocked"],
    "view": ["from", "radius", "facing", "arc"],
    "line-of-fire": ["from", "to", "facing", "arc"],
    "cells": ["hexes"],
    "transform": ["hexes"],
    "convert": ["hexes", "into"],
    "centers": ["hexes"],
}
COMMON = ["coords", "layout"]


def random_value(dice, name):
    def place():
        return [dice.randrange(8 if dice.random() < 0.95 else 12), dice.randrange(6)]

    def places():
        return [place() for _ in range(dice.randrange(6))]

    choices = {
        "from": [place(), place(), place(), places()],
        "to": [place(), places()],
        "facing": [0, 2, 5, 1.5],
        "arc": [120, 360],
        "within": [0, 2],
        "radius": [3],
        "budget": [3, 6, 20],
        "per_turn": [3, None],
        "profile": [TANK, WAGON, {"costs": {"sea": 2}}, {}, {}],
        "extra": [[{"hexes": places(), "cost": 2}], {"hexes": places(), "cost": None}],
        "coords": ["axial", "axial", "odd-r"],
        "into": ["cube"],
        "layout": [{"size": 2}, {"size": 5}],
    }
    return dice.choice(choices.get(name, [places()]))


def spelt_out(query, defaults):
    names = DECLARED[query["query"]] + COMMON
    whole = {**{name: defaults[name] for name in names if name in defaults}, **query}
    if "arc" in names and whole.get("arc") is None and "facing" not in query:
        whole.pop("facing", None)
    return whole


class ArmyCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class(**MAPS)

    def batch(self, on, defaults, *queries):
        return self.daemon.post(f"/v1/maps/{on}/batch", {"defaults": defaults, "queries": queries})

    def ask(self, on, query, parameters):
        reply = self.daemon.post(f"/v1/maps/{on}/{query}", parameters)
        self.assertEqual(self.daemon.get(f"/v1/maps/{on}/{query}", parameters).body, reply.body)
        return reply.json


class Defaults(ArmyCase):
    def test_a_query_answers_as_if_it_had_given_them(self):
        names = sorted({name for each in DECLARED.values() for name in each}) + COMMON
        answered = 0
        for seed in range(120):
            dice = random.Random(seed)
            on = dice.choice(["field", "globe"])
            defaults = {name: random_value(dice, name) for name in names if dice.random() < 0.7}
            queries = [
                {"query": query}
                | {
                    name: random_value(dice, name) if dice.random() < 0.6 else None
                    for name in DECLARED[query] + COMMON
                    if dice.random() < 0.2
                }
                for query in dice.sample(list(DECLARED) * 2, 2 * len(DECLARED))
            ]
            results = self.batch(on, defaults, *queries).json["results"]
            for query, result in zip(queries, results):
                whole = spelt_out(query, defaults)
                single = self.daemon.post(f"/v1/maps/{on}/{whole.pop('query')}", whole)
                if single.status == 200:
                    self.assertEqual(result, single.json, (seed, query))
                    answered += 1
                else:
                    self.assertIn("error", result, (seed, query))
        self.assertGreater(answered, 1000)

    def test_a_name_that_no_query_declares_refuses_the_batch(self):
        reach = {"query": "reach", "from": [0, 0], "budget": 1}
        for name, advice in [("blokced", '"blocked"'), ("radius", "leave it out")]:
            reply = self.batch("lane", {name: None}, reach)
            self.assertEqual((reply.status, reply.json["field"]), (400, f"defaults.{name}"))
            self.assertIn(advice, reply.json["detail"])
        self.assertEqual(self.batch("lane", [], reach).json["field"], "defaults")
        self.assertEqual(self.batch("lane", {"budget": 3}).json, {"results": []})
        self.assertEqual(self.batch("lane", None, reach).status, 200)

    def test_a_misspelt_query_is_named_when_its_default_goes_unused(self):
        reply = self.batch("lane", {"budget": 1}, {"query": "raech", "from": [0, 0]})
        self.assertEqual((reply.status, reply.json["field"]), (400, "defaults.budget"))
        self.assertIn('no query "raech"', reply.json["detail"])

    def test_a_bad_default_fails_only_the_queries_that_take_it(self):
        reach = {"query": "reach", "from": [0, 0], "budget": 1}
        bad = {"blocked": [[0, 0], [1]], "coords": "polar", "layout": {"size": -1}, "left": -1}
        for name, value in bad.items():
            reply = self.batch("lane", {name: value}, reach, {**reach, name: None}, reach)
            first, spared, last = reply.json["results"]
            self.assertEqual(first["error"]["field"], f"defaults.{name}")
            self.assertRegex(first["error"]["detail"], rf"^defaults\.{name}\b")
            self.assertEqual((spared["costs"], last), ([0, 1], first))

    def test_memory_does_not_grow_with_the_queries_that_share_a_list(self):
        daemon = self.serve_for_class("--request-memory=32M", lane=MAPS["lane"])
        body = {"defaults": {"hexes": [[9, 9]] * 10000}, "queries": [{"query": "cells"}] * 800}
        reply = daemon.post("/v1/maps/lane/batch", body)
        self.assertEqual(reply.status, 200, reply.body)

    def test_flow_refuses_a_default_per_turn(self):
        flow = {"query": "flow", "to": [0, 0]}
        reply = self.batch("lane", {"per_turn": 3}, flow, {**flow, "per_turn": None})
        refused, answered = reply.json["results"]
        self.assertEqual(refused["error"]["code"], "bad_value")
        self.assertEqual(refused["error"]["field"], "defaults.per_turn")
        self.assertEqual(answered["costs"], [0, 1, 2, 3, 4])

    def test_a_default_facing_reaches_only_a_cone_with_an_arc(self):
        area = {"query": "area", "center": [2, 0], "radius": 1}
        whole, cone = self.batch("lane", {"facing": 0}, area, {**area, "arc": 60}).json["results"]
        self.assertEqual(sorted(whole["hexes"]), along(1, 2, 3))
        self.assertEqual(sorted(cone["hexes"]), along(2, 3))


class ManySources(ArmyCase):
    def test_each_hex_goes_to_the_first_source_that_is_cheapest(self):
        reach = self.ask("lane", "reach", {"from": along(4, 0), "budget": 9})
        found = sorted(zip(reach["hexes"], reach["costs"], reach["sources"]))
        self.assertEqual(found, list(zip(along(0, 1, 2, 3, 4), [0, 1, 2, 1, 0], [1, 1, 0, 0, 0])))

    def test_a_list_of_one_is_that_one(self):
        one = self.ask("lane", "reach", {"from": [2, 0], "budget": 1, "fringe": True})
        self.assertEqual(sorted(one["fringe"]), along(0, 4))
        listed = self.ask("lane", "reach", {"from": [[2, 0]], "budget": 1, "fringe": True})
        self.assertEqual(listed, one)

    def test_facings_stand_beside_from_and_a_url_repeats_the_names(self):
        url = "/v1/maps/lane/reach?from=0,0&from=4,0&from=2,0&budget=0&facing=1&facing=3"
        body = {"from": along(0, 4), "budget": 0, "facing": [1, 3], "profile": TANK}
        reach = self.daemon.post("/v1/maps/lane/reach", body).json
        self.assertEqual(sorted(zip(reach["sources"], reach["facings"])), [(0, 1), (1, 3)])
        self.assertEqual(self.daemon.get(url).json["field"], "facing")
        self.assertEqual(sorted(self.daemon.get(f"{url}&facing=0").json["sources"]), [0, 1, 2])

    def test_no_sources_reach_nothing_and_one_off_the_map_is_named(self):
        none = self.daemon.post("/v1/maps/lane/reach", {"from": [], "budget": 1})
        self.assertEqual(none.json, {"hexes": [], "costs": []})
        off = self.daemon.post("/v1/maps/lane/reach", {"from": along(0, 9), "budget": 1})
        self.assertRegex(off.json["detail"], r"^from\[1\]: .* not on the map")


class Regions(ArmyCase):
    def test_islands_are_numbered_as_they_appear(self):
        whole = self.ask("isles", "regions", {})
        self.assertEqual(whole["regions"], [0, 0, None, 1, None, 2, 2, 2])
        self.assertEqual(whole["sizes"], [2, 1, 3])
        some = self.ask("isles", "regions", {"hexes": along(7, 9, 0, 5), "blocked": along(5)})
        self.assertEqual(some, {"hexes": along(7, 0, 5), "regions": [0, 1, None], "sizes": [2, 2]})

    def test_a_drop_that_cannot_be_climbed_parts_two_regions(self):
        found = self.ask("cliff", "regions", {"profile": {"max_up": 1}})
        self.assertEqual(found["regions"], [0, 0, 1, 1])

    def test_facing_and_a_body_play_no_part(self):
        self.assertEqual(self.ask("lane", "regions", {"profile": WAGON})["sizes"], [5])
