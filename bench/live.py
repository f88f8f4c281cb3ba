"""Live maps against their targets.

State is kept in the build folder, so that syncs reach a real disk. All requests go over loopback to
a daemon with one event loop.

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
import re
import select
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from matches import Daemon, Request, Writer, any_edit, chance, level, live_daemon, match_names

MATCHES = 10_000
WRITERS = 64
LISTENERS = 2000

# The work, its result and its target.
Row = tuple[str, str, str]


def pace(started: float, count: int, rate: int) -> float:
    """Seconds until the next of a steady series is due."""
    return max(0.0, started + count / rate - time.perf_counter())


def footprint(daemon: Daemon) -> tuple[float, float]:
    """Megabytes of resident memory, and of the state's files."""
    disk = sum(path.stat().st_size for path in (daemon.folder / "state").iterdir())
    return daemon.server.memory() / 1e6, disk / 1e6


def forks(folder: Path) -> Iterator[Row]:
    source = level(folder, 256)
    names = match_names(MATCHES)
    with live_daemon(folder, source) as daemon:
        empty = footprint(daemon)

        def growth(work: str, target: str) -> Row:
            memory, disk = (now - then for now, then in zip(footprint(daemon), empty))
            each = f"{1000 * memory / MATCHES:.1f} kB a match"
            return work, f"{memory:.0f} MB memory ({each}), {disk:.0f} MB disk", target

        daemon.fork(source, names)
        yield growth("10,000 forks of 256²", "100 MB")
        daemon.send_all([("PATCH", name, any_edit(256)) for name in names * 10])
        yield growth("After ten edits each", "1,000 MB")
        estimate = daemon.server.metric("hexmapd_loaded_map_bytes") / 1e6
        yield "What --live-memory counts of that", f"{estimate:.0f} MB", ""
    started = time.perf_counter()
    with live_daemon(folder, source) as daemon:
        assert daemon.send("GET", names[-1])["version"] == 11
        yield "Restart, to the first answer", f"{time.perf_counter() - started:.2f} s", "seconds"
        yield growth("With one loaded", "")
        daemon.send_all([("GET", f"{name}/cells?hexes=0,0", None) for name in names])
        yield "Restart, to an answer from every match", f"{time.perf_counter() - started:.2f} s", ""


def patch(folder: Path) -> Iterator[Row]:
    times: dict[int, list[float]] = {64: [], 2048: []}
    with live_daemon(folder, *(level(folder, size) for size in times)) as daemon:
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
            yield f"One-cell patch, 2048² / 64², {name}", result, "at most 2"
        small, large = (
            daemon.rate([("PATCH", f"m{size}", any_edit(size)) for _ in range(9999)], WRITERS, 2)
            for size in times
        )
        yield "The same with 64 writers, by their rates", f"{small / large:.2f}", "at most 2"


def durable_redis(folder: Path) -> contextlib.AbstractContextManager[harness.Server]:
    port = harness.free_port()
    place = ["--bind", "127.0.0.1", "--port", str(port), "--dir", str(folder)]
    durability = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    return harness.running(["redis-server", *place, *durability], port)


def set_rate(store: harness.Server, count: int, keys: int, size: int) -> float:
    load = ["-c", WRITERS, "-n", count, "-d", size, "-r", keys, "-t", "set"]
    report = harness.output("redis-benchmark", "-p", store.port, *load, "--csv")
    return float(re.findall(r'"SET","([\d.]+)"', report)[0])


def redis(folder: Path) -> Iterator[Row]:
    source = level(folder, 256)
    with live_daemon(folder, source) as daemon, durable_redis(folder) as store:
        daemon.fork(source, [f"m{number}" for number in range(WRITERS)])
        for count, where in (WRITERS, "64 maps"), (1, "one map"):
            edits: list[Request] = [("PATCH", f"m{i % count}", any_edit(256)) for i in range(9984)]
            ours, theirs = [], []
            for _ in range(3):
                ours.append(daemon.rate(edits, WRITERS, 1))
                size = len(json.dumps(edits[0][2]))
                theirs.append(set_rate(store, int(ours[0]), keys=count, size=size))
            a, b = statistics.median(ours), statistics.median(theirs)
            result = f"{a:,.0f} / {b:,.0f} a second = {a / b:.2f}"
            yield f"64 writers to {where} / Redis SET", result, "at least 1"
        lightest = daemon.rate([("POST", "m0/range", {"from": [0, 0], "to": [1, 1]})], WRITERS, 1)
        yield "For scale: the lightest query, with no write", f"{lightest:,.0f} a second", ""


