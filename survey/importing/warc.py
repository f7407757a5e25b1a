"""The records of WARC and ARC files, read from any offset.

Libraries read such a file from its start and stop at the first fault. Sharing one file among
processes, and going on after damage, both need to find the next record from an arbitrary byte.
"""

import mmap
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from survey.analysis.http.body import GZIP_MEMBER, whole_member

_HEAD_LIMIT = 2**17
_USUAL_SIZE = 2**21  # a larger record is inflated piece by piece
_SLACK = 64  # bytes after a block that cannot be another record: line ends, or a length that is a little off
_WARC_HEAD = re.compile(rb"[\r\n]*WARC/\d\.\d+\r?\n((?:[^\r\n][^\n]*\n)+)\r?\n")
# URL, address, date, media type, five more fields in ARC 2, length.
_ARC_HEAD = re.compile(
    rb"[\r\n]*([a-zA-Z]+:[^\n]{1,8192}?) \S+ (\d{12,17}) (\S*)[^\n]{0,8192} (\d{1,18})\r?\n"
)
_PLAIN_START = re.compile(rb"WARC/\d\.\d+\r?\n|\n(?=(?:https?|dns):[^\n]{1,8192} \d{12,17} )")
_SECOND_HEAD = re.compile(rb"WARC/\d\.\d+\r?\nWARC-Type:")
_GZIP_START = re.compile(GZIP_MEMBER)
_LINE_ENDS = re.compile(rb"[\r\n]*")


class Damaged(Exception):
    """There is no whole record at this offset."""


class NotOneRecord(Damaged):
    """A gzip member holds more or less than one record."""


class Record(NamedTuple):
    fields: dict[str, str]  # by WARC's names in lower case, for ARC too
    block: bytes  # no more of it than was asked for
    length: int  # of the whole block
    end: int  # the offset of the next record
    inflated: bytes = b""  # the content of its gzip member, as far as that was kept


class Archive:
    """A file that is plain, or has a gzip member to each record."""

    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self.size = len(data)
        self.compressed = not self._head_at(0) and data.find(GZIP_MEMBER, 0, 2**24) >= 0

    def record_at(self, offset: int, limit: int) -> Record:
        """The record that starts here, with the first `limit` bytes of its block."""
        return self._member_at(offset, limit) if self.compressed else self._plain_at(offset, limit)

    def stored(self, offset: int, record: Record) -> bytes:
        """The bytes of the file that the record at this offset takes."""
        return self._data[offset : record.end]

    def next_record(self, start: int, stop: int) -> int:
        """The offset of the first whole record in this range, or else `stop`."""
        pattern = _GZIP_START if self.compressed else _PLAIN_START
        while found := pattern.search(self._data, start, stop + _HEAD_LIMIT):
            offset = found.end() if found[0] == b"\n" else found.start()
            if offset >= stop:
                break
            try:
                self.record_at(offset, 0)
            except Damaged:
                start = found.start() + 1
            else:
                return offset
        return stop

    def _head_at(self, offset: int) -> bool:
        return any(head.match(self._data, offset, offset + _HEAD_LIMIT) for head in (_WARC_HEAD, _ARC_HEAD))

    def _plain_at(self, offset: int, limit: int) -> Record:
        fields, start, length = _head(self._data, offset)
        stop = start + length
        if stop > self.size:
            raise Damaged("the file ends before the record does")
        gap = _LINE_ENDS.match(self._data, stop)
        assert gap
        if gap[0].count(b"\n") < 2 and gap.end() < self.size and not self._head_at(gap.end()):
            raise Damaged("the record is not of the length that it states")
        return Record(fields, self._data[start : min(stop, start + limit)], length, gap.end())

    def _member_at(self, offset: int, limit: int) -> Record:
        content, size, end = self._inflated(offset, _HEAD_LIMIT + limit)
        if not content.strip():
            return Record({}, b"", 0, end)
        fields, start, length = _head(content, 0)
        if abs(size - start - length) > _SLACK:
            raise NotOneRecord("the record is not of the length that it states")
        return Record(fields, content[start : start + min(length, limit)], length, end, content)

    def _inflated(self, offset: int, limit: int) -> tuple[bytes, int, int]:
        """At least the first `limit` bytes of a gzip member's content, its size, and where it ends."""
        end = self._data.find(GZIP_MEMBER, offset + 1, offset + _USUAL_SIZE)
        if end > 0 and (content := whole_member(self._data[offset:end], _USUAL_SIZE)):
            return content, len(content), end
        member = zlib.decompressobj(wbits=31)
        kept, size = [], 0
        while not member.eof:
            if not (packed := self._data[offset : offset + 2**15]):
                raise Damaged("the file ends before the record does")
            offset += len(packed)
            try:
                piece = member.decompress(packed)
            except zlib.error as error:
                raise Damaged("its gzip data is corrupt") from error
            if size < limit:
                kept.append(piece)
            size += len(piece)
        return b"".join(kept), size, offset - len(member.unused_data)


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """The file must not be empty."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        yield Archive(data)


def header_fields(text: str) -> list[tuple[str, str]]:
    """The `Name: value` lines of WARC or HTTP, unfolded, with their names in lower case."""
    if "\n " in text or "\n\t" in text:
        text = re.sub(r"\r?\n[ \t]+", " ", text)
    lines = (line.partition(":") for line in text.replace("\r", "").split("\n"))
    return [(name.strip().lower(), value.strip(" \t")) for name, colon, value in lines if colon and name]


def _head(data: bytes | mmap.mmap, offset: int) -> tuple[dict[str, str], int, int]:
    """A record's fields, and the start and length of its block."""
    if head := _WARC_HEAD.match(data, offset, offset + _HEAD_LIMIT):
        if _SECOND_HEAD.search(head[1]):
            raise Damaged("the record breaks off in its header")
        fields = dict(header_fields(head[1].decode(errors="replace")))
        if not re.fullmatch(r"[0-9]{1,18}", length := fields.get("content-length", "")):
            raise Damaged("the record states no length")
        return fields, head.end(), int(length)
    if head := _ARC_HEAD.match(data, offset, offset + _HEAD_LIMIT):
        url, date, media_type, length = (field.decode(errors="replace") for field in head.groups())
        fields = {
            "warc-type": "response",
            "warc-target-uri": url,
            "warc-date": f"{date[:8]}T{date[8:14]}Z",
            "content-type": media_type,
        }
        return fields, head.end(), int(length)
    raise Damaged("no WARC or ARC record starts there")
