"""Referees a duel of war machines on the demo island, where facing and cover decide.

docs/recipe-tactics.md explains it.
"""

from dataclasses import dataclass
from operator import itemgetter

from client import Hex, Json, Map, connect

GROUND = {
    "terrains": {
        "forest": {"cost": 2, "height": 2, "cover": 1},
        "thicket": {"cost": 3, "height": 2, "cover": 2},
    },
    "barriers": {"low wall": {"cost": 1, "height": 1}},
    "cells": [{"hex": [17, 19], "terrain": "thicket"}],
    "edges": [
        {"between": [[20, 20], [21, 20]], "barrier": "low wall"},
        {"between": [[20, 19], [21, 20]], "barrier": "low wall"},
        {"between": [[20, 21], [21, 20]], "barrier": "low wall"},
    ],
}
MACHINES: Json = {
    "walker": {"costs": {"grass": 1, "farmland": 1}, "rotate_cost": 1, "reverse_cost": 1},
    "crawler": {"extends": "walker", "barriers": {"low wall": None}, "footprint": [[-1, 0]]},
}
MAX_COVER = 2
FIRING_ARC = 120
SIDES = ["front", "front left", "rear left", "rear", "rear right", "front right"]


@dataclass
class Machine:
    name: str
    hex: Hex
    facing: int
    profile: str
    moves: int
    height: int


def body(field: Map, machine: Machine) -> list[Hex]:
    """A machine with a tail also covers the hex behind it: a cone of radius 1, pointing back."""
    has_tail = "footprint" in MACHINES[machine.profile]
    cone = {"center": machine.hex, "radius": int(has_tail), "facing": (machine.facing + 3) % 6}
    return list(field.ask("area", cone)["hexes"])


def mover(field: Map, machine: Machine, enemy: Machine) -> Json:
    return {"profile": machine.profile, "budget": machine.moves, "blocked": body(field, enemy)}


def drive(field: Map, machine: Machine, enemy: Machine, to: Hex, facing: int) -> None:
    """Finds the cheapest steps and rotations that end on that hex, in that facing."""
    ends = {"from": machine.hex, "facing": machine.facing, "to": to, "end_facing": facing}
    way = field.ask("path", {**ends, **mover(field, machine, enemy)})
    if way["found"]:
        referee(field, machine, enemy, way["hexes"][1:], way["facings"][1:])
    else:
        print(f"  {machine.name} cannot get to {to} facing {facing}")


def referee(
    field: Map, machine: Machine, enemy: Machine, hexes: list[Hex], facings: list[int]
) -> None:
    """Makes a move that a player sent, if it is legal from where the machine really stands."""
    hexes, facings = [machine.hex, *hexes], [machine.facing, *facings]
    steps = {"hexes": hexes, "facings": facings}
    verdict = field.ask("check-path", {**steps, **mover(field, machine, enemy)})
    if not verdict["valid"]:
        print(f"  {machine.name} may not go to {hexes[verdict['failed_at']]}: {verdict['reason']}")
        return
    machine.hex, machine.facing = hexes[-1], facings[-1]
    route = " ".join(f"{place}/{facing}" for place, facing in zip(hexes, facings))
    print(f"  {machine.name} pays {verdict['cost']}: {route}")


def fire(field: Map, shooter: Machine, target: Machine) -> None:
    """Aims at whichever hex of the target has the least cover."""
    gun = {"from": shooter.hex, "facing": shooter.facing, "arc": FIRING_ARC}
    sight = {"eye": shooter.height, "target": target.height, "max_cover": MAX_COVER}
    lines = [{"query": "line-of-fire", "to": place} for place in body(field, target)]
    shots = field.batch({**gun, **sight}, lines)
    clear = [shot for shot in shots if shot["clear"]]
    if not clear:
        obstacle = shots[0]["blocked_by"]
        print(f"  {shooter.name} has no shot: {obstacle['cause']} at {obstacle['hex']}")
        return
    shot = min(clear, key=itemgetter("cover"))
    side = SIDES[(shot["hextor"] + 3 - target.facing) % 6]
    print(f"  {shooter.name} fires at the {side}: range {shot['range']}, cover {shot['cover']}")


def main() -> None:
    field = connect("tactics")
    field.put({"fork": "demo"})
    field.patch({**GROUND, "profiles": MACHINES})
    walker = Machine("Walker", [13, 19], 0, "walker", moves=6, height=2)
    crawler = Machine("Crawler", [22, 19], 3, "crawler", moves=4, height=1)

    def exchange_fire() -> None:
        fire(field, walker, crawler)
        fire(field, crawler, walker)

    print("Turn 1")
    drive(field, walker, crawler, [15, 19], 0)
    drive(field, crawler, walker, [21, 19], 3)
    exchange_fire()
    print("Turn 2")
    referee(field, walker, crawler, [[16, 20]], [0])
    drive(field, walker, crawler, [16, 20], 0)
    drive(field, crawler, walker, [22, 19], 3)
    exchange_fire()
    print("Turn 3: the crawler lies low")
    drive(field, walker, crawler, [19, 19], 0)
    drive(field, crawler, walker, [21, 20], 3)
    crawler.height = 0
    exchange_fire()
    print("Turn 4")
    drive(field, walker, crawler, [21, 19], 5)
    drive(field, crawler, walker, [21, 20], 0)
    exchange_fire()


if __name__ == "__main__":
    main()
