"""The docs' commands for a daemon that is run by hand, when things go wrong.

packaging/smoke-systemd runs them on the packaged service.
"""

import os
import re
import signal
import subprocess

from live_support import LiveCase, bulky, raised
from postgres_cluster import unprivileged
from postgres_support import PostgresCase
from support import BUILD, PATIENCE, ROOT


def run_documented(page, marker, state, backup="", changes={}):
    """Runs the one block of commands that has `marker`, in a shell that goes on after errors."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    [script] = [block for block in re.findall(r"```sh\n(.*?)```", text, re.S) if marker in block]
    for shown, used in changes.items():
        script = script.replace(shown, used)
    env = {**os.environ, "STATE": str(state), "BACKUP": str(backup)}
    env["PATH"] = f"{BUILD}:{env['PATH']}"
    return subprocess.run(
        ["sh", "-c", script], env=env, capture_output=True, text=True, timeout=PATIENCE
    )


class Recipes(LiveCase):
    def new_state(self):
        return self.folder() / "état du jeu"

    def setUp(self):
        super().setUp()
        self.backup = self.folder() / "last night.db"
        self.daemon = self.start()
        self.daemon.fork("m")
        self.daemon.patch("m", {**raised(1), **bulky(50_000)})
        self.assertSucceeds(self.back_up())
        self.daemon.patch("m", raised(2))

    def back_up(self):
        return run_documented("live-maps.md", "VACUUM INTO", self.state, self.backup)

    def restore(self):
        return run_documented("live-maps.md", "integrity_check", self.state, self.backup)

    def assertSucceeds(self, result):
        self.assertEqual(result.returncode, 0, result.stderr)

    def assertRestoreIsRefused(self):
        self.assertNotEqual(self.restore().returncode, 0)
        self.assertEqual(list(self.state.parent.iterdir()), [self.state])

    def test_a_backup_replaces_the_last_only_when_it_is_whole(self):
        self.assertSucceeds(self.back_up())
        self.assertEqual(self.backup.stat().st_mode & 0o777, 0o600)
        self.daemon.stop()
        (self.state / "maps.db").write_text("not a database\n" * 100)
        self.assertNotEqual(self.back_up().returncode, 0)
        self.assertSucceeds(self.restore())
        self.assertEqual(self.start().elevation("m"), 2)

    def test_restoring_is_refused_while_the_daemon_runs(self):
        self.assertRestoreIsRefused()
        self.assertEqual(self.daemon.elevation("m"), 2)

    def test_a_bad_backup_leaves_the_folder_alone(self):
        self.daemon.stop()
        whole = self.backup.read_bytes()
        for content in b"", whole[: len(whole) // 2], whole[:8192].ljust(len(whole)), b"text" * 99:
            self.backup.write_bytes(content)
            self.assertRestoreIsRefused()
        self.backup.unlink()
        self.assertRestoreIsRefused()
        self.assertEqual(self.start().elevation("m"), 2)

    def test_a_link_stays_and_every_old_folder_is_kept(self):
        self.daemon.stop(signal.SIGKILL)
        target = self.state.rename(self.folder() / "private")
        self.state.symlink_to(target)
        for _ in range(2):
            self.assertSucceeds(self.restore())
        self.assertEqual(self.state.readlink(), target)
        self.assertEqual(self.start().elevation("m"), 1)
        self.assertEqual(self.start("--state", f"{target}.~1~").elevation("m"), 2)

    def test_restoring_needs_no_old_folder(self):
        self.state = self.new_state()
        self.assertSucceeds(self.restore())
        self.assertEqual(self.state.stat().st_mode & 0o777, 0o700)
        self.assertEqual(self.start().elevation("m"), 1)

    def test_root_leaves_no_file_of_its_own(self):
        if not (owner := unprivileged()):
            self.skipTest("not run by root")
        self.daemon.stop()
        for path in self.state, *self.state.iterdir():
            os.chown(path, owner["user"], owner["group"])
        for step in self.back_up, self.restore:
            self.assertSucceeds(step())
            owners = {path.stat().st_uid for path in (self.state, *self.state.iterdir())}
            self.assertEqual(owners, {owner["user"]})


class Importing(PostgresCase):
    def test_as_documented(self):
        folder = self.folder()
        with self.start("--state", folder) as single:
            single.fork("m")
            single.patch("m", raised(3))
        database = {"postgresql://game@db.example.com/maps": f"'{self.state}'"}
        result = run_documented("replicas.md", '--import-state "$STATE"', folder, changes=database)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.start().elevation("m"), 3)
