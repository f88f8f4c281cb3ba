"""Whether hexmap load and wrk report the same figures for the same requests.

Usage: load_agreement.py BUILD_FOLDER [SECONDS]

One hexmapd thread serves a generated 256 x 256 map on one processor, over loopback. On another,
the two tools take turns with 8 connections and the same script, after a warm-up that lets the
daemon build its indexes.

wrk pads its latencies: for one that is several times a connection's mean interval, it adds samples
for the requests that might have been sent meanwhile. They are taken out again here, so that both
tools report what they measured.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

WORKLOADS = ["--mix=game --batch=50", "--mix=far-path", "--mix=game"]
WRK_REPORT = """
function done(summary, latency)
  local interval = math.floor(summary.duration / math.floor(summary.requests / 8))
  local counts, samples = {}, {}
  for i = 1, #latency do
    local value, count = latency(i)
    counts[value] = count
  end
  for value, count in pairs(counts) do
    local added = value > interval and counts[value + interval] or 0
    for _ = 1, count - added do samples[#samples + 1] = value / 1000 end
  end
  assert(#samples == summary.requests, 'the added samples were not all taken out')
  table.sort(samples)
  print(summary.requests / summary.duration * 1e6,
        samples[math.ceil(0.5 * #samples)], samples[math.ceil(0.99 * #samples)])
end
"""


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def compare(tool: Path, url: str, workload: str, seconds: int, script: Path) -> None:
    load = [tool, "load", url, "-c8", *workload.split()]
    script.write_text(output(*load, "--write-wrk=-") + WRK_REPORT)
    output(*load, "-d0.5")
    report = json.loads(output(*load, "-d", seconds, "--json"))
    lines = output("wrk", "-t1", "-c8", "-d", seconds, "-s", script, url).splitlines()
    ours = [report["all"][key] for key in ("requests_per_second", "p50_ms", "p99_ms")]
    pairs = zip(ours, map(float, lines[-1].split()), ("0f", "2f", "2f"))
    cells = [f"{a:.{form}} / {b:.{form}}" for a, b, form in pairs]
    print(f"| `{workload}` | {' | '.join(cells)} | {'yes' if report['was_bottleneck'] else 'no'} |")


def main(build: Path, seconds: int, folder: Path) -> None:
    serving, driving = sorted(os.sched_getaffinity(0))[:2]
    world = folder / "world.json"
    output(build / "hexmap", "generate", "--width=256", "--height=256", "-o", world)
    os.sched_setaffinity(0, {serving})
    command = [str(build / "hexmapd"), "--listen=127.0.0.1:0", "--threads=1", str(world)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            os.sched_setaffinity(0, {driving})
            found = (re.search(r"Listening on (\S+)", line) for line in daemon.stdout or [])
            url = next(match[1] for match in found if match)
            print("| hexmap load / wrk | Requests a second | p50 ms | p99 ms | Own bottleneck |")
            print("|---|---|---|---|---|")
            for workload in WORKLOADS:
                compare(build / "hexmap", url, workload, seconds, folder / "requests.lua")
        finally:
            daemon.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 2, Path(name))
