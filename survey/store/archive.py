"""Writing a run's archive: standard WARC 1.1, one gzip member to a record.

Besides the responses it holds `metadata` records of JSON, so that the run can be rebuilt from it:
one for each `Document`, and in `run.warc.gz` one `Manifest`, which lists the other files.
"""

import base64
import gzip
import hashlib
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from http.client import responses
from pathlib import Path
from uuid import uuid4

import deflate
import msgspec

from survey.containment.limits import is_final
from survey.errors import SurveyError
from survey.processes import cores
from survey.records import Analysis, Capture, Document, Run, Site
from survey.store.folder import DataFolder, replacing

MANIFEST_FILE = "run.warc.gz"
MANIFEST_URI = "urn:nssurvey:run"
DOCUMENT_TYPE = "application/vnd.nssurvey.document+json"


class Checksum(msgspec.Struct, frozen=True):
    size: int
    sha256: str


class Manifest(msgspec.Struct, frozen=True):
    run: Run
    sites: Sequence[Site]
    files: dict[str, Checksum] | None = None  # format 1 lists none


def write_manifest(folder: DataFolder, manifest: Manifest) -> None:
    """Last of all: it gains the checksums of the archive's files as they are now."""
    archive = folder.archive(manifest.run.run)
    block = msgspec.json.encode(msgspec.structs.replace(manifest, files=checksums(files_of(archive))))
    fields = {"WARC-Target-URI": MANIFEST_URI, "Content-Type": "application/json"}
    with replacing(archive / MANIFEST_FILE, durable=True) as draft:
        draft.write_bytes(info_record() + _record("metadata", fields, block))


def read_manifest(path: Path) -> Manifest:
    try:
        _, _, block = gzip.decompress(path.read_bytes()).rstrip().rpartition(b"\r\n\r\n")
        return msgspec.json.decode(block, type=Manifest)
    except FileNotFoundError as error:
        raise SurveyError(f"{path} is missing") from error
    except (EOFError, OSError, zlib.error, ValueError) as error:
        raise SurveyError(f"{path} is damaged ({error})") from error


def files_of(archive: Path) -> list[Path]:
    """All but the manifest."""
    return sorted(path for path in archive.glob("[!.]*.warc.gz") if path.name != MANIFEST_FILE)


def checksums(paths: Sequence[Path]) -> dict[str, Checksum]:
    def of(path: Path) -> tuple[str, Checksum]:
        with path.open("rb") as file:
            return path.name, Checksum(path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())

    with ThreadPoolExecutor(cores()) as threads:
        return dict(threads.map(of, paths))


def info_record() -> bytes:
    """What every file of the archive starts with."""
    block = b"software: nssurvey\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n"
    return _record("warcinfo", {"Content-Type": "application/warc-fields"}, block)


def response_record(capture: Capture) -> bytes:
    lines = [f"HTTP/1.1 {capture.status} {responses.get(capture.status, 'Unknown')}"]
    # The body is de-chunked already, and a reader that saw this header would de-chunk it again.
    lines += [f"{name}: {value}" for name, value in capture.headers if name != "transfer-encoding"]
    fields = {
        "WARC-Target-URI": capture.url,
        "WARC-Payload-Digest": payload_digest(capture.body),
        "Content-Type": "application/http; msgtype=response",
    }
    if capture.cut:
        fields["WARC-Truncated"] = capture.cut
    head = "\r\n".join([*lines, "\r\n"]).encode("latin-1")
    compressed = capture.header("content-encoding") in ("gzip", "br", "zstd")
    return _record("response", fields, head + capture.body, capture.fetched_at, compress=not compressed)


def document_record(document: Document) -> bytes:
    """How a URL was found. Its response, if any, is the one whose URI and date are `url` and `fetched_at`."""
    if document.place and not is_final(document.analysis):
        document = msgspec.structs.replace(document, analysis=Analysis(document.analysis.outcome))
    fields = {"WARC-Target-URI": document.url, "Content-Type": DOCUMENT_TYPE}
    return _record("metadata", fields, msgspec.json.encode(document))


def _record(
    kind: str, fields: dict[str, str], block: bytes, when: datetime | None = None, *, compress: bool = True
) -> bytes:
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:uuid:{uuid4()}>\r\n"
        f"WARC-Date: {(when or datetime.now(UTC)).isoformat(timespec='microseconds')[:26]}Z\r\n"
        + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        + f"Content-Length: {len(block)}\r\n\r\n"
    )
    record = b"".join((head.encode(), block, b"\r\n\r\n"))
    return bytes(deflate.gzip_compress(record, 1 if compress else 0))


def payload_digest(content: bytes) -> str:
    return "sha1:" + base64.b32encode(hashlib.sha1(content, usedforsecurity=False).digest()).decode()
