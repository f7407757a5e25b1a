"""Makes room for the demo in a data folder, and keeps it out of one that holds anything real."""

import shutil
from contextlib import suppress

from survey.crawl.work import Work
from survey.errors import SurveyError
from survey.store.folder import DataFolder
from survey.store.snapshots import attach, connect


def clear_invented(folder: DataFolder) -> None:
    """Remove an earlier demo, whose sites may have had another port, and so other names."""
    invented = _invented_runs(folder)
    archived = {path.name for path in folder.root.glob("archive/[!.]*")}
    if real := sorted({*folder.sealed_runs(), *folder.unfinished_runs(), *archived} - invented):
        raise SurveyError(
            f"{folder.root} holds a real run ({real[-1]}), and the demo's are invented: "
            "give the demo a folder of its own with --data."
        )
    # Archives go first, as one that is left alone could not be told from a real one.
    places = [place(run) for place in (folder.archive, folder.work, folder.snapshot) for run in invented]
    shutil.rmtree(folder.set_aside(*places), ignore_errors=True)
    with suppress(OSError):
        (folder.root / "replaced").rmdir()


def _invented_runs(folder: DataFolder) -> set[str]:
    runs = {run for run in folder.unfinished_runs() if Work(folder, run).run().invented}
    with connect() as db:
        for run in folder.sealed_runs():
            if db.execute(f"FROM {attach(db, folder, run)}.runs WHERE invented").fetchall():
                runs.add(run)
    return runs
