"""The vocabularies and terms of microdata."""

from survey.analysis.findings import Findings
from survey.analysis.html.parse import Node, Page, parent_of
from survey.analysis.markup import search
from survey.analysis.markup.inheritance import inherited
from survey.analysis.markup.namespaces import is_iri, split_iri


def read(page: Page, findings: Findings) -> None:
    """A property belongs to the vocabulary of the nearest typed item around it, or that refers to it."""
    if not (search.contains(page.lowered, b"itemprop") or search.contains(page.lowered, b"itemtype")):
        return
    nodes = page.matching("[itemtype],[itemprop]")
    referred = {
        name: types[0][0]
        for node in nodes
        if "itemref" in node.attrs and (types := _types(node))
        for name in (node.attributes["itemref"] or "").split()
    }

    def within(node: Node, outer: str) -> str:
        types = _types(node)
        return types[0][0] if types else referred.get(node.id or "", outer) if referred else outer

    vocabulary_in = inherited("", within, parent_of)
    for node in nodes:
        for namespace, term in _types(node):
            findings.declare("microdata", namespace)
            findings.use("microdata", namespace, term, "type")
        for name in (node.attrs.get("itemprop") or "").split():
            if is_iri(name):
                findings.use("microdata", *split_iri(name), "property")
            else:
                namespace = referred.get(node.id or "") or vocabulary_in(node.parent)
                findings.use("microdata", namespace, name, "property")


def _types(node: Node) -> list[tuple[str, str]]:
    names = node.attrs.get("itemtype") if node.is_element_node else None
    return [_split(name) for name in names.split() if is_iri(name)] if names else []


def _split(name: str) -> tuple[str, str]:
    namespace, term = split_iri(name.removesuffix("/"))  # http://schema.org/Article/ is a common slip
    return (namespace, term) if term else (name, "")
