"""Any page as plain, valid XHTML. Only what is known to be harmless is copied, in places that allow it."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Literal, NamedTuple

from lxml import etree
from selectolax.lexbor import LexborNode

from survey.export.characters import fit_for_xml
from survey.export.epub.description import LANGUAGE

Element = etree._Element
Place = Literal["flow", "phrase", "link"]  # what may stand in an element; a link holds phrases but no link

_DEEPEST = 60  # below this, elements give only their text
_DROPPED = {
    "applet", "audio", "button", "canvas", "datalist", "dialog", "embed", "frame", "frameset", "head",
    "iframe", "input", "map", "noembed", "noframes", "noscript", "object", "script", "select", "style", "svg",
    "template", "textarea", "title", "video",
}  # fmt: skip
_PHRASES = {
    "b", "cite", "code", "em", "i", "kbd", "mark", "q", "s", "samp", "small", "strong", "sub", "sup", "u",
    "var",
}  # fmt: skip
_RENAMED = {
    "tt": "code", "strike": "s", "del": "s", "ins": "u", "dfn": "i", "xmp": "pre", "menu": "ul", "dir": "ul",
}  # fmt: skip
_HOLD_PHRASES = {"p", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HOLD_PHRASES | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "li", "main",
    "nav", "ol", "section", "summary", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_ID = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


class Targets(NamedTuple):
    """Each gives the place in the book of an address as the page writes it, or None."""

    link: Callable[[str], str | None]
    picture: Callable[[str], str | None]


def anchor_name(written: str) -> str:
    return written if _ID.fullmatch(written) else f"x{written.encode(errors='replace').hex()}"


class Copier:
    def __init__(self, targets: Targets) -> None:
        self._targets = targets
        self.anchors: set[str] = set()
        # By an element and the child that they follow. lxml would copy a text whenever a piece was added.
        self._texts: defaultdict[tuple[Element, Element | None], list[str]] = defaultdict(list)

    def copy_children(self, node: LexborNode, into: Element) -> None:
        """`into` is empty."""
        self._children(node, into, "flow", 0)
        while self._texts:
            (parent, previous), pieces = self._texts.popitem()
            if previous is None:
                parent.text = fit_for_xml("".join(pieces))
            else:
                previous.tail = fit_for_xml("".join(pieces))

    def _text(self, into: Element, text: str) -> None:
        self._texts[into, next(reversed(into), None)].append(text)

    def _children(self, node: LexborNode, into: Element, place: Place, depth: int) -> None:
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._text(into, child.text_content or "")
            elif child.is_element_node:
                self._copy(child, into, place, depth + 1)

    def _copy(self, node: LexborNode, into: Element, place: Place, depth: int) -> None:
        tag, given = _RENAMED.get(node.tag or "", node.tag or ""), node.attributes
        if tag in _DROPPED or "hidden" in given:
            return
        if depth > _DEEPEST:
            node.strip_tags(list(_DROPPED))
            self._text(into, node.text(separator=" "))
        elif tag == "img":
            self._picture(given, into)
        elif tag == "br" or (tag == "hr" and place == "flow"):
            self._element(into, tag, given)
        elif tag == "table" and place == "flow":
            self._table(node, self._element(into, "div", given), depth)
        elif tag in ("ul", "ol") and place == "flow":
            self._list(node, self._element(into, tag, given), depth)
        else:
            element, inside = self._opened(tag, given, into, place)
            self._children(node, element, inside, depth)

    def _opened(
        self, tag: str, given: dict[str, str | None], into: Element, place: Place
    ) -> tuple[Element, Place]:
        phrases: Place = "link" if place == "link" else "phrase"
        if tag == "a" and place != "link" and (href := self._targets.link(given.get("href") or "")):
            return self._element(into, "a", given, href=href), "link"
        if tag in _BLOCKS and place != "flow":
            return self._element(into, "span", given, **{"class": "block"}), place
        if tag in _HOLD_PHRASES or tag in _PHRASES:
            return self._element(into, tag, given), phrases
        if tag in _BLOCKS:
            return self._element(into, tag if tag == "blockquote" else "div", given), "flow"
        if given.get("id") or (tag == "a" and given.get("name")):
            self._element(into, "span", given)
        return into, place

    def _picture(self, given: dict[str, str | None], into: Element) -> None:
        text = fit_for_xml(given.get("alt") or given.get("title") or "")
        if source := self._targets.picture(given.get("src") or given.get("data-src") or ""):
            self._element(into, "img", given, src=source, alt=text)
        elif text.strip():
            self._element(into, "span", given, **{"class": "picture"}).text = text

    def _list(self, node: LexborNode, into: Element, depth: int) -> None:
        for child in node.iter(include_text=True):
            if child.tag == "li":
                self._children(child, self._element(into, "li", child.attributes), "flow", depth + 1)
            elif child.is_element_node and child.tag not in _DROPPED:
                self._copy(child, etree.SubElement(into, "li", {"class": "loose"}), "flow", depth + 1)
            elif child.is_text_node and (text := child.text_content or "").strip():
                self._text(etree.SubElement(into, "li", {"class": "loose"}), text)

    def _table(self, node: LexborNode, into: Element, depth: int) -> None:
        for caption in (child for child in node.iter() if child.tag == "caption"):
            self._copy(caption, into, "flow", depth + 1)
        table = etree.SubElement(into, "table")
        for row in (row for section in node.iter() for row in section.iter() if row.tag == "tr"):
            cells = self._element(table, "tr", row.attributes)
            for cell in (cell for cell in row.iter() if cell.tag in ("td", "th")):
                given = cell.attributes
                spans = {name: given.get(name) or "" for name in ("colspan", "rowspan")}
                spans = {name: span for name, span in spans.items() if re.fullmatch("[1-9][0-9]?", span)}
                place: Place = "phrase" if cell.tag == "th" else "flow"
                self._children(cell, self._element(cells, cell.tag or "", given, **spans), place, depth + 3)

    def _element(
        self, into: Element, tag: str, given: dict[str, str | None], /, **attributes: str
    ) -> Element:
        written = given.get("id") or (given.get("name") if tag in ("a", "span") else None)
        if written and (name := anchor_name(written)) not in self.anchors:
            self.anchors.add(name)
            attributes["id"] = name
        return etree.SubElement(into, tag, attributes | language_of(given))


def language_of(given: dict[str, str | None]) -> dict[str, str]:
    language, direction = given.get("lang") or "", (given.get("dir") or "").lower()
    found = {"lang": language} if LANGUAGE.fullmatch(language) else {}
    return found | ({"dir": direction} if direction in ("ltr", "rtl") else {})
