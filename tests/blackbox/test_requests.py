"""How requests are read and answered: parameters, batches, routes and headers."""

import gzip
import json

from support import Case, plain_map, query_string, read_reply

PAIR = {"from": [0, 0], "to": [2, 1]}
SAMPLES = [
    ("range", {"from": [1, -2, 1], "to": [4, 0, -4], "coords": "cube"}),
    ("neighbors", {"hex": [5, 0], "diagonal": True}),
    ("area", {"center": [0, 0], "radius": 3, "facing": 2, "arc": 120}),
    ("transform", {"hexes": [[1, 2], [3, -4]], "mirror": "r", "rotate": -2}),
    ("locate", {"points": [[0.25, -1e-3], [3e1, 2]], "layout": {"size": 2.5}}),
    ("angles", {"from": [0, 0, 0], "to": [1.5, -2, 0.1]}),
    ("road-curve", {"hexes": [[0, 0], [1, 0], [1, 1]], "steps": 3, "width": 0.5}),
    ("cells", {"viewport": [-2, -2, 2.5, 2]}),
    ("cells", {"hexes": []}),
    ("view", {"from": [[0, 0], [1, 1]], "radius": 2, "opaque": [[1, 0]], "strict": False}),
    ("path", {**PAIR, "blocked": [], "profile": {"costs": {"grass": 3}}, "budget": None}),
    ("flow", {"to": [[0, 0]], "budget": 2, "profile": "à pied"}),
]


