"""The Debian packages, built without the optimiser, and run where they are unpacked."""

import os
import shutil
import unittest

from tools import ROOT, run, temporary_folder


@unittest.skipUnless(shutil.which("dpkg"), "not Debian")
class Packages(unittest.TestCase):
    def test_they_pass_lintian_and_work(self):
        run(ROOT / "packaging" / "build", env={"DEB_BUILD_OPTIONS": "nocheck noopt noautodbgsym"})
        root = temporary_folder()
        packages = sorted((ROOT / "build" / "packages").glob("*.deb"))
        names = [package.name.split("_")[0] for package in packages]
        self.assertEqual(names, ["hexmapd", "libhexmap-dev", "libhexmap1"])
        for package in packages:
            run("dpkg-deb", "--extract", package, root)

        (unit,) = root.rglob("hexmapd.service")
        self.assertEqual(unit.read_text(), (ROOT / "conf" / "hexmapd.service").read_text())
        (library,) = root.rglob("libhexmap.so.1")
        env = {
            "PATH": f"{root}/usr/bin:{os.environ['PATH']}",
            "LD_LIBRARY_PATH": str(library.parent),
            "PKG_CONFIG_LIBDIR": str(library.parent / "pkgconfig"),
            "PKG_CONFIG_SYSROOT_DIR": str(root),
        }
        self.assertIn("The packages work.", run(ROOT / "packaging" / "smoke", root, env=env))
