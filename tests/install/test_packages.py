"""The Debian packages, built without the optimiser, and run where they are unpacked."""

import os
import re
import shutil
import sys
import unittest

from tools import ROOT, STRICT, run, symbols, temporary_folder

GUIDE = (ROOT / "docs" / "embedding.md").read_text()
PATH_REPLY = '{"found":true,"cost":3,"hexes":[[23,17],[24,17],[25,17],[26,17]],"costs":[0,1,2,3]}\n'


@unittest.skipUnless(shutil.which("dpkg"), "not Debian")
class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        run(ROOT / "packaging" / "build", env={"DEB_BUILD_OPTIONS": "nocheck noopt noautodbgsym"})
        cls.root = temporary_folder()
        cls.packages = sorted((ROOT / "build" / "packages").glob("*.deb"))
        for package in cls.packages:
            run("dpkg-deb", "--extract", package, cls.root)
        (library,) = cls.root.rglob("libhexmap.so.1")
        cls.lib = library.parent
        cls.env = {
            "PATH": f"{cls.root}/usr/bin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": str(cls.lib),
            "PKG_CONFIG_LIBDIR": str(cls.lib / "pkgconfig"),
            "PKG_CONFIG_SYSROOT_DIR": str(cls.root),
        }
        cls.examples = cls.root / "usr/share/doc/libhexmap-json-dev/examples"
        cls.demo = cls.root / "demo.json"
        run("hexmap", "export", "demo", "-o", cls.demo, env=cls.env)

    def test_they_pass_lintian_and_work(self):
        names = [package.name.split("_")[0] for package in self.packages]
        libraries = ["libhexmap-dev", "libhexmap-json-dev", "libhexmap-json1", "libhexmap1"]
        self.assertEqual(names, ["hexmapd", *libraries])
        (unit,) = self.root.rglob("hexmapd.service")
        self.assertEqual(unit.read_text(), (ROOT / "conf" / "hexmapd.service").read_text())
        self.assertIn(
            "The packages work.", run(ROOT / "packaging" / "smoke", self.root, env=self.env)
        )

    def test_the_daemon_holds_the_webassembly_if_that_has_been_built(self):
        is_built = any((ROOT / "build").glob("*/wasm/hexmap.wasm"))
        self.assertEqual(
            b"src/web/wasm/wasm.js" in (self.root / "usr/bin/hexmapd").read_bytes(), is_built
        )
        notices = self.root.glob("usr/share/doc/hexmapd/emscripten-copyright*")
        self.assertEqual(any(notices), is_built)

    def test_libhexmap_json_exports_just_its_functions_and_leaves_its_host_alone(self):
        header = (self.root / "usr/include/hexmap/json.h").read_text()
        declared = set(re.findall(r"^HEXMAP_API [^(]*?(hexmap_\w+)\(", header, re.MULTILINE))
        shared, static = self.lib / "libhexmap-json.so", self.lib / "libhexmap-json.a"
        self.assertEqual(symbols("--dynamic", "--defined-only", shared), declared)
        self.assertEqual(symbols("--defined-only", static), declared)
        called = symbols("--dynamic", "--undefined-only", shared)
        self.assertIn("uselocale", called)
        banned = "json_.*|setlocale|localeconv|std(out|err)|(__)?printf.*|puts|_?exit|getenv"
        self.assertEqual([name for name in called if re.fullmatch(banned, name)], [])

    def test_the_guides_commands_build_the_c_example_shared_and_static(self):
        folder = self.examples / "c"
        self.assertIn((folder / "referee.c").read_text(), GUIDE)
        self.assertIn(PATH_REPLY, GUIDE)
        shared, static = re.findall(r"^cc .*", GUIDE, re.MULTILINE)
        for command in shared, static, shared.replace("cc", "c++ -xc++", 1):
            run("sh", "-c", f"{command} {' '.join(STRICT)}", cwd=folder, env=self.env)
            question = self.demo, "path", '{"from": [23, 17], "to": [26, 17]}'
            self.assertEqual(run(folder / "referee", *question, env=self.env), PATH_REPLY)

    def test_the_python_example(self):
        printed = run(sys.executable, self.examples / "python/referee.py", self.demo, env=self.env)
        self.assertEqual(printed, "The path costs 3\nThe path costs 4\n")

    def test_the_c_sharp_example(self):
        run("mcs", "-warnaserror", self.examples / "csharp/Referee.cs")
        printed = run("mono", self.examples / "csharp/Referee.exe", self.demo, env=self.env)
        before, after = printed.splitlines(keepends=True)
        self.assertEqual(before, PATH_REPLY)
        self.assertIn('"cost":4,', after)
