"""Mixed writes, reveals, expiries and heavy queries, with too little memory: soak.py [SECONDS]

Eight players each patch, fork, upload, hide, reveal and delete maps of their own, and keep a model
of what was acknowledged. They also patch one map together, which listeners follow. Other clients
ask for flows and cost tables, and some never read the reply. The level is a generated 128 x 128.

At the end every map must be as its model says, and every expired or deleted one must be gone. That
is checked again after a restart, and after a second load during which the daemon is killed.
"""

import argparse
import collections
import contextlib
import http.client
import json
import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import harness
from matches import TOKEN, Daemon, Writer, level, live_daemon

SIZE, PLAYERS, MAPS_EACH, LISTENERS = 128, 8, 12, 4
LONGEST_TTL = 1.0
MIB = 1 << 20
SETTINGS = ["--live-memory=6M", "--request-memory=6M", "--index-memory=2M", "--max-queue=2"]
CONNECTION_LOST = (OSError, http.client.HTTPException)

Hex = tuple[int, int]

replies: collections.Counter[tuple[str, str]] = collections.Counter()
replies_lock = threading.Lock()


class Refused(Exception):
    """The request had no effect."""


@dataclass
class Model:
    """What a map must hold. Hexes that it does not list have not been written."""

    version: int
    elevations: dict[Hex, int] = field(default_factory=dict)


class Visitor(Writer):
    def __init__(self, port: int, seed: int) -> None:
        super().__init__(port)
        self.chance = random.Random(seed)

    def attempt(self, work: str, method: str, path: str, body: object, *excuses: str) -> Any:
        """Counts the reply. Any problem but a lack of room, or one of `excuses`, is a fault."""
        data = None if body is None else json.dumps(body).encode()
        self.connection.request(method, f"/v1/maps/{path}", data, self.headers)
        response = self.connection.getresponse()
        reply = response.read()
        code = json.loads(reply)["code"] if response.status >= 400 else ""
        with replies_lock:
            replies[work, f"{response.status} {code}".strip()] += 1
        if code in ("overloaded", "timed_out", *excuses):
            raise Refused
        if code:
            raise AssertionError(f"{method} {path}: {reply!r}")
        return reply

    def any_hexes(self, count: int) -> list[Hex]:
        return [(self.chance.randrange(SIZE), self.chance.randrange(SIZE)) for _ in range(count)]


