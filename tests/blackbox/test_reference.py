"""docs/reference.md is what the declarations give today."""

import subprocess
import sys

from support import HEXMAPD, PATIENCE, ROOT, Case


class ReferenceTest(Case):
    maxDiff = None

    def test_the_page_is_not_stale(self):
        fresh = self.folder() / "reference.md"
        script = ROOT / "scripts" / "write-reference"
        command = [sys.executable, script, "--daemon", HEXMAPD, "--output", fresh]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(
            (ROOT / "docs" / "reference.md").read_text(encoding="utf-8"),
            fresh.read_text(encoding="utf-8"),
            "run scripts/write-reference",
        )
