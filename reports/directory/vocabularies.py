"""A page for each vocabulary, which is also a RDDL document, and the list of them all."""

from collections import defaultdict
from collections.abc import Sequence

from markupsafe import Markup

from reports.charts.canvas import Chart
from reports.charts.colours import colour
from reports.charts.timeline import Line
from reports.charts.trend import trend_chart
from reports.database import Row
from reports.directory.habits import habits_by_term
from reports.directory.listing import render_listing
from reports.directory.names import Names
from reports.directory.profiles import Directory, Profile
from reports.directory.queries import Grouped
from reports.directory.references import Listed, news_of, references_of
from reports.pages import addresses
from reports.pages.wording import shortened
from reports.pages.writer import Writer
from survey.catalog import rddl
from survey.catalog.lookups import Lookups

_MOVING_TERMS = 6
_NO_SITES = '<td class="num muted">0</td>'


def render_vocabularies(
    directory: Directory,
    results: dict[str, Grouped],
    lookups: Lookups,
    listed: Listed,
    names: Names,
    writer: Writer,
) -> None:
    """`results` are those of `vocabularies.sql` and `terms.sql`."""
    misspellings, predecessors, successors = defaultdict(list), defaultdict(list), {}
    for namespace, uri in directory.meant.items():
        misspellings[uri].append(namespace)
    for entry in directory.catalog.vocabularies:
        if entry.successor and (successor := _uri_of(entry.successor, directory)) != entry.uri:
            successors[entry.uri] = successor
            predecessors[successor].append(entry.uri)

    for uri, profile in directory.profiles.items():
        lookup = lookups.namespaces.get(uri)
        if lookup and lookup.url and not listed(lookup.url):
            lookup = None
        tables = {name: groups.get(uri, []) for name, groups in results.items()}
        term_lines = _term_lines(uri, tables["terms"], directory)
        writer.render(
            addresses.vocabulary(uri),
            "directory/vocabulary.html",
            **tables,
            directory=directory,
            names=names,
            rddl=rddl,
            listed=listed,
            profile=profile,
            entry=profile.entry,
            chart=_chart(profile, directory),
            term_lines=term_lines,
            term_chart=_term_chart(profile, tables["terms"], term_lines, directory),
            heat_cells=heat_cells,
            told=habits_by_term(tables["habits"]),
            successor=successors.get(uri),
            predecessors=predecessors[uri],
            misspellings=misspellings[uri],
            lookup=lookup,
            references=references_of(profile.entry, lookup, tables["resources"], listed),
            news=news_of(profile.entry, lookups, listed),
        )
    render_listing(
        writer,
        addresses.VOCABULARIES,
        "directory/vocabularies.html",
        [*(profile for profile in directory.profiles.values() if profile.met), *directory.tail.values()],
        directory=directory,
        names=names,
    )


def _uri_of(name: str, directory: Directory) -> str:
    entry = directory.catalog.named(name)
    return entry.uri if entry else name


def _chart(profile: Profile, directory: Directory) -> Chart | None:
    if len(directory.timeline.runs) < 2 or not profile.history:
        return None
    return trend_chart(
        [profile.line], f"Share of sites with {shortened(profile.entry.name)}", directory.timeline
    )


def _term_lines(uri: str, terms: Sequence[Row], directory: Directory) -> dict[str, Line]:
    drawn = (row.term for row in terms if row.drawn)
    return {term: Line(term, colour(uri), *directory.term_shares(uri, term)) for term in drawn}


def _term_chart(
    profile: Profile, terms: Sequence[Row], lines: dict[str, Line], directory: Directory
) -> Chart | None:
    """Of the terms that rose or fell in the past year, the largest changes first."""
    moved = sorted(
        (row for row in terms if row.verdict and row.drawn), key=lambda row: -abs(row.verdict_change)
    )
    title = f"Share of sites with the terms of {shortened(profile.entry.name)} that moved most"
    return trend_chart([lines[row.term] for row in moved[:_MOVING_TERMS]], title, directory.timeline)


def heat_cells(platforms: Sequence[Row], term: str | None = None) -> Markup:
    """Each platform's sites with a term, or with the vocabulary. A template is too slow for so many cells."""
    counts = ((it.sites if term is None else it.terms.get(term), it.platform_sites) for it in platforms)
    cells = (
        f'<td class="num heat" style="--share:{sites / size:.2f}">{sites:,}</td>' if sites else _NO_SITES
        for sites, size in counts
    )
    return Markup("".join(cells))
