"""hexmap render, by reading its SVG."""

import json
import re
from xml.etree import ElementTree

from test_tool import ToolTest

SVG = "{http://www.w3.org/2000/svg}"


def layer(picture, name):
    return picture.find(f".//*[@id='{name}']")


def texts(element, tag="text"):
    return [each.text for each in element.iter(SVG + tag)]


def points(path):
    """The ends of a path's moves, lines and arcs."""
    found = []
    for command, numbers in re.findall(r"([Mla])([-\d ]+)", path.get("d")):
        x, y = map(int, re.findall(r"-?\d+", numbers)[-2:])
        found.append((x, y) if command == "M" else (found[-1][0] + x, found[-1][1] + y))
    return found


def pins(element):
    return {(int(c.get("cx")), int(c.get("cy"))) for c in element.iter(SVG + "circle")}


class Render(ToolTest):
    def picture(self, *arguments, **options):
        return ElementTree.fromstring(self.run_tool("render", *arguments, **options).stdout)

    def picture_of(self, document, *arguments):
        data = json.dumps({"format": "hexmap/1", **document}).encode()
        return self.picture("-", *arguments, data=data)

    def test_the_demo_has_every_layer(self):
        picture = self.picture("demo", "--width=800", "--numbers")
        self.assertEqual(picture.get("width"), "800")
        self.assertEqual(len(layer(picture, "terrain")), 12)
        self.assertGreater(len(layer(picture, "symbols")), 100)
        self.assertEqual(texts(layer(picture, "barriers"), "title"), ["wall", "stream"])
        self.assertIn("a", layer(picture, "roads")[-1].get("d"))
        self.assertIn("Castle", texts(layer(picture, "markers")))
        self.assertEqual(texts(layer(picture, "numbers"))[-1], "47,35")

    def test_a_hex_fills_its_picture_at_any_scale(self):
        for layout in [{"size": 1e-6, "origin": [5, -5]}, {"size": 1e6}]:
            one = {"terrains": {"a": {}}, "cells": [{"hex": [9, -4], "terrain": "a"}]}
            picture = self.picture_of({**one, "layout": layout})
            self.assertEqual(picture.get("viewBox"), "0 0 173 200")
            corners = {(87, 0), (173, 50), (173, 150), (87, 200), (0, 150), (0, 50)}
            self.assertEqual(set(points(layer(picture, "terrain")[0])), corners)

    def test_a_path_runs_between_its_pins(self):
        answer = layer(self.picture("demo", "path", "from=20,24", "to=34,23"), "answer")
        curve = points(answer.find(SVG + "path"))
        self.assertEqual({curve[0], curve[-1]}, pins(answer))

    def test_a_cost_table_of_one_cell_is_not_drawn_as_a_shot(self):
        answer = layer(self.picture("demo", "cost-table", "from=20,24", "to=34,23"), "answer")
        self.assertEqual([each.tag for each in answer], [SVG + "circle"] * 2)

    def test_coords_do_not_move_an_answer(self):
        own = self.run_tool(*"render demo reach from=23,17 budget=4".split())
        cube = self.run_tool(*"render demo reach from=15,17,-32 budget=4 coords=cube".split())
        self.assertEqual(own.stdout, cube.stdout)
        self.assertIn("4", texts(layer(ElementTree.fromstring(own.stdout), "answer")))

    def test_every_kind_of_answer_is_drawn(self):
        for line in [
            "view from=17,12 radius=9",
            "flow to=34,23 budget=9",
            "reach from=23,17 from=27,18 budget=4 fringe=true",
            "regions",
            "line-of-fire from=28,23 to=34,22",
            "hextor from=3,3 to=3,3",
            "check-path hexes=24,16 hexes=25,16",
            "road-curve hexes=1,1 hexes=2,1 hexes=3,2",
            "centers hexes=1,1",
            "outline hexes=1,1 hexes=2,1",
            "locate points=100,100 points=-900,0",
        ]:
            answer = layer(self.picture("demo", *line.split()), "answer")
            self.assertGreater(len(points(answer.find(SVG + "path"))), 0, line)

    def test_a_stopped_shot_or_move_is_red_and_pinned_where_it_stops(self):
        for line in [
            "line-of-fire from=23,17 to=25,17 opaque=24,17",
            "check-path hexes=23,17 hexes=24,17 hexes=25,17 blocked=24,17",
        ]:
            answer = layer(self.picture("demo", *line.split()), "answer")
            stop, given = answer.findall(SVG + "circle")[:2]
            self.assertEqual(pins(stop), pins(given), line)
            self.assertEqual(answer.findall(SVG + "path")[1].get("stroke"), stop.get("fill"), line)

    def test_names_and_colours_stay_text(self):
        name = "</text><script>é & 'x'</script>"
        color = "red' onload='x"
        picture = self.picture_of(
            {
                "description": name + "\x01\uffff",
                "terrains": {name: {"color": color}, "b": {"color": "url(other)"}},
                "cells": [{"hex": [0, 0], "terrain": name}, {"hex": [1, 0], "terrain": "b"}],
                "barriers": {name: {"color": color}},
                "edges": [{"between": [[0, 0], [1, 0]], "barrier": name}],
                "roads": {name: {"hexes": [[0, 0], [1, 0]], "color": color}},
                "markers": {name: {"hex": [0, 0], "color": color}},
            }
        )
        self.assertEqual(texts(picture, "title").count(name), 4)
        self.assertIn(name, texts(picture))
        for element in picture.iter():
            self.assertNotRegex(element.tag + str(element.attrib), "script|onload|url")

    def test_a_large_map_is_an_overview_unless_cropped(self):
        shape = {"type": "rectangle", "width": 300, "height": 300}
        large = {"terrains": {"a": {}}, "shape": shape, "fill": "a", "coords": "odd-r"}
        overview = self.picture_of(large, "--max-hexes=900", "--numbers")
        self.assertEqual(len(layer(overview, "numbers")), 900)
        part = self.picture_of(large, "--center=-50,70", "--radius=1", "--numbers")
        self.assertIn("-50,70", texts(part))
        self.assertLess(len(texts(part)), 25)

    def test_a_large_answer_lasts_until_it_is_drawn(self):
        large = {"terrains": {"a": {}}, "shape": {"type": "hexagon", "radius": 140}, "fill": "a"}
        flooded = self.picture_of(large, "reach", "from=0,0", "budget=130")
        counted = self.picture_of(large, "area", "center=0,0", "radius=130")
        borders = [set(points(layer(each, "answer")[0])) for each in (flooded, counted)]
        self.assertEqual(borders[0], borders[1])
        self.assertEqual(len(borders[0]), 6 * (2 * 130 + 1))

    def test_mistakes_draw_nothing(self):
        self.refuses(3, "budget", "render", "demo", "reach", "from=1,1", "-o", "out")
        self.refuses(2, "odd-r", "render", "demo", "--center=x", "-o", "out")
        self.refuses(1, "not on the map", "render", "demo", "--center=99,0", "-o", "out")
        self.assertEqual(self.files(), [])
