"""Several daemons on one database."""

import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LEVEL, raised
from postgres_cluster import PASSWORD
from postgres_support import PostgresCase, cluster
from support import wait_until


def without_notifications(message):
    return b"" if message.startswith(b"A") else message


class Agreement(PostgresCase):
    def setUp(self):
        super().setUp()
        self.replicas = self.a, self.b, self.c = [self.start() for _ in range(3)]

    def race(self, work, count=9):
        with ThreadPoolExecutor(count) as threads:
            return list(threads.map(work, itertools.cycle(self.replicas), range(count)))

    def test_a_write_is_read_elsewhere_with_its_version(self):
        key = self.a.fork("m")
        for writer, reader in itertools.permutations(self.replicas, 2):
            written = writer.write("PATCH", "m", raised(writer.port % 100))
            wanted = {"key": key, "min_version": written.json["version"]}
            read = reader.get("/v1/maps/m/export", wanted)
            self.assertEqual(read.headers["ETag"], written.headers["ETag"])
            self.assertEqual(read.body, writer.read("m/export").body)
        self.assertProblem(self.b.read("m", min_version=99), 503, "behind")

    def test_racing_writers_make_one_order(self):
        def write(replica, number):
            values = range(100 * number, 100 * number + 40)
            return [(replica.patch("m", raised(value)), value) for value in values]

        self.a.fork("m")
        listeners = [self.listen(each, "m", "min_version=1&since=1") for each in self.replicas]
        made = sorted(sum(self.race(write), []))
        self.assertEqual([version for version, _ in made], list(range(2, 362)))
        expected = [("patch", version, raised(value)) for version, value in made]
        for listener in listeners:
            self.assertEqual([listener.next() for _ in made], expected)
        exports = [each.read("m/export", min_version=361) for each in self.replicas]
        self.assertEqual(len({(each.headers["ETag"], each.body) for each in exports}), 1)

    def test_a_guard_lets_exactly_one_through(self):
        def statuses(method, name, body, guard):
            replies = self.race(lambda replica, _: replica.write(method, name, body, guard))
            return sorted(reply.status for reply in replies)

        for name in map(str, range(8)):
            self.assertEqual(
                statuses("PUT", name, LEVEL, {"If-None-Match": "*"}), [201] + [412] * 8
            )
            guard = {"If-Match": self.a.read(name, min_version=1).headers["ETag"]}
            self.assertEqual(statuses("PATCH", name, raised(1), guard), [200] + [412] * 8)
            self.assertEqual(statuses("DELETE", name, None, {}), [204] + [404] * 8)
        self.assertEqual(self.sql("SELECT count(*) FROM hexmapd.snapshots"), "0")

    def test_forks_race_the_deletion_of_their_snapshot(self):
        def churn(replica, number):
            for _ in range(20):
                replica.fork(f"m{number}")
                replica.succeed("DELETE", f"m{number}")
            replica.fork(f"m{number}")

        self.race(churn, 3)
        newcomer = self.start()
        self.assertEqual([newcomer.elevation(f"m{number}") for number in range(3)], [0] * 3)

    def test_replacing_and_deleting_reach_other_replicas(self):
        old_key = self.a.fork("m")
        listener = self.listen(self.b, "m", "min_version=1")
        self.c.fork("m")
        self.assertEqual(listener.next()[:2], ("reset", 2))
        self.assertEqual(self.b.get("/v1/maps/m", {"key": old_key}).status, 404)
        self.a.succeed("DELETE", "m")
        self.assertEqual(listener.next()[:2], ("deleted", 3))
        self.assertEqual(self.b.succeed("PUT", "m", LEVEL)["version"], 4)

    def test_a_listener_moves_between_replicas_and_misses_nothing(self):
        self.a.fork("m")
        last = 1
        for writer, reader in itertools.product(self.replicas, repeat=2):
            versions = [writer.patch("m", raised(last + step)) for step in (1, 2, 3)]
            listener = self.listen(reader, "m", headers={**AUTH, "Last-Event-ID": last})
            events = [listener.next() for _ in versions]
            self.assertEqual(events, [("patch", each, raised(each)) for each in versions])
            last = versions[-1]

    def test_a_replica_holds_only_what_it_is_asked_for(self):
        for number in range(5):
            self.a.fork(f"m{number}")
        self.assertEqual(self.b.read("m4", min_version=1).status, 200)
        self.assertEqual(self.b.metric("hexmapd_stored_maps"), 5)
        self.assertEqual(self.b.metric("hexmapd_loaded_maps"), 1)


