"""Namespace declarations on the start tags of a page that is not well-formed, and the names they qualify."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page
from survey.analysis.markup import search
from survey.analysis.markup.mentions import Mention
from survey.analysis.markup.namespaces import XLINK
from survey.analysis.markup.source import Source
from survey.records import TermKind

_FEW = 12  # up to this many names, a search for each beats one pass over everything
_NAME = rb"[\w.\x80-\xff-]++"
_PREFIXED = re.compile(rb"(?<=[<\s])%s:%s(?=[\s=/>])" % (_NAME, _NAME))
_NOT_A_LETTER = re.compile("[^a-z]")


class Declarations(NamedTuple):
    """Those on start tags."""

    pairs: list[tuple[str, str]]  # (prefix, namespace), with lexbor's lower case undone
    defaults: list[tuple[Node, str]]  # each element that declares a default namespace


def declarations(page: Page, mentions: list[Mention]) -> Declarations:
    spelling = {mention.prefix.lower(): mention.prefix for mention in reversed(mentions)}
    names = [f"xmlns:{prefix}" if prefix else "xmlns" for prefix in spelling]
    found = [
        (node, name[6:], value)
        for node in _select(page, [], names)
        for name, value in node.attributes.items()
        if value and _is_declaration(name)
    ]
    return Declarations(
        list({(spelling.get(prefix, prefix), value): None for _, prefix, value in found}),
        [(node, value) for node, prefix, value in found if not prefix],
    )


def record(source: Source, page: Page, on_tags: Declarations, findings: Findings) -> None:
    declared = on_tags.pairs
    findings.root_element = "html"
    if page.tree.root and declared:
        prefix = source.prolog.root.decode(errors="replace").lower().rpartition(":")[0]
        findings.root_namespace = page.tree.root.attributes.get(f"xmlns:{prefix}".rstrip(":")) or None
    for prefix, namespace in declared:
        findings.declare("tag", namespace, prefix)
    for (namespace, term), times in Counter(_in_default_namespaces(on_tags.defaults)).items():
        findings.use("tag", namespace, term, "element", times)
    bound = {prefix.lower(): namespace for prefix, namespace in reversed(declared) if prefix}
    if not bound:
        return
    elements, attributes = _spellings(source, bound)
    rebound = len(bound) < sum(1 for prefix, _ in declared if prefix)
    counts: Counter[tuple[str, str, TermKind]] = Counter()
    for node in _select(page, elements, [*attributes, *(f"xmlns:{p}" for p in bound if rebound)]):
        given = node.attributes
        if rebound:  # the latest declaration wins, since broken markup has no reliable scopes
            bound.update((name[6:], value) for name, value in given.items() if value and name[:6] == "xmlns:")
        if (tag := node.tag or "") in elements:
            counts[bound[tag.partition(":")[0]], elements[tag], "element"] += 1
        for name in filter(attributes.__contains__, given):
            namespace = bound[name.partition(":")[0]]
            counts[namespace, attributes[name], "attribute"] += 1
            if namespace == XLINK and attributes[name] == "href" and tag in elements:  # such as RDDL's
                findings.links.add(given[name], "page")
    for (namespace, term, kind), times in counts.items():
        findings.use("tag", namespace, term, kind, times)


def _in_default_namespaces(defaults: list[tuple[Node, str]]) -> Iterator[tuple[str, str]]:
    """Broken markup has no reliable scopes, except that a browser knows where SVG and MathML end."""
    declaring = {node for node, _ in defaults}
    for root, namespace in defaults:
        is_foreign, waiting = root.tag in ("svg", "math"), [root]
        while waiting:
            node = waiting.pop()
            if (tag := node.tag) and node.is_element_node and ":" not in tag:
                yield namespace, tag
            if is_foreign and tag != "foreignObject":
                waiting += (child for child in node.iter() if child not in declaring)


def _is_declaration(name: str) -> bool:
    return name == "xmlns" or name.startswith("xmlns:")


def _spellings(source: Source, prefixes: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
    """What may be prefixed elements and attributes, in lower case, each with its local part as written."""
    elements: dict[str, str] = {}
    attributes: dict[str, str] = {}
    each = (search.matches(source.lowered, f"{prefix}:".encode(), _PREFIXED) for prefix in prefixes)
    for match in chain(*each) if len(prefixes) <= _FEW else _PREFIXED.finditer(source.lowered):
        start, end = match.span()
        names = elements if source.utf8[start - 1] == ord("<") else attributes
        name = match[0].decode(errors="replace")
        if name not in names and name.partition(":")[0] in prefixes:
            names[name] = source.utf8[start:end].decode(errors="replace").partition(":")[2]
    return elements, attributes


def _select(page: Page, elements: Collection[str], attributes: Collection[str]) -> list[Node]:
    """At least the elements that have one of these names or attributes, also within templates."""
    if not (elements or attributes):
        return []
    # Within SVG and MathML, lexbor knows XLink's attributes and its declaration by their local names.
    local = [name.partition(":")[2] for name in attributes if name.startswith(("xlink:", "xmlns:xlink"))]
    tests = [*map(_escaped, elements), *(f"[{_escaped(name)}]" for name in (*attributes, *local))]
    selector = ",".join(tests) if len(tests) <= 3 * _FEW else "*"
    templates = page.tree.template_fragments() if search.contains(page.lowered, b"<template") else []
    return list(dict.fromkeys(chain(page.css(selector), *(content.css(selector) for content in templates))))


def _escaped(name: str) -> str:
    return _NOT_A_LETTER.sub(lambda match: f"\\{ord(match[0]):06x}", name)
