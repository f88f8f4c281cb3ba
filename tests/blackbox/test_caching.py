"""What caches are told, and what the metrics tell a stranger."""

import random
import re
import subprocess
import threading

from live_support import AUTH, LEVEL, LiveCase, bulky, raised

GZIP = {"Accept-Encoding": "gzip"}


class Caching(LiveCase):
    def test_only_answers_on_the_plane_may_be_reused_unasked(self):
        daemon = self.start()
        daemon.fork("open", public=True)
        key = daemon.fork("secret")
        for path, headers, control in [
            ("/v1/range?from=0,0&to=1,1", None, None),
            ("/v1/maps/level/cells", None, "no-cache"),
            ("/v1/maps/open/export", None, "no-cache"),
            ("/v1/maps/secret", AUTH, "private, no-cache"),
            (f"/v1/maps/secret?key={key}", None, "private, no-cache"),
            ("/v1/maps", None, "no-store"),
            ("/v1/maps", AUTH, "private, no-store"),
            (f"/v1/maps?key={key}", None, "private, no-store"),
            ("/metrics", None, "no-store"),
            ("/metrics", AUTH, "private, no-store"),
            ("/healthz", None, "no-store"),
            ("/openapi.json", None, "no-store"),
            ("/v1/maps/secret", None, "no-store"),
            ("/v1/maps/open/range?from=99,0&to=0,0", None, "no-store"),
        ]:
            for method in "GET", "HEAD":
                got = daemon.request(method, path, headers=headers).headers
                self.assertEqual(got.get_all("Cache-Control", [None]), [control], path)
                self.assertEqual("Authorization" in got.get("Vary", ""), "private" in str(control))
        stream = self.listen(daemon, "open").response.headers
        self.assertEqual(stream.get_all("Cache-Control"), ["no-cache"])

    def test_a_compressed_reply_has_a_weak_tag_and_a_304_repeats_its_headers(self):
        daemon = self.start("--cors", "*")
        daemon.succeed("PUT", "m", {**LEVEL, **bulky(20000)})
        plain, packed = (daemon.get("/v1/maps/m", headers={**AUTH, **more}) for more in ({}, GZIP))
        self.assertEqual(packed.headers["ETag"], "W/" + plain.headers["ETag"])
        self.assertEqual(plain.headers.get_all("Vary"), ["Accept-Encoding, Authorization, Origin"])
        for first, more in (plain, {}), (plain, GZIP), (packed, GZIP):
            asked = {**AUTH, **more, "If-None-Match": first.headers["ETag"]}
            again = daemon.get("/v1/maps/m", headers=asked)
            self.assertEqual(again.status, 304)
            for name in "ETag", "Vary", "Cache-Control", "Map-Version":
                self.assertEqual(again.headers[name], first.headers[name])
        guarded = daemon.write("PATCH", "m", raised(1), {"If-Match": packed.headers["ETag"]})
        self.assertEqual(guarded.status, 200)

    def test_a_304_claims_no_length(self):
        if subprocess.run(["pkg-config", "--atleast-version=1.0", "libmicrohttpd"]).returncode:
            self.skipTest("libmicrohttpd before 1.0 always adds one")
        daemon = self.start()
        has = {"If-None-Match": daemon.get("/v1/maps/level").headers["ETag"]}
        again = daemon.get("/v1/maps/level", headers=has)
        self.assertEqual((again.status, again.headers["Content-Length"]), (304, None))

    def test_only_the_exact_etag_lets_a_write_through(self):
        daemon = self.start()
        daemon.fork("m")
        etag = daemon.get("/v1/maps/m", headers=AUTH).headers["ETag"]
        for other in '"0' + etag[1:], '"+' + etag[1:], etag[:-1] + '0"', etag[:-2] + '"', '""':
            reply = daemon.write("PATCH", "m", raised(1), {"If-Match": other})
            self.assertProblem(reply, 412, "stale_version", says=etag)
        listed = ", ".join([etag.replace("-", "0-")] * 50 + [etag])
        self.assertEqual(daemon.write("PATCH", "m", raised(1), {"If-Match": listed}).status, 200)

    def test_replies_of_one_length_keep_their_own_bodies_and_headers(self):
        origins = ["https://a.example", "https://b.example"]
        daemon = self.start("--threads", 1, *[f"--cors={each}" for each in origins])
        daemon.fork("open", public=True)
        daemon.fork("shut")
        daemon.patch("shut", raised(1))
        versions = {"": None, "maps/level/": "1", "maps/open/": "1", "maps/shut/": "2"}
        tags = {
            place: daemon.get(f"/v1/{place}range?from=0,0&to=0,0", headers=AUTH).headers["ETag"]
            for place in versions
        }
        chance = random.Random(1)
        for _ in range(300):
            place, steps = chance.choice(list(versions)), chance.randrange(5)
            origin = chance.choice([*origins, None])
            headers = {**AUTH, "Origin": origin} if origin else AUTH
            reply = daemon.get(f"/v1/{place}range?from=0,0&to={steps},0", headers=headers)
            self.assertEqual(reply.json, {"range": steps})
            self.assertEqual(reply.headers["ETag"], tags[place])
            self.assertEqual(reply.headers["Map-Version"], versions[place])
            self.assertEqual(reply.headers["Access-Control-Allow-Origin"], origin)
            self.assertEqual("private" in reply.headers.get("Cache-Control", ""), "shut" in place)

    def test_a_reply_that_waits_for_its_client_is_not_written_over(self):
        daemon = self.start("--threads", 1)
        path = "/v1/area?center={},500&radius=9"
        wanted = daemon.get(path.format(500)).body
        count = 2000  # The replies come to more than the kernel holds for a socket.
        with daemon.connect() as slow, slow.makefile("rb") as replies:
            request = f"GET {path.format(500)} HTTP/1.1\r\nHost: localhost\r\n\r\n"
            sender = threading.Thread(target=slow.sendall, args=[request.encode() * count])
            sender.start()
            for column in range(600, 900):
                self.assertEqual(len(daemon.get(path.format(column)).body), len(wanted))
            for _ in range(count):
                while replies.readline().strip():
                    pass
                self.assertEqual(replies.read(len(wanted)), wanted)
            sender.join()


