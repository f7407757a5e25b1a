"""A webhook on loopback, for `--notify`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer


class Receiver(HTTPServer):
    PASSWORD = "open-sesame"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://me:{self.PASSWORD}@127.0.0.1:{self.server_port}/hook"
        self.messages = []
        self.is_up = True
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.is_up:
            self.server.messages.append(message)
        self.send_response(200 if self.server.is_up else 500)
        self.end_headers()

    def log_message(self, *arguments):
        pass
