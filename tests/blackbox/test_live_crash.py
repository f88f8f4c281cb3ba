"""Nothing acknowledged is lost to kill -9, and nothing is torn.

HEXMAP_KILL_ROUNDS sets the number of kills.
"""

import http.client
import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from live_support import LEVEL, LiveCase, bulky, raised

ROUNDS = int(os.environ.get("HEXMAP_KILL_ROUNDS", 5))
GONE = (OSError, http.client.HTTPException)


class Patcher:
    """Counts upwards in two far-apart hexes of one map, with patches that soon need compacting."""

    def __init__(self, name, row):
        self.name, self.hexes = name, [[-3, row], [3, row]]
        self.count = 0

    def write(self, daemon):
        daemon.patch(self.name, {**raised((self.count + 1) % 30000, *self.hexes), **bulky(2000)})
        self.count += 1

    def check(self, case, daemon):
        left, right = (daemon.elevation(self.name, at) for at in self.hexes)
        case.assertEqual(left, right)
        unacknowledged = (left - self.count) % 30000
        case.assertIn(unacknowledged, (0, 1))
        self.count += unacknowledged


class Churner:
    """Forks a map that is being edited, and deletes the fork."""

    def __init__(self):
        self.key, self.version = None, 0

    def write(self, daemon):
        if self.key:
            daemon.succeed("DELETE", "churned")
            self.key = None
        else:
            made = daemon.succeed("PUT", "churned", {"fork": "shared"})
            assert made["version"] > self.version
            self.key, self.version = made["key"], made["version"]

    def check(self, case, daemon):
        found = daemon.read("churned")
        if found.status == 404:
            self.key = None
        elif self.key:
            case.assertEqual(daemon.get("/v1/maps/churned", {"key": self.key}).body, found.body)
        else:
            case.assertGreater(found.json["version"], self.version)
            self.key, self.version = daemon.fork("churned"), found.json["version"] + 1


def write_until_killed(writer, daemon):
    try:
        while True:
            writer.write(daemon)
    except GONE:
        pass


class Crashes(LiveCase):
    def test_kill_among_writers(self):
        sharers = [Patcher("shared", row) for row in range(4)]
        loners = [Patcher(f"own{number}", 0) for number in range(3)]
        writers = [*sharers, *loners, Churner()]
        chance = random.Random(1)
        daemon = self.start()
        for name in "shared", *(each.name for each in loners):
            daemon.succeed("PUT", name, LEVEL)
        for _ in range(ROUNDS):
            with ThreadPoolExecutor(len(writers)) as threads:
                running = [threads.submit(write_until_killed, each, daemon) for each in writers]
                time.sleep(chance.uniform(0.02, 0.25))
                daemon.process.kill()
            for each in running:
                each.result()
            daemon.stop(signal.SIGKILL)
            daemon = self.start()
            for writer in writers:
                writer.check(self, daemon)
            patches = sum(each.count for each in sharers)
            self.assertEqual(daemon.read("shared").json["version"], 1 + patches)
        self.assertGreater(patches, 0)
