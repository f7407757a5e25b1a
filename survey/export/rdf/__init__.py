"""A run as RDF: descriptions of its documents, and SPARQL over them."""
