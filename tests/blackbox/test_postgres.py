"""The database: opening it, its password, its format, and moving a SQLite state into it."""

import contextlib
import random
import sqlite3
import unittest
import urllib.parse
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, FIXTURES, LEVEL, LiveCase, LiveDaemon, bulky, raised
from postgres_cluster import PASSWORD
from postgres_support import HAS_POSTGRESQL, PostgresCase, Server, cluster, pooler
from support import run_daemon, wait_until


@unittest.skipIf(HAS_POSTGRESQL, "built with libpq")
class WithoutLibpq(LiveCase):
    def test_a_url_is_refused(self):
        self.state = f"postgresql://game:{PASSWORD}@127.0.0.1/maps"
        refused = run_daemon("--listen", "127.0.0.1:0", *self.arguments())
        self.assertEqual(refused.returncode, 1)
        self.assertIn("no PostgreSQL support", refused.stderr)
        self.assertNotIn(PASSWORD, refused.stderr)


class Mute(Server):
    def attend(self, client):
        pass


class Opening(PostgresCase):
    def assertRefused(self, says, *arguments):
        folder = self.folder()
        env = {"PGHOST": "127.0.0.1", "PGPORT": str(cluster().port), "HOME": str(folder)}
        refused = run_daemon(
            "--listen", "127.0.0.1:0", *self.arguments(), *arguments, env=env, cwd=folder
        )
        self.assertIn(refused.returncode, (1, 2))
        self.assertIn(says, refused.stderr)
        self.assertNotIn(PASSWORD, refused.stdout + refused.stderr)
        self.assertEqual(list(folder.iterdir()), [])

    def test_replicas_start_together_on_an_empty_database(self):
        with ThreadPoolExecutor(6) as threads:
            starts = [threads.submit(LiveDaemon, *self.arguments()) for _ in range(6)]
        daemons = [self.enter(each.result()) for each in starts if not each.exception()]
        self.assertEqual([each.exception() for each in starts], [None] * 6)
        daemons[0].fork("m")
        self.assertEqual([each.patch("m", {}) for each in daemons], [2, 3, 4, 5, 6, 7])

    def test_a_bad_url_is_explained_without_its_password(self):
        place = f"127.0.0.1:{cluster().port}"
        mute = self.enter(Mute())
        for url, says in [
            (f"postgresql://game:{PASSWORD}x@{place}/postgres", "refused the login"),
            (f"postgresql://{PASSWORD}:game@{place}/postgres", "refused the login"),
            (f"postgres://game@{place}/postgres", "PGPASSFILE"),
            (f"postgresql://game:{PASSWORD}@{place}/{PASSWORD}", "createdb"),
            (f"postgresql://game:{PASSWORD}@127.0.0.1:{mute.port}/maps", "does not answer"),
            (f"postgresql://127.0.0.1:{PASSWORD}/maps", "bad port"),
            (f"postgresql://game@{place}/maps?sslmode={PASSWORD}", "bad value"),
            (f"postgresql://game:{PASSWORD}@{place}/maps?sslmode=require", "TLS"),
            (f"postgresql://game:a@{PASSWORD}@{place}/maps", "percent-encode"),
            (f"postgresql://game:1/{PASSWORD}@{place}/maps", "percent-encode"),
            (f"postgresql://game:{PASSWORD}%zz@{place}/maps", "malformed"),
            (f"postgresql://game:{PASSWORD}@[::1/maps", "malformed"),
            (f"postgresql://game@{place}/maps?password=a&{PASSWORD}", "malformed"),
            (f"postgresql:/game:{PASSWORD}@{place}/maps", "--state postgresql://"),
            (f"postgresql:game:{PASSWORD}", "--state postgresql://"),
            (f"mysql://game:{PASSWORD}@{place}/maps", "--state postgresql://"),
            (f"game:{PASSWORD}@{place}", "--state postgresql://"),
            (f"host=127.0.0.1 password={PASSWORD}", "--state postgresql://"),
        ]:
            with self.subTest(url):
                self.assertRefused(says, "--state", url)
        self.assertRefused("--state postgresql://", self.state)
        self.assertRefused("--state postgresql://", "--import-state", self.state)

    def test_the_password_can_stay_off_the_command_line(self):
        folder = self.folder()
        (folder / "pgpass").touch(0o600)
        (folder / "pgpass").write_text(f"127.0.0.1:*:*:game:{PASSWORD}\n")
        (folder / "config").write_text(f"state = {self.state}\n")
        self.state = self.state.replace(f":{PASSWORD}", "")
        self.start(env={"PGPASSFILE": str(folder / "pgpass")}).fork("m")
        daemon = self.enter(LiveDaemon("--config", folder / "config", *self.arguments()[2:]))
        self.assertEqual(daemon.patch("m", {}), 2)

    def test_a_url_may_list_several_hosts(self):
        mute = self.enter(Mute())
        self.state = self.state.replace("@", f"@127.0.0.1:{mute.port},")
        self.assertEqual(self.start().write("PUT", "m", LEVEL).status, 201)

    def test_a_service_file_and_the_environment_overrule_our_defaults(self):
        services = self.folder() / "services"
        services.write_text("[maps]\nconnect_timeout=soon\n[any]\ntarget_session_attrs=standby\n")
        for option, env, says in [
            ("&service=maps", {}, "bad value"),
            ("&service=any", {}, "no connection"),
            ("", {"PGCONNECT_TIMEOUT": "soon"}, "bad value"),
        ]:
            arguments = ["--listen", "127.0.0.1:0", *self.arguments(), "--state"]
            env = {"PGSERVICEFILE": str(services), **env}
            self.assertIn(says, run_daemon(*arguments, self.state + option, env=env).stderr)

    def test_a_pooler_must_give_each_replica_a_session(self):
        for round_robin in 0, 1:
            pooled = self.enter(pooler(self.state, "transaction", round_robin))
            for _ in range(3):
                self.assertRefused("pool_mode to session", "--state", pooled)
        self.state = self.enter(pooler(self.state, "session"))
        with self.start() as first:
            first.fork("m")
        writer, follower = self.start(), self.start()
        self.assertEqual(follower.read("m", min_version=writer.patch("m", {})).status, 200)

    def test_a_database_that_will_not_do_is_refused(self):
        latin = cluster().new_database("ENCODING LATIN1 TEMPLATE template0")
        self.assertRefused("--encoding UTF8", "--state", latin)
        read_only = "&options=--default_transaction_read_only%3Don"
        self.assertRefused("standby", "--state", self.state + read_only)
        self.assertRefused("lacks a privilege", "--state", cluster().url("postgres"))
        self.sql("CREATE SCHEMA hexmapd; CREATE TABLE hexmapd.maps (name text)")
        self.assertRefused("does not hold the tables")
        self.sql("CREATE TABLE hexmapd.format AS SELECT 3 AS version")
        self.assertRefused("newer hexmapd")


