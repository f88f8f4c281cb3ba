"""Files that could load and mean something else: each is read rightly, or refused by name."""

import json
import unittest

from support import run_daemon
from test_tiled import PLAIN, TiledCase, element, layer, names, properties, tileset, tmj, tmx

COMPOSED, DECOMPOSED = "For\u00eat", "Fore\u0302t"


def costs(document):
    return {name: terrain.get("cost", 1) for name, terrain in document["terrains"].items()}


def project(**classes):
    def members(values):
        return [
            {"name": name, **(value if isinstance(value, dict) else {"value": value})}
            for name, value in values.items()
        ]

    types = [{"type": "class", "name": name, "members": members(v)} for name, v in classes.items()]
    return json.dumps({"propertyTypes": types})


def wrapper(terrains=None, **options):
    imported = {"file": "level.tmx", **options}
    return json.dumps({"format": "hexmap/1", "import": imported, "terrains": terrains or {}})


class Ground(TiledCase):
    def test_the_likeliest_of_the_full_layers_is_taken_and_named(self):
        for lower, upper, taken in (
            (("TERRAIN", [1] * 9 + [0]), ("units", [2, 3] * 5), "TERRAIN"),
            (("terrain", [1] * 8 + [0, 0]), ("units", [2, 3] * 5), "units"),
            (("a", [1, 2] * 5), ("b", [3] * 10), "a"),
            (("a", [1, 2] * 5), ("b", [3, 4] * 5), "b"),
        ):
            with self.subTest(lower=lower, upper=upper):
                layers = [layer(row, name=name) for name, row in (lower, upper)]
                tiles = dict([lower, upper])[taken]
                expected = [f"t:{(gid or other) - 1}" for gid, other in zip(tiles, upper[1])]
                self.assertEqual(names(self.load(tmx(PLAIN, *layers))), [expected])
                self.assertRegex(self.remarks, f'took terrains from.*"{taken}"')

    def test_a_named_layer_alone_gives_hexes_but_rules_see_all(self):
        layers = layer([1, 1, 0], name="floor"), layer([2, 3, 3], name="props")
        self.write("level.tmx", tmx(tileset("grass", "flower", "rock"), *layers))
        rules = [{"when": {"kind": "rock"}, "terrain": "rock"}]
        loaded = self.load(wrapper(layer="floor", rules=rules), "level.json")
        self.assertEqual(names(loaded), [["grass", "rock"]])
        self.refuse(wrapper(layer="flor"), "import.layer", '"floor"?', name="level.json")

    def test_a_tile_that_opens_an_impassable_one_is_named(self):
        tiles = tileset({"impassable": True}, "lily", {"type": "bridge", "cost": 1}, "sea", "gull")
        self.load(tmx(tiles, layer([1, 1, 4]), layer([2, 3, 5])))
        self.assertIn('lie under "lily", which', self.remarks)
        self.load(wrapper({"lily": {"cost": None}, "sea": {"cost": None}}), "level.json")
        self.assertIn('lie under "gull", which', self.remarks)


