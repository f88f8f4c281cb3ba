"""What caches are told, and what the metrics tell a stranger."""

import re
import subprocess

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
        self.assertEqual(daemon.figure('hexmapd_requests_total{query="range"}'), 4)
        self.assertEqual(daemon.figure('hexmapd_requests_total{query="patch"}'), 2)
        self.assertEqual(daemon.figure('hexmapd_errors_total{code="unknown_map"}'), 2)