class Metrics(LiveCase):
    def test_work_on_private_maps_is_not_counted_for_a_stranger(self):
        daemon = self.start()

        def strangers_view():
            whole_process = "hexmapd_connections|hexmapd_busy_workers|.*_memory_bytes"
            text = daemon.get("/metrics").body.decode()
            return re.sub(rf'(?m)^({whole_process}|.*query="metrics").*\n', "", text)

        daemon.get("/v1/maps/level/range?from=0,0&to=1,1")
        daemon.get("/v1/maps/absent")
        before = strangers_view()
        key = daemon.fork("secret")
        daemon.patch("secret", bulky(20000))
        daemon.write("PATCH", "secret", raised(1), {"If-Match": '"old"'})
        daemon.request("OPTIONS", "/v1/maps/secret")
        self.listen(daemon, "secret", f"key={key}", headers={})
        daemon.read("secret/range", **{"from": [0, 0], "to": [1, 1]})
        for path in "range?from=0,0&to=1,1&", "range?from=99,0&to=1,1&", "rnage?":
            daemon.get(f"/v1/maps/secret/{path}key={key}")
        daemon.succeed("DELETE", "secret")
        daemon.get("/v1/maps/secret", {"key": key})
        self.assertEqual(strangers_view(), before)
        self.assertNotRegex(before, '"(put|patch|delete)"')
        self.assertIn('hexmapd_requests_total{query="range"} 1\n', before)
        self.assertIn('hexmapd_errors_total{code="unknown_map"} 1\n', before)
        self.assertEqual(daemon.metric('hexmapd_requests_total{query="range"}'), 4)
        self.assertEqual(daemon.metric('hexmapd_requests_total{query="patch"}'), 2)
        self.assertEqual(daemon.metric('hexmapd_errors_total{code="unknown_map"}'), 2)
