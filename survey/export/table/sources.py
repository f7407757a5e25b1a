"""The documents to extract from: files, plain or compressed, or a run's archive."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from survey.analysis.http.body import decode
from survey.errors import SurveyError
from survey.store.folder import DataFolder

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_PIECE = 2**16
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
}
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


class XmlInput(NamedTuple):
    name: str
    pieces: Iterator[bytes]
    encoding: str | None = None  # overrides the document's own declaration


def file_sources(paths: Sequence[Path]) -> list[XmlInput]:
    for path in paths:
        if path.is_dir() or not path.exists():
            raise SurveyError(f"{path} is not a file: name XML files, plain or compressed.")
    return [XmlInput(str(path), _file_pieces(path)) for path in paths]


def _file_pieces(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            start = file.peek(8)
            opener = next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)
            if start.startswith(b"PK\x03\x04"):
                opener = _only_member
            with opener(file) if opener else file as content:
                yield from _pieces(content)
    except _UNREADABLE as error:
        raise SurveyError(f"{path} cannot be read: {error}.") from error


def _only_member(file: io.BufferedReader) -> Any:
    package = zipfile.ZipFile(file)
    names = [name for name in package.namelist() if not name.endswith("/") and "__MACOSX/" not in name]
    if len(names) != 1:
        raise zipfile.BadZipFile(f"it is a ZIP file of {len(names)} files. Unpack it, and name those to read")
    try:
        return package.open(names[0])
    except RuntimeError as error:  # a password, or a method such as the Deflate64 that Windows uses
        raise zipfile.BadZipFile(f"{error}. Unpack it with another program") from error


def _pieces(content: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: content.read(_PIECE), b"")


def archived_sources(folder: DataFolder, run: str | None, namespace: str) -> Iterator[XmlInput]:
    """A run's well-formed documents that declare or use this namespace, each named by its URL."""
    # These take time and memory to load, and reading files needs none of them.
    from w3lib.encoding import html_to_unicode, http_content_type_encoding

    from survey.query.tables import open_run
    from survey.store.captures import read_capture

    run = folder.sealed_run(run)
    with open_run(folder, run) as db:
        documents = db.execute(
            """SELECT DISTINCT ON (url) url, archive_file, archive_offset
               FROM documents JOIN observations USING (site, url)
               WHERE namespace = ? AND syntax = 'xml' AND well_formed AND archive_file IS NOT NULL
               ORDER BY url, site""",
            [namespace],
        ).fetchall()
    if not documents:
        raise SurveyError(
            f"No well-formed document of {run} has the namespace {namespace!r}. To list those there are: "
            "nssurvey sql \"SELECT DISTINCT namespace FROM observations WHERE syntax = 'xml'\""
        )
    for url, file, offset in documents:
        capture = read_capture(folder, run, file, offset)
        body, media_type, encoding = decode(capture), capture.header("content-type"), None
        if http_content_type_encoding(media_type):  # RFC 7303 §3: the header outranks the declaration
            body, encoding = html_to_unicode(media_type, body)[1].encode(), "utf-8"
        yield XmlInput(url, _pieces(io.BytesIO(body)), encoding)
