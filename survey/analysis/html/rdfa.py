"""The vocabularies and terms of RDFa, Open Graph included."""

import re
from itertools import chain

from survey.analysis.findings import Findings
from survey.analysis.html.conventions import MISTAKEN
from survey.analysis.html.parse import Node, Page, parent_of
from survey.analysis.markup.inheritance import inherited
from survey.analysis.markup.namespaces import is_iri, split_iri
from survey.records import TermKind

# The prefixes that need no declaration: https://www.w3.org/2011/rdfa-context/rdfa-1.1
INITIAL_CONTEXT = {
    "as": "https://www.w3.org/ns/activitystreams#",
    "cc": "http://creativecommons.org/ns#",
    "csvw": "http://www.w3.org/ns/csvw#",
    "ctag": "http://commontag.org/ns#",
    "dc": "http://purl.org/dc/terms/",
    "dc11": "http://purl.org/dc/elements/1.1/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dcterms": "http://purl.org/dc/terms/",
    "dqv": "http://www.w3.org/ns/dqv#",
    "duv": "https://www.w3.org/ns/duv#",
    "earl": "http://www.w3.org/ns/earl#",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "gr": "http://purl.org/goodrelations/v1#",
    "grddl": "http://www.w3.org/2003/g/data-view#",
    "ical": "http://www.w3.org/2002/12/cal/icaltzd#",
    "jsonld": "http://www.w3.org/ns/json-ld#",
    "ldp": "http://www.w3.org/ns/ldp#",
    "ma": "http://www.w3.org/ns/ma-ont#",
    "oa": "http://www.w3.org/ns/oa#",
    "odrl": "http://www.w3.org/ns/odrl/2/",
    "og": "http://ogp.me/ns#",
    "org": "http://www.w3.org/ns/org#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "qb": "http://purl.org/linked-data/cube#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfa": "http://www.w3.org/ns/rdfa#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "rev": "http://purl.org/stuff/rev#",
    "rif": "http://www.w3.org/2007/rif#",
    "rr": "http://www.w3.org/ns/r2rml#",
    "schema": "http://schema.org/",
    "sd": "http://www.w3.org/ns/sparql-service-description#",
    "sioc": "http://rdfs.org/sioc/ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "sosa": "http://www.w3.org/ns/sosa/",
    "ssn": "http://www.w3.org/ns/ssn/",
    "time": "http://www.w3.org/2006/time#",
    "v": "http://rdf.data-vocabulary.org/#",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
    "wdr": "http://www.w3.org/2007/05/powder#",
    "wdrs": "http://www.w3.org/2007/05/powder-s#",
    "xhv": "http://www.w3.org/1999/xhtml/vocab#",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
_PREFIX = re.compile(r"(?<!\S)([\w.-]++):\s*+(\S++)")
_NAMING: dict[str, TermKind] = {
    "property": "property",
    "typeof": "type",
    "rel": "property",
    "rev": "property",
}


def read(page: Page, findings: Findings) -> dict[str, str]:
    """Gives the prefixes that the page declares, in lower case.

    They hold for all of it, since many pages declare them on `head` and use them in `body`.
    """
    nodes = page.matching('[property],[typeof],[prefix],[vocab],[rel*=":"],[rev*=":"]')
    attributes = [node.attributes for node in nodes]
    listed = {
        index: _prefixes_in(given["prefix"]) for index, given in enumerate(attributes) if "prefix" in given
    }
    first = chain(*reversed(listed.values()), findings.bindings().items())
    declared = {prefix.lower(): name for prefix, name in first if prefix and name not in MISTAKEN}
    bound = INITIAL_CONTEXT | declared
    vocabulary_at = inherited("", _vocabulary_within, parent_of)
    has_vocabulary = False
    for index, (node, given) in enumerate(zip(nodes, attributes, strict=True)):
        for prefix, namespace in listed.get(index, ()):
            findings.declare("rdfa", namespace, prefix)
            if namespace not in MISTAKEN:
                bound[prefix.lower()] = namespace
        if vocabulary := (given.get("vocab") or "").strip():
            has_vocabulary = True
            findings.declare("rdfa", vocabulary, "")
        for attribute in filter(given.get, _NAMING):
            kind = _NAMING[attribute]
            for name in (given[attribute] or "").split():
                prefix, colon, term = name.partition(":")
                if is_iri(name):
                    findings.use("rdfa", *split_iri(name), kind)
                elif term and prefix.lower() in bound:
                    findings.declare("rdfa", bound[prefix.lower()], prefix)
                    findings.use("rdfa", bound[prefix.lower()], term, kind)
                elif has_vocabulary and not colon and attribute in ("property", "typeof"):
                    findings.use("rdfa", vocabulary_at(node), name, kind)
    return declared


def _prefixes_in(listed: str | None) -> list[tuple[str, str]]:
    return [(prefix, namespace) for prefix, namespace in _PREFIX.findall(listed or "") if is_iri(namespace)]


def _vocabulary_within(node: Node, outer: str) -> str:
    return (node.attributes.get("vocab", outer) or "").strip()
