"""The HTTP server that `serve` runs."""

import gc
import socket
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from detection.imaging.decode import MAX_BYTES
from webapp.api.v1 import SCANS_PATH

MAX_BODY_BYTES = 4 * 2**30


class _Parser(HTTPRequestParser):
    path: str
    headers: dict[str, str]

    def parse_header(self, header_plus: bytes) -> None:
        """Waitress reads a whole body before the site sees it. A scan that is too large is passed on without one."""
        super().parse_header(header_plus)
        if self.path == SCANS_PATH and self.content_length > MAX_BYTES:
            self.body_rcv, self.content_length, self.expect_continue = None, 0, False
            self.headers["CONNECTION"] = "close"


class _Channel(HTTPChannel):
    parser_class = _Parser


def settle_memory() -> None:
    """Loads the site's code, and hides it from the garbage collector, whose full rounds would stall a page."""
    reverse("overview")
    gc.collect()
    gc.freeze()


def web_server(listening: socket.socket) -> Any:
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listening],
        threads=8,
        ident="Knotline",
        url_scheme="https" if settings.SITE_URL.startswith("https:") else "http",
        max_request_body_size=MAX_BODY_BYTES,
        recv_bytes=2**20,
        inbuf_overflow=2**23,  # a frame stays in memory; only large uploads go to a temporary file
        asyncore_use_poll=True,
    )
    server.channel_class = _Channel
    settle_memory()
    return server
