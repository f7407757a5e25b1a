"""Which site a place belongs to, when the roots of several arrive there."""

from collections.abc import Iterable

from survey.urls import twin_of


def assign_owners(owners: dict[str, str], claims: Iterable[tuple[str, str]]) -> None:
    """Add to `owners` the places of these (site, place) pairs that have no owner yet.

    The site named for a place has it, else the one named for its `www.` twin, else the first by name.
    """
    best: dict[str, str] = {}
    for site, place in claims:
        if place not in owners and _rank(site, place) <= _rank(best.get(place, site), place):
            best[place] = site
    owners |= best


def _rank(site: str, place: str) -> tuple[bool, bool, str]:
    return site != place, twin_of(site) != place, site
