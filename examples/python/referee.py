"""Finds a path on the demo map, with a road and without, through ctypes: referee.py demo.json"""

import json
import os
import sys
from ctypes import CDLL, byref, c_int, c_void_p, string_at
from typing import Any

lib = CDLL("libhexmap-json.so.1")
for function in lib.hexmap_json_load_file, lib.hexmap_json_patch, lib.hexmap_json_ask:
    function.restype = c_void_p  # c_char_p would lose the pointer that has to be freed


def take(text: c_void_p) -> Any:
    """Reads JSON that the library gave, and frees it."""
    value = json.loads(string_at(text))
    lib.hexmap_json_free(text)
    return value


def make_map(function: Any, *arguments: object) -> c_void_p:
    problem = c_void_p()
    made = function(*arguments, byref(problem))
    if not made:
        raise ValueError(take(problem)["detail"])
    return c_void_p(made)


def ask(world: c_void_p, query: str, parameters: dict[str, Any]) -> Any:
    status = c_int()
    body = json.dumps(parameters).encode()
    reply = take(c_void_p(lib.hexmap_json_ask(world, query.encode(), body, None, byref(status))))
    if status.value != 200:
        raise ValueError(reply["detail"])
    return reply


before = make_map(lib.hexmap_json_load_file, os.fsencode(sys.argv[1]))
after = make_map(lib.hexmap_json_patch, before, b'{"roads": {"Harbour Road": null}}')
for world in before, after:
    print("The path costs", ask(world, "path", {"from": [23, 17], "to": [26, 17]})["cost"])
    lib.hexmap_map_release(world)
