"""hexmap beside a real daemon: the same bytes, and hexmap load."""

import json
import re
import shutil
import signal
import subprocess
import time
import unittest

from support import HEXMAP, PATIENCE, plain_map, wait_until
from test_tool import ToolTest, is_built


class SameBytes(ToolTest):
    def test_answers_problems_and_exports_are_the_daemons(self):
        daemon = self.serve("--demo")
        for status, line in [
            (0, "path from=20,24 to=34,23 blocked=22,18 blocked=23,17"),
            (0, "line-of-fire from=17,12 to=34,23"),
            (3, "reach from=1,1 budgte=3"),
        ]:
            name, *parameters = line.split()
            reply = daemon.get(f"/v1/maps/demo/{name}?" + "&".join(parameters))
            done = self.run_tool("query", "demo", name, *parameters, status=status)
            self.assertEqual(done.stdout, reply.body)
        export = self.run_tool("export", "demo", "--compact").stdout
        self.assertEqual(export, daemon.get("/v1/maps/demo/export").body)


@unittest.skipUnless(is_built("load"), "built without libcurl")
class Load(ToolTest):
    @classmethod
    def setUpClass(cls):
        wide = plain_map(60, coords="cube", profiles={"a b&'é": {"climb": 1}})
        lake = plain_map(0, fill="lake")
        tanks = plain_map(profiles={"tank": {"rotate_cost": 0}, "default": {"extends": "tank"}})
        giants = plain_map(profiles={"default": {"footprint": [[1, 0]]}})
        maps = {"wide é'": wide, "lake": lake, "tanks": tanks, "giants": giants}
        cls.daemon = cls.serve_for_class("--demo", **maps)
        cls.demo = cls.daemon.url + "/v1/maps/demo"

    def start(self, daemon, *arguments):
        """Returns once its load has begun to arrive."""
        command = [HEXMAP, "load", daemon.url, "--json", "--mix=range", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        tool = self.enter(subprocess.Popen(command, **pipes))
        self.addCleanup(tool.kill)
        wait_until(lambda: daemon.metric('hexmapd_requests_total{query="range"}'))
        return tool

    def finish(self, tool, status):
        output, errors = tool.communicate(timeout=PATIENCE)
        self.assertEqual(tool.returncode, status, errors)
        return json.loads(output)

    def test_every_kind_is_valid_on_odd_maps_by_get_and_post(self):
        kinds = set()
        for options in [
            ["--map=wide é'", "--mix=web"],
            ["--map=wide é'", "--mix=game"],
            ["--map=lake", "--mix=game", "--method=get"],
            ["--map=demo"],
            ["--map=demo-globe"],
            ["--map=tanks", "--batch=2"],
            ["--map=giants", "--method=get"],
        ]:
            report = self.answer("load", self.daemon.url, *options, "-n400", "--json")
            self.assertEqual((report["all"]["requests"], report["errors"]), (400, {}))
            kinds |= set(report["by_query"])
        self.assertEqual(len(kinds), 17)

    def test_counts_follow_the_weights_and_match_the_daemons(self):
        counter = 'hexmapd_requests_total{query="batch"}'
        before = self.daemon.metric(counter)
        options = "--mix=range=3,hextor --batch=5 -n200 --json".split()
        report = self.answer("load", self.demo, *options)
        self.assertEqual(self.daemon.metric(counter) - before, 200)
        self.assertEqual(report["all"]["queries"], 1000)
        self.assertAlmostEqual(report["by_query"]["range"]["requests"], 150, delta=20)

    def test_a_missed_threshold_exits_with_4_after_the_table(self):
        options = "--mix=range -n5 --max-p99=0 --min-rate=1e12 --max-p50=1e9".split()
        done = self.run_tool("load", self.demo, *options, status=4)
        self.assertRegex(done.stdout.decode(), r"p99.9 ms.*\nrange .*\nall ")
        self.assertEqual(done.stderr.count(b"missed a threshold"), 2)

    def test_errors_are_counted_by_cause_inside_batches_too(self):
        url = self.serve("--demo", "--max-view-radius=2").url
        options = ["load", url, "--mix=view", "-n10", "--json"]
        report = self.answer(*options, status=4)
        self.assertEqual(report["errors"], {"HTTP 400 over_limit": 10})
        report = self.answer(*options, "--batch=2", "--max-errors=100")
        self.assertEqual(report["errors"], {"in a batch: over_limit": 20})

    def test_a_fixed_rate_charges_a_stall_to_every_request_that_it_held_up(self):
        daemon = self.serve("--demo")
        tool = self.start(daemon, "--rate=500", "-c1", "-d60")
        daemon.process.send_signal(signal.SIGSTOP)
        time.sleep(0.4)
        daemon.process.send_signal(signal.SIGCONT)
        counter = 'hexmapd_requests_total{query="range"}'
        answered = daemon.metric(counter)
        wait_until(lambda: daemon.metric(counter) > answered + 200)
        tool.send_signal(signal.SIGINT)
        report = self.finish(tool, 0)
        # Counted from its sending, only one request of over 200 would be slow.
        self.assertGreater(report["all"]["p99_ms"], 200)
        self.assertGreater(report["held"], 100)

    def test_requests_that_a_rate_never_sent_are_errors(self):
        options = "--mix=range --rate=1e7 -d0.1 -c1 --timeout=0.5 --json".split()
        report = self.answer("load", self.demo, *options, status=4)
        self.assertEqual(report["all"]["queries"], 1000000)
        unsent = report["errors"]["never sent: too far behind the rate"]
        self.assertEqual(unsent + report["all"]["requests"], 1000000)

    def test_a_unix_socket_works_and_a_missing_daemon_exits_with_1(self):
        options = ["load", "http://localhost", "--unix-socket=socket", "--mix=range", "-n5"]
        self.refuses(1, "connect", *options)
        self.serve("--demo", listen="unix:" + str(self.here / "socket"))
        self.assertEqual(self.answer(*options, "--json")["all"]["requests"], 5)

    def test_a_private_map_needs_its_key_or_the_token(self):
        token = "0123456789abcdef" * 2
        (self.here / "token").write_text(token + "\r\n")
        daemon = self.serve("--state", self.folder(), "--token-file", self.here / "token")
        headers = {"Authorization": "Bearer " + token}
        key = daemon.request("PUT", "/v1/maps/own", plain_map(), headers).json["key"]
        options = ["load", daemon.url, "--map=own", "--mix=range", "-n5"]
        self.refuses(1, "--token-file or --key", *options)
        self.run_tool(*options, "--token-file=token")
        self.assertNotIn(
            key.encode(), self.run_tool(*options, "--key", key, "--write-wrk=-").stdout
        )

    def test_a_seed_gives_one_script(self):
        first, again, other = (
            self.run_tool("load", self.demo, "--mix=line", "--write-wrk=-", "--seed", n).stdout
            for n in (1, 1, 2)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    @unittest.skipUnless(shutil.which("wrk"), "needs wrk")
    def test_wrk_runs_the_script(self):
        self.run_tool("load", self.daemon.url, "--map=wide é'", "--write-wrk=s.lua")
        counter = 'hexmapd_requests_total{query="reach"}'
        before = self.daemon.metric(counter)
        command = ["wrk", "-t1", "-c1", "-d1", "-s", self.here / "s.lua", self.daemon.url]
        output = subprocess.check_output(command, text=True, timeout=PATIENCE)
        self.assertIsNone(re.search("Non-2xx|Socket errors", output), output)
        self.assertGreater(self.daemon.metric(counter), before)

    def test_mistakes_say_the_cure(self):
        self.refuses(2, "give the URL", "load")
        self.refuses(2, "--map", "load", self.daemon.url)
        self.refuses(2, "--key", "load", self.demo + "?key=1")
        self.refuses(2, "far-path", "load", self.demo, "--mix=pth")
        self.refuses(2, "POST", "load", self.demo, "--batch=2", "--method=get")
