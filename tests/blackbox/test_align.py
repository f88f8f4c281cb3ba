"""hexmap align, on scenes that are generated here and on other people's sample meshes."""

import base64
import json
import math
import os
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

HEXMAP = str(Path(os.environ["HEXMAP_BUILD"]).resolve() / "hexmap")
SAMPLES = os.environ.get("HEXMAP_SAMPLE_MAPS")


def run(*arguments, data=b""):
    command = [HEXMAP, *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True, timeout=60)


def strip(x0, y0, x1, y1, z0=-6, z1=6):
    """A floor, ramp or wall, as one four-cornered face."""
    return [(x0, y0, z0), (x1, y1, z0), (x1, y1, z1), (x0, y0, z1)]


def triangles(faces):
    return [(f[0], f[i], f[i + 1]) for f in faces for i in range(1, len(f) - 1)]


def as_obj(faces):
    lines = []
    for face in faces:
        lines += ["v %r %r %r" % corner for corner in face]
        lines.append("f " + " ".join(map(str, range(-len(face), 0))))
    return "\n".join(lines + [""]).encode()


def as_stl(faces):
    records = [struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in triangles(faces)]
    return struct.pack("<80xI", len(records)) + b"".join(records)


def gltf_parts(faces, nodes):
    corners = [corner for triangle in triangles(faces) for corner in triangle]
    data = b"".join(struct.pack("<3f", *corner) for corner in corners)
    accessor = {"componentType": 5126, "type": "VEC3", "count": len(corners)}
    return data, {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes or [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, **accessor}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }


def as_gltf(faces, nodes=None):
    data, document = gltf_parts(faces, nodes)
    prefix = "data:application/octet-stream;base64,"
    document["buffers"][0]["uri"] = prefix + base64.b64encode(data).decode()
    return json.dumps(document).encode()


