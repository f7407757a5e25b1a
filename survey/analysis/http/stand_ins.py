"""Recognising the pages that stand in for a site's own: bot walls, and consent, login or parking pages.

One response can prove a known vendor's challenge. For the rest it gives only signs, which sealing weighs.
"""

import re
import tomllib
from hashlib import blake2b
from importlib.resources import files
from urllib.parse import quote

from survey.analysis.markup import search
from survey.records import Capture
from survey.urls import authority_of, path_and_query

CHALLENGE_BYTES = 64 * 1024
_FEW_LINKS = 10
_LITTLE_TEXT = 4000  # bytes; the longest of the servers' default pages has 3,000
_A_SENTENCE = 40  # with less text, the pages of two sites may be alike by chance
_A_FORM_ALONE = 600  # with more text, a page has a login box and is not one

_SIGNS = tomllib.loads(files(__package__).joinpath("stand_ins.toml").read_text("utf-8"))
_HEADERS: dict[str, str] = _SIGNS["challenge-headers"]
_MARKS = {mark.encode(): vendor for vendor, marks in _SIGNS["challenge-marks"].items() for mark in marks}
_KINDS = [
    (kind["name"], rf"(?<![a-z])(?:{'|'.join(kind['titles'])})(?![a-z])", [*map(str.encode, kind["marks"])])
    for kind in _SIGNS["kinds"]
]

_QUOTED = re.compile(rb"<(?:article|pre|code)[\s>]")
_HEADING = re.compile(rb"<(title|h1)\b[^<>]*+>([^<]{1,200})")
_MARKUP = search.sweep(rb"<(?:(script|style)\b[^<]*+(?:<(?!/\1)[^<]*+)*+|[^<>]*+>)")
# Request ids, nonces, dates and times.
_VOLATILE = search.sweep(rb"\b(?:[0-9a-f]{6,}+(?:-[0-9a-f]{4,}+)*+|(?=[a-z_]*+\d)\w{16,}+)\b|\d\d:\d\d:\d\d")


def challenger_in_headers(capture: Capture) -> str | None:
    return next((_HEADERS[name] for name, _ in capture.headers if name in _HEADERS), None)


def challenger_in_page(lowered: bytes) -> str | None:
    """An interstitial is short and leads nowhere, unlike an article about one."""
    if not _has_links_within(_FEW_LINKS, lowered):
        return None
    name = next((name for mark, name in _MARKS.items() if search.contains(lowered, mark)), None)
    return name if name and not _QUOTED.search(lowered) else None


def resemblance(url: str, lowered: bytes) -> tuple[str | None, str | None]:
    """A page's `stand_in` and `likeness`."""
    if not _has_links_within(3 * _FEW_LINKS, lowered):
        return None, None
    text = len(search.without(_MARKUP, lowered).translate(None, b" \t\r\n"))
    if text > _LITTLE_TEXT:
        return None, None
    bare = _has_links_within(_FEW_LINKS, lowered)
    return _kind_of(lowered, text), _likeness(url, lowered, text) if bare else None


def _has_links_within(most: int, lowered: bytes) -> bool:
    return len(lowered) <= CHALLENGE_BYTES and search.count(lowered, b"<a ") <= most


def _kind_of(lowered: bytes, text: int) -> str | None:
    first = dict(reversed(_HEADING.findall(lowered)))
    headings = "\n".join(" ".join(words.decode(errors="replace").lower().split()) for words in first.values())
    by_title = (name for name, titles, _ in _KINDS if re.search(titles, headings, re.MULTILINE))
    by_mark = (name for name, _, marks in _KINDS if any(search.contains(lowered, mark) for mark in marks))
    return next(by_title, None) or (next(by_mark, None) if text <= _A_FORM_ALONE else None)


def _likeness(url: str, lowered: bytes, text: int) -> str:
    """A stand-in often names the address that was asked for, to return to it."""
    path = path_and_query(url)
    for written, root in ((path, "/"), (quote(path, safe=""), "%2f")):
        lowered = lowered.replace(written.lower().encode(), root.encode())
    telling = text >= _A_SENTENCE or search.contains(lowered, b"<script>")
    owner = b"" if telling else authority_of(url).encode()
    return blake2b(owner + search.without(_VOLATILE, lowered), digest_size=8).hexdigest()
