"""Every query and rule through every interface: queries.py [--size SIZE]... [WORD...]

Words choose the cases whose names hold one of them. The sizes are radii of 1, 20, 63 and 200, so
the last two each have ten times the hexes of the one before. query_cases.py has the cases. They
stand at a seeded place on a generated map of 512 x 512, unless --map gives another.

A figure is the µs for one query, and the median of rounds in which the interfaces take turns:

  Library      the CPU time of hexmap_json_ask, with a scratch that is kept
  WebAssembly  the CPU time of `ask` in Node, from object to object, in optimised code
  GET, POST    the daemon's CPU time, with one client, so with waking it for each request
  Batch        the same, for each of up to 1,000 copies in a request
  Tool         the CPU time of `hexmap query` on such a batch, less that on an empty one

All but the tool, which starts afresh each time, have earned their path indexes beforehand. Growth
is a batch's time against that at a tenth of the size. Copies of a batch share its defaults.

If $HEXMAP_BASELINE names another build's folder, its daemon and tool take turns with ours on the
cases that they can answer. Our time against theirs is then in brackets.
"""

import argparse
import contextlib
import json
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import BASELINE, BUILD, ROOT, Server, hexmapd
from query_cases import Case, Ground, all_cases, write_maps
from query_drivers import Daemon, Driver, Timer, repeater, tool

RADII = {"tiny": 1, "usual": 20, "tenfold": 63, "large": 200}
INTERFACES = ["Library", "WebAssembly", "GET", "POST", "Batch", "Tool"]
INDEXED_CASES = ["path", "path, wrapped", "path, own profile"]  # each has an index of its own
ROUNDS, FEWEST_ROUNDS = 5, 2
ROUND_SECONDS = 0.003
TOOL_ROUND_SECONDS = 0.02  # long beside the spread of the time that it takes to load a map


def count_for(timer: Timer, seconds: float) -> int:
    """How many times of asking take that long. The first time is left out, since it warms up."""
    timer(1)
    count = 1
    while (taken := timer(count)) < seconds / 2:
        count *= 4
    return max(1, round(count * seconds / taken))


def rounds_of(timers: list[Timer], count: int, rounds: int) -> list[list[float]]:
    """Each timer's seconds for one query, round by round. They swap places each time."""
    times: list[list[float]] = [[] for _ in timers]
    turns = list(zip(timers, times))
    for _ in range(rounds):
        for timer, own in turns:
            own.append(timer(count) / count)
        turns.reverse()
    return times


class Build:
    """One build's daemon, and the drivers of its interfaces."""

    def __init__(self, server: Server, drivers: dict[str, Driver]) -> None:
        self.daemon = daemon = Daemon(server)
        self.drivers = {**drivers, "GET": daemon.get, "POST": daemon.post, "Batch": daemon.batch}

    def earn_indexes(self, cases: list[Case]) -> None:
        """An index is built once paths have done about as much work as that takes."""
        for case in filter(self.daemon.can_answer, cases):
            for name in {"Library", "WebAssembly", "POST"} & set(self.drivers):
                timer = self.drivers[name](case)
                assert timer
                timer(count_for(timer, 0.5))
        self.daemon.server.wait_until_quiet()


@contextlib.contextmanager
def start_ours(maps: dict[str, Path], folder: Path) -> Iterator[Build]:
    with (
        hexmapd(*maps.values()) as server,
        repeater(maps, BUILD / "bench" / "repeat_queries") as library,
        repeater(maps, "node", "--no-liftoff", ROOT / "bench" / "repeat_queries.js") as package,
    ):
        command = tool(BUILD / "hexmap", maps, folder)
        yield Build(server, {"Library": library, "WebAssembly": package, "Tool": command})


@contextlib.contextmanager
def start_baseline(plain: Path, folder: Path) -> Iterator[Build | None]:
    if not BASELINE:
        yield None
        return
    with hexmapd(plain, build=BASELINE) as server:
        yield Build(server, {"Tool": tool(BASELINE / "hexmap", {"plain": plain}, folder)})


