"""Turns, facing, large units, goals and costs over HTTP, on maps small enough to check by eye."""

import json

from support import Case

TERRAINS = {
    "grass": {"symbol": "."},
    "forest": {"symbol": "f", "cost": 3},
    "sea": {"symbol": "~", "cost": None},
}
TANK = {"rotate_cost": 1}
WAGON = {"rotate_cost": 1, "footprint": [[-1, 0]]}


def rows(*terrain, elevation=None, **fields):
    grid = {"terrain": terrain, **({"elevation": elevation} if elevation else {})}
    return {"format": "hexmap/1", "coords": "axial", "terrains": TERRAINS, "grid": grid, **fields}


def along(*columns):
    return [[q, 0] for q in columns]


MAPS = {
    "lane": rows("....."),
    "woods": rows(".fff"),
    "copse": rows("..f"),
    "coast": rows(".~~~"),
    "field": rows(*["......."] * 5),
    "walled": rows(
        "..",
        "..",
        barriers={"wall": {"cost": None, "opaque": True}},
        edges=[{"between": along(0, 1), "barrier": "wall"}],
    ),
    "railway": rows(
        "fff",
        elevation=[[0, 2, 0]],
        barriers={"river": {"cost": 2}},
        edges=[{"between": along(0, 1), "barrier": "river"}],
        roads={"line": {"hexes": along(0, 1, 2), "kind": "rail", "cost": 2}},
        profiles={
            "walker": {"climb": 1, "descend": 2, "road_costs": {"rail": None}},
            "elf": {"extends": "walker", "costs": {"forest": 1}, "descend": 0},
        },
    ),
}


class MovementCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class(**MAPS)

    def ask(self, on, query, **parameters):
        """Checks that a GET, a POST and a batch agree."""
        url = f"/v1/maps/{on}"
        reply = self.daemon.post(f"{url}/{query}", parameters)
        self.assertEqual(reply.status, 200, reply.body)
        self.assertEqual(self.daemon.get(f"{url}/{query}", parameters).body, reply.body)
        batch = self.daemon.post(f"{url}/batch", {"queries": [{"query": query, **parameters}]})
        self.assertEqual(batch.json["results"], [reply.json])
        return reply.json

    def path(self, on, to, start=(0, 0), **parameters):
        return self.ask(on, "path", **{"from": list(start)}, to=to, **parameters)

    def reach(self, on, budget, start=(0, 0), **parameters):
        return self.ask(on, "reach", **{"from": list(start)}, budget=budget, **parameters)

    def assertHas(self, reply, **members):
        self.assertEqual({name: reply.get(name, "absent") for name in members}, members)


class Turns(MovementCase):
    def test_points_left_at_the_end_of_a_turn_are_lost(self):
        path = self.path("woods", [3, 0], per_turn=5)
        self.assertHas(path, cost=13, costs=[0, 3, 8, 13], turns=[0, 0, 1, 2])
        check = self.ask("woods", "check-path", hexes=path["hexes"], per_turn=5)
        self.assertHas(check, valid=True, cost=13, costs=path["costs"], turns=path["turns"])

    def test_a_unit_may_start_with_part_of_a_turn(self):
        self.assertHas(self.path("woods", [1, 0], per_turn=5, left=2), cost=5, turns=[0, 1])
        self.assertHas(self.reach("lane", 2, per_turn=2, left=0), turns=[0, 1, 1])

    def test_a_step_dearer_than_a_turn_needs_overdraw(self):
        self.assertEqual(self.path("woods", [1, 0], per_turn=2), {"found": False})
        self.assertHas(self.path("woods", [1, 0], per_turn=2, overdraw="first"), cost=2)

    def test_after_a_step_only_any_overdraws_at_once(self):
        self.assertHas(self.path("copse", [2, 0], per_turn=2, overdraw="first"), cost=4)
        self.assertHas(self.path("copse", [2, 0], per_turn=2, overdraw="any"), cost=2)

    def test_a_zone_of_control_costs_the_rest_of_the_turn(self):
        self.assertHas(self.path("lane", [3, 0], per_turn=5, must_stop=along(1)), cost=7)

    def test_a_unit_waits_before_a_friend_that_it_could_not_get_past(self):
        path = self.path("lane", [4, 0], per_turn=3, no_stop=along(3))
        self.assertHas(path, cost=5, costs=[0, 1, 2, 4, 5])


