"""Godot, Wesnoth, MegaMek and HexJSON files through the hexmap tool and the daemon's folders."""

import base64
import json
import re
import struct
import subprocess

import test_tiled
from support import HEXMAP, PATIENCE, ROOT

SEEDS = ROOT / "tests/fuzz/seeds/editors"
SCENE, UNIT = (SEEDS / "godot.tscn").read_text().split("\f")
BOARD = (SEEDS / "megamek.board").read_text()
WESNOTH = (SEEDS / "wesnoth.map").read_text()
TILED = (
    '<map orientation="hexagonal" tilewidth="8" tileheight="8"><tileset firstgid="1"/>'
    '<layer width="1" height="1"><data encoding="csv">1</data></layer></map>'
)


def center_in_tiles(x, y, layout, flat):
    along, across = (y, x) if flat else (x, y)
    stacked = [(along + across % 2 / 2, across), (along + (across + 1) % 2 / 2, across)]
    if flat:
        slanted = [(y / 2, 2 * x + y), (y + x / 2, x), ((y - x) / 2, x + y), ((x + y) / 2, x - y)]
    else:
        slanted = [(x + y / 2, y), (x / 2, 2 * y + x), ((x + y) / 2, y - x), ((x - y) / 2, x + y)]
    along, across = (stacked + slanted)[layout]
    return (across * 0.75, along) if flat else (along, across * 0.75)


def layer_node(name, cells, more=""):
    """Each cell is x, y, the atlas's column and the alternative."""
    packed = (struct.pack("<hh4H", x, y, 4, column, 0, other) for x, y, column, other in cells)
    data = base64.b64encode(bytes(2) + b"".join(packed)).decode()
    return (
        f'[node name="{name}" type="TileMapLayer" parent="."]\ntile_set = SubResource("s")\n'
        f'tile_map_data = PackedByteArray("{data}")\n{more}\n'
    )


def scene_of(*nodes):
    return SCENE.split("[node")[0] + '[node name="Level" type="Node2D"]\n' + "".join(nodes)


