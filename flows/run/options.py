"""What `run` and `schedule` are both told."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from flows.options import DATA, After, Data, Naming, Watch
from reports.pages.masthead import UNNAMED
from reports.watch import check_watch_list
from survey.crawl.live.proxies import Proxies
from survey.crawl.policy.network import network_for
from survey.errors import SurveyError
from survey.processes import check_workers
from survey.records import Site
from survey.seeds import read_seeds
from survey.settings import Settings
from survey.store.folder import DataFolder


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options:
    """Which sites to survey, how, and where.

    Parameters
    ----------
    seeds
        The content roots: a URL or host name a line, each with an optional group.
    accept_incomplete
        Seal a run although most sites failed.
    workers
        Local processes; by default, one for each core. On a cluster, shards; by default, one for each worker.
    cluster
        Address of a Dask scheduler, whose workers see the data folder at the same path.
    notify
        An Apprise URL to tell of each sealed run, and of a failure; repeatable.
    keep_archives
        Delete all but this many of the latest runs' archives. Snapshots are always kept.
    """

    seeds: Path = Path("seeds.txt")
    settings: Annotated[Settings, Parameter(name="*")] = Settings()  # noqa: RUF009 - it is frozen
    accept_incomplete: bool = False
    workers: int | None = None
    cluster: str | None = None
    watch: Watch = ()
    masthead: Naming = UNNAMED
    notify: tuple[str, ...] = field(default=(), repr=False)
    after: After = None
    keep_archives: int | None = None
    data: Data = DATA

    def __post_init__(self) -> None:
        if self.keep_archives is not None and self.keep_archives < 1:
            raise SurveyError(f"--keep-archives must be 1 or more, not {self.keep_archives}.")

    @property
    def folder(self) -> DataFolder:
        return DataFolder(Path(os.path.abspath(self.data)))  # noqa: PTH100 - links stay, for a cluster's sake

    def checked_sites(self) -> list[Site]:
        """The seeds as they are now. Raises for any mistake that would otherwise show after the crawl."""
        check_workers(self.workers)
        if self.cluster and not re.fullmatch(r"((tcp|tls|ucx|wss?)://)?[^/\s]+:\d{1,5}", self.cluster):
            raise SurveyError(
                f"--cluster takes an address such as tcp://10.0.0.5:8786, not {self.cluster!r}."
            )
        if self.cluster and not find_spec("prefect_dask"):
            raise SurveyError("--cluster needs Dask: run pip install '.[cluster]' in nssurvey's checkout.")
        Proxies()
        sites = read_seeds(self.seeds, self.settings.unit)
        network_for(self.settings, sites)
        check_watch_list(self.folder, self.watch)
        return sites
