"""The body of a response: undoing its compression, and telling text from binary data."""

import re
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol, cast

import brotli
import deflate

from survey.analysis.limits import MAX_BYTES
from survey.analysis.markup import search
from survey.records import Capture

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GZIP = b"\x1f\x8b"
GZIP_MEMBER = _GZIP + b"\x08"
_DAMAGE = cast("tuple[type[Exception], ...]", (zlib.error, brotli.error, zstd.ZstdError))
_MAX_MEMBERS = 1100  # bgzip writes one for each 64 KB
_SNIFFED = 1024
# Formats that may begin with a kilobyte of printable bytes.
_SIGNATURES = (b"%PDF-", b"%!PS", b"{\\rtf", b"ID3\x02", b"ID3\x03", b"ID3\x04", b"GIF8", b"\xff\xd8\xff")
# The binary data bytes of the MIME Sniffing standard, §3.
_CONTROLS = bytes([*range(9), 11, *range(14, 27), *range(28, 32)])
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|\0\0\xfe\xff|<\0[^\0]\0|\0<\0[^\0]|<\0\0\0|\0\0\0<")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf|[\s\0])*<[?!a-zA-Z]")


class WrongEncoding(Exception):
    """The body is not compressed in the way that its Content-Encoding says."""


def decode(capture: Capture) -> bytes:
    """The body with its compression undone, up to MAX_BYTES. Raises WrongEncoding."""
    return inflate(capture)[0]


def inflate(capture: Capture, limit: int = MAX_BYTES) -> tuple[bytes, bool]:
    """The first `limit` bytes of the uncompressed body, and whether they are all of it."""
    named = ",".join(value for name, value in capture.headers if name == "content-encoding")
    # Like a browser, pass over what is no compression: servers send `none`, `identity` and `utf-8`.
    codings = [coding for coding in named.lower().replace(" ", "").split(",") if coding in _INFLATERS]
    if len(codings) > 3:
        raise WrongEncoding(f"its Content-Encoding names {len(codings)} layers of compression")
    body, whole = capture.body, True
    for coding in reversed(codings) if body else ():
        try:
            body, ended = _INFLATERS[coding](body, limit + 1)
        except _DAMAGE as error:
            raise WrongEncoding(f"its Content-Encoding is {coding}, but the body is not") from error
        whole &= ended
    if body.startswith(_GZIP):  # a file that is itself compressed, such as .xml.gz or .svgz
        try:
            body, ended = _gunzip(body, limit + 1)
        except _DAMAGE as error:
            raise WrongEncoding("it is a damaged gzip file") from error
        whole &= ended
    return body[:limit], whole and len(body) <= limit


def worth_reading(capture: Capture) -> bool:
    """False when the first bytes of a response show that it is binary, so the rest is not needed."""
    try:
        return not is_binary(inflate(capture, _SNIFFED)[0])
    except WrongEncoding:
        return True


def is_binary(body: bytes) -> bool:
    start = body[:_SNIFFED]
    if start.startswith(_SIGNATURES):
        return True
    if _WIDE_TEXT.match(start) or _MARKUP.match(start):
        return False
    # A stray control character is common in text. Compressed data has one in every ten bytes.
    return len(start) - len(start.translate(None, _CONTROLS)) > 1 + len(start) / 50


class _Stream(Protocol):
    @property
    def eof(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


def _members(new_stream: Callable[[], _Stream], data: bytes, limit: int) -> tuple[bytes, bool]:
    """gzip and zstd data may be a series of members, each starting as the first does."""
    magic, inflated = data[:2], []
    for _ in range(_MAX_MEMBERS):
        stream = new_stream()
        inflated.append(stream.decompress(data, limit))
        data, limit = stream.unused_data, limit - len(inflated[-1])
        if not (stream.eof and limit and data.startswith(magic)):
            return b"".join(inflated), stream.eof
    return b"".join(inflated), False


def whole_member(data: bytes, limit: int) -> bytes | None:
    """The content of `data`, if it is one gzip member of under `limit` bytes. A stream is half as fast."""
    size = int.from_bytes(data[-4:], "little")
    if 0 < size < limit and search.count(data, GZIP_MEMBER) == 1:
        with suppress(deflate.DeflateError, ValueError):
            if len(content := deflate.gzip_decompress(data)) == size:
                return bytes(content)
    return None


def _gunzip(data: bytes, limit: int) -> tuple[bytes, bool]:
    content = whole_member(data, limit)
    return (content, True) if content else _members(partial(zlib.decompressobj, wbits=31), data, limit)


def _undeflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    # RFC 9110 §8.4.1.2: some servers leave out the zlib wrapper.
    wrapped = int.from_bytes(data[:2]) % 31 == 0 and data[:1] in b"\x08\x18\x28\x38\x48\x58\x68\x78"
    stream = zlib.decompressobj(wbits=15 if wrapped else -15)
    return stream.decompress(data, limit), stream.eof


def _unbrotli(data: bytes, limit: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=limit), stream.is_finished()


_INFLATERS: dict[str, Callable[[bytes, int], tuple[bytes, bool]]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _undeflate,
    "br": _unbrotli,
    "zstd": partial(_members, zstd.ZstdDecompressor),
}
