"""Referees two empires on a round world, each of which plans on a map of what it knows.

It reads the world from standard input. docs/recipe-world.md explains it.
"""

import json
import sys
from dataclasses import dataclass, replace
from itertools import repeat

from client import Hex, Map, connect

# Costs are in thirds of a point, so that a road's step can cost 1.
POINT = 3
MOVES = 2 * POINT
# With "overdraw": "any", a step that costs a whole turn takes whatever is left of this one.
REST_OF_TURN = MOVES

OPEN = ["beach", "farmland", "grass", "town"]
ROUGH = ["forest", "hills", "marsh", "mountain"]
WATER = ["river", "sea", "shallows"]
RULES = {
    "terrains": {"fog": {"cost": POINT}},
    "profiles": {
        "land": {
            "costs": dict.fromkeys(OPEN, POINT) | dict.fromkeys(ROUGH, 2 * POINT),
            "barriers": {"stream": REST_OF_TURN},
        },
        "seafaring": {
            "extends": "land",
            "costs": dict.fromkeys(WATER, POINT),
            "transitions": [
                {"from": OPEN + ROUGH, "to": WATER, "cost": REST_OF_TURN},
                {"from": WATER, "to": OPEN + ROUGH, "cost": REST_OF_TURN},
            ],
        },
        "culture": {"extends": "land", "costs": {"shallows": 2 * POINT}, "roads": False},
    },
}
CULTURE = 3 * POINT
SIGHT = 2


@dataclass
class Unit:
    name: str
    hex: Hex
    profile: str
    goal: Hex


@dataclass
class Player:
    name: str
    cities: list[Hex]
    units: list[Unit]


def build_road(world: Map, name: str, start: Hex, end: Hex) -> None:
    way = world.ask("path", {"from": start, "to": end, "profile": "land"})
    world.patch({"roads": {name: {"hexes": way["hexes"], "cost": 1}}})
    print(f"{name} runs through {way['hexes']}")


def borders(world: Map, players: list[Player]) -> dict[str, list[Hex]]:
    """Each hex belongs to the city whose culture gets there most cheaply."""
    cities = [city for player in players for city in player.cities]
    owners = [player.name for player in players for _ in player.cities]
    spread = world.ask("reach", {"from": cities, "profile": "culture", "budget": CULTURE})
    lands: dict[str, list[Hex]] = {player.name: [] for player in players}
    # The reply has no sources while there is only one city.
    for place, city in zip(spread["hexes"], spread.get("sources", repeat(0))):
        lands[owners[city]].append(place)
    return lands


def report_continents(world: Map, players: list[Player]) -> None:
    cities = [city for player in players for city in player.cities]
    reply = world.ask("regions", {"hexes": cities, "profile": "land"})
    for city, region in zip(reply["hexes"], reply["regions"]):
        print(f"  {city} is on continent {region}, of {reply['sizes'][region]} hexes")


def explore(world: Map, known: Map, player: Player, land: list[Hex]) -> list[Hex]:
    """Copies what the player sees now to the player's own map. Gives all that it has ever seen."""
    view = {"from": [unit.hex for unit in player.units] + player.cities, "radius": SIGHT}
    known.patch({"reveal": {"map": world.name, "view": view, "hexes": land}})
    cells = known.ask("cells", {})
    return [place for place, terrain in zip(cells["hexes"], cells["terrains"]) if terrain != "fog"]


def advance(world: Map, known: Map, unit: Unit, closed: list[Hex], explored: list[Hex]) -> None:
    """Plans on what the player knows, and moves as far as the real world allows."""
    mover = {"profile": unit.profile, "per_turn": MOVES, "overdraw": "any"}
    goal = {"from": unit.hex, "to": unit.goal, "closest": True}
    avoided = [place for place in closed if place in explored]
    way = known.ask("path", {**goal, **mover, "blocked": avoided})
    move = {"hexes": way["hexes"], "budget": MOVES, "blocked": closed}
    verdict = world.ask("check-path", {**move, **mover})
    steps = way["hexes"][: len(verdict["costs"])]
    unit.hex = steps[-1]
    print(f"  {unit.name} goes {steps}, at costs {verdict['costs']}")


def play_turn(world: Map, known: Map, player: Player, lands: dict[str, list[Hex]]) -> None:
    closed = [place for owner in lands if owner != player.name for place in lands[owner]]
    land = lands[player.name]
    explored = explore(world, known, player, land)
    for unit in player.units:
        advance(world, known, unit, closed, explored)
        explored = explore(world, known, player, land)
    print(f"  {player.name} owns {len(land)} hexes, and knows {len(explored)}")


def main() -> None:
    world = connect("world")
    world.put(json.load(sys.stdin))
    world.patch(RULES)
    build_road(world, "The west road", [1, 17], [36, 15])
    trader = Unit("Trader", [1, 17], "land", goal=[33, 15])
    settler = Unit("Settler", [13, 18], "seafaring", goal=[17, 19])
    amber = Player("Amber", [[1, 17], [27, 13]], [trader, settler])
    teal = Player("Teal", [[23, 8]], [Unit("Scout", [23, 11], "land", goal=[27, 13])])
    players = [amber, teal]
    maps = {player.name: replace(world, name=f"world-{player.name}") for player in players}
    for known in maps.values():
        known.put({"fork": world.name, "hide": "fog"})

    for turn in 1, 2, 3:
        print(f"Turn {turn}")
        for player in players:
            play_turn(world, maps[player.name], player, borders(world, players))
    print("The settler founds a city")
    amber.cities.append(settler.hex)
    report_continents(world, players)


if __name__ == "__main__":
    main()