class RequestTest(Case):
    @classmethod
    def setUpClass(cls):
        maps = {"field": plain_map(profiles={"à pied": {"climb": 1}}), "Île d'or?": plain_map(1)}
        cls.daemon = cls.serve_for_class(**maps)

    def test_get_post_and_batch_give_the_same_bytes(self):
        bodies = []
        for query, parameters in SAMPLES:
            got = self.daemon.get(f"/v1/maps/field/{query}", parameters)
            self.assertEqual(got.status, 200, got.body)
            self.assertEqual(got.headers["Content-Type"], "application/json")
            self.assertEqual(self.daemon.post(f"/v1/maps/field/{query}", parameters).body, got.body)
            bodies.append(got.body.strip())
        # Enough copies to leave the event loop for a worker.
        queries = [{"query": query, **parameters} for query, parameters in SAMPLES] * 20
        batch = self.daemon.post("/v1/maps/field/batch", {"queries": queries})
        self.assertEqual(batch.body, b'{"results":[' + b",".join(bodies * 20) + b"]}\n")

    def test_values_as_people_type_them(self):
        for typed in [
            "from=0,0&to=2.0,1e0",
            "from=0,+0&to=2%2C1&",
            "from=%5B0,0%5D&to=%5B2,%201%5D",
            "from=0,0&&to=2,1&min_version=1",
        ]:
            self.assertEqual(self.daemon.get(f"/v1/maps/field/range?{typed}").json, {"range": 3})
        body = b'\xef\xbb\xbf{"from": [0, 0.0],\r\n "to": [2.0, 1], "coords": null}'
        as_form = {"Content-Type": "application/x-www-form-urlencoded"}
        self.assertEqual(self.daemon.post("/v1/range", body, as_form).json, {"range": 3})

    def test_bad_parameters_name_the_field_either_way(self):
        for change, code, field, says in [
            ({"blocekd": [1, 0]}, "unknown_parameter", "blocekd", '"blocked"'),
            ({"from": None}, "missing_parameter", "from", "missing"),
            ({"from": [9, 9]}, "off_map", "from", "[9, 9]"),
            ({"to": [[0, 0], [9, 9]]}, "off_map", "to", "to[1]"),
            ({"from": [0.5, 0]}, "bad_value", "from", "0.5"),
            ({"from": [0, 0, 0]}, "bad_value", "from", "axial"),
            ({"blocked": [1000001, 0]}, "bad_value", "blocked", "1000000"),
            ({"from": [1, 1, 1], "coords": "cube"}, "bad_value", "from", "zero"),
            ({"from": [1, 0], "coords": "doubled-width"}, "bad_value", "from", "even"),
            ({"budget": -1}, "bad_value", "budget", "-1"),
            ({"budget": "lots"}, "bad_value", "budget", "lots"),
            ({"coords": "odd"}, "bad_value", "coords", "odd-r"),
            ({"layout": {"size": 0}}, "bad_value", "layout", "layout.size"),
        ]:
            parameters = {k: v for k, v in {**PAIR, **change}.items() if v is not None}
            posted = self.daemon.post("/v1/maps/field/path", parameters)
            self.assertProblem(posted, 400, code, field, says)
            self.assertProblem(self.daemon.get("/v1/maps/field/path", parameters), 400, code, field)

    def test_a_query_string_that_could_be_misread_is_refused(self):
        for more in [
            "from=1,1",
            "budget=1&budget=2",
            "budget=",
            "budget=0x10",
            "budget=1,2",
            "budget=nan",
            "blocked=1,0,",
            "blocked=1,0;2,0",
            "blocked=1,0%002,0",
            "blocked=%FF",
        ]:
            reply = self.daemon.get(f"/v1/maps/field/path?from=0,0&to=2,1&{more}")
            self.assertProblem(reply, 400, "bad_value")

    def test_parameters_in_the_wrong_place_are_not_ignored(self):
        reply = self.daemon.post("/v1/maps/field/path?blocked=1,0", PAIR)
        self.assertProblem(reply, 400, "unknown_parameter", "blocked")
        path = "/v1/maps/field/path?" + query_string(PAIR)
        self.assertProblem(self.daemon.request("GET", path, {"blocked": []}), 400, "bad_request")

    def test_bad_bodies(self):
        for body in [b"", b"{", b'{"to": 1, "to": 2}', b"\xff", b"[" * 5000]:
            self.assertProblem(self.daemon.post("/v1/range", body), 400, "bad_json")
        for body in [{"coords": "\0"}, {"\0": 1}]:
            self.assertProblem(
                self.daemon.post("/v1/range", body), 400, "bad_json", says="leave out"
            )
        self.assertProblem(self.daemon.post("/v1/range", [1]), 400, "bad_value")

    def test_a_failure_in_a_batch_stays_in_its_place(self):
        good = {"query": "range", **PAIR}
        half_written = {"query": "locate", "points": [[0, 0], [1e17, 0]]}
        queries = [good, {"query": "rnage"}, half_written, 7, {}, {"query": "path", **PAIR}, good]
        results = self.daemon.post("/v1/batch", {"queries": queries}).json["results"]
        self.assertEqual(
            [each.get("range") or each["error"]["code"] for each in results],
            [3, "unknown_query", "bad_value", "bad_value", "missing_parameter", "unknown_query", 3],
        )
        self.assertEqual(self.daemon.post("/v1/batch", {"queries": []}).json, {"results": []})

    def test_wrong_routes(self):
        for path, code, says in [
            ("/v2/range", "not_found", "/v1/"),
            ("/v1/maps/field/range/more", "not_found", ""),
            ("/v1/rang", "unknown_query", '"range"'),
            ("/v1/reach", "unknown_query", "needs a map"),
            ("/v1/maps/feld/range", "unknown_map", "feld"),
            ("/v1/maps/field%2Fexport", "unknown_map", ""),
            ("/v1/maps/field%00x", "unknown_map", ""),
            ("/v1/maps/%FF%0A%22", "unknown_map", ""),
            ("/v1/maps/" + "x" * 999, "unknown_map", ""),
        ]:
            self.assertProblem(self.daemon.get(path), 404, code, says=says)
        reply = self.daemon.request("DELETE", "/v1/range")
        self.assertProblem(reply, 405, "bad_method")
        self.assertEqual(reply.headers["Allow"], "GET, POST, HEAD, OPTIONS")

    def test_maps_are_listed_described_and_exported(self):
        self.assertCountEqual(
            self.daemon.get("/v1/maps").json["maps"],
            [
                {"name": "field", "version": 1, "hex_count": 91},
                {"name": "Île d'or?", "version": 1, "hex_count": 7},
            ],
        )
        about = self.daemon.get("/v1/maps/%C3%8Ele%20d'or%3F").json
        self.assertEqual((about["name"], about["coords"]), ("Île d'or?", "axial"))
        self.assertEqual((about["bounds"][3], about["terrains"]["wood"]["cost"]), (2.5, 2))
        export = self.daemon.get("/v1/maps/field/export")
        again = self.serve(self.folder(field=export.json)).get("/v1/maps/field/export")
        self.assertEqual((again.body, again.headers["ETag"]), (export.body, export.headers["ETag"]))

    def test_a_matching_etag_saves_the_reply_but_not_the_check(self):
        for path in ["", "/export", "/range?from=0,0&to=1,1"]:
            path = "/v1/maps/field" + path
            etag = self.daemon.get(path).headers["ETag"]
            for sent in [etag, f"W/{etag}", f'"other", {etag}', "*"]:
                reply = self.daemon.get(path, headers={"If-None-Match": sent})
                self.assertEqual((reply.status, reply.body), (304, b""))
                self.assertEqual((reply.headers["ETag"], reply.headers["Map-Version"]), (etag, "1"))
            self.assertEqual(self.daemon.get(path, headers={"If-None-Match": '"x"'}).status, 200)
        mistyped = self.daemon.get(path + "&cords=axial", headers={"If-None-Match": etag})
        self.assertProblem(mistyped, 400, "unknown_parameter")

    def test_head_gives_the_headers_of_get(self):
        for path in ["/healthz", "/v1/maps/field/export", "/v1/area?center=0,0&radius=200"]:
            head, got = self.daemon.request("HEAD", path), self.daemon.get(path)
            self.assertEqual((head.status, head.body), (200, b""))
            self.assertEqual(int(head.headers["Content-Length"]), len(got.body))

    def test_large_replies_are_compressed_only_when_asked(self):
        for radius, accepted, is_packed in [
            (2, "gzip", False),
            (40, "br, gzip;q=0.5", True),
            (200, "gzip", True),
            (200, "gzip;q=0", False),
        ]:
            path = f"/v1/area?center=0,0&radius={radius}"
            reply = self.daemon.get(path, headers={"Accept-Encoding": accepted})
            self.assertEqual(reply.headers["Content-Encoding"], "gzip" if is_packed else None)
            body = gzip.decompress(reply.body) if is_packed else reply.body
            self.assertEqual(body, self.daemon.get(path).body)

    def test_ambiguous_framing_is_refused_and_ends_the_connection(self):
        for headers in [
            "Host: localhost\r\nContent-Length: 2\r\nContent-Length: 3",
            "Host: localhost\r\nContent-Length: 2\r\nTransfer-Encoding: chunked",
            "Host: localhost\r\nTransfer-Encoding: gzip",
            "Host: localhost\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: identity",
            "Host: localhost\r\nContent-Length : 2",
            "Host: localhost\r\nContent-Length: +2",
            "Host: localhost\r\nHost: elsewhere\r\nContent-Length: 2",
            "Host: localhost\r\nContent-Length: 2\r\n 0",
            "Content-Length: 2",
        ]:
            with self.subTest(headers), self.daemon.connect() as sock:
                sock.sendall(f"POST /v1/range HTTP/1.1\r\n{headers}\r\n\r\n{{}}".encode())
                self.assertIn(read_reply(sock).status, [400, 501])  # libmicrohttpd 1.0 gives both
                self.assertEqual(sock.recv(1), b"")

    def test_chunked_and_pipelined_requests_work(self):
        body = json.dumps(PAIR)
        with self.daemon.connect() as sock:
            sock.sendall(
                b"GET /v1/area?center=0,0&radius=150 HTTP/1.1\r\nHost: localhost\r\n\r\n"
                b"POST /v1/range HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
                + f"3\r\n{body[:3]}\r\n{len(body) - 3:x}\r\n{body[3:]}\r\n0\r\n\r\n".encode()
                + b"GET /healthz HTTP/1.0\r\n\r\n"
            )
            with sock.makefile("rb") as stream:
                everything = stream.read()
        self.assertEqual(everything.count(b" 200 OK"), 3)
        self.assertLess(everything.index(b'"hexes"'), everything.index(b'{"range":3}'))


