"""Stored rows and pages that have been damaged: none is served, and each map can be replaced."""

import contextlib
import os
import random
import resource
import shutil
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor

from live_support import FIXTURES, LEVEL, LiveCase, raised
from postgres_support import PostgresCase
from support import run_daemon

PAGE = 4096


def noted(seed, size):
    """Markers that do not compress."""
    text = random.Random(seed).randbytes(size // 2).hex()
    return {"markers": {"note": {"hex": [0, 0], "properties": {"text": text}}}}


class SqliteCase(LiveCase):
    def sql(self, script):
        with contextlib.closing(sqlite3.connect(self.state / "maps.db")) as database:
            database.executescript(script)

    def select(self, query):
        with contextlib.closing(sqlite3.connect(self.state / "maps.db")) as database:
            return database.execute(query).fetchall()


class Rows:
    """For both stores. The map `m` is damaged, and `other` must not suffer."""

    damage = [
        "UPDATE patches SET text = replace(text, '71', '70')",
        "UPDATE patches SET text = replace(text, '72', '73')",
        "UPDATE patches SET stamp_before = checksum WHERE text LIKE '%71%'",
        "UPDATE patches SET version = 4 WHERE text LIKE '%71%'",
        "UPDATE patches SET (text, stamp_before, checksum) = (SELECT text, stamp_before, checksum"
        " FROM patches WHERE text LIKE '%81%') WHERE text LIKE '%71%'",
        *[
            f"UPDATE maps SET {change} WHERE name = 'm'"
            for change in [
                "is_public = true",
                "key_digest = (SELECT key_digest FROM maps WHERE name = 'other')",
                "snapshot = (SELECT snapshot FROM maps WHERE name = 'other')",
                "snapshot_version = 3",
                "version = 2",
                "version = 0",
                "version = version + 4611686018427387904",
                "stamp = 'short'",
                "hex_count = 5",
            ]
        ],
    ]

    def test_damage_is_found_and_the_map_can_be_replaced_or_deleted(self):
        daemon = self.start()
        other_key = daemon.succeed("PUT", "other", {**LEVEL, "fill": "wood"})["key"]
        for elevation in 81, 82:
            daemon.patch("other", raised(elevation))
        other = daemon.read("other/export").body
        for number, damage in enumerate(self.damage):
            daemon.fork("m")
            first = daemon.patch("m", raised(71))
            daemon.patch("m", raised(72))
            daemon.stop()
            self.alter(damage.replace("version = 4 ", f"version = {first + 3} "))
            daemon = self.start()
            with self.subTest(damage):
                self.assertProblem(daemon.read("m"), 503, "store_unavailable", says="damaged")
                self.assertEqual(daemon.get("/v1/maps/m").status, 404)
                self.assertGreaterEqual(daemon.get("/v1/maps/m", {"key": other_key}).status, 404)
                if number % 2:
                    daemon.succeed("DELETE", "m")
                daemon.fork("m")
                self.assertLess(max(daemon.patch("m", raised(each)) for each in range(3)), 1000)
                daemon.stop()
                daemon = self.start()
                self.assertEqual(daemon.elevation("m"), 2)
                self.assertEqual(daemon.read("other/export").body, other)

    def test_rows_from_format_1_are_checked_from_then_on(self):
        self.load_format_1()
        self.start().stop()
        self.alter("""UPDATE patches SET text = replace(text, '"cost":3', '"cost":2')""")
        self.assertProblem(self.start().read("match"), 503, "store_unavailable", says="damaged")


class SqliteRows(Rows, SqliteCase):
    damage = Rows.damage + [
        "UPDATE maps SET last_patch = 2 WHERE name = 'm'",
        "UPDATE patches SET previous = 1 WHERE text LIKE '%72%'",
        "UPDATE patches SET previous = id WHERE text LIKE '%72%'",
    ]

    def alter(self, script):
        self.sql(script)

    def load_format_1(self):
        self.state.mkdir()
        self.sql((FIXTURES / "state-1.sql").read_text(encoding="utf-8"))


class PostgresRows(Rows, PostgresCase):
    def alter(self, script):
        self.sql("SET search_path = hexmapd;" + script)

    def load_format_1(self):
        self.sql((FIXTURES / "postgres-1.sql").read_text(encoding="utf-8"))


class Pages(SqliteCase):
    def fill(self):
        """Gives each map's export. Snapshots and patches spill over onto overflow pages."""
        with self.start() as daemon:
            for seed, name in enumerate(["a", "b", "c"]):
                daemon.succeed("PUT", name, {**LEVEL, **noted(seed, 16_000)})
                for size in 1500, 9000, 1500:
                    daemon.patch(name, noted(seed, size))
            daemon.fork("gone")
            daemon.succeed("DELETE", "gone")
            return {name: daemon.read(f"{name}/export").body for name in ["a", "b", "c"]}

    def spoil(self, page):
        """Its first bytes hold its kind, or the link to the next overflow page."""
        with open(self.state / "maps.db", "r+b") as file:
            os.pwrite(file.fileno(), b"\xff" * 64, (page - 1) * PAGE)

    def test_any_page_but_the_schema_may_be_lost(self):
        exports = self.fill()
        sound = shutil.copy(self.state / "maps.db", self.folder())
        ((format_page,),) = self.select("SELECT rootpage FROM sqlite_master WHERE name = 'format'")
        shared = self.select("SELECT rootpage FROM sqlite_master WHERE type = 'table'")
        for page in set(range(2, os.path.getsize(sound) // PAGE + 1)) - {format_page}:
            shutil.copy(sound, self.state / "maps.db")
            self.spoil(page)
            with self.subTest(page):
                with self.start() as daemon:
                    # On every other page, a write is the first to meet the damage.
                    if page % 2:
                        daemon.succeed("DELETE", "a")
                    replies = {name: daemon.read(f"{name}/export") for name in ["b", "c"]}
                    lost = [name for name in replies if replies[name].body != exports[name]]
                    for name in lost:
                        self.assertProblem(replies[name], 503, "store_unavailable", says="damaged")
                    self.assertTrue(len(lost) < 2 or (page,) in shared or self.is_leaf(sound, page))
                    for name in exports:
                        daemon.fork(name)
                        daemon.patch(name, raised(page))
                with self.start() as daemon:
                    self.assertEqual([daemon.elevation(name) for name in exports], [page] * 3)

    def is_leaf(self, path, page):
        with open(path, "rb") as file:
            return os.pread(file.fileno(), 1, (page - 1) * PAGE) == b"\x0d"

    def spoil_patch_of_a(self):
        marker = noted(0, 9000)["markers"]["note"]["properties"]["text"][4000:4040].encode()
        self.spoil((self.state / "maps.db").read_bytes().index(marker) // PAGE + 1)

    def test_a_rebuild_is_logged_and_keeps_the_old_file(self):
        exports = self.fill()
        self.spoil_patch_of_a()
        daemon = self.start()
        daemon.succeed("DELETE", "a")
        (kept,) = self.state.glob("maps.db.damaged-*")
        self.assertIn(kept.name, daemon.log)
        self.assertEqual(daemon.read("b/export").body, exports["b"])
        daemon.stop(signal.SIGKILL)
        self.assertEqual(self.select("PRAGMA integrity_check"), [("ok",)])

    def test_without_room_to_rebuild_other_maps_are_still_written(self):
        self.fill()
        self.spoil_patch_of_a()
        daemon = self.start()
        (self.state / "maps.db.new").mkdir()
        with ThreadPoolExecutor(2) as threads:
            edits = threads.submit(lambda: [daemon.patch("b", raised(n)) for n in range(100)])
            while not edits.done():
                refused = daemon.write("DELETE", "a")
                self.assertEqual(refused.status, 503)
            self.assertEqual(edits.result()[-1], 104)
        self.assertProblem(daemon.write("DELETE", "a"), 503, "store_unavailable", says="make room")
        self.assertProblem(daemon.read("a"), 503, "store_unavailable", says="damaged")

    def test_a_page_that_is_out_of_order_is_rebuilt_when_a_row_is_missed(self):
        with self.start() as daemon:
            daemon.fork("m")
            for elevation in range(3):
                daemon.patch("m", raised(elevation))
        ((page,),) = self.select("SELECT rootpage FROM sqlite_master WHERE name = 'patches'")
        with open(self.state / "maps.db", "r+b") as file:
            row_pointers = (page - 1) * PAGE + 8
            first_three = os.pread(file.fileno(), 6, row_pointers)
            os.pwrite(file.fileno(), first_three[4:] + first_three[:4], row_pointers)
        self.assertProblem(self.start().read("m"), 503, "store_unavailable", says="damaged")
        self.assertEqual(self.select("PRAGMA integrity_check"), [("ok",)])

    def test_a_flipped_bit_in_the_index_of_names_hides_no_map(self):
        with self.start() as daemon:
            daemon.fork("a-name")
            daemon.patch("a-name", raised(3))
        content = (self.state / "maps.db").read_bytes()
        start, _, end = content.rpartition(b"a-name")
        (self.state / "maps.db").write_bytes(start + b"a-oame" + end)
        self.assertEqual(self.start().elevation("a-name"), 3)

    def test_a_file_that_was_cut_short_is_refused_and_left_alone(self):
        self.fill()
        for how in signal.SIGTERM, signal.SIGKILL:
            daemon = self.start()
            daemon.patch("a", {})
            daemon.stop(how)
            sound = (self.state / "maps.db").read_bytes()
            for length in 0, 1, 100, PAGE, len(sound) // 2:
                (self.state / "maps.db").write_bytes(sound[:length])
                refused = run_daemon("--listen", "127.0.0.1:0", *self.arguments())
                self.assertRegex(refused.stderr, "lost some or all.*restore a backup")
                self.assertEqual((self.state / "maps.db").read_bytes(), sound[:length])
            (self.state / "maps.db").write_bytes(sound)
        self.assertEqual(self.start().read("a").json["version"], 6)


class FullDisk(SqliteCase):
    """A limit on the size of files stands in for a full disk, since that needs no root."""

    def start_without_room(self):
        return self.start(prefix=["prlimit", "--fsize=2000:unlimited"])

    def make_room(self, daemon):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)

    def test_a_restart_serves_reads_and_then_recovers(self):
        daemon = self.start()
        daemon.fork("m")
        for elevation, how in enumerate([signal.SIGTERM, signal.SIGKILL], 1):
            daemon.patch("m", raised(elevation))
            daemon.stop(how)
            daemon = self.start_without_room()
            self.assertEqual(daemon.elevation("m"), elevation)
            self.assertProblem(
                daemon.write("PATCH", "m", {}), 503, "store_unavailable", says="disk"
            )
            self.make_room(daemon)
            self.assertEqual(self.select("SELECT version FROM maps"), [(elevation + 1,)])
        self.assertEqual(daemon.patch("m", {}), 4)

    def test_format_1_is_read_until_there_is_room_to_upgrade_it(self):
        self.state.mkdir()
        self.sql((FIXTURES / "state-1.sql").read_text(encoding="utf-8"))
        daemon = self.start_without_room()
        self.assertEqual(daemon.elevation("match", (1, 2)), -1)
        self.assertProblem(daemon.write("PATCH", "match", {}), 503, "store_unavailable")
        daemon.stop()
        self.assertHoldsFixture()
