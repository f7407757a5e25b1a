"""A site that answers both with `www.` and without, and links to itself under the other name."""

from survey.records import Analysis
from survey.urls import authority_of, origin_of, path_and_query, twin_of


def twin_url(url: str, analysis: Analysis) -> str | None:
    """A root's URL on its host's twin, if its links go there at least as often as to its own host."""
    own, twin = authority_of(url), twin_of(authority_of(url))
    to_twin = [
        link.target for link in analysis.links if twin in link.target and authority_of(link.target) == twin
    ]
    if not to_twin:
        return None
    to_own = sum(
        link.link_kind == "page" and link.target != url and authority_of(link.target) == own
        for link in analysis.links
    )
    return origin_of(to_twin[0]) + path_and_query(url) if len(to_twin) >= to_own else None
