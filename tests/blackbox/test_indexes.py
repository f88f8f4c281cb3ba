"""Maps share the memory for path indexes: idle ones give way to busy ones."""

import time

from live_support import LiveCase
from support import plain_map, wait_until

LEVEL = plain_map(30)
ACROSS = {"queries": [{"query": "path", "from": [-15, -15], "to": [15, 15]}] * 200}
IDLE_SECONDS = 2


def built(daemon):
    return daemon.metric("hexmapd_indexes_built_total")


def memory(daemon):
    return daemon.metric("hexmapd_index_memory_bytes")


def search(daemon, *names):
    for name in names:
        results = daemon.succeed("POST", f"{name}/batch", ACROSS)["results"]
        assert {each["cost"] for each in results} == {60}


def search_until_built(daemon, count, *names):
    wait_until(lambda: search(daemon, *names) or built(daemon) >= count, f"index {count}")


class Eviction(LiveCase):
    def start_with_two_indexes(self):
        """Maps a and b have indexes. What is left would hold a lesser one for c, not a full one."""
        roomy = self.start()
        for name in "abc":
            roomy.succeed("PUT", name, {**LEVEL, "description": name})  # or they would be one map
        roomy.stop()
        roomy = self.start()
        search_until_built(roomy, 1, "a")
        self.full = memory(roomy)
        roomy.stop()
        daemon = self.start("--index-memory", int(2.7 * self.full))
        search_until_built(daemon, 2, "a", "b")
        self.assertEqual(memory(daemon), 2 * self.full)
        return daemon

    def test_a_busy_map_takes_a_full_index_from_an_idle_one(self):
        daemon = self.start_with_two_indexes()
        search_until_built(daemon, 3, "a", "c")
        self.assertEqual(memory(daemon), 2 * self.full)
        for name in "ac":
            daemon.succeed("DELETE", name)
        wait_until(lambda: memory(daemon) == 0, "no index, since b's was the one to go")
        search_until_built(daemon, 4, "b")
        self.assertEqual(memory(daemon), self.full)

    def test_busy_maps_keep_their_indexes(self):
        daemon = self.start_with_two_indexes()
        times = [time.monotonic()] * 2
        while times[-1] - times[0] < 1.5 * IDLE_SECONDS:
            search(daemon, "a", "b", "c")
            times.append(time.monotonic())
        if max(end - start for start, end in zip(times, times[2:])) > 0.9 * IDLE_SECONDS:
            self.skipTest("the machine stalled for so long that the maps were idle")
        self.assertEqual((built(daemon), memory(daemon)), (2, 2 * self.full))
