"""Receiving one response from a connection.

llhttp finds where the body ends and undoes its chunks. It is shown only the header that says how, since it
refuses a whole response for one malformed line.
"""

import asyncio
import re
from collections.abc import Callable

from httptools import HttpParserError, HttpResponseParser

from survey.crawl.live.head import Head, head_in
from survey.records import Cut

_HEAD_BYTES = 256 * 1024  # as in Chromium
_TELLING_BYTES = 64  # enough to know a status line or a chunk's size line by
_TAIL_BYTES = 128
_CHUNK_SIZE = re.compile(rb"[0-9a-fA-F]{1,15}[ \t]*[;\r\n]")
_LENGTH = re.compile("[0-9]{1,18}")
_LAST_CHUNK = re.compile(rb"\n0\r?\n")


class NotHttp(Exception):
    """What came is no HTTP response."""


class Response(asyncio.Protocol):
    """`ended` gives why the body is incomplete, if it is. It raises when not even a head came."""

    def __init__(self, keep: Callable[[bytes], Cut | None] | None) -> None:
        """`keep` takes each piece of the body, and says why no more is wanted. Without it, none is read."""
        self.head: Head | None = None
        self.ended: asyncio.Future[Cut | None] = asyncio.get_running_loop().create_future()
        self._keep = keep
        self._start = b""  # what has come, until it shows how the body is framed
        self._parser: HttpResponseParser | None = None
        self._tail = b""  # the last bytes that llhttp was given
        self._between_chunks = False
        self._ends_at_close = False

    def data_received(self, data: bytes) -> None:
        if self.ended.done():
            return
        if self._parser:
            self._feed(data)
        else:
            self._start += data
            self._begin(closed=False)

    def connection_lost(self, error: Exception | None) -> None:
        if not (self._parser or self.ended.done()):
            self._begin(closed=True)
        self._end(None if (self._ends_at_close and not error) or self._past_last_chunk() else "disconnect")

    @property
    def leaves_connection_open(self) -> bool:
        """After a whole response: whether another request may follow it."""
        return not (self._ends_at_close or (self.head and "close" in _listed(self.head, "connection")))

    def abandon(self) -> None:
        """Read no further, and break the cycles that would keep the body until a collection."""
        self.ended.cancel()
        self._parser = self._keep = None

    def on_chunk_header(self) -> None:
        self._between_chunks = True

    def on_body(self, piece: bytes) -> None:
        self._between_chunks = False
        try:
            if self._keep and not self.ended.done() and (cut := self._keep(piece)):
                self._end(cut)
        except OSError as error:  # such as a full disk, which llhttp would report as the server's fault
            self.ended.set_exception(error)

    def on_message_complete(self) -> None:
        self._end(None)

    def _begin(self, *, closed: bool) -> None:
        start = self._start
        head = head_in(start)
        if head and head.status >= 200 and (head.end or closed):
            self.head = head
            if head.end:
                self._frame(head, start[head.end :], closed=closed)
        elif len(start) > _HEAD_BYTES:
            self.ended.set_exception(NotHttp(f"its headers are longer than {_HEAD_BYTES // 1024} KiB"))
        elif start and not head and (closed or len(start) > _TELLING_BYTES):
            self.ended.set_exception(NotHttp(f"it starts with {start[:40].decode('latin-1')!a}"))
        elif closed:
            self.ended.set_exception(ConnectionError("the server closed the connection without answering"))

    def _frame(self, head: Head, body: bytes, *, closed: bool) -> None:
        """RFC 9112 §6.3, but a header that the body belies is passed over."""
        if not self._keep or head.status in (204, 304):
            return self._end(None)
        codings, lengths = _listed(head, "transfer-encoding"), set(_listed(head, "content-length"))
        framing = b""
        if "chunked" in codings:
            if not (closed or b"\n" in body or len(body) > _TELLING_BYTES):
                return None
            if _CHUNK_SIZE.match(body) or not body:
                framing = b"transfer-encoding: chunked\r\n"
        elif len(lengths) == 1 and _LENGTH.fullmatch(length := lengths.pop()):
            framing = b"content-length: %d\r\n" % int(length)
        head.headers.extend(("content-encoding", name) for name in codings if name not in ("", "chunked"))
        self._start, self._ends_at_close = b"", not framing
        self._parser = HttpResponseParser(self)
        self._parser.set_dangerous_leniencies(
            lenient_optional_cr_before_lf=True,
            lenient_optional_lf_after_cr=True,
            lenient_optional_crlf_after_chunk=True,
            lenient_spaces_after_chunk_size=True,
        )
        self._parser.feed_data(b"HTTP/1.1 200 OK\r\n%b\r\n" % framing)
        return self._feed(body)

    def _feed(self, data: bytes) -> None:
        assert self._parser
        self._tail = (self._tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        try:
            self._parser.feed_data(data)
        except HttpParserError:  # a broken chunk; or bytes after the body, which has then ended already
            self._end(None if self._past_last_chunk() else "disconnect")

    def _past_last_chunk(self) -> bool:
        """The body is then whole, though the lines after it be missing or malformed."""
        return self._between_chunks and bool(_LAST_CHUNK.search(self._tail))

    def _end(self, cut: Cut | None) -> None:
        if not self.ended.done():
            self.ended.set_result(cut)


def _listed(head: Head, header: str) -> list[str]:
    return [
        item.strip().lower() for name, value in head.headers if name == header for item in value.split(",")
    ]