class BrowserGuardTest(Case):
    def test_foreign_host_names_are_refused_on_loopback(self):
        daemon = self.serve("--allow-host", "maps.example")
        for host in ["localhost:1", "a.localhost", "127.0.0.1", "[::1]:8066", "MAPS.example:80"]:
            self.assertEqual(daemon.get("/healthz", headers={"Host": host}).status, 200, host)
        for host in ["other.example", "localhost.example", "127.0.0.1.example", "maps.exampl"]:
            for asked in [daemon, self.serve()]:
                reply = asked.get("/v1/maps", headers={"Host": host})
                self.assertProblem(reply, 403, "unknown_host", says="allow-host")

    def test_no_origin_is_allowed_by_default(self):
        reply = self.serve().get("/v1/maps", headers={"Origin": "https://game.example"})
        self.assertNotIn("Access-Control-Allow-Origin", reply.headers)

    def test_a_listed_origin_gets_replies_problems_and_preflights(self):
        daemon = self.serve("--demo", "--cors", "https://game.example")
        ours = {"Origin": "https://game.example"}
        preflight = daemon.request("OPTIONS", "/v1/maps/demo", headers=ours)
        self.assertEqual(preflight.status, 204)
        self.assertIn("PATCH", preflight.headers["Access-Control-Allow-Methods"])
        self.assertIn("If-None-Match", preflight.headers["Access-Control-Allow-Headers"])
        for path in ["/v1/maps/demo", "/nowhere"]:
            headers = daemon.get(path, headers=ours).headers
            self.assertEqual(headers["Access-Control-Allow-Origin"], ours["Origin"])
            self.assertIn("ETag, Map-Version", headers["Access-Control-Expose-Headers"])
        other = daemon.get("/v1/maps", headers={"Origin": "https://game.example.net"}).headers
        self.assertEqual((other["Access-Control-Allow-Origin"], other["Vary"]), (None, "Origin"))
