"""Tiled maps through the hexmap tool: files written here, and other people's samples."""

import base64
import gzip
import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

from support import HEXMAP, PATIENCE, ROOT, SAMPLE_MAPS

PLAIN = '<tileset firstgid="1" name="t"/>'


def zstd_frame(data):
    """One uncompressed block, which is all that a small fixture needs."""
    block = struct.pack("<I", len(data) << 3 | 1)[:3]
    return b"\x28\xb5\x2f\xfd\x20" + bytes([len(data)]) + block + data


PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd_frame}


def packed(gids, compression, cut=None):
    data = PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))
    return base64.b64encode(data[:cut]).decode()


def element(tag, body="", **attributes):
    pairs = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{tag}{pairs}>{body}</{tag}>\n"


def tmx(*children, **attributes):
    usual = dict(orientation="hexagonal", tilewidth=32, tileheight=32, hexsidelength=16)
    return element("map", "\n" + "".join(children), **{**usual, **attributes})


def tmj(layers, tilesets, **members):
    usual = dict(orientation="hexagonal", tilewidth=32, tileheight=32, hexsidelength=16)
    return json.dumps({**usual, "layers": layers, "tilesets": tilesets, **members})


def raw_layer(text, width, height, **encoding):
    data = element("data", text, **encoding)
    return element("layer", data, name="Ground", width=width, height=height)


def layer(*rows, name="Ground", **attributes):
    text = ",\n".join(",".join(map(str, row)) for row in rows)
    size = dict(width=len(rows[0]), height=len(rows))
    data = element("data", text, encoding="csv")
    return element("layer", data, name=name, **size, **attributes)


def properties(**values):
    def one(name, value):
        if isinstance(value, dict):
            return element("property", properties(**value), name=name, type="class")
        kind = {bool: "bool", int: "int", float: "float", str: "string"}[type(value)]
        text = value if kind == "string" else json.dumps(value)
        return element("property", name=name, type=kind, value=text)

    return element("properties", "".join(one(*pair) for pair in values.items()))


def tileset(*tiles, **attributes):
    """Each tile is a kind, or a dict of properties."""
    body = "".join(
        element("tile", id=id, type=tile)
        if isinstance(tile, str)
        else element("tile", properties(**tile), id=id)
        for id, tile in enumerate(tiles)
    )
    return element("tileset", body, **{"firstgid": 1, "name": "t", **attributes})


def names(document):
    return document["grid"]["terrain"]


def hexes_of(things):
    return {name: thing.get("hex", thing.get("hexes")) for name, thing in things.items()}


class TiledCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def tool(self, *arguments, status=0, data=b""):
        command = [HEXMAP, *map(str, arguments)]
        result = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE)
        self.remarks = result.stderr.decode()
        self.assertEqual(result.returncode, status, self.remarks)
        self.assertNotIn("Sanitizer", self.remarks)
        return result.stdout

    def load(self, text, name="level.tmx"):
        return json.loads(self.tool("export", self.write(name, text)))

    def refuse(self, text, *words, name="level.tmx"):
        self.tool("export", self.write(name, text), status=1)
        for word in (name, *words):
            self.assertIn(word, self.remarks)


