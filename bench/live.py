"""Live maps against their targets.

Usage: live.py BUILD_FOLDER [forks|patch|redis|queries|listeners]...

The build folder needs hexmapd, hexmap and bench/movement. State is kept in it, so that syncs reach
a real disk. All requests go over loopback to a daemon with one event loop.

forks      Resident memory and file sizes, over those of the daemon with its one level.
patch      One writer, to each size in turn: the median time to a durable reply, and the mean,
           which takes in compaction.
redis      wrk and redis-benchmark, 64 connections each and no pipelining, take turns. Redis has
           appendfsync always, on the same disk, and values as long as a patch. Medians of 3.
queries    wrk, 8 connections, with and without 100 patches a second to the same map. Paths also go
           one at a time, HTTP included, against Boost.Graph's time in process for the same pairs.
listeners  From sending a patch until a listener has read it, so the commit and this script's own
           reading count too.
"""

import contextlib
import json
import random
import re
import resource
import select
import socket
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from live_rig import TOKEN, Client, Daemon, Request, durable_redis, figure, output, pace

MATCHES = 10_000
WRITERS = 64
LISTENERS = 2000
chance = random.Random(1)


def row(work: str, result: str, target: str = "") -> None:
    print(f"| {work} | {result} | {target} |", flush=True)


def level(build: Path, folder: Path, size: int) -> Path:
    path = folder / f"level{size}.json"
    output(build / "hexmap", "generate", f"--width={size}", f"--height={size}", "-o", path)
    return path


def any_edit(size: int) -> object:
    at = [chance.randrange(size) for _ in range(2)]
    return {"cells": [{"hex": at, "elevation": chance.randrange(8)}]}


def send_all(daemon: Daemon, requests: list[Request]) -> None:
    def send_share(first: int) -> None:
        client = Client(daemon.port)
        for request in requests[first::16]:
            client.send(*request)

    with ThreadPoolExecutor(16) as senders:
        list(senders.map(send_share, range(16)))


def forks(build: Path, folder: Path) -> None:
    source = level(build, folder, 256)
    names = [f"match-{number}" for number in range(MATCHES)]
    with Daemon(build, folder, source) as daemon:
        empty = daemon.footprint()

        def report(work: str, target: str) -> None:
            memory, disk = (now - then for now, then in zip(daemon.footprint(), empty))
            each = f"{1000 * memory / MATCHES:.1f} kB a match"
            row(work, f"{memory:.0f} MB memory ({each}), {disk:.0f} MB disk", target)

        send_all(daemon, [("PUT", name, {"fork": source.stem}) for name in names])
        report("10,000 forks of 256²", "100 MB")
        send_all(daemon, [("PATCH", name, any_edit(256)) for name in names * 10])
        report("After ten edits each", "1,000 MB")
        estimate = daemon.metric("hexmapd_loaded_map_bytes") / 1e6
        row("What --live-memory counts of that", f"{estimate:.0f} MB")
    started = time.perf_counter()
    with Daemon(build, folder, source) as daemon:
        assert daemon.send("GET", names[-1])["version"] == 11
        row("Restart, to the first answer", f"{time.perf_counter() - started:.2f} s", "seconds")
        report("With one loaded", "")
        send_all(daemon, [("GET", f"{name}/cells?hexes=0,0", None) for name in names])
        row("Restart, to an answer from every match", f"{time.perf_counter() - started:.2f} s")


