"""Listeners that come back: to the same content or to other content, and after a refusal."""

import json
import shutil
import urllib.parse

from live_support import AUTH, LEVEL, Event, LiveCase, raised
from support import read_reply, wait_until, write_maps

BROWSER = {"Accept": "text/event-stream", "Origin": "https://game.example"}


def since(place):
    return urllib.parse.urlencode({"since": place})


def etag(daemon, name):
    return daemon.read(name).headers["ETag"]


class Content(LiveCase):
    def resume(self, daemon, name, last_id, query=""):
        return self.listen(daemon, name, query, {**AUTH, "Last-Event-ID": last_id})

    def test_an_etag_or_an_id_resumes_across_a_restart(self):
        with self.start() as daemon:
            daemon.fork("m")
            first = etag(daemon, "m")
            listener = self.listen(daemon, "m", since(first))
            ids = []
            for version in 2, 3, 4:
                daemon.patch("m", raised(version))
                self.assertEqual(listener.next(), Event("patch", version, raised(version)))
                self.assertEqual(f'"{listener.last_id}"', etag(daemon, "m"))
                ids.append(listener.last_id)
        daemon = self.start()
        for listener, expected in [
            (self.listen(daemon, "m", since(first)), ids),
            (self.listen(daemon, "m", since("W/" + first)), ids),
            (self.listen(daemon, "m", since(ids[0])), ids[1:]),
            (self.resume(daemon, "m", ids[1], since(first)), ids[2:]),
            (self.listen(daemon, "m", since(2)), ["3", "4"]),
        ]:
            for each in expected:
                self.assertEqual((listener.next().kind, listener.last_id), ("patch", each))

    def test_other_content_gives_a_reset(self):
        daemon = self.start()
        daemon.fork("m")
        earlier_life = etag(daemon, "m")
        daemon.succeed("DELETE", "m")
        daemon.fork("m")
        daemon.succeed("PUT", "other", {**LEVEL, "eye": 3})
        others = [etag(daemon, "other")]
        for _ in range(4):
            daemon.patch("other", raised(1))
            others.append(etag(daemon, "other"))
        version = daemon.patch("m", raised(2))
        foreign = ['"0123456789abcdef0123"', '""', '"2"', f'"2-{"a" * 200}"']
        places = [earlier_life, *others, *foreign]
        listeners = [self.listen(daemon, "m", since(each)) for each in places]
        for listener in listeners:
            self.assertEqual(listener.next(), Event("reset", version, {"version": version}))
            self.assertEqual(f'"{listener.last_id}"', etag(daemon, "m"))
        daemon.patch("m", {})
        self.assertEqual({each.next()[:2] for each in listeners}, {("patch", version + 1)})

    def test_a_file_that_changed_while_the_daemon_was_down(self):
        with self.start() as daemon:
            old = etag(daemon, "level")
        with self.start() as daemon:
            self.assertEqual(self.listen(daemon, "level", since(old)).block(), {"": ""})
            self.assertEqual(self.resume(daemon, "level", old.strip('"')).block(), {"": ""})
            self.assertEqual(self.listen(daemon, "level", since(1)).block(), {"": ""})
            bare = self.resume(daemon, "level", 1)
            self.assertEqual((bare.next().kind, bare.last_id), ("reset", "1"))
        write_maps(self.maps, level={**LEVEL, "eye": 2})
        daemon = self.start()
        listener = self.listen(daemon, "level", since(old))
        self.assertEqual(listener.next()[:2], ("reset", 1))
        self.assertEqual(f'"{listener.last_id}"', etag(daemon, "level"))

    def test_a_place_that_cannot_be_read(self):
        daemon = self.start()
        for place in "W/1", '"1-a', '"1-a", "2-b"', "*", "1.5":
            self.assertProblem(daemon.read("level/events", since=place), 400, "bad_value", "since")


class Backup(LiveCase):
    def test_a_restored_backup_that_went_another_way(self):
        backup = self.folder() / "backup"
        with self.start() as daemon:
            daemon.fork("m")
            shared = etag(daemon, "m")
        shutil.copytree(self.state, backup)
        with self.start() as daemon:
            daemon.patch("m", raised(1))
            lost = etag(daemon, "m")
        daemon = self.start("--state", backup)
        for version in 2, 3:
            daemon.patch("m", raised(version))
            self.assertEqual(self.listen(daemon, "m", since(lost)).next()[:2], ("reset", version))
        self.assertEqual(self.listen(daemon, "m", since(shared)).next(), ("patch", 2, raised(2)))


