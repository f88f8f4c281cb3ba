"""Real nginx on loopback, unprivileged, with a shipped config."""

import http.client
import os
import shutil
import ssl
import subprocess

from live_support import LiveDaemon
from postgres_cluster import free_port, unprivileged
from support import PATIENCE, ROOT, wait_until

HOST = "maps.example"
FRAME = """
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
    include shipped.conf;
}
"""


class Nginx(LiveDaemon):
    """It is spoken to as a daemon is."""

    def __init__(self, folder, name, listen, replacements):
        """Runs conf/`name` from `folder`, with a free port in place of the text `listen`."""
        self.host, self.port = "127.0.0.1", free_port()
        self.access_log = folder / "hexmapd.log"
        config = (ROOT / "conf" / name).read_text()
        own = {listen: f"listen {self.host}:{self.port}", "/var/log/nginx": folder}
        for shipped, used in {**own, **replacements}.items():
            assert shipped in config, shipped
            config = config.replace(shipped, str(used))
        (folder / "shipped.conf").write_text(config)
        (folder / "nginx.conf").write_text(FRAME)
        # A copy, since another user may be unable to reach a program in the checkout.
        nginx = shutil.copy(shutil.which("nginx") or "/usr/sbin/nginx", folder)
        if owner := unprivileged():
            for path in folder, *folder.iterdir():
                os.chown(path, owner["user"], owner["group"])
        self._launch([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], cwd=folder, **owner)
        wait_until(lambda: (folder / "nginx.pid").exists() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log


class Front(Nginx):
    """conf/nginx.conf. Its clients check the certificate, for HOST, but connect to loopback."""

    def __init__(self, folder, daemon, changes={}):
        make_certificate = (
            "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
            f"-subj /CN={HOST} -addext subjectAltName=DNS:{HOST} "
            "-keyout key.pem -out certificate.pem"
        )
        subprocess.run(make_certificate.split(), cwd=folder, check=True, capture_output=True)
        self.folder = folder
        self.tls = ssl.create_default_context(cafile=folder / "certificate.pem")
        replacements = {
            "listen [::]:443 ssl http2;": "",
            "127.0.0.1:8066": f"127.0.0.1:{daemon.port}",
            "/etc/ssl/hexmapd": folder,
            "/var/cache/hexmapd-nginx": folder / "cache",
            **changes,
        }
        super().__init__(folder, "nginx.conf", "listen 443", replacements)

    def connect(self):
        return self.tls.wrap_socket(super().connect(), server_hostname=HOST)

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE)
        connection.sock, connection.auto_open = self.connect(), False
        self._local.connection = connection
        self._connections.append(connection)
        return super().request(method, path, body, {"Host": HOST, **(headers or {})})

    def cached(self, path, headers=None):
        """The reply, and what the cache did. The log has a line for each earlier request."""
        line = len(self._connections)
        reply = self.get(path, headers=headers)
        wait_until(lambda: self.access_log.read_text().count("\n") > line, "the log")
        return reply, self.access_log.read_text().splitlines()[line].split("cache=")[1]

    def files(self):
        """All that nginx has written: logs, cache and temporary files."""
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())
