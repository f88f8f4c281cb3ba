"""hexmap's command line and output files, and its commands query, export, generate and rules."""

import json
import os
import pty
import re
import resource
import signal
import subprocess

from support import HEXMAP, ROOT, Case

DOCS = ROOT / "docs"
COMMANDS = ["export", "generate", "load", "query", "render", "rules"]

LEVEL = """<map orientation="hexagonal" width="3" height="2" tilewidth="28" tileheight="32"
 hexsidelength="16" staggeraxis="y" staggerindex="odd">
<tileset firstgid="1" name="land" tilecount="2">
<tile id="0" type="Grass"/><tile id="1" type="Water"/></tileset>
<layer name="Ground" width="3" height="2"><data encoding="csv">1,2,1,1,1,1</data></layer></map>"""


class ToolTest(Case):
    """Runs the tool in a folder of its own."""

    def setUp(self):
        self.here = self.folder()

    def run_tool(self, *arguments, data=b"", status=0, **options):
        done = subprocess.run(
            [HEXMAP, *map(str, arguments)],
            input=data,
            capture_output=True,
            cwd=self.here,
            timeout=60,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn(b"Sanitizer", done.stderr)
        return done

    def answer(self, *arguments, **options):
        return json.loads(self.run_tool(*arguments, **options).stdout)

    def refuses(self, status, words, *arguments, **options):
        done = self.run_tool(*arguments, status=status, **options)
        self.assertIn(words, done.stderr.decode())

    def files(self):
        return sorted(path.name for path in self.here.iterdir())


def is_built(command):
    done = subprocess.run([HEXMAP, command, "--help"], capture_output=True)
    return b"this build has no" not in done.stderr


class CommandLine(ToolTest):
    def test_help_has_examples_and_the_manual_has_every_option(self):
        manual = (DOCS / "man/hexmap.1").read_text().replace("\\-", "-")
        for command in filter(is_built, COMMANDS + ["align"]):
            text = self.run_tool(command, "--help").stdout.decode()
            self.assertIn(f"\n  hexmap {command} ", text.split("Examples:")[1])
            for option in set(re.findall(r"--[a-z][-\w]+", text)) - {"--usage"}:
                self.assertIn(option, manual)

    def test_the_guides_examples_are_true(self):
        guide = (DOCS / "tool.md").read_text()
        examples = re.findall(r"^\$ hexmap (.*)\n(.*\n)", guide, re.MULTILINE)
        self.assertGreater(len(examples), 2)
        for line, output in examples:
            self.assertEqual(self.run_tool(*line.split()).stdout.decode(), output)

    def test_mistakes_exit_with_2_and_say_the_cure(self):
        for words, line in [
            ("Commands:", ""),
            ('did you mean "render"', "rendr"),
            ("name a map", "export"),
            ("use -o FILE", "export demo out.json"),
            ("hexmap export --help", "export demo --fast"),
            ("name a map and then a query", "query demo"),
            ("name a query", "query --no-map"),
            ("NAME=VALUE", "query demo range 0,0"),
            ("standard input", "query - batch"),
            ("whole number from 1", "generate --width 1x"),
            ("hexagon, circle or rectangle", "generate --shape star"),
            ("takes --radius", "generate --radius 3 --width 4"),
        ]:
            self.refuses(2, words, *line.split())

    def test_every_command_takes_the_common_options(self):
        for command in filter(is_built, COMMANDS + ["align"]):
            text = self.run_tool(command, "-q", "--quiet", "-o", "out", "--help").stdout
            self.assertIn(b"-q, --quiet", text)
        loud = self.run_tool("generate", "--radius", 5)
        self.assertEqual(self.run_tool("generate", "-q", "--radius", 5).stdout, loud.stdout)
        self.refuses(1, "missing.json", "export", "-q", "missing.json")

    def test_messages_stay_text(self):
        done = self.run_tool("export", "a\x1b[2J\nb", status=1)
        self.assertEqual(re.findall(rb"[\x00-\x1f]", done.stderr), [b"\n"])


class Output(ToolTest):
    def test_a_failure_leaves_the_old_file(self):
        def allow_little():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        (self.here / "out").write_text("old")
        self.refuses(1, "missing.json", "export", "missing.json", "-o", "out")
        self.refuses(
            3, "not on the map", "query", "demo", "reach", "from=99,0", "budget=1", "-oout"
        )
        for command in ["export", "render"]:
            self.refuses(1, "cannot write out", command, "demo", "-oout", preexec_fn=allow_little)
        self.assertEqual(self.files(), ["out"])
        self.assertEqual((self.here / "out").read_text(), "old")

    def test_long_work_shows_progress_and_stopping_it_leaves_nothing(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        command = [HEXMAP, "generate", "--width=4096", "--height=4096", "-o", "big"]
        with subprocess.Popen(command, cwd=self.here, stderr=terminal) as tool:
            os.close(terminal)
            shown = os.read(screen, 100)
            tool.terminate()
        self.assertIn(b"Generating", shown)
        self.assertEqual(self.files(), [])

    def test_a_link_and_a_mode_survive(self):
        real = self.here / "real"
        real.write_text("old")
        real.chmod(0o640)
        (self.here / "link").symlink_to("real")
        self.run_tool("export", "demo", "-o", "link")
        self.assertEqual(real.read_bytes(), self.run_tool("export", "demo").stdout)
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)

    def test_a_missing_folder_is_named(self):
        self.refuses(1, "cannot write no/out", "export", "demo", "-o", "no/out")


class Query(ToolTest):
    def test_json_and_batches_agree_with_parameters(self):
        asked = {"from": [23, 17], "budget": 5, "blocked": [[24, 17], [22, 18]]}
        words = "reach from=23,17 budget=5 blocked=24,17 blocked=22,18".split()
        reply = self.answer("query", "demo", *words)
        self.assertNotIn([24, 17], reply["hexes"])
        (self.here / "asked").write_text(json.dumps(asked), encoding="utf-8-sig")
        self.assertEqual(self.answer("query", "demo", "reach", "--json=asked"), reply)
        batch = json.dumps({"queries": [{"query": "reach", **asked}, {"query": "no"}]})
        results = self.answer("query", "demo", "batch", data=batch.encode())["results"]
        self.assertEqual(results[0], reply)
        self.assertEqual(results[1]["error"]["code"], "unknown_query")

    def test_a_refusal_prints_the_problem_and_exits_with_3(self):
        problem = self.answer("query", "demo", "range", "form=0,0", status=3)
        self.assertEqual(problem["code"], "unknown_parameter")

    def test_limits_can_be_lifted(self):
        view = "query demo view from=0,0 radius=300".split()
        self.assertEqual(self.answer(*view, status=3)["code"], "over_limit")
        self.assertIn([47, 0], self.answer(*view, "--no-limits")["hexes"])

    def test_the_list_names_parameters(self):
        text = self.run_tool("query", "--list").stdout.decode()
        self.assertEqual(self.run_tool("query", "--list", "-o", "list.txt").stdout, b"")
        self.assertEqual((self.here / "list.txt").read_text(encoding="utf-8"), text)
        self.assertRegex(text, r"\nreach: .*\n  from +required")

    def test_the_demos_companions_are_known_by_name(self):
        across_the_seam = self.answer("query", "demo-globe", "range", "from=0,0", "to=71,0")
        self.assertEqual(across_the_seam["range"], 1)
        self.assertEqual(self.answer("export", "demo-fog")["hidden"], "fog")

    def test_a_file_named_demo_comes_first(self):
        self.run_tool("generate", "--radius=1", "-o", "demo")
        self.assertEqual(len(self.answer("query", "demo", "cells")["hexes"]), 7)


class Maps(ToolTest):
    def test_an_export_reads_back_the_same(self):
        document = self.run_tool("export", "demo").stdout
        self.assertGreater(document.count(b"\n"), 2 * 36)
        self.assertEqual(self.run_tool("export", "-", data=document).stdout, document)
        compact = self.run_tool("export", "demo", "--compact").stdout
        self.assertEqual(compact.count(b"\n"), 1)
        self.assertEqual(json.loads(compact), json.loads(document))

    def test_generate_follows_its_seed(self):
        first, again, other = (self.run_tool("generate", "--seed", n).stdout for n in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_generate_follows_its_options(self):
        options = "--shape=circle --radius=10 --orientation=flat --hex-size=2 --water=100"
        document = self.answer("generate", *options.split())
        self.assertEqual((document["coords"], document["layout"]["size"]), ("odd-q", 2))
        cells = self.answer("query", "-", "cells", data=json.dumps(document).encode())
        self.assertEqual(len(cells["hexes"]), 367)
        self.assertEqual(set(cells["terrains"]), {"sea", "shallows"})

    def test_an_island_has_sea_all_round(self):
        rows = self.answer("generate", "--island")["grid"]["terrain"]
        rim = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
        self.assertLessEqual(set(rim), set("~-"))

    def test_too_large_a_map_is_refused(self):
        self.refuses(1, "4096 x 4096", "generate", "--width=5000", "--height=5000")

    def test_rules_give_a_document_to_fill_in(self):
        (self.here / "level.tmx").write_text(LEVEL)
        (self.here / "maps").mkdir()
        self.run_tool("rules", "level.tmx", "-o", "maps/level.json")
        wrapper = self.here / "maps/level.json"
        document = json.loads(wrapper.read_text())
        document["terrains"]["Water"]["cost"] = None
        wrapper.write_text(json.dumps(document))
        path = ["path", "from=0,0", "to=2,0"]
        self.assertEqual(self.answer("query", "level.tmx", *path)["cost"], 2)
        self.assertEqual(self.answer("query", wrapper, *path)["cost"], 3)

    def test_rules_never_replace_the_tiled_map(self):
        (self.here / "level.tmx").write_text(LEVEL)
        self.refuses(2, "another name", "rules", "level.tmx", "-o", "./level.tmx")

    def test_remarks_can_be_silenced(self):
        (self.here / "level.tmx").write_text(LEVEL)
        self.assertIn(b"level.tmx", self.run_tool("export", "level.tmx").stderr)
        self.assertEqual(self.run_tool("export", "level.tmx", "-q").stderr, b"")
