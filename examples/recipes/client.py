"""The little that the recipes need to talk to hexmapd: JSON over HTTP, with the token."""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

Hex = list[int]
Json = dict[str, Any]

# A match's maps are deleted an hour after their last write, even if its server has crashed.
TTL = 3600


@dataclass
class Map:
    """A stored map on a daemon."""

    daemon: str
    token: str
    name: str

    def send(self, method: str, route: str, body: Json) -> Json:
        url = f"{self.daemon}/v1/maps/{self.name}{route}"
        headers = {"Authorization": f"Bearer {self.token}"}
        try:
            with urlopen(Request(url, json.dumps(body).encode(), headers, method=method)) as reply:
                answer: Json = json.load(reply)
                return answer
        except HTTPError as refusal:
            sys.exit(f"{method} {url}: {refusal.read().decode()}")
        except URLError as failure:
            sys.exit(f"{url}: {failure.reason}. Start the daemon with scripts/run --live.")

    def put(self, body: Json) -> None:
        self.send("PUT", "", {**body, "ttl": TTL})

    def patch(self, body: Json) -> Json:
        return self.send("PATCH", "", body)

    def ask(self, query: str, parameters: Json) -> Json:
        return self.send("POST", f"/{query}", parameters)

    def batch(self, defaults: Json, queries: list[Json]) -> list[Json]:
        reply = self.ask("batch", {"defaults": defaults, "queries": queries})
        results: list[Json] = reply["results"]
        for result in results:
            if "error" in result:
                sys.exit(result["error"]["detail"])
        return results


def connect(name: str) -> Map:
    """The map of that name, on the daemon that the command line gives."""
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--url", default="http://localhost:8066", help="the daemon")
    parser.add_argument("--token-file", default="build/live/token", help="holds its token")
    options = parser.parse_args()
    try:
        token = Path(options.token_file).read_text(encoding="utf-8-sig").split()[0]
    except (OSError, IndexError):
        parser.error(f"no token in {options.token_file}; scripts/run --live makes one")
    return Map(options.url.rstrip("/"), token, name)
