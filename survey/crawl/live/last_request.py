"""When a data folder's last request was made, so that the delay holds from one command to the next."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from survey.store.folder import DataFolder


@contextmanager
def crawling(folder: DataFolder) -> Iterator[float]:
    """Give the Unix time since which nothing was requested. After a kill that is unknown, so it is now."""
    mark = folder.root / ".quiet"
    folder.root.mkdir(parents=True, exist_ok=True)
    quiet_since = 0.0
    if mark.exists():
        quiet_since = mark.stat().st_mtime if mark.stat().st_size else time.time()
    mark.write_text("")
    yield quiet_since
    mark.write_text("No request has been made since this file was written.\n")
