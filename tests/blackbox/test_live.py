"""Writing live maps, and who may read them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LEVEL, TOKEN, LiveCase, bulky, raised
from support import plain_map, read_reply, run_daemon, wait_until, write_maps

READS = ["", "/export", "/events", "/cells", "/range?from=0,0&to=1,0", "/range?nonsense=1"]


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


class Writing(LiveCase):
    def test_a_match_from_fork_to_delete(self):
        daemon = self.start()
        made = daemon.write("PUT", "m", {"fork": "level"})
        self.assertEqual((made.status, made.json["version"]), (201, 1))
        self.assertRegex(made.json["key"], "^[0-9a-f]{32}$")
        patched = daemon.write("PATCH", "m", raised(3))
        self.assertEqual((patched.status, patched.json), (200, {"version": 2}))
        self.assertEqual((daemon.elevation("m"), daemon.elevation("level")), (3, 0))
        for header in "ETag", "Map-Version":
            self.assertEqual(patched.headers[header], daemon.read("m").headers[header])
            self.assertNotEqual(patched.headers[header], made.headers[header])

        replaced = daemon.write("PUT", "m", LEVEL)
        self.assertEqual((replaced.status, replaced.json["version"]), (200, 3))
        self.assertEqual(daemon.elevation("m"), 0)
        self.assertEqual(daemon.write("DELETE", "m").status, 204)
        for method in "GET", "DELETE":
            self.assertProblem(daemon.write(method, "m"), 404, "unknown_map")
        self.assertProblem(daemon.write("PATCH", "m", {}), 404, "unknown_map")
        daemon.stop()
        again = self.start().write("PUT", "m", LEVEL)
        self.assertEqual((again.status, again.json["version"]), (201, 5))

    def test_a_fork_outlasts_its_file_and_a_restart_changes_no_byte(self):
        daemon = self.start()
        name = "partie%20%C3%A9t%C3%A9"
        key = daemon.fork(name)
        daemon.patch(name, raised(2))
        before = daemon.read(f"{name}/export")
        daemon.stop()
        (self.maps / "level.json").unlink()
        daemon = self.start("--demo")
        after = daemon.get(f"/v1/maps/{name}/export", {"key": key})
        self.assertEqual((after.body, after.headers["ETag"]), (before.body, before.headers["ETag"]))
        listed = daemon.get("/v1/maps", headers=AUTH).json["maps"]
        wanted = {"name": "partie été", "version": 2, "hex_count": 217, "expires": None}
        self.assertEqual(listed[-1], {**wanted, "modified": listed[-1]["modified"]})

    def test_the_demos_companions_leave_their_names_to_the_users_maps(self):
        def sizes(daemon):
            listed = daemon.get("/v1/maps", headers=AUTH).json["maps"]
            return sorted((each["name"], each["hex_count"]) for each in listed)

        daemon = self.start("--demo")
        built_in = [("demo", 1728), ("demo-fog", 1728), ("demo-globe", 2880)]
        self.assertEqual(sizes(daemon), [*built_in, ("level", 217)])
        daemon.stop()
        daemon = self.start()
        daemon.fork("demo-fog")
        daemon.stop()
        write_maps(self.maps, **{"demo-globe": LEVEL})
        daemon = self.start("--demo")
        own = [("demo", 1728), ("demo-fog", 217), ("demo-globe", 217), ("level", 217)]
        self.assertEqual(sizes(daemon), own)
        daemon.patch("demo-fog", raised(2))

    def test_a_folders_editors_map_leaves_its_name_to_a_stored_one(self):
        daemon = self.start()
        daemon.fork("m")
        daemon.stop()
        for name in ("m.map", "n.map"):
            (self.maps / name).write_text("Gg, Gg, Gg\n" * 3)
        daemon = self.start()
        self.assertRegex(daemon.log, "skipped: .*m.map: a stored map has the same name")
        (self.maps / "n.map").write_text("Gg, Gg, Gg\n" * 3 + "Gg\n")
        daemon.reload()
        self.assertEqual(daemon.log.count("m.map: Wesnoth map"), 1)
        self.assertIn("reloaded, but for 1 that failed", daemon.log)
        self.assertEqual([daemon.read(name).json["hex_count"] for name in "mn"], [217, 1])
        daemon.patch("m", raised(2))

    def test_odd_maps_come_back_from_their_snapshots(self):
        nested = json.loads('{"a":' * 500 + "1e300" + "}" * 500)
        far = [{"hex": [999_000 + i, -999_000], "terrain": "grass"} for i in (0, 900)]
        gone = {"cells": [{"hex": [0, 0], "terrain": None}]}
        patches = {
            "empty": gone,
            "bare": {**gone, "terrains": dict.fromkeys(LEVEL["terrains"])},
            "moved": {"cells": far},
            "nested": {"markers": {"$schema": {"hex": [0, 0], "properties": nested}}},
            "named": {"terrains": {"description": {"symbol": "\U0001f30b"}, '"\u2028': {}}},
        }
        with self.start() as daemon:
            for name, patch in patches.items():
                daemon.succeed("PUT", name, plain_map(0))
                daemon.patch(name, gone if name == "moved" else {})
                daemon.patch(name, patch)
                daemon.fork(f"{name}-fork", name)
            exports = {name: daemon.read(f"{name}/export").body for name in patches}
        daemon = self.start()
        for name, export in exports.items():
            self.assertEqual(daemon.read(f"{name}/export").body, export)
            self.assertEqual(daemon.read(f"{name}-fork/export").body, export)

    def test_a_bad_write_changes_nothing(self):
        daemon = self.start("--max-body", "64K")
        daemon.fork("m")
        before = daemon.read("m/export")
        half_good = {"cells": [{"hex": [0, 0], "elevation": 5}, {"hex": [1, 0], "terrain": "lava"}]}
        for method, name, body, status, says in [
            ("PATCH", "m", half_good, 400, "lava"),
            ("PATCH", "m", {"terrains": {"grass": None}}, 400, "grass"),
            ("PATCH", "m", {"cell": []}, 400, "cells"),
            ("PATCH", "m", b"{", 400, "line 1"),
            ("PATCH", "m", b"", 400, ""),
            ("PATCH", "m", [], 400, "object"),
            ("PATCH", "m?coords=axial", raised(1), 400, "coords"),
            ("PATCH", "m", bulky(70_000), 413, "max-body"),
            ("PUT", "m", {"fork": "nowhere"}, 404, "nowhere"),
            ("PUT", "m", {"fork": 3}, 400, "fork"),
            ("PUT", "m", {"fork": "x" * 2000}, 400, "fork"),
            ("PUT", "m", {"fork": "level", "cells": []}, 400, "cells"),
            ("PUT", "m", {"fork": "level", "public": "yes"}, 400, "public"),
            ("PUT", "m", {"format": "hexmap/1", "terrains": {}, "import": "a.tmx"}, 400, "import"),
            ("PUT", "m", None, 400, ""),
            ("PUT", ".m", LEVEL, 400, "leading dot"),
            ("PUT", "a%2Fb", LEVEL, 400, "cannot name"),
            ("PUT", "x" * 129, LEVEL, 400, "128"),
        ]:
            with self.subTest(method=method, name=name, says=says):
                reply = daemon.write(method, name, body)
                self.assertProblem(reply, status, reply.code, says=says)
        self.assertEqual(daemon.read("m/export").body, before.body)
        self.assertEqual(daemon.patch("m", {}), 2)
        self.assertEqual(daemon.write("PUT", "big", {**LEVEL, **bulky(70_000)}).status, 201)

    def test_preconditions(self):
        daemon = self.start()
        absent, present = {"If-None-Match": "*"}, {"If-Match": "*"}
        self.assertProblem(daemon.write("PUT", "m", LEVEL, present), 412, "stale_version")
        first = {"If-Match": daemon.write("PUT", "m", LEVEL, absent).headers["ETag"]}
        self.assertProblem(daemon.write("PUT", "m", LEVEL, absent), 412, "stale_version")
        second = daemon.write("PATCH", "m", {}, first).headers["ETag"]
        daemon.stop()
        daemon = self.start()
        for method, body in ("DELETE", None), ("PUT", LEVEL), ("PATCH", {}):
            self.assertProblem(daemon.write(method, "m", body, first), 412, "stale_version")
        self.assertEqual(daemon.write("GET", "m", None, {"If-None-Match": second}).status, 304)
        either = {"If-Match": f'{first["If-Match"]}, {second}'}
        self.assertEqual(daemon.write("DELETE", "m", None, either).status, 204)

    def test_if_match_loses_no_update(self):
        daemon = self.start()
        daemon.fork("m")

        def add_one(_):
            while True:
                seen = daemon.read("m/cells", hexes=[0, 0])
                patch = raised(seen.json["elevations"][0] + 1)
                reply = daemon.write("PATCH", "m", patch, {"If-Match": seen.headers["ETag"]})
                if reply.status != 412:
                    return reply.json["version"]

        with ThreadPoolExecutor(6) as writers:
            self.assertEqual(sorted(writers.map(add_one, range(60))), list(range(2, 62)))
        self.assertEqual(daemon.elevation("m"), 60)

    def test_min_version_waits_for_a_write(self):
        daemon = self.start()
        daemon.fork("m")
        began = time.monotonic()
        with ThreadPoolExecutor(4) as readers:
            late = readers.submit(daemon.read, "m", min_version=9)
            hidden = readers.submit(daemon.get, "/v1/maps/m", {"min_version": 9})
            patched = readers.submit(daemon.read, "m/cells", hexes=[0, 0], min_version=2)
            created = readers.submit(daemon.read, "new", min_version=1)
            time.sleep(0.1)
            daemon.patch("m", raised(4))
            daemon.fork("new")
            if time.monotonic() - began > 0.9:
                self.skipTest("the writes took longer than the second that a read waits")
        self.assertEqual(patched.result().json["elevations"], [4])
        self.assertEqual(created.result().status, 200)
        self.assertProblem(late.result(), 503, "behind", "min_version")
        self.assertProblem(hidden.result(), 404, "unknown_map")

    def test_maps_past_the_memory_are_loaded_when_asked_for(self):
        daemon = self.start("--live-memory", "16K")
        for number in range(20):
            daemon.fork(f"m{number}")
            daemon.patch(f"m{number}", raised(number))
        wait_until(lambda: daemon.metric("hexmapd_loaded_map_bytes") <= 16 * 1024)
        self.assertLess(daemon.metric("hexmapd_loaded_maps"), 10)
        self.assertEqual([daemon.elevation(f"m{number}") for number in range(20)], list(range(20)))

    def test_a_file_cannot_have_the_name_of_a_stored_map(self):
        daemon = self.start()
        daemon.fork("m")
        write_maps(self.maps, m=LEVEL)
        daemon.reload()
        self.assertIn('both named "m"', daemon.log)
        self.assertEqual(len(daemon.get("/v1/maps", headers=AUTH).json["maps"]), 2)
        daemon.stop()
        refused = run_daemon("--listen", "127.0.0.1:0", *self.arguments())
        self.assertEqual(refused.returncode, 1)
        self.assertIn('both named "m"', refused.stderr)


class Access(LiveCase):
    def test_writing_takes_the_token(self):
        daemon = self.start()
        key = daemon.fork("m", public=True)
        wrong = [{}, bearer(key), bearer(TOKEN[:-1]), bearer(TOKEN + "x"), bearer("")]
        for method in "PUT", "PATCH", "DELETE":
            for headers in *wrong, {"Authorization": TOKEN}:
                reply = daemon.request(method, f"/v1/maps/m?key={TOKEN}", {}, headers)
                self.assertProblem(reply, 401, "unauthorized")
            self.assertProblem(daemon.write(method, "level", {}), 403, "read_only", says="fork")
        relaxed = {"Authorization": f"bearer  {TOKEN}"}
        self.assertEqual(daemon.write("PATCH", "m", {}, relaxed).json, {"version": 2})

    def test_a_stranger_is_refused_before_the_body(self):
        with self.start().connect() as client:
            client.sendall(b"PUT /v1/maps/m HTTP/1.1\r\nHost: localhost\r\n")
            client.sendall(b"Content-Length: 50000000\r\n\r\n")
            self.assertProblem(read_reply(client), 401, "unauthorized")

    def test_without_both_settings_nothing_is_written(self):
        with self.start() as daemon:
            key = daemon.fork("m")
        for settings in [], ["--token-file", self.token_file], ["--state", self.state]:
            daemon = self.serve(*settings, self.maps)
            self.assertProblem(daemon.request("PUT", "/v1/maps/m", LEVEL, AUTH), 403, "read_only")
            self.assertEqual(daemon.get("/v1/maps/m", headers=AUTH).status, 404)
        self.assertEqual(daemon.get("/v1/maps/m", {"key": key}).status, 200)

    def test_token_files_as_people_save_them(self):
        for text in TOKEN, f"\ufeff{TOKEN}\r\n", f"  {TOKEN} \n\n":
            self.token_file.write_bytes(text.encode())
            with self.start() as daemon:
                self.assertLess(daemon.write("PUT", "m", LEVEL).status, 300)
        for content in b"", b"\n", b"hunter2", TOKEN.encode("utf-16"), b"two lines\n" * 2:
            self.token_file.write_bytes(content)
            refused = run_daemon("--check", *self.arguments())
            self.assertEqual(refused.returncode, 1)
            self.assertIn(f"{self.token_file}: a token is one line", refused.stderr)
            self.assertNotIn("hunter2", refused.stderr)

    def strangers_view(self, daemon, key):
        replies = [daemon.post("/v1/maps/secret/batch", {"queries": []}), daemon.get("/v1/maps")]
        for route in READS:
            path = "/v1/maps/secret" + route
            replies += [
                daemon.get(path),
                daemon.get(path, headers={**bearer(key), "If-None-Match": "*"}),
                daemon.get(path + "?&"["?" in path] + f"key={key}"),
                daemon.request("HEAD", path),
                daemon.request("DELETE", path),
            ]
        return [
            (each.status, each.body, [pair for pair in each.headers.items() if pair[0] != "Date"])
            for each in replies
        ]

    def test_a_private_map_is_like_none_at_all(self):
        daemon = self.start()
        other_key = daemon.fork("other")
        without = self.strangers_view(daemon, other_key)
        old_key = daemon.fork("secret")
        daemon.fork("secret")
        self.assertEqual(self.strangers_view(daemon, other_key), without)
        daemon.stop()
        daemon = self.start()
        self.assertEqual(self.strangers_view(daemon, old_key), without)
        self.assertEqual(daemon.metric("hexmapd_loaded_maps"), 0)
        self.assertNotRegex(daemon.get("/metrics").body.decode(), "secret|stored_maps|loaded_map")

    def test_a_key_opens_one_map_and_no_cache_or_log_keeps_it(self):
        daemon = self.start("--access-log")
        key = daemon.fork("m")
        daemon.fork("other")
        for reply in [
            daemon.get("/v1/maps/m/export", {"key": key}),
            daemon.get("/v1/maps/m/cells", headers=bearer(key)),
            daemon.post(f"/v1/maps/m/batch?key={key}", {"queries": []}),
            daemon.get("/v1/maps", {"key": key}),
        ]:
            self.assertEqual(reply.status, 200)
            self.assertIn("private", reply.headers["Cache-Control"])
        self.assertEqual([each["name"] for each in reply.json["maps"]], ["level", "m"])
        failure = daemon.get("/v1/maps/m/range", {"key": key, "from": [99, 0], "to": [0, 0]})
        self.assertIn("private", failure.headers["Cache-Control"])
        self.assertEqual(daemon.get("/v1/maps/m", {"key": TOKEN}).status, 404)
        daemon.stop()
        self.assertNotRegex(daemon.last_log + daemon.greeting, f"{key}|{TOKEN}")

    def test_public_is_asked_for_each_time(self):
        daemon = self.start()
        daemon.succeed("PUT", "open", {**LEVEL, "public": True})
        daemon.fork("child", "open")
        daemon.fork("shown", "child", public=True)
        names = [each["name"] for each in daemon.get("/v1/maps").json["maps"]]
        self.assertEqual(names, ["level", "open", "shown"])
        self.assertIs(json.loads(daemon.get("/v1/maps/open/export").body)["public"], True)
        daemon.fork("open", "open")
        self.assertEqual(daemon.get("/v1/maps/open").status, 404)
