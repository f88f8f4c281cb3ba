"""Fog of war, on SQLite with one event loop.

hide    Resident memory for each of 10,000 hidden copies of a generated 256² level, over that of the
        daemon with just their sources. Sources that have been edited each need a pass over their
        hexes, so there are 2,000 of those.
reveal  wrk, 64 connections, 64 teams. Each team has twenty units within 24 hexes of each other,
        which see 4 hexes far. In each request one of them has moved a step, and what all twenty
        see is revealed. To keep a little of that new, a team's source changes from one request to
        the next, to a fork in which five hexes differ. The kinds take turns: medians of 3.
"""

import functools
import itertools
import statistics
import time
from pathlib import Path

import harness
from matches import Daemon, Request, any_edit, chance, level, live_daemon, match_names

TEAMS, UNITS, MOVES = 64, 20, 20
SPREAD, RADIUS, NEW_HEXES = 24, 4, 5


def hide(folder: Path) -> None:
    source = level(folder, 256)
    harness.print_headings("Work", "Result", "Target")
    for kind, count in (
        ("the level", 10_000),
        ("its own fork", 10_000),
        ("its own edited fork", 2000),
    ):
        (own := folder / kind).mkdir()
        with live_daemon(own, source) as daemon:
            matches = [source.stem] * count if kind == "the level" else match_names(count)
            if kind != "the level":
                daemon.fork(source, matches)
            if "edited" in kind:
                daemon.send_all([("PATCH", name, any_edit(256)) for name in matches])
            before, started = daemon.server.memory(), time.perf_counter()
            bodies = ({"fork": name, "hide": "fog"} for name in matches)
            daemon.send_all([("PUT", f"team-{i}", body) for i, body in enumerate(bodies)])
            rate = count / (time.perf_counter() - started)
            each = (daemon.server.memory() - before) / count / 1000
            result = f"{each:.1f} kB each, {rate:,.0f} a second"
            harness.print_row(f"{count:,} teams, each hiding {kind}", result, "under 10 kB")


def play(daemon: Daemon, size: int) -> tuple[dict[str, list[Request]], float]:
    """Each kind of request, and how many hexes a reveal covers."""
    kinds: dict[str, list[Request]] = {"cell": [], "marker": [], "same": [], "news": []}
    covered = []
    match, teams = f"match{size}", [f"team{size}-{number}" for number in range(TEAMS)]
    daemon.send("PUT", match, {"fork": f"level{size}"})
    armies = {}
    for team in teams:
        daemon.send("PUT", team, {"fork": match, "hide": "fog"})
        corner = [chance.randrange(size - SPREAD) for _ in range(2)]
        armies[team] = [[at + chance.randrange(SPREAD) for at in corner] for _ in range(UNITS)]
        cells = [{"hex": at, "terrain": "trail"} for at in armies[team][:NEW_HEXES]]
        daemon.send("PUT", f"{team}-other", {"fork": match})
        daemon.send("PATCH", f"{team}-other", {"terrains": {"trail": {}}, "cells": cells})
    for move, team in itertools.product(range(MOVES), teams):
        unit = chance.randrange(UNITS)
        column, row = armies[team][unit]
        armies[team][unit] = [abs(column - 1), row]
        view = {"from": [*armies[team]], "radius": RADIUS}
        same = {"reveal": {"map": match, "view": view}}
        news = {"reveal": {"map": f"{team}-other" if move % 2 else match, "view": view}}
        marker = {"markers": {f"unit {unit}": {"hex": armies[team][unit]}}}
        covered.append(len(daemon.send("PATCH", team, same)["hexes"]))
        for kind, body in ("marker", marker), ("same", same), ("news", news | marker):
            kinds[kind].append(("PATCH", team, body))
        kinds["cell"].append(("PATCH", f"{team}-plain", any_edit(size)))
    daemon.fork(Path(match), [f"{team}-plain" for team in teams])
    return kinds, statistics.fmean(covered)


def reveal(folder: Path, size: int) -> None:
    with live_daemon(folder, level(folder, size)) as daemon:
        kinds, covered = play(daemon, size)
        rounds = [[daemon.rate(each, TEAMS, 1) for each in kinds.values()] for _ in range(3)]
    rates = {kind: statistics.median(each[i] for each in rounds) for i, kind in enumerate(kinds)}
    harness.print_headings(f"Work on {size}² / one-cell patches", "Result", "Target")
    for kind, work, target in [
        ("marker", "Moving a marker", "about 1"),
        ("same", f"A reveal of {covered:.0f} hexes, none new", "at least 0.33"),
        ("news", "The same with five new, and a marker", "at least 0.33"),
    ]:
        ours, cells = rates[kind], rates["cell"]
        result = f"{ours:,.0f} / {cells:,.0f} a second = {ours / cells:.2f}"
        harness.print_row(work, result, target)


if __name__ == "__main__":
    reveals = {f"reveal{size}": functools.partial(reveal, size=size) for size in (64, 2048)}
    harness.run_parts(__doc__, hide=hide, **reveals)
