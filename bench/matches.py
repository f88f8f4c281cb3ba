"""What the benchmarks of live maps share: a daemon that keeps them, and requests to send it."""

import contextlib
import json
import random
import secrets
import socket
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import harness
import wrk
from harness import ALL_CORES

chance = random.Random(1)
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


class Writer(harness.Client):
    """A client that has the token."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.headers["Authorization"] = f"Bearer {TOKEN}"

    def send(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        return json.loads(self.ask(f"/v1/maps/{path}", data, method) or "null")


class Daemon(Writer):
    def __init__(self, server: harness.Server, folder: Path) -> None:
        super().__init__(server.port)
        self.server, self.folder = server, folder
        server.headers = self.headers

    def send_all(self, requests: list[Request]) -> None:
        senders = 16

        def send_share(first: int) -> None:
            writer = Writer(self.server.port)
            for request in requests[first::senders]:
                writer.send(*request)

        with ThreadPoolExecutor(senders) as threads:
            list(threads.map(send_share, range(senders)))

    def fork(self, source: Path, names: Sequence[str]) -> None:
        self.send_all([("PUT", name, {"fork": source.stem}) for name in names])

    def rate(self, requests: Sequence[Request], connections: int, seconds: int) -> float:
        """Replies a second, with wrk going round the requests."""
        listing, script = self.folder / "requests", self.folder / "requests.lua"
        lines = [f"{verb} /v1/maps/{path} {json.dumps(body)}\n" for verb, path, body in requests]
        listing.write_text("".join(lines))
        script.write_text(WRK_SCRIPT % (listing, TOKEN))
        return wrk.run(
            self.server, "", "-s", script, seconds=seconds, connections=connections, cores=ALL_CORES
        ).rate

    def listen_to(self, name: str) -> socket.socket:
        """The event stream of a map that has had no edit."""
        stream = self.server.connect()
        headers = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        stream.sendall(f"GET /v1/maps/{name}/events HTTP/1.1\r\n{headers}\r\n".encode())
        received = b""
        while b"id: 1\n\n" not in received:
            if not (more := stream.recv(4096)):
                raise RuntimeError(f"the stream ended: {received!r}")
            received += more
        stream.settimeout(None)
        return stream


@contextlib.contextmanager
def live_daemon(folder: Path, *arguments: object) -> Iterator[Daemon]:
    """With one event loop, so that the load has a processor too."""
    (folder / "token").write_text(TOKEN)
    settings = [f"--state={folder}/state", f"--token-file={folder}/token", "--threads=1"]
    with harness.hexmapd(*settings, *arguments, cores=ALL_CORES) as server:
        daemon = Daemon(server, folder)
        with contextlib.closing(daemon.connection):
            daemon.ask("/healthz")
            yield daemon


def level(folder: Path, size: int) -> Path:
    return harness.generate_map(folder / f"level{size}.json", size)


def match_names(count: int) -> list[str]:
    return [f"match-{number}" for number in range(count)]


def any_edit(size: int) -> object:
    at = [chance.randrange(size) for _ in range(2)]
    return {"cells": [{"hex": at, "elevation": chance.randrange(8)}]}
