"""What a document's statements say of it: the namespaces it defines, its title, and where to look next."""

from collections import Counter

from survey.analysis.findings import Findings
from survey.analysis.markup.namespaces import OWL, RDF, RDFS, split_iri
from survey.records import Statement

_TYPE = f"{RDF}type"
_SCHEMA_LANGUAGES = (
    RDF,
    RDFS,
    OWL,
    "http://www.daml.org/",
    "http://www.w3.org/2001/10/daml+oil#",
    "http://www.w3.org/TR/1999/PR-rdf-schema-19990303#",
)
_DEFINING = (f"{RDFS}subClassOf", f"{RDFS}subPropertyOf", f"{RDFS}domain", f"{RDFS}range", f"{OWL}inverseOf")
_PREFERRED_NAMESPACE = "http://purl.org/vocab/vann/preferredNamespaceUri"
_KNOWS = "http://xmlns.com/foaf/0.1/knows"
_TITLES = ("http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title", f"{RDFS}label")


def read(findings: Findings) -> None:
    statements = findings.statements
    classes = {s.object: _schema_class(s.object) for s in statements if s.predicate == _TYPE}
    typed = [(s.subject, classes[s.object]) for s in statements if s.predicate == _TYPE]
    imported = {s.object for s in statements if s.predicate == f"{OWL}imports"}
    ontologies = {subject for subject, name in typed if name == "Ontology"} - imported
    terms = {subject for subject, name in typed if name.endswith(("Class", "Property"))}
    terms.update(s.subject for s in statements if s.predicate in _DEFINING)
    terms = {term for term in terms if not term.startswith("_:")}
    for namespace in _defined(statements, terms, ontologies | {findings.links.base}):
        findings.relate("isSchemaFor", namespace)
    acquaintances = {s.object for s in statements if s.predicate == _KNOWS}
    for statement in statements:
        if statement.object_kind == "iri":
            if statement.predicate == f"{RDFS}seeAlso":
                # A schema's further reading, and an acquaintance's profile, are other people's documents.
                own = not terms and statement.subject not in acquaintances
                findings.links.add(statement.object, "metadata" if own else "page")
            elif statement.predicate == f"{OWL}imports":
                findings.links.add(statement.object, "schema")
    if findings.kind in ("rdf", "turtle", "n-triples", "json-ld"):
        about = ontologies or {findings.links.base}
        titles = [s for s in statements if s.predicate in _TITLES and s.subject in about]
        best = min(
            titles, key=lambda s: (s.language not in (None, "en"), _TITLES.index(s.predicate)), default=None
        )
        findings.title = best.object if best else findings.title


def _schema_class(iri: str) -> str:
    return split_iri(iri)[1] if iri.startswith(_SCHEMA_LANGUAGES) else ""


def _defined(statements: list[Statement], terms: set[str], own_names: set[str]) -> set[str]:
    """Schemas repeat the terms that they borrow, so not every class or property in one is its own."""
    if not terms:
        return set()
    namespaces = {split_iri(term)[0] for term in terms}
    own = {name.rstrip("#/") for name in own_names}
    own.update(s.object.rstrip("#/") for s in statements if s.predicate == _PREFERRED_NAMESPACE)
    if claimed := {namespace for namespace in namespaces if namespace.rstrip("#/") in own}:
        return claimed
    # Failing that, those that it says a fair part of what it says about.
    said = Counter(split_iri(s.subject)[0] for s in statements if s.subject in terms)
    return {namespace for namespace, times in said.items() if times * 4 >= said.most_common(1)[0][1]}
