"""conf/nginx.conf, in real nginx, in front of a daemon with live maps."""

import http.client
import ssl
import subprocess

from live_support import AUTH, LEVEL, TOKEN, LiveCase, bulky, raised
from nginx_support import Nginx
from support import PATIENCE, wait_until

HOST = "maps.example"
CELL = "/v1/maps/match/cells?hexes=0,0"
ORIGINS = ["https://one.example", "https://two.example"]


class Front(Nginx):
    """Its clients check the certificate, and ask for HOST, but only ever connect to loopback."""

    def __init__(self, folder, daemon):
        make_certificate = (
            "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
            f"-subj /CN={HOST} -addext subjectAltName=DNS:{HOST} "
            "-keyout key.pem -out certificate.pem"
        )
        subprocess.run(make_certificate.split(), cwd=folder, check=True, capture_output=True)
        self.folder = folder
        self.tls = ssl.create_default_context(cafile=folder / "certificate.pem")
        replacements = {
            "listen [::]:443 ssl http2;": "",
            "127.0.0.1:8066": f"127.0.0.1:{daemon.port}",
            "/etc/ssl/hexmapd": folder,
            "/var/cache/hexmapd-nginx": folder / "cache",
        }
        super().__init__(folder, "nginx.conf", "listen 443", replacements)

    def connect(self):
        return self.tls.wrap_socket(super().connect(), server_hostname=HOST)

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)
        connection.sock, connection.auto_open = self.connect(), False
        self._local.connection = connection
        self._connections.append(connection)
        return super().request(method, path, body, {"Host": HOST, **(headers or {})})

    def cached(self, path, headers=None):
        """The reply, and what the cache did. The log has a line for each earlier request."""
        line = len(self._connections)
        reply = self.get(path, headers=headers)
        wait_until(lambda: self.access_log.read_text().count("\n") > line, "the log")
        return reply, self.access_log.read_text().splitlines()[line].split("cache=")[1]

    def files(self):
        """All that nginx has written: logs, cache and temporary files."""
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())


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
