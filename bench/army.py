"""One side's turn as a batch: with its lists in `defaults`, and with them repeated in each query.

Two armies of 20 stand at random on passable hexes. Each friend asks for its `reach`, with friends
in `no_stop`, enemies in `blocked`, and the 120 hexes beside those in `must_stop`. The time is the
daemon's CPU for a request, HTTP included, and the least of several rounds that take turns. The
answers must be equal. If $HEXMAP_BASELINE names another build's folder, that one gets the repeated
lists too. The maps are the demo and any that the command line names.
"""

import contextlib
import json
import random
import sys
from pathlib import Path

from harness import BASELINE, Server, compact, hexmapd, print_table

UNITS = 20
STEPS = 5
ROUNDS = 7
REQUESTS = 200


def make_turn(ours: Server, base: str) -> tuple[bytes, bytes]:
    """The batch with defaults, and the one without."""
    found = json.loads(ours.ask(f"{base}/regions"))
    largest = found["sizes"].index(max(found["sizes"]))
    ground = [hex for hex, region in zip(found["hexes"], found["regions"]) if region == largest]
    units = random.Random(1).sample(ground, 2 * UNITS)
    friends, enemies = units[:UNITS], units[UNITS:]
    around = [json.loads(ours.ask(f"{base}/neighbors", compact({"hex": at}))) for at in enemies]
    zones = [hex for each in around for hex in each["hexes"]]
    lists = {"no_stop": friends, "blocked": enemies, "must_stop": zones}
    queries = [{"query": "reach", "from": at, "budget": STEPS} for at in friends]
    repeated = [{**query, **lists} for query in queries]
    return compact({"defaults": lists, "queries": queries}), compact({"queries": repeated})


def cpu_us(server: Server, path: str, body: bytes) -> float:
    before = server.cpu_seconds()
    for _ in range(REQUESTS):
        server.ask(path, body)
    return 1e6 * (server.cpu_seconds() - before) / REQUESTS


def baseline(argument: str) -> contextlib.AbstractContextManager[Server | None]:
    return hexmapd(argument, build=BASELINE) if BASELINE else contextlib.nullcontext()


def row(name: str, argument: str) -> list[str]:
    with hexmapd(argument) as ours, baseline(argument) as other:
        path = f"/v1/maps/{name}/batch"
        shared, repeated = make_turn(ours, f"/v1/maps/{name}")
        runs = [(ours, shared), (ours, repeated), (other or ours, repeated)]
        if len({server.ask(path, body) for server, body in runs}) != 1:
            raise RuntimeError(f"the answers on {name} differ")
        rounds = [[cpu_us(server, path, body) for server, body in runs] for _ in range(ROUNDS)]
    times = [min(column) for column in zip(*rounds)]
    return [name, *(f"{time:.0f}" for time in times), f"{times[2] / times[0]:.1f}"]


if __name__ == "__main__":
    maps = {"demo": "--demo"} | {Path(path).stem: path for path in sys.argv[1:]}
    print_table(
        ["Map", "With defaults, µs", "Repeated, µs", "The baseline, repeated, µs", "Times as fast"],
        (row(name, argument) for name, argument in maps.items()),
    )
