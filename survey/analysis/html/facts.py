"""What a page says about itself: its title, generator, base URL and wishes."""

import re

from survey.analysis import signs
from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page
from survey.analysis.http.directives import ROBOT_NAMES
from survey.analysis.limits import MAX_NAME
from survey.analysis.markup.source import Source
from survey.analysis.platforms import platform_of
from survey.urls import resolve

_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:", re.I)


def read(source: Source, page: Page, findings: Findings) -> None:
    base, generators = None, []
    for node in page.css("meta,title,base"):
        tag, given = node.tag, node.attributes
        if tag == "meta":
            name = (given.get("name") or given.get("http-equiv") or "").strip().lower()
            content = given.get("content") or ""
            if name in ROBOT_NAMES or name == "x-robots-tag":
                findings.robots.obey(content)
            elif name == "generator":
                generators.append(content)
            elif name == "refresh" and not _is_within(node, "noscript"):  # the page itself is the document
                findings.refresh = findings.refresh or content
        elif tag == "base":
            base = base or given.get("href")
        elif findings.title is None and not _is_within(node, "svg"):
            findings.title = node.text()
    findings.generator = next(filter(None, generators), None)
    findings.platform = platform_of(generators) or signs.in_page(page, source.url)
    if base and len(base) <= MAX_NAME:
        findings.links.rebase(resolve(source.url, base) or source.url)


def described_by(page: Page, base: str) -> str:
    """The namespace of a RDDL page: its root's `xml:base`, else the URL that it is served at."""
    given = (page.root.attributes.get("xml:base") if page.root else None) or ""
    return given if _ABSOLUTE.match(given) else resolve(base, given) or base


def _is_within(node: Node, tag: str) -> bool:
    ancestor = node.parent
    for _ in range(5):
        if ancestor is None or ancestor.tag == tag:
            return ancestor is not None
        ancestor = ancestor.parent
    return False
