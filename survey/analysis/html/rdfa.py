"""The vocabularies and terms of RDFa, Open Graph included."""

import re

from survey.analysis.findings import Findings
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


def read(page: Page, findings: Findings) -> None:
    nodes = page.matching('[property],[typeof],[prefix],[vocab],[rel*=":"],[rev*=":"]')
    if not nodes:
        return
    # Prefixes hold for the rest of the page, since many pages declare them on `head` and use them in `body`.
    bound = INITIAL_CONTEXT | {prefix.lower(): name for prefix, name in findings.bindings().items() if prefix}
    vocabulary_at = inherited("", _vocabulary_within, parent_of)
    has_vocabulary = False
    for node in nodes:
        given = node.attributes
        for prefix, namespace in _PREFIX.findall(given["prefix"] or "") if "prefix" in given else ():
            if is_iri(namespace):
                bound[prefix.lower()] = namespace
                findings.declare("rdfa", namespace, prefix)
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


def _vocabulary_within(node: Node, outer: str) -> str:
    return (node.attributes.get("vocab", outer) or "").strip()
