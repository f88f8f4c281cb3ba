"""Cover, low barriers, firing arcs, traces, half facings, spirals, and viewers that differ."""

import math

from support import Case, plain_map

TERRAINS = {
    "grass": {"symbol": "."},
    "wood": {"symbol": "w", "height": 2, "cover": 1},
    "haze": {"symbol": "h", "cover": 5},
}


def strip(*rows, **fields):
    return {
        "format": "hexmap/1",
        "coords": "axial",
        "terrains": TERRAINS,
        "grid": {"terrain": rows},
        **fields,
    }


def fenced(**barrier):
    edges = [{"between": [[2, 0], [3, 0]], "barrier": "fence"}]
    return strip("....", barriers={"fence": barrier}, edges=edges)


def steps(hex):
    return max(abs(hex[0]), abs(hex[1]), abs(hex[0] + hex[1]))


class Sight(Case):
    @classmethod
    def setUpClass(cls):
        cls.daemon = cls.serve_for_class(
            woods=strip(".www."),
            strict_woods=strip(".www.", max_cover=0),
            fork=strip(".w", "h."),
            parapet=fenced(height=1),
            hedge=fenced(cover=3),
            plain=plain_map(5),
        )

    def ask(self, name, query, **parameters):
        parameters = {key.rstrip("_"): value for key, value in parameters.items()}
        reply = self.daemon.post(f"/v1/maps/{name}/{query}", parameters)
        self.assertEqual(reply.status, 200, reply.body)
        return reply.json

    def fire(self, name, to, **parameters):
        shot = self.ask(name, "line-of-fire", from_=[0, 0], to=to, **parameters)
        return shot["cover"] if shot["clear"] else (*shot["blocked_by"].values(), shot["cover"])

    def test_cover_adds_up_between_the_ends(self):
        self.assertEqual(self.fire("woods", [3, 0], max_cover=2), 2)
        self.assertEqual(self.fire("woods", [4, 0], max_cover=2), ([3, 0], "cover", None))
        self.assertEqual(self.fire("woods", [4, 0]), 3)
        self.assertEqual(self.fire("woods", [4, 0], eye=3, target=3), 0)

    def test_the_map_gives_the_default_limit(self):
        self.assertEqual(self.fire("strict_woods", [4, 0]), ([1, 0], "cover", None))
        self.assertEqual(self.fire("strict_woods", [4, 0], max_cover=3), 3)
        self.assertEqual(self.daemon.get("/v1/maps/strict_woods").json["max_cover"], 0)
        seen = self.ask("strict_woods", "view", from_=[0, 0], radius=9)["hexes"]
        self.assertEqual(seen, [[0, 0], [1, 0]])

    def test_cover_is_the_better_side_s_unless_strict(self):
        self.assertEqual(self.fire("fork", [1, 1]), 1)
        self.assertEqual(self.fire("fork", [1, 1], strict=True), 5)
        self.assertEqual(self.fire("fork", [1, 1], strict=True, eye=99, target=99), 5)

    def test_barriers_have_heights_and_cover(self):
        blocked = ([3, 0], "barrier", [[2, 0], [3, 0]], None)
        self.assertEqual(self.fire("parapet", [3, 0], eye=2, target=0), blocked)
        self.assertEqual(self.fire("parapet", [3, 0], eye=6, target=0), blocked)
        self.assertEqual(self.fire("parapet", [3, 0], eye=7, target=0), 0)
        self.assertEqual(self.fire("hedge", [3, 0], eye=99), 3)
        self.assertEqual(self.fire("hedge", [3, 0], max_cover=2), ([3, 0], "cover", None))

    def test_the_arc_comes_before_any_obstacle(self):
        self.assertEqual(self.fire("strict_woods", [4, 0], facing=3), ([4, 0], "arc", None))
        self.assertEqual(self.fire("woods", [4, 0], facing=0.5), 3)

    def test_a_trace_lists_both_whole_sides(self):
        shot = self.ask("fork", "line-of-fire", from_=[0, 0], to=[1, 1], trace=True, max_cover=0)
        left, right = shot["sides"]
        self.assertEqual(left["hexes"], [[0, 0], [1, 0], [1, 1]])
        self.assertEqual(right["terrains"], ["grass", "haze", "grass"])
        shot = self.ask("hedge", "line-of-fire", from_=[1, 0], to=[3, 0], trace=True)
        self.assertEqual(shot["sides"][0]["barriers"], [None, None, "fence"])
        self.assertEqual(shot["sides"][0]["elevations"], [0, 0, 0])

    def test_every_cone_has_the_hexes_within_its_angle(self):
        disk = self.ask("plain", "area", center=[0, 0], radius=5)["hexes"]

        def angle_off(hex, facing):
            degrees = math.degrees(math.atan2(-hex[1] * 3**0.5 / 2, hex[0] + hex[1] / 2))
            return abs((degrees - 60 * facing + 180) % 360 - 180) if any(hex) else 0

        for facing in (halves / 2 for halves in range(12)):
            for arc in range(60, 361, 60):
                cone = {"facing": facing, "arc": arc}
                inside = [hex for hex in disk if angle_off(hex, facing) < arc / 2 + 1e-6]
                area = self.ask("plain", "area", center=[0, 0], radius=5, order="spiral", **cone)
                self.assertCountEqual(area["hexes"], inside, cone)
                self.assertEqual(area["hexes"], sorted(area["hexes"], key=steps))
                huge = self.ask("plain", "area", center=[0, 0], radius=999, order="spiral", **cone)
                self.assertEqual(huge, area)
                view = self.ask("plain", "view", from_=[0, 0], radius=5, **cone)
                self.assertCountEqual(view["hexes"], inside, cone)

    def test_each_viewer_may_differ(self):
        team = {"from_": [[0, 0], [-3, 1]], "radius": [1, 3], "eye": [1, 2], "facing": [0.5, 4]}
        alone = [self.ask("plain", "view", **{k: v[i] for k, v in team.items()}) for i in (0, 1)]
        together = self.ask("plain", "view", **team)
        self.assertCountEqual(together["hexes"], alone[0]["hexes"] + alone[1]["hexes"])
        text = "from=0,0&from=-3,1&radius=1&radius=3&eye=1&eye=2&facing=0.5&facing=4"
        self.assertEqual(self.daemon.get(f"/v1/maps/plain/view?{text}").json, together)

    def test_bad_values_name_their_field(self):
        for field, value in [
            ("radius", [1]),
            ("radius", [1, -1]),
            ("eye", [1, 0]),
            ("facing", 0.25),
            ("facing", [0, 6]),
            ("max_cover", -1),
        ]:
            asked = {"from": [[0, 0], [1, 0]], "radius": 2, "target": 0, field: value}
            reply = self.daemon.post("/v1/maps/plain/view", asked)
            self.assertProblem(reply, 400, "bad_value", field)
