"""What the benchmarks of the programs share. Every server is our own, on loopback.

The programs are those in the folder $HEXMAP_BUILD, or else build/release. Some benchmarks also
time those in $HEXMAP_BASELINE, another build's folder, if it is set.
"""

import argparse
import contextlib
import http.client
import json
import os
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("HEXMAP_BUILD", ROOT / "build" / "release")).resolve()
BASELINE = Path(os.environ["HEXMAP_BASELINE"]) if os.environ.get("HEXMAP_BASELINE") else None
ALL_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = ALL_CORES[:1], ALL_CORES[-1:]


def on_cores(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Under the build folder, since /tmp may be in memory, where a sync costs nothing."""
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        yield Path(folder)


def generate_map(path: Path, size: int, seed: int = 1) -> Path:
    sides = [f"--width={size}", f"--height={size}"]
    output(BUILD / "hexmap", "generate", *sides, f"--seed={seed}", "-o", path)
    return path


def noise_map(folder: Path, size: int) -> tuple[Path, Any]:
    """bench/movement's map, named noise, and its random pairs with Boost's costs and time."""
    document, listed = folder / "noise.json", folder / "pairs.json"
    output(BUILD / "bench" / "movement", "--write", size, document, listed)
    return document, json.loads(listed.read_text())


def allow_many_connections() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def cpu_seconds(process: int) -> float:
    """User and system time of its threads, and of its running children."""
    total = 0.0
    for thread in Path(f"/proc/{process}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            total += int((thread / "schedstat").read_text().split()[0]) / 1e9
            total += sum(map(cpu_seconds, map(int, (thread / "children").read_text().split())))
    return total


class Client:
    """One connection, which opens with its first request."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.headers: dict[str, str] = {}

    def ask(self, path: str, body: bytes | None = None, method: str | None = None) -> bytes:
        method = method or ("GET" if body is None else "POST")
        self.connection.request(method, path, body, self.headers)
        response = self.connection.getresponse()
        reply = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path[:80]}: {reply!r}")
        return reply


class Server(Client):
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        super().__init__(port)
        self.process = process
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def metric(self, name: str) -> float:
        lines = self.ask("/metrics").decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(name + " "))

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.process.pid)

    def memory(self, kind: str = "VmRSS") -> int:
        """Resident bytes; VmHWM is the most that there have been."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(1024 * int(line.split()[1]) for line in lines if line.startswith(kind))

    def wait_until_quiet(self) -> None:
        """Until any index has been built."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.005:
            before = now
            time.sleep(0.1)


@contextlib.contextmanager
def running(command: list[str], port: int) -> Iterator[Server]:
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as made:
        server = Server(made, port)
        try:
            while True:
                with contextlib.suppress(ConnectionRefusedError), server.connect():
                    break
                if made.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(f"{command} did not start:\n{log.read().decode()}")
                time.sleep(0.002)
            yield server
        finally:
            server.connection.close()
            made.terminate()


def hexmapd(
    *arguments: object, cores: list[int] = SERVER_CORE, build: Path = BUILD
) -> contextlib.AbstractContextManager[Server]:
    port = free_port()
    command = on_cores(cores, build / "hexmapd", f"--listen=127.0.0.1:{port}", *arguments)
    return running(command, port)


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_headings(*headings: str) -> None:
    """Starts a Markdown table."""
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")


def print_table(headings: list[str], rows: Iterable[Iterable[object]]) -> None:
    print_headings(*headings)
    for row in rows:
        print_row(*row)


def run_parts(method: str | None, **parts: Callable[[Path], None]) -> None:
    """Runs the parts that the command line names, or all of them, each in a folder of its own."""
    parser = argparse.ArgumentParser(
        description=method, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().names or list(parts)
    if unknown := [name for name in names if name not in parts]:
        parser.error(f"there is no part {unknown[0]}; choose from: {', '.join(parts)}")
    for name in names:
        with scratch_folder() as folder:
            parts[name](folder)
