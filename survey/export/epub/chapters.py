"""One document as a chapter: a page as it is, a feed as its entries, and anything else as its source."""

from typing import NamedTuple

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from survey.analysis.html.parse import parse_html
from survey.analysis.markup.source import Source
from survey.analysis.xml.mend import best_tree
from survey.analysis.xml.parse import name_of
from survey.export.characters import fit_for_xml
from survey.export.epub.xhtml import Copier, Element, Targets, language_of

_LONGEST_SOURCE = 100_000  # characters


class Chapter(NamedTuple):
    title: str
    html: Element
    anchors: set[str]


def chapter_of(
    source: Source | None, titles: tuple[str, str], targets: Targets, picture: str | None
) -> Chapter:
    """`titles` come before and after the document's own. A `picture` stands for the document."""
    html, copier, own = etree.Element("html", xmlns="http://www.w3.org/1999/xhtml"), Copier(targets), None
    head, body = etree.SubElement(html, "head"), etree.SubElement(html, "body")
    if source and source.form == "html":
        page = parse_html(source, has_declarations=True).tree
        html.attrib.update(language_of(page.root.attributes if page.root else {}))
        own = (node := page.css_first("title")) and node.text()
        if page.body:
            copier.copy_children(page.body, body)
    title = fit_for_xml(" ".join((titles[0] or own or "").split())) or titles[1]
    if not (source and source.form == "html"):
        etree.SubElement(body, "h1").text = title
        if picture:
            etree.SubElement(etree.SubElement(body, "p"), "img", src=picture, alt=title)
        elif source:
            _show_data(source, body, copier, targets)
    etree.SubElement(head, "title").text = title
    etree.SubElement(head, "link", rel="stylesheet", href="book.css")
    return Chapter(title, html, copier.anchors)


def _show_data(source: Source, body: Element, copier: Copier, targets: Targets) -> None:
    tree = best_tree(source) if source.form == "xml" else None
    if tree and name_of(tree.root)[1] in ("rss", "feed", "RDF"):
        for entry in tree.root.iter("{*}item", "{*}entry"):
            _show_entry(entry, body, copier, targets)
    if len(body) > 1:
        return
    text = source.utf8.decode()
    if tree and text.count("\n") < len(text) // 500:
        etree.indent(tree.root)
        text = etree.tostring(tree.root, encoding="unicode")
    etree.SubElement(body, "pre").text = fit_for_xml(text[:_LONGEST_SOURCE])
    if len(text) > _LONGEST_SOURCE:
        rest = len(text) - _LONGEST_SOURCE
        etree.SubElement(body, "p").text = f"The other {rest:,} characters are left out."


def _show_entry(entry: Element, body: Element, copier: Copier, targets: Targets) -> None:
    def first(*names: str) -> Element:
        found = (child for name in names for child in entry.iterchildren(f"{{*}}{name}"))
        return next((child for child in found if _words(child) or child.get("href")), etree.Element("none"))

    heading, link = etree.SubElement(body, "h2"), first("link")
    if href := targets.link(link.get("href") or _words(link)):
        heading = etree.SubElement(heading, "a", href=href)
    heading.text = _words(first("title")) or "Untitled"
    if date := _words(first("pubDate", "published", "date", "updated")):
        etree.SubElement(body, "p", {"class": "date"}).text = date
    content = first("encoded", "content", "description", "summary")
    markup = (content.text or "") + "".join(etree.tostring(child, encoding="unicode") for child in content)
    if fragment := LexborHTMLParser(markup).body:
        copier.copy_children(fragment, etree.SubElement(body, "div"))


def _words(element: Element) -> str:
    return fit_for_xml(" ".join("".join(element.itertext()).split()))
