"""A real web on loopback, which logs what it is asked and can misbehave on request."""

import asyncio
import inspect
import threading
import time
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

LOOPBACK = ("127.0.0.0/8",)


class Request(NamedTuple):
    time: float
    host: str
    target: str
    headers: dict  # by name in lower case
    header_names: list  # as sent


def page(*hrefs, head="", body=""):
    links = "".join(f'<a href="{href}">link</a>' for href in hrefs)
    return f"<!doctype html><html><head><title>A page</title>{head}</head><body>{links}{body}</body></html>"


def feed_link(href):
    return f'<link rel="alternate" type="application/rss+xml" href="{href}">'


def xml(namespace):
    return reply(f'<root xmlns="{namespace}"/>', type="application/xml")


def head(status=200, type="text/html", **headers):
    lines = [f"HTTP/1.1 {status} Status", f"Content-Type: {type}"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "\r\n"]).encode("latin-1")


def reply(body="", status=200, type="text/html", **headers):
    body = body.encode() if isinstance(body, str) else body
    return head(status, type, Content_Length=len(body), **headers) + body


def redirect(location, status=301):
    return reply(status=status, Location=location)


def robots(*lines):
    return reply("\n".join(["User-agent: *", *lines]), type="text/plain")


def in_turn(*answers):
    """One answer after another; the last is repeated."""
    left = list(answers)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]


async def drip(writer):
    writer.write(head() + b'<html xmlns="http://www.w3.org/1999/xhtml"><body>')
    while True:
        writer.write(b" ")
        await writer.drain()
        await asyncio.sleep(0.05)


async def silence(writer):
    await asyncio.sleep(3600)


async def reset(writer):
    writer.transport.abort()


class Site(dict):
    """Answers by path; `"*"` answers any other but robots.txt.

    An answer is a page's HTML, the bytes of a whole response, a coroutine function that is given the
    connection, or a function of the request that returns one of those.
    """

    def __init__(self, web, host, port, scheme):
        self.web, self.host = web, host
        self.name = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        self.url = f"{scheme}://{self.name}"

    @property
    def asked(self):
        return [request.target for request in self.web.log if request.headers["host"] == self.name]

    @property
    def pages_asked(self):
        """Without the two requests that any site may get."""
        return [target for target in self.asked if target not in ("/robots.txt", "/sitemap.xml")]


class Web:
    def __init__(self):
        self.log = []
        self._sites = {}
        self._servers = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.port = self.listen()

    def listen(self, address="127.0.0.1", tls=None, port=0, answer=None):
        """`answer` is given each connection's reader and writer, in place of the sites."""
        starting = asyncio.start_server(answer or self._answer, address, port, ssl=tls, backlog=4096)
        server = self._call(starting)
        port = server.sockets[0].getsockname()[1]
        self._servers[address, port] = server
        return port

    def stop_listening(self, port):
        if threading.current_thread() is self._thread:
            self._servers.pop(("127.0.0.1", port)).close()
        else:
            self._call(self._stop_listening(port))

    async def _stop_listening(self, port):
        self.stop_listening(port)

    def site(self, name, answers=(), *, port=None, scheme="http"):
        """A site at NAME.localhost, or at NAME itself if that has a dot or colon."""
        host = name if {".", ":"} & set(name) else f"{name}.localhost"
        site = Site(self, host, port or self.port, scheme)
        site.update(answers)
        self._sites[site.name] = site
        return site

    def shortest_gap(self, host=None):
        """The least time between two requests to one host name."""
        times = defaultdict(list)
        for request in self.log:
            if host in (None, request.host):
                times[request.host].append(request.time)
        return min(after - before for each in times.values() for before, after in pairwise(each))

    def close(self):
        async def stop():
            for server in self._servers.values():
                server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self._call(stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _answer(self, reader, writer):
        with suppress(OSError, EOFError, asyncio.CancelledError):
            if await reader.readexactly(4) == b"GET ":
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
                headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                site = self._sites.get(headers["host"], {})
                request = Request(
                    time.monotonic(),
                    headers["host"].rpartition(":")[0],
                    first.split()[0],
                    headers,
                    [line.partition(":")[0] for line in lines],
                )
                self.log.append(request)
                path = request.target.removeprefix(f"http://{headers['host']}")  # as sent to a proxy
                answer = site.get(path) or (path != "/robots.txt" and site.get("*")) or reply("gone", 404)
                if callable(answer) and not inspect.iscoroutinefunction(answer):
                    answer = answer(request)
                if callable(answer):
                    await answer(writer)
                else:
                    writer.write(reply(answer) if isinstance(answer, str) else answer)
                    await writer.drain()
        writer.close()