class Facing(MovementCase):
    def test_a_path_repeats_the_hex_where_it_rotates(self):
        path = self.path("lane", [2, 0], facing=3, profile=TANK)
        self.assertHas(path, cost=5, hexes=along(0, 0, 0, 0, 1, 2))
        self.assertIn(path["facings"], ([3, 2, 1, 0, 0, 0], [3, 4, 5, 0, 0, 0]))
        move = {"hexes": path["hexes"], "facings": path["facings"], "profile": TANK}
        self.assertHas(self.ask("lane", "check-path", **move), valid=True, costs=path["costs"])

    def test_backing_up_can_be_cheaper(self):
        path = self.path("lane", [2, 0], facing=3, profile={**TANK, "reverse_cost": 1})
        self.assertHas(path, cost=4, facings=[3, 3, 3])

    def test_reach_lists_each_facing(self):
        reach = self.reach("lane", 1, facing=0, profile=TANK)
        ends = sorted((q, facing) for (q, _), facing in zip(reach["hexes"], reach["facings"]))
        self.assertEqual(ends, [(0, 0), (0, 1), (0, 5), (1, 0)])
        narrowed = self.reach("lane", 1, facing=0, profile=TANK, end_facing=[1, 2])
        self.assertHas(narrowed, hexes=along(0), facings=[1])

    def test_a_query_string_spells_hextors_in_three_ways(self):
        url = "/v1/maps/lane/check-path?hexes=0,0&hexes=0,0&profile=%7B%22rotate_cost%22:1%7D&"
        for facings in "facings=0&facings=1", "facings=0,1", "facings=%5B0,1%5D":
            self.assertHas(self.daemon.get(url + facings).json, valid=True, cost=1)

    def test_a_step_sideways_is_refused(self):
        check = self.ask("lane", "check-path", hexes=along(0, 1), facings=[1, 1], profile=TANK)
        self.assertHas(check, reason="facing", failed_at=1)

    def test_without_rotate_cost_facing_changes_nothing(self):
        plain = self.path("lane", [2, 0])
        self.assertEqual(self.path("lane", [2, 0], facing=3, end_facing=4), plain)
        self.assertEqual(list(plain), ["found", "cost", "hexes", "costs"])

    def test_a_long_unit_needs_room_to_rotate(self):
        about = {"facing": 0, "end_facing": 3, "profile": WAGON}
        self.assertHas(self.path("lane", [2, 0], start=(1, 0), **about), found=False)
        self.assertHas(self.path("field", [3, 2], start=(2, 2), **about), cost=4)


class Costs(MovementCase):
    def test_extra_can_depend_on_both_hexes(self):
        zone = {"hexes": along(1, 2), "from": along(1, 2), "cost": 4}
        self.assertHas(self.path("lane", [3, 0], extra=[zone]), cost=7)
        danger = {"hexes": [[2, 0], [99, 99]], "cost": 10}
        self.assertHas(self.path("lane", [3, 0], extra=[zone, danger]), cost=17)
        self.assertHas(self.path("lane", [3, 0], extra=[{**zone, "cost": None}]), found=False)

    def test_an_empty_from_matches_no_step(self):
        extra = [{"hexes": along(1), "from": [], "cost": 4}]
        self.assertHas(self.path("lane", [3, 0], extra=extra), cost=3)

    def test_embarking_is_paid_once(self):
        embark = {"from": ["grass"], "to": ["sea"], "cost": 5}
        boat = {"costs": {"sea": 1}, "transitions": [embark]}
        self.assertHas(self.path("coast", [3, 0], profile=boat), cost=8)
        self.assertHas(self.path("coast", [0, 0], start=(3, 0), profile=boat), cost=3)

    def test_a_road_waives_the_barrier_and_extra_puts_it_back(self):
        self.assertHas(self.path("railway", [1, 0]), cost=2)
        ford = {"from": along(0), "hexes": along(1), "cost": 2}
        self.assertHas(self.path("railway", [1, 0], extra=[ford]), cost=4)

    def test_road_kinds_and_slopes(self):
        train = {"road_costs": {"rail": 1, "canal": 7}, "climb": 1, "descend": 2}
        for profile, costs in (
            (train, [0, 1, 2]),
            ({**train, "road_slopes": True}, [0, 3, 8]),
            ("walker", [0, 7, 14]),
            ("elf", [0, 5, 6]),
            ({"extends": "walker", "climb": 0, "descend": None}, [0, 5, 12]),
        ):
            self.assertHas(self.path("railway", [2, 0], profile=profile), costs=costs)


class Goals(MovementCase):
    def test_behind_a_wall_is_no_place_to_attack_from(self):
        self.assertHas(self.path("walled", [1, 0], within=1), cost=0)
        self.assertHas(self.path("walled", [1, 0], within=1, sight=False), cost=0)
        self.assertHas(self.path("walled", [1, 0], within=1, sight=True), cost=1)

    def test_reach_and_flow_take_a_goal(self):
        bow = {"to": [4, 0], "min_within": 2, "within": 3}
        self.assertHas(self.reach("lane", 9, **bow), hexes=along(1, 2))
        self.assertHas(self.reach("lane", 9, **bow, sight={"opaque": along(2)}), hexes=along(2))
        self.assertHas(self.reach("lane", 9, to=[]), hexes=[])
        flow = self.ask("lane", "flow", **bow)
        self.assertEqual(flow["costs"][flow["hexes"].index([4, 0])], 2)

    def test_closest_gets_as_near_as_it_can(self):
        path = self.path("lane", [4, 0], blocked=along(3), closest=True)
        self.assertHas(path, found=False, cost=2, hexes=along(0, 1, 2))

    def test_flow_takes_the_lists_and_extra(self):
        extra = [{"hexes": along(0), "cost": 5}]
        flow = self.ask("lane", "flow", to=[0, 0], must_stop=along(2), no_stop=[], extra=extra)
        self.assertHas(flow, hexes=along(0, 1, 2), costs=[0, 6, 7])


