"""Godot, Wesnoth, MegaMek and HexJSON files through the hexmap tool and the daemon's folders."""

import base64
import json
import struct
import subprocess

import test_tiled
from support import HEXMAP, PATIENCE, ROOT

SEEDS = ROOT / "tests/fuzz/seeds/editors"
SCENE, UNIT = (SEEDS / "godot.tscn").read_text().split("\f")
BOARD = (SEEDS / "megamek.board").read_text()
WESNOTH = (SEEDS / "wesnoth.map").read_text()


def center_in_tiles(x, y, layout, flat):
    along, across = (y, x) if flat else (x, y)
    stacked = [(along + across % 2 / 2, across), (along + (across + 1) % 2 / 2, across)]
    if flat:
        slanted = [(y / 2, 2 * x + y), (y + x / 2, x), ((y - x) / 2, x + y), ((x + y) / 2, x - y)]
    else:
        slanted = [(x + y / 2, y), (x / 2, 2 * y + x), ((x + y) / 2, y - x), ((x - y) / 2, x + y)]
    along, across = (stacked + slanted)[layout]
    return (across * 0.75, along) if flat else (along, across * 0.75)


class Editors(test_tiled.TiledCase):
    def test_godot_keeps_its_numbers_and_pixels_in_every_layout(self):
        cells = [(0, 0), (-3, 2), (4, -1), (5, 5)]
        data = bytes(2) + b"".join(struct.pack("<hh4H", *cell, 4, 0, 0, 0) for cell in cells)
        node = '[node name="A" type="TileMapLayer"]\ntile_set = SubResource("s")\n'
        node += f'tile_map_data = PackedByteArray("{base64.b64encode(data).decode()}")\n'
        for layout, flat in ((layout, flat) for layout in range(6) for flat in (0, 1)):
            shape = f"tile_layout = {layout}\ntile_offset_axis = {flat}\n"
            text = SCENE.split("[node")[0] + shape + "tile_size = Vector2i(40, 24)\n" + node
            path = self.write("a.tscn", text)
            again = self.write("a.json", self.tool("export", path))
            for file in (path, again):
                reply = json.loads(
                    self.tool("query", file, "centers", f"hexes={json.dumps(cells)}")
                )
                found = next(value for value in reply.values() if isinstance(value, list))
                centers = [center_in_tiles(*cell, layout, flat) for cell in cells]
                wanted = [[(x + 0.5) * 40, (y + 0.5) * 24] for x, y in centers]
                self.assertEqual([point[:2] for point in found], wanted)
            self.tool("query", path, "path", "from=-3,2", "to=-3,2")

    def test_godot_gives_costs_and_markers(self):
        self.write("unit.tscn", UNIT)
        document = self.load(SCENE, "a.tscn")
        costs = {name: terrain["cost"] for name, terrain in document["terrains"].items()}
        self.assertEqual(costs, {"land:0,0": 3, "land:1,0": None})
        self.assertEqual(
            document["markers"], {"Scout": {"hex": [1, 0], "properties": {"side": "red"}}}
        )

    def test_wesnoth_drops_the_border(self):
        document = self.load("\ufeff" + WESNOTH.replace("\n", "\r\n"), "a.map")
        self.assertEqual(
            (document["coords"], set(document["terrains"])), ("even-q", {"Kh", "Gs^Fp", "Gg"})
        )
        self.assertEqual(
            test_tiled.hexes_of(document["markers"]), {"1": [1, 1], "2": [2, 2], "home": [2, 2]}
        )

    def test_megamek_has_roads_and_finds_the_missing_hex(self):
        document = self.load(BOARD.replace("\n", "\r\n"), "a.board")
        self.assertIn("first [2, 2]", self.remarks)
        self.assertEqual(test_tiled.hexes_of(document["roads"]), {"road": [[1, 1], [1, 2], [1, 3]]})
        self.assertIn("woods:1;fluff:3", document["terrains"])
        self.assertIn("-1", json.dumps(document["grid"]["elevation"]))

    def test_hexjson_turns_its_rows_over(self):
        document = self.load((SEEDS / "cartogram.hexjson").read_text(), "a.json")
        self.assertEqual(document["coords"], "even-q")
        self.assertEqual(
            test_tiled.hexes_of(document["markers"]), {"A": [1, -2], "B": [1, -2], "C": [-1, 0]}
        )

    def test_faults_are_named(self):
        self.refuse(WESNOTH.replace("Gs^Fp, ", ""), "line 4", name="a.map")
        self.refuse(BOARD.replace("woods:1", "woods"), "line 3", name="a.board")
        self.refuse(SCENE.replace("tile_shape = 3", ""), "square", name="a.tscn")
        self.refuse(UNIT, "script", name="a.tscn")
        self.refuse(WESNOTH, ".tscn", ".board", ".hexjson", name="a.txt")

    def test_wrappers_load_and_folders_pass_over_other_files(self):
        others = {
            "unit.tscn": UNIT,
            "app.js.map": "{}",
            "link.map": "Memory",
            "x.board": "",
            "y.hexjson": "?",
        }
        for name, text in {**others, "a.tscn": SCENE, "b.map": WESNOTH, "c.board": BOARD}.items():
            self.write(name, text)
        for name in ("a.tscn", "b.map", "c.board"):
            wrapper = self.write("z.json", self.tool("rules", self.folder / name))
            wrapped = json.loads(self.tool("export", wrapper))
            bare = json.loads(self.tool("export", self.folder / name))
            self.assertEqual(wrapped["grid"], bare["grid"])
        self.write("z.map", WESNOTH)
        command = [f"{HEXMAP}d", "--check", self.folder]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("b.map", result.stderr + result.stdout)