class Refusals(LiveCase):
    def ask(self, daemon, line, headers=None):
        """Gives the socket."""
        sock = self.enter(daemon.connect())
        fields = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
        sock.sendall(f"{line}\r\nHost: localhost\r\n{fields}\r\n".encode())
        return sock

    def assertRetry(self, reply, code):
        self.assertEqual(reply.status, 200)
        self.assertEqual(reply.headers["Content-Type"], "text/event-stream")
        self.assertEqual(reply.headers["Cache-Control"], "no-store")
        self.assertEqual(reply.headers["Access-Control-Allow-Origin"], BROWSER["Origin"])
        retry, comment, rest = reply.body.decode().split("\n")
        self.assertEqual((retry, comment[:2], rest), ("retry: 1000", ": ", ""))
        self.assertEqual(json.loads(comment[2:])["code"], code)

    def test_only_passing_failures_of_events_become_streams(self):
        daemon = self.start("--cors", BROWSER["Origin"], "--max-connections", 8)

        def get(path):
            return daemon.get(f"/v1/maps/{path}", headers={**AUTH, **BROWSER})

        daemon.fork("m")
        for name in "m", "level":
            self.assertRetry(get(f"{name}/events?min_version=9"), "behind")
        self.assertProblem(get("level?min_version=9"), 503, "behind")
        self.assertProblem(get("missing/events"), 404, "unknown_map")
        self.assertProblem(get("m/events?since=x"), 400, "bad_value", "since")
        for _ in range(6):
            self.listen(daemon, "m")
        self.assertRetry(get("m/events"), "overloaded")

    def test_past_the_limit_on_connections(self):
        daemon = self.start("--cors", BROWSER["Origin"], "--max-connections", 4)
        for _ in range(4):
            self.assertEqual(read_reply(self.ask(daemon, "GET /healthz HTTP/1.1")).status, 200)
        silent = [self.enter(daemon.connect()) for _ in range(40)]
        line = "GET /v1/maps/level/events HTTP/1.1"
        for sock in [self.ask(daemon, line, BROWSER) for _ in range(40)]:
            self.assertRetry(read_reply(sock), "overloaded")
        stranger = read_reply(self.ask(daemon, line, {"Origin": "https://other.example"}))
        self.assertProblem(stranger, 503, "overloaded")
        self.assertIsNone(stranger.headers["Access-Control-Allow-Origin"])
        for other in "PATCH /v1/maps/m", "PUT /v1/maps/events", "GET /v1/maps/level?x=/events":
            reply = read_reply(self.ask(daemon, f"{other} HTTP/1.1", BROWSER))
            self.assertProblem(reply, 503, "overloaded")
        for target in "level/events/", "level/events?since=1":
            reply = read_reply(self.ask(daemon, f"GET /v1/maps/{target} HTTP/1.1", BROWSER))
            self.assertRetry(reply, "overloaded")
        with self.ask(daemon, "HEAD /healthz HTTP/1.1").makefile("rb") as reply:
            head, _, body = reply.read().partition(b"\r\n\r\n")
        self.assertEqual((head.split()[1], body), (b"503", b""))
        for sock in silent:
            self.assertProblem(read_reply(sock), 503, "overloaded")

    def test_head_has_no_body_and_ends(self):
        daemon = self.start()
        daemon.fork("m")
        for name in "m", "level":
            with self.ask(daemon, f"HEAD /v1/maps/{name}/events HTTP/1.1", AUTH).makefile(
                "rb"
            ) as f:
                head, _, body = f.read().partition(b"\r\n\r\n")
            self.assertIn(b"Content-Type: text/event-stream", head)
            self.assertEqual(body, b"")

    def test_an_old_proxy_gets_no_chunks_and_its_connection_is_given_back(self):
        daemon = self.start()
        daemon.fork("m")
        with self.ask(daemon, "GET /v1/maps/m/events HTTP/1.0", AUTH).makefile("rb") as stream:
            while stream.readline() != b"\r\n":
                pass
            self.assertEqual(daemon.metric("hexmapd_connections"), 2)
            daemon.succeed("DELETE", "m")
            expected = b'id: 1\n\nid: 2\nevent: deleted\ndata: {"version":2}\n\n'
            self.assertEqual(stream.read(), expected)
        wait_until(lambda: daemon.metric("hexmapd_connections") == 1)
