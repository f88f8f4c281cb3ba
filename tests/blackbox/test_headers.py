"""Conditions on writes, white space, absolute URLs, and headers that fill their limit."""

import gzip
import json

from live_support import LEVEL, TOKEN, LiveCase, bulky, raised
from support import plain_map, read_reply

WRITES = {"PUT": LEVEL, "PATCH": raised(1), "DELETE": None}


def message(method, target, *lines, body=None, trailers=None):
    """With the token. The body is chunked if `trailers` is a list."""
    data = "" if body is None else json.dumps(body)
    framing = [f"Content-Length: {len(data)}"] if data else []
    if trailers is not None:
        framing = ["Transfer-Encoding: chunked"]
        data = "\r\n".join([f"{len(data):x}", data, "0", *trailers, "", ""])
    head = [f"{method} {target} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {TOKEN}"]
    return "\r\n".join([*head, *framing, *lines, "", data]).encode()


class HeaderCase(LiveCase):
    def send(self, data, method="GET"):
        with self.daemon.connect() as sock:
            sock.sendall(data)
            return read_reply(sock, method)

    def etag(self):
        return self.daemon.read("m").headers["ETag"]


class Conditions(HeaderCase):
    def setUp(self):
        super().setUp()
        self.daemon = self.start()
        self.daemon.fork("m")

    def write(self, method, *lines, **options):
        return self.send(message(method, "/v1/maps/m", *lines, body=WRITES[method], **options))

    def test_a_condition_that_cannot_be_read_or_checked_refuses_the_write(self):
        etag = self.etag()
        unreadable = ["", " ", ",", "7", "*, *", "**", '"*"', "W/*", '"open', '"a b"', '"a" "b"']
        unreadable += [etag.strip('"'), f"*, {etag}", f"{etag}x", f"w/{etag}", f"{etag}, 7"]
        cases = [
            ([f"{name}: {value}" for value in values], name, "with its quotes")
            for name in ["If-Match", "If-None-Match"]
            for values in [["*", "*"], ["*", '"a"'], ["*", ""], *([each] for each in unreadable)]
        ]
        for name in "If-Unmodified-Since", "If", "If-Not-Match", "If_Match":
            cases += [([f"{name}: {value}"], name, "send If-Match") for value in ["", etag]]
        cases.append((["Content-Range: bytes 0-1/9"], "Content-Range", "PATCH"))
        for lines, name, says in cases:
            for method in WRITES:
                with self.subTest(method, lines=lines):
                    self.assertProblem(self.write(method, *lines), 400, "bad_request", name, says)
        late = self.write("PUT", trailers=["If-None-Match: *"])
        self.assertProblem(late, 400, "bad_request", "If-None-Match", "as a header")
        self.assertEqual(self.etag(), etag)

    def test_lists_lines_white_space_and_weak_tags(self):
        for values in [
            ["* "],
            ["\t*\t"],
            ["TAG "],
            ["W/TAG"],
            ['"a,b" ,, TAG,'],
            ["TAG", '"a"'],
            ['"a" ', "", "W/TAG", '"b"'],
        ]:
            for name, status in ("If-None-Match", 412), ("If-Match", 200):
                lines = [f"{name}: {value}".replace("TAG", self.etag()) for value in values]
                if name == "If-None-Match":
                    self.assertEqual(self.send(message("GET", "/v1/maps/m", *lines)).status, 304)
                self.assertEqual(self.write("PUT", *lines).status, status, lines)
        self.assertEqual(self.write("PATCH", 'If-Match: "a"', 'If-Match: "b"').status, 412)
        dated = "If-Unmodified-Since: Thu, 01 Jan 1970 00:00:00 GMT"
        self.assertEqual(self.write("PATCH", f"If-Match: {self.etag()}", dated).status, 200)


class Values(HeaderCase):
    def test_white_space_after_a_value_is_harmless(self):
        self.daemon = self.start("--cors", "https://game.example")
        self.daemon.succeed("PUT", "m", {**LEVEL, **bulky(20000)})
        headers = {
            "Host": "localhost",
            "Authorization": f"Bearer {TOKEN}",
            "Origin": "https://game.example",
            "Content-Encoding": "identity",
            "Accept-Encoding": "gzip",
            "Last-Event-ID": "1",
        }
        spaced = {name: value + " \t" for name, value in headers.items()}
        reply = self.daemon.get("/v1/maps/m", headers=spaced)
        self.assertEqual(reply.headers["Access-Control-Allow-Origin"], headers["Origin"])
        self.assertEqual(json.loads(gzip.decompress(reply.body))["name"], "m")
        self.daemon.patch("m", raised(1))
        del spaced["Host"]
        self.assertEqual(self.listen(self.daemon, "m", headers=spaced).next().id, 2)

    def test_a_later_line_does_not_hide_an_earlier_one(self):
        self.daemon = self.start()
        encodings = ["Content-Encoding: gzip", "Content-Encoding: identity"]
        reply = self.send(message("PUT", "/v1/maps/m", *encodings, body=LEVEL))
        self.assertProblem(reply, 400, "bad_request", says="Content-Encoding")

    def test_an_absolute_url_is_served_and_its_host_is_checked(self):
        self.daemon = self.start("--allow-host", "maps.example")
        query = "/v1/range?from=0,0&to=2,1"
        for site in "http://localhost", "HTTPS://maps.example:443", "http://[::1]:1":
            self.assertEqual(self.send(message("GET", site + query)).json, {"range": 3})
        self.assertEqual(
            self.send(message("GET", "http://localhost")).body, self.daemon.get("/").body
        )
        for host in "other.example", "other.example/localhost":
            reply = self.send(message("GET", f"http://{host}{query}"))
            self.assertProblem(reply, 403, "unknown_host", says='"other.example"')
        for host in "", ":80", "localhost:1@other.example":
            self.assertProblem(
                self.send(message("GET", f"http://{host}{query}")), 400, "bad_request"
            )


