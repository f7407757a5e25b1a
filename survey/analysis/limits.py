"""How much of anything a document may hold. `docs/method.md` says what happens past each limit."""

MAX_BYTES = 64 * 1024 * 1024  # of a body, before and after it is inflated
MAX_DEPTH = 2000  # nested elements
MAX_NAMESPACES = 1000
MAX_TERMS = 10_000
MAX_LINKS = 10_000
MAX_STATEMENTS = 50_000
MAX_NAME = 2048  # characters of a namespace name, term, prefix or URL
MAX_FACT = 500  # characters of a title, generator, error and the like
MAX_LITERAL = 10_000  # characters of an RDF literal


class OverLimit(Exception):
    """The document is refused. The message names the limit."""
