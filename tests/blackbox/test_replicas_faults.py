"""Three replicas behind nginx, with the shipped config, while things break during writes."""

import contextlib
import http.client
import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LEVEL, Listener, raised
from postgres_support import PostgresCase, cluster, nginx_for_replicas
from support import wait_until

GONE = (OSError, http.client.HTTPException)
NAMES = [f"match-{number}" for number in range(6)]


def edit(label):
    return {"markers": {"last": {"hex": [0, 0], "properties": {"label": label}}}}


class Match:
    """Sends each edit once, whatever comes of it, and listens as a browser does."""

    def __init__(self, front, name, is_over):
        self.front, self.name, self.is_over = front, name, is_over
        self.labels = itertools.count()
        self.acknowledged, self.heard = [], []
        self.connections = 0
        front.fork(name)

    def keep_writing(self, daemon):
        while not self.is_over.wait(0.02):
            label = next(self.labels)
            with contextlib.suppress(*GONE):
                reply = daemon.write("PATCH", self.name, edit(label))
                assert reply.status in (200, 502, 503), reply.body
                if reply.status == 200:
                    self.acknowledged.append((reply.json["version"], label))

    def keep_listening(self):
        """Until the map is deleted, or nginx stops."""
        while self.front.process.poll() is None:
            last = {**AUTH, "Last-Event-ID": self.heard[-1].id if self.heard else 1}
            try:
                with contextlib.closing(Listener(self.front, self.name, headers=last)) as listener:
                    self.connections += 1
                    while event := listener.next():
                        if event.kind == "deleted":
                            return
                        self.heard.append(event)
            except (*GONE, AssertionError):
                self.is_over.wait(0.02)


class Faults(PostgresCase):
    def setUp(self):
        super().setUp()
        self.replicas = [self.start_with_relay() for _ in range(3)]
        self.threads = self.enter(ThreadPoolExecutor(4 * len(NAMES)))
        self.front = self.enter(
            nginx_for_replicas(self.folder(), [each.port for each in self.replicas])
        )
        self.is_over = threading.Event()
        self.addCleanup(self.is_over.set)
        self.matches = [Match(self.front, name, self.is_over) for name in NAMES]
        loaded = [each.metric("hexmapd_loaded_maps") for each in self.replicas]
        self.busiest = self.replicas[loaded.index(max(loaded))]
        self.listeners = [self.threads.submit(each.keep_listening) for each in self.matches]
        wait_until(lambda: all(each.connections for each in self.matches))
        self.assertEqual([each.metric("hexmapd_listeners") for each in self.replicas], loaded)
        # Some go round nginx, so that replicas also race for one map.
        self.writers = [
            self.threads.submit(match.keep_writing, daemon)
            for match, replica in zip(self.matches, itertools.cycle(self.replicas))
            for daemon in (self.front, replica)
        ]
        self.await_progress()

    def await_progress(self):
        for match in self.matches:
            goal = len(match.acknowledged) + 10
            wait_until(lambda: len(match.acknowledged) >= goal, "writes to go through")

    def assertNothingLostOrRepeated(self):
        self.await_progress()
        self.is_over.set()
        for writer in self.writers:
            writer.result()
        for replica in self.replicas:
            self.await_health(replica, "ok")
        newcomer = self.start()
        for match in self.matches:
            version = newcomer.patch(match.name, edit(-1))
            wait_until(lambda: match.heard[-1].id == version, "the listener to catch up")
            expected = [("patch", each) for each in range(2, version + 1)]
            self.assertEqual([event[:2] for event in match.heard], expected)
            stored = self.listen(newcomer, match.name, "since=1")
            self.assertEqual([stored.next() for _ in expected], match.heard)
            labels = [event.data["markers"]["last"]["properties"]["label"] for event in match.heard]
            self.assertEqual(len(set(labels)), len(labels))
            self.assertEqual(set(match.acknowledged) - set(enumerate(labels, 2)), set())
            exports = [
                each.read(f"{match.name}/export", min_version=version)
                for each in (*self.replicas, newcomer)
            ]
            self.assertEqual(len({(each.headers["ETag"], each.body) for each in exports}), 1)
            newcomer.succeed("DELETE", match.name)
        for listener in self.listeners:
            listener.result()

    def test_kill_a_replica(self):
        self.busiest.stop(signal.SIGKILL)
        self.replicas.remove(self.busiest)
        self.await_progress()
        self.replicas.append(self.start(listen=f"127.0.0.1:{self.busiest.port}"))
        self.assertNothingLostOrRepeated()
        self.assertGreater(sum(each.connections for each in self.matches), len(NAMES))

    def test_kill_the_database(self):
        for _ in range(2):
            cluster().kill()
            cluster().start()
            self.await_progress()
        self.assertNothingLostOrRepeated()

    def test_cut_connections(self):
        for replica in self.replicas * 2:
            replica.relay.cut()
            self.await_progress()
        self.assertNothingLostOrRepeated()

    def test_cut_a_connection_silently(self):
        self.busiest.relay.silence()
        self.await_health(self.busiest, "unavailable")
        self.busiest.relay.mend()
        self.assertNothingLostOrRepeated()


class Routing(PostgresCase):
    def test_a_map_keeps_to_one_replica_and_its_key_is_not_logged(self):
        replicas = [self.start() for _ in range(3)]
        front = self.enter(nginx_for_replicas(self.folder(), [each.port for each in replicas]))
        for number in range(60):
            key = front.fork(f"m{number}")
            front.patch(f"m{number}", edit(0))
            self.assertEqual(front.get(f"/v1/maps/m{number}/export", {"key": key}).status, 200)
        loaded = [each.metric("hexmapd_loaded_maps") for each in replicas]
        self.assertEqual(sum(loaded), 60)
        self.assertGreater(min(loaded), 0)
        wait_until(lambda: "/m59/export" in front.access_log.read_text())
        self.assertNotIn(key, front.access_log.read_text())
        front.succeed("PUT", "large", {**LEVEL, **edit("x" * 2_000_000)})
        for replica in replicas:
            replica.stop()
        self.assertEqual(front.get("/v1/maps/m59/export", {"key": key}).status, 502)
        self.assertNotIn(key, front.log)

    def test_readers_and_listeners_leave_a_replica_that_is_cut_off(self):
        replicas = [self.start_with_relay("--max-staleness", 2) for _ in range(3)]
        front = self.enter(nginx_for_replicas(self.folder(), [each.port for each in replicas]))
        front.fork("m")
        [home] = [each for each in replicas if each.metric("hexmapd_loaded_maps")]
        home.relay.silence()
        wait_until(lambda: home.get("/healthz").status == 503, "the replica to give up")
        writer = self.start()
        version = writer.patch("m", raised(5))

        def elevations():
            query = {"hexes": [[0, 0]], "min_version": version}
            return front.post("/v1/maps/m/cells", query, AUTH).json.get("elevations")

        wait_until(lambda: elevations() == [5], "another replica's answer")
        browser = {**AUTH, "Accept": "text/event-stream"}
        listener = self.listen(front, "m", "since=1", headers=browser)
        self.assertEqual(listener.next(), ("patch", version, raised(5)))
