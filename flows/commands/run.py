"""`nssurvey run`: one survey."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from flows.commands.options import DATA, Data, Watch
from flows.server import prefect_server
from flows.survey import run_survey
from flows.workers import cores
from survey.crawl.finish import try_again
from survey.crawl.network import network_for
from survey.crawl.work import Work
from survey.errors import SurveyError
from survey.seeds import read_seeds
from survey.settings import Settings
from survey.store.folder import DataFolder, run_date


def command(
    run: str | None = None,
    *,
    seeds: Path = Path("seeds.txt"),
    settings: Annotated[Settings | None, Parameter(name="*")] = None,
    accept_incomplete: bool = False,
    workers: int | None = None,
    watch: Watch = (),
    data: Data = DATA,
) -> None:
    """Survey the sites once: crawl, seal, derive, render."""
    settings = settings or Settings()
    work = Work(DataFolder(data.resolve()), run or f"{datetime.now(UTC):%Y-%m}")
    run_date(work.name)
    sites = read_seeds(seeds, settings.unit)
    network_for(settings, sites)
    with work.folder.locked():
        if work.folder.snapshot(work.name).exists():
            raise SurveyError(f"Run {work.name} is already sealed.")
        if not work.started:
            work.start(settings, sites)
        if not accept_incomplete:
            try_again(work)
        with prefect_server(work.folder):
            run_survey(work, workers=workers or cores(), accept_incomplete=accept_incomplete, watch=watch)
    print(f"The report is {work.folder.site / 'index.html'}", file=sys.stderr)
