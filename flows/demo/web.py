"""Serves the invented sites on loopback, each under its own `.localhost` name."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from flows.demo.documents import Answer, answer
from flows.demo.story import MONTHS, invented_sites
from survey.records import Site

USUAL_PORT = 8926  # the port is part of a site's name, which should be the same every time


class InventedWeb(ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 128  # every site is asked at once

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.port = self.server_address[1]
        self.month = MONTHS[0]
        self.sites = {f"{site.label}.localhost:{self.port}": site for site in invented_sites()}

    def seeds(self) -> list[Site]:
        """The list of sites in the present month."""
        return [
            Site(name, (f"http://{name}/",), site.kind)
            for name, site in sorted(self.sites.items())
            if self.month in site.listed
        ]


@contextmanager
def invented_web(port: int = USUAL_PORT) -> Iterator[InventedWeb]:
    """Serve on `port`, or on any other when that is taken."""
    try:
        web = InventedWeb(port)
    except OSError:
        web = InventedWeb(0)
    with web:
        threading.Thread(target=web.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield web
        finally:
            web.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: InventedWeb

    def handle(self) -> None:
        with suppress(ConnectionError):  # the crawl was interrupted
            super().handle()

    def do_GET(self) -> None:
        web = self.server
        site = web.sites.get(self.headers["Host"])
        status, media_type, text = (
            answer(site, web.month, self.path, web.port) if site else Answer(404, "text/plain", "")
        )
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: standard error is the survey's."""