class Following(PostgresCase):
    def test_missed_notifications_do_no_harm(self):
        writer, deaf = self.start(), self.start_with_relay()
        deaf.relay.downward = without_notifications
        writer.fork("m")
        self.assertEqual(deaf.patch("m", {}), 2)
        listener = self.listen(deaf, "m")
        writer.patch("m", raised(3))
        self.assertEqual(listener.next(), ("patch", 3, raised(3)))

    def test_a_replica_that_is_behind_the_log_of_changes_reads_everything(self):
        writer, sleeper = self.start(), self.start()
        for name in "edited", "deleted", "busy":
            writer.fork(name)
            self.assertEqual(sleeper.read(name, min_version=1).status, 200)
        sleeper.process.send_signal(signal.SIGSTOP)
        try:
            writer.patch("edited", raised(7))
            writer.succeed("DELETE", "deleted")
            self.sql(
                "INSERT INTO hexmapd.changes SELECT generate_series(6, 4096), 0, ARRAY['busy']"
            )
            for _ in range(5):
                writer.patch("busy", {})
        finally:
            sleeper.process.send_signal(signal.SIGCONT)
        self.assertEqual(self.sql("SELECT min(position), count(*) FROM hexmapd.changes"), "6|4096")
        self.assertEqual(sleeper.read("edited", min_version=2).status, 200)
        self.assertEqual(sleeper.read("deleted").status, 404)

    def test_a_restored_database_is_followed(self):
        daemon = self.start()
        daemon.fork("m")
        self.sql("CREATE TABLE saved AS TABLE hexmapd.maps")
        daemon.patch("m", raised(5))
        self.sql(
            "BEGIN; TRUNCATE hexmapd.maps, hexmapd.patches, hexmapd.changes;"
            "INSERT INTO hexmapd.maps TABLE saved; COMMIT;"
        )
        wait_until(lambda: daemon.read("m").json["version"] == 1)
        self.assertEqual(daemon.elevation("m"), 0)

    def test_the_loser_of_a_race_goes_next_and_cannot_hold_the_others_up(self):
        rival, loser = self.start(), self.start_with_relay()
        rival.fork("m")
        loser.patch("m", {})
        is_cut_off = threading.Event()

        def let_the_rival_in_first(chunk):
            if b"patch_maps" in chunk:
                rival.patch("m", raised(3))
                loser.relay.upward = cut_at_the_next_try
            return chunk

        def cut_at_the_next_try(chunk):
            if b"patch_maps" in chunk:
                is_cut_off.set()
            return b"" if is_cut_off.is_set() else chunk

        loser.relay.upward = let_the_rival_in_first
        with ThreadPoolExecutor(1) as thread:
            lost = thread.submit(loser.write, "PATCH", "m", raised(-1))
            wait_until(is_cut_off.is_set)
            locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
            self.assertEqual(self.sql(locks), "1")
            self.assertEqual(rival.patch("m", raised(4)), 4)
            self.assertProblem(lost.result(), 503, "store_unavailable")
            loser.relay.mend()


class Outages(PostgresCase):
    def assertServesOnlyReads(self, daemon):
        refused = daemon.write("PATCH", "m", raised(-1))
        self.assertProblem(refused, 503, "store_unavailable", says="PostgreSQL")
        self.assertEqual(daemon.elevation("m"), 2)
        health, metrics = daemon.get("/healthz"), daemon.get("/metrics", headers=AUTH)
        self.assertEqual(health.json["store"], "unavailable")
        self.assertEqual(daemon.metric("hexmapd_store_up"), 0)
        shown = (refused.body + health.body + metrics.body).decode() + daemon.greeting + daemon.log
        self.assertNotIn(PASSWORD, shown)

    def start_with_map(self):
        daemon = self.start()
        daemon.fork("m")
        daemon.patch("m", raised(2))
        return daemon

    def test_while_the_database_is_down_and_after(self):
        daemon, empty = self.start_with_map(), self.start()
        listener = self.listen(daemon, "m")
        cluster().kill()
        try:
            self.await_health(daemon, "unavailable")
            self.assertServesOnlyReads(daemon)
            self.assertProblem(empty.read("m"), 503, "store_unavailable")
        finally:
            cluster().start()
        self.assertEqual(empty.patch("m", raised(3)), 3)
        self.assertEqual(listener.next(), ("patch", 3, raised(3)))
        self.await_health(daemon, "ok")

    def test_a_frozen_database_is_given_up_on(self):
        daemon = self.start_with_map()
        with cluster().frozen():
            self.assertServesOnlyReads(daemon)
        self.await_health(daemon, "ok")

    def test_a_commit_whose_reply_is_lost_is_not_repeated(self):
        daemon = self.start_with_relay()
        daemon.fork("m")
        listener = self.listen(daemon, "m")

        def cut_at_commit(message):
            if message.startswith(b"C") and b"COMMIT" in message:
                daemon.relay.mend()
                daemon.relay.cut()
            return message

        daemon.relay.downward = cut_at_commit
        self.assertProblem(daemon.write("PATCH", "m", raised(2)), 503, "store_unavailable")
        self.assertEqual(listener.next(), ("patch", 2, raised(2)))
        self.assertEqual(daemon.patch("m", {}), 3)
