"""hexmapd over HTTP, beside nginx, Fastify and Boost.Graph.

Each server has one core, and wrk has another, with 64 connections. The servers take turns for a
second each, and a figure is the median of the rounds. CPU is the server's user and system time for
each request. In every row nginx returns 13 constant bytes, the reply to `range`, although `area`'s
is 2.5 kB. A shared machine's speed drifts, so each ratio to nginx is taken between two adjacent
seconds. hexmapd reuses the headers of replies that have the same length, so two rows go through
1,000 random hexes, to show what that is worth when replies differ.

The paths are bench/movement's random pairs, sent as one batch once the index is built, and timed by
the client's clock; Boost is timed in process, just before. A load is timed from starting the daemon
to its accepting a connection.
"""

import contextlib
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import harness
import wrk
from harness import SERVER_CORE, Server, hexmapd, on_cores, print_table

ROUNDS = 5
PAIRS = 9
AREA = "area?center=3,-2&radius=10"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off; keepalive_requests 1000000000;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    server {
        listen 127.0.0.1:PORT;
        location / { default_type application/json; return 200 '{"range":37}\\n'; }
    }
}
"""


def nginx(folder: Path) -> contextlib.AbstractContextManager[Server]:
    port = harness.free_port()
    (folder / "nginx.conf").write_text(NGINX.replace("PORT", str(port)))
    command = on_cores(SERVER_CORE, "nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf")
    return harness.running(command, port)


def fastify() -> contextlib.AbstractContextManager[Server]:
    peers = harness.ROOT / "bench" / "peers"
    if not (peers / "node_modules").exists():
        subprocess.run(["npm", "ci", "--silent"], cwd=peers, check=True)
    port = harness.free_port()
    return harness.running(on_cores(SERVER_CORE, "node", peers / "fastify.js", port), port)


def small_queries(count: int) -> str:
    dice = random.Random(1)

    def place() -> list[int]:
        return [dice.randrange(48), dice.randrange(36)]

    kinds = [("range", ["from", "to"]), ("hextor", ["from", "to"]), ("neighbors", ["hex"])]
    queries: list[dict[str, object]] = []
    for _ in range(count):
        query, names = dice.choice(kinds)
        places: dict[str, object] = {name: place() for name in names}
        queries.append({"query": query, **places})
    return json.dumps({"queries": queries}, separators=(",", ":"))


def random_hexes_script(path: Path, target: str) -> list[object]:
    """Options that make wrk put a random hex of the demo in place of the {} in the target."""
    dice = random.Random(1)
    hexes = [f"{dice.randrange(48)},{dice.randrange(36)}" for _ in range(1000)]
    return wrk.cycle_script(path, [target.format(each) for each in hexes])


def take_turns(runs: dict[str, Callable[[], wrk.Load]]) -> dict[str, tuple[float, float]]:
    """The median CPU and rate of each."""
    rounds = [{name: run() for name, run in runs.items()} for _ in range(ROUNDS)]
    return {
        name: (
            statistics.median(each[name].cpu_us for each in rounds),
            statistics.median(each[name].rate for each in rounds),
        )
        for name in runs
    }


def beside(run: Callable[[], wrk.Load], floor: Callable[[], wrk.Load]) -> list[float]:
    """The medians of its CPU, its rate, the floor's CPU, and their ratio in adjacent seconds."""
    pairs = [(run(), floor()) for _ in range(PAIRS)]
    figures = [(a.cpu_us, a.rate, b.cpu_us, a.cpu_us / b.cpu_us) for a, b in pairs]
    return [statistics.median(column) for column in zip(*figures)]


def time_small(folder: Path) -> None:
    pair = "from=3,4&to=40,17"
    batch = wrk.post_script(folder / "batch.lua", small_queries(1000))
    neighbors = random_hexes_script(folder / "neighbors.lua", "/v1/maps/demo/neighbors?hex={}")
    areas = random_hexes_script(folder / "areas.lua", "/v1/area?center={}&radius=10")
    with nginx(folder) as constant, hexmapd("--demo") as ours:
        runs: dict[str, Callable[[], wrk.Load]] = {
            "`range`": lambda: wrk.run(ours, f"/v1/range?{pair}"),
            "`hextor`": lambda: wrk.run(ours, f"/v1/hextor?{pair}"),
            "`neighbors`": lambda: wrk.run(ours, "/v1/neighbors?hex=3,4"),
            "`neighbors` on a map": lambda: wrk.run(ours, "/v1/maps/demo/neighbors?hex=3,4"),
            "`area`, radius 10": lambda: wrk.run(ours, f"/v1/{AREA}"),
            "`neighbors` on a map, random hexes": lambda: wrk.run(ours, "/", *neighbors),
            "`area`, random centres": lambda: wrk.run(ours, "/", *areas),
            "Batch of 1,000": lambda: wrk.run(ours, "/v1/maps/demo/batch", *batch, connections=8),
        }
        found = {
            name: beside(run, lambda: wrk.run(constant, f"/v1/range?{pair}"))
            for name, run in runs.items()
        }
    print_table(
        ["Request", "Requests a second", "CPU µs", "nginx's CPU µs", "Times nginx's"],
        (
            [name, f"{rate:,.0f}", f"{us:.1f}", f"{floor:.1f}", f"{ratio:.2f}"]
            for name, (us, rate, floor, ratio) in found.items()
        ),
    )
    queries = 1000 / found["Batch of 1,000"][-1]
    print(f"\nA batch answers {queries:.1f} queries in the CPU of one nginx request.")


