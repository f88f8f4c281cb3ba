"""A driver for each interface that queries.py times.

Given a case, a driver gives a timer, or None if its interface cannot ask that. A timer asks the
case that many times, and gives the CPU seconds that the interface took.
"""

import contextlib
import os
import statistics
import subprocess
import urllib.parse
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import SERVER_CORE, Server, compact, on_cores
from query_cases import Case

Timer = Callable[[int], float]
Driver = Callable[[Case], Timer | None]
LONGEST_URL = 16000
MOST_COPIES = 1000
BATCH_BYTES = 500_000  # in and out; far more would time the kernel's fresh pages


def as_batch(case: Case, copies: int) -> bytes:
    if case.query == "batch":
        return compact({**case.parameters, "queries": case.parameters["queries"] * copies})
    entry = compact({"query": case.query, **case.parameters})
    return b'{"queries":[' + b",".join([entry] * copies) + b"]}"


class Daemon:
    def __init__(self, server: Server) -> None:
        self.server = server

    def reply(self, case: Case) -> bytes:
        return self.server.ask(f"/v1/maps/{case.map}/{case.query}", compact(case.parameters))

    def can_answer(self, case: Case) -> bool:
        try:
            return b'"error"' not in self.reply(case)
        except RuntimeError:
            return False

    def bytes_of(self, case: Case) -> int:
        return len(compact(case.parameters)) + len(self.reply(case))

    def seconds(self, case: Case, route: str, bodies: list[bytes] | list[None]) -> float:
        before = self.server.cpu_seconds()
        for body in bodies:
            self.server.ask(f"/v1/maps/{case.map}/{route}", body)
        return self.server.cpu_seconds() - before

    def get(self, case: Case) -> Timer | None:
        # A list can be its JSON text too, which is shorter than repeating its key.
        texts = {
            name: value if isinstance(value, str) else compact(value).decode()
            for name, value in case.parameters.items()
        }
        route = f"{case.query}?{urllib.parse.urlencode(texts, safe=',[]')}"
        if case.query == "batch" or len(route) > LONGEST_URL:
            return None
        return lambda count: self.seconds(case, route, [None] * count)

    def post(self, case: Case) -> Timer:
        body = compact(case.parameters)
        return lambda count: self.seconds(case, case.query, [body] * count)

    def batch(self, case: Case) -> Timer:
        most = max(1, min(MOST_COPIES, BATCH_BYTES // self.bytes_of(case)))

        def timer(count: int) -> float:
            sizes = [min(most, count - done) for done in range(0, count, most)]
            return self.seconds(case, "batch", [as_batch(case, size) for size in sizes])

        return timer


def tool(program: Path, maps: dict[str, Path], folder: Path) -> Driver:
    """Times `hexmap query` on a batch, less the time that it takes on an empty one."""

    def seconds(map_name: str, batch: bytes) -> float:
        file = folder / "batch"
        file.write_bytes(batch)
        words = ["query", "--no-limits", "--json", file, maps[map_name], "batch"]
        child = subprocess.Popen(on_cores(SERVER_CORE, program, *words), stdout=subprocess.DEVNULL)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode != 0:
            raise RuntimeError(f"{program} failed on {batch[:80]!r}")
        return float(usage.ru_utime + usage.ru_stime)

    empty = {
        name: statistics.median(seconds(name, b'{"queries":[]}') for _ in range(5)) for name in maps
    }
    return lambda case: lambda count: seconds(case.map, as_batch(case, count)) - empty[case.map]


@contextlib.contextmanager
def repeater(maps: dict[str, Path], *command: object) -> Iterator[Driver]:
    """Runs repeat_queries.c or repeat_queries.js, which time themselves."""
    words = on_cores(SERVER_CORE, *command, *maps.values())
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:

        def driver(case: Case) -> Timer:
            question = b"%s %s\n" % (case.query.encode(), compact(case.parameters))

            def timer(count: int) -> float:
                assert child.stdin and child.stdout
                child.stdin.write(b"%d %d %s" % (list(maps).index(case.map), count, question))
                child.stdin.flush()
                return float(child.stdout.readline())

            return timer

        yield driver