class Storage(PostgresCase):
    def count(self, table):
        return int(self.sql(f"SELECT count(*) FROM hexmapd.{table}"))

    def test_format_1_opens_whole(self):
        self.sql((FIXTURES / "postgres-1.sql").read_text(encoding="utf-8"))
        self.assertHoldsFixture()

    def test_names_and_text_stay_text(self):
        names = ["it's", "a\\", "\\'); COMMIT; --", '"{é,😀}"', "$$ $1 %s", "NULL"]
        writer, follower = self.start(), self.start()
        for name in names:
            path = urllib.parse.quote(name)
            key = writer.fork(path)
            edit = {"markers": {"note": {"hex": [0, 0], "properties": {name: name + "\n\t"}}}}
            version = writer.patch(path, edit)
            export = follower.get(f"/v1/maps/{path}/export", {"key": key, "min_version": version})
            self.assertEqual(export.json["markers"], edit["markers"])
            follower.succeed("DELETE", path)
        self.assertEqual(self.count("maps"), 0)

    def test_rows_follow_the_maps_not_the_edits(self):
        daemon = self.start()
        for name in "a", "b", "c":
            daemon.fork(name)
        self.assertEqual(self.count("snapshots"), 1)
        for _ in range(60):
            daemon.patch("a", bulky(100_000))
        wait_until(lambda: self.count("patches") < 15, "compaction")
        self.assertEqual(self.count("snapshots"), 2)
        self.assertEqual(self.start().read("a/export").body, daemon.read("a/export").body)
        daemon.fork("a", "b")
        self.assertEqual((self.count("snapshots"), self.count("patches")), (1, 0))
        for name in "a", "b", "c":
            daemon.patch(name, raised(1))
            daemon.succeed("DELETE", name)
        self.assertEqual([self.count(each) for each in ("maps", "snapshots", "patches")], [0] * 3)

    def test_plans_made_for_tiny_tables_do_not_scan_them_once_they_are_large(self):
        def use_every_statement(name):
            writer.fork(name)
            self.assertEqual(follower.read(name, min_version=1).status, 200)
            for _ in range(3):
                version = writer.patch(name, bulky(100_000))
            self.assertEqual(follower.read(name, min_version=version).status, 200)
            writer.fork(name)
            writer.succeed("DELETE", name)

        writer, follower = self.start(), self.start()
        writer.fork("m")
        writer.patch("m", {})
        self.sql("ANALYZE hexmapd.maps, hexmapd.patches, hexmapd.changes, hexmapd.snapshots")
        use_every_statement("first")
        self.sql(
            "SET search_path = hexmapd;"
            "INSERT INTO patches SELECT generate_series(1, 5000), 1, '{}', '', '';"
            "INSERT INTO changes SELECT generate_series(-5000, -1), 0, '{}';"
            "INSERT INTO snapshots SELECT int4send(generate_series(1, 5000)), '', 2;"
            "INSERT INTO maps SELECT generate_series(1, 5000), 1, stamp, key_digest, 1, false,"
            " snapshot, 1, checksum, checksum, 0, 0 FROM maps"
        )
        use_every_statement("second")
        writer.stop()
        follower.stop()
        sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'hexmapd'"
        wait_until(lambda: self.sql(sessions) == "0")
        rows_read = "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables"
        self.assertIn(int(self.sql(rows_read)), range(20, 2000))

    def test_a_large_map_goes_there_and_back(self):
        text = random.Random(1).randbytes(6_000_000).hex()
        markers = {"note": {"hex": [0, 0], "properties": {"text": text}}}
        self.start().succeed("PUT", "m", {**LEVEL, "markers": markers})
        self.assertTrue(self.start().read("m").json["markers"] == markers)

    def test_a_damaged_snapshot_is_reported_and_an_upload_mends_it(self):
        self.start().fork("m")
        self.sql("UPDATE hexmapd.snapshots SET bytes = 'rubbish'")
        daemon = self.start()
        self.assertProblem(daemon.read("m"), 503, "store_unavailable", says="damaged")
        daemon.fork("other")
        self.assertEqual(self.start().elevation("m"), 0)