class Layers(TiledCase):
    def test_every_encoding_gives_the_same_map(self):
        gids = [1, 0x80000002, 0, 0xF0000003, 0x10000001, 2]
        size = dict(type="tilelayer", width=3, height=2)
        tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids)
        sets = [{"firstgid": 1, "name": "t"}]
        texts = [
            tmx(PLAIN, layer(gids[:3], gids[3:])),
            tmx(PLAIN, raw_layer(tiles, 3, 2)),
            tmj([{**size, "data": gids}], sets, version=1.1),
        ]
        for compression in PACKERS:
            how = dict(encoding="base64", compression=compression)
            data = packed(gids, compression)
            texts.append(tmx(PLAIN, raw_layer(f"\r\n  {data}\r\n ", 3, 2, **how)))
            texts.append(tmj([{**size, **how, "data": data}], sets))
        for text in texts:
            with self.subTest(text):
                loaded = json.loads(self.tool("export", "-", data=text.encode()))
                self.assertEqual(names(loaded), [["t:0", "t:1"], ["t:2", "t:0", "t:1"]])

    def test_files_as_editors_save_them(self):
        text = tmx(tileset("forêt"), layer([1], [1]))
        declare = '<?xml version="1.0" encoding="%s"?>\n<!DOCTYPE map SYSTEM "map.dtd">'
        for data in (
            text.replace("\n", "\r\n").encode("utf-8-sig"),
            (declare % "UTF-16" + text).encode("utf-16"),
            (declare % "ISO-8859-1" + text).encode("latin-1"),
        ):
            self.assertEqual(names(self.load(data)), [["forêt"], ["forêt"]])

    def test_infinite_maps_keep_their_numbers(self):
        chunks = element("chunk", "0,1,2,0", x=-2, y=-3, width=2, height=2)
        chunks += element("chunk", "3", x=0, y=-1, width=1, height=1)
        layers = [raw_layer(data, 99, 99, encoding="csv") for data in (chunks, "\n")]
        loaded = self.load(tmx(PLAIN, *layers, infinite=1))
        self.assertEqual(loaded["grid"]["corner"], [-2, -3])
        self.assertEqual(names(loaded), [[None, "t:0"], ["t:1"], [None, None, "t:2"]])

    def test_which_tile_gives_the_terrain(self):
        tiles = tileset("", "", "wood", {"Cost": 3}, {"type": "hill", "elevation": 2})
        hidden = layer([0, 0, 0, 4, 3, 0], visible=0)
        loaded = self.load(
            tmx(
                tiles,
                layer([2, 0, 0, 0, 0, 0]),
                layer([1, 1, 3, 3, 5, 0]),
                element("group", element("group", hidden)),
                layer([0, 2, 2, 0, 0, 2]),
            )
        )
        self.assertEqual(names(loaded), [["t:0", "t:0", "wood", "t:3", "wood", "t:1"]])
        self.assertEqual(loaded["grid"]["elevation"], [[0, 0, 0, 0, 2, 0]])
        self.assertIn("6 hexes from 4 tile layers, 4 terrains", self.remarks)
        self.assertNotIn("no costs", self.remarks)

    def test_cover_and_its_height_carry_through(self):
        tiles = tileset(
            "grass",
            {"type": "wood", "cover": 2, "height": 3},
            {"type": "wood", "Cover": "1", "height": 3},
            {"type": "wood", "cover": 0, "height": 3},
        )
        level = tmx(tiles, layer([1, 2, 3, 1, 4]))
        loaded = self.load(level)
        terrains = [loaded["terrains"][name] for name in names(loaded)[0]]
        self.assertEqual(
            [(terrain.get("cover"), terrain.get("height")) for terrain in terrains],
            [(None, None), (2, 3), (1, 3), (None, None), (None, 3)],
        )
        shot = self.tool(
            "query", self.write("level.tmx", level), "line-of-fire", "from=0,0", "to=3,0"
        )
        self.assertEqual(json.loads(shot)["cover"], 3)

    def test_too_much_cover_is_refused(self):
        self.refuse(tmx(tileset({"type": "wood", "cover": 1001}), layer([1])), "cover", "0 to 1000")

    def test_properties_mean_what_they_say(self):
        tiles = tileset(
            {"Terrain": "wood", "type": "no", "COST": "2", "height": 3.0},
            {"terrain": "wood", "cost": 5},
            {"terrain": "wood", "cost": 5, "elevation": -1},
            {"type": "rock", "cost": 0, "impassable": True, "opaque": "Yes"},
        )
        loaded = self.load(tmx(tiles, layer([4, 3, 2, 1])))
        self.assertEqual(names(loaded), [["rock", "wood#1", "wood#1", "wood"]])
        found = {
            name: (terrain["cost"], terrain.get("height"), terrain.get("opaque"))
            for name, terrain in loaded["terrains"].items()
        }
        self.assertEqual(
            found,
            {"wood": (2, 3, None), "wood#1": (5, None, None), "rock": (None, None, True)},
        )

    def test_external_tilesets_of_every_age(self):
        cost = [{"name": "cost", "type": "int", "value": 4}]
        new = {"tiles": [{"id": 70, "class": "b", "properties": cost}]}
        old = {"name": "c", "tileproperties": {"0": {"cost": "6"}}}
        self.write("art work/a.tsx", tileset("a"))
        self.write("art work/b.tsj", json.dumps(new))
        self.write("art work/c.json", json.dumps(old))
        sets = [
            {"firstgid": first, "source": f"../art work/{name}"}
            for first, name in ((200, "c.json"), (1, "a.tsx"), (10, "b.tsj"))
        ]
        row = {"type": "tilelayer", "width": 3, "height": 1, "data": [1, 80, 200]}
        as_xml = tmx(*(element("tileset", **s) for s in sets), layer(row["data"]))
        for name, text in (("maps/m.tmx", as_xml), ("maps/m.tmj", tmj([row], sets))):
            terrains = self.load(text, name)["terrains"]
            costs = {name: terrain["cost"] for name, terrain in terrains.items()}
            self.assertEqual(costs, {"a": 1, "b": 4, "c:0": 6})


