"""Whether some process is working on an unfinished run."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from survey.store.work import Work


@contextmanager
def running(work: Work) -> Iterator[None]:
    """Let `is_running` say yes, until this ends or the process dies.

    The folder's own lock will not do: a run that started while someone was testing it would be refused.
    This one is waited for. The caller holds the folder's, so if this one is held too, it is by the caller.
    """
    if is_running(work):
        yield
        return
    with (work.path / ".running").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def is_running(work: Work) -> bool:
    try:
        with (work.path / ".running").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
