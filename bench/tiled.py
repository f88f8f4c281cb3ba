#!/usr/bin/env python3
"""Loading maps: a 1024 x 1024 Tiled map beside Tiled, and documents as they grow.

Usage: bench/tiled.py BUILD_FOLDER [tiled|documents]

Each figure is the best of three runs of a whole process: its wall time, and its peak
resident memory from GNU time. hexmap loads the map and answers one `range` query. Tiled
opens the same file and exports it as TMX; its time for a 1 x 1 map is shown too, and
the last ratio leaves that start-up out. The map is one layer of 24 tiles in short runs.

Documents are what `hexmap generate` writes: whole, and with only terrain and elevation.
"Held" is how much more memory hexmapd has resident, once it is listening, than it has
with a map of one hex.
"""

import base64
import gzip
import json
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

SIDE = 1024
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


def measure_load(build: Path, path: Path) -> Cost:
    return measure(build / "hexmap", "query", path, "range", "from=0,0", "to=0,0")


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


def compare_with_tiled(build: Path, folder: Path) -> None:
    tiny = folder / "tiny.tmx"
    tiny.write_text(as_tmx(1, 'encoding="csv"', "1"))
    start_up = measure_tiled(tiny).seconds
    print(f"Tiled starts and exports a 1 x 1 map in {start_up * 1000:.0f} ms.\n")
    print("| Encoding | hexmap ms | MiB | Tiled ms | MiB | Ratio | Less start-up |")
    print("|---|---|---|---|---|---|---|")
    for name, extension, text in encodings():
        path = folder / f"level.{extension}"
        path.write_text(text)
        ours, theirs = measure_load(build, path), measure_tiled(path)
        print(
            f"| {name} | {ours.seconds * 1000:.0f} | {ours.peak_bytes / MIB:.0f} "
            f"| {theirs.seconds * 1000:.0f} | {theirs.peak_bytes / MIB:.0f} "
            f"| {theirs.seconds / ours.seconds:.1f} "
            f"| {(theirs.seconds - start_up) / ours.seconds:.1f} |",
            flush=True,
        )


def resident_bytes(build: Path, path: Path) -> int:
    socket = path.with_suffix(".socket")
    command = [str(build / "hexmapd"), "--listen", f"unix:{socket}", str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as daemon:
        try:
            assert daemon.stdout
            next(line for line in daemon.stdout if b"curl" in line)
            pages = int(Path(f"/proc/{daemon.pid}/statm").read_text().split()[1])
        finally:
            daemon.terminate()
    return pages * os.sysconf("SC_PAGE_SIZE")


def generate(build: Path, path: Path, side: int) -> None:
    size = ["--shape", "rectangle", "--width", str(side), "--height", str(side)]
    command = [str(build / "hexmap"), "generate", *size, "-o", str(path)]
    subprocess.run(command, check=True, capture_output=True)


def keep_only_ground(path: Path) -> None:
    document = json.loads(path.read_bytes())
    for key in ("edges", "roads", "markers"):
        del document[key]
    path.write_text(json.dumps(document))


def print_document(build: Path, path: Path, side: int, content: str, idle: int) -> None:
    hexes = side * side
    load = measure_load(build, path)
    print(
        f"| {side} x {side}, {content} | {path.stat().st_size / MIB:.0f} "
        f"| {load.seconds * 1000:.0f} | {load.seconds * 1e9 / hexes:.0f} "
        f"| {load.peak_bytes / hexes:.1f} "
        f"| {(resident_bytes(build, path) - idle) / hexes:.1f} |",
        flush=True,
    )


def measure_documents(build: Path, folder: Path) -> None:
    path = folder / "map.json"
    generate(build, path, 1)
    idle = resident_bytes(build, path)
    print("| Document | File MiB | Load ms | ns a hex | Peak B a hex | Held B a hex |")
    print("|---|---|---|---|---|---|")
    for side in (1024, 4096):
        generate(build, path, side)
        print_document(build, path, side, "whole", idle)
        keep_only_ground(path)
        print_document(build, path, side, "ground only", idle)


def main() -> None:
    parts = {"tiled": compare_with_tiled, "documents": measure_documents}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]).resolve(), Path(folder))
            print()


if __name__ == "__main__":
    main()
