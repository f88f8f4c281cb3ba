"""A small request that makes much work goes to a worker, and leaves its event loop free."""

from support import Case, plain_map

LONG = "x" * 400_000
NEAR = {"from": [0, 0], "to": [1, 0]}
MANY = [f"name{i}" for i in range(1000)]
WALL = {"between": [[0, 0], [1, 0]], "barrier": LONG}
MAPS = {
    "small": plain_map(),
    "names": plain_map(
        terrains={name: {} for name in ["grass", *MANY]},
        barriers={name: {} for name in MANY},
        profiles={name: {} for name in MANY},
        roads={name: {"hexes": [[0, 0], [1, 0]]} for name in MANY},
    ),
    "costs": plain_map(
        terrains={"grass": {}, **{str(i): {} for i in range(20_000)}},
        profiles={"default": {"costs": {str(i): 2 for i in range(20_000)}}},
    ),
    "properties": plain_map(terrains={"grass": {"properties": {"lore": LONG}}}),
    "description": plain_map(markers={"inn": {"hex": [0, 0], "description": LONG}}),
    "profiles": plain_map(
        terrains={name: {} for name in ["grass", *MANY[:100]]},
        profiles={name: {"costs": dict.fromkeys(MANY[:100], 2)} for name in MANY[:100]},
    ),
    "long": plain_map(terrains={LONG: {}}, fill=LONG, barriers={LONG: {}}, edges=[WALL]),
    "repeated": plain_map(terrains={LONG[:8000]: {}}, fill=LONG[:8000]),
}


class HeavyReads(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class(**MAPS)

    def assertWorkers(self, count, path, body=None, status=200, daemon=None):
        daemon = daemon or self.daemon
        with self.subTest(path=path, body=body):
            before = daemon.metric("hexmapd_heavy_reads_total")
            reply = daemon.post(path, body) if body else daemon.get(path)
            self.assertEqual(reply.status, status, reply.body[:300])
            self.assertEqual(daemon.metric("hexmapd_heavy_reads_total") - before, count)

    def test_light_reads_stay_on_the_loop(self):
        self.assertWorkers(0, "/v1/maps")
        self.assertWorkers(0, "/v1/maps/small")
        self.assertWorkers(0, "/v1/maps/small/cells")
        self.assertWorkers(0, "/v1/maps/small/road-curve", {"road": "lane"}, 400)
        self.assertWorkers(0, "/v1/maps/names/road-curve", {"road": "name7"})
        self.assertWorkers(0, "/v1/maps/names/path", {**NEAR, "profile": {"costs": {"name7": 2}}})

    def test_a_mistyped_name_among_many(self):
        self.assertWorkers(1, "/v1/maps/names/road-curve", {"road": "nmae7"}, 400)
        for profile in ["nmae7", {"costs": {"nmae7": 2}}, {"barriers": {"nmae7": 2}}]:
            self.assertWorkers(1, "/v1/maps/names/path", {**NEAR, "profile": profile}, 400)
        batch = {"queries": [{"query": "road-curve", "road": "nmae7"}]}
        self.assertWorkers(1, "/v1/maps/names/batch", batch)

    def test_a_profile_of_many_costs(self):
        self.assertWorkers(1, "/v1/maps/costs/path", NEAR)
        self.assertWorkers(1, "/v1/maps/costs/reach", {"from": [0, 0], "budget": 1})
        self.assertWorkers(1, "/v1/maps/costs/flow", {"to": [0, 0], "budget": 1})
        self.assertWorkers(1, "/v1/maps/costs/check-path", {"hexes": [[0, 0]]})

    def test_a_long_description(self):
        for name in ["names", "properties", "description", "profiles", "long"]:
            self.assertWorkers(1, f"/v1/maps/{name}")

    def test_long_names_in_a_reply(self):
        self.assertWorkers(1, "/v1/maps/long/cells", {"hexes": [[0, 0]]})
        self.assertWorkers(1, "/v1/maps/repeated/cells")
        self.assertWorkers(1, "/v1/maps/long/edges", {"viewport": [0, 0, 1, 1]})
        self.assertWorkers(1, "/v1/maps/long/overview", {"columns": 1, "rows": 1})

    def test_a_schema(self):
        self.assertWorkers(1, "/schema/map.schema.json")

    def test_a_list_of_many_files(self):
        daemon = self.serve(self.folder(**{f"map{i}": plain_map(0) for i in range(1100)}))
        self.assertWorkers(1, "/v1/maps", daemon=daemon)
        self.assertEqual(len(daemon.get("/v1/maps").json["maps"]), 1100)
