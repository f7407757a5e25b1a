"""The search page, and the index that `static/search-ranking.js` reads.

The index is a script because a page opened from `file://` may load a script but may not fetch JSON.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest

import msgspec

from reports.database import Row
from reports.directory.profiles import Directory, Profile, Standing
from reports.directory.queries import Grouped
from reports.directory.sites import Summary, readable_name
from reports.directory.topics import topics_of
from reports.pages import addresses, paging
from reports.pages.wording import counted, printable, shortened
from reports.pages.writer import Writer

INDEX = "search/index.js"
MOST_TERMS = 20_000
_LONGEST_TERM, _LONGEST_URI = 60, 200

Entry = dict[str, object]


def render_search(
    directory: Directory,
    results: dict[str, Grouped],
    platforms: Sequence[Row],
    sites: Sequence[Summary],
    writer: Writer,
) -> None:
    terms = _terms(results["terms"])
    ahead_of_tail = sum(1 for profile in directory.profiles.values() if profile.met)
    index = {
        "entries": [
            *(
                _vocabulary(profile, directory, results["prefixes"][uri], terms[uri])
                for uri, profile in directory.profiles.items()
            ),
            *_groups(directory),
            *(_platform(platform, directory) for platform in platforms),
        ],
        "tail": [
            (
                shortened(uri, _LONGEST_URI),
                row.sites,
                addresses.numbered(addresses.VOCABULARIES, place // paging.PAGE_ROWS + 1),
            )
            for place, (uri, row) in enumerate(directory.tail.items(), ahead_of_tail)
        ],
        "sites": [_site(site) for site in sites],
    }
    writer.write(INDEX, f"const SEARCH_INDEX = {printable(msgspec.json.encode(index).decode())};\n")
    writer.render(addresses.SEARCH, "directory/search.html", index=INDEX)


def _terms(listed: Grouped) -> Grouped:
    """The most widespread of the terms that pages list, those of catalogued vocabularies first."""
    every = (row for rows in listed.values() for row in rows if len(row.term) <= _LONGEST_TERM)
    terms: Grouped = defaultdict(list)
    for row in nsmallest(MOST_TERMS, every, lambda it: (not it.catalogued, -it.sites, it.place, it[:2])):
        terms[row.vocabulary].append(row)
    return terms


def _vocabulary(profile: Profile, directory: Directory, prefixes: list[Row], terms: list[Row]) -> Entry:
    entry = profile.entry
    about = [entry.topic, directory.catalog.topics.get(entry.topic), entry.family, entry.publisher]
    return _standing(profile) | {
        "kind": "vocabulary",
        "page": addresses.vocabulary(entry.uri),
        "name": shortened(entry.name, _LONGEST_URI),
        "uris": [shortened(uri, _LONGEST_URI) for uri in entry.namespaces],
        "prefix": entry.prefix,
        "prefixes": [row.prefix for row in prefixes if 0 < len(row.prefix) <= _LONGEST_TERM],
        "description": entry.description,
        "about": " ".join(filter(None, [*about, *entry.comments])),
        "status": "" if entry.status == "current" else entry.status or "",
        "terms": [(row.term, row.sites, f"term-{addresses.slug(row.term)}") for row in terms],
    }


def _standing(standing: Standing) -> Entry:
    return {"sites": standing.sites, "verdict": standing.news and standing.news.verdict}


def _groups(directory: Directory) -> Iterator[Entry]:
    for name, family in directory.families.items():
        yield _standing(family) | {
            "kind": "family",
            "page": addresses.family(name),
            "name": name,
            "summary": f"Its {counted(len(family.members), 'vocabulary', 'vocabularies')}, counted together.",
        }
    for topic, profiles in topics_of(directory).items():
        yield {
            "kind": "topic",
            "page": addresses.topic(topic),
            "name": topic,
            "description": directory.catalog.topics.get(topic, ""),
            "members": len(profiles),
            "sites": profiles[0].sites,
        }


def _platform(platform: Row, directory: Directory) -> Entry:
    return {
        "kind": "platform",
        "page": addresses.platform(platform.platform),
        "name": shortened(platform.platform),
        "sites": platform.sites if platform.run == directory.latest.run else 0,
    }


def _site(site: Summary) -> tuple[str, ...]:
    readable = readable_name(site.site)
    return site.site, addresses.site(site.site), site.title, site.group, readable * (readable != site.site)