def time_node(_: Path) -> None:
    with fastify() as node, hexmapd() as ours:
        expected = sorted(json.loads(ours.ask(f"/v1/{AREA}"))["hexes"])
        for way in ["loop", "honeycomb"]:
            if sorted(json.loads(node.ask(f"/{way}/{AREA}"))["hexes"]) != expected:
                raise RuntimeError(f"{way} gives other hexes")
            wrk.run(node, f"/{way}/{AREA}")  # warms up its compiler
        found = take_turns(
            {
                "hexmapd": lambda: wrk.run(ours, f"/v1/{AREA}"),
                "Fastify, a hand-written loop": lambda: wrk.run(node, f"/loop/{AREA}"),
                "Fastify with honeycomb-grid": lambda: wrk.run(node, f"/honeycomb/{AREA}"),
            }
        )
    best = found["hexmapd"][1]
    print_table(
        ["`area`, radius 10", "CPU µs", "Requests a second", "Our rate, times"],
        (
            [name, f"{us:.1f}", f"{rate:,.0f}", f"{best / rate:.1f}"]
            for name, (us, rate) in found.items()
        ),
    )


def path_row(folder: Path, size: int) -> list[object]:
    document, work = harness.noise_map(folder, size)
    pairs = work["pairs"]
    queries = [{"query": "path", "from": pair["from"], "to": pair["to"]} for pair in pairs]
    body = json.dumps({"queries": queries}).encode()
    with hexmapd(document) as ours:
        results = json.loads(ours.ask("/v1/maps/noise/batch", body))["results"]
        if [each["cost"] for each in results] != [pair["cost"] for pair in pairs]:
            raise RuntimeError("the costs differ from Boost's")
        for _ in range(3):  # enough searching to earn an index
            ours.ask("/v1/maps/noise/batch", body)
        ours.wait_until_quiet()
        times = []
        for _ in range(ROUNDS):
            started = time.perf_counter()
            ours.ask("/v1/maps/noise/batch", body)
            times.append(1e6 * (time.perf_counter() - started) / len(pairs))
    each, boost = statistics.median(times), work["boost_us"]
    return [f"{size}²", f"{each:.1f}", f"{boost:,.0f}", f"{boost / each:.1f}"]


def time_paths(folder: Path) -> None:
    print_table(
        ["`path` in a batch", "Ours over HTTP, µs", "Boost in process, µs", "Times as fast"],
        (path_row(folder, size) for size in [256, 1024]),
    )


def keep_only_ground(path: Path) -> None:
    document = json.loads(path.read_bytes())
    for key in ("edges", "roads", "markers"):
        del document[key]
    path.write_text(json.dumps(document))


def load_row(name: str, document: Path, hexes: int) -> list[object]:
    started = time.perf_counter()
    with hexmapd(document) as ours:
        seconds = time.perf_counter() - started
        ours.ask(f"/v1/maps/{document.stem}/neighbors?hex=9,9")
        resident, peak = (ours.memory(kind) / hexes for kind in ["VmRSS", "VmHWM"])
    return [
        name,
        f"{seconds:.2f}",
        f"{1e9 * seconds / hexes:.0f}",
        f"{resident:.1f}",
        f"{peak:.0f}",
    ]


def load_rows(folder: Path) -> Iterator[list[object]]:
    document = folder / "large.json"
    for size in [512, 1024, 2048, 4096]:
        harness.generate_map(document, size)
        yield load_row(f"{size}²", document, size**2)
    keep_only_ground(document)
    yield load_row(f"{size}², only terrain and elevation", document, size**2)


def time_loads(folder: Path) -> None:
    headings = ["Generated map", "Load, s", "ns a hex", "Whole process, B a hex", "At its peak"]
    print_table(headings, load_rows(folder))


if __name__ == "__main__":
    harness.run_parts(__doc__, small=time_small, node=time_node, paths=time_paths, loads=time_loads)
