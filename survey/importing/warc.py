"""The records of WARC and ARC files, read from any offset.

Libraries read such a file from its start and stop at the first fault. Sharing one file among
processes, and going on after damage, both need to find the next record from an arbitrary byte.
"""

import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from survey.analysis.http.body import GZIP_MEMBER, whole_member
from survey.analysis.markup import search
from survey.crawl.live.head import header_fields

_HEAD_LIMIT = 2**17
_USUAL_SIZE = 2**21  # a larger record is inflated piece by piece
_GLANCE = 2**12  # nearly always enough for a record's head and its HTTP headers
_SLACK = 64  # by how many bytes a stated length may be a slip of the writer's
CLOSE = b"\r\n\r\n"  # what follows a block (WARC 1.1 §4)
_PADDING = rb"(?:\xef\xbb\xbf)?[\s\0]*+"
_VERSION = rb"(?i:WARC)/\d\.\d+ *\r?\n"
_WARC_HEAD = re.compile(
    _PADDING + _VERSION + rb"((?:(?!HTTP/\d|WARC/\d)[^\r\n][^\n]*+\n){1,200}+)(?:\r*\n|(?=HTTP/\d))"
)
# URL, address, date, media type, five more fields in ARC 2, length.
_ARC_HEAD = re.compile(
    _PADDING + rb"([a-zA-Z]+:[^\n]{1,8192}?) \S+ (\d{12,17}) (\S*+)[^\n]{0,8192} (\d{1,18})\r?\n"
)
_PLAIN_START = re.compile(_VERSION + rb"|\n(?=(?:https?|dns):[^\n]{1,8192} \d{12,17} )")
_SECOND_HEAD = re.compile(_VERSION + b"WARC-Type:")
_GZIP_START = re.compile(GZIP_MEMBER)
_GAP = re.compile(_PADDING)
_BLANK_LINE = re.compile(rb"\n\r*\n")


class Damaged(Exception):
    """There is no whole record at this offset."""


class NotOneRecord(Damaged):
    """A sound gzip member holds more or less than one record, or one of another length than it states."""

    def __init__(self, end: int) -> None:
        super().__init__("the record is not of the length that it states")
        self.end = end


class Record(NamedTuple):
    fields: dict[str, str]  # by WARC's names in lower case, for ARC too
    block: bytes  # no more of it than was asked for
    length: int  # of the whole block
    end: int  # the offset of the next record
    member: bytes = b""  # the gzip member that it is, if all of the block was asked for
    inflated: bytes = b""  # that member's content


class _Head(NamedTuple):
    fields: dict[str, str]
    start: int  # of the block
    length: int | None  # as stated
    close: bytes  # what its writer puts after a block


