"""Replicas on PostgreSQL, beside a single daemon on SQLite.

A throw-away PostgreSQL with its default settings, the daemons and the load all share this machine,
and talk over loopback. The cluster is in TMPDIR, which must be a real disk. Each daemon has one
event loop, and no path indexes, as most of a great many matches would have none. A match is a fork
of a generated 256 x 256 level, and an edit changes one random hex.

writes   wrk sends edits for 2 s. With three replicas, each has a third of the writers and, as
         behind nginx, of the maps. CPU is user and system time for each write: of the daemons that
         take them, and of the database's processes. The last row is a replica that only follows.
delay    One writer makes 1,000 edits on one replica, 2 ms apart, and a listener is on another. The
         commit lies between the sending and the reply, so its delay is between the last two rows.
queries  wrk, 8 connections, over 1,000 matches of ten edits each. The two daemons take turns of
         1 s, and the better of two counts. CPU is the daemon's for each query, HTTP included.
memory   Growth of a replica's resident memory, and of the database, for each of 1,000 matches.
         Rows copied in SQL then make 100,000 maps, for a new replica to start on.
"""

import contextlib
import json
import select
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from harness import cpu_seconds, print_headings, print_row
from matches import Daemon, Request, any_edit, chance, level, live_daemon, match_names

sys.path.append(str(harness.ROOT / "tests" / "blackbox"))
from postgres_cluster import Cluster  # noqa: E402

SIZE = 256


class Fleet(contextlib.ExitStack):
    def __init__(self, folder: Path, cluster: Cluster) -> None:
        super().__init__()
        self.folder, self.cluster = folder, cluster
        self.level = level(folder, SIZE)
        self.url = cluster.new_database()

    def daemon(self, *options: str) -> Daemon:
        settings = "--index-memory=0", *options
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return self.enter_context(live_daemon(folder, self.level, *settings))

    def replica(self) -> Daemon:
        return self.daemon(f"--state={self.url}", "--live-memory=8G")

    def database_bytes(self) -> int:
        return int(self.cluster.sql(self.url, "SELECT pg_database_size(current_database())"))


def edits(names: Sequence[str], each: int) -> list[Request]:
    return [("PATCH", name, any_edit(SIZE)) for _ in range(each) for name in names]


def cpu_meter(*processes: int) -> Callable[[float], float]:
    """Gives a function from the work done since to microseconds for each piece of it."""
    before = sum(map(cpu_seconds, processes))
    return lambda count: 1e6 * (sum(map(cpu_seconds, processes)) - before) / count