class Player(Visitor):
    """The only writer of its maps, so it knows what each must hold."""

    def __init__(self, number: int, document: dict[str, Any]) -> None:
        super().__init__(0, number)
        self.number, self.document = number, document
        self.names = [f"p{number}-{each}" for each in range(MAPS_EACH)]
        self.team = f"p{number}-team"
        self.models: dict[str, Model] = {}
        self.shared = Model(1)
        self.brief_maps = 0
        self.in_doubt: str | None = None  # the map of a write that has had no reply

    def write(self, work: str, method: str, name: str, body: object, *excuses: str) -> Any:
        self.in_doubt = name
        try:
            reply = self.attempt(work, method, name, body, *excuses)
        except Refused:
            self.in_doubt = None
            raise
        self.in_doubt = None
        return json.loads(reply or "null")

    def existing(self) -> str:
        if not (names := [name for name in self.names if name in self.models]):
            raise Refused
        return self.chance.choice(names)

    def put(self, work: str, name: str, body: object, elevations: dict[Hex, int]) -> None:
        self.models[name] = Model(self.write(work, "PUT", name, body)["version"], dict(elevations))

    def raise_hexes(self, work: str, name: str, model: Model, hexes: list[Hex]) -> None:
        wanted = {at: self.chance.randrange(10, 99) for at in hexes}
        cells = [{"hex": at, "elevation": height} for at, height in wanted.items()]
        model.version = self.write(work, "PATCH", name, {"cells": cells})["version"]
        model.elevations.update(wanted)

    def patch(self) -> None:
        name = self.existing()
        self.raise_hexes("Patch", name, self.models[name], self.any_hexes(3))

    def patch_at_length(self) -> None:
        name = self.existing()
        self.raise_hexes("Long patch", name, self.models[name], self.any_hexes(700))

    def patch_together(self) -> None:
        column = self.chance.randrange(SIZE)
        self.raise_hexes("Patch", "shared", self.shared, [(column, self.number)])

    def fork_level(self) -> None:
        self.put("Fork", self.chance.choice(self.names), {"fork": f"level{SIZE}"}, {})

    def fork_match(self) -> None:
        source = self.existing()
        body = {"fork": source, "keep_key": self.chance.random() < 0.5}
        self.put("Fork", self.chance.choice(self.names), body, self.models[source].elevations)

    def upload(self) -> None:
        (at,) = self.any_hexes(1)
        body = {**self.document, "cells": [{"hex": at, "elevation": 9}]}
        self.put("Upload", self.chance.choice(self.names), body, {at: 9})

    def delete(self) -> None:
        name = self.existing()
        self.write("Delete", "DELETE", name, None)
        del self.models[name]

    def hide(self) -> None:
        self.put("Hide", self.team, {"fork": self.existing(), "hide": "fog"}, {})

    def reveal(self) -> None:
        if self.team not in self.models:
            self.hide()
        source, team = self.existing(), self.models[self.team]
        known = self.models[source].elevations
        units = self.any_hexes(5) + list(known)[-5:]
        body = {"reveal": {"map": source, "view": {"from": units, "radius": 4}}}
        reply = self.write("Reveal", "PATCH", self.team, body)
        team.version = reply["version"]
        for column, row in reply["hexes"]:
            team.elevations.pop((column, row), None)
            if (column, row) in known:
                team.elevations[column, row] = known[column, row]

    def leave_to_expire(self) -> None:
        """The patch races with the expiry."""
        self.brief_maps += 1
        name = f"brief-{self.number}-{self.brief_maps % 50}"
        ttl = self.chance.choice([0.001, 0.01, LONGEST_TTL])
        self.write("Fork with a ttl", "PUT", name, {"fork": self.existing(), "ttl": ttl})
        self.write("Patch with a ttl", "PATCH", name, {}, "unknown_map")

    def read_back(self) -> None:
        name = self.existing()
        self.check(name, self.models[name], sample=20)

    def act(self) -> None:
        weights = {self.patch: 30, self.patch_together: 10, self.reveal: 15, self.read_back: 15}
        weights |= {self.leave_to_expire: 6, self.fork_level: 3, self.fork_match: 3}
        weights |= {self.patch_at_length: 2, self.upload: 1, self.delete: 1, self.hide: 1}
        self.chance.choices(list(weights), list(weights.values()))[0]()

    def check(self, name: str, model: Model, sample: int = 0) -> int:
        """Compares the last hexes that were written, or all of them. Gives how many."""
        hexes = list(model.elevations)[-sample:]
        found = json.loads(self.attempt("Read", "POST", f"{name}/cells", {"hexes": hexes}))
        elevations = dict(zip(map(tuple, found["hexes"]), found["elevations"]))
        assert elevations == {at: model.elevations[at] for at in hexes}, f"{name} lost a write"
        return len(hexes)

    def check_all(self, versions: dict[str, int]) -> int:
        """A write that had no reply may have been made or not, so its map is left out."""
        own = {*self.names, self.team} - {self.in_doubt}
        models = {name: model for name, model in self.models.items() if name in own}
        assert {name: versions[name] for name in own & versions.keys()} == {
            name: model.version for name, model in models.items()
        }, "a map is missing, has come back, or is at another version"
        if self.in_doubt != "shared":
            models["shared"] = self.shared
        return sum(self.check(name, model) for name, model in models.items())


class Planner(Visitor):
    """Asks heavy questions of maps that may be replaced or deleted meanwhile."""

    def act(self) -> None:
        name = f"p{self.chance.randrange(PLAYERS)}-{self.chance.randrange(MAPS_EACH)}"
        units = self.any_hexes(48)
        questions = {
            "flow": {"to": units},
            "cost-table": {"from": units[:24], "to": units[24:]},
            "regions": {},
            "path": {"from": units[0], "to": units[1]},
        }
        query, body = self.chance.choice(list(questions.items()))
        self.attempt(f"`{query}`", "POST", f"{name}/{query}", body, "unknown_map")


def stall(daemon: Daemon) -> None:
    """Holds large replies for two seconds without reading them."""
    request = (
        f"GET /v1/maps/shared/cells HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}"
    )
    with contextlib.ExitStack() as stack:
        for _ in range(6):
            stack.enter_context(daemon.server.connect()).sendall(f"{request}\r\n\r\n".encode() * 8)
        time.sleep(2)
    time.sleep(4)


