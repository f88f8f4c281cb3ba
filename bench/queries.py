"""Every query through every interface, at three sizes: queries.py [--map FILE] [--seed N] [NAME...]

A figure is the daemon's CPU time for one query, in µs, over a fifth of a second of requests from
one client. So GET and POST include waking the daemon, which the last row shows alone. A batch holds
as many copies as fit its limits. The tool's figure is the wall time of `hexmap query` with that
batch, less that of an empty one. An item is a hex or point of the request or the reply, whichever
has more, and the last column is a batch's time for each against `area`'s at the same size.

The map is a generated one of 1024 x 1024, unless given, and the queries start from a random place.
"""

import argparse
import json
import random
import subprocess
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
from harness import BUILD, Server, hexmapd, print_table

Parameters = dict[str, Any]
RADII = {"tiny": 1, "usual": 20, "large": 200}  # a large one has a hundred times the hexes
URL_MAX = 4000


class Bench:
    def __init__(self, ours: Server, document: Path, seed: int) -> None:
        self.ours, self.document = ours, document
        self.base = f"/v1/maps/{urllib.parse.quote(document.stem)}"
        self.dice = random.Random(seed)
        self.home = self.find_open_country()

    def ask(self, query: str, parameters: Parameters) -> Any:
        return json.loads(self.ours.ask(f"{self.base}/{query}", json.dumps(parameters).encode()))

    def find_open_country(self) -> list[int]:
        """Of a few places near the middle, the one with most room to move."""
        x0, y0, x1, y1 = json.loads(self.ours.ask(self.base))["bounds"]
        shares = [(self.dice.uniform(0.3, 0.7), self.dice.uniform(0.3, 0.7)) for _ in range(20)]
        points = [[x0 + across * (x1 - x0), y0 + down * (y1 - y0)] for across, down in shares]
        places: list[list[int]] = list(
            filter(None, self.ask("locate", {"points": points})["hexes"])
        )
        return max(
            places, key=lambda h: len(self.ask("reach", {"from": h, "budget": 200})["hexes"])
        )

    def cases(self, radius: int) -> Iterator[tuple[str, str, Parameters]]:
        """A name, a query and its parameters."""
        home, budget = self.home, 3 * radius
        start = {"from": home}
        disk = self.ask("area", {"center": home, "radius": radius})["hexes"]
        some = self.dice.sample(disk, min(len(disk), 50000))
        points = self.ask("centers", {"hexes": some})["points"]
        far = self.ask("reach", {**start, "budget": budget})["hexes"][-1]
        ends = {**start, "to": far}
        route = self.ask("path", ends)["hexes"]
        x, y = self.ask("centers", {"hexes": home})["points"][0]
        half = max(abs(point[0] - x) for point in points)
        profile = {"climb": 2, "max_up": 3}

        yield "area", "area", {"center": home, "radius": radius}
        if radius == RADII["tiny"]:
            yield "range", "range", ends
            yield "hextor", "hextor", ends
            yield "neighbors", "neighbors", {"hex": home}
            yield "angles", "angles", {"from": [x, y, 1], "to": [*points[0], 2]}
        yield "area, a cone", "area", {"center": home, "radius": radius, "facing": 1, "arc": 180}
        yield "line", "line", {**start, "to": [home[0] + len(disk) // 4, home[1] + radius]}
        yield "transform", "transform", {"hexes": some, "rotate": 1}
        yield "convert", "convert", {"hexes": some, "into": "cube"}
        yield "centers", "centers", {"hexes": some}
        yield "locate", "locate", {"points": [[round(n, 1) for n in point] for point in points]}
        yield "outline", "outline", {"hexes": some}
        yield "road-curve", "road-curve", {"hexes": route, "steps": min(len(disk), 100000)}
        yield "road-curve, a mesh", "road-curve", {"hexes": route, "width": 8}
        yield "cells", "cells", {"viewport": [x - half, y - half, x + half, y + half]}
        yield "line-of-fire", "line-of-fire", {**ends, "eye": 99}
        yield "view", "view", {**start, "radius": radius, "eye": 3}
        yield "view, from on high", "view", {**start, "radius": radius, "eye": 99}
        yield "reach", "reach", {**start, "budget": budget}
        yield "path", "path", ends
        yield "path, own profile", "path", {**ends, "profile": profile}
        yield "check-path", "check-path", {"hexes": route}
        yield "flow", "flow", {"to": home, "budget": budget}

    def cpu_us(self, path: str, body: bytes | None = None) -> float:
        self.ours.ask(path, body)
        self.ours.wait_until_quiet()
        count, before, until = 0, self.ours.cpu_seconds(), time.monotonic() + 0.2
        while time.monotonic() < until:
            self.ours.ask(path, body)
            count += 1
        return 1e6 * (self.ours.cpu_seconds() - before) / count

    def tool_us(self, batch: bytes) -> float:
        command = [str(BUILD / "hexmap"), "query", str(self.document), "batch"]
        started = time.perf_counter()
        subprocess.run(command, input=batch, stdout=subprocess.DEVNULL, check=True)
        return 1e6 * (time.perf_counter() - started)

    def rows(self, radius: int, names: list[str], with_tool: bool) -> Iterator[list[object]]:
        empty = min(self.tool_us(b'{"queries": []}') for _ in range(3)) if with_tool else 0
        area_ns = 0.0
        for name, query, parameters in self.cases(radius):
            if names and query not in ["area", *names]:
                continue
            body = compact(parameters)
            items = max(1, count_items(parameters), count_items(self.ask(query, parameters)))
            copies = max(1, min(5000, 100000 // items, 2000000 // len(body)))
            batch = compact({"queries": [{"query": query, **parameters}] * copies})
            url = f"{self.base}/{query}?{query_string(parameters)}"
            got = f"{self.cpu_us(url):,.0f}" if len(url) < URL_MAX else ""
            posted = self.cpu_us(f"{self.base}/{query}", body)
            batched = self.cpu_us(f"{self.base}/batch", batch) / copies
            tool = f"{max(0, self.tool_us(batch) - empty) / copies:,.1f}" if with_tool else ""
            area_ns = area_ns or 1e3 * batched / items
            times = [got, f"{posted:,.0f}", f"{batched:,.1f}", tool]
            yield [name, f"{items:,}", *times, f"{1e3 * batched / items / area_ns:.1f}"]
        yield ["(`/healthz`)", "", f"{self.cpu_us('/healthz'):,.0f}", "", "", "", ""]


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def count_items(value: object) -> int:
    """The hexes or points in a request or a reply. Lists that stand side by side count once."""
    if isinstance(value, dict):
        if "mesh" in value:
            return 5 * len(value["points"])
        return max(map(count_items, value.values()), default=0)
    if not isinstance(value, list) or not value:
        return 0
    if not isinstance(value[0], list):
        return 1
    return sum(map(count_items, value))


def query_string(parameters: Parameters) -> str:
    """A list can be its JSON text too, which is shorter than repeating its key."""
    texts = {
        name: value if isinstance(value, str) else compact(value).decode()
        for name, value in parameters.items()
    }
    return urllib.parse.urlencode(texts, safe=",[]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", choices=RADII, action="append")
    parser.add_argument("--no-tool", action="store_true")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    with harness.scratch_folder() as folder:
        document = options.map or harness.generate_map(folder / "world.json", 1024, options.seed)
        with hexmapd(document) as ours:
            bench = Bench(ours, document, options.seed)
            for size in options.size or RADII:
                print_table(
                    [
                        f"{size.title()}, µs",
                        "Items",
                        "GET",
                        "POST",
                        "Batch",
                        "Tool",
                        "Times `area`",
                    ],
                    bench.rows(RADII[size], options.names, not options.no_tool),
                )


if __name__ == "__main__":
    main()
