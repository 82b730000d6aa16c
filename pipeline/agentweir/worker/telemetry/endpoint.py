"""The worker's HTTP endpoint. It has its own threads, so it answers while the worker is busy."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple

from agentweir.base.errors import AgentweirError

log = logging.getLogger(__name__)

DEFAULT_ADDRESS = "127.0.0.1:9464"


class Response(NamedTuple):
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK


Routes = Mapping[str, Callable[[], Response]]


@contextmanager
def serving(setting: str | None, routes: Routes, port_offset: int = 0) -> Iterator[None]:
    """Serves the routes for as long as the block runs.

    ``setting`` is HOST:PORT, ``off``, or None for the default address if that is free.
    """
    server = None if setting == "off" else _listen(setting, routes, port_offset)
    if server is None:
        yield
        return
    with server:
        threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def _listen(setting: str | None, routes: Routes, port_offset: int) -> _HttpServer | None:
    host, _, first_port = (setting or DEFAULT_ADDRESS).rpartition(":")
    port = int(first_port) and int(first_port) + port_offset  # 0 is any free port.
    try:
        server = _HttpServer(host.strip("[]"), port, routes)
    except (OSError, OverflowError) as error:
        problem = f"cannot serve metrics on {host}:{port}: {getattr(error, 'strerror', error)}"
        if setting:
            raise AgentweirError(problem) from None
        log.warning("%s; going on without them. --metrics HOST:PORT names another place", problem)
        return None
    log.info("metrics at http://%s:%d/metrics", host, server.server_address[1])
    return server


class _HttpServer(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True

    def __init__(self, host: str, port: int, routes: Routes) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.routes = routes
        super().__init__((host, port), _Handler)

    def handle_error(self, request: object, client_address: object) -> None:
        log.debug("a request to the endpoint failed", exc_info=True)


class _Handler(BaseHTTPRequestHandler):
    server: _HttpServer
    timeout = 10

    def do_GET(self) -> None:
        route = self.server.routes.get(self.path.partition("?")[0])
        response = route() if route else Response(b"not found\n", status=HTTPStatus.NOT_FOUND)
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing: a line for each scrape would drown the worker's log."""
