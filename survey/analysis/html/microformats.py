"""The microformats of a page, classic and version 2, with their properties."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page, parent_of
from survey.analysis.markup import search
from survey.analysis.markup.inheritance import inherited
from survey.analysis.tables import table

PROFILES = "http://microformats.org/profile/"


class _Format(NamedTuple):
    namespace: str
    terms: dict[str, str]  # by class
    relations: list[str]


def _formats() -> Iterator[tuple[str, _Format]]:
    entries = table("html/microformats.toml")
    second = entries.pop("version-2")
    terms = {f"{kind}-{term}": term for kind in ("p", "u", "dt", "e") for term in second["properties"]}
    for root in second["roots"]:
        children = {"h-entry": "entry"} if root == "h-feed" else {}  # which need no property class
        yield root, _Format(PROFILES + root, terms | children, [])
    for name, entry in entries.items():
        for root in entry["roots"]:
            terms = {term: term for term in entry["properties"]}
            yield root, _Format(PROFILES + name, terms, entry.get("relations", []))


FORMATS = dict(_formats())  # by root class

_CLASS = rb"class\s*+=\s*+"
_ROOT = rb"""(?:%s)["'\s>]""" % "|".join(FORMATS).encode()
_HAS_ROOT = search.sweep(rb"""%s["']?+(?:(?!%s)[^"'<=\s]*+\s)*+%s""" % (_CLASS, _ROOT, _ROOT))
_CLASSES = re.compile(_CLASS + rb"""["']?+((?<=")[^"<]*+|(?<=')[^'<]*+|[^\s>]*+)""")


def read(page: Page, findings: Findings) -> None:
    """A property belongs to the nearest item around it. A root class without any is only a style."""
    if not (first := _HAS_ROOT.search(page.lowered)):
        return
    # Each selector costs a test of every element, so only the classes that the text has are asked for.
    written = set(b" ".join(_CLASSES.findall(page.lowered, first.start())).decode(errors="replace").split())
    formats = [FORMATS[root] for root in written.intersection(FORMATS)]
    selectors = {f".{name}" for found in formats for name in written.intersection(found.terms)}
    selectors.update(f"[rel~={name}]" for found in formats for name in found.relations)
    if not selectors:
        return
    outside: list[_Format] = []
    item_at = inherited(outside, _item_within, parent_of)
    for node in page.matching(",".join(selectors)):
        for namespace, terms, relations in item_at(node.parent):
            given = node.attributes
            named = {terms[name] for name in (given.get("class") or "").split() if name in terms}
            for term in named.union(filter(relations.__contains__, (given.get("rel") or "").split())):
                findings.use("microformats", namespace, term, "property")


def _item_within(node: Node, outer: list[_Format]) -> list[_Format]:
    classes = node.attrs.get("class") if node.is_element_node else None
    return [FORMATS[name] for name in FORMATS.keys() & classes.split()] or outer if classes else outer
