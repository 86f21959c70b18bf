"""Serves one match on the loopback address. No address of a request ever names a file."""

import json
import re
import socketserver
import sys
import threading
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from core.errors import InputError
from lab.match.folder import MatchFolder
from lab.report.page import render_page
from lab.watch.games import GamesInPlay, is_running
from lab.watch.notes import LOOPBACK
from lab.watch.standings import Standings, report_of

SECONDS_BETWEEN_LOOKS = 1.0  # however many browsers ask
SECONDS_OF_PATIENCE = 30  # with a browser that neither asks nor reads
SECONDS_OF_SILENCE = 2.5  # after which no browser is taken to be watching
# Another name that leads here is a web site's attempt to read the page (DNS rebinding).
OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?", re.IGNORECASE)
HTML, JSON, TEXT = "text/html", "application/json", "text/plain"


class MatchServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use

    def __init__(self, folder: MatchFolder, port: int) -> None:
        self._folder = folder
        self._games, self._standings = GamesInPlay(folder.path), Standings(folder)
        self._lock = threading.Lock()
        self._state, self._next_look = b"", 0.0
        self._last_answer = -SECONDS_OF_SILENCE
        try:
            super().__init__((LOOPBACK, port), PageHandler)
        except OSError as error:
            place = f"--port {port}" if port else f"the address {LOOPBACK}"
            raise InputError(f"{place} cannot be used: {error.strerror}") from error
        self.address = f"http://{LOOPBACK}:{self.server_address[1]}/"

    def content(self, path: str) -> tuple[str, bytes] | None:
        """Return the type and the bytes of what is at an address."""
        with self._lock:  # never held while a browser reads
            try:
                if path == "/state":
                    return JSON, self._current_state()
                if path == "/" and is_running(self._folder.path):
                    name = self._folder.path.resolve().name
                    page = render_page("live.html", name=name, interval=SECONDS_BETWEEN_LOOKS)
                    return HTML, page.encode(errors="replace")
                return (HTML, report_of(self._folder)) if path in ("/", "/report") else None
            finally:
                self._last_answer = time.monotonic()

    def wait_for_silence(self) -> None:
        """Return once the browsers have stopped asking, as they do when they have the report."""
        while self._lock.locked() or time.monotonic() < self._last_answer + SECONDS_OF_SILENCE:
            time.sleep(0.1)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # which is only a browser that has gone
            super().handle_error(request, client_address)

    def _current_state(self) -> bytes:
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS
            state: dict[str, object] = {"running": is_running(self._folder.path)}
            if state["running"]:
                state |= {"standings": self._standings.look(), **self._games.look()}
            self._state = json.dumps(state).encode()
        return self._state


class PageHandler(BaseHTTPRequestHandler):
    server: MatchServer
    protocol_version = "HTTP/1.1"
    timeout = SECONDS_OF_PATIENCE
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if not OWN_HOST.fullmatch(self.headers.get("Host", LOOPBACK)):
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        try:
            content = self.server.content(self.path.partition("?")[0])
        except (InputError, OSError) as error:
            self._send(HTTPStatus.SERVICE_UNAVAILABLE, TEXT, str(error).encode(errors="replace"))
            return
        if content:
            self._send(HTTPStatus.OK, *content)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, as two requests a second would bury the match's progress."""

    def _send(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)