class Costs(TiledCase):
    def test_other_spellings(self):
        tiles = {"moveCost": 4}, {"Movement_Cost": "5"}, {"walkable": False}, {"PASSABLE": True}
        loaded = self.load(tmx(tileset(*tiles, {"move_cost": 9, "cost": 2}), layer(range(1, 6))))
        self.assertEqual(list(costs(loaded).values()), [4, 5, None, 1, 2])
        self.refuse(tmx(tileset({"moveCost": 1.5}), layer([1])), "moveCost 1.5")

    def test_classes_get_their_members_from_the_project(self):
        own = element("tile", properties(Cost=7), id=2, type="Wood")
        tiles = tileset("Water", "Wood").replace("</tileset>", own + "</tileset>")
        spawn = element("objectgroup", element("object", name="s", type="Spawn", x=16, y=16))
        text = tmx(tiles, layer([1, 2, 3]), spawn)
        self.load(text, "game/maps/level.tmx")
        self.assertIn('no cost is given for the class "Water", "Wood"', self.remarks)

        stats = {"propertyType": "Stats", "value": {"hp": 2}}
        classes = project(
            Water={"impassable": True},
            Wood={"cost": 3},
            Spawn={"stats": stats},
            Stats={"hp": 1, "mp": 5, "again": stats},
        )
        self.write("game/a.tiled-project", classes)
        loaded = self.load(text, "game/maps/level.tmx")
        self.assertEqual(costs(loaded), {"Water": None, "Wood": 3, "Wood#2": 7})
        self.assertNotIn("no cost", self.remarks)
        filled = {"hp": 2, "mp": 5, "again": {"hp": 2}}
        self.assertEqual(loaded["markers"]["s"]["properties"], {"stats": filled})

        for other, words in (project(Water={"cost": 2}), "two .tiled-project"), ("{", "b.tiled"):
            self.write("game/b.tiled-project", other)
            self.refuse(text, words, name="game/maps/level.tmx")

    def test_classes_nest_only_so_deep(self):
        chain = {f"c{n}": {"m": {"propertyType": f"c{n + 1}", "value": {}}} for n in range(200)}
        self.write("a.tiled-project", project(**chain))
        self.refuse(tmx(tileset("c0"), layer([1])), "nest more than 100")

    def test_a_lost_tileset_needs_a_wrapper(self):
        text = tmx('<tileset firstgid="1" source="land.tsx"/>', layer([1, 2]), layer([3, 0]))
        self.refuse(text, "land.tsx", "hexmap rules")
        self.write("land.tsx", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n")
        self.refuse(text, "git lfs pull", "hexmap rules")
        self.refuse(wrapper({"land:0": {}, "land:1": {}}), '"land:2"', name="level.json")
        starter = json.loads(self.tool("rules", self.folder / "level.tmx"))
        self.assertEqual(names(self.load(json.dumps(starter), "a.json")), [["land:0", "land:1"]])
        starter["terrains"]["land:2"]["cost"] = None
        self.assertEqual(names(self.load(json.dumps(starter), "a.json")), [["land:2", "land:1"]])

    def test_rules_match_images(self):
        tiles = "".join(f'<tile id="{n}"><image source="art/{n}.png"/></tile>' for n in (0, 1))
        path = self.write("level.tmx", tmx(element("tileset", tiles, firstgid=1), layer([1, 2])))
        self.assertIn(b"art/1.png", self.tool("rules", path))
        for pattern in "1.png", "art/1*":
            rules = [{"when": {"image": pattern}, "terrain": "sea"}]
            loaded = self.load(wrapper({"sea": {}}, rules=rules), "level.json")
            self.assertEqual(names(loaded), [["tileset:0", "sea"]])

    def test_an_accent_may_be_composed_or_not(self):
        for saved, typed in (COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED):
            self.write("level.tmx", tmx(tileset(saved, {saved: saved}), layer([1, 2], name=saved)))
            rules = [{"when": {typed: typed, "layer": typed}, "terrain": saved}]
            loaded = self.load(wrapper({typed: {"cost": 3}}, layer=typed, rules=rules), "a.json")
            self.assertEqual(costs(loaded), {typed: 3})


class Objects(TiledCase):
    def test_tile_objects_take_their_tilesets_offset_and_class(self):
        body = '<tileoffset x="32" y="0"/>' + element("tile", properties(hp=3), id=0, type="Orc")
        self.write("art/units.tsx", element("tileset", body, tilewidth=32, tileheight=32))
        source = '<tileset firstgid="1" source="units.tsx"/>'
        self.write("art/orc.tx", element("template", source + '<object name="a" gid="1"/>'))
        objects = element("object", template="art/orc.tx", x=0, y=32)
        objects += element("object", name="b", gid=9, x=16, y=48, width=64, height=64)
        self.write("art/elf.tx", element("template", source + '<object name="c" gid="1"/>'))
        objects += element("object", template="art/elf.tx", x=32, y=32)
        units = '<tileset firstgid="9" source="art/units.tsx"/>'
        text = tmx(PLAIN, units, layer([1] * 5), element("objectgroup", objects))
        orc = {"description": "Orc", "properties": {"hp": 3}}
        markers = {"a": {"hex": [1, 0], **orc}, "b": {"hex": [3, 0], **orc}}
        markers["c"] = {"hex": [2, 0], **orc}
        self.assertEqual(self.load(text)["markers"], markers)

    def test_lists(self):
        items = '<item type="int" value="3"/> <item type="list"><item value="a"/></item>'
        items += element("item", properties(x=True), type="class")
        body = element("properties", element("property", items, name="l", type="list"))
        xml = tmx(element("tileset", element("tile", body, id=0), firstgid=1), layer([1]))
        typed = [{"value": 3}, {"value": [{"value": "a"}]}, {"value": {"x": True}}]
        tile = {"id": 0, "properties": [{"name": "l", "type": "list", "value": typed}]}
        ground = {"type": "tilelayer", "width": 1, "height": 1, "data": [1]}
        for text in xml, tmj([ground], [{"firstgid": 1, "tiles": [tile]}]):
            terrain = self.load(text)["terrains"]["tileset:0"]
            self.assertEqual(terrain["properties"], {"l": [3, ["a"], {"x": True}]})


class Documents(TiledCase):
    def grid(self, rows):
        terrains = {"grass": {"symbol": "g"}}
        members = {"coords": "odd-r", "terrains": terrains, "grid": {"terrain": rows}}
        return json.dumps({"format": "hexmap/1", **members})

    def test_rows_typed_as_a_diagram_are_refused(self):
        for rows in ["g g g", " g g g"], [" g g", "g g g ", " g g"], ["g g g g", " g   g g"]:
            self.refuse(self.grid(rows), "grid.terrain", "diagram", name="a.json")

    def test_holes_that_are_meant_load_and_so_do_their_exports(self):
        listed = [["grass", None, "grass", None, "grass"], " g g g"]
        for rows in ["g g g"], ["g g g", "", "g g g"], ["g   g", "  g"], ["g g", "ggg"], listed:
            exported = self.load(self.grid(rows), "a.json")
            self.assertEqual(self.load(json.dumps(exported), "b.json"), exported)

    def test_a_check_fails_on_what_is_empty(self):
        for words in "holds no maps", "has no hexes":
            result = run_daemon("--check", self.folder)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)
            self.write("a.json", self.grid([]))


if __name__ == "__main__":
    unittest.main()