def costs_in(document):
    return {name: terrain["cost"] for name, terrain in document["terrains"].items()}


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
        self.assertEqual(costs_in(document), {"land:0,0": 3, "land:1,0": None})
        self.assertEqual(
            document["markers"], {"Scout": {"hex": [1, 0], "properties": {"side": "red"}}}
        )

    def test_godot_stacks_layers_by_z_index(self):
        land = layer_node("Land", [(0, 0, 0, 0)])
        for more, wanted in (("", {"land:1,0": None}), ("z_index = -1", {"land:0,0": 3})):
            scene = scene_of(land, layer_node("Sea", [(0, 0, 1, 0)], more))
            self.assertEqual(costs_in(self.load(scene, "a.tscn")), wanted)

    def test_godot_reports_layers_that_do_not_line_up(self):
        land = layer_node("Land", [(0, 0, 0, 0), (1, 0, 0, 0)])
        for more, remark in (
            ("scale = Vector2(2, 2)", '"Sea" is left out'),
            ("position = Vector2(40, 0)", "not whole hexes"),
        ):
            self.load(scene_of(land, layer_node("Sea", [(0, 0, 1, 0)], more)), "a.tscn")
            self.assertIn(remark, self.remarks)

    def test_godot_keeps_a_layer_whose_scale_is_not_finite(self):
        land = layer_node("Land", [(0, 0, 0, 0)], "scale = Vector2(inf, 1)")
        marker = '[node name="Camp" type="Marker2D" parent="."]\n'
        self.assertEqual(costs_in(self.load(scene_of(land, marker), "a.tscn")), {"land:0,0": 3})

    def test_godot_reports_deleted_tiles_once(self):
        ground = layer_node("Ground", [(x, 0, 0, 0) for x in range(10)] + [(10, 0, 9, 0)])
        fog = layer_node("Fog", [(x, 0, 1, 0) for x in range(11)])
        self.load(scene_of(ground, fog), "a.tscn")
        self.assertEqual(self.remarks.count('tiles of 1 of the cells of "Ground"'), 1)

    def test_godot_limits_the_text_that_instances_repeat(self):
        self.write("unit.tscn", UNIT + f'text = "{"x" * 2**20}"\n')
        units = (f'[node name="U{i}" parent="." instance=ExtResource("2")]\n' for i in range(1025))
        self.refuse(scene_of(*units), "1024 MiB of text", name="a.tscn")

    def test_godot_tells_alternative_tiles_apart(self):
        others = "1:0/1 = 1\n1:0/1/flip_h = true\n1:0/2 = 2\n1:0/2/modulate = Color(0, 0, 1, 1)\n"
        others += "1:0/3 = 3\n1:0/3/custom_data_1 = 2\n"
        scene = scene_of(layer_node("Land", [(i, 0, 1, i) for i in range(4)]))
        document = self.load(scene.replace("1:0/0 = 0\n", "1:0/0 = 0\n" + others), "a.tscn")
        self.assertEqual(set(document["terrains"]), {"land:1,0", "land:1,0/2", "land:1,0/3"})

    def test_godot_reads_past_a_blank_custom_data_layer(self):
        scene = scene_of(layer_node("Land", [(0, 0, 0, 0)]))
        scene = scene.replace("data_layer_1", "data_layer_2").replace("data_1", "data_2")
        self.assertEqual(costs_in(self.load(scene, "a.tscn")), {"land:0,0": 3})

    def test_godot_refuses_a_bad_digit_anywhere_in_its_cells(self):
        digits = "AAAAAAEABAAAAAAAAAA="
        for i in (0, 5, 10, 15, 18):
            damaged = digits[:i] + "é" + digits[i + 2 :]
            self.refuse(SCENE.replace(digits, damaged), "damaged", name="a.tscn")

    def test_lines_may_end_with_carriage_returns_alone(self):
        for name, text in {"a.tscn": SCENE, "a.map": WESNOTH, "a.board": BOARD}.items():
            self.assertEqual(self.load(text.replace("\n", "\r"), name), self.load(text, name))
        self.refuse(BOARD.replace("woods:1", "woods").replace("\n", "\r"), "line 3", name="a.board")

    def test_advice_on_costs_suits_the_format(self):
        self.load(WESNOTH, "a.map")
        self.assertIn("costs 1; set costs in the document", self.remarks)

    def test_a_rule_matches_a_code_that_ends_with_a_backslash(self):
        self.write("a.map", WESNOTH.replace("Gs^Fp", "Ww^Bw\\"))
        rules = [{"when": {"overlay": "Bw\\"}, "terrain": "bridge"}]
        wrapper = {
            "format": "hexmap/1",
            "import": {"file": "a.map", "rules": rules},
            "terrains": {"bridge": {"cost": 1}},
        }
        document = self.load(json.dumps(wrapper), "a.json")
        self.assertEqual(set(document["terrains"]), {"Kh", "bridge", "Gg"})

    def test_only_the_first_unused_terrains_are_named(self):
        self.write("a.map", WESNOTH)
        terrains = {f"t{i}": {} for i in range(103)}
        wrapper = {"format": "hexmap/1", "import": {"file": "a.map"}, "terrains": terrains}
        self.load(json.dumps(wrapper), "a.json")
        self.assertEqual(self.remarks.count("gives the terrain"), 100)
        self.assertIn("gives 3 more of the terrains", self.remarks)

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

    def test_hexjson_may_have_members_that_tiled_has(self):
        cartogram = {"layout": "odd-r", "hexes": {"A": {"q": 1, "r": 2}}, "layers": ["wards"]}
        document = self.load(json.dumps(cartogram), "a.json")
        self.assertEqual(test_tiled.hexes_of(document["markers"]), {"A": [1, -2]})

    def test_wesnoth_refuses_a_row_of_another_length(self):
        for row, count in (("Gg", 1), ("Gg, Gg", 2), ("Gg, Gg, Gg,", 4), ("Gg, Gg, Gg, Gg", 4)):
            text = f"Gg, Gg, Gg\n{row}\nGg, Gg, Gg\n"
            self.refuse(text, f"line 2: this row has {count} terrain codes", name="a.map")

    def test_a_tiled_layer_with_tiles_must_have_their_type(self):
        layer = {"type": "TileLayer", "width": 1, "height": 1, "data": [1]}
        level = {"orientation": "hexagonal", "tilewidth": 8, "tileheight": 8, "layers": [layer]}
        self.refuse(json.dumps(level), 'layers[0].type: expected "tilelayer"', name="a.tmj")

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
            "table.map": "Name,Type,Size\norc,unit,2\n",
            "own.json": '{"layout": "odd-r", "hexes": {"0,0": "grass"}}',
            "pointy.json": '{"layout": "pointy", "hexes": {"A": {"q": 0, "r": 0}}}',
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
        log = self.check_folder()
        self.assertIn("b.map", log)
        self.assertEqual(re.findall(r"skipped: [^:]*/([^/:]+):", log), ["z.map"])

    def test_a_folder_starts_and_names_the_maps_that_it_skips(self):
        lost = '[ext_resource type="TileSet" path="res://lost.tres" id="9"]\n[node name="Level"'
        lost = SCENE.replace('[node name="Level"', lost)
        files = {
            "a.board": BOARD,
            "a.map": WESNOTH,
            "b.json": (SEEDS / "cartogram.hexjson").read_text(),
            "b.tmx": TILED,
            "c.tscn": lost.replace('SubResource("s")', 'ExtResource("9")'),
            "d.map": "version https://git-lfs.github.com/spec/v1\n",
        }
        for name, text in files.items():
            self.write(name, text)
        log = self.check_folder()
        self.assertRegex(log, "skipped: .*a.map: .*a.board has the same name")
        self.assertRegex(log, "skipped: .*b.json: .*b.tmx has the same name")
        self.assertRegex(log, "skipped: .*c.tscn: .*lost.tres")
        self.assertRegex(log, "skipped: .*d.map: .*LFS")

    def test_a_folder_starts_without_its_faulty_editors_maps(self):
        faulty = {
            "a.board": (BOARD.replace("woods:1", "woods"), "line 3"),
            "b.map": (WESNOTH + "Gg, Gg\n", "equally long"),
            "c.hexjson": ('{"layout": "odd-r", "hexes": {', "cut off"),
            "d.json": ('{"layout": "odd-r", "hexes": {"A": {"q": 0}}}', "hexes.A.r"),
            "e.tscn": (SCENE.replace("custom_data_1 = 3", "custom_data_1 = 1.5"), "1.5"),
            "f" * 200 + ".map": (WESNOTH, "cannot name a map"),
        }
        for name, (text, _) in faulty.items():
            self.write(name, text)
        self.assertIn("holds no maps", self.check_folder(status=1))
        self.write("a.map", WESNOTH)
        log = self.check_folder()
        self.assertRegex(log, "a: 3 hexes .*a.map")
        for name, (_, why) in faulty.items():
            self.assertRegex(log, f"skipped: .*{name}: .*{why}")
        self.assertIn("line 3", self.check_folder(self.folder / "a.board", status=1))

    def test_a_folders_editors_map_gives_way_to_any_other_path(self):
        self.write("a.tmx", TILED)
        self.write("b.map", WESNOTH)
        (self.folder / "more").mkdir()
        log = self.check_folder(self.write("more/b.tmx", TILED))
        self.assertRegex(log, "skipped: .*b.map: .*more/b.tmx has the same name")

    def check_folder(self, *more_paths, status=0):
        command = [f"{HEXMAP}d", "--check", self.folder, *more_paths]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr + result.stdout
