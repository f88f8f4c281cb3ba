"""Referees a skirmish on the demo island: Blue follows standing orders, and an AI plays Red.

docs/recipe-skirmish.md explains it.
"""

from dataclasses import dataclass
from itertools import permutations
from math import ceil, inf

from client import Hex, Json, Map, connect

MOVEMENT_TYPES = {
    "foot": {"costs": {"grass": 1, "farmland": 1, "town": 1, "forest": 2, "hills": 2, "marsh": 3}},
    "horse": {"extends": "foot", "costs": {"forest": 4, "marsh": None}},
    "woodland": {"extends": "foot", "costs": {"forest": 1}},
}
DEFENCE = {"forest": 60, "town": 60, "hills": 50}
OPEN_GROUND_DEFENCE = 30
MELEE = {"min_within": 1, "within": 1, "sight": True}
BOW = {"min_within": 2, "within": 3, "sight": True}


@dataclass
class Unit:
    name: str
    hex: Hex
    profile: str
    moves: int
    weapon: Json
    hiding: bool = False

    def this_turn(self) -> Json:
        return {"profile": self.profile, "budget": self.moves}

    def every_turn(self) -> Json:
        return {"profile": self.profile, "per_turn": self.moves}


def hexes_of(units: list[Unit]) -> list[Hex]:
    return [unit.hex for unit in units]


def beside(field: Map, units: list[Unit]) -> list[Hex]:
    """The hexes next to any of the units."""
    standing = field.ask("reach", {"from": hexes_of(units), "budget": 0, "fringe": True})
    return list(standing["fringe"])


def obstacles(field: Map, friends: list[Unit], enemies: list[Unit]) -> Json:
    """One set of lists serves a whole side, since a unit is spared where it starts."""
    return {
        "blocked": hexes_of(enemies),
        "no_stop": hexes_of(friends),
        "must_stop": beside(field, enemies),
    }


def spotted(field: Map, side: list[Unit], enemies: list[Unit]) -> list[Unit]:
    """A unit sees as far as it could move, and one hex more."""
    queries = [{"query": "reach", "from": unit.hex, **unit.this_turn()} for unit in side]
    visions = field.batch({"fringe": True}, queries)
    seen = [place for vision in visions for place in vision["hexes"] + vision["fringe"]]
    return [enemy for enemy in enemies if enemy.hex in seen and not enemy.hiding]


def plan(field: Map, unit: Unit, goal: Json, known: Json) -> list[Hex]:
    """This turn's part of the quickest way to a goal."""
    mover = {"from": unit.hex, **unit.every_turn()}
    way = field.ask("path", {**mover, **goal, **known, "closest": True})
    if way["turns"][-1] > 0:
        print(f"  {unit.name} needs {way['turns'][-1] + 1} turns for {goal['to']}")
    return [place for place, turn in zip(way["hexes"], way["turns"]) if turn == 0]


def move(field: Map, unit: Unit, steps: list[Hex], side: list[Unit], enemies: list[Unit]) -> None:
    """Checks the move against every enemy, seen or not, and makes as much of it as is legal."""
    mover = {"hexes": steps, **unit.this_turn()}
    verdict = field.ask("check-path", {**mover, **obstacles(field, side, enemies)})
    unit.hex = steps[-1 if verdict["valid"] else verdict["stop_at"]]
    print(f"  {unit.name} moves to {unit.hex} for {verdict['costs'][-1]}")
    near = beside(field, [unit])
    for enemy in enemies:
        if enemy.hiding and enemy.hex in near:
            enemy.hiding = False
            print(f"  Ambush! {enemy.name} at {enemy.hex} stops {unit.name}")


def assign(field: Map, units: list[Unit], targets: list[Unit], known: Json) -> dict[str, Unit]:
    """Gives the units a target each, so that the sum of their times to strike is least."""
    queries = [
        {"query": "cost-table", "from": [unit.hex], **unit.every_turn(), **unit.weapon}
        for unit in units
    ]
    tables = field.batch({"to": hexes_of(targets), **known}, queries)
    times: dict[tuple[str, str], float] = {
        (unit.name, target.name): inf if cost is None else cost / unit.moves
        for unit, table in zip(units, tables)
        for target, cost in zip(targets, table["costs"][0])
    }
    # Where the units outnumber the targets, they share them.
    places = targets * ceil(len(units) / len(targets))
    best = min(
        permutations(places, len(units)),
        key=lambda order: sum(times[unit.name, target.name] for unit, target in zip(units, order)),
    )
    return {unit.name: target for unit, target in zip(units, best)}


def attack_from(field: Map, unit: Unit, target: Unit, known: Json) -> Hex | None:
    """The best ground from which the unit can strike this turn, if there is any."""
    mover = {"from": unit.hex, **unit.this_turn()}
    ends = field.ask("reach", {**mover, "to": target.hex, **unit.weapon, **known})["hexes"]
    if not ends:
        return None
    ground = field.ask("cells", {"hexes": ends})
    defences = [DEFENCE.get(terrain, OPEN_GROUND_DEFENCE) for terrain in ground["terrains"]]
    return list(ground["hexes"][defences.index(max(defences))])


def play_orders(field: Map, side: list[Unit], enemies: list[Unit], orders: dict[str, Hex]) -> None:
    for unit in side:
        known = obstacles(field, side, spotted(field, side, enemies))
        move(field, unit, plan(field, unit, {"to": orders[unit.name]}, known), side, enemies)


def play_ai(field: Map, side: list[Unit], enemies: list[Unit]) -> None:
    targets = spotted(field, side, enemies)
    print(f"  Red sees {', '.join(target.name for target in targets) or 'nobody'}")
    if not targets:
        return
    active = [unit for unit in side if not unit.hiding]
    chosen = assign(field, active, targets, obstacles(field, side, targets))
    for unit in active:
        target, known = chosen[unit.name], obstacles(field, side, targets)
        post = attack_from(field, unit, target, known)
        goal = {"to": post} if post else {"to": target.hex, **unit.weapon}
        move(field, unit, plan(field, unit, goal, known), side, enemies)
        if unit.hex == post:
            print(f"  {unit.name} attacks {target.name}")


def main() -> None:
    field = connect("skirmish")
    field.put({"fork": "demo"})
    field.patch({"profiles": MOVEMENT_TYPES})
    blue = [
        Unit("Knight", [21, 19], "horse", 7, MELEE),
        Unit("Pikeman", [22, 18], "foot", 4, MELEE),
    ]
    red = [
        Unit("Outlaw", [30, 17], "woodland", 5, MELEE, hiding=True),
        Unit("Archer", [36, 16], "woodland", 5, BOW),
    ]
    orders = {"Knight": [37, 18], "Pikeman": [29, 20]}
    for turn in 1, 2, 3:
        print(f"Turn {turn}")
        play_orders(field, blue, red, orders)
        play_ai(field, red, blue)


if __name__ == "__main__":
    main()
