"""Finding the archive files that a user means, and making each readable from any offset."""

import gzip
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from survey.errors import SurveyError
from survey.importing.warc import Damaged, NotOneRecord, opened

# Heritrix adds `.open` to a file that it has not finished. Other compression is found so as to be reported.
_ARCHIVE_NAME = re.compile(r"[^.].*\.(?:w?arc(?:\.(?:gz|bz2|xz|zst))?(?:\.open)?|wacz)", re.IGNORECASE)
_PACKAGES = {b"PK\x03\x04": "ZIP or WACZ", b"BZh": "bzip2", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd"}


def find_archives(paths: Sequence[Path]) -> list[Path]:
    """These files, and the archives anywhere in these folders, each once."""
    found = []
    for path in paths:
        if path.is_dir():
            inside = [
                file for file in path.rglob("*") if _ARCHIVE_NAME.fullmatch(file.name) and file.is_file()
            ]
            if not inside:
                raise SurveyError(f"{path} holds no .warc, .warc.gz, .arc or .arc.gz file.")
            found += inside
        elif path.is_file():
            found.append(path)
        else:
            raise SurveyError(f"{path} is not a file or a folder: name WARC or ARC files, or their folders.")
    return sorted({file.resolve(): file for file in found}.values())


def make_seekable(path: Path, spare: Path) -> tuple[Path | None, str | None]:
    """The file to read, if any, and what is wrong. One that was gzipped as a whole is unpacked to `spare`."""
    with path.open("rb") as file:
        start = file.read(8)
    if not start:
        return None, "the file is empty"
    for signature, name in _PACKAGES.items():
        if start.startswith(signature):
            return None, f"it is a {name} file, to be unpacked first"
    try:
        with opened(path) as archive:
            archive.record_at(0, 0)
    except NotOneRecord:
        return _unpack(path, spare)
    except Damaged:
        # A file that was gzipped as a whole and then cut short has no whole member at all.
        with opened(path) as archive:
            if archive.next_record(0, archive.size) == archive.size:
                return _unpack(path, spare) if archive.compressed else (None, "it is not a WARC or ARC file")
    return path, None


def _unpack(path: Path, spare: Path) -> tuple[Path | None, str | None]:
    fault = None
    with gzip.open(path) as packed, spare.open("wb") as plain:
        try:
            while piece := packed.read1(2**16):
                plain.write(piece)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            fault = f"its gzip data is corrupt or cut short after {plain.tell():,} bytes of content"
    if spare.stat().st_size:
        with opened(spare) as archive:
            if archive.next_record(0, archive.size) < archive.size:
                return spare, fault
    return None, fault or "it is not a WARC or ARC file"
