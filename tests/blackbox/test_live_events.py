"""Server-sent events."""

import time
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LEVEL, Event, LiveCase, bulky, raised
from support import wait_until, write_maps


class Events(LiveCase):
    def test_a_listener_follows_a_match_to_its_end(self):
        daemon = self.start("--cors", "*")
        player = self.listen(daemon, "m", "key=" + daemon.fork("m"), {})
        server = self.listen(daemon, "m")
        headers = player.response.headers
        self.assertEqual(headers["Content-Type"], "text/event-stream")
        self.assertEqual(headers["Access-Control-Allow-Origin"], "*")
        self.assertIn("private", headers["Cache-Control"])
        self.assertEqual(player.block(), {"id": "1"})

        note = {"markers": {"a\n\nevent: deleted": {"hex": [0, 0], "properties": {"é": "\r\n"}}}}
        daemon.patch("m", {"coords": "axial", **raised(1, [0, 2])})
        daemon.patch("m", note)
        for listener in player, server:
            self.assertEqual(listener.next(), Event("patch", 2, raised(1, [1, 2])))
            self.assertEqual(listener.next(), Event("patch", 3, note))
        daemon.fork("m")
        for listener in player, server:
            self.assertEqual(listener.next(), Event("reset", 4, {"version": 4}))
        self.assertIsNone(player.next())
        daemon.patch("m", bulky(300_000))
        daemon.succeed("DELETE", "m")
        self.assertEqual(server.next(), Event("patch", 5, bulky(300_000)))
        self.assertEqual(server.next(), Event("deleted", 6, {"version": 6}))
        self.assertIsNone(server.next())

    def test_replay_after_a_restart(self):
        with self.start() as daemon:
            daemon.fork("m")
            daemon.patch("m", raised(9))
            daemon.fork("m")
            for version in 4, 5, 6:
                daemon.patch("m", raised(version))
        daemon = self.start()
        for query, last, expected in [
            ("since=3", "", [4, 5, 6]),
            ("since=3", "5", [6]),
            ("", "4", [5, 6]),
        ]:
            listener = self.listen(daemon, "m", query, {**AUTH, "Last-Event-ID": last})
            for version in expected:
                self.assertEqual(listener.next(), Event("patch", version, raised(version)))
        lost = [self.listen(daemon, "m", f"since={version}") for version in (0, 1, 2, 99)]
        self.assertEqual([each.next()[:2] for each in lost], [("reset", 6)] * 4)
        daemon.patch("m", {})
        self.assertEqual([each.next()[:2] for each in lost], [("patch", 7)] * 4)

    def test_bad_requests(self):
        daemon = self.start("--max-connections", 8)
        daemon.fork("m")
        for query in "since=x", "since=-1", "since=1&since=1", "since=" + "9" * 30:
            self.assertProblem(daemon.read("m/events?" + query), 400, "bad_value", "since")
        self.assertProblem(daemon.read("m/events", sinse=1), 400, "unknown_parameter", "sinse")
        self.assertEqual(daemon.write("HEAD", "m/events").status, 200)
        wait_until(lambda: daemon.metric("hexmapd_listeners") == 0)
        for _ in range(6):
            self.listen(daemon, "m")
        self.assertProblem(daemon.read("m/events"), 503, "overloaded", says="max-connections")

    def test_every_listener_has_every_event_in_order(self):
        daemon = self.start()
        daemon.fork("m")
        listeners = [self.listen(daemon, "m") for _ in range(50)]
        with ThreadPoolExecutor(8) as writers:
            versions = list(writers.map(lambda i: daemon.patch("m", raised(i)), range(100)))
        expected = sorted(Event("patch", version, raised(i)) for i, version in enumerate(versions))
        for listener in listeners:
            self.assertEqual([listener.next() for _ in expected], expected)

    def test_a_quiet_stream_has_heartbeats_and_outlives_the_timeouts(self):
        timeouts = [f"--{kind}-timeout=0.3" for kind in ("idle", "send", "compute")]
        daemon = self.start("--heartbeat", 0.4, *timeouts)
        listener = self.listen(daemon, "level")
        self.assertEqual([listener.block() for _ in range(3)], [{"id": "1"}, {"": ""}, {"": ""}])

    def test_slow_and_dead_listeners_are_dropped(self):
        daemon = self.start("--send-timeout", 1)
        daemon.fork("m")
        daemon.fork("quiet")
        self.listen(daemon, "quiet").close()
        self.listen(daemon, "m")
        keen = self.listen(daemon, "m")
        for version in range(2, 22):
            daemon.patch("m", bulky(400_000))
            self.assertEqual(keen.next().id, version)
        wait_until(lambda: daemon.metric("hexmapd_listeners") == 1)
        daemon.patch("m", {})
        self.assertEqual(keen.next().id, 22)

    def test_stopping_ends_every_stream(self):
        daemon = self.start()
        daemon.fork("m")
        daemon.fork("busy")
        waiting = [self.listen(daemon, name) for name in ["m", "level"] * 10]
        self.listen(daemon, "busy")
        daemon.patch("busy", bulky(3_000_000))
        time.sleep(0.05)
        daemon.stop()
        self.assertEqual([each.response.read() for each in waiting], [b"id: 1\n\n"] * 20)

    def test_a_reload_resets_a_files_listeners(self):
        daemon = self.serve(self.maps, "--demo")
        listener = self.listen(daemon, "level", "since=1", {})
        write_maps(self.maps, level={**LEVEL, "eye": 2})
        daemon.reload()
        self.assertEqual(listener.next()[:2], ("reset", 2))
        (self.maps / "level.json").unlink()
        daemon.reload()
        self.assertEqual(listener.next()[:2], ("deleted", 3))
        self.assertIsNone(listener.next())
