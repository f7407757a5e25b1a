"""A small web server on loopback, for sites that exist only as a function."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple


class Answer(NamedTuple):
    text: str
    media_type: str = "text/plain"
    status: int = 200


NOT_FOUND = Answer("Not found.", status=404)

# Given the LABEL of `LABEL.localhost`, the path with its query, and the port.
Answering = Callable[[str, str, int], Answer]


@contextmanager
def serving(answer: Answering, usual_port: int) -> Iterator[int]:
    """Give the port, which is part of each site's name: the usual one, unless it is taken."""
    try:
        server = _Server(answer, usual_port)
    except OSError:
        server = _Server(answer, 0)
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128  # every site is asked at once

    def __init__(self, answer: Answering, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.answer = answer


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # the crawl was interrupted
            super().handle()

    def do_GET(self) -> None:
        label = self.headers.get("Host", "").partition(".")[0]
        text, media_type, status = self.server.answer(label, self.path, self.server.server_address[1])
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: standard error is the survey's."""
