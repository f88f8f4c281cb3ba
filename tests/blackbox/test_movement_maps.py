"""Profiles and roads in documents, patches and exports, and moves in the tool and its pictures."""

import json
from xml.etree import ElementTree

from support import plain_map
from test_movement import MAPS, WAGON, along
from test_tool import ToolTest
from test_tool_render import SVG, layer, points, texts

TOKEN = {"Authorization": "Bearer the-token-of-this-test"}
PROFILES = {
    "barge": {
        "descend": 2,
        "road_costs": {"canal": 1, "rail": None},
        "road_slopes": True,
        "transitions": [{"from": ["grass"], "to": ["sea", "forest"], "cost": None}],
        "rotate_cost": 0,
        "reverse_cost": 0,
        "footprint": [[-1, 1], [0, -3]],
    },
    "a-raft": {"extends": "barge", "costs": {}, "descend": 0, "roads": True, "footprint": []},
}


class Documents(ToolTest):
    def export(self, **fields):
        document = {**MAPS["railway"], **fields}
        return self.answer("export", "-", data=json.dumps(document).encode())

    def test_an_export_has_just_the_fields_that_were_given(self):
        profiles = {**PROFILES, "punt": {"extends": "barge", "climb": None, "reverse_cost": None}}
        exported = self.export(profiles=profiles, coords="odd-r")
        self.assertEqual(exported["profiles"], {**PROFILES, "punt": {"extends": "barge"}})
        self.assertEqual(exported["roads"]["line"]["kind"], "rail")
        self.assertEqual(self.export(**exported), exported)

    def test_defaults_are_left_out_unless_a_profile_extends_another(self):
        roads = {"lane": {"hexes": along(0), "kind": "road"}}
        exported = self.export(profiles={"a": {"descend": 0, "footprint": []}}, roads=roads)
        self.assertEqual(exported["profiles"], {"a": {}})
        self.assertNotIn("kind", exported["roads"]["lane"])

    def test_a_bad_base_is_named(self):
        for base, words in ("brage", 'did you mean "barge"'), ("a-raft", "itself extends"):
            document = {**MAPS["lane"], "profiles": {**PROFILES, "punt": {"extends": base}}}
            done = self.run_tool("export", "-", data=json.dumps(document).encode(), status=1)
            self.assertIn("profiles.punt.extends", done.stderr.decode())
            self.assertIn(words, done.stderr.decode())

    def test_patches_keep_profiles_whole(self):
        (self.here / "token").write_text("the-token-of-this-test\n")
        daemon = self.serve("--state", self.here / "state", "--token-file", self.here / "token")
        url = "/v1/maps/match"
        self.assertEqual(daemon.request("PUT", url, MAPS["railway"], TOKEN).status, 201)

        def patch(**parts):
            return daemon.request("PATCH", url, parts, TOKEN)

        def elf_pays():
            return daemon.post(
                f"{url}/path", {"from": [0, 0], "to": [1, 0], "profile": "elf"}, TOKEN
            ).json["cost"]

        self.assertEqual(elf_pays(), 5)
        self.assertEqual(patch(profiles={"walker": {"climb": 3, "roads": False}}).status, 200)
        self.assertEqual(elf_pays(), 9)
        self.assertEqual(patch(profiles=PROFILES, coords="odd-q").status, 200)
        stored = daemon.get(url, headers=TOKEN).json["profiles"]
        self.assertEqual({name: stored[name] for name in PROFILES}, PROFILES)
        for parts, code, words in (
            ({"profiles": {"walker": None}}, "bad_map", '"elf"'),
            ({"profiles": {"walker": {"extends": "barge"}}}, "bad_value", "itself extends"),
            ({"terrains": {"sea": None}}, "bad_map", '"barge"'),
        ):
            self.assertProblem(patch(**parts), 400, code, says=words)
        self.assertEqual(patch(profiles={"walker": None, "elf": None}).status, 200)


class Tool(ToolTest):
    UNIT = ["from=2,2", "facing=0", f"profile={json.dumps(WAGON)}", "per_turn=2"]

    def on_the_field(self, command, *arguments):
        return self.run_tool(command, "-", *arguments, data=json.dumps(MAPS["field"]).encode())

    def picture(self, *arguments):
        return ElementTree.fromstring(self.on_the_field("render", *arguments).stdout)

    def test_query_takes_the_whole_move(self):
        extra = 'extra={"hexes": [[3, 2]], "cost": 1}'
        done = self.on_the_field("query", "path", *self.UNIT, "to=4,2", "end_facing=1", extra)
        path = json.loads(done.stdout)
        self.assertEqual((path["costs"], path["turns"]), ([0, 2, 3, 4], [0, 0, 1, 1]))

    def test_a_path_is_drawn_with_its_facings_bodies_and_turns(self):
        picture = self.picture("path", *self.UNIT, "to=5,2", "end_facing=1")
        self.assertEqual(texts(layer(picture, "turns")), ["0", "1"])
        self.assertEqual(len(set(points(layer(picture, "facings")))), 5 * 3)
        self.assertEqual(len(picture.findall(f".//{SVG}path[@class='body']")), 2)

    def test_reach_shows_each_hex_at_its_least_cost(self):
        picture = self.picture("reach", *self.UNIT, "left=0", "budget=1")
        self.assertEqual(texts(layer(picture, "answer")), ["0", "1", "turn 1"])
        self.assertEqual(len(set(points(layer(picture, "facings")))), 4 * 3)


class Memory(ToolTest):
    def test_states_count_against_the_requests_memory(self):
        daemon = self.serve("--request-memory", "4M", self.folder(plain=plain_map(200)))
        unit = {"from": [0, 0], "facing": 0, "profile": {"rotate_cost": 1}, "to": []}
        refused = daemon.post("/v1/maps/plain/reach", {**unit, "budget": 1000})
        self.assertProblem(refused, 503, "overloaded", says="request-memory")
        # This one needs more than the first share that it is given.
        self.assertEqual(daemon.post("/v1/maps/plain/reach", {**unit, "budget": 25}).status, 200)
