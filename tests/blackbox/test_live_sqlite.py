"""The state folder: its files, its format, a full disk, backups, and syncing."""

import contextlib
import os
import re
import resource
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from live_support import FIXTURES, LEVEL, TOKEN, LiveCase, bulky, raised
from support import ROOT, run_daemon, wait_until


class StateFolder(LiveCase):
    def run_sql(self, script):
        self.state.mkdir(exist_ok=True)
        with contextlib.closing(sqlite3.connect(self.state / "maps.db")) as database:
            database.executescript(script)

    def content(self):
        return b"".join(path.read_bytes() for path in self.state.iterdir())

    def assertRefused(self, says):
        refused = run_daemon("--listen", "127.0.0.1:0", *self.arguments())
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr, re.escape(f"{self.state}: ") + ".*" + says)

    def test_a_document_too_long_to_hold_in_memory_is_stored_whole(self):
        note = bulky(50_000)["markers"]["note"]
        markers = {f"note {number}": note for number in range(200)}
        with self.start() as daemon:
            daemon.succeed("PUT", "m", {**daemon.read("level/export").json, "markers": markers})
        self.assertEqual(self.start().read("m/export").json["markers"], markers)

    def test_the_files_are_private_and_hold_no_secret(self):
        key = self.start(umask=0).fork("m")
        self.assertEqual(self.state.stat().st_mode & 0o777, 0o700)
        self.assertEqual(
            [path.stat().st_mode & 0o777 for path in self.state.iterdir()], [0o600] * 3
        )
        for secret in key.encode(), bytes.fromhex(key), TOKEN.encode():
            self.assertNotIn(secret, self.content())

    def test_a_second_daemon_is_refused(self):
        first = self.start()
        self.assertRefused("in use by another hexmapd")
        self.assertEqual(run_daemon("--check", *self.arguments()).returncode, 0)
        self.assertEqual(first.write("PUT", "m", LEVEL).status, 201)

    def test_state_that_is_not_this_releases_is_refused_and_left_alone(self):
        self.run_sql("CREATE TABLE recipes (name)")
        self.assertRefused("not hexmapd's")
        self.run_sql("CREATE TABLE format (version); INSERT INTO format VALUES (3)")
        before = self.content()
        self.assertRefused("newer hexmapd")
        self.assertEqual(self.content(), before)
        (self.state / "maps.db").write_text("not a database\n" * 100)
        self.assertRefused("restore a backup")
        self.state /= "no/such/folder"
        self.assertRefused("cannot create it")

    def test_format_1_opens_whole(self):
        self.run_sql((FIXTURES / "state-1.sql").read_text(encoding="utf-8"))
        self.assertHoldsFixture()
        self.assertEqual(list(self.state.glob("*damaged*")), [])

    def test_disk_use_follows_the_maps_not_the_edits(self):
        daemon = self.start()
        daemon.fork("kept")
        daemon.fork("a-finished-match")
        for _ in range(100):
            daemon.patch("a-finished-match", bulky(100_000))
        wait_until(lambda: len(self.content()) < 2_000_000, "compaction")
        daemon.succeed("DELETE", "a-finished-match")
        daemon.stop()
        self.assertLess(len(self.content()), 64_000)
        self.assertNotRegex(self.content(), b"a-finished-match|xxxx")

    def test_a_full_disk_refuses_writes_and_serves_reads(self):
        with self.start() as daemon:
            daemon.fork("m")
            daemon.fork("unloaded")
        daemon = self.start()
        unlimited = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (200_000, unlimited[1]))
        version = 1
        while (reply := daemon.write("PATCH", "m", raised(version + 1))).status == 200:
            version += 1
        self.assertProblem(reply, 503, "store_unavailable", says="disk")
        self.assertProblem(daemon.write("PUT", "new", LEVEL), 503, "store_unavailable")
        self.assertEqual((daemon.elevation("m"), daemon.elevation("unloaded")), (version, 0))
        self.assertEqual(daemon.read("new").status, 404)
        self.assertEqual(daemon.get("/healthz").json["store"], "unavailable")
        self.assertEqual(daemon.metric("hexmapd_store_up"), 0)

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, unlimited)
        self.assertEqual(daemon.patch("m", raised(-1)), version + 1)
        self.assertEqual(daemon.get("/healthz").json["store"], "ok")
        daemon.stop(signal.SIGKILL)
        self.assertEqual(self.start().elevation("m"), -1)

    def test_backup_and_restore_as_documented(self):
        page = (ROOT / "docs" / "live-maps.md").read_text(encoding="utf-8")
        back_up, restore = re.findall(r"```sh\n([^`]*\$BACKUP[^`]*)```", page)
        paths = {**os.environ, "STATE": str(self.state), "BACKUP": str(self.folder() / "backup.db")}
        daemon = self.start()
        key = daemon.fork("m")
        daemon.patch("m", raised(2))
        etags, is_done = {}, threading.Event()

        def keep_writing():
            while not is_done.is_set():
                version = len(etags) + 3
                etags[version] = daemon.write("PATCH", "m", raised(version)).headers["ETag"]

        writing = self.enter(ThreadPoolExecutor(1)).submit(keep_writing)
        try:
            subprocess.run(["sh", "-ec", back_up], env=paths, check=True)
        finally:
            is_done.set()
        writing.result()
        etags.update({len(etags) + 3: daemon.write("PATCH", "m", {}).headers["ETag"]})
        daemon.stop(signal.SIGKILL)
        subprocess.run(["sh", "-ec", restore], env=paths, check=True)

        daemon = self.start()
        version = daemon.get("/v1/maps/m", {"key": key}).json["version"]
        self.assertEqual(daemon.elevation("m"), version)
        diverged = daemon.write("PATCH", "m", raised(-1))
        self.assertNotEqual(diverged.headers["ETag"], etags[version + 1])

    def test_each_reply_follows_a_sync_of_what_was_written(self):
        trace = self.folder() / "trace"
        calls = "trace=pwrite64,fsync,fdatasync,sendto,sendmsg"
        daemon = self.start(
            prefix=["strace", "-D", "-f", "-y", "-e", calls, "-o", trace],
            env={"ASAN_OPTIONS": "detect_leaks=0"},  # that check needs ptrace for itself
        )
        daemon.fork("m")
        for elevation in range(5):
            daemon.patch("m", raised(elevation))
        daemon.succeed("DELETE", "m")
        daemon.stop()
        wait_until(lambda: "+++ exited" in trace.read_text())
        marks = {r"pwrite64\(.*-wal>": "w", r"sync(\(.*-wal>| resumed>)\) += 0": "s", "HTTP/1": "R"}
        lines = trace.read_text().splitlines()
        order = "".join(
            mark for line in lines for what, mark in marks.items() if re.search(what, line)
        )
        self.assertRegex(order, r"^([ws]*ws+R){7}[ws]*$")
