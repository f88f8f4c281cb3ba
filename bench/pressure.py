"""How hexmapd behaves when it is pressed.

The daemon has its default settings and every core, which the clients share with it. The map is a
generated one of 1024 x 1024, and a heavy request is a `flow` over all of it.
"""

import contextlib
import json
import resource
import signal
import statistics
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import harness
import wrk
from harness import ALL_CORES, BUILD, Server, hexmapd, print_table

MIB = 1 << 20
LIGHT = "/v1/maps/world/neighbors?hex=500,500"


def large_map(folder: Path) -> Path:
    return harness.generate_map(folder / "world.json", 1024)


def heavy_path(ours: Server) -> str:
    markers = json.loads(ours.ask("/v1/maps/world"))["markers"].values()
    places: list[list[int]] = [each["hex"] for each in markers]
    column, row = min(places, key=lambda h: abs(h[0] - h[1]))
    return f"/v1/maps/world/flow?to={column},{row}"


def milliseconds(ours: Server, path: str) -> float:
    started = time.perf_counter()
    ours.ask(path)
    return 1e3 * (time.perf_counter() - started)


def light_p99(ours: Server) -> float:
    """One request each millisecond, for three seconds."""
    times = []
    for _ in range(3000):
        times.append(milliseconds(ours, LIGHT))
        time.sleep(0.001)
    return statistics.quantiles(times, n=100)[-1]


def fairness_rows(world: Path) -> Iterator[list[object]]:
    crowds: dict[int, list[str]] = {0: [], 16: [], 64: ["--max-queue=16"]}
    for connections, settings in crowds.items():
        with hexmapd(world, *settings, cores=ALL_CORES) as ours:
            heavy = heavy_path(ours)
            alone = min(milliseconds(ours, heavy) for _ in range(3))
            if connections == 0:
                yield ["None", f"{alone:.0f}", f"{light_p99(ours):.2f}", ""]
                continue
            flood = wrk.start(ours.url + heavy, seconds=5, connections=connections, cores=ALL_CORES)
            p99 = light_p99(ours)
            refused = wrk.read(flood.communicate()[0]).errors
        name = f"{connections} clients" + (", past a full queue" if refused else "")
        yield [name, f"{alone:.0f}", f"{p99:.2f}", f"1/{alone / p99:.0f}"]


def time_fairness(folder: Path) -> None:
    headings = ["Heavy load", "One heavy request, ms", "Light p99, ms", "Share of a heavy one"]
    print_table(headings, fairness_rows(large_map(folder)))


def hold_connections(folder: Path) -> None:
    count = 10000
    harness.allow_many_connections()
    with hexmapd(large_map(folder), cores=ALL_CORES) as ours, contextlib.ExitStack() as stack:
        before = ours.memory()
        sockets = [stack.enter_context(ours.connect()) for _ in range(count)]
        for sock in sockets:
            sock.sendall(f"GET {LIGHT} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        answered = sum(sock.recv(4096).startswith(b"HTTP/1.1 200") for sock in sockets)
        each = (ours.memory() - before) / count / 1024
        row = [f"{count:,}", f"{answered:,}", f"{each:.1f}", f"{light_p99(ours):.2f}"]
    print_table(["Open connections", "Answered", "KiB each", "Light p99 meanwhile, ms"], [row])


def stall(ours: Server, request: bytes, until: float) -> None:
    """Sends the request again and again, and never reads."""
    while time.monotonic() < until:
        with contextlib.suppress(OSError), ours.connect() as sock:
            sock.sendall(request)
            time.sleep(2)


def press_memory(folder: Path) -> None:
    cap, address_space, clients = 128 * MIB, 1024 * MIB, 300
    body = b"[" + b"{}," * (MIB + MIB // 4) + b"{}]"
    post = b"POST /v1/batch HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
    huge = b"GET /v1/area?center=0,0&radius=800 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    requests = [post + body, post + body[:-1], huge] * (clients // 3)
    with hexmapd(large_map(folder), f"--request-memory={cap}", cores=ALL_CORES) as ours:
        resource.prlimit(ours.process.pid, resource.RLIMIT_AS, (address_space, address_space))
        before, until = ours.memory(), time.monotonic() + 5
        crowd = [threading.Thread(target=stall, args=(ours, each, until)) for each in requests]
        for each in crowd:
            each.start()
        p99 = light_p99(ours)
        for each in crowd:
            each.join()
        growth = (ours.memory("VmHWM") - before) / MIB
        refused = ours.metric('hexmapd_errors_total{code="overloaded"}')
    print_table(
        ["Clients with large bodies or unread replies", "`request-memory`, MiB"]
        + ["Peak growth, MiB", "Refused", "Light p99, ms"],
        [[clients, cap // MIB, f"{growth:.0f}", f"{refused:,.0f}", f"{p99:.2f}"]],
    )


def soak_rows(folder: Path) -> Iterator[list[object]]:
    """Rounds of a game's mix, a web page's and mistakes, with a reload in each."""
    with hexmapd("--demo", cores=ALL_CORES) as ours:
        scripts = [folder / f"{mix}.lua" for mix in ["game", "web"]]
        for script in scripts:
            mix = f"--mix={script.stem}"
            harness.output(BUILD / "hexmap", "load", ours.url, mix, "--write-wrk", script)
        total = 0
        while total < 3_000_000:
            for script in scripts:
                total += wrk.run(ours, "", "-s", script, seconds=4).requests
            mistakes = wrk.start(ours.url + "/v1/maps/demo/path?form=1", seconds=1, connections=64)
            total += wrk.read(mistakes.communicate()[0]).requests
            ours.process.send_signal(signal.SIGHUP)
            ours.wait_until_quiet()
            yield [f"{total:,}", f"{ours.memory() / MIB:.1f}"]


def soak(folder: Path) -> None:
    print_table(["Mixed requests so far", "Resident, MiB"], soak_rows(folder))


if __name__ == "__main__":
    harness.run_parts(
        __doc__,
        fairness=time_fairness,
        connections=hold_connections,
        memory=press_memory,
        soak=soak,
    )
