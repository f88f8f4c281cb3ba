"""Runs the test files side by side, since they mostly wait: run.py [test_NAME...]"""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(name):
    """Gives the number of tests that passed, and of those that failed."""
    started = time.monotonic()
    result = subprocess.run(
        [sys.executable, "-m", "unittest", name],
        cwd=HERE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    ran = re.search(r"^Ran (\d+) test", result.stdout, re.MULTILINE)
    verdict = result.stdout.strip().splitlines()[-1]
    counts = {kind: int(count) for kind, count in re.findall(r"(\w+)=(\d+)", verdict)}
    failed = max(counts.get("failures", 0) + counts.get("errors", 0), result.returncode != 0)
    passed = max(0, (int(ran[1]) if ran else 0) - failed - counts.get("skipped", 0))
    report = result.stdout if failed else ""
    print(f"{report}{name}: {verdict} in {time.monotonic() - started:.0f} s", flush=True)
    return passed, failed


def main():
    names = sys.argv[1:] or sorted(path.stem for path in HERE.glob("test_*.py"))
    with ThreadPoolExecutor(2 * os.cpu_count()) as runner:
        passed, failed = map(sum, zip(*runner.map(run, names)))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
