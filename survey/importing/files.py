"""Finding the archive files that a user means, and making each readable from any offset."""

import re
from collections.abc import Sequence
from pathlib import Path

from survey.errors import SurveyError
from survey.importing.warc import Damaged, opened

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


def obstacle_in(path: Path) -> str | None:
    """Why the file is not worth opening, if its first bytes tell."""
    with path.open("rb") as file:
        start = file.read(8)
    if name := next((name for signature, name in _PACKAGES.items() if start.startswith(signature)), None):
        return f"it is a {name} file, to be unpacked first"
    return None if start else "the file is empty"


def unpack(path: Path, members: Sequence[int], spare: Path) -> tuple[bool, str | None]:
    """Join the content of the gzip members at these offsets. Says whether there is any, and what is wrong."""
    filled = False
    with opened(path) as archive, spare.open("wb") as plain:
        try:
            for offset in members:
                for piece, _ in archive.inflate(offset):
                    plain.write(piece)
                    filled = filled or bool(piece.strip())
        except Damaged:
            return filled, f"its gzip data is corrupt or cut short after {plain.tell():,} bytes of content"
    return filled, None
