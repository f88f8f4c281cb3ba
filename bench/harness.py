"""What the benchmarks of running servers share. Every server is our own, on loopback."""

import contextlib
import http.client
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("HEXMAP_BUILD", ROOT / "build" / "release")).resolve()
ALL_CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, CLIENT_CORE = ALL_CORES[:1], ALL_CORES[-1:]


def on_cores(cores: list[int], *command: object) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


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


class Server:
    def __init__(self, process: subprocess.Popen[bytes], port: int) -> None:
        self.process = process
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def ask(self, path: str, body: bytes | None = None) -> bytes:
        self._connection.request("GET" if body is None else "POST", path, body)
        response = self._connection.getresponse()
        reply = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{path[:80]}: {reply!r}")
        return reply

    def metric(self, name: str) -> float:
        lines = self.ask("/metrics").decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(name + " "))

    def cpu_seconds(self) -> float:
        """User and system time, of all its threads."""
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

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
            made.terminate()


def hexmapd(
    *arguments: object, cores: list[int] = SERVER_CORE
) -> contextlib.AbstractContextManager[Server]:
    port = free_port()
    command = on_cores(cores, BUILD / "hexmapd", f"--listen=127.0.0.1:{port}", *arguments)
    return running(command, port)


@dataclass
class Load:
    """What wrk saw, with the server's CPU time for each request."""

    requests: int
    rate: float
    p99_ms: float
    errors: int
    cpu_us: float


def start_wrk(
    url: str, *options: object, seconds: int, connections: int, cores: list[int] = CLIENT_CORE
) -> subprocess.Popen[str]:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30", "--latency"]
    return subprocess.Popen(
        on_cores(cores, *command, *options, url), stdout=subprocess.PIPE, text=True
    )


def read_wrk(report: str, cpu_seconds: float = 0) -> Load:
    def find(pattern: str) -> list[str]:
        match = re.search(pattern, report)
        return list(match.groups()) if match else ["0"]

    requests = int(find(r"(\d+) requests in")[0])
    p99, unit = find(r"99%\s+([\d.]+)(\w+)")
    errors = find(r"Non-2xx.*: (\d+)") + find(r"connect (\d+), read (\d+), write (\d+)")
    return Load(
        requests,
        rate=float(find(r"Requests/sec:\s+([\d.]+)")[0]),
        p99_ms=float(p99) * {"us": 1e-3, "ms": 1, "s": 1e3}[unit],
        errors=sum(map(int, errors)),
        cpu_us=1e6 * cpu_seconds / requests,
    )


def wrk(
    server: Server, path: str, *options: object, seconds: int = 1, connections: int = 64
) -> Load:
    """Fails if any request does."""
    before = server.cpu_seconds()
    driver = start_wrk(server.url + path, *options, seconds=seconds, connections=connections)
    load = read_wrk(driver.communicate()[0], server.cpu_seconds() - before)
    if load.errors:
        raise RuntimeError(f"{path}: {load.errors} requests failed")
    return load


def post_script(path: Path, body: str) -> list[object]:
    """Options that make wrk POST the body."""
    path.write_text(f'wrk.method = "POST"\nwrk.body = [==[{body}]==]\n')
    return ["-s", path]


def print_table(headings: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, a row at a time."""
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
