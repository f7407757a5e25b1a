"""The namespaces that the analysis itself knows, and how an IRI splits into a namespace and a term."""

import re

ATOM = "http://www.w3.org/2005/Atom"
OAI = "http://www.openarchives.org/OAI/2.0/"
OWL = "http://www.w3.org/2002/07/owl#"
RDDL = "http://www.rddl.org/"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
RELAX_NG = "http://relaxng.org/ns/structure/1.0"
RSS_1 = ("http://purl.org/rss/1.0/", "http://my.netscape.com/rdf/simple/0.9/")
SCHEMATRON = ("http://purl.oclc.org/dsdl/schematron", "http://www.ascc.net/xml/schematron")
XHTML = "http://www.w3.org/1999/xhtml"
XLINK = "http://www.w3.org/1999/xlink"
XML = "http://www.w3.org/XML/1998/namespace"
XSD = tuple(f"http://www.w3.org/{date}/XMLSchema" for date in ("2001", "2000/10", "1999"))
XSI = tuple(f"{namespace}-instance" for namespace in XSD)
XSLT = ("http://www.w3.org/1999/XSL/Transform", "http://www.w3.org/TR/WD-xsl")

# The elements of these kinds have no namespace. As terms, they go by the address of their specification.
OWN_ELEMENTS = {"rss": "https://www.rssboard.org/rss-specification", "opml": "http://opml.org/spec2.opml"}

_IRI = re.compile(r"[a-z][a-z0-9+.-]*://|urn:|tag:", re.I)


def is_iri(name: str) -> bool:
    """Whether a name is a full IRI, as opposed to one with an unknown prefix, such as `twitter:card`."""
    return bool(_IRI.match(name))


def split_iri(iri: str) -> tuple[str, str]:
    """The namespace, up to the last `#`, else `/`, else `:`, and the term after it, which may be ""."""
    cut = iri.rfind("#") + 1 or iri.rfind("/") + 1 or iri.rfind(":") + 1
    return (iri, "") if iri[:cut].endswith("://") else (iri[:cut], iri[cut:])


def split_name(name: str) -> tuple[str, str]:
    """The namespace, or "", and the local part of a name that lxml writes `{namespace}local`."""
    namespace, _, local = name.rpartition("}")
    return namespace[1:], local
