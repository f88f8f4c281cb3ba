"""libhexmap with older programs, with later headers, after <windows.h> and on a 32-bit target."""

import functools
import os
import platform
import re
import shutil
import unittest
from concurrent.futures import ThreadPoolExecutor

from tools import RELEASE, ROOT, STRICT, run, temporary_folder

HEADERS = ROOT / "include"
LIBRARY = RELEASE / ".libs" / "libhexmap.a"
PROGRAMS = ROOT / "tests" / "install" / "programs"
LANGUAGES = ["-xc", "-std=c11"], ["-xc++", "-std=c++11"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def build_and_run(*arguments, compiler="clang"):
    program = temporary_folder() / "program"
    run(compiler, *arguments, "-lm", "-o", program)
    return run("setarch", "--addr-no-randomize", program)  # as older sanitizers need


def compile_core(headers, *flags):
    """Gives the object files of the library."""
    folder = temporary_folder()
    options = ["-std=c11", "-D_GNU_SOURCE", "-ffp-contract=off", f"-I{headers}", f"-I{ROOT}/src"]

    def compile_one(number, source):
        run("clang", *options, *flags, "-c", source, "-o", folder / f"{number}.o")
        return folder / f"{number}.o"

    sources = sorted((ROOT / "src" / "core").rglob("*.c"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, range(len(sources)), sources))


def answers(*arguments):
    """What a seeded program prints. It is always built with today's headers."""
    tests = ROOT / "tests"
    sources = PROGRAMS / "answers.c", tests / "support/random_map.c", tests / "core/move/question.c"
    printed = build_and_run(f"-I{HEADERS}", f"-I{PROGRAMS}", f"-I{tests}", *sources, *arguments)
    assert "ramp" in printed
    return printed


@functools.cache
def later_headers():
    """A copy of the headers in which each struct that can grow has gained two fields."""
    folder = temporary_folder() / "include"
    shutil.copytree(HEADERS, folder)
    fields = "HEXMAP_ALIGNED bool later_flag; HEXMAP_ALIGNED const void *later_list;"
    for header in folder.rglob("*.h"):
        text = re.sub(
            r"(HEXMAP_ALIGNED uint64_t reserved)\[(\d+)\]",
            lambda match: f"{fields} {match[1]}[{int(match[2]) - 2}]",
            header.read_text(),
        )
        header.write_text(text)
    return folder


def layouts(headers, target):
    """Maps each struct's name to the offsets of its fields, and to its size as "sizeof"."""
    options = ["-ffreestanding", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete"]
    dump = run("clang", f"--target={target}", *options, f"-I{headers}", headers / "hexmap.h")
    structs = {}
    for name, body, size in re.findall(r"\| struct (hexmap_\w+)\n(.*?)sizeof=(\d+)", dump, re.S):
        fields = re.findall(r"^ *(\d+) \|   \S.* (\w+)$", body, re.MULTILINE)
        structs[name] = {field: int(offset) for offset, field in fields} | {"sizeof": int(size)}
    return structs


class Layout(unittest.TestCase):
    def assert_extends(self, old, new):
        """New fields lie in what was reserved, each in words of its own, and nothing has moved."""
        for name, before in old.items():
            after = new[name]
            with self.subTest(name):
                for field in before.keys() - {"reserved"}:
                    self.assertEqual(after.get(field), before[field], field)
                for field in after.keys() - before.keys():
                    self.assertGreaterEqual(after[field], before.get("reserved", before["sizeof"]))
                    self.assertEqual(after[field] % 8, 0, f"{field} needs HEXMAP_ALIGNED")

    def test_the_structs_are_laid_out_as_the_soname_promises(self):
        frozen = {}
        for line in (PROGRAMS / "layout.txt").read_text().splitlines()[1:]:
            name, *fields = line.split()
            frozen[name] = {key: int(value) for key, value in (f.split("=") for f in fields)}
        self.assertIn("reserved", frozen["hexmap_mover"])
        self.assert_extends(frozen, layouts(HEADERS, "x86_64-linux-gnu"))

    def test_adding_fields_moves_nothing_on_any_target(self):
        for target in "x86_64-linux-gnu", "i386-linux-gnu", "wasm32", "x86_64-windows-msvc":
            later = layouts(later_headers(), target)
            self.assertIn("later_list", later["hexmap_terrain"])
            self.assert_extends(layouts(HEADERS, target), later)


class Versions(unittest.TestCase):
    def test_source_for_the_first_release_compiles_and_behaves_the_same(self):
        source = PROGRAMS / "version_0_1.c"
        for compiler in "gcc", "clang":
            for language in LANGUAGES:
                arguments = [*STRICT, "-O2", f"-I{HEADERS}", *language, source, "-xnone", LIBRARY]
                printed = build_and_run(*arguments, compiler=compiler)
                self.assertEqual(printed, source.with_suffix(".txt").read_text())

    def test_a_program_gets_the_same_answers_from_a_library_whose_structs_have_grown(self):
        later_library = compile_core(later_headers(), *SANITIZERS)
        self.assertEqual(answers(*SANITIZERS, *later_library), answers(LIBRARY))

    def test_a_program_for_later_headers_is_refused_only_if_it_sets_a_later_field(self):
        source = temporary_folder() / "later.c"
        source.write_text(
            """
            #include <hexmap.h>
            #include <stdio.h>
            int main(void) {
                hexmap_settings settings = hexmap_settings_defaults(HEXMAP_AXIAL);
                hexmap_draft *draft;
                puts(hexmap_status_text(hexmap_draft_new(&settings, &draft)));
                settings.later_flag = true;
                puts(hexmap_status_text(hexmap_draft_set_settings(draft, &settings)));
            }
            """
        )
        printed = build_and_run(f"-I{later_headers()}", source, LIBRARY)
        self.assertRegex(printed, "^success\n.*needs a newer libhexmap\n$")


class Targets(unittest.TestCase):
    WINDOWS = ["clang", "--target=x86_64-w64-mingw32", *STRICT, f"-I{HEADERS}"]

    def test_the_headers_compile_before_and_after_windows_h(self):
        use = "double height(void) { return hexmap_align_defaults(1).near_height; }"
        for first, second in ("windows", "hexmap"), ("hexmap", "windows"):
            source = f"#include <{first}.h>\n#include <{second}.h>\n{use}\n"
            for language in LANGUAGES:
                run(*self.WINDOWS, "-fsyntax-only", *language, "-", input=source)

    def test_a_windows_dll_exports_its_functions_the_inline_ones_too(self):
        command = [
            *self.WINDOWS,
            f"-I{ROOT}/src",
            "-S",
            "-o",
            "-",
            ROOT / "src/core/geometry/hex.c",
        ]
        exported = re.findall(r"-export:(\w+)", run(*command, "-DHEXMAP_BUILD_DLL"))
        self.assertLessEqual({"hexmap_range", "hexmap_rotate"}, set(exported))
        self.assertNotIn("-export:", run(*command))

    @unittest.skipUnless(platform.machine() == "x86_64", "cannot run i386 programs")
    def test_a_32_bit_build_gives_the_same_answers(self):
        # With -malign-double, 64-bit fields need 8-byte alignment, as on ARM and WebAssembly.
        flags = ["-m32", "-msse2", "-mfpmath=sse", "-malign-double"]
        traps = ["-fsanitize=undefined", "-fsanitize-trap=undefined"]
        library = compile_core(HEADERS, *flags, *traps, "-Wconversion", "-Werror")
        runtime = ["-rtlib=compiler-rt", "-unwindlib=none"]  # GCC's would need gcc-multilib
        self.assertEqual(answers(*flags, *runtime, *library), answers(LIBRARY))
