"""conf/nginx.conf, in real nginx, in front of a daemon with live maps."""

import signal

from live_support import AUTH, LEVEL, TOKEN, LiveCase, bulky, raised
from nginx_support import HOST, Front
from support import wait_until

CELL = "/v1/maps/match/cells?hexes=0,0"
ORIGINS = ["https://one.example", "https://two.example"]


class Proxy(LiveCase):
    def setUp(self):
        super().setUp()
        origins = [f"--cors={origin}" for origin in ORIGINS]
        self.daemon = self.start("--allow-host", HOST, *origins)
        self.front = self.enter(Front(self.folder(), self.daemon))

    def test_a_public_reply_is_cached_then_revalidated_then_replaced(self):
        self.front.fork("match", public=True)
        first, outcome = self.front.cached(CELL)
        self.assertEqual((first.body, outcome), (self.daemon.get(CELL).body, "MISS"))
        for outcome in "REVALIDATED", "HIT":
            wait_until(lambda: self.front.cached(CELL)[1] == outcome, outcome)
        self.assertEqual(self.front.get(CELL).body, first.body)
        unchanged = self.front.get(CELL, headers={"If-None-Match": first.headers["ETag"]})
        self.assertEqual(unchanged.status, 304)

        version = self.front.patch("match", raised(7))
        self.assertEqual(self.front.elevation("match"), 7)
        self.assertEqual(self.front.get(f"{CELL}&min_version={version}").json["elevations"], [7])
        wait_until(lambda: self.front.get(CELL).json["elevations"] == [7], "the new version")

    def test_a_compressed_reply_and_a_files_map_are_cached_and_revalidated(self):
        self.front.succeed("PUT", "match", {**LEVEL, **bulky(40000), "public": True})
        asked = {"Accept-Encoding": "gzip"}
        for path in "/v1/maps/match/export", "/v1/maps/level":
            direct = self.daemon.get(path, headers=asked)
            for outcome in "MISS", "REVALIDATED", "HIT":
                wait_until(lambda: self.front.cached(path, asked)[1] == outcome, outcome)
            reply = self.front.get(path, headers=asked)
            self.assertEqual(reply.body, direct.body)
            for name in "ETag", "Cache-Control", "Content-Encoding":
                self.assertEqual(reply.headers[name], direct.headers[name])

    def test_a_map_that_is_made_private_leaves_the_cache(self):
        self.front.fork("match", public=True)
        self.assertEqual(self.front.get(CELL).status, 200)
        self.assertIn(b"match", self.front.get("/v1/maps").body)
        self.front.fork("match", "match", public=False)
        wait_until(lambda: self.front.get(CELL).status == 404, "the map to be hidden")
        wait_until(lambda: b"match" not in self.front.get("/v1/maps").body, "the new list")

    def test_a_private_map_is_never_cached_and_no_secret_is_written_down(self):
        key = self.front.fork("match")
        self.front.patch("match", raised(31337))
        ways = [
            (CELL, AUTH),
            (CELL, {"Authorization": f"Bearer {key}"}),
            (f"{CELL}&key={key}", {"Referer": f"https://{HOST}/?key={key}"}),
            # nginx takes the first of these for the key, and sees none.
            (f"{CELL}&KEY=&key={key}", None),
        ]
        for path, headers in ways:
            self.assertEqual(
                self.front.get(path, headers=headers).body,
                self.daemon.get(path, headers=headers).body,
            )
            self.assertProblem(self.front.get(CELL), 404, "unknown_map")
        self.assertEqual(self.front.get(f"{CELL}&key={key}").json["elevations"], [31337])
        self.assertIn(b"match", self.front.get("/v1/maps", headers=AUTH).body)
        self.assertNotIn(b"match", self.front.get("/v1/maps").body)

        self.daemon.stop()
        reply, _ = self.front.cached(f"{CELL}&key={key}")
        self.assertEqual(reply.status, 502)
        written = self.front.files()
        self.assertIn(b'"/v1/maps/match/cells" 502', written)
        for secret in key, TOKEN, "[31337]":
            self.assertNotIn(secret.encode(), written)

    def test_each_origin_and_encoding_gets_its_own_reply(self):
        self.front.succeed("PUT", "match", {**LEVEL, **bulky(40000), "public": True})
        for origin in ORIGINS * 2:
            for encoding in "gzip", "identity":
                asked = {"Origin": origin, "Accept-Encoding": encoding}
                headers = self.front.get("/v1/maps/match/export", headers=asked).headers
                self.assertEqual(headers["Access-Control-Allow-Origin"], origin)
                self.assertEqual(headers.get("Content-Encoding", "identity"), encoding)

    def test_conditions_on_writes_reach_the_daemon(self):
        self.front.fork("match")
        stale = self.front.write("PATCH", "match", raised(1), {"If-Match": '"old"'})
        self.assertProblem(stale, 412, "stale_version")
        taken = self.front.write("PUT", "match", LEVEL, {"If-None-Match": "*"})
        self.assertProblem(taken, 412, "stale_version")

    def test_events_arrive_at_once(self):
        key = self.front.fork("match")
        listener = self.listen(self.front, "match", f"key={key}", headers={})
        for elevation in 1, 2:
            version = self.front.patch("match", raised(elevation))
            self.assertEqual(listener.next(), ("patch", version, raised(elevation)))

    def test_a_listener_is_asked_to_reconnect_while_the_daemon_is_down(self):
        self.front.fork("match")
        listener = self.listen(self.front, "match")
        self.front.patch("match", raised(1))
        while "data" not in (last := listener.block()):
            pass
        self.daemon.stop(signal.SIGKILL)
        resuming = {**AUTH, "Last-Event-ID": last["id"]}
        reply = self.front.get("/v1/maps/match/events", headers=resuming)
        self.assertEqual((reply.status, reply.body), (200, b"retry: 1000\n"))

        self.start("--allow-host", HOST, listen=f"127.0.0.1:{self.daemon.port}")
        version = self.front.patch("match", raised(2))
        listener = self.listen(self.front, "match", headers=resuming)
        self.assertEqual(listener.next(), ("patch", version, raised(2)))
        self.assertProblem(self.front.get("/v1/maps/match/events"), 404, "unknown_map")
        self.assertEqual(self.front.get("/v1/maps/level/events?since=x").status, 400)

    def test_the_proxys_problem_is_like_the_daemons(self):
        announced = {**AUTH, "Content-Length": str(1 << 30)}
        own, daemons = (
            each.request("PUT", "/v1/maps/match", headers=announced).json
            for each in (self.front, self.daemon)
        )
        self.assertEqual({**own, "detail": ""}, {**daemons, "detail": ""})

    def test_a_write_in_chunks_has_a_limit_too(self):
        small = {"client_max_body_size 64m": "client_max_body_size 1k"}
        front = self.enter(Front(self.folder(), self.daemon, small))
        chunked = {"Transfer-Encoding": "chunked"}
        reply = front.write("PUT", "match", b"800\r\n" + b" " * 0x800 + b"\r\n0\r\n\r\n", chunked)
        self.assertProblem(reply, 413, "too_large", says="client_max_body_size")

    def test_bodies_have_the_daemons_limits(self):
        mebibyte = 1 << 20
        batch = b'{"queries": []}'.ljust(4 * mebibyte)
        self.assertEqual(self.front.post("/v1/batch", batch).json, {"results": []})
        fork = b'{"fork": "level"}'.ljust(5 * mebibyte)
        self.assertEqual(self.front.write("PUT", "match", fork).status, 201)
        for method, path, size in ("POST", "/v1/batch", 4), ("PUT", "/v1/maps/match", 64):
            announced = {"Content-Length": str(size * mebibyte + 1)}
            reply = self.front.request(method, path, headers=announced)
            self.assertProblem(reply, 413, "too_large", says="client_max_body_size")

    def test_other_hosts_and_the_metrics_are_refused(self):
        self.assertEqual(self.front.get("/healthz").status, 200)
        self.assertEqual(
            self.front.get("/healthz", headers={"Host": "a.example"}).code, "unknown_host"
        )
        self.assertEqual(self.front.get("/metrics").status, 404)