class Archive:
    """A file that is plain, or has a gzip member to each record."""

    def __init__(self, file: str, data: mmap.mmap) -> None:
        self.file = file
        self._data = data
        self.size = len(data)
        member = -1 if self._head_at(0) else data.find(GZIP_MEMBER, 0, 2**24)
        self.compressed = member >= 0 and not _PLAIN_START.search(data, 0, member)

    def record_at(self, offset: int, limit: int) -> Record:
        """The record that starts here, with the first `limit` bytes of its block."""
        return self._member_at(offset, limit) if self.compressed else self._plain_at(offset, limit)

    def glance_at(self, offset: int) -> Record:
        """The record, with enough of its block for HTTP headers. Damage further in may go unnoticed.

        A gzip member ends with its size. If that is what the record states, the rest need not be inflated.
        """
        if self.compressed and (end := self._next_member(offset)) > offset + _GLANCE:
            with suppress(zlib.error, Damaged):
                content = zlib.decompressobj(wbits=31).decompress(
                    self._data[offset : offset + _GLANCE], _GLANCE
                )
                fields, start, length, close = _head(content, 0)
                size = int.from_bytes(self._data[end - 4 : end], "little")
                if length == size - start - len(close) and _BLANK_LINE.search(content, start):
                    return Record(fields, content[start : start + length], length, end)
        return self.record_at(offset, _HEAD_LIMIT)

    def next_record(self, start: int, stop: int) -> int:
        """The offset of the first whole record or sound gzip member in this range, or else `stop`."""
        for offset in self._starts(start, stop):
            try:
                self.record_at(offset, 0)
            except NotOneRecord:
                pass
            except Damaged:
                continue
            return offset
        return stop

    def _starts(self, start: int, stop: int) -> Iterator[int]:
        """Where a record may start."""
        pattern = _GZIP_START if self.compressed else _PLAIN_START
        while found := pattern.search(self._data, start, stop + _HEAD_LIMIT):
            offset = found.end() if found[0] == b"\n" else found.start()
            if offset >= stop:
                return
            yield offset
            start = found.start() + 1

    def _head_at(self, offset: int) -> bool:
        return any(head.match(self._data, offset, offset + _HEAD_LIMIT) for head in (_WARC_HEAD, _ARC_HEAD))

    def _plain_at(self, offset: int, limit: int) -> Record:
        head = _head(self._data, offset)
        stop, end = self._as_stated(head) or self._as_closed(head)
        block = self._data[head.start : min(stop, head.start + limit)]
        return Record(head.fields, block, stop - head.start, end)

    def _as_stated(self, head: _Head) -> tuple[int, int] | None:
        """The end of the block and of the record, if the stated length leads to the next record."""
        if head.length is None or (stop := head.start + head.length) > self.size:
            return None
        gap = _GAP.match(self._data, stop)
        assert gap
        if gap.end() == self.size or self._head_at(gap.end()):
            short = gap[0].endswith(head.close) and not gap[0].startswith(head.close)
            return gap.end() - len(head.close) if short else stop, gap.end()
        return None

    def _as_closed(self, head: _Head) -> tuple[int, int]:
        """The same when it does not. A record that its writer closed is whole, whatever it states."""
        data, (_, start, length, close) = self._data, head
        end = next(filter(self._head_at, self._starts(start, self.size)), self.size)
        stop = end - len(close)
        closed = stop >= start and data[stop:end] == close
        if length is not None:
            stated = start + length
            if len(close) > 1 and data[stated : min(end, stated + len(close))] == close:
                return stated, stated + len(close)  # what follows is a fault of its own
            if abs(stated - stop) <= _SLACK and (closed or stated <= end):
                return stop if closed else end, end
        # A record may well be torn after its HTTP headers, or at a line feed, and so look closed.
        if closed and len(close) > 1 and _BLANK_LINE.search(data, start, stop):
            return stop, end
        if length is None:
            raise Damaged("the record states no length")
        if end == self.size < start + length:
            raise Damaged("the file ends before the record does")
        raise Damaged("the record is not of the length that it states")

    def _member_at(self, offset: int, limit: int) -> Record:
        content, size, end = self._inflated(offset, _HEAD_LIMIT + limit)
        try:
            fields, start, length, close = _head(content, 0)
        except Damaged:
            raise NotOneRecord(end) from None
        if length != size - start - len(close):
            raise NotOneRecord(end)
        assert length is not None
        block = content[start : start + min(length, limit)]
        member = self._data[offset:end] if len(block) == length else b""
        return Record(fields, block, length, end, member, content)

    def _next_member(self, offset: int) -> int:
        """Where the next gzip member seems to start, if that is near; else -1."""
        return search.find(memoryview(self._data), GZIP_MEMBER, offset + 1, offset + _USUAL_SIZE)

    def _inflated(self, offset: int, limit: int) -> tuple[bytes, int, int]:
        """At least the first `limit` bytes of a gzip member's content, its size, and where it ends."""
        end = self._next_member(offset)
        if end > 0 and (content := whole_member(self._data[offset:end], _USUAL_SIZE)):
            return content, len(content), end
        kept, size = [], 0
        for piece, end in self.inflate(offset):  # noqa: B007
            if size < limit:
                kept.append(piece)
            size += len(piece)
        return b"".join(kept), size, end

    def inflate(self, offset: int) -> Iterator[tuple[bytes, int]]:
        """The gzip member that starts here, piece by piece, each with how far the file has been read."""
        member = zlib.decompressobj(wbits=31)
        while not member.eof:
            if not (packed := self._data[offset : offset + 2**15]):
                raise Damaged("the file ends before the record does")
            try:
                piece = member.decompress(packed)
            except zlib.error as error:
                raise Damaged("its gzip data is corrupt") from error
            offset += len(packed) - len(member.unused_data)
            yield piece, offset


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """The file must not be empty."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield Archive(str(path), data)


def _head(data: bytes | mmap.mmap, offset: int) -> _Head:
    if head := _WARC_HEAD.match(data, offset, offset + _HEAD_LIMIT):
        if _SECOND_HEAD.search(head[1]):
            raise Damaged("the record breaks off in its header")
        fields = dict(header_fields(head[1].decode(errors="replace")))
        stated = re.fullmatch(r"[0-9]{1,18}", fields.get("content-length", ""))
        close = CLOSE if head[1].endswith(b"\r\n") else b"\n\n"
        return _Head(fields, head.end(), int(stated[0]) if stated else None, close)
    if head := _ARC_HEAD.match(data, offset, offset + _HEAD_LIMIT):
        url, date, media_type, length = (field.decode(errors="replace") for field in head.groups())
        fields = {
            "warc-type": "response",
            "warc-target-uri": url,
            "warc-date": f"{date[:8]}T{date[8:14]}Z",
            "content-type": media_type,
        }
        return _Head(fields, head.end(), int(length), b"\n")
    raise Damaged("no WARC or ARC record starts there")
