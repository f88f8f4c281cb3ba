"""What one match can cost the daemon, and the other matches.

memory     The process's peak resident memory, with live-memory and request-memory at 64M. Sixteen
           clients send the patches, and fifty the uploads.
roads      One writer: the median time of a patch that adds a two-hex road, and of one that edits a
           cell, taking turns on a 256² map with 30,000 roads.
bystander  The median and the 99th percentile of one-cell edits to a small match, while another
           client keeps a second match busy.
"""

import itertools
import json
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from matches import Daemon, Request, Writer, any_edit, level, live_daemon, match_names

LIMITS = ("--live-memory=64M", "--request-memory=64M")


def plain(size: int, **more: object) -> dict[str, object]:
    return {
        "format": "hexmap/1",
        "coords": "odd-r",
        "terrains": {"grass": {"symbol": "."}},
        "grid": {"terrain": ["." * size] * size},
        **more,
    }


def short_road(number: int) -> dict[str, object]:
    x, y = number % 255, number // 255 % 256
    return {f"road {number}": {"hexes": [[x, y], [x + 1, y]]}}


def many_roads() -> dict[str, object]:
    return plain(256, roads={k: v for n in range(30_000) for k, v in short_road(n).items()})


def pier(column: int, terrain: str) -> object:
    return {"cells": [{"hex": [column, 0], "terrain": terrain}]}


def peak(daemon: Daemon) -> str:
    return f"{daemon.server.memory('VmHWM') / 1e6:.0f} MB"


def memory_of_forks(folder: Path, count: int, edit: object) -> str:
    folder.mkdir()
    source, names = level(folder, 1024), match_names(count)
    with live_daemon(folder, *LIMITS, source) as daemon:
        daemon.fork(source, names)
        daemon.send_all([("PATCH", name, edit) for name in names])
        return peak(daemon)


def memory_of_uploads(folder: Path) -> str:
    def upload(number: int) -> None:
        shape = {"type": "rectangle", "width": 2048, "height": 2048}
        document = plain(0, grid=None, shape=shape, fill="grass", eye=number + 1)
        Writer(daemon.server.port).send("PUT", f"m{number}", document)

    folder.mkdir()
    with live_daemon(folder, *LIMITS) as daemon, ThreadPoolExecutor(50) as threads:
        list(threads.map(upload, range(50)))
        return peak(daemon)


def memory_of_edges(folder: Path) -> str:
    folder.mkdir()
    edges = [
        {"between": [[x, y], beside], "barrier": "wall"}
        for x, y in itertools.product(range(767), repeat=2)
        for beside in ([x + 1, y], [x, y + 1])
    ]
    source = folder / "walled.json"
    source.write_text(json.dumps(plain(768, barriers={"wall": {}}, edges=edges)))
    with live_daemon(folder, source) as daemon:
        daemon.fork(source, ["m"])
    with live_daemon(folder, *LIMITS) as daemon:
        daemon.send("GET", "m/cells?hexes=0,0")
        return peak(daemon)


def memory(folder: Path) -> None:
    def rows() -> Iterator[tuple[str, str]]:
        rim = memory_of_forks(folder / "rim", 150, pier(1030, "grass"))
        yield "150 forks of 1024², each given a hex beyond the rim", rim
        road = memory_of_forks(folder / "road", 400, {"roads": short_road(0)})
        yield "400 forks of 1024², each given a two-hex road", road
        yield "50 uploads at once of a 2048² `shape`", memory_of_uploads(folder / "uploads")
        yield "Loading 768² with 1.2 million edges", memory_of_edges(folder / "edges")

    harness.print_table(["Work", "Peak"], rows())


def time_of(client: Writer, request: Request) -> float:
    started = time.perf_counter()
    client.send(*request)
    return time.perf_counter() - started


def roads(folder: Path) -> None:
    with live_daemon(folder) as daemon:
        daemon.send("PUT", "m", many_roads())
        pairs = [
            [time_of(daemon, ("PATCH", "m", edit)) for edit in ({"roads": road}, any_edit(256))]
            for road in map(short_road, range(30_000, 30_300))
        ]
    road, cell = (1e6 * statistics.median(each) for each in zip(*pairs))
    row = "A short road / a cell", f"{road:.0f} µs / {cell:.0f} µs = {road / cell:.2f}"
    harness.print_table(["Work", "Result"], [row])


def waits_beside(daemon: Daemon, requests: Callable[[int], list[Request]]) -> str:
    is_done = threading.Event()

    def keep_busy() -> None:
        client = Writer(daemon.server.port)
        for count in itertools.takewhile(lambda _: not is_done.wait(0.001), itertools.count()):
            for request in requests(count):
                client.send(*request)

    with ThreadPoolExecutor(1) as thread:
        busy, until = thread.submit(keep_busy), time.perf_counter() + 2
        waits: list[float] = []
        while time.perf_counter() < until or len(waits) < 2:
            time.sleep(0.002)
            waits.append(1000 * time_of(daemon, ("PATCH", "small", any_edit(64))))
        is_done.set()
        busy.result()
    marks = statistics.quantiles(waits, n=100, method="inclusive")
    return f"median {marks[49]:.2f} ms, p99 {marks[98]:.1f} ms"


def bystander(folder: Path) -> None:
    works: dict[str, Callable[[int], list[Request]]] = {
        "Nothing": lambda _: [],
        "Roads added to 30,000": lambda n: [("PATCH", "roads", {"roads": short_road(30_000 + n)})],
        "A hex beyond the rim of 2048²": lambda _: [
            ("PUT", "large", {"fork": "level2048"}),
            ("PATCH", "large", pier(2060, "grass")),
        ],
    }
    with live_daemon(folder, level(folder, 2048)) as daemon:
        daemon.send("PUT", "small", plain(64))
        daemon.send("PUT", "roads", many_roads())
        daemon.send("PUT", "unedited", {"fork": "level2048"})
        rows = ((name, waits_beside(daemon, requests)) for name, requests in works.items())
        harness.print_table(["Beside", "A one-cell edit takes"], rows)


if __name__ == "__main__":
    harness.run_parts(__doc__, memory=memory, roads=roads, bystander=bystander)
