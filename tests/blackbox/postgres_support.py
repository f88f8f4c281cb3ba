"""Live maps in a real PostgreSQL, the network on the way to it, and nginx in front."""

import contextlib
import functools
import shutil
import socket
import subprocess
import threading
import unittest

from live_support import LiveCase, LiveDaemon
from postgres_cluster import Cluster, free_port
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

    def start_with_relay(self, **options):
        """A replica, whose `relay` is its way to the database."""
        relay = self.enter(Relay(cluster().port))
        url = self.state.replace(f":{cluster().port}/", f":{relay.port}/")
        daemon = self.start("--state", url, **options)
        daemon.relay = relay
        return daemon

    def await_health(self, daemon, store):
        wait_until(
            lambda: daemon.get("/healthz").json["store"] == store, f"a store that is {store}"
        )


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


NGINX_FRAME = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include replicas.conf;
}
"""


class Nginx(LiveDaemon):
    """Runs the shipped config with other ports, and is spoken to as a daemon is."""

    def __init__(self, folder, ports):
        self.host, self.port = "127.0.0.1", free_port()
        self.access_log = folder / "hexmapd.log"
        config = (ROOT / "conf" / "nginx-replicas.conf").read_text()
        for shipped, port in zip([8066, 8071, 8072, 8073], [self.port, *ports], strict=True):
            config = config.replace(f"127.0.0.1:{shipped}", f"127.0.0.1:{port}")
        (folder / "replicas.conf").write_text(config.replace("/var/log/nginx", str(folder)))
        (folder / "nginx.conf").write_text(NGINX_FRAME)
        self._log = open(folder / "error.log", "a+", encoding="utf-8")
        self._local, self._connections = threading.local(), []
        nginx = shutil.which("nginx") or "/usr/sbin/nginx"
        self.process = subprocess.Popen(
            [nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
            stdout=subprocess.PIPE,
            stderr=self._log,
        )
        wait_until(lambda: (folder / "nginx.pid").exists() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