class Comparison:
    def __init__(self, ours: Build, baseline: Build | None) -> None:
        self.ours, self.baseline = ours, baseline
        self.batch_seconds: dict[tuple[str, int], float] = {}  # by case and radius
        self.ratios: dict[str, list[float]] = defaultdict(list)  # by interface

    def row(self, case: Case, radius: int) -> list[str]:
        builds = [self.ours]
        if self.baseline and self.baseline.daemon.can_answer(case):
            builds.append(self.baseline)
        cells = [case.name, f"{self.ours.daemon.bytes_of(case):,}"]
        for name in INTERFACES:
            drivers = [build.drivers[name] for build in builds if name in build.drivers]
            timers = [timer for driver in drivers if (timer := driver(case))]
            cells.append(self.cell(name, timers, (case.name, radius)) if timers else "")
        smaller = self.batch_seconds.get((case.name, round(radius / 10**0.5)))
        return [*cells, f"{self.batch_seconds[case.name, radius] / smaller:.1f}" if smaller else ""]

    def cell(self, interface: str, timers: list[Timer], key: tuple[str, int]) -> str:
        if interface == "Tool":
            count = max(1, round(TOOL_ROUND_SECONDS / self.batch_seconds[key]))
        else:
            count = min(count_for(timer, ROUND_SECONDS) for timer in timers)
        # A round of one query, or of the tool, is long enough that a few will do.
        is_long = count == 1 or interface == "Tool"
        ours, *others = rounds_of(timers, count, FEWEST_ROUNDS if is_long else ROUNDS)
        seconds = statistics.median(ours)
        if interface == "Batch":
            self.batch_seconds[key] = seconds
        text = f"{1e6 * seconds:,.{1 if seconds < 1e-4 else 0}f}"
        for theirs in others:
            ratio = statistics.median(a / b for a, b in zip(ours, theirs))
            self.ratios[interface].append(ratio)
            text += f" ({ratio:.2f})"
        return text

    def print_size(self, size: str, cases: list[Case]) -> None:
        headings = [f"{size.title()}, µs", "Bytes in and out", *INTERFACES, "Growth"]
        harness.print_table(headings, (self.row(case, RADII[size]) for case in cases))
        if self.ratios:
            ratios = [self.ratios.pop(name, None) for name in INTERFACES]
            middles = [f"({statistics.median(each):.2f})" if each else "" for each in ratios]
            harness.print_row("The median", "", *middles, "")


def check_every_query_has_a_case(server: Server, cases: list[Case]) -> None:
    paths = json.loads(server.ask("/openapi.json"))["paths"]
    on_maps = {path for path, methods in paths.items() if {"get", "post"} <= set(methods)}
    if missing := {path.rpartition("/")[2] for path in on_maps} - {case.query for case in cases}:
        raise RuntimeError(f"add a case to query_cases.py for: {', '.join(sorted(missing))}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--map", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", choices=RADII, action="append")
    parser.add_argument("words", nargs="*", metavar="WORD")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(harness.scratch_folder())
        maps = write_maps(folder, options.seed, options.map)
        ours = stack.enter_context(start_ours(maps, folder))
        baseline = stack.enter_context(start_baseline(maps["plain"], folder))
        cases = {
            size: all_cases(Ground(ours.daemon.server, options.seed, radius))
            for size, radius in RADII.items()
        }
        check_every_query_has_a_case(ours.daemon.server, cases["tiny"])

        def chosen(size: str) -> list[Case]:
            words = options.words or [""]
            usable = [case for case in cases[size] if case.map in maps]
            return [case for case in usable if any(word in case.name for word in words)]

        if any(case.query in ["path", "cost-table", "regions"] for case in chosen("large")):
            long_paths = [case for case in cases["large"] if case.name in INDEXED_CASES]
            for build in filter(None, [ours, baseline]):
                build.earn_indexes([case for case in long_paths if case.map in maps])
        comparison = Comparison(ours, baseline)
        for size in options.size or RADII:
            comparison.print_size(size, chosen(size))


if __name__ == "__main__":
    main()
