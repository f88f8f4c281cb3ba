"""Cost tables over HTTP, against the paths that they stand for."""

from support import Case

DEMO = "/v1/maps/demo"
UNITS = [[23, 17], [23, 19], [24, 17]]
TARGETS = [[27, 18], [26, 17], [23, 17], [24, 17]]
TANK = {"rotate_cost": 1}


class CostTables(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class("--demo", "--max-reply", "1000")

    def ask(self, query, parameters):
        return self.daemon.post(f"{DEMO}/{query}", parameters)

    def table(self, **parameters):
        return self.ask("cost-table", {"from": UNITS, "to": TARGETS, **parameters})

    def path_costs(self, start, **parameters):
        paths = [self.ask("path", {"from": start, "to": to, **parameters}) for to in TARGETS]
        return [path.json.get("cost") for path in paths]

    def test_each_cell_is_the_cost_of_that_path(self):
        for rules in (
            {},
            {"budget": 3},
            {"blocked": UNITS},
            {"no_stop": UNITS, "must_stop": UNITS, "per_turn": 3, "left": 1},
            {"within": 3, "min_within": 2, "sight": True},
            {"profile": TANK, "facing": 3, "end_facing": [1, 2]},
            {"profile": {"footprint": [[-1, 0]]}, "within": 1},
        ):
            with self.subTest(rules=rules):
                expected = [self.path_costs(start, **rules) for start in UNITS]
                self.assertEqual(self.table(**rules).json, {"costs": expected})

    def test_each_unit_may_have_its_own_facing(self):
        facings = [0, 3, 5]
        expected = [self.path_costs(s, profile=TANK, facing=f) for s, f in zip(UNITS, facings)]
        self.assertEqual(self.table(profile=TANK, facing=facings).json["costs"], expected)

    def test_get_and_batches_give_the_same(self):
        posted = self.table(profile=TANK, facing=[0, 3, 5]).json
        hexes = [f"from={x},{y}" for x, y in UNITS] + [f"to={x},{y}" for x, y in TARGETS]
        rules = "profile=%7B%22rotate_cost%22:1%7D&facing=0&facing=3&facing=5"
        got = self.daemon.get(f"{DEMO}/cost-table?{'&'.join(hexes)}&{rules}")
        self.assertEqual(got.json, posted)
        query = {"query": "cost-table", "from": UNITS, "to": TARGETS}
        batch = self.ask("batch", {"queries": [query]})
        self.assertEqual(batch.json["results"], [self.table().json])

    def test_a_list_may_be_empty(self):
        self.assertEqual(self.table(to=[]).json, {"costs": [[], [], []]})
        self.assertEqual(self.table(**{"from": []}).json, {"costs": []})

    def test_bad_input(self):
        self.assertProblem(self.table(facing=[0, 1]), 400, "bad_value", "facing", "for each")
        self.assertProblem(self.table(profile=TANK), 400, "missing_parameter", "facing")

    def test_cells_count_towards_max_reply(self):
        self.assertEqual(self.table(to=TARGETS * 83).status, 200)
        refusal = self.table(to=TARGETS * 84).json
        self.assertEqual(refusal["code"], "over_limit")
        self.assertIn("max-reply", refusal["detail"])