def as_glb(faces, **members):
    data, document = gltf_parts(faces, None)
    text = json.dumps({**document, **members}).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def as_fbx(faces):
    """In centimetres, as Unity writes it, and 3 metres below where its node puts it."""
    corners = [corner for face in faces for corner in face]
    numbers = [100 * n for x, y, z in corners for n in (x, y - 3, z)]
    order = [~i if i % 4 == 3 else i for i in range(len(corners))]
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
    P: "UnitScaleFactor", "double", "Number", "",1
  }}
}}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *{len(numbers)} {{
      a: {",".join(map(str, numbers))}
    }}
    PolygonVertexIndex: *{len(order)} {{
      a: {",".join(map(str, order))}
    }}
  }}
  Model: 2, "Model::Level", "Mesh" {{
    Version: 232
    Properties70: {{
      P: "Lcl Translation", "Lcl Translation", "", "A",0,300,0
    }}
  }}
}}
Connections: {{
  C: "OO",1,2
  C: "OO",2,0
}}
""".encode()


FLOOR = [strip(-8, 0, 8, 0)]
TERRACES = [strip(0, 0, 8, 0, 0, 6), strip(8, 2, 16, 2, 0, 6)]


@unittest.skipIf(b"this build has no" in run("align").stderr, "built without assimp")
class AlignTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.map = self.folder / "map.json"

    def save(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def obj(self, faces):
        return self.save("scene.obj", as_obj(faces))

    def align(self, *arguments, size=1, data=b""):
        done = run("align", *arguments, "--size", size, "-o", self.map, data=data)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.remarks = done.stderr.decode()
        return json.loads(self.map.read_bytes())

    def refusal(self, *arguments, status=1):
        done = run("align", *arguments, "-o", self.folder / "refused.json")
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual(list(self.folder.glob("*refused*")), [])
        return done.stderr.decode()

    def query(self, name, **parameters):
        pairs = [f"{key}={x},{y}" for key, values in parameters.items() for x, y in values]
        done = run("query", self.map, name, *pairs)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def heights(self, *points):
        hexes = self.query("locate", points=points)["hexes"]
        return self.query("centers", hexes=hexes)["heights"]

    def path(self, start, goal):
        """The places [x, z, height] on the way, or None."""
        first, last = self.query("locate", points=[start, goal])["hexes"]
        reply = self.query("path", **{"from": [first], "to": [last]})
        if not reply["found"]:
            return None
        centers = self.query("centers", hexes=reply["hexes"])
        return [[*p, h] for p, h in zip(centers["points"], centers["heights"])]

    def test_defaults_follow_the_size(self):
        document = self.align(self.obj(TERRACES), size=2)
        self.assertEqual(document["layout"]["origin"], [8, 3])
        self.assertEqual(document["layout"]["level"], 0.25)
        self.assertEqual((document["eye"], document["void"]), (8, "clear"))
        self.assertEqual(document["profiles"]["default"], {"max_up": 8, "max_down": 8})

    def test_options_reach_the_map(self):
        options = "--orientation flat --shape hexagon --voxel 0.25 --eye 2 --max-step .5"
        document = self.align(self.obj(FLOOR), *options.split())
        self.assertEqual(document["layout"]["orientation"], "flat")
        self.assertEqual(document["eye"], 8)
        self.assertEqual(document["profiles"]["default"], {"max_up": 2, "max_down": 2})
        self.assertEqual(len(self.query("cells")["hexes"]), 37)

    def test_every_format_gives_the_same_map(self):
        expected = self.align(self.obj(TERRACES))
        self.assertEqual(self.heights((3, 3), (13, 3)), [0, 2])
        writers = {"stl": as_stl, "gltf": as_gltf, "GLB": as_glb, "fbx": as_fbx}
        for extension, write in writers.items():
            with self.subTest(extension):
                path = self.save(f"château fort.{extension}", write(TERRACES))
                self.assertEqual(self.align(path), expected)
        for write in as_glb, as_obj, as_fbx:
            self.assertEqual(self.align("-", data=write(TERRACES)), expected)

    def test_extensions_that_assimp_ignores_are_refused_by_name(self):
        for key, extension in (
            ("extensionsUsed", "EXT_mesh_gpu_instancing"),
            ("extensionsRequired", "KHR_mesh_quantization"),
            ("extensionsRequired", "EXT_meshopt_compression"),
        ):
            glb = as_glb(TERRACES, **{key: [extension]})
            gltf = json.dumps({**json.loads(as_gltf(TERRACES)), key: [extension]}).encode()
            for path in self.save("a.glb", glb), self.save("a.gltf", gltf), "-":
                done = run("align", path, "--size", 1, data=glb)
                self.assertEqual(done.returncode, 1)
                self.assertIn(extension.encode(), done.stderr)
        looks = as_glb(TERRACES, extensionsRequired=["KHR_materials_unlit"], extensionsUsed=["X_y"])
        self.assertEqual(self.align("-", data=looks), self.align(self.obj(TERRACES)))

    def test_an_fbx_file_says_which_way_is_up(self):
        standing = [[(x, z, y) for x, y, z in face] for face in TERRACES]
        axes = dict(UpAxis=2, UpAxisSign=1, FrontAxis=1, FrontAxisSign=-1)
        settings = "".join(f'P: "{key}", "int", "Integer", "",{n}\n' for key, n in axes.items())
        text = as_fbx(standing).replace(b'P: "Unit', settings.encode() + b'P: "Unit')
        for options in [], ["--up", "z"]:
            self.align(self.save("z.fbx", text), *options)
            self.assertEqual(self.heights((3, 3), (13, 3)), [0, 2])

    def test_an_obj_saved_by_notepad(self):
        saved = b"\xef\xbb\xbf" + as_obj(TERRACES).replace(b"\n", b"\r\n")
        expected = self.align(self.obj(TERRACES))
        self.assertEqual(self.align(self.save("LEVEL.OBJ", saved)), expected)
        self.assertEqual(self.align("-", data=saved), expected)

    def test_an_obj_with_indents_and_continued_lines(self):
        typed = as_obj(TERRACES).replace(b"\nf -4", b"\n \tf -4\\\n")
        expected = self.align(self.obj(TERRACES))
        self.assertEqual(self.align(self.save("typed.obj", b"  " + typed)), expected)

    def test_nodes_place_each_copy_of_a_mesh(self):
        quarter_turn = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
        nodes = [
            {"children": [1, 2], "translation": [100, 10, 0]},
            {"mesh": 0, "scale": [1, 2, 1]},
            {"mesh": 0, "rotation": quarter_turn, "translation": [0, 0, -4]},
        ]
        self.align(self.save("level.gltf", as_gltf(TERRACES, nodes)))
        self.assertEqual(self.heights((113, 3), (103, -7), (103, -17)), [14, 10, 12])

    def test_several_files_make_one_scene(self):
        low = self.save("low.obj", as_obj(TERRACES[:1]))
        high = self.save("high.stl", as_stl(TERRACES[1:]))
        self.assertEqual(self.align(low, high), self.align(self.obj(TERRACES)))

    def test_up_and_flip(self):
        expected = self.align(self.obj(TERRACES))
        changes = {
            "--up z": lambda x, y, z: (x, z, y),
            "--flip x": lambda x, y, z: (-x, y, z),
            "--flip z": lambda x, y, z: (x, y, -z),
            "--up z --flip z --flip x": lambda x, y, z: (-x, -z, y),
        }
        for options, change in changes.items():
            with self.subTest(options):
                scene = self.obj([[change(*at) for at in face] for face in TERRACES])
                self.assertEqual(self.align(scene, *options.split()), expected)

    def test_near_finds_the_floor_under_a_roof(self):
        house = self.obj(FLOOR + [strip(-4, 3, 4, 3)])
        for method in "voxel", "ray":
            self.align(house, "--method", method)
            self.assertEqual(self.heights((0, 0), (7, 0)), [3, 0])
            self.assertIn("give --near", self.remarks)
            self.align(house, "--method", method, "--near", 1)
            self.assertEqual(self.heights((0, 0), (7, 0)), [0, 0])

    def test_a_path_goes_round_a_wall_and_up_a_ramp(self):
        wall = strip(-4.3, 0, -4.3, 3, -6, 3)
        scene = self.obj(FLOOR + [wall, strip(-2, 0, 4, 2, -6, -3), strip(4, 2, 8, 2)])
        self.align(scene)
        way = self.path((-7, -3), (7, 4))
        self.assertGreaterEqual(max(z for x, z, _ in way if x < -2), 3)
        self.assertTrue(any(0 < height < 2 and z <= -3 for _, z, height in way))
        self.assertEqual(way[-1][2], 2)
        self.align(scene, "--max-slope", 10)
        self.assertIsNone(self.path((-7, -3), (7, 4)))

    def test_any_number_of_threads_gives_the_same_map(self):
        steps = [strip(x, x % 3, x + 1, x % 5) for x in range(20)]
        alone = self.align(self.obj(steps), "--threads", 1)
        self.assertEqual(self.align(self.obj(steps), "--threads", 3), alone)

    def test_broken_triangles_are_left_out(self):
        expected = self.align(self.obj(FLOOR))
        line = [(0, 9, 0), (10, 19, 10), (20, 29, 20)]
        lost = [(0, 5, 0), (math.nan, 5, 0), (0, 5, math.inf)]
        self.assertEqual(self.align(self.obj(FLOOR + [line, lost])), expected)
        self.assertIn("left out 2 of 4 triangles", self.remarks)

    def test_a_scene_too_large_is_refused_with_sizes_that_fit(self):
        specks = [strip(0, 0, 1, 0, 0, 1), strip(499, 900, 501, 900, 499, 501)]
        scene = self.obj(specks + [strip(999, 0, 1000, 0, 999, 1000)])
        message = self.refusal(scene, "--size", 100, "--voxel", 0.01)
        voxel = re.search(r"too large for voxels of 0.01; --voxel (\S+) would", message)
        self.assertEqual(voxel[1], "0.48")
        self.align(scene, "--voxel", voxel[1], size=100)
        message = self.refusal(scene, "--size", 0.01)
        self.assertIn("--size 0.48 --voxel 0.48 would fit", message)

    def test_bad_files_are_named(self):
        files = {
            "empty.obj": (b"", "is empty"),
            "notes.txt": (b"shopping list\n" * 9, "no meshes can be read"),
            "cut.glb": (as_glb(FLOOR)[:-20], "no meshes can be read"),
            "wire.obj": (b"v 0 0 0\nv 1 0 0\nv 1 1 1\nl 1 2 3\n", "no triangles"),
        }
        for name, (data, cause) in files.items():
            message = self.refusal(self.save(name, data), "--size", 1)
            self.assertRegex(message, f"{name}: .*{cause}")
        self.assertIn("gone.glb: No such file", self.refusal("gone.glb", "--size", 1))
        apart = self.obj([strip(-9, 0, -8, 0), strip(8, 0, 9, 0)])
        self.assertIn("no hex has ground", self.refusal(apart, "--size", 30))

    def test_bad_options_are_named(self):
        for options, cause in {
            "a.obj": "give --size",
            "--size 1": "name a scene",
            "a.obj --size nan": "--size takes",
            "a.obj --size 1 --voxel 2": "no larger than --size",
            "a.obj --size 1 --up x": "--up takes y or z",
        }.items():
            self.assertIn(cause, self.refusal(*options.split(), status=2))

    def sample_heights(self, name, start, goal, *options):
        self.align(Path(SAMPLES) / "meshes" / name, *options)
        return [height for _, _, height in self.path(start, goal)]

    @unittest.skipUnless(SAMPLES, "needs HEXMAP_SAMPLE_MAPS")
    def test_paths_follow_the_floors_of_the_samples(self):
        hall = self.sample_heights("dungeon.obj", (40, 0), (20, -50), "--near", 10)
        self.assertTrue(all(abs(height - 10) < 0.5 for height in hall), hall)
        self.assertGreater(len(hall), 40)

        yard = self.sample_heights("nav_test.obj", (-19, 28), (19, -22))
        self.assertTrue(all(abs(height + 2.3) < 0.25 for height in yard), yard)

        hills = self.sample_heights("undulating.obj", (5004, 5096), (5096, 5004))
        self.assertGreater(max(hills) - min(hills), 3)
        self.assertLessEqual(max(abs(a - b) for a, b in zip(hills, hills[1:])), 1.001)