def writes(fleet: Fleet) -> None:
    def measure(title: str, writers: int, shares: dict[Daemon, Sequence[str]]) -> float:
        def drive(daemon: Daemon) -> float:
            return daemon.rate(requests[daemon], writers // len(shares), 2)

        requests = {each: edits(names, 6000 // len(names)) for each, names in shares.items()}
        assert fleet.cluster.process
        ours = cpu_meter(*(each.server.process.pid for each in shares))
        theirs = cpu_meter(fleet.cluster.process.pid)
        with ThreadPoolExecutor(len(shares)) as threads:
            rate = sum(threads.map(drive, shares))
        cpu = [f"{meter(2 * rate):.0f}" for meter in (ours, theirs)]
        print_row(title, str(writers), f"{rate:,.0f}", *cpu)
        return 2 * rate

    names = match_names(600)
    single, first = fleet.daemon(), fleet.replica()
    for daemon in single, first:
        daemon.fork(fleet.level, names)
    print_headings("Edits", "Writers", "A second", "Daemons' µs", "PostgreSQL's µs")
    measure("SQLite, 600 maps", 192, {single: names})
    measure("One replica, 600 maps", 1, {first: names})
    measure("One replica, 600 maps", 192, {first: names})
    three = [first, fleet.replica(), fleet.replica()]
    shares: dict[Daemon, Sequence[str]] = {
        each: match_names(1200)[600 + i :: 3] for i, each in enumerate(three)
    }
    for daemon, share in shares.items():
        daemon.fork(fleet.level, share)
    measure("Three replicas, 600 maps", 192, shares)
    measure("Three replicas racing for one map", 192, dict.fromkeys(three, names[:1]))
    follower = cpu_meter(three[1].server.process.pid)
    count = measure("One replica, with two following", 192, {first: names})
    print_row("A follower that has none of those maps loaded", "", "", f"{follower(count):.1f}", "")


def delay(fleet: Fleet) -> None:
    writer = fleet.replica()
    writer.fork(fleet.level, ["m"])
    stream = fleet.replica().listen_to("m")
    writer.connection.connect()
    sender = writer.connection.sock
    replies, events = [], []
    for _ in range(1000):
        time.sleep(0.002)
        body = json.dumps(any_edit(SIZE)).encode()
        sent = time.perf_counter()
        writer.connection.request("PATCH", "/v1/maps/m", body, writer.headers)
        arrivals: dict[object, float] = {}
        while awaited := [each for each in (sender, stream) if each not in arrivals]:
            for each in select.select(awaited, [], [])[0]:
                arrivals[each] = 1000 * (time.perf_counter() - sent)
        version = json.load(writer.connection.getresponse())["version"]
        if f"id: {version}\n".encode() not in stream.recv(4096):
            raise RuntimeError(f"no event for version {version}")
        replies.append(arrivals[sender])
        events.append(arrivals[stream])
    print_headings("Delay, ms", "Median", "p99")
    for title, times in [
        ("From sending an edit to its reply", replies),
        ("From sending it to its event on another replica", events),
        ("From its reply to that event", [b - a for a, b in zip(replies, events)]),
    ]:
        marks = statistics.quantiles(times, n=100)
        print_row(title, f"{marks[49]:.2f}", f"{marks[98]:.2f}")


def questions(daemon: Daemon, names: Sequence[str]) -> Iterator[tuple[str, list[Request]]]:
    """Each starts on grass, and ends at a hex that a budget of 20 reaches."""
    cells = daemon.send("GET", f"{names[0]}/cells")
    land = [at for at, kind in zip(cells["hexes"], cells["terrains"]) if kind == "grass"]
    moves = []
    for name in names:
        start = chance.choice(land)
        near = daemon.send("POST", f"{name}/reach", {"from": start, "budget": 20})["hexes"]
        moves.append((name, start, chance.choice(near)))
    yield "Line of fire", [("POST", f"{m}/line-of-fire", {"from": a, "to": b}) for m, a, b in moves]
    yield "View 10", [("POST", f"{m}/view", {"from": a, "radius": 10}) for m, a, _ in moves]
    yield "Reach 20", [("POST", f"{m}/reach", {"from": a, "budget": 20}) for m, a, _ in moves]
    yield "Path within that", [("POST", f"{m}/path", {"from": a, "to": b}) for m, a, b in moves]


def queries(fleet: Fleet) -> None:
    def measure(daemon: Daemon, requests: list[Request]) -> tuple[float, float]:
        meter = cpu_meter(daemon.server.process.pid)
        rate = daemon.rate(requests, 8, 1)
        return rate, meter(rate)

    names = match_names(1000)
    pair, history = (fleet.replica(), fleet.daemon()), edits(names, 10)
    for daemon in pair:
        daemon.fork(fleet.level, names)
        daemon.send_all(history)
    print_headings(
        "Query", "Replica, a second", "Single daemon", "Ratio", "Replica's µs", "Single's µs"
    )
    for title, requests in questions(pair[0], names):
        turns = [measure(daemon, requests) for daemon in pair * 2]
        (ours, our_cpu), (theirs, their_cpu) = max(turns[0::2]), max(turns[1::2])
        rates = f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"
        print_row(title, *rates, f"{our_cpu:.1f}", f"{their_cpu:.1f}")


MULTIPLY_MAPS = """
SET search_path = hexmapd;
INSERT INTO maps SELECT copy, snapshot_version, stamp, key, hex_count, is_public,
    snapshot, snapshot_version,
    head_checksum(copy, snapshot_version, stamp, key, hex_count, is_public, modified, ttl),
    snapshot_checksum(copy, snapshot_version, snapshot), modified, ttl
FROM maps, generate_series(1, 99) AS number, concat(name, '-', number) AS copy,
    decode(md5(copy), 'hex') AS key
"""


def resident_kb(daemon: Daemon) -> float:
    return daemon.server.memory() / 1000


def memory(fleet: Fleet) -> None:
    def report(title: str) -> None:
        resident = (resident_kb(replica) - empty) / len(names)
        stored = (fleet.database_bytes() - bare) / 1000 / len(names)
        print_row(title, f"{resident:.1f}", f"{stored:.1f}")

    names, replica = match_names(1000), fleet.replica()
    empty, bare = resident_kb(replica), fleet.database_bytes()
    print_headings("A match", "Memory, kB", "Database, kB")
    replica.fork(fleet.level, names)
    report("Just forked")
    for total, added in (10, 10), (100, 90):
        replica.send_all(edits(names, added))
        report(f"After {total} edits")
    fleet.cluster.sql(fleet.url, MULTIPLY_MAPS)
    started = time.perf_counter()
    newcomer = fleet.replica()
    seconds = time.perf_counter() - started
    each = (resident_kb(newcomer) - empty) / newcomer.server.metric("hexmapd_stored_maps")
    print_row("Not loaded", f"{each:.2f}", "")
    print_headings("With 100,000 maps", "Result")
    print_row("Starting a second replica", f"{seconds:.2f} s")
    more = edits(names, 6)
    print_row("Edits a second on the first, from 192 writers", f"{replica.rate(more, 192, 1):,.0f}")
    started = time.perf_counter()
    newcomer.send_all([("GET", name, None) for name in names])
    rate = len(names) / (time.perf_counter() - started)
    print_row("Edited matches loaded a second", f"{rate:,.0f}")
    print_row(
        "Edits a second once the other has those loaded too", f"{replica.rate(more, 192, 1):,.0f}"
    )


def with_fleet(part: Callable[[Fleet], None]) -> Callable[[Path], None]:
    def run(folder: Path) -> None:
        with Cluster() as cluster, Fleet(folder, cluster) as fleet:
            part(fleet)

    return run


if __name__ == "__main__":
    parts = writes, delay, queries, memory
    harness.run_parts(__doc__, **{part.__name__: with_fleet(part) for part in parts})
