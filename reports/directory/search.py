"""The search page, and the index that `static/search.js` reads.

The index is a script because a page opened from `file://` may load a script but may not fetch JSON.
"""

import msgspec

from reports.database import Row
from reports.directory.profiles import Directory, Profile
from reports.pages import addresses, paging
from reports.pages.environment import printable
from reports.pages.writer import Writer

INDEX = "search/index.js"


def render_search(directory: Directory, sites: list[Row], writer: Writer) -> None:
    ahead_of_tail = sum(1 for profile in directory.profiles.values() if profile.met)
    index = {
        "vocabularies": [_vocabulary(profile, directory) for profile in directory.profiles.values()],
        "tail": [
            (
                row.vocabulary,
                row.sites,
                addresses.numbered(addresses.VOCABULARIES, place // paging.PAGE_ROWS + 1),
            )
            for place, row in enumerate(directory.tail, ahead_of_tail)
        ],
        "sites": [(site.site, site.site_group or "", addresses.site(site.site)) for site in sites],
    }
    writer.write(INDEX, f"const SEARCH_INDEX = {printable(msgspec.json.encode(index).decode())};\n")
    writer.render(addresses.SEARCH, "directory/search.html", index=INDEX)


def _vocabulary(profile: Profile, directory: Directory) -> dict[str, object]:
    entry, tables = profile.entry, directory.tables
    return {
        "page": addresses.vocabulary(entry.uri),
        "name": entry.name,
        "uris": entry.namespaces,
        "prefix": entry.prefix,
        "prefixes": [row.prefix for row in tables["prefixes"][entry.uri] if row.prefix],
        "description": entry.description,
        "about": " ".join([entry.topic, entry.publisher, *entry.comments]).strip(),
        "terms": [(row.term, row.sites) for row in tables["terms"][entry.uri]],
        "sites": profile.sites,
    }
