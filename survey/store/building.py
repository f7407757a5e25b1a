"""Building a DuckDB file: on a local disk, as DuckDB asks, and then moved into its place whole."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import duckdb

from survey.errors import SurveyError
from survey.store.folder import replacing
from survey.store.memory import sparingly

# Is given the file to write, an empty folder for anything else, and the `memory_limit` to keep to.
Fill = Callable[[Path, Path, str], None]

_LOCAL = {"apfs", "bcachefs", "btrfs", "exfat", "ext2", "ext3", "ext4", "f2fs", "hfs", "overlay", "tmpfs"}
_LOCAL |= {"ufs", "vfat", "xfs", "zfs"}


def build_database(
    path: Path, fill: Fill, *, scratch: Path | None = None, durable: bool = False, threads: int | None = None
) -> None:
    """The caller is the only writer of `path`. Its first memory limit is that for so many `threads`.

    `fill` is called again if it runs short of memory, or the temporary folder fails it.
    """

    def attempt(memory: str) -> None:
        with replacing(path, durable=durable) as draft:
            if is_local(path.parent) or not _built_elsewhere(draft, fill, memory):
                with _emptied(scratch or path.with_name(f".scratch-{path.stem}")) as emptied:
                    fill(draft, emptied, memory)

    sparingly(attempt, threads)


def is_local(folder: Path) -> bool:
    """Whether the file system that holds it is known to be on this machine."""
    import psutil

    folder = folder.resolve()
    kinds = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    return next((kinds[each] for each in (folder, *folder.parents) if each in kinds), None) in _LOCAL


def _built_elsewhere(draft: Path, fill: Fill, memory: str) -> bool:
    prefix = f"nssurvey-{sha256(bytes(draft.resolve())).hexdigest()[:16]}-"
    try:
        for killed in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
            shutil.rmtree(killed, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=prefix) as local, _emptied(Path(local, "scratch")) as scratch:
            fill(built := Path(local, "draft.duckdb"), scratch, memory)
            shutil.copy(built, draft)
    except (OSError, duckdb.Error, SurveyError) as error:  # such as a temporary folder that is too small
        if isinstance(error, SurveyError) and not isinstance(error.__cause__, OSError | duckdb.Error):
            raise
        draft.unlink(missing_ok=True)
        return False
    return True


@contextmanager
def _emptied(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
