"""Real servers on loopback, each in a folder of its own, that can be killed and started again."""

import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import URLError

import psutil
import psycopg


def wait_for(condition, seconds=90, ignoring=URLError, pause=0.1):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(ignoring, ConnectionError, HTTPException):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class Service:
    def __init__(self, command, log, **options):
        self.command, self.log, self.options, self.process = list(map(str, command)), log, options, None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        """Unless it is running."""
        if self.process is None or self.process.poll() is not None:
            with self.log.open("ab") as log:
                self.process = subprocess.Popen(
                    self.command, stdout=log, stderr=log, start_new_session=True, **self.options
                )

    def children(self):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self.process.pid).children(recursive=True) if self.process.poll() is None else []
        return []

    def kill(self):
        """As a power cut would."""
        if self.process:
            children = self.children()  # Postgres's are not in its group
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self.process.wait()
            self.process = None


class Redis(Service):
    """It keeps nothing, so it comes back empty."""

    def __init__(self, folder):
        [port] = free_ports(1)
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        super().__init__(command, folder / "redis.log")


def postgres_programs():
    """Their folder, if Postgres is installed."""
    found = [*filter(None, [shutil.which("initdb")]), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
    return Path(found[-1]).parent if found else None


class Postgres(Service):
    """Its own user must be able to reach the folder."""

    def __init__(self, folder):
        [port] = free_ports(1)
        self.url = f"postgres://knotline@127.0.0.1:{port}/postgres"
        data, owner = folder / "postgres", {"user": "postgres"} if os.geteuid() == 0 else {}  # it refuses to be root
        if not data.exists():
            data.mkdir()
            if owner:
                folder.chmod(0o711)
                shutil.chown(data, **owner)
            create = [postgres_programs() / "initdb", data, "--username=knotline", "--auth=trust", "--no-sync"]
            subprocess.run([*create, "-E", "UTF8", "--locale=C"], check=True, capture_output=True, cwd=data, **owner)
        command = [postgres_programs() / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, folder / "postgres.log", cwd=data, **owner)

    def __enter__(self):
        wait_for(super().__enter__().answers)
        return self

    def __exit__(self, *_):
        self.start()  # only a Postgres that is asked to stop gives back its shared memory
        with suppress(TimeoutError):
            wait_for(self.answers, 30)
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class S3(Service):
    """SeaweedFS, whose program is `weed`."""

    KEY, SECRET = "knotline", "a/secret+key"

    def __init__(self, folder):
        parts = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = free_ports(len(parts))
        self.endpoint = f"http://127.0.0.1:{ports[0]}"
        keys = [{"accessKey": self.KEY, "secretKey": self.SECRET}]
        users = folder / "s3.json"
        users.write_text(json.dumps({"identities": [{"name": "knotline", "credentials": keys, "actions": ["Admin"]}]}))
        options = {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": folder,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 30,
            "s3": "true",
            "s3.config": users,
            "s3.port.iceberg": 0,
            **dict(zip(parts, ports, strict=True)),
        }
        command = ["weed", "server", *(f"-{name}={value}" for name, value in options.items())]
        super().__init__(command, folder / "s3.log", cwd=folder)


class Receiver(ThreadingHTTPServer):
    """A webhook's other end, in this process. `answer` may be replaced."""

    def __init__(self):
        self.calls = []
        super().__init__(("127.0.0.1", 0), _Call)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, wire):
        wire.write(b"HTTP/1.1 204 No Content\r\n\r\n")


class _Call(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(self.body) == length:
            self.server.calls.append(self)
            with suppress(ConnectionError):
                self.server.answer(self.wfile)
