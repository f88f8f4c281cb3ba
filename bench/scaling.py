"""How work grows with the map, and shrinks with a second core.

tool     The wall time of a whole `hexmap` command on a generated map, the best of two, in seconds.
threads  Queries a second on a generated 256 x 256 map, in batches of 50 from `hexmap load`'s script
         for wrk. The daemon has one core and then two, which it shares with wrk.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import harness
import wrk
from harness import ALL_CORES, BUILD, hexmapd, print_table

BATCH = 50


def tool_seconds(*arguments: object) -> float:
    started = time.perf_counter()
    harness.output(BUILD / "hexmap", *arguments)
    return time.perf_counter() - started


def tool_row(folder: Path, size: int) -> list[object]:
    document, result = folder / "world.json", folder / "result"
    commands: list[list[object]] = [
        ["generate", f"--width={size}", f"--height={size}", "-o", document],
        ["query", document, "neighbors", "hex=0,0"],
        ["export", document, "-o", result],
        ["render", document, "-q", "-o", result],
    ]
    times = [min(tool_seconds(*command) for _ in range(2)) for command in commands]
    return [f"{size}²", *(f"{seconds:.3f}" for seconds in times)]


def time_tool(folder: Path) -> None:
    print_table(
        ["Map", "`generate`", "`query`", "`export`", "`render`"],
        (tool_row(folder, size) for size in [32, 256, 1024, 3200]),
    )


def query_rate(document: Path, mix: str, cores: list[int]) -> float:
    script = document.with_suffix(".lua")
    with hexmapd(document, cores=cores) as ours:
        work = [f"--mix={mix}", f"--batch={BATCH}", "--write-wrk", script]
        harness.output(BUILD / "hexmap", "load", ours.url, *work)
        wrk.run(ours, "", "-s", script, connections=8)  # earns any index
        ours.wait_until_quiet()
        return BATCH * wrk.run(ours, "", "-s", script, seconds=2, connections=8).rate


def thread_rows(document: Path) -> Iterator[list[object]]:
    for mix in ["game", "web", "far-path"]:
        one, two = (query_rate(document, mix, ALL_CORES[:count]) for count in [1, 2])
        yield [f"`{mix}`", f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.1f}"]


def time_threads(folder: Path) -> None:
    document = harness.generate_map(folder / "world.json", 256)
    print_table(["Mix", "One core", "Two cores", "Times"], thread_rows(document))


if __name__ == "__main__":
    harness.run_parts(__doc__, tool=time_tool, threads=time_threads)
