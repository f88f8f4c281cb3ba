"""Loading a Tiled map of 1024 x 1024, beside Tiled.

Each figure is the best of three runs of a whole process: its wall time, and its peak
resident memory from GNU time. hexmap loads the map and answers one `range` query. Tiled
opens the same file and exports it as TMX; its time for a 1 x 1 map is shown too, and
the last ratio leaves that start-up out. The map is one layer of 24 tiles in short runs.
The part `editors` loads the same tiles from the other editors' files, beside Tiled's CSV.
"""

import base64
import gzip
import json
import os
import random
import struct
import subprocess
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import harness
from harness import BUILD, print_table

SIDE = 1024
HEXJSON_HEXES = 64 * SIDE  # fewer, since each is a marker too
RUNS = 3
MIB = 1024 * 1024
HEADER = dict(
    orientation="hexagonal",
    tilewidth=32,
    tileheight=32,
    hexsidelength=16,
    staggeraxis="y",
    staggerindex="odd",
)


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int

    def cells(self) -> list[str]:
        return [f"{self.seconds * 1000:.0f}", f"{self.peak_bytes / MIB:.0f}"]


def measure_once(command: list[str]) -> Cost:
    start = time.perf_counter()
    result = subprocess.run(
        ["time", "--format=%M", *command],
        env={**os.environ, "QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        check=True,
    )
    return Cost(time.perf_counter() - start, int(result.stderr.split()[-1]) * 1024)


def measure(*command: object) -> Cost:
    return min(measure_once([str(word) for word in command]) for _ in range(RUNS))


def measure_load(path: Path) -> Cost:
    return measure(BUILD / "hexmap", "query", path, "range", "from=1,1", "to=1,1")


def measure_tiled(path: Path) -> Cost:
    return measure("tiled", "--export-map", "tmx", path, path.with_name("out.tmx"))


def make_gids(count: int) -> list[int]:
    chance = random.Random(1)
    gids: list[int] = []
    while len(gids) < count:
        gids += [chance.randint(1, 24)] * chance.randint(1, 6)
    return gids[:count]


def zstd(data: bytes) -> bytes:
    return subprocess.check_output(["zstd", "-c"], input=data)


def as_tmx(side: int, how: str, data: str) -> str:
    size = f'width="{side}" height="{side}"'
    header = " ".join(f'{key}="{value}"' for key, value in HEADER.items())
    tiles = "".join(f'<tile id="{id}" type="t{id}"/>' for id in range(24))
    return (
        f'<map {header} {size}><tileset firstgid="1" name="t" tilewidth="32"'
        f' tileheight="32">{tiles}</tileset><layer name="Ground" {size}>'
        f"<data {how}>{data}</data></layer></map>"
    )


def as_tmj(**data: object) -> str:
    size = dict(width=SIDE, height=SIDE)
    tiles = [{"id": id, "type": f"t{id}"} for id in range(24)]
    tileset = dict(firstgid=1, name="t", tilewidth=32, tileheight=32, tiles=tiles)
    layer = dict(type="tilelayer", name="Ground", **size, **data)
    return json.dumps(dict(**HEADER, **size, tilesets=[tileset], layers=[layer]))


def encodings() -> Iterator[tuple[str, str, str]]:
    """Each one's name, file extension and text."""
    gids = make_gids(SIDE * SIDE)
    elements = "".join(f'<tile gid="{gid}"/>\n' for gid in gids)
    yield "TMX, elements", "tmx", as_tmx(SIDE, "", elements)
    yield "TMX, CSV", "tmx", as_tmx(SIDE, 'encoding="csv"', ",".join(map(str, gids)))
    yield "JSON, array", "json", as_tmj(data=gids)
    packers: dict[str, Callable[[bytes], bytes]] = {
        "": bytes,
        "gzip": gzip.compress,
        "zlib": zlib.compress,
        "zstd": zstd,
    }
    for name, pack in packers.items():
        data = base64.b64encode(pack(struct.pack(f"<{len(gids)}I", *gids))).decode()
        how = f'encoding="base64" compression="{name}"'
        yield f"TMX, {name or 'base64'}", "tmx", as_tmx(SIDE, how, data)
        if name == "zlib":
            yield "JSON, zlib", "json", as_tmj(encoding="base64", compression=name, data=data)


def rows(folder: Path, start_up: float) -> Iterator[list[str]]:
    for name, extension, text in encodings():
        path = folder / f"level.{extension}"
        path.write_text(text)
        ours, theirs = measure_load(path), measure_tiled(path)
        ratios = [f"{(theirs.seconds - less) / ours.seconds:.1f}" for less in (0, start_up)]
        yield [name, *ours.cells(), *theirs.cells(), *ratios]


def compare(folder: Path) -> None:
    tiny = folder / "tiny.tmx"
    tiny.write_text(as_tmx(1, 'encoding="csv"', "1"))
    start_up = measure_tiled(tiny).seconds
    headings = ["Encoding", "hexmap ms", "MiB", "Tiled ms", "MiB", "Ratio", "Less start-up"]
    print_table(headings, rows(folder, start_up))
    print(f"\nTiled starts and exports a 1 x 1 map in {start_up * 1000:.0f} ms.")


def as_godot(gids: list[int]) -> str:
    cells = (struct.pack("<6H", i % SIDE, i // SIDE, 0, gid, 0, 0) for i, gid in enumerate(gids))
    data = base64.b64encode(bytes(2) + b"".join(cells)).decode()
    tiles = "".join(f"{gid}:0/0 = 0\n" for gid in set(gids))
    return (
        f'[gd_scene format=4]\n[sub_resource type="TileSetAtlasSource" id="a"]\n{tiles}'
        '[sub_resource type="TileSet" id="s"]\ntile_shape = 3\nsources/0 = SubResource("a")\n'
        '[node name="Ground" type="TileMapLayer"]\ntile_set = SubResource("s")\n'
        f'tile_map_data = PackedByteArray("{data}")\n'
    )


def as_wesnoth(gids: list[int]) -> str:
    codes = [f"G{chr(ord('a') + gid)}" for gid in gids]
    return "\n".join(", ".join(codes[i : i + SIDE]) for i in range(0, len(codes), SIDE))


def as_megamek(gids: list[int]) -> str:
    hexes = (
        f'hex {i % SIDE + 1:02}{i // SIDE + 1:02} 0 "woods:{gid}" ""\n'
        for i, gid in enumerate(gids)
    )
    return f"size {SIDE} {SIDE}\n{''.join(hexes)}end\n"


def as_hexjson(count: int) -> str:
    hexes = {f"H{i}": {"q": i % SIDE, "r": -(i // SIDE)} for i in range(count)}
    return json.dumps({"layout": "odd-r", "hexes": hexes})


def compare_editors(folder: Path) -> None:
    gids = make_gids(SIDE * SIDE)
    files = [
        ("Tiled, CSV", "tmx", len(gids), as_tmx(SIDE, 'encoding="csv"', ",".join(map(str, gids)))),
        ("Godot", "tscn", len(gids), as_godot(gids)),
        ("Wesnoth", "map", (SIDE - 2) ** 2, as_wesnoth(gids)),
        ("MegaMek", "board", len(gids), as_megamek(gids)),
        ("HexJSON", "hexjson", HEXJSON_HEXES, as_hexjson(HEXJSON_HEXES)),
    ]
    table = []
    for name, extension, hexes, text in files:
        path = folder / f"level.{extension}"
        path.write_text(text)
        cost = measure_load(path)
        sizes = [str(hexes), f"{len(text) / hexes:.1f}"]
        table.append([name, *sizes, *cost.cells(), f"{cost.seconds * 1e9 / hexes:.0f}"])
    print_table(["Format", "Hexes", "Bytes a hex", "ms", "MiB", "ns a hex"], table)


if __name__ == "__main__":
    harness.run_parts(__doc__, encodings=compare, editors=compare_editors)
