"""Real nginx on loopback, unprivileged, with a shipped config."""

import os
import shutil

from live_support import LiveDaemon
from postgres_cluster import free_port, unprivileged
from support import ROOT, wait_until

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