@contextlib.contextmanager
def patching(daemon: Daemon, name: str, edit: Callable[[int], object]) -> Iterator[None]:
    is_done = threading.Event()

    def run() -> float:
        client, started, count = Writer(daemon.server.port), time.perf_counter(), 0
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


def shuffled_hexes(document: Path, symbol: str) -> list[list[int]]:
    rows = json.loads(document.read_text())["grid"]["terrain"]
    found = [[x, y] for y, row in enumerate(rows) for x, each in enumerate(row) if each == symbol]
    chance.shuffle(found)
    return found


def queries(folder: Path) -> Iterator[Row]:
    source, work = harness.noise_map(folder, 256)
    ends = [{"from": pair["from"], "to": pair["to"]} for pair in work["pairs"]]
    grass, rough = (shuffled_hexes(source, symbol) for symbol in ".#")

    def rise(count: int) -> object:
        return {"cells": [{"hex": grass[count], "terrain": "marsh"}]}

    def rise_and_fall(count: int) -> object:
        return {"cells": [{"hex": grass[count // 2], "terrain": "grass" if count % 2 else "rock"}]}

    def open_up(count: int) -> object:
        return {"cells": [{"hex": rough[count], "terrain": "grass"}]}

    reach: list[Request] = [("POST", "m/reach", {"from": e["from"], "budget": 20}) for e in ends]
    view: list[Request] = [("POST", "m/view", {"from": e["from"], "radius": 10}) for e in ends]
    path: list[Request] = [("POST", "m/path", each) for each in ends]
    with live_daemon(folder, source) as daemon:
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
            yield f"{name} during patches / idle", result, "at least 80%"

        daemon.send("PUT", "m", {"fork": "noise"})
        daemon.send("PATCH", "m", {"cells": [{"hex": rough[0], "terrain": "grass"}]})
        daemon.send("PATCH", "m", {"cells": [{"hex": rough[0], "terrain": "rock"}]})
        with patching(daemon, "m", rise_and_fall):
            during = daemon.rate(path, 1, 2)
        for when, rate in ("during patches", during), ("after them", daemon.rate(path, 1, 1)):
            result = f"{work['boost_us']:.0f} µs / {1e6 / rate:.0f} µs = "
            yield (
                f"Boost / paths {when}",
                f"{result}{work['boost_us'] * rate / 1e6:.1f}",
                "at least 3",
            )
        costs = [daemon.send(*request)["cost"] for request in path]
        assert costs == [pair["cost"] for pair in work["pairs"]]


def listeners(folder: Path) -> Iterator[Row]:
    events, rate = 100, 20
    harness.allow_many_connections()
    with live_daemon(folder, level(folder, 64)) as daemon, select.epoll() as ready:
        daemon.send("PUT", "m", {"fork": "level64"})
        before = footprint(daemon)[0]
        streams = {
            each.fileno(): each for each in (daemon.listen_to("m") for _ in range(LISTENERS))
        }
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
        memory = 1000 * (footprint(daemon)[0] - before) / LISTENERS
    expected = [str(version).encode() for version in range(2, events + 2)]
    complete = sum(re.findall(rb"id: (\d+)", each) == expected for each in heard.values())
    yield "Listeners with every event, in order", f"{complete:,}, at {memory:.0f} kB each", "2,000"
    marks = statistics.quantiles(delays, n=100)
    yield "Their delay", f"median {marks[49]:.1f} ms, p99 {marks[98]:.1f} ms", ""


def as_table(rows: Callable[[Path], Iterator[Row]]) -> Callable[[Path], None]:
    return lambda folder: harness.print_table(["Work", "Result", "Target"], rows(folder))


if __name__ == "__main__":
    parts = forks, patch, redis, queries, listeners
    harness.run_parts(__doc__, **{part.__name__: as_table(part) for part in parts})
