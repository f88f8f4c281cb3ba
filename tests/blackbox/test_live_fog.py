"""Fog of war: `hide` and `reveal`."""

import copy
import itertools
import json
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from live_support import AUTH, LiveCase, raised
from support import wait_until

SIZE = 8
HEXES = [[q, r] for r in range(SIZE) for q in range(SIZE)]
STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
WRAPS = [None, {"columns": [0, SIZE - 1]}, {"columns": [0, SIZE - 1], "rows": [0, SIZE - 1]}]
DEFINITIONS = {
    "terrains": {
        "grass": {"cost": 2, "symbol": "."},
        "wood": {"cost": 3, "height": 2, "cover": 1, "symbol": "^"},
        "lake": {"cost": None, "symbol": "~"},
    },
    "barriers": {"wall": {"cost": None, "opaque": True}, "hedge": {"cost": 1, "height": 1}},
    "profiles": {"train": {"road_costs": {"rail": 1, "road": None}, "climb": 1}},
}


class World:
    """Makes random maps and edits, in axial coords."""

    def __init__(self, seed, wrap):
        self.chance, self.wrap = random.Random(seed), wrap or {}
        self.names = (f"secret-{number}" for number in itertools.count(1000 * seed))

    def neighbors(self, at):
        around = [[at[0] + q, at[1] + r] for q, r in STEPS]
        for each, (axis, key) in itertools.product(around, enumerate(["columns", "rows"])):
            if key in self.wrap:
                each[axis] %= SIZE
        return [each for each in around if each in HEXES]

    def road(self, hexes):
        pick = self.chance.choice
        route = [pick(hexes)]
        for _ in range(self.chance.randrange(5)):
            near = [each for each in self.neighbors(route[-1]) if each in hexes]
            route.append(pick(near if near and self.chance.random() < 0.8 else hexes))
        flags = {flag: self.chance.random() < 0.3 for flag in ("one_way", "bridge")}
        return {"hexes": route, "cost": pick([1, 2]), "kind": pick(["road", "rail"]), **flags}

    def contents(self, hexes, terrains=("grass", "grass", "wood", "lake")):
        """A patch that touches only those hexes."""
        pick = self.chance.choice
        normals = [None, None, [0, 0.6, 0.8], [0, 0, 1]]
        pairs = [[a, b] for a in hexes for b in self.neighbors(a) if b in hexes]
        return {
            "cells": [
                {
                    "hex": at,
                    "terrain": pick(terrains),
                    "elevation": pick([0, 0, 1, 3]),
                    "normal": pick(normals),
                }
                for at in hexes
            ],
            "edges": [
                {"between": pair, "barrier": pick(["wall", "hedge", None])}
                for pair in self.chance.sample(pairs, len(pairs) // 6)
            ],
            "roads": {next(self.names): self.road(hexes) for _ in range(len(hexes) // 5)},
            "markers": {next(self.names): {"hex": pick(hexes)}},
        }

    def document(self):
        wrap = {"wrap": self.wrap} if self.wrap else {}
        return {"format": "hexmap/1", **copy.deepcopy(DEFINITIONS), **wrap, **self.contents(HEXES)}


def steps_of(export):
    found = set()
    for road in export.get("roads", {}).values():
        hexes = [tuple(at) for at in road["hexes"]]
        pairs = [pair for pair in zip(hexes, hexes[1:]) if pair[0] != pair[1]]
        for pair in pairs or [(hexes[0], hexes[0])]:
            one_way = bool(pairs) and road.get("one_way", False)
            ends = pair if one_way else tuple(sorted(pair))
            found.add((ends, one_way, road["cost"], road.get("kind", "road"), "bridge" in road))
    return found


def removal_of(export, gone):
    """A patch that removes those hexes, with all that stands on them."""

    def touches(hexes):
        return any(at in gone for at in hexes)

    roads, markers = export.get("roads", {}), export.get("markers", {})
    return {
        "cells": [{"hex": at, "terrain": None} for at in gone],
        "edges": [{**e, "barrier": None} for e in export.get("edges", []) if touches(e["between"])],
        "roads": {name: None for name, road in roads.items() if touches(road["hexes"])},
        "markers": {name: None for name, marker in markers.items() if marker["hex"] in gone},
    }


class FogCase(LiveCase):
    def start_two(self):
        """Two daemons on one store, where the store allows that."""
        return [self.start()] * 2

    def start_match(self):
        self.daemon = self.start()
        self.daemon.fork("match")
        self.daemon.fork("team", "match", hide="fog")

    def reveal(self, *hexes, into="team", source="match", **rest):
        return self.daemon.succeed(
            "PATCH", into, {"reveal": {"map": source, "hexes": hexes}, **rest}
        )

    def export(self, name="team"):
        return self.daemon.read(f"{name}/export").json

    def change(self, *hexes, **rest):
        """The patch that listeners get from a reveal."""
        version = self.reveal(*hexes, **rest)["version"]
        return self.listen(self.daemon, "team", f"since={version - 1}").next().data


class Properties(FogCase):
    def answers(self, name, hexes):
        queries = [{"query": "cells"}]
        for at in hexes[::3]:
            queries.append({"query": "view", "from": at, "radius": 5, "max_cover": 1})
            queries.append({"query": "reach", "from": at, "budget": 12})
            queries.append({"query": "flow", "to": at, "profile": "train"})
            queries.append({"query": "path", "from": at, "to": hexes[-1]})
            queries.append({"query": "line-of-fire", "from": at, "to": hexes[0]})
        results = self.daemon.succeed("POST", f"{name}/batch", {"queries": queries})["results"]
        self.assertEqual([each for each in results if "error" in each], [])
        return results

    def test_nothing_leaks(self):
        self.daemon = daemon = self.start()
        for seed, wrap in enumerate(WRAPS * 3):
            world = World(seed, wrap)
            shown = [at for at in HEXES if at[0] < 3]
            unseen = [at for at in HEXES if at not in shown]
            first = world.document()
            # The other match has its definitions in another order, and its roads renamed, turned
            # round and carried on into the fog.
            second = {key: copy.deepcopy(value) for key, value in first.items()}
            for kind in "terrains", "barriers", "roads":
                second[kind] = dict(reversed(second[kind].items()))
            second["roads"] = {next(world.names): road for road in second["roads"].values()}
            for road in second["roads"].values():
                if not road["one_way"]:
                    road["hexes"].reverse()
                if road["hexes"][-1] in unseen:
                    road["hexes"].append(world.chance.choice(unseen))
            for name, document in ("a", first), ("b", second):
                daemon.succeed("PUT", name, document)
                daemon.patch(name, world.contents(unseen))
                daemon.fork(f"{name}{seed}", name, hide="fog")
            listeners = [self.listen(daemon, f"{name}{seed}", "since=1") for name in "ab"]

            for _ in range(5):
                hexes, in_sight = world.chance.sample(shown, 9), world.contents(shown)
                seen = []
                for name in "ab":
                    new = next(world.names)
                    in_fog = world.contents(unseen, ["grass", new])
                    tunnel = {"hexes": [shown[1], world.chance.choice([[4, 4], [5, 3]])]}
                    in_fog["roads"][new] = tunnel
                    daemon.patch(name, {"terrains": {new: {}}, **in_fog})
                    daemon.patch(name, in_sight)
                    team = f"{name}{seed}"
                    reply = self.reveal(*hexes, into=team, source=name)
                    described = {**daemon.read(team).json, "name": None}
                    export = daemon.read(f"{team}/export").body
                    self.assertNotIn(b"secret", export)
                    seen.append([reply, export, json.dumps(described), self.answers(team, HEXES)])
                self.assertEqual(*seen)
                self.assertEqual(*(each.block() for each in listeners))

    def test_nothing_is_missed(self):
        self.daemon = daemon = self.start()
        for seed, wrap in enumerate(WRAPS * 3):
            world, team = World(seed, wrap), f"team{seed}"
            pick = world.chance.sample
            daemon.succeed("PUT", "match", world.document())
            daemon.patch("match", removal_of(self.export("match"), pick(HEXES, 6)))
            daemon.fork(team, "match", hide="fog")
            daemon.fork("follower", team)
            listener = self.listen(daemon, team, "since=1")
            for turn in range(6):
                terrains = {"wood": {"cost": turn + 1, "height": turn % 3}, f"mud{turn}": {}}
                edits = world.contents(pick(HEXES, 25), ["grass", "wood", "lake", f"mud{turn}"])
                edits["roads"].update(dict.fromkeys(list(self.export("match")["roads"])[:2]))
                barriers = {"hedge": {"cost": turn, "cover": turn + 1}}
                daemon.patch("match", {"terrains": terrains, "barriers": barriers, **edits})
                daemon.patch("match", removal_of(self.export("match"), pick(HEXES, 3)))
                self.reveal(*pick(HEXES, 20), into=team)
                known = daemon.read(f"{team}/cells").json["hexes"]
                daemon.patch(
                    team, {key: world.contents(known)[key] for key in ("roads", "markers")}
                )
            order = pick(HEXES, len(HEXES))
            for start in range(0, len(order), 16):
                version = self.reveal(*order[start : start + 16], into=team)["version"]
            self.assertEqual(self.reveal(*HEXES, into=team)["version"], version)

            hexes = daemon.read("match/cells").json["hexes"]
            self.assertEqual(self.answers(team, hexes), self.answers("match", hexes))
            ours, theirs = self.export(team), self.export("match")
            self.assertEqual(steps_of(ours), steps_of(theirs))
            self.assertEqual((ours["edges"], ours["cells"]), (theirs["edges"], theirs["cells"]))
            for _ in range(1, version):
                daemon.patch("follower", listener.next().data)
            self.assertEqual(self.export("follower"), ours)

    def test_a_wrapped_hexagon_is_revealed_across_its_seam(self):
        self.daemon = daemon = self.start()
        shape = {"shape": {"type": "hexagon", "radius": 2}, "fill": "grass", "wrap": {"radius": 2}}
        edges = [{"between": [[2, 0], [3, 0]], "barrier": "wall"}]
        roads = {"ferry": {"hexes": [[2, 0], [2, 1]], "one_way": True}}
        document = {"format": "hexmap/1", **DEFINITIONS, **shape, "edges": edges, "roads": roads}
        daemon.succeed("PUT", "match", document)
        daemon.fork("team", "match", hide="fog")
        self.assertEqual(daemon.read("team").json["hex_count"], 19)
        self.assertEqual(self.reveal([2, 0], [7, -2])["hexes"], [[2, 0]])
        self.assertEqual(self.export()["edges"], self.export("match")["edges"])
        self.assertEqual(steps_of(self.export()), steps_of(self.export("match")))


class Rules(FogCase):
    def test_a_blank_has_only_the_outline_and_the_definitions(self):
        self.daemon = daemon = self.start()
        daemon.succeed("PUT", "match", {**World(1, None).document(), "eye": 2, "max_cover": 3})
        daemon.fork("team", "match", hide="fog")
        expected = self.export("match")
        for part in "edges", "roads", "markers", "cells":
            del expected[part]
        expected["terrains"]["fog"] = {"cost": 1}
        expected["grid"] = {"corner": [0, 0], "terrain": [["fog"] * SIZE] * SIZE}
        self.assertEqual(self.export(), {**expected, "hidden": "fog"})
        self.assertEqual(daemon.read("team").json["hidden"], "fog")

        daemon.succeed("PUT", "uploaded", self.export())
        daemon.fork("forked", "team")
        daemon.fork("match", "match", hide="fog")
        for name in "uploaded", "forked", "match":
            self.assertEqual(self.export(name), self.export())

    def test_blanks_follow_their_source_and_their_terrain(self):
        self.start_match()
        self.daemon.fork("other", "match", hide="mist")
        self.assertEqual(self.export("other")["hidden"], "mist")
        self.daemon.patch("match", {"terrains": {"fog": {"cost": 5}}})
        self.daemon.fork("other", "match", hide="fog")
        self.assertEqual(self.export("other")["terrains"]["fog"], {"cost": 5})
        self.daemon.patch("match", {"cells": [{"hex": [1, 1], "terrain": "fog"}]})
        refused = self.daemon.write("PUT", "other", {"fork": "match", "hide": "fog"})
        self.assertProblem(refused, 400, "bad_value", "hide")

        refused = self.daemon.write("PATCH", "team", {"reveal": {"map": "match", "hexes": [1, 1]}})
        self.assertProblem(refused, 400, "bad_value", "reveal")
        self.assertEqual(list(self.change([0, 0])), ["cells"])

    def test_a_view_and_hexes_are_revealed_together_in_the_patchs_coords(self):
        self.start_match()
        view = {"from": [[1, -2]], "radius": 1}
        for coords in {}, {"coords": "axial"}:
            seen = self.daemon.succeed("POST", "match/view", {**view, **coords})["hexes"]
            for more in {}, {"hexes": [[1, -2], [0, 2], [0, 2]]}:
                self.daemon.fork("team", "match", hide="fog")
                patch = {"reveal": {"map": "match", "view": view, **more}, **coords}
                reply = self.daemon.succeed("PATCH", "team", patch)
                self.assertCountEqual(reply["hexes"], seen + [[0, 2]] * len(more))
                cells = self.daemon.read("team/cells", **coords).json
                known = [at for at, t in zip(cells["hexes"], cells["terrains"]) if t != "fog"]
                self.assertCountEqual(known, reply["hexes"])

    def test_other_parts_apply_after_it(self):
        self.start_match()
        self.daemon.patch("match", raised(2, [0, 0], [1, 0]))
        marker = {"scout": {"hex": [1, 0]}}
        self.assertEqual(
            self.change([0, 0], [1, 0], markers=marker, **raised(7))["markers"], marker
        )
        self.assertEqual([self.daemon.elevation("team", (q, 0)) for q in (0, 1)], [7, 2])
        bad = {"reveal": {"map": "match", "hexes": [[2, 0], [3, 0]]}, **raised(1, [0, 0], [99, 0])}
        self.assertEqual(self.daemon.write("PATCH", "team", bad).json["field"], "cells[1].hex")
        self.assertEqual(self.daemon.read("team").json["version"], 2)

    def test_other_parts_may_remove_what_it_brings(self):
        self.start_match()
        cleared, kept = [[0, 0], [1, 0]], [[1, 0], [2, 0]]
        edges = [{"between": pair, "barrier": "moat"} for pair in (cleared, kept)]
        self.daemon.patch("match", {"barriers": {"moat": {"cost": 3}}, "edges": edges})
        self.daemon.fork("in-turn", "team")
        self.daemon.fork("listener", "team")
        removal = {
            "cells": [{"hex": [0, 0], "terrain": None}],
            "edges": [{"between": cleared, "barrier": None}],
        }
        self.reveal([0, 0], [1, 0], into="in-turn")
        self.daemon.patch("in-turn", removal)
        self.daemon.patch("listener", self.change([0, 0], [1, 0], **removal))
        self.assertEqual(self.export()["edges"], edges[1:])
        self.assertEqual(self.export(), self.export("in-turn"))
        self.assertEqual(self.export(), self.export("listener"))

        # The source still has that hex, so this reveal would add it.
        again = {"reveal": {"map": "match", "hexes": [[0, 0]]}, **removal}
        self.assertProblem(self.daemon.write("PATCH", "team", again), 400, "bad_value", "reveal")

    def test_a_road_is_copied_by_steps_and_a_tunnel_once_both_ends_are_known(self):
        self.start_match()
        road = {"hexes": [[2, 0], [1, 0], [0, 0], [0, 3]], "kind": "rail", "color": "red"}
        self.daemon.patch("match", {"roads": {"to the treasure": road}})
        step = {"hexes": [[0, 0], [1, 0]], "cost": 1, "kind": "rail"}
        self.assertEqual(self.change([0, 0])["roads"], {"rail [0, 0] to [1, 0] cost 1": step})
        self.assertEqual(list(self.change([0, 3])["roads"]), ["rail [0, 0] to [0, 3] cost 1"])
        self.daemon.patch("match", {"roads": {"to the treasure": None}})
        self.assertEqual(self.change([0, 3]), {"roads": {"rail [0, 0] to [0, 3] cost 1": None}})

    def test_a_terrain_goes_without_a_symbol_that_is_taken(self):
        self.start_match()
        self.daemon.patch("team", {"terrains": {"fog": {"symbol": "?"}}})

        def paint(**symbols):
            cells = [{"hex": [q, 0], "terrain": name} for q, name in enumerate(symbols)]
            terrains = {name: {"symbol": symbol} for name, symbol in symbols.items()}
            self.daemon.patch("match", {"terrains": terrains, "cells": cells})
            changed = self.change([0, 0], [1, 0])["terrains"]
            version = self.daemon.read("team").json["version"]
            self.assertEqual(self.reveal([0, 0], [1, 0])["version"], version)
            return {name: terrain.get("symbol") for name, terrain in changed.items()}

        self.assertEqual(paint(ruin="?", pit="p"), {"ruin": None, "pit": "p"})
        self.assertEqual(paint(ruin="p", pit="r"), {"ruin": "p", "pit": "r"})

    def test_an_ally_shares_only_what_it_knows(self):
        self.start_match()
        self.daemon.fork("ally", "match", hide="fog")
        self.reveal([0, 0], into="ally")
        self.reveal([1, 0])
        self.assertEqual(self.reveal([0, 0], [1, 0], source="ally")["hexes"], [[0, 0]])
        self.assertNotIn("fog", self.daemon.read("team/cells", hexes=[1, 0]).json["terrains"])

    def test_bad_requests_name_their_field(self):
        self.start_match()
        daemon = self.daemon
        daemon.succeed("PUT", "round", World(0, WRAPS[1]).document())
        daemon.succeed("PUT", "axial", World(0, None).document())
        view = {"from": [0, 0], "radius": 1}
        for reveal, status, field in [
            (3, 400, "reveal"),
            ({}, 400, "reveal.map"),
            ({"map": "nowhere"}, 404, "reveal.map"),
            ({"map": "round"}, 400, "reveal.map"),
            ({"map": "axial"}, 400, "coords"),
            ({"map": "match", "hex": []}, 400, "reveal.hex"),
            ({"map": "match", "hexes": [[0, 0], 1]}, 400, "reveal.hexes[1]"),
            ({"map": "match", "min_version": -1}, 400, "reveal.min_version"),
            ({"map": "match", "view": []}, 400, "reveal.view"),
            ({"map": "match", "view": {**view, "radius": 9999}}, None, "reveal.view.radius"),
            ({"map": "match", "view": {**view, "from": [99, 0]}}, None, "reveal.view.from"),
        ]:
            reply = daemon.write("PATCH", "team", {"reveal": reveal})
            self.assertEqual((reply.status, reply.json["field"]), (status or reply.status, field))
            self.assertNotIn("ETag", reply.headers)
        for method, name, body, field in [
            ("PATCH", "match", {"reveal": {"map": "level"}}, "reveal"),
            ("PATCH", "team", {"reveal": {"map": "match"}, "cell": []}, "cell"),
            ("PATCH", "team", {"terrains": {"fog": None}}, "terrains.fog"),
            ("PUT", "new", {"fork": "match", "hide": True}, "hide"),
            ("PUT", "new", {**self.export("match"), "hidden": "fog"}, "hidden"),
        ]:
            self.assertEqual(daemon.write(method, name, body).json["field"], field)
        self.assertEqual(self.reveal([0, 0], source="axial", coords="axial")["version"], 2)
        self.assertEqual(daemon.patch("team", {"reveal": None, "markers": {}}), 3)
        escaped = rb'{"\u0072eveal": {"map": "level", "hexes": [1, 1]}}'
        self.assertEqual(daemon.succeed("PATCH", "team", escaped)["hexes"], [[1, 1]])

    def test_a_large_reveal_takes_a_worker_and_a_job_within_the_limits(self):
        self.daemon = daemon = self.start("--max-reply", 25_000)
        shape = {"shape": {"type": "hexagon", "radius": 100}, "fill": "grass"}
        daemon.succeed("PUT", "match", {"format": "hexmap/1", **DEFINITIONS, **shape})
        daemon.fork("team", "match", hide="fog")
        reveal = {"map": "match", "view": {"from": [0, 0], "radius": 85}}
        for _ in range(2):
            reply = daemon.succeed("PATCH", "team", {"reveal": reveal})
            self.assertEqual((reply["version"], len(reply["hexes"])), (2, 3 * 85 * 86 + 1))
        reveal["hexes"] = [[q, 200] for q in range(4000)]
        self.assertEqual(
            daemon.write("PATCH", "team", {"reveal": reveal}).json["code"], "over_limit"
        )

    def test_a_reveal_that_is_refused_for_memory_is_not_made(self):
        daemon = self.start("--request-memory", "1M")
        shape = {"shape": {"type": "hexagon", "radius": 200}, "fill": "grass"}
        daemon.succeed("PUT", "match", {"format": "hexmap/1", **DEFINITIONS, **shape})
        known = {"terrains": {**DEFINITIONS["terrains"], "fog": {}}, "hidden": "fog"}
        daemon.succeed("PUT", "team", {"format": "hexmap/1", **DEFINITIONS, **shape, **known})
        version, codes = 1, []
        for radius in 40, 100, *range(180, 201, 2):
            reveal = {"map": "match", "view": {"from": [0, 0], "radius": radius}}
            codes.append(daemon.write("PATCH", "team", {"reveal": reveal, **raised(radius)}).code)
            version += codes[-1] is None
            self.assertEqual(daemon.read("team").json["version"], version, radius)
        self.assertEqual((codes[0], codes[-1]), (None, "overloaded"))


class Fog(FogCase):
    """What depends on the store."""

    def test_nothing_new_keeps_the_version_but_restarts_the_ttl(self):
        self.start_match()
        daemon = self.daemon
        daemon.fork("team", "team", ttl=3600)
        patch = {"reveal": {"map": "match", "hexes": [[0, 0]]}, "markers": {}}
        first = daemon.write("PATCH", "team", patch)
        listener = self.listen(daemon, "team")

        def expires():
            return daemon.get("/v1/maps", {"prefix": "team"}, AUTH).json["maps"][0]["expires"]

        before = expires()
        daemon.patch("match", raised(4, [3, 3]))
        time.sleep(0.01)
        again = daemon.write("PATCH", "team", patch, {"If-Match": first.headers["ETag"]})
        self.assertEqual((again.body, again.headers["ETag"]), (first.body, first.headers["ETag"]))
        self.assertGreater(expires(), before)
        stale = daemon.write("PATCH", "team", patch, {"If-Match": '"1-00000000000000000000"'})
        self.assertProblem(stale, 412, "stale_version", "If-Match")
        daemon.patch("team", raised(1))
        self.assertEqual(listener.next(), ("patch", first.json["version"] + 1, raised(1)))

    def test_a_restarted_ttl_reaches_other_replicas_and_the_disk(self):
        daemons = self.start_two()
        self.daemon = daemons[0]
        self.daemon.fork("match")
        self.daemon.fork("team", "match", hide="fog", ttl=3600)
        version = self.reveal([0, 0])["version"]
        for daemon in daemons:
            daemon.read("team", min_version=version)

        def listed(daemon):
            return daemon.get("/v1/maps", {"prefix": "team"}, AUTH).json["maps"][0]

        for writer, reader in daemons, daemons[::-1]:
            before = listed(writer)
            time.sleep(0.01)
            self.daemon = writer
            self.assertEqual(self.reveal([0, 0])["version"], version)
            renewed = listed(writer)
            self.assertGreater(renewed["expires"], before["expires"])
            wait_until(lambda: listed(reader) == renewed, "the new time of expiry")
        for daemon in set(daemons):
            daemon.stop(signal.SIGKILL)
        self.daemon = self.start()
        self.assertEqual(listed(self.daemon), renewed)
        self.assertEqual(self.reveal([1, 0])["version"], version + 1)
        self.daemon.succeed("DELETE", "team")

    def test_a_map_outlives_its_source_and_the_daemon(self):
        self.daemon = self.start()
        self.daemon.succeed("PUT", "match", World(2, WRAPS[2]).document())
        self.daemon.fork("team", "match", hide="fog")
        for hexes in HEXES[:9], HEXES[30:40]:
            self.reveal(*hexes)
            self.daemon.stop(signal.SIGKILL)
            self.daemon = self.start()
        self.reveal(*HEXES[50:])
        export = self.export()
        self.daemon.succeed("DELETE", "match")
        self.daemon.stop(signal.SIGKILL)
        self.daemon = self.start()
        self.assertEqual(self.export(), export)

    def test_racing_reveals_lose_nothing_and_repeat_nothing(self):
        daemons = self.start_two()
        self.daemon = daemons[0]
        self.daemon.succeed("PUT", "match", World(3, None).document())
        for name in "team", "at-once":
            self.daemon.fork(name, "match", hide="fog")
        self.reveal(*HEXES, into="at-once")

        def explore(number):
            reveal = {"map": "match", "hexes": [HEXES[number // 2]], "min_version": 1}
            return daemons[number % 2].patch("team", {"reveal": reveal})

        with ThreadPoolExecutor(8) as threads:
            self.assertEqual(max(threads.map(explore, range(2 * len(HEXES)))), 1 + len(HEXES))
        for daemon in daemons:
            export = daemon.read("team/export", min_version=1 + len(HEXES)).json
            self.assertEqual(export, self.export("at-once"))

    def test_min_version_waits_for_the_source(self):
        writer, other = self.start_two()
        writer.fork("match")
        writer.fork("team", "match", hide="fog")
        reveal = {"map": "match", "hexes": [[0, 0]], "min_version": 2}
        with ThreadPoolExecutor(2) as threads:
            late = threads.submit(
                other.write, "PATCH", "team", {"reveal": {**reveal, "min_version": 9}}
            )
            writer.patch("match", raised(5))
            self.assertEqual(other.patch("team", {"reveal": reveal}), 2)
            self.assertProblem(late.result(), 503, "behind")
        self.assertEqual(other.elevation("team"), 5)