class CheckPath(MovementCase):
    def check(self, *columns, **parameters):
        return self.ask("lane", "check-path", hexes=along(*columns), **parameters)

    def test_an_ambushed_unit_halts_where_it_may(self):
        check = self.check(0, 1, 2, 3, no_stop=along(2), blocked=along(3), per_turn=9)
        self.assertHas(check, reason="blocked", failed_at=3, stop_at=1, costs=[0, 1], turns=[0, 0])
        self.assertHas(self.check(9), reason="off_map", stop_at=None, costs=[])

    def test_must_stop_spares_the_start_but_not_its_hex(self):
        self.assertHas(self.check(1, 2, must_stop=along(1)), valid=True)
        self.assertHas(self.check(1, 2, 1, 0, must_stop=along(1)), reason="must_stop", failed_at=3)


class BadInput(MovementCase):
    def refuses(self, query, field, says, code="bad_value", **parameters):
        usual = {
            "path": {"from": [0, 0], "to": [1, 0]},
            "reach": {"from": [0, 0], "budget": 1},
            "flow": {"to": [1, 0]},
            "check-path": {"hexes": along(0, 1)},
        }[query]
        with self.subTest(query=query, parameters=json.dumps(parameters)[:200]):
            reply = self.daemon.post(f"/v1/maps/railway/{query}", {**usual, **parameters})
            self.assertProblem(reply, 400, code, field, says)

    def lacks(self, query, field, says, **parameters):
        self.refuses(query, field, says, "missing_parameter", **parameters)

    def test_turns(self):
        for query in "path", "reach", "check-path":
            self.refuses(query, "left", "per_turn", per_turn=3, left=4)
            self.refuses(query, "per_turn", "1 to 1000000", per_turn=0)
            self.refuses(query, "overdraw", "first", per_turn=3, overdraw="always")
            self.lacks(query, "per_turn", "left", left=0)
            self.lacks(query, "per_turn", "overdraw", overdraw="never")

    def test_facing(self):
        self.lacks("path", "facing", "rotate_cost", profile=TANK)
        self.lacks("reach", "facing", "rotate_cost", profile=TANK)
        self.lacks("check-path", "facings", "rotate_cost", profile=TANK)
        self.lacks("check-path", "facings", "for each hex", profile=TANK)
        self.refuses("check-path", "facings", "one for each", facings=[0])
        self.refuses("check-path", "facing", "facings", "unknown_parameter", facing=0)
        self.refuses("path", "facing", "0 to 5", facing=6)
        self.refuses("path", "end_facing", "0 to 5", end_facing=[0, 6])
        self.refuses("path", "end_facing", "leave it out", end_facing=[])

    def test_goals(self):
        self.refuses("path", "min_within", "raise within", min_within=2, within=1)
        self.refuses("path", "within", "max-view-radius", "over_limit", within=257, sight=True)
        self.refuses("path", "sight", "raise one", sight={"eye": 0, "target": 0})
        self.refuses("path", "sight", "eye", "unknown_parameter", sight={"eyes": 2})
        self.refuses("path", "sight", "true", sight=3)
        self.lacks("reach", "to", "within", within=1)

    def test_extra(self):
        entry = {"hexes": along(1), "cost": 1}
        self.refuses("path", "extra", "extra[1].cost", extra=[entry, {**entry, "cost": -1}])
        self.lacks("path", "extra", "extra[0].cost", extra=[{"hexes": along(1)}])
        self.lacks("path", "extra", "extra[0].hexes", extra=[{"cost": 1}])
        self.refuses("path", "extra", "1024", "over_limit", extra=[entry] * 1025)

    def test_flow(self):
        self.refuses("flow", "per_turn", "ask path", per_turn=3)
        self.refuses("flow", "profile", "rotate_cost", profile=TANK)
        self.refuses("flow", "profile", "footprint", profile={"footprint": [[1, 0]]})

    def test_profiles(self):
        step = {"from": ["grass"], "to": ["sea"], "cost": 1}
        for profile, says in (
            ({"transitions": [{**step, "to": ["see"]}]}, 'did you mean "sea"'),
            ({"transitions": [{**step, "cost": 10001}]}, "transitions[0].cost"),
            ({"extends": "walkr"}, 'did you mean "walker"'),
            ({"extends": "elf"}, '"walker"'),
            ({"road_costs": {"rail": 0}}, "road_costs.rail"),
            ({"footprint": [[4, 0]]}, "footprint[0]"),
            ({"footprint": [[0, 0]]}, "anchor"),
            ({"footprint": [[1, 0], [1, 0]]}, "twice"),
        ):
            self.refuses("path", "profile", says, profile=profile)
        self.refuses("path", "profile", "256", "over_limit", profile={"transitions": [step] * 257})
