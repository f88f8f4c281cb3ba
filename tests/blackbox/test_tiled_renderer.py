"""Hex centres against where Tiled's own renderer draws tiles. Skipped without Tiled."""

import itertools
import json
import os
import shutil
import subprocess
import unittest

from test_tiled import TiledCase, element, layer, tmx

COLUMNS, ROWS = 4, 3


def dot_tiles(width, height):
    """A row of black tiles as a PPM image. Tile n has red n + 1 at its middle pixel."""
    count = COLUMNS * ROWS
    pixels = bytearray(3 * width * count * height)
    for tile in range(count):
        pixels[3 * (height // 2 * width * count + tile * width + width // 2)] = tile + 1
    return b"P6\n%d %d\n255\n" % (width * count, height) + pixels


@unittest.skipUnless(shutil.which("tmxrasterizer"), "Tiled is not installed")
class Renderer(TiledCase):
    def drawn_centres(self, path):
        picture = self.folder / "drawn.ppm"
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        command = ["tmxrasterizer", "--no-smoothing", path, picture]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        _, size, _, pixels = picture.read_bytes().split(b"\n", 3)
        width = int(size.split()[0])
        dots = sorted((red, at) for at, red in enumerate(pixels[::3]) if red)
        return [[at % width, at // width] for _, at in dots]

    def test_centres_match_in_every_stagger(self):
        # Before 1.10.1, Tiled draws odd side lengths differently.
        sizes = itertools.cycle(
            [(32, 28, 16), (60, 38, 30), (16, 16, 0), (20, 44, 6), (30, 26, 26)]
        )
        rows = [[1 + y * COLUMNS + x for x in range(COLUMNS)] for y in range(ROWS)]
        hexes = [f"hexes={x},{y}" for y in range(ROWS) for x in range(COLUMNS)]
        for axis, index, _ in itertools.product("xy", ("odd", "even"), range(2)):
            width, height, side = next(sizes)
            size = dict(tilewidth=width, tileheight=height)
            self.write("dots.ppm", dot_tiles(width, height))
            image = element("image", source="dots.ppm", trans="000000")
            text = tmx(
                element("tileset", image, firstgid=1, name="dots", **size),
                layer(*rows),
                **size,
                width=COLUMNS,
                height=ROWS,
                hexsidelength=side,
                staggeraxis=axis,
                staggerindex=index,
            )
            with self.subTest(axis=axis, index=index, side=side):
                path = self.write("level.tmx", text)
                reply = json.loads(self.tool("query", path, "centers", *hexes))
                self.assertEqual(reply["points"], self.drawn_centres(path))


if __name__ == "__main__":
    unittest.main()