class Importing(PostgresCase):
    def setUp(self):
        super().setUp()
        self.source = self.folder()

    def run_import(self):
        return run_daemon("--state", self.state, "--import-state", self.source)

    def assertNotImported(self, says):
        refused = self.run_import()
        self.assertEqual(refused.returncode, 1)
        self.assertIn(says, refused.stderr)

    def alter_source(self, script):
        with contextlib.closing(sqlite3.connect(self.source / "maps.db")) as database:
            database.executescript(script)

    def test_keys_versions_history_and_floors_are_kept(self):
        self.alter_source((FIXTURES / "state-1.sql").read_text(encoding="utf-8"))
        self.assertRegex(self.run_import().stdout, r"^Copied \d+ maps")
        self.assertHoldsFixture()
        with contextlib.closing(sqlite3.connect(self.source / "maps.db")) as database:
            self.assertEqual(database.execute("SELECT * FROM format").fetchall(), [(1,)])

    def test_a_damaged_map_stays_damaged_and_private(self):
        with self.start("--state", self.source) as single:
            for name in "head", "patch", "sound":
                single.fork(name)
                single.patch(name, raised(len(name)))
            single.patch("patch", raised(6))
        self.alter_source(
            "UPDATE maps SET is_public = 1 WHERE name = 'head';"
            "UPDATE patches SET text = replace(text, '6', '7')"
        )
        self.assertEqual(self.run_import().returncode, 0)
        daemon = self.start()
        self.assertEqual(daemon.get("/v1/maps/head").status, 404)
        for name in "head", "patch":
            self.assertProblem(daemon.read(name), 503, "store_unavailable", says="damaged")
        self.assertEqual(daemon.elevation("sound"), 5)

    def test_replies_are_the_same_and_running_replicas_see_them(self):
        def replies(daemon):
            exports = [
                daemon.get(f"/v1/maps/{name}/export", {"key": key, "min_version": 1})
                for name, key in keys.items()
            ]
            listener = self.listen(daemon, "m0", "since=35")
            events = [listener.next() for _ in range(6)]
            events.append(daemon.get("/v1/maps", headers=AUTH).json)
            return [(each.status, each.headers["ETag"], each.body) for each in exports], events

        with self.start("--state", self.source) as single:
            keys = {f"m{number}": single.fork(f"m{number}", ttl=3600) for number in range(20)}
            for number in range(40):
                single.patch("m0", {**bulky(50_000), **raised(number)})
                single.patch(f"m{1 + number % 9}", raised(number))
            before = replies(single)
            self.assertNotImported("in use by another hexmapd")
        replica = self.start()
        self.assertEqual(self.run_import().stdout, "Copied 20 maps into the database.\n")
        self.assertTrue(replies(replica) == before)
        self.assertNotImported("holds maps already")
        self.assertTrue(replies(self.start("--state", self.source)) == before)

    def test_a_failed_import_leaves_nothing(self):
        self.assertNotImported("give a folder that --state made")
        self.assertEqual(list(self.source.iterdir()), [])
        with self.start("--state", self.source) as single:
            for name in "a", "b":
                single.fork(name)
                single.patch(name, bulky(300_000))
        self.alter_source("ALTER TABLE snapshots RENAME TO lost")
        self.assertNotImported("state folder")
        self.assertEqual(self.sql("SELECT count(*) FROM hexmapd.maps"), "0")
        self.state = self.folder()
        self.assertNotImported("--state postgresql://")
