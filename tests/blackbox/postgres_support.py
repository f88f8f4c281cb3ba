"""Live maps in a real PostgreSQL, the network on the way to it, and nginx in front."""

import contextlib
import functools
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from live_support import LiveCase
from nginx_support import Nginx
from postgres_cluster import PASSWORD, Cluster, free_port, program, unprivileged
from support import BUILD, ROOT, wait_until

HAS_POSTGRESQL = "#define HAVE_POSTGRESQL 1" in (BUILD / "config.h").read_text()


@functools.cache
def cluster():
    """One for each test file. Its defaults lose recent commits in a crash, unless overruled."""
    made = Cluster(
        synchronous_commit="off",
        wal_writer_delay="10s",
        default_transaction_isolation="serializable",
        fsync="off",
    ).__enter__()

    def remove():
        cluster.cache_clear()
        made.__exit__()

    unittest.addModuleCleanup(remove)
    return made


@unittest.skipUnless(HAS_POSTGRESQL, "built without libpq")
class PostgresCase(LiveCase):
    def new_state(self):
        return cluster().new_database()

    def sql(self, script):
        return cluster().sql(self.state, script)

    def start_with_relay(self, *more, **options):
        """A replica, whose `relay` is its way to the database."""
        relay = self.enter(Relay(cluster().port))
        url = self.state.replace(f":{cluster().port}/", f":{relay.port}/")
        daemon = self.start("--state", url, *more, **options)
        daemon.relay = relay
        return daemon

    def await_health(self, daemon, store):
        wait_until(
            lambda: daemon.get("/healthz").json["store"] == store, f"a store that is {store}"
        )


@contextlib.contextmanager
def pooler(url, mode, round_robin=0):
    """Runs PgBouncer before the cluster, and gives the URL that leads through it."""
    places = [os.environ["PATH"], "/usr/sbin", str(ROOT / "build" / "tools")]
    pgbouncer = shutil.which("pgbouncer", path=os.pathsep.join(places))
    if not pgbouncer:
        raise unittest.SkipTest("needs pgbouncer; run scripts/setup test")
    port = free_port()
    pooled = url.replace(f":{cluster().port}/", f":{port}/")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        Path(folder, "users").write_text(f'"game" "{PASSWORD}"\n')
        Path(folder, "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster().port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = users\npool_mode = {mode}\n"
            f"server_round_robin = {round_robin}\nmin_pool_size = 2\n"
        )
        # A copy, since the user that it runs as may not reach the source tree.
        command = [shutil.copy(pgbouncer, folder), "--quiet", "ini"]
        with subprocess.Popen(command, cwd=folder, **unprivileged()) as process:
            try:
                probe = [program("pg_isready"), "--quiet", "--dbname", pooled]
                wait_until(lambda: subprocess.call(probe) == 0, "PgBouncer")
                yield pooled
            finally:
                process.kill()


def keep_all(chunk):
    return chunk


class Server:
    """Runs `attend` on a thread for each connection to a loopback port."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sockets = []
        threading.Thread(target=self.accept_all, daemon=True).start()

    def accept_all(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                self.sockets.append(client)
                threading.Thread(target=self.attend, args=[client], daemon=True).start()

    def cut(self):
        for each in list(self.sockets):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for each in self.listener, *self.sockets:
            each.close()


class Relay(Server):
    """Passes what a replica sends through `upward`, and each message to it through `downward`."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.mend()
        super().__init__()

    def mend(self):
        self.upward = self.downward = keep_all

    def silence(self):
        self.upward = self.downward = lambda _: b""

    def attend(self, client):
        with contextlib.suppress(OSError):
            server = socket.create_connection(("127.0.0.1", self.target_port))
            self.sockets.append(server)
            for each in client, server:
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self.pass_down, args=[server, client], daemon=True).start()
            while chunk := client.recv(65536):
                server.sendall(self.upward(chunk))
            if self.upward is keep_all:
                server.shutdown(socket.SHUT_WR)
        with contextlib.suppress(OSError):
            client.shutdown(socket.SHUT_RDWR)

    def pass_down(self, server, client):
        """A message is a letter, then its length."""
        with contextlib.suppress(OSError), server.makefile("rb") as stream:
            while len(start := stream.read(5)) == 5:
                message = start + stream.read(int.from_bytes(start[1:], "big") - 4)
                client.sendall(self.downward(message))
        with contextlib.suppress(OSError):
            if self.downward is keep_all:
                client.shutdown(socket.SHUT_RDWR)


def nginx_for_replicas(folder, ports, changes={}):
    shipped = [f"127.0.0.1:{port}" for port in (8071, 8072, 8073)]
    used = [f"127.0.0.1:{port}" for port in ports]
    servers = dict(zip(shipped, used, strict=True))
    return Nginx(folder, "nginx-replicas.conf", "listen 127.0.0.1:8066", {**servers, **changes})