class Geometry(TiledCase):
    def test_centres_are_in_tileds_pixels(self):
        # 31 x 27 tiles with sides of 8 make hexes of 30 x 26 either way.
        expected = {
            ("y", "odd"): ("odd-r", [[15, 13], [45, 13], [30, 30], [60, 30]]),
            ("y", "even"): ("even-r", [[30, 13], [60, 13], [15, 30], [45, 30]]),
            ("x", "odd"): ("odd-q", [[15, 13], [34, 26], [15, 39], [34, 52]]),
            ("x", "even"): ("even-q", [[15, 26], [34, 13], [15, 52], [34, 39]]),
        }
        size = dict(tilewidth=31, tileheight=27, hexsidelength=8)
        hexes = [f"hexes={x},{y}" for y in (0, 1) for x in (0, 1)]
        for (axis, index), (coords, points) in expected.items():
            stagger = dict(staggeraxis=axis, staggerindex=index)
            text = tmx(PLAIN, layer([1, 1], [1, 1]), **size, **stagger)
            reply = self.tool("query", self.write("m.tmx", text), "centers", *hexes)
            self.assertEqual(json.loads(reply)["points"], points)
            self.assertIn(f"Tiled map in {coords}:", self.remarks)

    def load_objects(self, *objects, **attributes):
        """Row 0 is centred on y = 16 from x = 16, and row 1 on y = 40 from x = 32."""
        centred = tileset({"team": 1}, firstgid=9, objectalignment="center")
        ground = layer([1] * 4, [1] * 4, [1, 0, 1, 1])
        group = element("objectgroup", "".join(objects), **attributes)
        return self.load(tmx(PLAIN, centred, ground, group))

    def test_markers_stand_at_the_middle_of_their_objects(self):
        self.write("m.tx", element("template", element("object", name="made", width=64)))
        size = dict(width=64, height=48)
        shape = element("polygon", points="0,0 64,0 64,48")
        loaded = self.load_objects(
            element("object", properties(a={"b": True}), id=1, name="p", x=48, y=16),
            element("object", id=2, name="p", x=0, y=16, **size),
            element("object", id=3, name="tile", gid=0x80000001, x=32, y=64, **size),
            element("object", id=4, name="centred", gid=9, x=96, y=40, **size),
            element("object", id=5, name="turned", x=104, y=32, rotation=90, **size),
            element("object", shape, id=6, name="shape", x=96, y=16),
            element("object", id=7, template="m.tx", x=48, y=16),
            element("object", id=8, template="gone.tx", x=16, y=16),
            element("object", id=9, name="lost", x=48, y=64),
        )
        self.assertEqual(
            hexes_of(loaded["markers"]),
            {
                "p": [1, 0],
                "p#2": [0, 1],
                "tile": [1, 1],
                "centred": [2, 1],
                "turned": [2, 2],
                "shape": [3, 1],
                "made": [2, 0],
            },
        )
        self.assertEqual(loaded["markers"]["p"]["properties"], {"a": {"b": True}})
        self.assertEqual(loaded["markers"]["centred"]["properties"], {"team": 1})
        self.assertIn('object 9, "lost", is off the map', self.remarks)
        self.assertIn('without the template "gone.tx"', self.remarks)

    def test_polylines_become_roads(self):
        line = element("polyline", points="0,0 1,1 64,0 80,24")
        over_hole = element("polyline", points="0,48 64,48")
        loaded = self.load_objects(
            element("object", properties(cost=2, bridge=True) + line, id=1, type="Road"),
            element("object", over_hole, id=2, name="gap", **{"class": "road"}),
            offsetx=16,
            offsety=16,
        )
        self.assertEqual(hexes_of(loaded["roads"]), {"road": [[0, 0], [1, 0], [2, 0], [2, 1]]})
        self.assertEqual(loaded["roads"]["road"]["cost"], 2)
        self.assertIs(loaded["roads"]["road"]["bridge"], True)
        self.assertIn('"gap", runs off the map', self.remarks)


