"""Creating a store, and upgrading one from format 1, whatever is killed or racing meanwhile."""

import contextlib
import itertools
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from live_support import FIXTURES, LiveCase, LiveDaemon
from postgres_cluster import program
from postgres_support import PostgresCase
from support import HEXMAPD, wait_until


class Sqlite(LiveCase):
    def kill_at_each_step(self, prepare, check):
        """strace kills the daemon at the nth use of a call, until it starts before that."""
        kills = 0
        for call, stride in (
            ("pwrite64", 5),
            ("fdatasync,fsync", 1),
            ("/^rename", 1),
            ("/^unlink", 2),
        ):
            for nth in itertools.count(1, stride):
                shutil.rmtree(self.state, ignore_errors=True)
                prepare()
                killer = ["strace", "-D", "-o", "/dev/null", "-e", f"trace={call}", "-e"]
                killer.append(f"inject={call}:signal=KILL:when={nth}")
                command = [*killer, HEXMAPD, "--listen", "127.0.0.1:0", *map(str, self.arguments())]
                with subprocess.Popen(
                    command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                ) as daemon:
                    has_started = daemon.stdout.readline()
                    daemon.kill()
                if has_started:
                    break
                kills += 1
                check()
        self.assertGreater(kills, 8)

    def start(self, *more, **options):
        """Stops the one before, since they share the folder."""
        self.stop()
        self.daemon = super().start(*more, **options)
        return self.daemon

    def stop(self):
        if hasattr(self, "daemon"):
            self.daemon.stop()

    def test_a_kill_during_the_first_start_leaves_a_folder_that_works(self):
        self.kill_at_each_step(self.stop, lambda: (self.start().fork("m"), self.stop()))

    def test_a_kill_during_the_upgrade_loses_nothing(self):
        def write_format_1():
            self.state.mkdir()
            with contextlib.closing(sqlite3.connect(self.state / "maps.db")) as database:
                database.executescript((FIXTURES / "state-1.sql").read_text(encoding="utf-8"))
                database.execute("PRAGMA journal_mode = WAL")

        self.kill_at_each_step(write_format_1, lambda: (self.assertHoldsFixture(), self.stop()))


class Postgres(PostgresCase):
    def setUp(self):
        super().setUp()
        self.sql((FIXTURES / "postgres-1.sql").read_text(encoding="utf-8"))

    def session(self, script):
        """A psql that has run the script, and stays connected."""
        psql = self.enter(
            subprocess.Popen(
                [program("psql"), "-XqAt", self.state],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        print(f"SET search_path = hexmapd; {script}; SELECT 'done';", file=psql.stdin, flush=True)
        self.assertEqual(psql.stdout.readline(), "done\n")
        return psql

    def await_waiting(self, count):
        waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        wait_until(lambda: int(self.sql(waiting)) == count)

    def test_replicas_start_together_and_wait_out_a_slow_upgrade(self):
        reader = self.session("BEGIN; LOCK patches IN ACCESS SHARE MODE")
        with ThreadPoolExecutor(4) as threads:
            starts = [threads.submit(LiveDaemon, *self.arguments()) for _ in range(4)]
            self.await_waiting(4)
            time.sleep(4.2)  # longer than a replica waits at any other time
            reader.communicate("COMMIT;")
        for each in starts:
            self.assertEqual(self.enter(each.result()).read("match").json["version"], 3)
        self.assertHoldsFixture()

    def test_an_upgrade_that_is_cut_off_changes_nothing(self):
        # This holds the upgrade up at its last statement.
        blocker = self.session("BEGIN; LOCK format IN SHARE MODE")
        command = [HEXMAPD, "--listen", "127.0.0.1:0", *map(str, self.arguments())]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as daemon:
            try:
                self.await_waiting(1)
            finally:
                daemon.kill()
        self.sql("SELECT pg_terminate_backend(pid, 10000) FROM pg_locks WHERE NOT granted")
        blocker.communicate("COMMIT;")
        self.assertEqual(self.sql("SELECT * FROM hexmapd.format"), "1")
        self.assertHoldsFixture()

    def test_a_replica_that_knows_only_format_1_can_add_no_row(self):
        old = self.session(
            "PREPARE put AS INSERT INTO maps SELECT name, version, stamp, key_digest, hex_count,"
            " is_public, snapshot, snapshot_version FROM maps"
            " ON CONFLICT (name) DO UPDATE SET version = 9;"
            "PREPARE patch AS INSERT INTO patches SELECT 'match', 4, '{}';"
            "PREPARE compact AS INSERT INTO snapshots SELECT digest, bytes FROM snapshots"
            " ON CONFLICT (digest) DO UPDATE SET bytes = ''"
        )
        self.start()
        said, _ = old.communicate("EXECUTE put; EXECUTE patch; EXECUTE compact;")
        self.assertEqual(said.count("violates not-null"), 3, said)
        self.assertHoldsFixture()
