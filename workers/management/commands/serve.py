import ipaddress
import logging
import signal
import socket
import sys
import threading
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError, close_old_connections
from OpenSSL import SSL

from detection.commands.options import add_scale, read_scale
from webapp.accounts.first_user import needs_administrator, setup_path
from webapp.intake.files.ftp import ftp_server
from webapp.intake.quiet import HEARTBEAT_SECONDS, record_uptime
from webapp.prepare import prepare_site
from workers import demo
from workers.chores import start_chores
from workers.runner import start_runner
from workers.web_server import web_server

log = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Migrates the database, then runs the site and, without REDIS_URL, the embedded runner."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to the network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--demo",
            nargs="?",
            type=Path,
            const=True,
            metavar="FOLDER",
            help="fill a demo site with generated boards, or with the scans in a folder",
        )
        add_scale(parser, required=False)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        server_socket = _listen(host, port, "--port")
        ftp_socket = _listen(host, settings.FTP_PORT, "KNOTLINE_FTP_PORT") if settings.FTP_PORT else None
        prepare_site()
        login = self._start_demo(Namespace(**options)) if options["demo"] else None
        if not ipaddress.ip_address(server_socket.getsockname()[0]).is_loopback and not settings.CHOSEN_HOSTS:
            settings.ALLOWED_HOSTS = ["*"]  # cameras use whichever address the mill's network gave this machine
        server = web_server(server_socket)
        if ftp_socket:
            _start_ftp(ftp_socket)
        record_uptime(restarted=True)
        threading.Thread(target=_keep_running, daemon=True).start()
        start_chores()

        shown_host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        url = settings.SITE_URL or f"http://{shown_host}:{server_socket.getsockname()[1]}"
        print(f"Knotline is at {url}/ and keeps its data in {settings.DATA_DIR}", flush=True)
        if ftp_socket:
            print(f"Cameras can send files over FTP to port {settings.FTP_PORT}", flush=True)
        if login:
            print(f"Log in as {demo.USERNAME} with the password {login}", flush=True)
        elif needs_administrator():
            print(f"Create its administrator with this one-time link: {url}{setup_path()}", flush=True)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        server.run()

    def _start_demo(self, options: Namespace) -> str:
        if options.demo is True:
            return demo.start(None)
        if not (options.mm_per_px and options.length_axis):
            raise CommandError("A folder of scans needs its scale: add --mm-per-px X,Y and --length-axis x|y.")
        return demo.start((options.demo, read_scale(options)))


def _listen(host: str, port: int, setting: str) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try another {setting}.") from error


def _start_ftp(listening: socket.socket) -> None:
    try:
        server = ftp_server(listening)
    except SSL.Error as error:
        raise CommandError("KNOTLINE_FTP_CERTIFICATE must hold a certificate and its private key.") from error
    except socket.gaierror as error:
        raise CommandError("KNOTLINE_FTP_ADDRESS must be an IPv4 address, or a name that has one.") from error
    threading.Thread(target=server.serve_forever, name="ftp", daemon=True).start()


def _keep_running() -> None:
    """Records that the site is up, and replaces the embedded runner if a scan has crashed it."""
    runner = None
    while threading.main_thread().is_alive():
        if not settings.REDIS_URL and not (runner and runner.is_alive()):
            runner = start_runner()
        time.sleep(HEARTBEAT_SECONDS)
        try:
            close_old_connections()
            record_uptime()
        except DatabaseError as error:
            log.warning("The database is unavailable: %s", error)
