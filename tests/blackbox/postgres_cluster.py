"""A throw-away PostgreSQL cluster, for tests and benchmarks. It listens on loopback alone."""

import contextlib
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PASSWORD = "pw" + secrets.token_hex(8)

# The user's own settings must not steer anything here to another server.
for name in [name for name in os.environ if name.startswith("PG")]:
    del os.environ[name]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def program(name: str) -> str:
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(found[-1]) if found else name


def unprivileged() -> dict[str, Any]:
    """Options for Popen, since PostgreSQL does not run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Cluster:
    """Its databases belong to `game`, a user with no special rights."""

    def __init__(self, **settings: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="hexmap-postgres-"))
        self.port = free_port()
        self.settings = {
            "listen_addresses": "127.0.0.1",
            "port": str(self.port),
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",
            **settings,
        }
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Cluster":
        with contextlib.ExitStack() as unless_started:
            unless_started.push(self)
            self.create()
            self.start()
            self.sql(self.admin_url, f"CREATE USER game PASSWORD '{PASSWORD}'")
            unless_started.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
        shutil.rmtree(self.folder)

    def create(self) -> None:
        (self.folder / "password").write_text(PASSWORD)
        if owner := unprivileged():
            for path in self.folder, self.folder / "password":
                os.chown(path, owner["user"], owner["group"])
        login = ["--username=admin", "--auth=scram-sha-256", "--pwfile=password"]
        subprocess.check_output(
            [program("initdb"), "--no-sync", "--no-locale", "--encoding=UTF8", *login, "data"],
            cwd=self.folder,
            **owner,
        )

    def start(self) -> None:
        options = [f"--{name}={value}" for name, value in self.settings.items()]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                [program("postgres"), "-D", "data", *options],
                cwd=self.folder,
                stderr=log,
                **unprivileged(),
            )
        while subprocess.call([program("pg_isready"), "--quiet", "--dbname", self.admin_url]):
            if self.process.poll() is not None:
                raise RuntimeError((self.folder / "log").read_text())
            time.sleep(0.02)

    def signal_all(self, number: int) -> list[int]:
        """Signals the server and each of its children, and gives the children's ids."""
        assert self.process
        server = self.process.pid
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no more of them
        listing = Path(f"/proc/{server}/task/{server}/children").read_text()
        children = [int(child) for child in listing.split()]
        for each in *children, server:
            os.kill(each, number)
        return children

    def kill(self) -> None:
        """Loses whatever the server had not written out."""
        assert self.process
        children = self.signal_all(signal.SIGKILL)
        self.process.wait()
        # A new server will not start while an old process has the shared memory.
        for child in children:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                while Path(f"/proc/{child}/maps").read_text():
                    time.sleep(0.01)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        self.signal_all(signal.SIGSTOP)
        try:
            yield
        finally:
            self.signal_all(signal.SIGCONT)

    def url(self, database: str, user: str = "game") -> str:
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}?sslmode=disable"

    @property
    def admin_url(self) -> str:
        return self.url("postgres", "admin")

    def new_database(self, options: str = "") -> str:
        """Gives its URL."""
        name = "maps_" + secrets.token_hex(4)
        self.sql(self.admin_url, f"CREATE DATABASE {name} OWNER game {options}")
        return self.url(name)

    @staticmethod
    def sql(url: str, script: str) -> str:
        command = [program("psql"), "-XqAt", "--set=ON_ERROR_STOP=1", url]
        return subprocess.check_output(command, input=script, encoding="utf-8").strip()
