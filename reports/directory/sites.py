"""A page for each site that any run surveyed, and the index of them."""

from collections import Counter
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

import duckdb
from markupsafe import Markup

from reports.database import Row
from reports.directory.listing import render_listing
from reports.directory.names import Names
from reports.directory.profiles import Directory
from reports.directory.queries import grouped_results
from reports.pages import addresses
from reports.pages.wording import run_title
from reports.pages.writer import Writer

_STATES = {"used": "used", "held": "had without using", "absent": "absent", "unknown": "not measured"}


class Summary(NamedTuple):
    """A site's line in the index."""

    site: Row
    requested: int
    read: int
    vocabularies: int
    rdf_documents: int
    statements: int
    faults: int
    broken: int


def render_sites(
    db: duckdb.DuckDBPyConnection, directory: Directory, names: Names, writer: Writer
) -> list[Row]:
    """Returns the sites."""
    results = grouped_results(db, "sites.sql")
    sites = [site for (site,) in results.pop("seeded").values()]
    strip = cache(partial(history_strip, [run.run for run in directory.recent]))
    summaries = []
    for site in sites:
        tables = {name: groups.pop(site.site, []) for name, groups in results.items()}
        summaries.append(summary := _summary(site, tables))
        writer.render(
            addresses.site(site.site),
            "directory/site.html",
            **tables,
            site=site,
            summary=summary,
            directory=directory,
            names=names,
            strip=strip,
        )
    current = [summary for summary in summaries if summary.site.run == directory.latest.run]
    render_listing(
        writer,
        addresses.SITES,
        "directory/sites.html",
        sorted(summaries, key=lambda summary: summary.site.run != directory.latest.run),
        directory=directory,
        names=names,
        statuses=Counter(summary.site.status for summary in current).most_common(),
        current=current,
    )
    return sites


def _summary(site: Row, tables: dict[str, list[Row]]) -> Summary:
    def total(table: str, column: str = "total") -> int:
        return getattr(tables[table][0], column) if tables[table] else 0

    return Summary(
        site,
        requested=sum(row.documents for row in tables["outcomes"]),
        read=sum(row.documents for row in tables["kinds"]),
        vocabularies=total("vocabularies", "current"),
        rdf_documents=total("rdf"),
        statements=total("rdf", "all_statements"),
        faults=total("faults"),
        broken=total("broken"),
    )


def history_strip(runs: list[str], held_in: int, used_in: int, measured_in: int) -> Markup:
    """A cell for each run, oldest first. Each number has a bit for each run, the latest being the lowest."""

    def state(place: int) -> str:
        bit = 1 << (len(runs) - 1 - place)
        if held_in & bit:
            return "used" if used_in & bit else "held"
        return "absent" if measured_in & bit else "unknown"

    spans = [(name, list(places)) for name, places in groupby(range(len(runs)), state)]
    words = "; ".join(f"{run_title(runs[places[0]])}: {_STATES[name]}" for name, places in spans)
    cells = "".join(f'<i class="{name}" style="--runs:{len(places)}"></i>' for name, places in spans)
    return Markup(f'<span class="strip" role="img" title="{words}">{cells}</span>')
