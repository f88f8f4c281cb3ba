"""Pages of the list, and expiry, among many stored maps on SQLite.

pages: 100 names from the middle of the list, among 1,000 maps and among 100,000. The same 200 of
them are public both times. One client asks the two daemons in turn, and the median is given.

expiry: the daemon is paused until 100,000 maps are all due. One client then patches another map,
one patch after another, until they have gone. It does the same before there are any, to compare.
"""

import contextlib
import json
import signal
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from matches import TOKEN, Daemon, any_edit, level, live_daemon

FEW, MANY = 1_000, 100_000
SIZE = 64


def names(count: int) -> list[str]:
    """Spread over the same range whatever the count."""
    return [f"match-{number:06}" for number in range(0, MANY, MANY // count)]


def put_quickly(daemon: Daemon, all_names: Sequence[str], body: object) -> None:
    """Pipelines the requests, since a client that waits for each reply is far slower."""
    senders, depth = 128, 50
    text = json.dumps(body)
    rest = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {len(text)}\r\n"

    def send_share(first: int) -> None:
        share = all_names[first::senders]
        with daemon.server.connect() as link:
            for start in range(0, len(share), depth):
                batch = share[start : start + depth]
                requests = (f"PUT /v1/maps/{name} HTTP/1.1\r\n{rest}\r\n{text}" for name in batch)
                link.sendall("".join(requests).encode())
                replies = b""
                while replies.count(b"}") < len(batch) and (more := link.recv(65536)):
                    replies += more
                if replies.count(b"HTTP/1.1 20") != len(batch):
                    raise RuntimeError(f"a PUT failed: {replies[-300:]!r}")

    with ThreadPoolExecutor(senders) as threads:
        list(threads.map(send_share, range(senders)))


def time_page(client: harness.Client) -> float:
    began = time.perf_counter()
    page = client.ask("/v1/maps?after=match-025000&limit=100")
    taken = time.perf_counter() - began
    if len(json.loads(page)["maps"]) != 100:
        raise RuntimeError(f"the page is not full: {page!r}")
    return taken


def pages(folder: Path) -> None:
    source = level(folder, SIZE)
    clients: dict[str, list[harness.Client]] = {"the token": [], "a key": [], "a stranger": []}
    with contextlib.ExitStack() as stack:
        for count in FEW, MANY:
            (own := folder / str(count)).mkdir()
            daemon = stack.enter_context(live_daemon(own, source))
            put_quickly(daemon, names(count), {"fork": source.stem})
            put_quickly(daemon, names(200), {"fork": source.stem, "public": True})
            key = daemon.send("PUT", "match-030100", {"fork": source.stem})["key"]
            for each, secret in zip(clients.values(), (TOKEN, key, None)):
                each.append(harness.Client(daemon.server.port))
                if secret:
                    each[-1].headers["Authorization"] = f"Bearer {secret}"
        harness.print_headings("Work", "Result", "Target")
        for who, pair in clients.items():
            times = [[time_page(client) for client in pair] for _ in range(500)]
            few, many = (statistics.median(each) * 1e6 for each in zip(*times))
            result = f"{many:.0f} µs / {few:.0f} µs = {many / few:.2f}"
            harness.print_row(f"A page of 100 for {who}, 100,000 maps / 1,000", result, "about 1")


def patch_times(daemon: Daemon, goes_on: Callable[[int], bool]) -> str:
    times: list[float] = []
    while goes_on(len(times)):
        began = time.perf_counter()
        daemon.send("PATCH", "lasting", any_edit(SIZE))
        times.append((time.perf_counter() - began) * 1e3)
    return f"median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms"


def expiry(folder: Path) -> None:
    ttl = 8
    source = level(folder, SIZE)
    with live_daemon(folder, source) as daemon:
        daemon.fork(source, ["lasting"])
        usual = patch_times(daemon, lambda count: count < 1000)
        put_quickly(daemon, names(MANY), {"fork": source.stem, "ttl": ttl})
        if daemon.server.metric("hexmapd_stored_maps") != MANY + 1:
            raise RuntimeError("maps expired before all were made; raise the ttl")
        daemon.server.process.send_signal(signal.SIGSTOP)
        time.sleep(ttl)
        daemon.server.process.send_signal(signal.SIGCONT)
        began = time.perf_counter()
        during = patch_times(
            daemon, lambda count: count % 50 > 0 or daemon.server.metric("hexmapd_stored_maps") > 1
        )
        rows = [
            ("Deleting 100,000 maps that are due at once", f"{time.perf_counter() - began:.1f} s"),
            ("A patch to another map meanwhile", during),
            ("The same with none due", usual),
        ]
        harness.print_table(["Work", "Result"], rows)


if __name__ == "__main__":
    harness.run_parts(__doc__, pages=pages, expiry=expiry)
