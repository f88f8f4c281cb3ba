"""Starting, configuring, reloading, watching and stopping the daemon."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import threading
import unittest

from support import BUILD, PATIENCE, ROOT, Case, plain_map, read_reply, run_daemon
from support import wait_until, write_maps


def run_suggestion(daemon):
    command = shlex.split(daemon.greeting.split("Try: ")[1])
    result = subprocess.run([*command, "-gsf", "--noproxy", "*"], capture_output=True, check=True)
    return json.loads(result.stdout)


def has_ipv6():
    try:
        with socket.socket(socket.AF_INET6) as sock:
            sock.bind(("::1", 0))
        return True
    except OSError:
        return False


class StartTest(Case):
    def test_the_suggested_command_works(self):
        self.assertEqual(run_suggestion(self.serve())["hextor"], 0)
        awkward = self.folder(**{"it's $(a) é?": plain_map(coords="cube")})
        self.assertEqual(len(run_suggestion(self.serve(awkward))["hexes"]), 3)

    def test_a_unix_socket_is_served_reclaimed_and_removed(self):
        path = self.folder() / "it's.sock"
        self.serve(listen=f"unix:{path}").stop(signal.SIGKILL)
        daemon = self.serve(listen=f"unix:{path}")
        self.assertIn("in use", run_daemon("--listen", f"unix:{path}").stderr)
        self.assertEqual(run_suggestion(daemon)["hextor"], 0)
        daemon.stop()
        self.assertFalse(path.exists())

    @unittest.skipUnless(has_ipv6(), "no IPv6 loopback")
    def test_ipv6(self):
        daemon = self.serve(listen="[::1]:0")
        self.assertEqual(run_suggestion(daemon)["hextor"], 0)
        self.assertEqual(daemon.get("/healthz", headers={"Host": "other.example"}).status, 403)

    def test_help_and_version(self):
        self.assertRegex(run_daemon("--version").stdout, r"^hexmapd \d+\.\d+\.\d+\n$")
        self.assertRegex(run_daemon("--help").stdout, r"--max-body=SIZE[^-]*Default:\s+4M")

    def test_a_port_in_use_is_explained(self):
        result = run_daemon("--listen", f"127.0.0.1:{self.serve().port}")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "in use.*--listen")

    def test_check_reports_every_bad_map(self):
        good = run_daemon("--check", self.folder(a=plain_map()))
        self.assertEqual((good.returncode, "91 hexes" in good.stderr), (0, True))
        bad = run_daemon("--check", self.folder(a=plain_map(fill="gras"), b=plain_map(eye="x")))
        self.assertEqual(bad.returncode, 1)
        self.assertRegex(bad.stderr, r"(?s)a\.json: fill.*grass.*b\.json: eye")

    def test_two_maps_of_one_name_are_both_named(self):
        first, second = self.folder(a=plain_map()), self.folder(a=plain_map())
        result = run_daemon("--check", first, second)
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"{first}/a.json and {second}/a.json", result.stderr)

    def test_a_file_name_that_cannot_name_a_map_is_refused(self):
        result = run_daemon("--check", self.folder(**{"x" * 129: plain_map()}))
        self.assertEqual((result.returncode, "128 bytes" in result.stderr), (1, True))


class SettingTest(Case):
    def config(self, text, **documents):
        path = self.folder(**documents) / "hexmapd.conf"
        path.write_bytes(text.encode())
        return path

    def test_flags_win_over_variables_and_those_over_the_file(self):
        config = self.config("max-batch = 1\nmax-steps = 2\nmax-view-radius = 3\ndemo = yes\n")
        env = {"HEXMAPD_CONFIG": str(config), "HEXMAPD_MAX_STEPS": "20", "HEXMAPD_MAX_BATCH": "10"}
        daemon = self.serve("--max-batch", 100, env=env)
        for query, body, limit in [
            ("batch", {"queries": [{}] * 999}, 100),
            ("road-curve", {"steps": 999}, 20),
            ("view", {"from": [0, 0], "radius": 999}, 3),
        ]:
            reply = daemon.post(f"/v1/maps/demo/{query}", body)
            self.assertProblem(reply, 400, "over_limit", says=f"limit of {limit}")

    def test_a_file_as_an_editor_saves_it(self):
        text = (
            "\ufeff# é\r\nmap = île.json  # beside me\r\n\r\n  max-body=1.5 K\r\nthreads: 2.0\r\n"
        )
        daemon = self.serve("--config", self.config(text, île=plain_map()))
        self.assertEqual(daemon.get("/v1/maps").json["maps"][0]["name"], "île")
        self.assertProblem(daemon.post("/v1/range", b" " * 1537), 413, "too_large", says="1536")

    def test_spaces_as_a_web_page_has_them(self):
        text = "\u00a0map\u202f=\u00a0 île.json\u00a0# mine\nthreads = 1\u3000\n\u00a0\n"
        daemon = self.serve("--config", self.config(text, île=plain_map()))
        self.assertEqual(daemon.get("/v1/maps").json["maps"][0]["name"], "île")

    def test_every_kind_of_line_end(self):
        for end in ["\n", "\r\n", "\r"]:
            for last in ["", end]:
                config = self.config(end.join(["# mine", "", "demo = yes", "threads = x"]) + last)
                self.assertIn("line 4: threads", run_daemon("--check", "--config", config).stderr)

    def test_long_and_indented_lines_and_signs_in_values(self):
        name = "a#b;c" + "d" * 100
        lines = ["; " + "x" * 5000, "threads = 1 ; one", f"\tmap = {'./' * 900}{name}.json\t# mine"]
        daemon = self.serve("--config", self.config("\n".join(lines), **{name: plain_map()}))
        self.assertEqual(daemon.get("/v1/maps").json["maps"][0]["name"], name)

    def test_mistakes_name_their_place_and_cure(self):
        for arguments, env, says in [
            (["--config", self.config("\nmax-bdy = 1")], {}, r'line 2: max-bdy.*"max-body"'),
            (["--config", self.config("demo")], {}, "line 1: expected NAME = VALUE"),
            (["--config", self.config("[a]\ndemo = 1")], {}, "no sections"),
            (["--config", self.config("threads = x"), "--threads", 1], {}, "line 1: threads"),
            (["--config", self.config('state = "my maps"')], {}, "line 1: state: .*without quotes"),
            ([], {"HEXMAPD_CORS": "'https://a.example'"}, "HEXMAPD_CORS: .*without quotes"),
            (["--config", self.config("\n#" + "x" * 9000)], {}, "line 2: over 8192 bytes"),
            (["--config", self.config("demo = no\0t")], {}, "line 1: .*UTF-8"),
            (["--config", self.config("zzzzzzzz = 1")], {}, "zzzzzzzz: unknown setting.*--help"),
            (["--config", "/no/such.conf"], {}, "such.conf: No such file"),
            (["--config", self.folder()], {}, "Is a directory"),
            ([], {"HEXMAPD_THREDS": "1"}, 'HEXMAPD_THREDS: unknown.*"threads"'),
            ([], {"HEXMAPD_DEMO": "maybe"}, "HEXMAPD_DEMO: expected true or false"),
            (["--threads", "1.5"], {}, "--threads: expected a whole number"),
            (["--max-body", "4Q"], {}, "--max-body: expected a size from 1 to 1G"),
            (["--listen", "8066"], {}, "HOST:PORT"),
            (["--cors", "https://game.example/"], {}, "last slash"),
            (["--allow-host", "https://maps.example"], {}, "allow-host: expected one name"),
            (["--allow-host", "a.example,b.example"], {}, "allow-host: expected one name"),
            (["--allow-host", "*"], {}, "allow-host: expected one name"),
            (["--nonsense"], {}, "nonsense"),
        ]:
            result = run_daemon("--check", *arguments, env=env)
            self.assertEqual(result.returncode, 2, says)
            self.assertRegex(result.stderr, says)

    def test_the_shipped_config_is_the_sample(self):
        shipped = ROOT / "conf" / "hexmapd.conf"
        stale = "run: hexmapd --sample-config >conf/hexmapd.conf"
        self.assertEqual(shipped.read_text(), run_daemon("--sample-config").stdout, stale)
        self.assertEqual(run_daemon("--check", "--config", shipped).returncode, 0)


class ReloadTest(Case):
    def test_a_version_counts_changes_of_content(self):
        folder = self.folder(a=plain_map(1), b=plain_map(1))
        daemon = self.serve(folder)
        before = {name: daemon.get(f"/v1/maps/{name}").headers["ETag"] for name in "ab"}
        write_maps(folder, a=plain_map(2), b=plain_map(1.0), c=plain_map(1))
        daemon.reload()
        versions = {each["name"]: each["version"] for each in daemon.get("/v1/maps").json["maps"]}
        self.assertEqual(versions, {"a": 2, "b": 1, "c": 1})
        self.assertNotEqual(daemon.get("/v1/maps/a").headers["ETag"], before["a"])
        self.assertEqual(daemon.get("/v1/maps/b").headers["ETag"], before["b"])

    def test_a_broken_file_keeps_its_map_and_a_removed_one_does_not(self):
        folder = self.folder(a=plain_map(1))
        daemon = self.serve(folder)
        for broken in ['{"format": "hexmap/1", "terr', "", "{}", "null", '{"formt": "hexmap/1"}']:
            (folder / "a.json").write_text(broken)
            daemon.reload()
            self.assertEqual(daemon.get("/v1/maps/a").json.get("hex_count"), 7, broken)
        self.assertEqual(daemon.metric("hexmapd_failed_loads_total"), 5)
        (folder / "a.json").unlink()
        daemon.reload()
        self.assertProblem(daemon.get("/v1/maps/a"), 404, "unknown_map")

    def test_min_version_waits_for_a_reload(self):
        folder = self.folder(a=plain_map(1))
        daemon = self.serve(folder)
        late = daemon.post("/v1/maps/a/cells", {"min_version": 2})
        self.assertProblem(late, 503, "behind", "min_version")
        write_maps(folder, a=plain_map(2))
        with daemon.connect() as sock:
            sock.sendall(b"GET /v1/maps/a?min_version=2 HTTP/1.0\r\n\r\n")
            daemon.reload()
            self.assertEqual(read_reply(sock).json["hex_count"], 19)

    def test_reloads_under_load_fail_no_request_and_tear_no_batch(self):
        def with_cost(cost):
            return plain_map(40, terrains={"grass": {"cost": cost}})

        folder = self.folder(a=with_cost(1))
        daemon = self.serve("--threads", 2, folder)
        path = {"query": "path", "from": [-30, 0], "to": [30, 0]}
        seen, stopping = [], threading.Event()

        def keep_asking(count):
            while not stopping.is_set():
                seen.append(None)
                reply = daemon.post("/v1/maps/a/batch", {"queries": [path] * count})
                costs = {each["cost"] for each in reply.json["results"]}
                assert costs == {60 * int(reply.headers["Map-Version"])}
            finished.append(count)

        finished = []
        clients = [threading.Thread(target=keep_asking, args=[n]) for n in [1, 1, 20, 200]]
        for client in clients:
            client.start()
        try:
            for version in range(2, 22):
                asked = len(seen)
                wait_until(lambda: len(seen) > asked + 8)
                write_maps(folder, a=with_cost(version))
                daemon.reload()
                daemon.get("/metrics")
        finally:
            stopping.set()
        for client in clients:
            client.join()
        self.assertEqual(len(finished), len(clients))


class StopTest(Case):
    def test_requests_under_way_are_finished(self):
        for how in [signal.SIGTERM, signal.SIGINT]:
            daemon = self.serve()
            idle, sending, reading = (self.enter(daemon.connect()) for _ in range(3))
            body = b'{"from": [0, 0], "to": [0, 4]}'
            head = f"POST /v1/range HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
            sending.sendall(head.encode() + b"\r\n\r\n" + body[:5])
            reading.sendall(b"GET /v1/area?center=0,0&radius=500 HTTP/1.0\r\n\r\n")
            wait_until(lambda: daemon.metric("hexmapd_connections") == 4)
            daemon.process.send_signal(how)
            self.assertEqual(idle.recv(1), b"")
            sending.sendall(body[5:])
            last = read_reply(sending)
            self.assertEqual((last.json, last.headers["Connection"]), ({"range": 4}, "close"))
            self.assertEqual(len(read_reply(reading).json["hexes"]), 751501)
            self.assertEqual(daemon.stop(how=None), 0)


class WatchTest(Case):
    def test_metrics_count_by_query_and_code_and_pass_promtool(self):
        daemon = self.serve("--demo")
        for path in ["/v1/range?from=0,0&to=1,1", "/v1/maps/demo/range", "/x", "/v1/maps/demo"]:
            daemon.get(path)
        for name, value in [
            ('hexmapd_requests_total{query="range"}', 2),
            ('hexmapd_requests_total{query="other"}', 1),
            ('hexmapd_request_duration_seconds_bucket{query="range",le="+Inf"}', 2),
            ('hexmapd_errors_total{code="missing_parameter"}', 1),
            ("hexmapd_file_map_hexes", 2 * 48 * 36 + 72 * 40),
        ]:
            self.assertEqual(daemon.metric(name), value, name)
        text = daemon.get("/metrics").body
        checked = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)

    def test_the_access_log_is_off_unless_asked_for_and_leaves_keys_out(self):
        quiet, loud = self.serve(), self.serve("--access-log")
        for daemon in [quiet, loud]:
            with daemon.connect() as sock:
                sock.sendall(b"GET /v1/maps/\x1b[2Jx?key=hidden HTTP/1.0\r\n\r\n")
                read_reply(sock)
            daemon.stop()
        self.assertNotIn("GET", quiet.last_log)
        self.assertIn("GET /v1/maps/?[2Jx 404 ", loud.last_log)
        self.assertNotIn("hidden", loud.last_log)


@unittest.skipUnless("#define HAVE_SYSTEMD" in (BUILD / "config.h").read_text(), "no systemd")
class SystemdTest(Case):
    def test_readiness_watchdog_reload_and_stop_are_reported(self):
        manager = self.enter(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.settimeout(PATIENCE)
        manager.bind(str(self.folder() / "notify"))
        daemon = self.serve(
            env={"NOTIFY_SOCKET": manager.getsockname(), "WATCHDOG_USEC": "2000000"}
        )

        def next_news():
            return wait_until(lambda: manager.recv(100).replace(b"WATCHDOG=1", b""))

        self.assertEqual((manager.recv(100), manager.recv(100)), (b"READY=1", b"WATCHDOG=1"))
        daemon.reload()
        self.assertEqual((next_news(), next_news()), (b"RELOADING=1", b"READY=1"))
        daemon.process.terminate()
        self.assertEqual(next_news(), b"STOPPING=1")
        daemon.stop(how=None)

    def test_socket_activation(self):
        path = str(self.folder() / "activated")
        sock = self.enter(socket.socket(socket.AF_UNIX))
        sock.settimeout(PATIENCE)
        first_client = threading.Thread(target=wait_until, args=[lambda: not sock.connect_ex(path)])
        first_client.start()
        daemon = self.serve(prefix=[shutil.which("systemd-socket-activate"), "--listen", path])
        first_client.join()
        sock.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        self.assertEqual(read_reply(sock).status, 200)
        daemon.stop()
        self.assertTrue(os.path.exists(path))

    def test_the_journal_gets_priorities_instead_of_times(self):
        script = 'JOURNAL_STREAM=$(stat -Lc %d:%i /dev/stderr) exec "$@"'
        daemon = self.serve("--demo", prefix=["sh", "-c", script, "sh"])
        self.assertRegex(daemon.log, r"^<6>demo: ")
