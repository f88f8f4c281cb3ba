"""Both shipped configs, in real nginx, in front of mock daemons that die, hang or refuse."""

import contextlib
import http.client
import json

from nginx_support import Front
from postgres_support import Server, nginx_for_replicas
from support import Case

WRITES = "PUT", "PATCH", "DELETE"
EVENTS = "/v1/maps/m/events"
PATHS = "/v1/maps/m", "/v1/maps/m/", "/v1/maps/m/cells", "/v1/batch", EVENTS, EVENTS + "/"
DIE, HANG = "die", "hang"


class Mock(Server):
    """Reads each request whole, notes it, and does what `answer` gives: a status, DIE or HANG."""

    def __init__(self, received):
        self.received = received
        self.answer = lambda is_reused: 200
        super().__init__()

    def attend(self, client):
        is_reused = False
        with contextlib.suppress(OSError), client, client.makefile("rb") as stream:
            while line := stream.readline():
                length = int(http.client.parse_headers(stream).get("Content-Length", 0))
                self.received.append((self, line.split()[0].decode(), stream.read(length)))
                answer = self.answer(is_reused)
                if answer == DIE:
                    return
                if answer != HANG:
                    body = json.dumps({"code": "mock", "port": self.port})
                    head = f"HTTP/1.1 {answer} X\r\nContent-Length: {len(body)}\r\n\r\n"
                    client.sendall((head + body).encode())
                is_reused = True


class EitherConfig:
    """A subclass gives `mock_count` and `start_front`."""

    def setUp(self):
        self.received = []
        self.mocks = [self.enter(Mock(self.received)) for _ in range(self.mock_count)]

    def answer_with(self, answer):
        for mock in self.mocks:
            mock.answer = answer if callable(answer) else lambda is_reused: answer
        self.received.clear()

    def assertAsksToReconnect(self, reply):
        self.assertEqual((reply.status, reply.body), (200, b"retry: 1000\n"))
        self.assertEqual(reply.headers.get_all("Content-Type"), ["text/event-stream"])
        self.assertEqual(reply.headers.get_all("Access-Control-Allow-Origin"), ["*"])
        self.assertEqual(reply.headers["Cache-Control"], "no-store")

    def test_a_write_is_sent_once(self):
        for method in WRITES:
            for path in PATHS:
                for is_kept_alive in False, True:
                    case = self.subTest(method=method, path=path, is_kept_alive=is_kept_alive)
                    with case, self.start_front() as front:
                        self.answer_with(200)
                        if is_kept_alive:
                            self.assertEqual(front.request(method, path, b"{}").status, 200)
                        self.answer_with(DIE)
                        self.assertEqual(front.request(method, path, b"{}").status, 502)
                        self.assertEqual([each[1:] for each in self.received], [(method, b"{}")])

    def test_a_refused_write_is_sent_once(self):
        front = self.enter(self.start_front())
        for method in WRITES:
            self.answer_with(503)
            reply = front.write(method, "m", {})
            self.assertEqual((reply.status, reply.code, len(self.received)), (503, "mock", 1))

    def test_a_read_is_sent_again_when_a_kept_connection_dies(self):
        for method, body in ("GET", b""), ("POST", b"x" * 100_000):
            with self.subTest(method), self.start_front() as front:
                self.answer_with(lambda is_reused: DIE if is_reused else 200)
                for _ in range(2):
                    self.assertEqual(front.request(method, "/v1/maps/m/cells", body).status, 200)
                self.assertEqual([each[1:] for each in self.received], [(method, body)] * 3)

    def test_a_listener_is_asked_to_reconnect(self):
        front = self.enter(self.start_front())
        for failure in 503, DIE:
            self.answer_with(failure)
            for path in EVENTS, EVENTS + "/?since=3":
                self.assertAsksToReconnect(front.get(path))
        preflight = front.request("OPTIONS", EVENTS)
        self.assertIn("Last-Event-ID", preflight.headers["Access-Control-Allow-Headers"])

    def test_a_listener_is_asked_to_reconnect_after_a_timeout(self):
        self.answer_with(HANG)
        hasty = {"proxy_buffering off;": "proxy_buffering off; proxy_read_timeout 50ms;"}
        self.assertAsksToReconnect(self.enter(self.start_front(hasty)).get(EVENTS))

    def test_lasting_refusals_pass_unchanged(self):
        front = self.enter(self.start_front())
        for status in 400, 401, 404, 413:
            for path in PATHS:
                self.answer_with(status)
                reply = front.get(path)
                self.assertEqual((reply.status, reply.code), (status, "mock"))
                self.assertEqual(len(self.received), 1)


class OneDaemon(EitherConfig, Case):
    mock_count = 1

    def start_front(self, changes={}):
        return Front(self.folder(), self.mocks[0], changes)


class Replicas(EitherConfig, Case):
    mock_count = 3

    def start_front(self, changes={}):
        return nginx_for_replicas(self.folder(), [mock.port for mock in self.mocks], changes)

    def test_reads_go_to_the_one_replica_that_works(self):
        for failure in 503, DIE:
            for healthy in self.mocks:
                self.answer_with(failure)
                healthy.answer = lambda is_reused: 200
                with self.start_front() as front:
                    query = b"x" * 100_000
                    replies = [front.post("/v1/maps/m/cells", query)]
                    self.assertEqual(self.received[-1][1:], ("POST", query))
                    replies += [front.get(path) for path in (*PATHS, "/healthz")]
                self.assertEqual({reply.json["port"] for reply in replies}, {healthy.port})

    def test_one_clients_503s_move_nobody_elses_maps(self):
        front = self.enter(self.start_front())
        paths = [f"/v1/maps/m{number}" for number in range(20)]
        homes = [front.get(path).json["port"] for path in paths]
        self.answer_with(503)
        for path in paths:
            reply = front.get(path)
            self.assertEqual((reply.status, reply.code), (503, "mock"))
            self.assertAsksToReconnect(front.get(f"{path}/events"))
        self.answer_with(200)
        self.assertEqual([front.get(path).json["port"] for path in paths], homes)
