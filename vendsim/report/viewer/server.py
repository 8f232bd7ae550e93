"""Serving the viewer to this machine's own browser."""

import errno
import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, urlsplit

from vendsim.core.errors import InputError, Paused
from vendsim.core.secrets import redact
from vendsim.report.viewer.files import script, static_files
from vendsim.report.viewer.live import LivePages
from vendsim.runner.replay import ReplayDiffers
from vendsim.store.database import Row

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
# At any port, since a tunnel from another machine may listen on another.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_DATA = re.compile(r"data/(overview|run-\d+-\d+)\.js")
_HINDSIGHT = re.compile(r"hindsight/(run-\d+-\d+)\.js")
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    # The data are scripts, which any site could otherwise load and read.
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Viewer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, pages: LivePages, port: int) -> None:
        self.pages = pages
        self.static = static_files()
        super().__init__((LOOPBACK, port), _Handler)
        self.url = f"http://{LOOPBACK}:{self.server_port}/"


def listen(pages: LivePages, port: int | None) -> Viewer:
    """With no port, the usual one, or any if that is taken."""
    try:
        return Viewer(pages, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listen(pages, 0)
        raise InputError(f"--port: cannot listen on port {port}: {error.strerror}. 0 takes any free port.") from None


class _Handler(BaseHTTPRequestHandler):
    server: Viewer

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        path = address.path.removeprefix("/") or "index.html"
        pages = self.server.pages
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self._refuse(HTTPStatus.FORBIDDEN, f"This viewer answers only at {self.server.url}")
        elif path in self.server.static:
            self._send(HTTPStatus.OK, path, self.server.static[path])
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self._refuse(HTTPStatus.FORBIDDEN, "Only the viewer's own pages may ask for its data.")
        elif asked := _DATA.fullmatch(path):
            query = dict(parse_qsl(address.query))
            self._answer(asked[1], lambda name: pages.data(name, query.get("have", ""), query.get("experiment", "")))
        elif asked := _HINDSIGHT.fullmatch(path):
            self._answer(asked[1], pages.work_out_hindsight)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def log_message(self, format: str, *args: object) -> None:
        """A page asks every few seconds, which would fill the terminal."""

    def _answer(self, name: str, work: Callable[[str], Row | None]) -> None:
        try:
            data = work(name)
        except (InputError, Paused, ReplayDiffers) as error:
            data = {"problem": redact(str(error))}
        self._send(HTTPStatus.OK, f"{name}.js", script(data))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "", f"{reason}\n".encode())

    def _send(self, status: HTTPStatus, path: str, body: bytes) -> None:
        kind = f"{_TYPES.get(PurePosixPath(path).suffix, 'text/plain')}; charset=utf-8"
        with suppress(ConnectionError):  # The reader has moved on.
            self.send_response(status)
            for header, value in (_HEADERS | {"Content-Type": kind, "Content-Length": str(len(body))}).items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(body)
