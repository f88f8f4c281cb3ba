"""The cases that queries.py times: every query and every rule, scaled by one radius.

Lists of hexes fill a disk of that radius, and moves have a budget of three times it. The armies
have as many units as the radius, so their lists grow more slowly than the ground that they cover.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness
from harness import BUILD, Server, compact

Parameters = dict[str, Any]
Hex = list[int]
SIDE = 512
LONGEST_LIST = 50000


@dataclass
class Case:
    name: str  # its query, and perhaps a comma and what sets it apart
    parameters: Parameters
    map: str = "plain"

    @property
    def query(self) -> str:
        return self.name.partition(",")[0]


def write_maps(folder: Path, seed: int, given: Path | None) -> dict[str, Path]:
    """A generated map, the same with cover and low walls, and the same as a torus."""
    maps = {name: folder / f"{name}.json" for name in ["plain", "cover", "torus"]}
    if given:
        harness.output(BUILD / "hexmap", "export", given, "-o", maps["plain"])
        return {"plain": maps["plain"]}
    document = json.loads(harness.generate_map(maps["plain"], SIDE, seed).read_text())
    whole = [0, SIDE - 1]
    maps["torus"].write_bytes(compact({**document, "wrap": {"columns": whole, "rows": whole}}))
    document["terrains"]["forest"]["cover"] = 1
    document["barriers"]["stream"].update(height=1, cover=1)
    maps["cover"].write_bytes(compact({**document, "max_cover": 8}))
    return maps


class Ground:
    """A place on the plain map, with the hexes and armies around it."""

    def __init__(self, server: Server, seed: int, radius: int) -> None:
        self.server, self.dice, self.radius = server, random.Random(seed), radius
        self.budget = 3 * radius
        self.home = self.find_open_country()
        self.disk = self.sample(self.hexes("area", center=self.home, radius=radius), LONGEST_LIST)
        reached = self.hexes("reach", **{"from": self.home}, budget=self.budget)
        self.far = reached[-1]
        self.route = self.hexes("path", **{"from": self.home}, to=self.far)
        self.friends = self.sample(reached, radius)
        self.enemies = self.sample(reached[1:-1] or [self.far], radius)
        self.zones = [hex for at in self.enemies for hex in self.hexes("neighbors", hex=at)]
        self.points = self.ask("centers", hexes=self.disk)["points"]
        self.x, self.y = self.ask("centers", hexes=self.home)["points"][0]

    def ask(self, query: str, **parameters: object) -> Any:
        return json.loads(self.server.ask(f"/v1/maps/plain/{query}", compact(parameters)))

    def hexes(self, query: str, **parameters: object) -> list[Hex]:
        return [hex for hex in self.ask(query, **parameters)["hexes"] if hex]

    def sample(self, hexes: list[Hex], most: int) -> list[Hex]:
        return self.dice.sample(hexes, min(len(hexes), most))

    def find_open_country(self) -> Hex:
        """Of a few places near the middle, the one with most room to move."""
        x0, y0, x1, y1 = json.loads(self.server.ask("/v1/maps/plain"))["bounds"]
        shares = [(self.dice.uniform(0.3, 0.7), self.dice.uniform(0.3, 0.7)) for _ in range(20)]
        points = [[x0 + across * (x1 - x0), y0 + down * (y1 - y0)] for across, down in shares]
        places = self.hexes("locate", points=points)
        return max(places, key=lambda at: len(self.hexes("flow", to=at, budget=200)))

    def viewport(self, x: float, y: float) -> list[float]:
        """A square about a point, as wide as the disk."""
        half = round(max(abs(point[0] - self.x) for point in self.points))
        return [x - half, y - half, x + half, y + half]


def geometry(at: Ground) -> Iterator[Case]:
    ends = {"from": at.home, "to": at.far}
    disk = {"center": at.home, "radius": at.radius}
    window = {"viewport": at.viewport(at.x, at.y)}
    if at.radius == 1:
        yield Case("range", ends)
        yield Case("range, wrapped", ends, "torus")
        yield Case("hextor", ends)
        yield Case("neighbors", {"hex": at.home})
        yield Case("angles", {"from": [at.x, at.y, 1], "to": [*at.points[0], 2]})
    yield Case("area", disk)
    yield Case("area, a cone", {**disk, "facing": 1, "arc": 180})
    yield Case("area, a spiral", {**disk, "order": "spiral"})
    yield Case("area, over the seam", {**disk, "center": [0, 0]}, "torus")
    yield Case("line", {**ends, "to": [at.home[0] + at.radius**2, at.home[1] + at.radius]})
    yield Case("transform", {"hexes": at.disk, "rotate": 1})
    yield Case("convert", {"hexes": at.disk, "into": "cube"})
    yield Case("centers", {"hexes": at.disk})
    yield Case("locate", {"points": [[round(n, 1) for n in point] for point in at.points]})
    yield Case("outline", {"hexes": at.disk})
    yield Case("road-curve", {"hexes": at.route, "steps": len(at.disk)})
    yield Case("road-curve, a mesh", {"hexes": at.route, "width": 8})
    yield Case("cells", window)
    yield Case("cells, listed", {"hexes": at.disk})
    yield Case("cells, over the seam", {"viewport": at.viewport(0, 0)}, "torus")
    yield Case("edges", window)
    yield Case("edges, over the seam", {"viewport": at.viewport(0, 0)}, "torus")
    yield Case("overview", {"columns": 2 * at.radius, "rows": 2 * at.radius})


def sight(at: Ground) -> Iterator[Case]:
    shot = {"from": at.home, "to": at.far, "eye": 99}
    view = {"from": at.home, "radius": at.radius, "eye": 3}
    team = {"from": at.friends, "radius": min(at.radius, 10)}
    each = range(len(at.friends))
    own = {"eye": [1 + i % 3 for i in each], "facing": [i % 12 / 2 for i in each], "arc": 180}
    yield Case("line-of-fire", shot)
    yield Case("line-of-fire, traced", {**shot, "trace": True})
    yield Case("line-of-fire, cover", shot, "cover")
    yield Case("line-of-fire, wrapped", shot, "torus")
    yield Case("view", view)
    yield Case("view, from on high", {**view, "eye": 99})
    yield Case("view, smoke", {**view, "opaque": at.enemies})
    yield Case("view, cover", view, "cover")
    yield Case("view, over the seam", {**view, "from": [0, 0], "eye": 99}, "torus")
    yield Case("view, a team", team)
    yield Case("view, a team's own cones", {**team, **own})


def movement(at: Ground) -> Iterator[Case]:
    armies = {"blocked": at.enemies, "no_stop": at.friends, "must_stop": at.zones}
    slopes = {"climb": 2, "max_up": 3}
    rules: dict[str, Parameters] = {
        "armies": armies,
        "own profile": {"profile": slopes},
        "danger": {"extra": [{"hexes": at.zones, "cost": 3}]},
        "turns": {"per_turn": 12},
        "facing": {"profile": {"rotate_cost": 1, "reverse_cost": 1}, "facing": 0},
        "a large unit": {"profile": {"footprint": [[1, 0], [0, 1]]}},
    }
    if terrains := sorted(set(at.ask("cells", hexes=at.route)["terrains"])):
        change = {"from": terrains[:1], "to": terrains, "cost": 2}
        rules["transitions"] = {"profile": {"transitions": [change]}}
    attack = {"to": at.enemies, "within": 4, "min_within": 2, "sight": True}
    reach: Parameters = {"from": at.home, "budget": at.budget}
    path: Parameters = {"from": at.home, "to": at.far}
    flow = {"to": at.home, "budget": at.budget}
    table = {"from": at.friends[:64], "to": at.enemies[:64]}

    for query, plain in [("reach", reach), ("path", path)]:
        yield Case(query, plain)
        yield Case(f"{query}, wrapped", plain, "torus")
        for name, rule in rules.items():
            yield Case(f"{query}, {name}", {**plain, **rule})
        yield Case(f"{query}, to attack", {**plain, **attack})
    yield Case("reach, several units", {**reach, "from": at.friends})
    yield Case("reach, a fringe", {**reach, "fringe": True})
    yield Case("path, closest", {**path, "budget": at.budget // 2, "closest": True})
    yield Case("check-path", {"hexes": at.route})
    yield Case("check-path, turns", {"hexes": at.route, **rules["turns"]})
    yield Case("flow", flow)
    yield Case("flow, to attack", {**flow, **attack})
    yield Case("cost-table", table)
    yield Case("cost-table, turns", {"from": at.friends[:8], "to": at.enemies, **rules["turns"]})
    yield Case("regions", {"hexes": at.friends})
    yield Case("regions, blocked", {"hexes": at.friends, "blocked": at.enemies})
    turn = [{"query": "reach", "from": unit} for unit in at.friends]
    yield Case("batch, defaults", {"defaults": {**armies, "budget": 10}, "queries": turn})


def all_cases(at: Ground) -> list[Case]:
    return [*geometry(at), *sight(at), *movement(at)]
