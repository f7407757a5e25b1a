"""The runs that an older analysis made, and whether `reanalyse` can redo them."""

from collections.abc import Mapping

from survey.analysis import METHOD_VERSION
from survey.store.folder import DataFolder
from survey.store.integrity import has_archive
from survey.store.snapshots import open_runs


def method_versions(folder: DataFolder) -> dict[str, int]:
    """Each sealed run's, oldest first, from the snapshots. The history's `totals` has them too."""
    if not (runs := folder.sealed_runs()):
        return {}
    with open_runs(folder, runs) as db:
        return dict(db.execute("SELECT run, method_version FROM runs ORDER BY run").fetchall())


def outdated(versions: Mapping[str, int]) -> list[str]:
    return [run for run, version in versions.items() if version < METHOD_VERSION]


def redoable(folder: DataFolder, versions: Mapping[str, int]) -> list[str]:
    """The outdated runs that still have an archive."""
    return [run for run in outdated(versions) if has_archive(folder, run)]
