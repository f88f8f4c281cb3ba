"""What the tests of installing share. They build on build/release."""

import functools
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "build" / "release"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"]

# The helpers of the black-box tests serve here too.
sys.path.append(str(ROOT / "tests" / "blackbox"))


def run(*command, env=None, **options):
    """Gives what it printed, on both streams. It must succeed."""
    result = subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert result.returncode == 0, f"{command} gave {result.returncode}:\n{result.stdout[-6000:]}"
    return result.stdout


def make(*targets):
    return run(ROOT / "scripts" / "build", "release", *targets)


def symbols(*options):
    """The names that nm lists, without their versions."""
    lines = [line.split() for line in run("nm", "--extern-only", *options).splitlines()]
    return {words[-1].split("@")[0] for words in lines if len(words) > 1 and words[-2] not in "Aw"}


def temporary_folder():
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    return Path(folder.name)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@functools.cache
def tarball():
    make("dist")
    return max(RELEASE.glob("hexmapd-*.tar.gz"), key=os.path.getmtime)


def unpacked_tarball():
    folder = temporary_folder()
    run("tar", "-xf", tarball(), "-C", folder, "--strip-components=1")
    return folder
