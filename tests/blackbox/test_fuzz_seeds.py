"""The fuzzers' seeds have every declared route, parameter, field and setting.

A fuzzer seldom finds a valid form by itself. tests/memory checks that the other seeds are accepted.
"""

import json
import re
import urllib.parse

from live_support import FIXTURES, LiveCase
from support import ROOT, Daemon, read_reply, run_daemon

SEEDS = ROOT / "tests/fuzz/seeds"
TOKEN = "a-token-for-the-fuzzer"
NOTES = {"description", "$schema"}
REQUEST = re.compile(r"(\w+) (\S+) HTTP/1\.\d\n(.*?\n)\n(\{[^\n]*\n|\w+\r\n.*?\r\n\r\n)?", re.S)


def seeds(fuzzer):
    return [path.read_bytes().decode() for path in sorted((SEEDS / fuzzer).iterdir())]


def branches(schema):
    return [branch for key in ("anyOf", "oneOf", "allOf") for branch in schema.get(key, [])]


def as_json(text):
    return json.loads(text) if text.startswith("{") else text


def parse_query(line):
    """Gives the name and the parameters of a line that tests/fuzz/ask.h reads."""
    name, separator, rest = re.fullmatch(r"/?([\w-]+)([? ]?)(.*)", line).groups()
    if separator == " ":
        return name, [json.loads(rest)]
    return name, [{key: as_json(value)} for key, value in urllib.parse.parse_qsl(rest)]


class Fields:
    """The fields that some schemas declare, and those that values use, as "Schema.field"."""

    def __init__(self, api):
        self.schemas = api["components"]["schemas"]
        self.declared, self.used, self.visited = set(), set(), set()

    def declare(self, schema, owner=None):
        if "$ref" in schema:
            owner = schema["$ref"].rpartition("/")[2]
            if owner not in self.visited:
                self.visited.add(owner)
                self.declare(self.schemas[owner], owner)
            return
        properties = schema.get("properties", {})
        self.declared |= {f"{owner}.{name}" for name in properties.keys() - NOTES}
        inner = [schema.get("items"), schema.get("additionalProperties"), *properties.values()]
        for each in branches(schema) + inner:
            if isinstance(each, dict):
                self.declare(each, owner)

    def use(self, schema, value, owner=None):
        if not isinstance(schema, dict):
            return
        if "$ref" in schema:
            owner = schema["$ref"].rpartition("/")[2]
            schema = self.schemas[owner]
        for branch in branches(schema):
            self.use(branch, value, owner)
        # One object may stand for a list of them.
        for item in value if isinstance(value, list) else [value]:
            self.use(schema.get("items"), item, owner)
        for name, member in value.items() if isinstance(value, dict) else ():
            declared = schema.get("properties", {}).get(name)
            if declared:
                self.used.add(f"{owner}.{name}")
            self.use(declared or schema.get("additionalProperties"), member, owner)

    def add(self, name, values):
        schema = {"$ref": f"#/components/schemas/{name}"}
        self.declare(schema)
        for value in values:
            self.use(schema, value)


class SeedsTest(LiveCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        with Daemon("--demo") as daemon:
            cls.api = daemon.get("/openapi.json").json
        cls.requests = [each for seed in seeds("request_http") for each in REQUEST.findall(seed)]

    def bodies(self, method):
        return [json.loads(body) for kind, _, _, body in self.requests if kind == method]

    def test_every_field_and_query_parameter_is_in_a_seed(self):
        fields = Fields(self.api)
        documents = [seed.split("\f")[0] for seed in seeds("document") + seeds("tiled")]
        fields.add("MapDocument", [json.loads(text) for text in documents if "hexmap/1" in text])
        fields.add("Patch", [*map(json.loads, seeds("patch")), *self.bodies("PATCH")])
        fields.add("Fork", [body for body in self.bodies("PUT") if "fork" in body])
        lines = [line for seed in seeds("request") for line in seed.splitlines()]
        asked = [parse_query(line) for line in lines if not line.startswith("{")]
        for path, item in self.api["paths"].items():
            if "x-query" in item:
                query = path.rpartition("/")[2]
                given = [part for name, parts in asked if name == query for part in parts]
                fields.add(query.title().replace("-", "") + "Request", given)

        # All queries share the code that reads these two, and a flow always refuses per_turn.
        def shared(names):
            return {re.sub(r"\w+Request\.(?=coords$|layout$)", "Request.", name) for name in names}

        self.assertIn("Transition.cost", fields.declared)
        self.assertEqual(shared(fields.declared) - shared(fields.used), {"FlowRequest.per_turn"})

    def test_every_route_and_its_parameters_are_in_a_seed(self):
        heads = [
            f"{method.replace('HEAD', 'GET')} {target}\n{headers}"
            for method, target, headers, _ in self.requests
        ]
        parameters = list(self.api["components"]["parameters"].values())
        for path, item in self.api["paths"].items():
            for method in item.keys() - {"parameters"} if "x-query" not in item else ():
                route = re.compile(rf"{method.upper()} {path.format(map='[^/]+')}[?\n]")
                self.assertTrue(any(map(route.match, heads)), f"{method} {path}")
                parameters += [each for each in item[method].get("parameters", []) if "in" in each]
        for parameter in parameters:
            if parameter["in"] != "path":
                self.assertRegex("".join(heads), rf"[?&\n]{parameter['name']}[=:]")

    def test_the_seeds_of_requests_are_accepted(self):
        self.token_file.write_text(TOKEN)
        daemon = self.start(FIXTURES / "every-feature.json", "--allow-host", "maps.example")
        for method, target, headers, body in self.requests:
            headers = headers.replace("####", str(len(body)))
            with daemon.connect() as sock:
                sock.sendall(f"{method} {target} HTTP/1.1\n{headers}\n{body}".encode())
                reply = read_reply(sock, "HEAD" if "/events" in target else method)
                self.assertLess(reply.status, 400, (target, reply.body))

    def test_every_setting_is_in_a_seed(self):
        names = re.findall(r"^[#;] ?([a-z-]+) =", run_daemon("--sample-config").stdout, re.M)
        self.assertIn("min-rate", names)
        seeded = re.findall(r"^([a-z-]+) =", "".join(seeds("settings")), re.M)
        self.assertEqual(set(names) - set(seeded), set())
