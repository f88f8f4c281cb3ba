"""The systemd units, judged by systemd's own tools, and against what the daemon really calls."""

import functools
import os
import re
import shutil
import signal
import socket
import urllib.parse
from pathlib import Path

from tools import RELEASE, ROOT, run, temporary_folder

import support
from live_support import LiveCase, LiveDaemon, bulky, raised
from postgres_cluster import unprivileged
import postgres_support

UNIT = (ROOT / "conf" / "hexmapd.service").read_text()


def values(directive):
    return re.findall(rf"^{directive}=(.*)$", UNIT, re.MULTILINE)


@functools.cache
def calls_in(name):
    if not name.startswith("@"):
        return {name}
    listed = run("systemd-analyze", "syscall-filter", name)
    return set().union(*map(calls_in, re.findall(r"^ +([@\w-]+)$", listed, re.MULTILINE)))


def allowed_calls():
    allowed = set()
    for line in values("SystemCallFilter"):
        named = set().union(*map(calls_in, line.lstrip("~").split()))
        allowed = allowed - named if line.startswith("~") else allowed | named
    return allowed


class Analysis(support.Case):
    def test_the_exposure_is_at_most_one_and_a_half(self):
        unit = ROOT / "conf" / "hexmapd.service"
        report = run("systemd-analyze", "security", "--offline=true", unit)
        self.assertLessEqual(float(re.search(r"Overall exposure .*: ([\d.]+)", report)[1]), 1.5)

    def test_verify_has_nothing_to_say(self):
        folder = self.folder()
        (folder / "hexmapd.service").write_text(UNIT.replace("=/usr/bin/", f"={RELEASE}/"))
        shutil.copy(ROOT / "conf" / "hexmapd.socket", folder)
        self.assertEqual(run("systemd-analyze", "verify", "--man=no", *folder.iterdir()), "")


class Sandbox(LiveCase):
    """Not as root, for whom SQLite calls fchown."""

    def start_traced(self, folder, env):
        for path in support.HEXMAPD, self.token_file, self.maps / "level.json":
            shutil.copy(path, folder)
        owner = unprivileged()
        for path in (folder, *folder.iterdir()) if owner else ():
            os.chown(path, owner["user"], owner["group"])
        arguments = ["--demo", "--state", self.state, "--token-file", "token", "level.json"]
        # The shell drops the usual path of the daemon, which that user may be unable to reach.
        tracer = ["sh", "-c", 'exec strace -f -o trace ./hexmapd "$@"']
        return LiveDaemon(*arguments, prefix=tracer, env=env, cwd=folder, **owner)

    def new_state(self):
        return "state"

    def environment(self, folder):
        return {}

    def exercise(self, daemon, pid):
        daemon.fork("match")
        listener = self.listen(daemon, "match")
        for patch in [raised(1)] + [bulky(1_000_000)] * 3:
            self.assertEqual(daemon.patch("match", patch), listener.next().id)
        daemon.succeed("DELETE", "match")
        heavy = (
            "/v1/maps/demo/flow?to=0,0",
            "/v1/maps/demo/export",
            "/v1/area?center=0,0&radius=400",
        )
        for path in *heavy, "/v1/maps/level/path?from=0,0&to=3,3", "/metrics", "/openapi.json":
            self.assertEqual(daemon.get(path, headers={"Accept-Encoding": "gzip"}).status, 200)
        os.kill(pid, signal.SIGHUP)
        support.wait_until(lambda: " reloaded" in daemon.log, "the reload")

    def test_the_unit_allows_all_that_the_daemon_calls(self):
        folder = temporary_folder()
        notices = self.enter(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        notices.bind(str(folder / "notify"))
        env = {"NOTIFY_SOCKET": str(folder / "notify"), **self.environment(folder)}
        daemon = self.start_traced(folder, env)
        tracer = daemon.process.pid
        pid = int(Path(f"/proc/{tracer}/task/{tracer}/children").read_text())
        try:
            self.exercise(daemon, pid)
        finally:
            os.kill(pid, signal.SIGTERM)
            daemon.stop(how=None)
        self.assertEqual(notices.recv(100, socket.MSG_DONTWAIT), b"READY=1")

        trace = (folder / "trace").read_text()
        called = set(re.findall(r"^\d+ +(\w+)\(", trace, re.MULTILINE))
        self.assertLessEqual({"setpriority", "accept4", "exit_group"}, called)
        self.assertEqual(called - allowed_calls(), set())
        families = set(re.findall(r" socket\((\w+)", trace))
        self.assertLessEqual(families, set(values("RestrictAddressFamilies")[0].split()))
        self.assertNotRegex(trace, r"PROT_WRITE\|PROT_EXEC|mprotect\(.*PROT_EXEC")


class SandboxWithPostgres(Sandbox, postgres_support.PostgresCase):
    """It reaches the database through a service file, as docs/install.md says to."""

    def new_state(self):
        self.database = urllib.parse.urlsplit(postgres_support.cluster().new_database())
        return "postgresql:///?service=hexmapd"

    def environment(self, folder):
        url = self.database
        (folder / "hexmapd.pg_service").write_text(
            f"[hexmapd]\nhost=localhost\nport={url.port}\ndbname={url.path[1:]}\n"
            f"user={url.username}\npassword={url.password}\n"
        )
        name, value = values("Environment")[0].split("=")
        return {name: value.replace("%d", str(folder)), "HOME": str(folder)}
