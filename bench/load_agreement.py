"""Whether hexmap load and wrk report the same figures for the same requests.

One hexmapd thread serves a generated 256 x 256 map on one processor, over loopback. On another,
the two tools take turns with 8 connections and the same script, after a warm-up that lets the
daemon build its indexes.

wrk pads its latencies: for one that is several times a connection's mean interval, it adds samples
for the requests that might have been sent meanwhile. They are taken out again here, so that both
tools report what they measured.
"""

import json
from pathlib import Path

import harness
import wrk
from harness import BUILD, CLIENT_CORE, hexmapd, on_cores, output, print_table

SECONDS = 2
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


def row(url: str, workload: str, script: Path) -> list[str]:
    load = on_cores(CLIENT_CORE, BUILD / "hexmap", "load", url, "-c8", *workload.split())
    script.write_text(output(*load, "--write-wrk=-") + WRK_REPORT)
    output(*load, "-d0.5")
    report = json.loads(output(*load, "-d", SECONDS, "--json"))
    ours = [report["all"][key] for key in ("requests_per_second", "p50_ms", "p99_ms")]
    driver = wrk.start(url, "-s", script, seconds=SECONDS, connections=8)
    theirs = map(float, driver.communicate()[0].splitlines()[-1].split())
    cells = [f"{a:.{digits}f} / {b:.{digits}f}" for a, b, digits in zip(ours, theirs, (0, 2, 2))]
    return [f"`{workload}`", *cells, "yes" if report["was_bottleneck"] else "no"]


def compare(folder: Path) -> None:
    with hexmapd("--threads=1", harness.generate_map(folder / "world.json", 256)) as ours:
        print_table(
            ["hexmap load / wrk", "Requests a second", "p50 ms", "p99 ms", "Own bottleneck"],
            (row(ours.url, workload, folder / "requests.lua") for workload in WORKLOADS),
        )


if __name__ == "__main__":
    harness.run_parts(__doc__, mixes=compare)
