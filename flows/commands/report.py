"""`nssurvey report`: derive the history and render the report from the snapshots."""

from flows.options import DATA, Data, Watch
from reports.publish import publish
from survey.store.folder import DataFolder


def command(*, data: Data = DATA, watch: Watch = ()) -> None:
    """Derive the history and render the report again, and print where its front page is."""
    folder = DataFolder(data)
    folder.sealed_run(None)  # before the lock, which would create a mistyped folder
    with folder.locked():
        print(publish(folder, watch))
