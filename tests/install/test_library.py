"""libhexmap alone, built from the tarball and installed, as a C programmer would use it."""

import os
import re
import sys
import unittest

from tools import ROOT, STRICT, run, symbols, temporary_folder, unpacked_tarball

EXAMPLE = ROOT / "examples" / "c" / "skirmish.c"
GUIDE = (ROOT / "docs" / "library.md").read_text()


def listing(language):
    return re.search(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)[1]


class Library(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        source, cls.prefix = unpacked_tarball(), temporary_folder()
        cls.lib = cls.prefix / "lib"
        cls.env = {"PKG_CONFIG_LIBDIR": str(cls.lib / "pkgconfig"), "LD_LIBRARY_PATH": str(cls.lib)}
        # pkg-config finds no other library there. With PIC, each source is compiled only once.
        options = ["--disable-daemon", f"--prefix={cls.prefix}", "--with-pic", "CFLAGS=-O0"]
        run("./configure", *options, cwd=source, env=cls.env)
        run("make", f"-j{os.cpu_count()}", "install", cwd=source)

    def flags(self, *options):
        return run("pkg-config", *options, "hexmap", env=self.env).split()

    def test_no_program_is_installed(self):
        self.assertEqual(sorted(os.listdir(self.prefix)), ["include", "lib", "share"])

    def test_it_needs_only_libc_and_libm(self):
        needed = re.findall(r"NEEDED +(\w+)", run("objdump", "-p", self.lib / "libhexmap.so"))
        self.assertEqual(sorted(needed), ["libc", "libm"])

    def test_it_neither_does_input_or_output_nor_exits(self):
        called = symbols("--dynamic", "--undefined-only", self.lib / "libhexmap.so")
        self.assertIn("calloc", called)
        banned = "print|put|open|read|write|exit|abort|assert|getenv"
        self.assertEqual([name for name in called if re.search(banned, name)], [])

    def test_it_exports_just_what_its_headers_declare(self):
        headers = "".join(path.read_text() for path in self.prefix.rglob("*.h"))
        declared = set(re.findall(r"^HEXMAP_API [^(]*?(hexmap_\w+)\(", headers, re.MULTILINE))
        self.assertEqual(
            symbols("--dynamic", "--defined-only", self.lib / "libhexmap.so"), declared
        )

    def test_the_static_library_takes_no_name_that_a_program_might_use(self):
        defined = symbols("--defined-only", self.lib / "libhexmap.a")
        self.assertIn("hexmap_path", defined)
        self.assertEqual([name for name in defined if not name.startswith("hexmap_")], [])

    def test_each_header_compiles_by_itself_as_c_and_cxx(self):
        headers = list(self.prefix.rglob("*.h"))
        in_source = {path.name for path in (ROOT / "include").rglob("*.h")}
        self.assertEqual({path.name for path in headers}, in_source - {"json.h"})
        for compiler in ["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]:
            run(*compiler, *STRICT, "-fsyntax-only", *self.flags("--cflags"), *headers)

    def test_the_macro_the_functions_and_the_packages_agree_on_the_version(self):
        (version,) = self.flags("--modversion")
        major, minor, patch = map(int, version.split("."))
        number = 1_000_000 * major + 1_000 * minor + patch
        program = temporary_folder() / "program"
        source = """
            #include <hexmap.h>
            #include <stdio.h>
            int main(void) {
                printf("%s %d %d", hexmap_version_text(), hexmap_version(), HEXMAP_VERSION);
            }
        """
        run("cc", "-xc", "-", *self.flags("--cflags", "--libs"), "-o", program, input=source)
        self.assertEqual(run(program, env=self.env), f"{version} {number} {number}")
        changelog = (ROOT / "packaging/debian/changelog").read_text()
        self.assertEqual(changelog.split()[1], f"({version})")

    def test_the_guides_python_example_calls_it(self):
        self.assertEqual(run(sys.executable, "-c", listing("python"), env=self.env), "19\n")

    def test_a_cxx_program_links(self):
        program = temporary_folder() / "program"
        source = "#include <hexmap.h>\nint main() { hexmap_scratch_free(hexmap_scratch_new()); }"
        run("c++", "-xc++", "-", *self.flags("--cflags", "--libs"), "-o", program, input=source)
        run(program, env=self.env)

    def test_the_guides_commands_build_its_example_shared_and_static(self):
        self.assertEqual(listing("c"), EXAMPLE.read_text())
        folder = self.prefix / "share/doc/hexmapd/examples/c"
        shared, static = listing("sh").splitlines()
        for command in shared, static:
            run("sh", "-c", f"{command} {' '.join(STRICT)}", cwd=folder, env=self.env)
            self.assertEqual(run(folder / "skirmish", env=self.env), listing("text"))
            needs = run("objdump", "-p", folder / "skirmish")
            self.assertEqual("libhexmap.so" in needs, command == shared)
