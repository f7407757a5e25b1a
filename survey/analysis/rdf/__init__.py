"""RDF: the statements of a document, and the vocabularies of its JSON-LD."""