def follow(daemon: Daemon) -> None:
    """Hears some of the shared map's events, which must come in order with none left out."""
    listener = Writer(daemon.server.port)
    with contextlib.closing(listener.connection):
        listener.connection.request("GET", "/v1/maps/shared/events", None, listener.headers)
        stream = listener.connection.getresponse()
        versions: list[int] = []
        while len(versions) < 200 and stream.status == 200:
            line = stream.readline()
            if not line or line.startswith(b":"):
                break
            if line.startswith(b"id: "):
                versions.append(int(line[4:]))
    assert all(b == a + 1 for a, b in zip(versions, versions[1:])), "a listener missed an event"
    with replies_lock:
        replies["Event heard", str(stream.status)] += len(versions[1:])


@contextlib.contextmanager
def under_load(daemon: Daemon, players: list[Player]) -> Iterator[threading.Event]:
    """Gives an event to set before killing the daemon, which excuses lost connections."""
    is_done = threading.Event()

    def repeat(act: Callable[[], None]) -> None:
        while not is_done.is_set():
            try:
                act()
            except Refused:
                time.sleep(0.005)
            except CONNECTION_LOST:
                if not is_done.is_set():
                    raise

    actors: list[Player | Planner] = [*players, *(Planner(0, seed) for seed in range(4))]
    connect(daemon, *actors)
    acts = [each.act for each in actors] + [lambda: stall(daemon)]
    acts += [lambda: follow(daemon)] * LISTENERS
    with ThreadPoolExecutor(len(acts)) as threads:
        running = [threads.submit(repeat, act) for act in acts]
        try:
            yield is_done
        finally:
            is_done.set()
    for each in running:
        each.result()


def connect(daemon: Daemon, *visitors: Visitor) -> None:
    for each in visitors:
        each.connection.close()
        each.connection.port = daemon.server.port


def watch_memory(daemon: Daemon, seconds: float) -> None:
    harness.print_headings(
        "Seconds", "Writes", "Resident, MiB", "Peak, MiB", "Loaded maps, MiB", "State, MiB"
    )
    server, started = daemon.server, time.monotonic()
    for row in range(1, 9):
        time.sleep(max(0, started + row * seconds / 8 - time.monotonic()))
        disk = sum(path.stat().st_size for path in (daemon.folder / "state").iterdir())
        sizes = [server.memory(), server.memory("VmHWM"), server.metric("hexmapd_loaded_map_bytes")]
        harness.print_row(
            f"{time.monotonic() - started:.0f}",
            f"{server.metric('hexmapd_store_writes_total'):,.0f}",
            *(f"{size / MIB:.1f}" for size in [*sizes, disk]),
        )


def check(daemon: Daemon, players: list[Player], when: str) -> list[object]:
    time.sleep(2 * LONGEST_TTL)
    connect(daemon, *players)
    versions = {
        each["name"]: each["version"] for each in json.loads(daemon.server.ask("/v1/maps"))["maps"]
    }
    assert not [name for name in versions if name.startswith("brief")], "a map has not expired"
    assert daemon.server.metric("hexmapd_stored_maps") == len(versions) - 1, "a map was not deleted"
    return [when, len(versions) - 1, f"{sum(each.check_all(versions) for each in players):,}"]


def soak(folder: Path, seconds: float) -> None:
    source = level(folder, SIZE)
    document = json.loads(source.read_text())
    players = [Player(number, document) for number in range(PLAYERS)]
    arguments = [source, *SETTINGS, "--threads=2", "--heartbeat=1"]
    with live_daemon(folder, *arguments) as daemon:
        daemon.fork(source, ["shared"])
        with under_load(daemon, players):
            watch_memory(daemon, seconds)
        counts = [[*key, f"{count:,}"] for key, count in sorted(replies.items())]
        checks = [check(daemon, players, "After the load")]
    assert daemon.server.process.returncode == 0, "the daemon did not stop cleanly"
    with live_daemon(folder, *arguments) as daemon:
        checks.append(check(daemon, players, "After a restart"))
        with under_load(daemon, players) as is_done:
            time.sleep(seconds / 40)
            is_done.set()
            daemon.server.process.kill()
    with live_daemon(folder, *arguments) as daemon:
        checks.append(check(daemon, players, "After a kill under load"))
    harness.print_table(["Work", "Reply", "Count"], counts)
    harness.print_table(["Every acknowledged write is there", "Maps", "Hexes compared"], checks)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("seconds", nargs="?", type=float, default=240)
    seconds = parser.parse_args().seconds
    with harness.scratch_folder() as folder:
        soak(folder, seconds)


if __name__ == "__main__":
    main()
