"""The tarball, and make install from the checkout."""

import unittest

from tools import ROOT, files_under, make, run, temporary_folder, unpacked_tarball

MADE_BY_AUTOTOOLS = ("Makefile.in", "aclocal.m4", "build-aux/", "config.h.in", "configure", "m4/")


class Tarball(unittest.TestCase):
    @unittest.skipUnless((ROOT / ".git").exists(), "not a git checkout")
    def test_it_holds_every_file_in_git_and_nothing_that_git_ignores(self):
        def listed(*options):
            return set(run("git", "ls-files", "-z", *options, cwd=ROOT).split("\0")) - {""}

        shipped = files_under(unpacked_tarball())
        self.assertEqual(listed() - shipped, set(), "list these in a local.am")
        others = shipped - listed("--cached", "--others", "--exclude-standard")
        self.assertEqual([name for name in others if not name.startswith(MADE_BY_AUTOTOOLS)], [])


class Install(unittest.TestCase):
    def test_the_unit_starts_what_was_installed_and_edited_settings_are_kept(self):
        prefix = temporary_folder()
        make("install", f"prefix={prefix}")
        unit = (prefix / "lib/systemd/system/hexmapd.service").read_text()
        command = unit.split("\nExecStart=")[1].splitlines()[0].split()
        settings = prefix / "etc/hexmapd/hexmapd.conf"
        self.assertEqual(command, [f"{prefix}/bin/hexmapd", "--config", str(settings)])
        run(prefix / "bin/hexmap", "export", "demo", "-o", prefix / "etc/hexmapd/maps/isle.json")
        self.assertIn("isle: ", run(*command, "--check", cwd="/"))

        page = run("man", "-M", prefix / "share/man", "hexmapd", env={"LC_ALL": "C"})
        for line in settings.read_text().splitlines():
            if line.startswith("#") and not line.startswith("# "):
                self.assertIn("--" + line[1:].split()[0], page)

        settings.write_text("demo = true\n")
        make("install", f"prefix={prefix}")
        make("uninstall", f"prefix={prefix}")
        self.assertEqual(settings.read_text(), "demo = true\n")
        kept = {"etc/hexmapd/hexmapd.conf", "etc/hexmapd/maps/isle.json"}
        self.assertEqual(files_under(prefix), kept)
