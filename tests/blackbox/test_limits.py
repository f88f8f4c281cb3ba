"""Limits, and fairness between clients. Waits here are for events, and never judge speed."""

import http.client
import json
import resource
import select
import signal
import socket
import time

from support import PATIENCE, Case, plain_map, read_reply, wait_until

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
HUGE_REPLY = b"GET /v1/area?center=0,0&radius=600 HTTP/1.1\r\nHost: localhost\r\n\r\n"
UPLOAD = b"POST /v1/range HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
WIDE = plain_map(300)


def post_bytes(path, body):
    body = json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def endless_work():
    viewers = [[q, r] for q in range(-100, 100) for r in range(-100, 100)]
    return post_bytes("/v1/maps/wide/view", {"from": viewers, "radius": 256, "opaque": [1, 1]})


def is_closed(sock):
    try:
        return bool(select.select([sock], [], [], 0)[0]) and sock.recv(1) == b""
    except ConnectionError:
        return True


class LimitTest(Case):
    def test_the_default_limits_and_the_settings_that_they_name(self):
        strip = {**plain_map(), "shape": {"type": "rectangle", "width": 10002, "height": 1}}
        daemon = self.serve(self.folder(strip=strip))
        small = {"query": "range", "from": [0, 0], "to": [0, 0]}
        for query, at_limit, past_limit, setting in [
            ("view", {"radius": 256}, {"radius": 257}, "max-view-radius"),
            ("line-of-fire", {"to": [4999, 0]}, {"to": [5000, 0]}, "max-fire-range"),
        ]:
            path, start = f"/v1/maps/strip/{query}", {"from": [-5001, 0]}
            self.assertEqual(daemon.post(path, {**start, **at_limit}).status, 200)
            refusal = daemon.post(path, {**start, **past_limit})
            self.assertProblem(refusal, 400, "over_limit", says=setting)
        for path, body, setting in [
            ("/v1/road-curve", {"hexes": [0, 0], "steps": 100001}, "max-steps"),
            ("/v1/area", {"center": [0, 0], "radius": 816}, "max-reply"),
            ("/v1/area", {"center": [0, 0], "radius": 4000000}, "max-reply"),
            ("/v1/batch", {"queries": [small] * 10001}, "max-batch"),
        ]:
            self.assertProblem(daemon.post(path, body), 400, "over_limit", says=setting)
        self.assertEqual(daemon.post("/v1/batch", {"queries": [small] * 10000}).status, 200)

    def test_every_kind_of_list_counts_towards_the_reply_limit(self):
        daemon = self.serve("--max-reply", 20, self.folder(field=plain_map(15)))
        many, ends = [[q, 0] for q in range(-10, 11)], {"from": [-10, 0], "to": [10, 0]}
        for query, parameters in [
            ("area", {"center": [0, 0], "radius": 3}),
            ("line", ends),
            ("path", ends),
            ("check-path", {"hexes": many}),
            ("transform", {"hexes": many}),
            ("convert", {"hexes": many, "into": "cube"}),
            ("centers", {"hexes": many}),
            ("locate", {"points": many}),
            ("outline", {"hexes": many[:5]}),
            ("road-curve", {"hexes": many[:2], "width": 1}),
            ("cells", {}),
            ("view", {"from": [0, 0], "radius": 3}),
            ("reach", {"from": [0, 0], "budget": 3}),
            ("reach", {"from": [[0, 0], [3, 0]], "budget": 1, "fringe": True}),
            ("flow", {"to": [0, 0]}),
            ("regions", {}),
            ("batch", {"queries": [{"query": "neighbors", "hex": [0, 0]}] * 4}),
        ]:
            reply = daemon.post(f"/v1/maps/field/{query}", parameters)
            self.assertProblem(reply, 400, "over_limit", says="max-reply")
        self.assertEqual(daemon.post("/v1/centers", {"hexes": many[:20]}).status, 200)

    def test_a_large_body_is_refused_however_it_is_sent(self):
        daemon = self.serve()
        padded = b'{"from": [0, 0], "to": [1, 1]}'.ljust(4 << 20)
        self.assertEqual(daemon.post("/v1/range", padded).status, 200)
        self.assertProblem(daemon.post("/v1/range", padded * 3), 413, "too_large", says="max-body")
        head = b"POST /v1/range HTTP/1.1\r\nHost: localhost\r\n"
        chunks = b"400000\r\n" + padded + b"\r\n1\r\n \r\n0\r\n\r\n"
        for rest in [
            b"Content-Length: 4194305\r\n\r\n",
            b"Transfer-Encoding: chunked\r\n\r\n" + chunks,
        ]:
            with daemon.connect() as sock:
                sock.sendall(head + rest)
                self.assertProblem(read_reply(sock), 413, "too_large")

    def test_work_past_its_deadline_stops(self):
        daemon = self.serve("--compute-timeout", "0.2", self.folder(wide=WIDE))
        with daemon.connect() as sock:
            sock.sendall(endless_work())
            self.assertProblem(read_reply(sock), 503, "timed_out", says="compute-timeout")
        wait_until(lambda: daemon.metric("hexmapd_busy_workers") == 0, "the worker to stop")

    def test_a_full_queue_refuses_heavy_work_and_not_light(self):
        limits = ["--workers", 1, "--max-queue", 1, "--threads", 1, "--compute-timeout", 600]
        sparse = plain_map(0, cells=[{"hex": [1000, 1000], "terrain": "grass"}])
        daemon = self.serve(*limits, self.folder(wide=WIDE, sparse=sparse))
        self.addCleanup(daemon.stop, signal.SIGKILL)
        for gauge in ["hexmapd_busy_workers", "hexmapd_queue_length"]:
            self.enter(daemon.connect()).sendall(endless_work())
            wait_until(lambda: daemon.metric(gauge) == 1, gauge)
        refusal = daemon.get("/v1/maps/wide/flow?to=0,0")
        self.assertProblem(refusal, 503, "overloaded", says="max-queue")
        self.assertEqual(refusal.headers["Retry-After"], "1")
        for whole_box in ["cells", "area?center=0,0&radius=2"]:
            self.assertProblem(daemon.get(f"/v1/maps/sparse/{whole_box}"), 503, "overloaded")
        for light in ["range?from=0,0&to=3,3", "path?from=0,0&to=3,3", "view?from=0,0&radius=3"]:
            self.assertEqual(daemon.get(f"/v1/maps/wide/{light}").status, 200)

    def test_slow_senders_are_dropped_wherever_they_stall(self):
        daemon = self.serve("--receive-timeout", "0.3")
        trickles = []
        for start in [
            b"GET /",
            HEALTH + b"GET /",
            b"GET /healthz HTTP/1.1\r\nX: ",
            b"POST /v1/range HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n\r\n",
        ]:
            trickles.append(self.enter(daemon.connect()))
            trickles[-1].sendall(start)
        self.assertEqual(read_reply(trickles[1]).status, 200)
        quiet = self.enter(daemon.connect())

        def all_dropped():
            trickles[:] = [sock for sock in trickles if not is_closed(sock)]
            for sock in trickles:
                sock.send(b"x")
            time.sleep(0.05)
            return not trickles

        wait_until(all_dropped, "the slow senders to be dropped")
        quiet.sendall(HEALTH)
        self.assertEqual(read_reply(quiet).status, 200)

    def upload_steadily(self, daemon, seconds):
        """A kilobyte every 20 ms."""
        pieces = [b'{"from": [0, 0], "to": [2, 1]}'.ljust(1000)] + [b" " * 1000] * (50 * seconds)
        with daemon.connect() as sock:
            sock.sendall(UPLOAD % (1000 * len(pieces)))
            for piece in pieces:
                sock.sendall(piece)
                time.sleep(0.02)
            return read_reply(sock)

    def test_a_steady_upload_outlasts_the_timeout_if_it_keeps_the_rate(self):
        daemon = self.serve("--receive-timeout", 1, "--min-rate", "1K")
        self.assertEqual(self.upload_steadily(daemon, 2).json, {"range": 3})
        daemon = self.serve("--receive-timeout", "0.3", "--min-rate", "1M")
        self.assertRaises(ConnectionError, self.upload_steadily, daemon, PATIENCE)

    def test_a_fast_start_does_not_pay_for_a_drip(self):
        pressed = ["--receive-timeout", 3600, "--request-memory", "3M"]
        for options in ["--receive-timeout", "0.3"], pressed:
            sock = self.enter(self.serve("--min-rate", "1K", *options).connect())
            sock.sendall(UPLOAD % (4 << 20) + b" " * (1600 << 10))
            with self.assertRaises(ConnectionError):
                wait_until(lambda: not sock.send(b" "), "the drip to be dropped")

    def test_a_steady_reader_outlasts_the_timeout_and_a_stalled_one_does_not(self):
        daemon = self.serve("--send-timeout", 1, "--compute-timeout", PATIENCE)
        stalled, steady = self.enter(daemon.connect()), self.enter(daemon.connect())
        steady.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 << 10)
        for sock in stalled, steady:
            sock.sendall(HUGE_REPLY)
        response = self.enter(http.client.HTTPResponse(steady))
        response.begin()
        for _ in range(100):
            response.read(32 << 10)
            time.sleep(0.02)
        self.assertTrue(response.read().endswith(b"}\n"))
        wait_until(lambda: daemon.metric("hexmapd_slow_clients_total") == 1, "the stalled reader")

    def test_an_idle_connection_is_closed_in_the_end(self):
        sock = self.enter(self.serve("--idle-timeout", "0.2").connect())
        sock.sendall(HEALTH)
        self.assertEqual(read_reply(sock).status, 200)
        self.assertEqual(sock.recv(1), b"")

    def test_readers_that_stall_give_their_memory_back(self):
        cap = 64 << 20
        daemon = self.serve("--request-memory", cap)
        for _ in range(12):
            self.enter(daemon.connect()).sendall(HUGE_REPLY)
        wait_until(lambda: daemon.metric('hexmapd_errors_total{code="overloaded"}') > 0)
        self.assertLessEqual(daemon.metric("hexmapd_request_memory_bytes"), cap)
        self.assertEqual(daemon.get("/v1/area?center=0,0&radius=10").status, 200)
        wait_until(lambda: daemon.get("/v1/area?center=0,0&radius=600").status == 200)

    def test_bodies_share_the_memory_cap(self):
        daemon = self.serve("--request-memory", "2M")
        for body in [b" " * (3 << 20), b"[" + b"{}," * 100000 + b"{}]"]:
            self.assertProblem(daemon.post("/v1/batch", body), 503, "overloaded")
        wait_until(lambda: daemon.metric("hexmapd_request_memory_bytes") < 1 << 20)

    def test_any_number_of_connections_ready_at_once_are_served(self):
        daemon = self.serve("--threads", 1)
        sockets = [self.enter(daemon.connect()) for _ in range(257)]
        wait_until(lambda: daemon.metric("hexmapd_connections") == len(sockets) + 1)
        for ready in [127, 128, 129, 256]:
            daemon.process.send_signal(signal.SIGSTOP)
            for sock in sockets[:ready]:
                sock.sendall(HEALTH)
            daemon.process.send_signal(signal.SIGCONT)
            self.assertEqual({read_reply(sock).status for sock in sockets[:ready]}, {200})

    def test_thousands_of_connections_are_held(self):
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        daemon = self.serve()
        sockets = [self.enter(daemon.connect()) for _ in range(min(3000, most - 200))]
        for sock in sockets:
            sock.sendall(HEALTH)
        self.assertEqual({read_reply(sock).status for sock in sockets}, {200})

    def test_running_out_of_descriptors_harms_nobody_who_is_connected(self):
        def few_descriptors():
            resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))

        daemon = self.serve("--threads", 1, self.folder(a=plain_map()), preexec_fn=few_descriptors)
        self.assertEqual(daemon.get("/healthz").status, 200)
        crowd = [self.enter(daemon.connect()) for _ in range(150)]
        self.assertProblem(read_reply(crowd[-1]), 503, "overloaded", says="max-connections")
        daemon.reload()
        self.assertNotIn("error", daemon.log)
        self.assertEqual(daemon.get("/healthz").status, 200)

        def newcomer_is_served():
            with socket.create_connection((daemon.host, daemon.port), PATIENCE) as sock:
                sock.sendall(HEALTH)
                return read_reply(sock).status == 200

        wait_until(newcomer_is_served, "the silent crowd to make way")
