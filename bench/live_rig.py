"""What live.py measures with: a daemon with live maps, wrk, and Redis, all on loopback."""

import contextlib
import http.client
import json
import re
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

TOKEN = secrets.token_hex(16)

# Method, path under /v1/maps/, and body.
Request = tuple[str, str, object]

WRK_SCRIPT = """
local requests, turn = {}, 0
function init()
  for line in io.lines([[%s]]) do
    local method, path, body = line:match("(%%S+) (%%S+) (.*)")
    requests[#requests + 1] = wrk.format(method, path, {Authorization = "Bearer %s"}, body)
  end
end
function request()
  turn = turn %% #requests + 1
  return requests[turn]
end
"""


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def figure(pattern: str, text: str) -> float:
    found = re.search(pattern, text, re.MULTILINE)
    if not found:
        raise RuntimeError(f"no {pattern} in: {text}")
    return float(found[1])


class Client:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def fetch(self, method: str, path: str, body: bytes | None = None) -> bytes:
        self.connection.request(method, path, body, {"Authorization": f"Bearer {TOKEN}"})
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {content!r}")
        return content

    def send(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.fetch(method, f"/v1/maps/{path}", data) or "null")

    def metric(self, name: str) -> float:
        return figure(rf"^{name} (\S+)$", self.fetch("GET", "/metrics").decode())


class Daemon(Client):
    """With one event loop, so that the load has a processor too."""

    def __init__(self, build: Path, folder: Path, *arguments: Path | str) -> None:
        self.folder = folder
        (folder / "token").write_text(TOKEN)
        settings = [f"--state={folder}/state", f"--token-file={folder}/token", "--threads=1"]
        self.process = subprocess.Popen(
            [build / "hexmapd", "--listen=127.0.0.1:0", *settings, *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.process.stdout
        self.port = int(figure(r":(\d+)", self.process.stdout.readline()))
        super().__init__(self.port)

    def __enter__(self) -> "Daemon":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.communicate()

    def footprint(self) -> tuple[float, float]:
        """Megabytes of resident memory, and of the state's files."""
        disk = sum(path.stat().st_size for path in (self.folder / "state").iterdir())
        return self.metric("process_resident_memory_bytes") / 1e6, disk / 1e6

    def rate(self, requests: Sequence[Request], connections: int, seconds: int) -> float:
        """Replies a second, with wrk going round the requests."""
        listing, script = self.folder / "requests", self.folder / "requests.lua"
        lines = [f"{verb} /v1/maps/{path} {json.dumps(body)}\n" for verb, path, body in requests]
        listing.write_text("".join(lines))
        script.write_text(WRK_SCRIPT % (listing, TOKEN))
        url = f"http://127.0.0.1:{self.port}"
        report = output("wrk", "-t1", "-c", connections, "-d", seconds, "-s", script, url)
        if "Non-2xx" in report or "Socket errors" in report:
            raise RuntimeError(report)
        return figure(r"Requests/sec: +(\S+)", report)


@contextlib.contextmanager
def durable_redis(folder: Path) -> Iterator[int]:
    """Gives its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    place = ["--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder)]
    durability = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    with subprocess.Popen(
        ["redis-server", *place, *durability], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            if not any("Ready to accept" in line for line in server.stdout or ()):
                raise RuntimeError("redis-server did not start")
            yield port
        finally:
            server.terminate()


def pace(started: float, count: int, rate: int) -> float:
    """Seconds until the next of a steady series is due."""
    return max(0.0, started + count / rate - time.perf_counter())
