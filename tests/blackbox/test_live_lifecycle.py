"""Expiry, kept keys, pages of the list, and tokens that change."""

import datetime
import random
import signal
import time
from urllib.parse import quote

from live_support import AUTH, LEVEL, TOKEN, LiveCase, raised
from support import run_daemon, wait_until, write_maps

HOUR = 3600


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def listed(daemon, name):
    page = daemon.get("/v1/maps", {"prefix": name, "limit": 1}, AUTH).json["maps"]
    return page[0] if page else None


def seconds(text):
    return datetime.datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()


def ttl_of(daemon, name):
    entry = listed(daemon, name)
    return entry["expires"] and round(seconds(entry["expires"]) - seconds(entry["modified"]), 3)


def shorten(daemon, name, ttl):
    return daemon.succeed("PUT", name, {"fork": name, "keep_key": True, "ttl": ttl})["version"]


class Lifecycle(LiveCase):
    def start_two(self):
        """Where to write and where to read: with SQLite, the same daemon."""
        return [self.start()] * 2

    def test_a_map_expires_once_and_not_early(self):
        writer, reader = self.start_two()
        key = writer.fork("m")
        listener = self.listen(reader, "m", f"key={key}&min_version=1", {})
        began = time.monotonic()
        self.assertEqual(shorten(writer, "m", 0.3), 2)
        while (event := listener.next()).kind == "reset":
            pass
        self.assertGreaterEqual(time.monotonic() - began, 0.3)
        self.assertEqual((event.kind, listener.next()), ("deleted", None))
        self.assertProblem(writer.write("PATCH", "m", {}), 404, "unknown_map")
        self.assertEqual(reader.succeed("PUT", "m", LEVEL)["version"], 4)

    def test_which_writes_move_or_drop_the_expiry(self):
        daemon = self.start()
        began = time.time()
        daemon.succeed("PUT", "m", {**LEVEL, "ttl": HOUR})
        first = listed(daemon, "m")
        self.assertTrue(began - 0.01 <= seconds(first["modified"]) <= time.time() + 1)
        self.assertNotIn("ttl", daemon.read("m/export").json)
        self.assertEqual(daemon.write("PATCH", "m", raised(1, [99, 99])).status // 100, 4)
        self.assertEqual(listed(daemon, "m"), first)
        wait_until(lambda: time.time() > seconds(first["modified"]) + 0.01)
        daemon.patch("m", {})
        second = listed(daemon, "m")
        self.assertGreater(second["expires"], first["expires"])
        daemon.stop(signal.SIGKILL)
        daemon = self.start()
        self.assertEqual(listed(daemon, "m"), second)
        daemon.fork("copy", "m")
        self.assertIsNone(ttl_of(daemon, "copy"))
        for body, ttl in [
            ({"fork": "copy", "keep_key": True}, HOUR),
            ({"fork": "m", "keep_key": True}, HOUR),
            ({**LEVEL, "keep_key": True, "ttl": 600.0}, 600),
            ({"fork": "m", "ttl": 700}, 700),
            ({"fork": "m"}, None),
        ]:
            daemon.succeed("PUT", "m", body)
            self.assertEqual(ttl_of(daemon, "m"), ttl, body)

    def test_maps_that_expire_while_it_is_stopped_are_never_served(self):
        with self.start() as daemon:
            daemon.fork("lasting", ttl=HOUR)
            for number in range(100):
                daemon.fork(f"m{number}", ttl=0.5, public=True)
        time.sleep(0.6)
        daemon = self.start()
        self.assertProblem(daemon.get("/v1/maps/m99"), 404, "unknown_map")
        self.assertIsNone(listed(daemon, "m"))
        self.assertProblem(daemon.write("PUT", "copy", {"fork": "m98"}), 404, "unknown_map", "fork")
        wait_until(lambda: daemon.metric("hexmapd_stored_maps") == 1, "the expiries")
        self.assertEqual(daemon.read("lasting").status, 200)

    def test_bad_values_name_their_field(self):
        daemon = self.start()
        for field, value in [
            ("ttl", 0),
            ("ttl", -1),
            ("ttl", "1h"),
            ("ttl", 1e12),
            ("keep_key", 1),
        ]:
            for body in {"fork": "level"}, LEVEL:
                reply = daemon.write("PUT", "m", {**body, field: value})
                self.assertProblem(reply, 400, "bad_value", field)
        for query in "limit=0", "limit=many", "limit=1.5", "limit=", "after=a&after=b":
            field = query.partition("=")[0]
            self.assertProblem(daemon.get(f"/v1/maps?{query}"), 400, "bad_value", field)
        self.assertProblem(daemon.get("/v1/maps?page=2"), 400, "unknown_parameter", "page")

    def test_undo_keeps_the_key_and_the_listeners(self):
        writer, reader = self.start_two()
        created = writer.write("PUT", "m", {"fork": "level", "keep_key": True, "public": True})
        self.assertEqual(created.status, 201)
        key = created.json["key"]
        writer.fork("checkpoint", "m")
        since = reader.read("m", min_version=1).headers["ETag"].strip('"')
        players = [self.listen(reader, "m", f"key={key}&since={at}", {}) for at in (1, since)]
        stranger = self.listen(reader, "m", "", {})
        listeners = [*players, stranger]
        for source, is_public in ("checkpoint", True), ("m", True), ("m", False), ("level", False):
            version = writer.patch("m", raised(5))
            for each in listeners:
                self.assertEqual(each.next()[:2], ("patch", version))
            reply = writer.write(
                "PUT", "m", {"fork": source, "keep_key": True, "public": is_public}
            )
            self.assertEqual((reply.status, reply.json), (200, {"version": version + 1}))
            for each in listeners:
                self.assertEqual(each.next()[:2], ("reset", version + 1))
            cells = reader.get("/v1/maps/m/cells", {"hexes": [0, 0], "key": key})
            self.assertEqual(cells.json["elevations"], [5 if source == "m" else 0])
            self.assertEqual(reader.get("/v1/maps/m").status, 200 if is_public else 404)
            listeners = listeners if is_public else players
        self.assertIsNone(stranger.next())

    def test_pages_agree_with_a_sorted_list(self):
        chance = random.Random(1)
        write_maps(self.maps, **{"ab.": LEVEL, "é.": LEVEL})
        daemon = self.start()
        files = ["ab.", "level", "é."]
        names = sorted({"".join(chance.choices("abZé", k=chance.randint(1, 3))) for _ in range(40)})
        public = set(chance.sample(names, 10))
        keys = {name: daemon.fork(quote(name), public=name in public) for name in names}
        readers = [({}, public), (AUTH, names)]
        readers += [(bearer(keys[name]), public | {name}) for name in chance.sample(names, 4)]
        for headers, stored in readers:
            whole = daemon.get("/v1/maps", headers=headers).json
            self.assertEqual(list(whole), ["maps"])
            self.assertEqual([each["name"] for each in whole["maps"]], files + sorted(stored))
            for each in whole["maps"]:
                has_times = headers is AUTH and each["name"] in stored
                self.assertEqual(("modified" in each, "expires" in each), (has_times, has_times))
            for prefix, limit in ("", 1), ("", 7), ("a", 2), ("é", 100), ("none", 1):
                left = sorted(name for name in [*files, *stored] if name.startswith(prefix))
                after = ""
                while after is not None:
                    asked = {"prefix": prefix, "after": after, "limit": limit}
                    page = daemon.get("/v1/maps", asked, headers).json
                    wanted, left = left[:limit], left[limit:]
                    self.assertEqual([each["name"] for each in page["maps"]], wanted)
                    after = page["next"]
                    self.assertEqual(after, wanted[-1] if left else None)


class Tokens(LiveCase):
    def test_a_reload_adds_and_removes_tokens(self):
        daemon = self.start()
        daemon.fork("m")
        new = bearer("another-token-for-the-tests")
        self.assertEqual(daemon.write("PATCH", "m", {}, new).status, 401)
        self.token_file.write_bytes(f"\ufeff{TOKEN}\r\n\r\n another-token-for-the-tests".encode())
        daemon.reload()
        old_stream, new_stream = self.listen(daemon, "m"), self.listen(daemon, "m", "", new)
        self.assertEqual(daemon.patch("m", {}), 2)
        self.assertEqual((old_stream.next().id, new_stream.next().id), (2, 2))
        self.token_file.write_text("another-token-for-the-tests\n")
        daemon.reload()
        self.assertIsNone(old_stream.next())
        self.assertEqual(daemon.write("PATCH", "m", {}).status, 401)
        self.assertEqual(daemon.read("m").status, 404)
        self.assertEqual(daemon.write("PATCH", "m", {}, new).status, 200)
        self.assertEqual(new_stream.next().id, 3)

    def test_a_bad_file_leaves_the_old_tokens(self):
        daemon = self.start()
        many = "".join(f"one-of-many-tokens-{number}\n" for number in range(65))
        for content, says in [
            ("one-of-many-tokens-0\nhunter2\n", "line 2 is not"),
            ("\n", "has none"),
            (many, "more than 64"),
            (many * 100, "too large"),
            (None, "No such file"),
        ]:
            self.token_file.unlink()
            if content:
                self.token_file.write_text(content)
            daemon.reload()
            self.assertIn(says, daemon.log)
            self.assertIn(says, run_daemon("--check", *self.arguments()).stderr)
            daemon.fork("m")
            refused = daemon.write("DELETE", "m", None, bearer("one-of-many-tokens-0"))
            self.assertEqual(refused.status, 401)
        self.assertNotIn("hunter2", daemon.log)
