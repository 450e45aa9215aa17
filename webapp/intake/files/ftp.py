"""The FTP and FTPS receiver. A scan is durable before its transfer, or its rename, is acknowledged."""

import errno
import logging
import socket
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings
from django.db import close_old_connections, connection
from OpenSSL import SSL
from pyftpdlib.handlers import DTPHandler, FTPHandler, TLS_DTPHandler, TLS_FTPHandler
from pyftpdlib.servers import ThreadedFTPServer

from detection.errors import InputError
from detection.imaging.decode import MAX_BYTES, DamagedImageError, read_image
from webapp.intake.activity import note_refusal
from webapp.intake.files.ftp_disk import CameraDisk
from webapp.intake.files.ftp_logins import CameraLogins
from webapp.intake.files.names import is_scan, is_sidecar, read_address
from webapp.intake.models import Camera
from webapp.intake.overload import OUTAGES, OverloadedError, UnavailableError, require_room
from webapp.intake.receive import receive_scan

_UNSUPPORTED = ("APPE", "REST", "STOU", "RETR", "MDTM", "MFMT", "MLST", "SITE CHMOD")
log = logging.getLogger(__name__)


class _Transfer(DTPHandler):
    def handle_read_event(self) -> None:
        """Ends a file once it is past the limit. It is then refused for its size, like any other."""
        super().handle_read_event()
        if self.tot_bytes_received > MAX_BYTES:
            self.handle_close()


class _Session(FTPHandler):
    authorizer = CameraLogins()
    abstracted_fs = CameraDisk
    banner = "Knotline"
    timeout = 3600  # cameras stay connected through a break
    _rnfr: str | None

    def ftp_PASS(self, line: str) -> None:
        try:
            super().ftp_PASS(line)
        except OUTAGES:
            self.respond(f"421 {UnavailableError()}")
            self.close_when_done()
        finally:
            connection.close()  # an idle session holds none

    def handle_auth_success(self, home: str, password: str, msg_login: str) -> None:
        super().handle_auth_success(self.home, password, msg_login)
        self._current_type = "i"  # for cameras that never ask for binary mode

    def on_disconnect(self) -> None:
        connection.close()

    def ftp_STOR(self, file: str, mode: str = "w") -> None:
        if refusal := self._attempt(file, lambda camera: require_room()):
            self.respond(refusal)
        else:
            super().ftp_STOR(file, mode)

    def respond(self, resp: str, logfun: Callable[..., None] = log.debug) -> None:
        """The library acknowledges a transfer before it hands the file over. `on_file_received` answers instead."""
        transfer = self.data_channel
        if not (resp.startswith("226") and transfer is not None and transfer.receive and transfer.transfer_finished):
            super().respond(resp, logfun)

    def on_file_received(self, file: str) -> None:
        answer = self._deliver(Path(file), self.fs.destinations.pop(file))
        super().respond(answer or "226 Received.")

    def on_incomplete_file_received(self, file: str) -> None:
        Path(file).unlink(missing_ok=True)

    def ftp_RNTO(self, path: str) -> None:
        source, self._rnfr = self._rnfr, None
        if source is None:
            self.respond("503 Use RNFR first.")
        elif source in self.fs.taken:
            self.fs.taken = {path: self.fs.taken[source]}
            self.respond("250 Renamed.")
        else:
            self.respond(self._deliver(Path(source), path) or "250 Renamed.")

    def _deliver(self, file: Path, destination: str) -> str | None:
        """Takes a scan, drops a sidecar, and holds anything else for a rename. Returns the refusal, if any."""
        name = self._name(destination)

        def deliver(camera: Camera) -> None:
            size = file.stat().st_size
            if is_scan(name) or size > MAX_BYTES:
                with file.open("rb") as opened:
                    receive_scan(camera, read_image(opened), read_address(name, camera.name_pattern))
            elif not is_sidecar(name):
                Path(destination).parent.mkdir(parents=True, exist_ok=True)
                file.replace(destination)
                self.fs.taken = {}
                return
            self.fs.taken = {destination: size}
            file.unlink()

        refusal = self._attempt(destination, deliver)
        if refusal and not file.is_relative_to(self.home):  # one that is held stays, for the rename to be tried again
            file.unlink(missing_ok=True)
        return refusal

    def _name(self, path: str) -> PurePosixPath:
        return PurePosixPath(self.fs.fs2ftp(path).replace("\\", "/").lstrip("/"))

    def _attempt(self, path: str, step: Callable[[Camera], None]) -> str | None:
        """A reply in the 400s means that the file should be sent again, and one in the 500s that it should not."""
        try:
            close_old_connections()
            camera = Camera.with_token(self.password)  # afresh, since a session may last for weeks
            if camera is None:
                return "530 The token has been revoked."
            try:
                step(camera)
            except InputError as error:
                note_refusal(camera, str(self._name(path)), error)
                return f"{451 if isinstance(error, DamagedImageError) else 553} {' '.join(str(error).split())}"
        except OverloadedError as error:
            return f"452 {error}"
        except OUTAGES as error:
            if isinstance(error, OSError) and error.errno == errno.ENAMETOOLONG:
                return "553 The name is too long."
            log.error("Could not serve a camera", exc_info=error)
            return f"451 {UnavailableError()}"
        return None


def _tls_context(pem_file: str) -> SSL.Context:
    """Not TLS 1.3, whose server sends tickets after the handshake.

    A client that hangs up without reading them resets the connection, and the end of its file is lost.
    """
    context = SSL.Context(SSL.TLS_SERVER_METHOD)
    context.set_min_proto_version(SSL.TLS1_2_VERSION)
    context.set_max_proto_version(SSL.TLS1_2_VERSION)
    context.use_certificate_chain_file(pem_file)
    context.use_privatekey_file(pem_file)
    return context


def ftp_server(listening: socket.socket) -> ThreadedFTPServer:
    """With a certificate, each camera may ask for TLS. Each session has a thread, since storing a scan blocks."""
    ports = [int(port) for port in settings.FTP_DATA_PORTS.split("-") if port]
    secure = bool(settings.FTP_CERTIFICATE)
    bases = (_Session, TLS_FTPHandler) if secure else (_Session,)
    options: dict[str, Any] = {
        "dtp_handler": type("Transfer", (_Transfer, TLS_DTPHandler), {}) if secure else _Transfer,
        "proto_cmds": {name: about for name, about in bases[-1].proto_cmds.items() if name not in _UNSUPPORTED},
        "ssl_context": _tls_context(settings.FTP_CERTIFICATE) if secure else None,
        "masquerade_address": socket.gethostbyname(settings.FTP_ADDRESS) if settings.FTP_ADDRESS else None,
        "passive_ports": range(ports[0], ports[1] + 1) if ports else None,
    }
    return ThreadedFTPServer(listening, type("Session", bases, options))
