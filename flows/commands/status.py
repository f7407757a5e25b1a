"""`nssurvey status`: the progress of the running survey, or else the runs so far."""

import sys
import time
from contextlib import nullcontext
from typing import Annotated

from cyclopts import Parameter

from flows.options import DATA, Data, Format
from flows.status.runs import RUN_COLUMNS, SITE_COLUMNS, sealed_rows, unfinished_run
from flows.terminal.output import notify, print_rows
from flows.terminal.table import table_text
from survey.store.folder import DataFolder

# In the environment and in nssurvey.toml, `watch` is the report's list of vocabularies.
Following = Annotated[
    bool, Parameter(help="Keep showing the progress until the run ends.", allow_config=False)
]


def command(*, data: Data = DATA, format: Format = "table", watch: Following = False) -> None:
    """Show the progress of the running or interrupted survey, per site; or else the runs so far."""
    folder = DataFolder(data)
    if watch:
        _follow(folder)
    if not (run := unfinished_run(folder)):
        rows = sealed_rows(folder)
        if rows or format != "table":
            print_rows(RUN_COLUMNS, rows, format)
        if not rows:
            notify(f"{data} holds no run yet: start one with `nssurvey run`, or check --data.")
    elif format == "table":
        print_rows(SITE_COLUMNS, run.rows(), format)
        print(f"\n{run.summary()}")  # last, where a long list leaves it in sight
    else:
        progress = run.progress
        left = round(progress.seconds_left) if run.running and progress.seconds_left else None
        whole = {"run": progress.run, "stage": progress.stage, "running": run.running, "seconds_left": left}
        print_rows((*SITE_COLUMNS, *whole), ((*row, *whole.values()) for row in run.rows()), format)
        notify(run.summary())


def _follow(folder: DataFolder) -> None:
    """Until nothing is running: a screenful on a terminal, else a line whenever there is news."""
    from rich.console import Console
    from rich.text import Text

    console, said = Console(stderr=True), ""
    with console.screen() if sys.stderr.isatty() else nullcontext() as screen:
        while (run := unfinished_run(folder)) and run.running:
            if screen:
                table = table_text(SITE_COLUMNS, iter([run.rows()[: console.height]]), console.width)
                screen.update(Text(f"{run.summary()}\n\n{''.join(table)}"))
            elif said != (said := run.summary()):
                notify(said)
            time.sleep(1)
