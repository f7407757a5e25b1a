"""`nssurvey import`: a run made from WARC or ARC files."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console
from rich.progress import Progress

from flows.options import DATA, Data, HandleProxy, Watch
from flows.terminal.output import notify
from reports.watch import check_watch_list
from survey.importing.run import Imported, import_run
from survey.seeds import read_seeds
from survey.settings import HANDLE_PROXY, Settings
from survey.store.folder import DataFolder, run_date


def command(
    paths: Annotated[list[Path], Parameter(name="PATH")],
    /,
    *,
    run: str,
    seeds: Path | None = None,
    replace: bool = False,
    workers: int | None = None,
    handle_proxy: HandleProxy = HANDLE_PROXY,
    watch: Watch = (),
    data: Data = DATA,
) -> None:
    """Make a run from WARC or ARC files: another crawler's, or a run's own archive.

    Parameters
    ----------
    paths
        Files, or folders to search for them.
    run
        The name of the run: YYYY-MM or YYYY-MM-DD.
    seeds
        Import only these sites, in their groups. Without it every host is a site.
    replace
        Set aside a run of that name, once the new one is sealed.
    workers
        Local processes; by default, one for each core.
    """
    run_date(run)  # before the lock, which would create the data folder
    folder = DataFolder(data)
    settings = Settings(handle_proxy=handle_proxy)
    sites = read_seeds(seeds) if seeds else None
    check_watch_list(folder, watch)
    with folder.locked():
        # No refreshing thread: the workers may be forked from this process.
        bar = Progress(console=Console(stderr=True), auto_refresh=False, disable=not sys.stderr.isatty())
        with bar:
            task = bar.add_task("Importing", total=None)
            imported = import_run(
                folder,
                run,
                paths,
                seeds=sites,
                replace=replace,
                workers=workers,
                handle_proxy=settings.handle_proxy,
                progress=lambda done, total: bar.update(task, completed=done, total=total, refresh=True),
            )
        notify(_summary(run, imported, seeds))

        from reports.publish import publish  # not before, as the workers need none of it

        notify(f"The report is {publish(folder, watch)}")


def _summary(run: str, imported: Imported, seeds: Path | None) -> str:
    lines = [f"Damaged, and passed over: {fault}" for fault in imported.faults]
    if imported.orphans:
        lines.append(
            f"Revisit records whose original is not in these files: {imported.orphans:,}. "
            "To read those pages, import again with the earlier crawl's files too."
        )
    if imported.own and seeds:
        lines.append(f"A run's own archive names its sites, so {seeds} was not used.")
    if imported.set_aside:
        lines.append(f"What {run} held before is now in {imported.set_aside}")
    counts = Counter(status for status, _ in imported.statuses.values())
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    return "\n".join([*lines, f"Sealed {run}. Documents: {imported.documents:,}. Sites: {statuses}."])
