"""Fingerprints of what a derived result depends on, so that it is made again only when that changes."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from survey.analysis import platforms
from survey.catalog import Catalog
from survey.settings import COVERAGE_SETTINGS
from survey.store.folder import DataFolder
from survey.store.snapshots import snapshot_fingerprint


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


def code_fingerprint(files: Iterable[Path]) -> str:
    return fingerprint([path.read_bytes() for path in sorted(files) if path.is_file()])


def run_fingerprints(folder: DataFolder, catalog: Catalog) -> dict[str, str]:
    """One for each sealed run, oldest first. Each covers the earlier runs, as the run's trends do."""
    chain = fingerprint(
        code_fingerprint(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".sql")),
        code_fingerprint(Path(platforms.__file__).parent.glob("platforms.*")),
        COVERAGE_SETTINGS,
        [(entry.namespaces, entry.name, entry.topic, entry.family) for entry in catalog.vocabularies],
    )
    fingerprints = {}
    for run in folder.sealed_runs():
        chain = fingerprints[run] = fingerprint(chain, run, snapshot_fingerprint(folder.snapshot(run)))
    return fingerprints
