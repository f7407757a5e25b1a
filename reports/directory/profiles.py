"""What the directory knows of each vocabulary, gathered once for all its pages."""

from dataclasses import dataclass
from functools import cached_property

import duckdb

from reports.charts.breaks import breaks_in
from reports.database import Row, rows
from reports.directory.misspellings import likely_meant
from reports.directory.queries import Grouped, grouped_results
from reports.edition.story import FEWEST_MOVERS
from survey.catalog import Catalog, Vocabulary


@dataclass(frozen=True)
class Profile:
    """A vocabulary that has a page."""

    entry: Vocabulary
    catalogued: bool
    timeline: list[Row]
    history: dict[str, Row]
    year: Row | None
    met: Row | None

    @cached_property
    def now(self) -> Row | None:
        """Its adoption in the latest run; None when no measured site has it."""
        return self.history.get(self.timeline[-1].run)

    @property
    def sites(self) -> int:
        return self.now.sites if self.now else 0

    @cached_property
    def shares(self) -> dict[str, float | None]:
        return self.shares_of("sites")

    def shares_of(self, column: str) -> dict[str, float | None]:
        """A count of sites as a share of each run; None for a run that measured no site."""
        return {
            run.run: getattr(self.history.get(run.run), column, 0) / run.measured_sites
            if run.measured_sites
            else None
            for run in self.timeline
        }

    @property
    def direction(self) -> str:
        """Over the year, like for like. Empty when there is nothing to compare."""
        if not self.year or not self.year.panel_sites:
            return ""
        if self.year.verdict:
            return "rising" if self.year.verdict == "rose" else "fading"
        return "too few to tell" if self.year.moving_domains < FEWEST_MOVERS else "no clear change"


class Directory:
    """The runs, the profiles in order of adoption, and the rows of `vocabularies.sql` by query name."""

    def __init__(self, db: duckdb.DuckDBPyConnection, catalog: Catalog, with_pages: frozenset[str]) -> None:
        self.catalog = catalog
        self.timeline = rows(db, "FROM directory.timeline ORDER BY run")
        self.latest = self.timeline[-1]
        self.recent = [run for run in self.timeline if run.recent]
        self.breaks = breaks_in(self.timeline)
        self.tables: dict[str, Grouped] = grouped_results(db, "vocabularies.sql")
        self.tail = [row for (row,) in self.tables["tail"].values()]
        profiles = sorted(
            map(self._profile, with_pages),
            key=lambda profile: (
                -profile.sites,
                not profile.met,
                profile.entry.name.lower(),
                profile.entry.uri,
            ),
        )
        self.profiles = {profile.entry.uri: profile for profile in profiles}
        self.meant = likely_meant([*self.profiles, *self.tables["tail"]], catalog)

    def _profile(self, uri: str) -> Profile:
        entry = self.catalog.find(uri)
        return Profile(
            entry or Vocabulary(uri, name=uri),
            entry is not None,
            self.timeline,
            {row.run: row for row in self.tables["history"][uri]},
            next(iter(self.tables["year"][uri]), None),
            next(iter(self.tables["met"][uri]), None),
        )

    def sites_of(self, uri: str) -> int:
        """How many measured sites have a vocabulary, whether or not it has a page."""
        return self.profiles[uri].sites if uri in self.profiles else self.tables["tail"][uri][0].sites

    def recent_shares(self, by_age: dict[int, float]) -> list[float | None]:
        """A share for each recent run, oldest first, as a sparkline takes them."""
        return [by_age.get(run.age, 0) if run.measured_sites else None for run in self.recent]