class Wrappers(TiledCase):
    def setUp(self):
        super().setUp()
        tiles = tileset(
            {"type": "ForestDark"},
            {"type": "Water", "opaque": True, "cost": 7},
            {"Biome": {"move_cost": 3}},
            "sign",
        )
        walls = layer([0, 0, 0, 4, 0], name="Walls")
        self.level = self.write("art/level.tmx", tmx(tiles, walls, layer([1, 2, 3, 1, 4])))

    def wrap(self, rules, file="art/level.tmx", **members):
        imported = {"file": file, "rules": rules}
        return json.dumps({"format": "hexmap/1", "import": imported, **members})

    def test_the_first_rule_to_match_any_tile_wins(self):
        rules = [
            {"when": {"layer": "Walls", "kind": "s?gn"}, "terrain": "rock"},
            {"when": {"type": "Forest*"}, "terrain": "Water", "elevation": 1},
            {"when": {"Biome.move_cost": [2, 3]}, "elevation": -2},
            {"when": {"tileset": "t", "id": 3, "name": "sign"}, "terrain": None},
            {"when": {"layer": "walls"}, "terrain": "rock"},
        ]
        terrains = {"rock": {"cost": None}, "Water": {"cost": None}, "Watr": {}}
        wrapper = self.wrap(
            rules, terrains=terrains, layout={"level": 2}, markers={"m": {"hex": [1, 0]}}
        )
        loaded = self.load(wrapper, "level.json")
        self.assertEqual(names(loaded), [["Water", "Water", "t:2", "rock"]])
        self.assertEqual(loaded["grid"]["elevation"], [[1, 0, -2, 0]])
        water = loaded["terrains"]["Water"]
        self.assertEqual((water["cost"], water["opaque"]), (None, True))
        layout = loaded["layout"]
        self.assertEqual((layout["level"], layout["origin"]), (2, [16, 16]))
        self.assertEqual(hexes_of(loaded["markers"]), {"m": [1, 0]})
        self.assertEqual(self.remarks.count("matches nothing"), 1)
        self.assertIn("import.rules[4] matches nothing", self.remarks)
        self.assertIn('"Watr"; did you mean "Water"?', self.remarks)

    def test_the_starter_changes_nothing_wherever_it_is_saved(self):
        bare = self.tool("export", self.level)
        for name, file in (
            ("art/a.json", "level.tmx"),
            ("b.json", "art/level.tmx"),
            ("artful/deep/c.json", "../../art/level.tmx"),
        ):
            starter = self.write(name, "")
            self.tool("rules", self.level, "-o", starter)
            document = json.loads(starter.read_text())
            self.assertEqual(document["import"]["file"], file)
            self.assertEqual(document["terrains"], json.loads(bare)["terrains"])
            self.assertEqual(self.tool("export", starter), bare)

    def test_a_wrapper_can_replace_a_cost_that_does_not_fit(self):
        text = tmx(tileset({"type": "mud", "cost": 1.5}), layer([1]))
        self.refuse(text, "tile 0", "cost 1.5", '"mud"')
        wrapper = self.wrap([], "level.tmx", terrains={"mud": {"cost": 3}})
        self.assertEqual(self.load(wrapper, "w.json")["terrains"]["mud"]["cost"], 3)

    def test_bad_wrappers(self):
        os.mkfifo(self.folder / "pipe")
        for text, *words in (
            (
                self.wrap([{"when": {}, "terrain": "Watr"}], terrains={"Water": {}}),
                "rules[0].terrain",
                '"Water"?',
            ),
            (self.wrap([{"when": {"Biome": {}}}]), "import.rules[0].when.Biome", "dots"),
            (self.wrap([], "gone.tmx"), "import.file", "gone.tmx", "No such file"),
            (self.wrap([], "w.json"), "not an editor's map"),
            (self.wrap([], "pipe"), "not a regular file"),
        ):
            self.refuse(text, *words, name="w.json")


