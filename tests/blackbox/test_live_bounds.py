"""Live maps under pressure: the memory that they may take, and writes that race."""

import itertools
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from live_support import AUTH, LiveCase, raised
from postgres_support import PostgresCase
from support import BUILD, HEXMAP, plain_map, wait_until

MIB = 1 << 20
# A sanitizer keeps freed memory back, and adds its own.
IS_SANITIZED = "-fsanitize" in (BUILD / "Makefile").read_text()


def rectangle(side):
    return plain_map(shape={"type": "rectangle", "width": side, "height": side}, coords="odd-r")


def peak_memory(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


class MemoryTest(LiveCase):
    LIMIT = 16 * MIB

    def start_small(self):
        return self.start("--live-memory", self.LIMIT, "--request-memory", "16M")

    def at_once(self, work, count):
        with ThreadPoolExecutor(count) as threads:
            return list(threads.map(work, [f"m{number}" for number in range(count)]))

    def assertWithinLimit(self, daemon):
        wait_until(lambda: daemon.metric("hexmapd_loaded_map_bytes") <= self.LIMIT)
        if not IS_SANITIZED:
            self.assertLess(peak_memory(daemon), 100 * MIB)

    def test_forks_that_outgrow_their_level_are_counted_even_with_listeners(self):
        generate = [HEXMAP, "generate", "--width", "512", "--height", "512", "--output"]
        subprocess.run([*generate, self.maps / "wide.json"], check=True, capture_output=True)
        daemon = self.start_small()
        terrain = daemon.read("wide/cells", hexes=[0, 0]).json["terrains"][0]
        pier = {"cells": [{"hex": [600, 0], "terrain": terrain, "elevation": 3}]}
        self.at_once(lambda name: daemon.fork(name, "wide"), 80)
        listeners = [self.listen(daemon, f"m{number}") for number in range(80)]
        self.assertEqual(self.at_once(lambda name: daemon.patch(name, pier), 80), [2] * 80)
        self.assertEqual([each.next().data for each in listeners], [pier] * 80)
        self.assertEqual(self.at_once(lambda name: daemon.elevation(name, (600, 0)), 80), [3] * 80)
        self.assertLess(daemon.metric("hexmapd_loaded_maps"), 16)
        self.assertWithinLimit(daemon)

    def test_uploads_at_once_are_not_all_built_at_once(self):
        daemon = self.start_small()
        self.at_once(
            lambda name: daemon.succeed("PUT", name, {**rectangle(1024), "eye": 1 + int(name[1:])}),
            40,
        )
        self.assertEqual(daemon.read("m7").json["eye"], 8)
        self.assertWithinLimit(daemon)

    def test_a_snapshot_does_not_keep_an_index_that_its_map_has_lost(self):
        daemon = self.start()
        lakes = [{"hex": [0, row], "terrain": "lake"} for row in range(-64, 60)]
        daemon.succeed("PUT", "m", {**rectangle(128), "cells": lakes})

        def is_indexed():
            daemon.read("m/path", **{"from": [-9, -60], "to": [9, -60]})
            return daemon.metric("hexmapd_index_memory_bytes", AUTH) > 0

        wait_until(is_indexed, "an index")
        daemon.patch("m", {"roads": {"tunnel": {"hexes": [[-2, -60], [2, -60]], "cost": 1}}})
        wait_until(lambda: daemon.metric("hexmapd_index_memory_bytes", AUTH) == 0, "it to go")


class KeyChangeTest(LiveCase):
    def daemons(self):
        return [self.start()] * 2

    def test_a_busy_map_gets_a_new_key_and_loses_no_edit(self):
        editor, keys = self.daemons()
        editor.succeed("PUT", "m", rectangle(512))
        is_over = threading.Event()

        def keep_editing():
            for count in itertools.count():
                if is_over.is_set():
                    return [[number % 200, number // 200] for number in range(count)]
                editor.patch("m", raised(7, [count % 200, count // 200]))

        with ThreadPoolExecutor() as threads:
            editing = threads.submit(keep_editing)
            try:
                made = [keys.fork("m", "m", public=number == 3) for number in range(30)]
            finally:
                is_over.set()
            edited = editing.result()
        self.assertTrue(edited)
        for each in editor, keys:
            each.stop()
        daemon = self.start()
        reply = daemon.post(f"/v1/maps/m/cells?key={made[-1]}", {"hexes": edited})
        self.assertEqual(reply.json["elevations"], [7] * len(edited))
        self.assertEqual(int(reply.headers["Map-Version"]), 1 + len(made) + len(edited))
        self.assertProblem(daemon.get("/v1/maps/m", {"key": made[-2]}), 404, "unknown_map")

    def test_a_new_key_shows_nothing_from_before_it(self):
        daemon = self.start()
        daemon.fork("m")
        daemon.patch("m", raised(1))
        key = daemon.fork("m", "m")
        daemon.patch("m", raised(2))
        for _ in range(2):
            early = self.listen(daemon, "m", f"key={key}&since=1", headers={})
            late = self.listen(daemon, "m", f"key={key}&since=3", headers={})
            self.assertEqual((early.next().kind, late.next().data), ("reset", raised(2)))
            daemon.stop()
            daemon = self.start()


class KeyChangeOnReplicasTest(PostgresCase, KeyChangeTest):
    def daemons(self):
        return [self.start(), self.start()]


class CutOffReplicaTest(PostgresCase):
    def test_it_stops_showing_stored_maps_until_it_has_caught_up(self):
        connected, cut_off = self.start(), self.start_with_relay(env={"HEXMAPD_MAX_STALENESS": "3"})
        old = {"key": connected.fork("m")}
        wait_until(lambda: cut_off.get("/v1/maps/m", old).status == 200)
        time.sleep(3.5)
        self.assertEqual(cut_off.get("/v1/maps/m", old).status, 200)
        listener = self.listen(cut_off, "m", f"key={old['key']}", headers={})

        cut_off.relay.silence()
        new = {"key": connected.fork("m", "m")}
        wait_until(lambda: cut_off.get("/healthz").status == 503, "bad health")
        for path in "/healthz", "/v1/maps", "/v1/maps/m", "/v1/maps/m/export", "/v1/maps/none":
            self.assertProblem(cut_off.get(path, old), 503, "store_unavailable", says="replica")
        self.assertIsNone(listener.next())
        self.assertEqual(cut_off.get("/v1/maps/level").status, 200)

        cut_off.relay.mend()
        cut_off.relay.cut()
        wait_until(lambda: cut_off.get("/healthz").status == 200, "good health")
        self.assertEqual([cut_off.get("/v1/maps/m", key).status for key in (old, new)], [404, 200])
