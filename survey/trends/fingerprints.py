"""Fingerprints of what a derived result depends on, so that it is made again only when that changes."""

import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from survey.catalog import Catalog
from survey.settings import COVERAGE_SETTINGS
from survey.store.folder import DataFolder

# A DuckDB file has three headers and then its blocks, each of which starts with its checksum.
_HEADERS, _BLOCK = 3 * 4096, 256 * 1024


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def code_fingerprint(files: Iterable[Path]) -> str:
    return fingerprint([path.read_bytes() for path in sorted(files) if path.is_file()])


def snapshot_fingerprint(path: Path) -> str:
    """Follows the content, so a copy has the same one, and reads only DuckDB's checksum of each block."""
    size = path.stat().st_size
    with path.open("rb", buffering=0) as file:
        checksums = [os.pread(file.fileno(), 8, start) for start in range(_HEADERS, size, _BLOCK)]
    return fingerprint(size, b"".join(checksums))


def run_fingerprints(folder: DataFolder, catalog: Catalog) -> dict[str, str]:
    """One for each sealed run, oldest first. Each covers the earlier runs, as the run's trends do."""
    chain = fingerprint(
        code_fingerprint(Path(__file__).parent.iterdir()),
        COVERAGE_SETTINGS,
        [(entry.namespaces, entry.name, entry.topic) for entry in catalog.vocabularies],
    )
    fingerprints = {}
    for run in folder.sealed_runs():
        chain = fingerprints[run] = fingerprint(chain, run, snapshot_fingerprint(folder.snapshot(run)))
    return fingerprints