def patch(build: Path, folder: Path) -> None:
    times: dict[int, list[float]] = {64: [], 2048: []}
    with Daemon(build, folder, *(level(build, folder, size) for size in times)) as daemon:
        for size in times:
            daemon.send("PUT", f"m{size}", {"fork": f"level{size}"})
        for size in list(times) * 2000:
            edit = any_edit(size)
            started = time.perf_counter()
            daemon.send("PATCH", f"m{size}", edit)
            times[size].append(1e6 * (time.perf_counter() - started))
        medians = [statistics.median(each) for each in times.values()]
        means = [statistics.fmean(each) for each in times.values()]
        for name, (small, large) in ("median", medians), ("mean", means):
            result = f"{large:.0f} µs / {small:.0f} µs = {large / small:.2f}"
            row(f"One-cell patch, 2048² / 64², {name}", result, "at most 2")
        small, large = (
            daemon.rate([("PATCH", f"m{size}", any_edit(size)) for _ in range(9999)], WRITERS, 2)
            for size in times
        )
        row("The same with 64 writers, by their rates", f"{small / large:.2f}", "at most 2")


def redis(build: Path, folder: Path) -> None:
    source = level(build, folder, 256)
    with Daemon(build, folder, source) as daemon, durable_redis(folder) as port:
        send_all(
            daemon, [("PUT", f"m{number}", {"fork": source.stem}) for number in range(WRITERS)]
        )
        for count, where in (WRITERS, "64 maps"), (1, "one map"):
            edits: list[Request] = [("PATCH", f"m{i % count}", any_edit(256)) for i in range(9984)]
            ours, theirs = [], []
            for _ in range(3):
                ours.append(daemon.rate(edits, WRITERS, 1))
                load = ["-c", WRITERS, "-n", int(ours[0]), "-d", len(json.dumps(edits[0][2]))]
                report = output(
                    "redis-benchmark", "-p", port, *load, "-r", count, "-t", "set", "--csv"
                )
                theirs.append(figure(r'"SET","([\d.]+)"', report))
            a, b = statistics.median(ours), statistics.median(theirs)
            result = f"{a:,.0f} / {b:,.0f} a second = {a / b:.2f}"
            row(f"64 writers to {where} / Redis SET", result, "at least 1")
        lightest = daemon.rate([("POST", "m0/range", {"from": [0, 0], "to": [1, 1]})], WRITERS, 1)
        row("For scale: the lightest query, with no write", f"{lightest:,.0f} a second")


@contextlib.contextmanager
def patching(daemon: Daemon, name: str, edit: Callable[[int], object]) -> Iterator[None]:
    is_done = threading.Event()

    def run() -> float:
        client, started, count = Client(daemon.port), time.perf_counter(), 0
        while not is_done.wait(pace(started, count, 100)) or count % 2:
            client.send("PATCH", name, edit(count))
            count += 1
        return count / (time.perf_counter() - started)

    with ThreadPoolExecutor(1) as thread:
        rate = thread.submit(run)
        try:
            yield
        finally:
            is_done.set()
    assert rate.result() > 95, "the patches fell behind"


