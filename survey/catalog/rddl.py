"""RDDL's names for what a resource is and what it is for (http://www.rddl.org/natures and /purposes)."""

from survey.analysis.markup.namespaces import RDDL, RDF, RELAX_NG, XSD, XSLT
from survey.catalog.entries import MaterialKind

ANY_RESOURCE = f"{RDDL}#resource"  # the nature that RDDL assumes when none is given

REFERENCE = f"{RDDL}purposes#reference"
DEFINITION = f"{RDDL}purposes#definition"
SCHEMA_VALIDATION = f"{RDDL}purposes#schema-validation"

_MEDIA_TYPES = "http://www.isi.edu/in-notes/iana/assignments/media-types/"
HTML = f"{_MEDIA_TYPES}text/html"

NATURE_AND_PURPOSE: dict[MaterialKind, tuple[str, str]] = {
    "page": (HTML, REFERENCE),
    "specification": (HTML, f"{RDDL}purposes#normative-reference"),
    "xml-schema": (XSD[0], SCHEMA_VALIDATION),
    "relax-ng": (RELAX_NG, SCHEMA_VALIDATION),
    "dtd": (f"{_MEDIA_TYPES}application/xml-dtd", f"{RDDL}purposes#validation"),
    "ontology": (RDF, DEFINITION),
    "stylesheet": (XSLT[0], REFERENCE),
    "software": (f"{RDDL}natures#software", f"{RDDL}purposes#software-package"),
}


def nature_of(root_namespace: str | None, media_type: str | None) -> str:
    """The nature of an XML document is the namespace of its root; that of any other, its media type."""
    return root_namespace or (_MEDIA_TYPES + media_type if media_type else ANY_RESOURCE)
