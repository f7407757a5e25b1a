"""The links in an XML document."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice

from survey.analysis.findings import Findings
from survey.analysis.links.relations import is_media_type, kind_of_image, kind_of_link
from survey.analysis.links.targets import Href
from survey.analysis.markup.inheritance import inherited
from survey.analysis.markup.namespaces import RDF, XLINK, XML, XSI, XSLT
from survey.analysis.xml.facts import text_of
from survey.analysis.xml.parse import Element, Tree, name_of, parent_of
from survey.records import LinkKind
from survey.urls import resolve

Found = Iterator[Href]

_BASE, _XLINK_HREF, _RESOURCE = f"{{{XML}}}base", f"{{{XLINK}}}href", f"{{{RDF}}}resource"
_LOCATION_PAIRS = [f"{{{namespace}}}schemaLocation" for namespace in XSI]
_LOCATIONS = [f"{{{namespace}}}noNamespaceSchemaLocation" for namespace in XSI]
_LINKING = frozenset((_XLINK_HREF, *_LOCATION_PAIRS, *_LOCATIONS))
_FEW = 50  # names to look for; lxml compares each element with every one


def read(tree: Tree, findings: Findings) -> None:
    readers = {name: reader for local, reader in _READERS.items() for name in tree.local_names.get(local, ())}
    if findings.kind == "stylesheet":  # its other links are templates for those of the pages that it writes
        readers = {name: reader for name, reader in readers.items() if reader is _import}
    _follow(tree, readers, findings)


def read_attributes(tree: Tree, findings: Findings) -> None:
    """XLink and schema locations alone, for XHTML, whose own links are read as HTML's."""
    _follow(tree, {}, findings)


def bases(url: str) -> Callable[[Element], str]:
    """A function from an element of the document at `url` to its base URL, by XML Base."""
    return inherited(url, _base_within, parent_of)


def _follow(tree: Tree, readers: dict[str, Callable[[Element], Found]], findings: Findings) -> None:
    """Only the elements that can hold a link are visited."""
    bearers = set()
    if not _LINKING.isdisjoint(tree.attributes):
        bearers = {element for element in tree.attributed if not _LINKING.isdisjoint(element.keys())}
    names = {*readers, *(str(element.tag) for element in bearers)}
    if not names:
        return

    def links_of(elements: Iterable[Element]) -> Found:
        for element in elements:
            if reader := readers.get(str(element.tag)):
                yield from reader(element)
            if element in bearers:
                yield from _in_attributes(element)

    links = findings.links
    elements = tree.root.iter(*names) if len(names) <= _FEW else tree.root.iter("*")
    runs = groupby(elements, bases(links.base)) if _BASE in tree.attributes else [(None, elements)]
    for base, run in runs:
        links.add_all(((href and href.strip(), kind) for href, kind in links_of(run)), base)


def _base_within(element: Element, outer: str) -> str:
    base = element.get(_BASE)
    return (resolve(outer, base) or outer)[:4096] if base else outer


def _in_attributes(element: Element) -> Found:
    for name in element.attrib:
        if name == _XLINK_HREF:
            href, local = element.get(name, ""), name_of(element)[1]
            yield href, "embed" if local == "use" else kind_of_image(href) if local == "image" else "page"
        elif name in _LOCATION_PAIRS:
            yield from ((href, "schema") for href in element.get(name, "").split()[1::2])
        elif name in _LOCATIONS:
            yield element.get(name), "schema"


def _link(element: Element) -> Found:
    """RSS writes the URL as text. Atom, and what borrows from it, writes a typed link."""
    href = element.get("href")
    if href is None:
        text = text_of(element) if len(element) else element.text
        yield element.get(_RESOURCE) or _url_in(text), "page"
        return
    rel = element.get("rel", "alternate")
    kind = kind_of_link(rel, element.get("type"), href)
    parent = element.getparent()
    of_feed = parent is not None and name_of(parent)[1] in ("feed", "channel")
    if of_feed and rel == "self":
        kind = "feed"
    yield href, "page" if kind in ("feed", "metadata") and not of_feed else kind


def _location(element: Element) -> Found:
    parent = element.getparent()
    within = "" if parent is None else name_of(parent)[1]
    yield element.text, "sitemap" if within == "sitemap" else "media" if within == "image" else "page"


def _permalink(element: Element) -> Found:
    """An RSS item without a link has its `guid` for one, unless that says otherwise."""
    text = (element.text or "").strip()
    if (
        text.startswith("http")
        and element.get("isPermaLink") != "false"
        and (item := element.getparent()) is not None
    ):
        linked = any(other.tag == "link" for other in islice(item, _FEW))
        yield None if linked else text, "page"


def _outline(element: Element) -> Found:
    """Programs that write subscription lists differ over the letter case."""
    return (
        (value, "page") for name, value in element.items() if name.lower() in ("xmlurl", "htmlurl", "url")
    )


def _attachment(element: Element) -> Found:
    given = dict(element.items())  # quicker than asking for each
    media_type = given.get("type", "")
    markup = "xml" in media_type and not is_media_type(media_type)
    href = given.get("url") or given.get("src") or given.get("href") or ""
    yield href, "page" if markup or "html" in media_type else kind_of_image(href)


def _import(element: Element) -> Found:
    href = element.get("schemaLocation") or element.get("href") or element.get("location")
    yield href, "stylesheet" if name_of(element)[0] in XSLT else "schema"


def _resource(kind: LinkKind) -> Callable[[Element], Found]:
    return lambda element: iter([(element.get(_RESOURCE), kind)])


def _plain(element: Element) -> Found:
    yield element.get("href") or _url_in(element.text), "page"


def _url_in(text: str | None) -> str | None:
    """An element of this name may hold prose in another vocabulary."""
    words = (text or "").split(None, 1)
    return text if words and (len(words) == 1 or words[0].startswith("http")) else None


_READERS: dict[str, Callable[[Element], Found]] = {
    "link": _link,
    "loc": _location,
    "guid": _permalink,
    "outline": _outline,
    "use": lambda element: iter([(element.get("href"), "embed")]),
    **dict.fromkeys(("enclosure", "content", "thumbnail", "image"), _attachment),
    **dict.fromkeys(("import", "include", "redefine", "override", "externalRef", "import-schema"), _import),
    "imports": _resource("schema"),
    "seeAlso": _resource("page"),  # its statement tells whether the document claims it as its own
    **dict.fromkeys(("href", "new-feed-url"), _plain),
    "a": lambda element: iter([(element.get("href"), "page")]),
}
