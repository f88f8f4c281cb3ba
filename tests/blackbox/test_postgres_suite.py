"""The tests of live maps, with PostgreSQL as the store."""

import time
import unittest
from pathlib import Path

import test_live
import test_live_crash
import test_live_edits
import test_live_events
import test_live_fog
import test_live_lifecycle
from postgres_support import PostgresCase
from support import wait_until


def skewed_clock(shift):
    """The environment for a daemon whose time of day is wrong by that much."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if not library:
        raise unittest.SkipTest("needs libfaketime; run scripts/setup test")
    return {
        "LD_PRELOAD": str(library),
        "FAKETIME": shift,
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "ASAN_OPTIONS": "verify_asan_link_order=0",
    }


class Writing(PostgresCase, test_live.Writing):
    pass


class Access(PostgresCase, test_live.Access):
    pass


class Edits(PostgresCase, test_live_edits.Edits):
    pass


class Events(PostgresCase, test_live_events.Events):
    pass


class Fog(PostgresCase, test_live_fog.Fog):
    def start_two(self):
        return self.start(), self.start()


class Crashes(PostgresCase, test_live_crash.Crashes):
    pass


class Lifecycle(PostgresCase, test_live_lifecycle.Lifecycle):
    def start_two(self):
        return self.start(), self.start()

    def test_replicas_agree_although_their_clocks_do_not(self):
        fast, slow = [self.start(env=skewed_clock(shift)) for shift in ("+1d", "-1d")]
        slow.fork("m", ttl=3600)
        self.assertEqual(fast.patch("m", {}), 2)
        for daemon in fast, slow:
            self.assertEqual(daemon.read("m", min_version=2).status, 200)
            modified = test_live_lifecycle.listed(daemon, "m")["modified"]
            self.assertAlmostEqual(test_live_lifecycle.seconds(modified), time.time(), delta=600)
        test_live_lifecycle.shorten(fast, "m", 0.1)
        fast.stop()
        wait_until(lambda: self.sql("SELECT count(*) FROM hexmapd.maps") == "0", "the expiry")
