"""Starts real daemons on loopback, and talks to them as a user's program would."""

import contextlib
import http.client
import json
import os
import re
import signal
import socket
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.parse
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HEXMAP_BUILD", ROOT / "build" / "release")).resolve()
HEXMAPD = str(BUILD / "hexmapd")
HEXMAP = str(BUILD / "hexmap")
SAMPLE_MAPS = os.environ.get("HEXMAP_SAMPLE_MAPS")
PATIENCE = 30  # seconds; only a failing test waits this long


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.body = response.read()

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def code(self):
        """The problem's code, or None for a success."""
        return self.json["code"] if self.status >= 400 else None


def read_reply(sock, method="GET"):
    response = http.client.HTTPResponse(sock, method=method)
    response.begin()
    return Reply(response)


def query_string(parameters):
    """The parameters as a GET gives them."""

    def text(value):
        if isinstance(value, list):
            return ",".join(json.dumps(number) for number in value)
        return value if isinstance(value, str) else json.dumps(value)

    pairs = []
    for name, value in parameters.items():
        is_list = isinstance(value, list) and (not value or isinstance(value[0], (list, dict)))
        items = (value or [""]) if is_list else [value]
        pairs += [(name, text(item)) for item in items if item is not None]
    return urllib.parse.urlencode(pairs, safe=",")


def wait_until(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.01)
    return result


class Daemon:
    """A running hexmapd. Leaving a `with` block stops it, and checks that it stopped cleanly."""

    def __init__(self, *arguments, listen="127.0.0.1:0", env=None, prefix=(), **popen):
        address = ["--listen", listen] if listen else []
        command = [*prefix, HEXMAPD, *address, *map(str, arguments)]
        self._launch(command, env={**os.environ, **(env or {})}, **popen)
        self.greeting = ""
        while "Try: " not in self.greeting:
            line = self.process.stdout.readline()
            if not line:
                self.process.wait()
                raise AssertionError(f"hexmapd did not start:\n{self.log}")
            self.greeting += line
        self.url = re.search(r"Listening on (\S+)", self.greeting)[1]
        parts = urllib.parse.urlsplit(self.url)
        self.host, self.port = parts.hostname, parts.port

    def _launch(self, command, **popen):
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")
        self._local = threading.local()
        self._connections = []
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._log, text=True, **popen
        )

    @property
    def log(self):
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode()

    def connect(self):
        """A plain socket, for tests that write HTTP themselves."""
        return socket.create_connection((self.host, self.port), timeout=PATIENCE)

    def request(self, method, path, body=None, headers=None):
        """Each thread keeps a connection of its own. A body that is not bytes is sent as JSON."""
        if not hasattr(self._local, "connection"):
            connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)
            self._local.connection = connection
            self._connections.append(connection)
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        try:
            self._local.connection.request(method, path, body, headers or {})
            return Reply(self._local.connection.getresponse())
        except (OSError, http.client.HTTPException):
            self._local.connection.close()
            raise

    def get(self, path, parameters=None, headers=None):
        suffix = "?" + query_string(parameters) if parameters else ""
        return self.request("GET", path + suffix, headers=headers)

    def post(self, path, body, headers=None):
        return self.request("POST", path, body, headers)

    def metric(self, name, headers=None):
        text = self.get("/metrics", headers=headers).body.decode()
        return float(re.search(rf"^{re.escape(name)} (\S+)$", text, re.MULTILINE)[1])

    def reload(self):
        done = self.log.count(" reloaded")
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: self.log.count(" reloaded") > done, "the reload")

    def stop(self, how=signal.SIGTERM):
        """Gives the exit status. A sanitizer's report makes it other than 0."""
        if self._log.closed:
            return self.process.returncode
        for connection in self._connections:
            connection.close()
        if how:
            self.process.send_signal(how)
        try:
            status = self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()
            self.last_log = self.log
            self._log.close()
        if how != signal.SIGKILL and status != 0:
            raise AssertionError(f"hexmapd exited with {status}:\n{self.last_log}")
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def run_daemon(*arguments, env=None, **options):
    """For runs that end by themselves, such as --check."""
    command = [HEXMAPD, *map(str, arguments)]
    env = {**os.environ, **(env or {})}
    return subprocess.run(
        command, capture_output=True, text=True, env=env, timeout=PATIENCE, **options
    )


def plain_map(radius=5, **fields):
    """A document: a hexagon of grass, with a few more terrains to place on it."""
    terrains = {
        "grass": {},
        "wood": {"cost": 2, "height": 2},
        "lake": {"cost": None},
        "rock": {"cost": None, "opaque": True},
    }
    shape = {"type": "hexagon", "radius": radius}
    return {"format": "hexmap/1", "terrains": terrains, "shape": shape, "fill": "grass", **fields}


def write_maps(folder, **documents):
    """Each file appears whole, so that a reload never sees half of one."""
    for name, document in documents.items():
        partial = Path(folder) / f".{name}"
        partial.write_text(json.dumps(document), encoding="utf-8")
        partial.replace(Path(folder) / f"{name}.json")
    return folder


class Case(unittest.TestCase):
    """Adds daemons and folders that clean up after themselves."""

    def enter(self, manager):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        return stack.enter_context(manager)

    def folder(self, **documents):
        return write_maps(Path(self.enter(tempfile.TemporaryDirectory())), **documents)

    def serve(self, *arguments, **options):
        return self.enter(Daemon(*arguments, **options))

    @classmethod
    def serve_for_class(cls, *arguments, **documents):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        maps = [write_maps(folder.name, **documents)] if documents else []
        daemon = Daemon(*arguments, *maps)
        cls.addClassCleanup(daemon.stop)
        return daemon

    def assertProblem(self, reply, status, code, field=None, says=""):
        self.assertEqual((reply.status, reply.code), (status, code), reply.body)
        self.assertEqual(reply.headers["Content-Type"], "application/problem+json")
        problem = reply.json
        self.assertEqual(problem["status"], status)
        self.assertTrue(problem["title"])
        self.assertEqual(problem["type"], f"urn:hexmap:problem:{code}")
        self.assertIn(says, problem["detail"])
        if field:
            self.assertEqual(problem.get("field"), field)
