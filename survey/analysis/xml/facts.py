"""The kind, title and generator of an XML document."""

import html
import re
from itertools import islice

from lxml import etree

from survey.analysis.findings import Findings
from survey.analysis.namespaces import RDF, RELAX_NG, RSS_1, SCHEMATRON, XSD, XSLT
from survey.analysis.source import Source
from survey.analysis.xml.parse import Element, Tree, name_of

_KINDS_BY_NAMESPACE = {
    **dict.fromkeys((*XSD, RELAX_NG, *SCHEMATRON), "schema"),
    **dict.fromkeys(XSLT, "stylesheet"),
    "http://www.w3.org/2005/Atom": "atom",
    "http://purl.org/atom/ns#": "atom",
    "http://schemas.xmlsoap.org/wsdl/": "wsdl",
    "http://www.w3.org/ns/wsdl": "wsdl",
    "http://www.idpf.org/2007/opf": "opf",
    "http://www.loc.gov/MARC21/slim": "marc",
    "http://www.w3.org/1998/Math/MathML": "mathml",
}
# Names distinctive enough to count in any namespace, as real documents often get that wrong.
_KINDS_BY_ROOT = {
    **{name: name for name in ("rss", "rdf", "svg", "opml", "oai-pmh", "lom", "gpx", "kml", "mets", "mods")},
    **{name: name for name in ("tei", "ead", "alto", "rsd")},
    "feed": "atom",
    "urlset": "sitemap",
    "sitemapindex": "sitemap",
    "modscollection": "mods",
    "opensearchdescription": "opensearch",
}
_TITLE_NAMES = {
    "kml": ("name",),
    "gpx": ("name",),
    "opensearch": ("ShortName",),
    "oai-pmh": ("repositoryName",),
    "sitemap": (),
    "stylesheet": (),
    "rdf": ("title", "Title"),
}
# A title within one of these is that of a part.
_PARTS = frozenset(
    ("item", "entry", "image", "textinput", "textInput", "wpt", "Placemark", "g", "symbol", "pattern")
)
_GENERATOR_COMMENT = re.compile(
    r"""\s*(?:generator\s*[:=]|(?:created|generated) (?:with|by)\b)\s*("[^"]*|[^,]*)""", re.I
)


def read(source: Source, tree: Tree, findings: Findings) -> None:
    findings.kind = kind = _kind(tree)
    findings.title = text_of(_own(tree, _TITLE_NAMES.get(kind, ("title",))))
    findings.generator = _generator(source, tree)


def text_of(element: Element | None) -> str | None:
    """Its text, with the entities of an unread DTD taken as HTML's. Of several translations, the first."""
    if element is None:
        return None
    if len(element) and name_of(element)[1] == "title" and not (element.text or "").strip():
        element = next(element.iterchildren("*"), element)
    parts = [element.text or ""]
    for child in element:
        if isinstance(child, etree._Entity):
            parts.append(html.unescape(child.text))
        elif isinstance(child.tag, str):
            parts += child.itertext()
        parts.append(child.tail or "")
    return "".join(parts).strip()


def _kind(tree: Tree) -> str:
    namespace, local = name_of(tree.root)
    if local == "RDF" and any(f"{{{version}}}channel" in tree.elements for version in RSS_1):
        return "rss"
    kind = _KINDS_BY_NAMESPACE.get(namespace) or _KINDS_BY_ROOT.get(local.lower())
    return kind or ("rdf" if tree.root.get(f"{{{RDF}}}about") is not None else "xml")


def _own(tree: Tree, local_names: tuple[str, ...]) -> Element | None:
    """Of the first elements so named, the outermost that is about the whole document."""
    names = [name for local in local_names for name in tree.local_names.get(local, ())]
    best, best_rank = None, (99, True)
    for element in islice(tree.root.iter(*names[:20]), 20 if names else 0):
        ancestors = [name_of(ancestor)[1] for ancestor in islice(element.iterancestors(), 10)]
        foreign = name_of(element)[0] != name_of(next(element.iterancestors(), element))[0]
        rank = (len(ancestors), foreign)
        if rank < best_rank and _PARTS.isdisjoint(ancestors[:-1]):
            best, best_rank = element, rank
    return best


def _generator(source: Source, tree: Tree) -> str | None:
    element = _own(tree, ("generator", "generatorAgent", "engineName"))
    if element is not None:
        name = text_of(element) or element.get(f"{{{RDF}}}resource") or element.get("uri") or ""
        return f"{name} {element.get('version', '')}"
    if name_of(tree.root)[1] == "gpx":
        return tree.root.get("creator")
    said = (match[1] for comment in source.prolog.comments if (match := _GENERATOR_COMMENT.match(comment)))
    return next(said, "").lstrip('"')