class FullHeaders(HeaderCase):
    ORIGIN = "https://" + "o" * 900 + ".example"

    def crowded_patches(self, size):
        """Each takes about `size` bytes of the connection's memory, in a way of its own."""

        def patch(*lines, **options):
            return message("PATCH", "/v1/maps/m", *lines, body=raised(1), **options)

        following = message("GET", "/healthz", "X: " + "x" * 2000) * 9
        return {
            "header": patch("X: " + "x" * size),
            "origin": patch(f"Origin: {self.ORIGIN}", "X: " + "x" * (size - 2000)),
            "cookie": patch("Cookie: a=" + "x" * (size // 2)),
            "lines": patch(*["X: " + "x" * 11] * (size // 80)),
            "trailer": patch(trailers=["X: " + "x" * (size - 200)]),
            "blank lines": b"\r\n" * (size // 2) + patch(),
            "pipelined": patch(*["X:"] * (size // 128)) + following,
        }

    def status_of(self, data):
        try:
            return self.send(data).status
        except ConnectionError:
            return None

    def test_each_write_has_its_reply_or_was_not_made(self):
        for limit in 4096, 32768, 40960:
            options = ["--max-header", limit, "--cors", self.ORIGIN, "--receive-timeout", 1]
            self.daemon = self.start(*options)
            version = self.daemon.succeed("PUT", "m", LEVEL)["version"]
            served, refused = set(), set()
            for size in range(limit - 1200, limit + 100, 41):
                for kind, data in self.crowded_patches(size).items():
                    status = self.status_of(data)
                    version += status == 200
                    self.assertEqual(self.daemon.read("m").json["version"], version, (kind, size))
                    (served if status == 200 else refused).add(kind)
                    if kind in ("header", "origin", "cookie", "lines"):
                        self.assertIn(status, (200, 400, 431), (kind, size))
            # libmicrohttpd 1.0 refuses that many blank lines, whatever the limit.
            self.assertEqual(served | {"blank lines"}, set(self.crowded_patches(limit)))
            self.assertLessEqual({"header", "cookie", "lines", "trailer"}, refused)
            self.daemon.stop()

    def test_a_write_with_a_large_reply_is_not_said_to_be_refused(self):
        self.daemon = self.start("--max-header", 4096, "--cors", self.ORIGIN)
        self.daemon.succeed("PUT", "match", plain_map(30))
        self.daemon.fork("m", "match", hide="fog")
        patch = {"reveal": {"map": "match", "view": {"from": [0, 0], "radius": 30}}, **raised(1)}
        version, seen = 1, set()
        for size in range(1500, 3100, 97):
            lines = [f"Origin: {self.ORIGIN}", "X: " + "x" * size]
            reply = self.send(message("PATCH", "/v1/maps/m", *lines, body=patch))
            seen.add(reply.status)
            if reply.status == 200:
                version += 1
                self.assertEqual(len(reply.json["hexes"]), 3 * 30 * 31 + 1)
            self.assertEqual(self.daemon.read("m").json["version"], version, size)
        self.assertIn(200, seen)

    def test_each_read_has_its_reply_or_a_refusal(self):
        self.daemon = self.start("--max-header", 4096)
        for path, statuses in [
            ("/v1/maps/level", {200, 431}),
            ("/v1/area?center=0,0&radius=40", {200, 400, 431}),
            ("/", {200, 431}),
        ]:
            whole, seen = self.daemon.get(path).body, set()
            for size in range(3000, 4100, 13):
                reply = self.send(message("GET", path, "X: " + "x" * size))
                seen.add(reply.status)
                if reply.status == 200:
                    self.assertEqual(reply.body, whole)
                elif reply.status == 400:
                    self.assertProblem(reply, 400, "over_limit", says="max-header")
            self.assertEqual(seen, statuses)