def queries(build: Path, folder: Path) -> None:
    source, listing = folder / "noise.json", folder / "pairs"
    output(build / "bench/movement", "--write", 256, source, listing)
    work = json.loads(listing.read_text())
    ends = [{"from": pair["from"], "to": pair["to"]} for pair in work["pairs"]]
    grid = json.loads(source.read_text())["grid"]["terrain"]
    grass = [
        [x, y] for y, line in enumerate(grid) for x, symbol in enumerate(line) if symbol == "."
    ]
    chance.shuffle(grass)

    def rise(count: int) -> object:
        return {"cells": [{"hex": grass[count], "terrain": "marsh"}]}

    def rise_and_fall(count: int) -> object:
        return {"cells": [{"hex": grass[count // 2], "terrain": "grass" if count % 2 else "rock"}]}

    def open_up(count: int) -> object:
        return {"cells": [{"hex": rough[count], "terrain": "grass"}]}

    rough = [
        [x, y] for y, line in enumerate(grid) for x, symbol in enumerate(line) if symbol == "#"
    ]
    chance.shuffle(rough)
    reach: list[Request] = [("POST", "m/reach", {"from": e["from"], "budget": 20}) for e in ends]
    view: list[Request] = [("POST", "m/view", {"from": e["from"], "radius": 10}) for e in ends]
    path: list[Request] = [("POST", "m/path", each) for each in ends]
    with Daemon(build, folder, source) as daemon:
        for name, requests, edit in [
            ("Reach 20", reach, open_up),
            ("View 10", view, open_up),
            ("Paths, as hexes get dearer,", path, rise),
            ("Paths, as walls fall,", path, open_up),
        ]:
            daemon.send("PUT", "m", {"fork": "noise"})
            daemon.send("POST", "m/batch", {"queries": [{"query": "path", **e} for e in ends]})
            idle = daemon.rate(requests, 8, 1)
            with patching(daemon, "m", edit):
                busy = daemon.rate(requests, 8, 1)
            result = f"{busy:,.0f} / {idle:,.0f} a second = {busy / idle:.0%}"
            row(f"{name} during patches / idle", result, "at least 80%")

        daemon.send("PUT", "m", {"fork": "noise"})
        daemon.send("PATCH", "m", {"cells": [{"hex": rough[0], "terrain": "grass"}]})
        daemon.send("PATCH", "m", {"cells": [{"hex": rough[0], "terrain": "rock"}]})
        with patching(daemon, "m", rise_and_fall):
            during = daemon.rate(path, 1, 2)
        for when, rate in ("during patches", during), ("after them", daemon.rate(path, 1, 1)):
            result = f"{work['boost_us']:.0f} µs / {1e6 / rate:.0f} µs = "
            row(
                f"Boost / paths {when}",
                f"{result}{work['boost_us'] * rate / 1e6:.1f}",
                "at least 3",
            )
        costs = [daemon.send(*request)["cost"] for request in path]
        assert costs == [pair["cost"] for pair in work["pairs"]]


def open_stream(daemon: Daemon) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", daemon.port))
    headers = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    stream.sendall(f"GET /v1/maps/m/events HTTP/1.1\r\n{headers}\r\n".encode())
    received = b""
    while b"id: 1\n\n" not in received:
        received += stream.recv(4096)
    return stream


def listeners(build: Path, folder: Path) -> None:
    events, rate = 100, 20
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with Daemon(build, folder, level(build, folder, 64)) as daemon, select.epoll() as ready:
        daemon.send("PUT", "m", {"fork": "level64"})
        before = daemon.footprint()[0]
        streams = {each.fileno(): each for each in (open_stream(daemon) for _ in range(LISTENERS))}
        heard = dict.fromkeys(streams, b"")
        for descriptor in streams:
            ready.register(descriptor, select.EPOLLIN)
        delays: list[float] = []
        started = time.perf_counter()
        for count in range(events):
            time.sleep(pace(started, count, rate))
            sent = time.perf_counter()
            daemon.send("PATCH", "m", any_edit(64))
            while len(delays) < (count + 1) * LISTENERS:
                for descriptor, _ in ready.poll():
                    data = streams[descriptor].recv(4096)
                    heard[descriptor] += data
                    delays += [1000 * (time.perf_counter() - sent)] * data.count(b"}\n\n")
        memory = 1000 * (daemon.footprint()[0] - before) / LISTENERS
    expected = [str(version).encode() for version in range(2, events + 2)]
    complete = sum(re.findall(rb"id: (\d+)", each) == expected for each in heard.values())
    row("Listeners with every event, in order", f"{complete:,}, at {memory:.0f} kB each", "2,000")
    marks = statistics.quantiles(delays, n=100)
    row("Their delay", f"median {marks[49]:.1f} ms, p99 {marks[98]:.1f} ms")


def main(build: Path, wanted: list[str]) -> None:
    parts = {part.__name__: part for part in (forks, patch, redis, queries, listeners)}
    print("| Work | Result | Target |\n|---|---|---|")
    for name in wanted or parts:
        with tempfile.TemporaryDirectory(dir=build) as folder:
            parts[name](build, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
