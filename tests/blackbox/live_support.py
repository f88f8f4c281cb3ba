"""Daemons with live maps, their writers and their listeners."""

import collections
import http.client
import json
import time

from support import PATIENCE, ROOT, Case, Daemon, plain_map

FIXTURES = ROOT / "tests" / "fixtures"
TOKEN = "a-token-for-the-tests"
AUTH = {"Authorization": f"Bearer {TOKEN}"}
LEVEL = plain_map(8, coords="odd-r", barriers={"wall": {"cost": None, "opaque": True}})

Event = collections.namedtuple("Event", "kind id data")


def raised(elevation, *hexes):
    """A patch."""
    return {"cells": [{"hex": at, "elevation": elevation} for at in hexes or [[0, 0]]]}


def bulky(size):
    """A patch of about that many bytes."""
    return {"markers": {"note": {"hex": [0, 0], "properties": {"text": "x" * size}}}}


class LiveDaemon(Daemon):
    """Its methods send the token."""

    def write(self, method, name, body=None, headers=None):
        return self.request(method, f"/v1/maps/{name}", body, {**AUTH, **(headers or {})})

    def succeed(self, method, name, body=None):
        reply = self.write(method, name, body)
        assert reply.status < 300, reply.body
        return reply.json if reply.body else None

    def fork(self, name, source="level", **fields):
        """Gives the key."""
        return self.succeed("PUT", name, {"fork": source, **fields})["key"]

    def patch(self, name, body):
        """Gives the version."""
        return self.succeed("PATCH", name, body)["version"]

    def read(self, path, **parameters):
        return self.get(f"/v1/maps/{path}", parameters, AUTH)

    def elevation(self, name, at=(0, 0)):
        return self.read(f"{name}/cells", hexes=list(at)).json["elevations"][0]

    def metric(self, name, headers=AUTH):
        return super().metric(name, headers)


class Listener:
    """Reads server-sent events as a browser does."""

    def __init__(self, daemon, name, query="", headers=AUTH):
        self.socket = daemon.connect()
        lines = [f"GET /v1/maps/{name}/events?{query} HTTP/1.1", "Host: localhost"]
        lines += [f"{key}: {value}" for key, value in headers.items()]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())
        self.response = http.client.HTTPResponse(self.socket)
        self.response.begin()
        assert self.response.status == 200, self.response.read()

    def block(self):
        """The fields up to a blank line, with a comment under ""; None at the end."""
        fields = {}
        while (line := self.response.readline().decode()) != "\n":
            if not line:
                return None
            name, _, value = line.rstrip("\n").partition(":")
            fields[name] = value.removeprefix(" ")
        return fields

    def next(self):
        deadline = time.monotonic() + PATIENCE
        while (fields := self.block()) is not None:
            assert time.monotonic() < deadline, "only heartbeats came"
            if "data" in fields:
                self.last_id = fields["id"]
                version = int(self.last_id.partition("-")[0])
                return Event(fields["event"], version, json.loads(fields["data"]))
        return None

    def close(self):
        self.response.close()
        self.socket.close()


class LiveCase(Case):
    """To run a suite against another store, subclass it and override `new_state`."""

    def new_state(self):
        """The value of --state for a store that is empty."""
        return self.folder() / "state"

    def setUp(self):
        self.state = self.new_state()
        self.maps = self.folder(level=LEVEL)
        self.token_file = self.folder() / "token"
        self.token_file.write_text(TOKEN + "\n")

    def arguments(self):
        return ["--state", self.state, "--token-file", self.token_file, "--threads", 2, self.maps]

    def start(self, *more, **options):
        return self.enter(LiveDaemon(*self.arguments(), *more, **options))

    def listen(self, *arguments, **options):
        listener = Listener(*arguments, **options)
        self.addCleanup(listener.close)
        return listener

    def assertHoldsFixture(self):
        """The state must have the maps, keys, history and floors that state-1.sql has."""
        expected = json.loads((FIXTURES / "state-1.json").read_text(encoding="utf-8"))
        daemon = self.start()
        listed = daemon.get("/v1/maps", headers=AUTH).json["maps"][1:]
        times = [(each["modified"], each["expires"]) for each in listed]
        self.assertEqual(times, [(None, None)] * len(expected))
        for name, stored in expected.items():
            export = daemon.get(f"/v1/maps/{name}/export", {"key": stored["key"]})
            self.assertEqual(export.json, stored["export"])
            self.assertEqual(int(export.headers["Map-Version"]), stored["version"])
            self.assertEqual(daemon.get(f"/v1/maps/{name}").status == 200, "public" in export.json)
        listener = self.listen(daemon, "match", "since=1")
        self.assertEqual([listener.next()[:2] for _ in range(2)], [("patch", 2), ("patch", 3)])
        self.assertEqual(daemon.patch("match", {}), 4)
        self.assertEqual(daemon.succeed("PUT", "finished", LEVEL)["version"], 4)
