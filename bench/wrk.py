"""Driving a server with wrk."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import CLIENT_CORE, Server, on_cores


@dataclass
class Load:
    """What wrk saw, with the server's CPU time for each request."""

    requests: int
    rate: float
    p99_ms: float
    errors: int
    cpu_us: float


def start(
    url: str, *options: object, seconds: int, connections: int, cores: list[int] = CLIENT_CORE
) -> subprocess.Popen[str]:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30", "--latency"]
    return subprocess.Popen(
        on_cores(cores, *command, *options, url), stdout=subprocess.PIPE, text=True
    )


def read(report: str, cpu_seconds: float = 0) -> Load:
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


def run(
    server: Server,
    path: str,
    *options: object,
    seconds: int = 1,
    connections: int = 64,
    cores: list[int] = CLIENT_CORE,
) -> Load:
    """Fails if any request does."""
    before = server.cpu_seconds()
    driver = start(
        server.url + path, *options, seconds=seconds, connections=connections, cores=cores
    )
    load = read(driver.communicate()[0], server.cpu_seconds() - before)
    if load.errors:
        raise RuntimeError(f"{path}: {load.errors} requests failed")
    return load


def post_script(path: Path, body: str) -> list[object]:
    """Options that make wrk POST the body."""
    path.write_text(f'wrk.method = "POST"\nwrk.body = [==[{body}]==]\n')
    return ["-s", path]


def cycle_script(path: Path, targets: list[str]) -> list[object]:
    """Options that make wrk GET each target in turn. It prepares the requests before it starts."""
    listed = ", ".join(f"[==[{each}]==]" for each in targets)
    path.write_text(
        f"""
local requests, sent = {{{listed}}}, 0
function init()
    for i, target in ipairs(requests) do requests[i] = wrk.format("GET", target) end
end
function request()
    sent = sent + 1
    return requests[sent % #requests + 1]
end
"""
    )
    return ["-s", path]
