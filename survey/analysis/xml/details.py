"""How the elements of an XML document are used: within what, and with which attributes and values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from survey.analysis.findings import Findings
from survey.analysis.limits import (
    MAX_DETAILED,
    MAX_DETAILS,
    MAX_NAME,
    MAX_VALUE,
    MAX_VALUE_WRITTEN,
    MAX_VALUES,
)
from survey.analysis.markup.namespaces import OWN_ELEMENTS, XML, split_name
from survey.analysis.xml.parse import Element, Tree
from survey.records import Syntax, TermDetail

Slot = tuple[str, str | None, str | None]  # the names of an element, its parent and one of its attributes

_ADDRESS = re.compile(r"@|://|^/|\bwww\.|^(?:mailto|tel|data):|^[\w.-]+\.[a-z]{2,}(?:[/?#]|$)", re.I)
_DIGIT = re.compile(r"\d")
# Elements and attributes whose values are the document's own, whatever their vocabulary.
_PARTICULAR = re.compile(
    "(?:sub)?title|description|summary|(?:gu)?id|(?:copy)?rights?|duration|length|fileSize"
    "|.*Date|lastmod|published|updated"
)
_HOLDING_HTML = ("{}description", "{*}encoded", "{*}summary")
_FEW = 50  # names to look for; lxml compares each element with every one


def read(tree: Tree, syntax: Syntax, findings: Findings) -> None:
    own = None if findings.root_namespace else OWN_ELEMENTS.get(findings.kind or "")
    strays = _strays(tree) if own else set()
    if own:
        for name, times in (tree.elements - Counter(str(element.tag) for element in strays)).items():
            if _is_plain(name):
                findings.count(syntax, own, name, "element", times)
    if findings.kind != "svg":
        findings.term_details = _details(tree, own, strays)


def _is_plain(name: str) -> bool:
    return name[0] != "{" and ":" not in name


def _strays(tree: Tree) -> set[Element]:
    """Elements that have no namespace either, and are not RSS's: HTML in a text, and junk after the root."""
    found = set(tree.root.iterancestors())  # the wrapper of a mended document
    for junk in tree.root.itersiblings("*"):
        found.update(junk.iter("{}*"))
    for holder in filter(len, tree.root.iter(*_HOLDING_HTML)):
        if holder not in found:
            found.update(holder.iterdescendants("{}*"))
    return found


def _details(tree: Tree, own: str | None, strays: set[Element]) -> tuple[TermDetail, ...]:
    prefixes = {namespace: prefix for prefix, namespace in sorted(tree.declarations) if prefix} | {XML: "xml"}
    rows: dict[tuple[str, str, str | None, str | None, str | None], int] = defaultdict(int)
    for (name, parent, attribute), texts in _slots(tree, strays).items():
        namespace, term = split_name(name)
        namespace = namespace or (own if _is_plain(name) else None) or ""
        if not namespace or max(len(term), len(parent or ""), len(attribute or "")) > MAX_NAME:
            continue
        parent = parent and split_name(parent)[1].rpartition(":")[2]
        if attribute and attribute[0] == "{":
            of, local = split_name(attribute)
            attribute = f"{prefixes.get(of, '')}:{local}"
        is_particular = _PARTICULAR.fullmatch(attribute or term)
        for value, times in [(None, len(texts))] if is_particular else _values(texts):
            rows[namespace, term, parent, attribute, value] += times
    kept = sorted(rows, key=lambda row: row[4] is not None)[:MAX_DETAILS] if len(rows) > MAX_DETAILS else rows
    return tuple(TermDetail(*row, rows[row]) for row in kept)


def _slots(tree: Tree, strays: set[Element]) -> dict[Slot, list[str | None]]:
    """The texts in each, among the first elements and then among those whose names are still new."""
    slots: dict[Slot, list[str | None]] = defaultdict(list)

    def note(elements: Iterator[Element]) -> None:
        for element in islice(elements, MAX_DETAILED):
            if element not in strays:
                name, outer = str(element.tag), element.getparent()
                if outer not in names:
                    names[outer] = None if element is tree.root or outer is None else str(outer.tag)
                parent = names[outer]
                slots[name, parent, None].append(None if len(element) else element.text)
                for attribute, value in element.items():
                    slots[name, parent, attribute].append(value)

    names: dict[Element | None, str | None] = {}  # of parents, which this also keeps from being made anew
    note(tree.root.iter("*"))
    seen = {name for name, _, _ in slots}
    if new := [name for name in tree.elements if name not in seen][:_FEW]:
        note(tree.root.iter(*new))
    return slots


def _values(texts: list[str | None]) -> list[tuple[str | None, int]]:
    """The values that may be a convention, with None for the rest.

    Titles, dates and sizes differ from one item to the next, and would fill a snapshot.
    """
    counts: dict[str, int] = {}
    for text in texts:
        if text and len(text) <= MAX_VALUE_WRITTEN:
            value = " ".join(text.split())
            counts[value] = counts.get(value, 0) + 1
    kept: list[tuple[str | None, int]] = []
    rest, different = len(texts), len(counts)
    for value in sorted(counts, key=counts.__getitem__, reverse=True)[:MAX_VALUES]:
        times = counts[value]
        is_usual = times > 1 or different <= 2 or (different <= MAX_VALUES and not _DIGIT.search(value))
        if is_usual and 0 < len(value) <= MAX_VALUE and not _ADDRESS.search(value):
            kept.append((value, times))
            rest -= times
    return [*kept, (None, rest)] if rest else kept
