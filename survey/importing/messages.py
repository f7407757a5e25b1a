"""HTTP responses as other crawlers store them, put in the form that our own crawler gives."""

import re
from datetime import datetime
from typing import cast, get_args

from msgspec.structs import replace

from survey.analysis.http.body import is_encoded
from survey.crawl.live.head import Head, head_in
from survey.importing.warc import Record
from survey.records import Capture, Cut

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,15})[ \t]*(?:;[^\n]*)?\r?\n")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
_ABOUT_THE_BYTES = ("content-encoding", "content-length", "content-range")


def head_of(record: Record) -> Head | None:
    """None when the record holds a bare body, as a `resource` or a response of HTTP/0.9 does."""
    return None if record.fields.get("warc-type", "").lower() == "resource" else head_in(record.block)


def capture_of(record: Record, url: str, fetched_at: datetime) -> Capture:
    status, headers, start = head_of(record) or Head(200, _bare_headers(record), 0)
    named, body = dict(headers), b"" if start is None else record.block[start:]
    whole = status != 206 or _is_whole_range(named.get("content-range", ""))
    transfer = named.get("transfer-encoding", "").lower().replace(" ", "").split(",")
    if "chunked" in transfer:
        body, ended = _dechunk(body)
        whole &= ended
    headers = [header for header in headers if header[0] != "transfer-encoding"]
    headers += [("content-encoding", coding) for coding in transfer if coding not in ("", "chunked")]
    capture = Capture(url, fetched_at, status, tuple(headers), body)
    if "content-encoding" in named and not is_encoded(capture):
        # Crawlers that drive a browser store the decoded body under the headers of the encoded one.
        capture = replace(capture, headers=tuple(h for h in headers if h[0] not in _ABOUT_THE_BYTES))
    elif "chunked" not in transfer and re.fullmatch(r"[0-9]{1,18}", named.get("content-length", "")):
        length = int(named["content-length"])
        whole &= len(body) >= length
        if 0 < len(body) - length <= 4 and not body[length:].strip(b"\r\n"):  # part of the record's close
            capture = replace(capture, body=body[:length])

    stated = record.fields.get("warc-truncated")
    if stated in get_args(Cut):
        return replace(capture, cut=cast(Cut, stated))
    if len(record.block) < record.length:
        return replace(capture, cut="length")
    return capture if whole and not stated else replace(capture, cut="unspecified")


def revisited(original: Capture, revisit: Record) -> Capture:
    """The original's body under the revisit's own status and headers, where it has them."""
    head = head_of(revisit)
    if head is None or head.status == 304:
        return original
    headers = [header for header in head.headers if header[0] not in (*_ABOUT_THE_BYTES, "transfer-encoding")]
    headers += [header for header in original.headers if header[0] in _ABOUT_THE_BYTES]
    return replace(original, status=head.status, headers=tuple(headers))


def _bare_headers(record: Record) -> list[tuple[str, str]]:
    media_type = record.fields.get("content-type", "")
    usable = media_type.isascii() and "/" in media_type and not media_type.startswith("application/http")
    return [("content-type", media_type)] if usable else []


def _is_whole_range(content_range: str) -> bool:
    span = _WHOLE_RANGE.fullmatch(content_range)
    return span is not None and int(span[1]) + 1 == int(span[2])


def _dechunk(body: bytes) -> tuple[bytes, bool]:
    """The body and whether its last chunk came. Some crawlers join the chunks but keep the header."""
    chunks: list[bytes] = []
    offset = 0
    while line := _CHUNK_SIZE.match(body, offset):
        if not (size := int(line[1], 16)):
            return b"".join(chunks), True
        offset = line.end() + size
        chunks.append(body[line.end() : offset])
    return (b"".join(chunks), False) if chunks else (body, True)
