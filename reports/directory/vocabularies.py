"""A page for each vocabulary, which is also a RDDL document, and the list of them all."""

from collections import defaultdict

from markupsafe import Markup

from reports.charts.colours import GREY, colour
from reports.charts.lines import Line, line_chart
from reports.directory.listing import render_listing
from reports.directory.names import Names
from reports.directory.profiles import Directory, Profile
from reports.directory.references import Listed, news_of, references_of
from reports.pages import addresses
from reports.pages.writer import Writer
from survey.catalog import rddl
from survey.catalog.lookups import Lookups

_CHARTED = 24  # the leaders get a drawn chart, and the rest plain columns, which cost far less
_MISSPELLINGS = 12


def render_vocabularies(
    directory: Directory, lookups: Lookups, listed: Listed, names: Names, writer: Writer
) -> None:
    misspellings, predecessors = defaultdict(list), defaultdict(list)
    for namespace, uri in directory.meant.items():
        misspellings[uri].append(namespace)
    for entry in directory.catalog.vocabularies:
        if entry.successor:
            predecessors[_uri_of(entry.successor, directory)].append(entry.uri)

    for place, (uri, profile) in enumerate(directory.profiles.items()):
        lookup = lookups.namespaces.get(uri)
        if lookup and lookup.url and not listed(lookup.url):
            lookup = None
        tables = {name: groups.get(uri, []) for name, groups in directory.tables.items()}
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
            chart=_chart(profile, directory) if place < _CHARTED else None,
            successor=profile.entry.successor and _uri_of(profile.entry.successor, directory),
            predecessors=predecessors[uri],
            misspellings=misspellings[uri][:_MISSPELLINGS],
            lookup=lookup,
            references=references_of(profile.entry, lookup, tables["resources"], listed),
            news=news_of(profile.entry, lookups, listed),
        )
    render_listing(
        writer,
        addresses.VOCABULARIES,
        "directory/vocabularies.html",
        [*(profile for profile in directory.profiles.values() if profile.met), *directory.tail],
        directory=directory,
        names=names,
    )


def _uri_of(name: str, directory: Directory) -> str:
    entry = directory.catalog.named(name)
    return entry.uri if entry else name


def _chart(profile: Profile, directory: Directory) -> Markup | None:
    if len(directory.timeline) < 2 or not profile.history:
        return None
    have, use, tint = profile.shares, profile.shares_of("sites_using"), colour(profile.entry.uri)
    lines = [Line("Have and use it", tint, have)]
    if use != have:
        lines = [Line("Have it", tint, have), Line("Use a term of it", GREY, use)]
    return line_chart(lines, f"Share of measured sites with {profile.entry.name}", directory.breaks)