class Refusals(TiledCase):
    def test_a_map_with_no_costs_says_so(self):
        self.load(tmx(PLAIN, layer([1])))
        self.assertIn("gives no costs", self.remarks)

    def test_each_fault_is_named(self):
        os.mkfifo(self.folder / "pipe")
        entities = '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><map>&b;</map>'
        far = "".join(element("chunk", "1", x=n, y=n, width=1, height=1) for n in (0, 9999))
        for text, *words in (
            (tmx(orientation="isometric"), "isometric, not hexagonal"),
            (tileset(), "tileset, not a map"),
            ("", "empty"),
            ("<svg/>", "not Tiled's"),
            (entities, "entities"),
            (tmx(PLAIN, layer([1]))[:-20], "cut off"),
            (tmx("<group>" * 200), "nest"),
            (tmx(tilewidth="wide"), "line 1: tilewidth"),
            (tmx(hexsidelength=33), "hexsidelength", "0 to 32"),
            (tmx('<tileset firstgid="1" source="a b.tsx"/>', layer([1])), "a b.tsx"),
            (tmx('<tileset firstgid="1" source="pipe"/>', layer([1])), "not a regular file"),
            (tmx('<tileset firstgid="1" source="level.tmx"/>', layer([1])), "not a tileset"),
            (tmx(layer([7])), "number 7", "no tileset"),
            (tmx(PLAIN, raw_layer("1,1,1", 2, 2)), "line 2", '"Ground"', "cut off"),
            (tmx(PLAIN, raw_layer("1,1", 1, 1)), "too many"),
            (tmx(PLAIN, raw_layer("1,-1", 2, 1)), "tile numbers"),
            (tmx(PLAIN, raw_layer("1", 4097, 4096)), "too large"),
            (tmx(PLAIN, raw_layer(far, 1, 1), infinite=1), "too large"),
            (tmx(PLAIN, raw_layer("1", 4096, 4096) * 17), "layers together"),
            (tmx(PLAIN, raw_layer("AQ!A", 1, 1, encoding="base64")), "base64"),
            (tmx(PLAIN, raw_layer("", 1, 1, compression="lzma")), "lzma", "zstd"),
        ):
            with self.subTest(words):
                self.refuse(text, *words)

    def test_compressed_data_must_fit_its_layer(self):
        for compression in ("zlib", "gzip", "zstd"):
            how = dict(encoding="base64", compression=compression)
            for data, words in (
                (packed([1] * 60, compression), "inflates"),
                (packed([1], compression), "too few"),
                (packed([1, 1], compression, cut=-2), "cut off"),
            ):
                with self.subTest(compression, words=words):
                    self.refuse(tmx(PLAIN, raw_layer(data, 2, 1, **how)), words)


@unittest.skipUnless(SAMPLE_MAPS, "HEXMAP_SAMPLE_MAPS is not set")
class Samples(TiledCase):
    def test_every_sample_loads_and_its_export_is_a_fixed_point(self):
        patterns = ("tiled/**/*.tmx", "tiled/**/map.json", "documents/*.json")
        paths = [path for pattern in patterns for path in Path(SAMPLE_MAPS).glob(pattern)]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path):
                exported = self.tool("export", path)
                self.assertTrue(names(json.loads(exported)))
                self.assertEqual(self.tool("export", "-", data=exported), exported)


class Manual(TiledCase):
    def first_example(self, page):
        return (ROOT / "docs" / page).read_text().split("```json")[1].split("```")[0]

    def test_the_examples_load(self):
        loaded = self.load(self.first_example("map-format.md"), "isle.json")
        self.assertEqual(names(loaded), ["..^~~", ".^^~.", " ...."])
        tiles = tileset("Grass", {"Biome": {"move_cost": 2}}, name="props")
        self.write("level.tmx", tmx(tiles, layer([1, 2, 1, 42]), layer([1], name="Cliffs")))
        loaded = self.load(self.first_example("tiled.md"), "level.json")
        self.assertEqual(names(loaded), [["cliff", "rough", "Grass", "Water"]])


if __name__ == "__main__":
    unittest.main()
