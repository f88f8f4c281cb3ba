"""The check of the source's layout finds each kind of fault."""

import subprocess
import sys

from support import ROOT, Case


class CheckLayoutTest(Case):
    def check(self, files):
        src = self.folder()
        for name, text in files.items():
            (src / name).parent.mkdir(parents=True, exist_ok=True)
            (src / name).write_text(text)
        command = [sys.executable, ROOT / "scripts" / "check-layout", src]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, int(result.stderr != ""))
        return result.stderr

    def test_includes_that_point_down_pass(self):
        self.assertEqual(self.check({"json/a.c": '/* A. */\n#include "base/b.h"\n'}), "")

    def test_each_fault_is_named(self):
        def including(header):
            return f"/* A file. */\n#include {header}\n"

        circle = {"core/a/a.h": including('"core/b/b.h"'), "core/b/b.h": including('"core/a/a.h"')}
        modules = {"web/a.js": '// A.\nimport { b } from "./ui/b.js";'}
        modules["web/ui/b.js"] = '// B.\nimport { a } from "../a.js";'
        for files, says in [
            ({"tool/a.c": including('"store/files.h"')}, "may not include store/files.h"),
            ({"query/a.c": including("<jansson.h>")}, "may not include jansson.h"),
            ({"daemon/http/a.c": including('"store/files.h"')}, "may not include store/files.h"),
            (circle, "include each other"),
            (modules, "include each other"),
            ({"base/a.c": "int a;"}, "should open with a comment"),
            ({"misc/a.c": "/* A. */"}, "in no layer"),
            ({f"base/{number}.c": "/* A. */" for number in range(27)}, "has 27 files"),
        ]:
            with self.subTest(says):
                self.assertIn(says, self.check(files))
