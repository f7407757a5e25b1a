"""Reading what a broken document meant, as the survey does, and telling the user which were broken."""

import codecs
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from html.entities import html5
from itertools import chain

from survey.analysis.limits import MAX_BYTES, OverLimit
from survey.export.table.sources import XmlInput
from survey.export.table.stream import Element, IllFormed

_DECLARED = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")
_SURROGATES = re.compile(
    rb"&#(5[56]\d{3}|x[dD][89abAB][\da-fA-F]{2});&#(5[67]\d{3}|x[dD][c-fC-F][\da-fA-F]{2});"
)
_LONGEST_PAIR = 16
# The kinds of error that leave no doubt where an element starts and ends, or what its text is.
_PLAIN = {"bare ampersand", "bare less-than sign", "undefined entity", "forbidden character"}
_PLAIN |= {"junk before the declaration", "junk after the root", "undeclared prefix", "bad declaration"}


@dataclass
class Account:
    """What became of the documents."""

    documents: int = 0
    without_rows: int = 0
    mended: int = 0
    guessed: list[str] = field(default_factory=list)  # mended, but perhaps not as they were meant
    unread: list[str] = field(default_factory=list)


class Reader:
    """One document: as a stream, and if that breaks, from the start again as a whole."""

    def __init__(self, source: XmlInput) -> None:
        self._source = source
        self._kept: list[bytes] = []
        self._size = 0
        self._pieces = self._keeping(_with_surrogates_joined(source.pieces))

    def stream(self) -> XmlInput:
        """In UTF-8 if it has a legacy encoding, since libxml2 reads those otherwise than browsers."""
        first = next(self._pieces, b"")
        pieces, source = chain([first], self._pieces), self._source
        if not source.encoding and (declared := _DECLARED.match(first)):
            from w3lib.encoding import resolve_encoding

            if codec := resolve_encoding(declared[1].decode()):
                return source._replace(pieces=_recoded(source.name, pieces, codec), encoding="utf-8")
        return source._replace(pieces=pieces)

    def mended_roots(self, failure: IllFormed, account: Account) -> list[Element]:
        """Raises `failure` for a file whose meaning is in doubt. The survey's own documents are all read."""
        from survey.analysis.markup.source import source_of
        from survey.analysis.xml.mend import mended
        from survey.analysis.xml.parse import name_of, parse_xml

        if self._size > MAX_BYTES or any(self._size > MAX_BYTES for _ in self._pieces):
            raise failure
        media_type = self._source.encoding and f"text/xml; charset={self._source.encoding}"
        source = source_of(self._source.name, media_type, b"".join(self._kept), whole=True)
        try:
            tree, flaw = parse_xml(source)
            tree = tree or mended(source)
        except OverLimit:
            raise failure from None
        if tree is None:
            raise failure
        roots = [deepcopy(root) for root in (tree.root, *tree.root.itersiblings("*"))]
        entity = re.search("Entity '(.*?)'", str(failure))
        name = name_of(roots[0])[1]
        ends = re.findall(rb"</(?:[\w.-]++:)?%s\s*>" % re.escape(name.encode()), source.utf8)
        ended = len(ends) >= sum(name_of(root)[1] == name and len(root) > 0 for root in roots)
        if (not flaw or flaw.kind in _PLAIN) and (not entity or f"{entity[1]};" in html5) and ended:
            account.mended += 1
        elif self._source.surveyed:
            account.guessed.append(str(failure))
        else:
            raise failure
        return roots

    def _keeping(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            self._size += len(piece)
            if self._size > MAX_BYTES:
                self._kept.clear()
            else:
                self._kept.append(piece)
            yield piece


def _recoded(name: str, pieces: Iterator[bytes], codec: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(pieces, codec))
    except UnicodeDecodeError as error:
        raise IllFormed(f"{name} is not well-formed XML: some of its bytes are not {codec}.") from error


def _with_surrogates_joined(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Android's backups write an emoji as two references, one for each half of its UTF-16."""
    held = b""
    for piece in pieces:
        piece = _SURROGATES.sub(_joined, held + piece)
        cut = piece.find(b"&", -_LONGEST_PAIR)
        piece, held = (piece, b"") if cut < 0 else (piece[:cut], piece[cut:])
        yield piece
    yield held


def _joined(pair: re.Match[bytes]) -> bytes:
    high, low = (int(half[1:], 16) if half.startswith(b"x") else int(half) for half in pair.groups())
    if 0xD800 <= high < 0xDC00 <= low < 0xE000:
        return b"&#%d;" % (0x10000 + ((high - 0xD800) << 10) + low - 0xDC00)
    return pair[0]
