"""What a prefix means by convention, as `prefixes.toml` has it."""

from survey.analysis.tables import table

_ENTRIES = table("html/prefixes.toml")
_SPELLINGS = {term.lower(): term for entry in _ENTRIES.values() for term in entry.get("spellings", ())}

CONVENTIONAL = {prefix: namespace for namespace, entry in _ENTRIES.items() for prefix in entry["prefixes"]}
MISTAKEN = frozenset(namespace for entry in _ENTRIES.values() for namespace in entry.get("mistaken_for", ()))


def spelt(term: str, namespace: str) -> str:
    """As its specification does, so that `DC.Title` and `dc.title` are one term. Others stay as written."""
    return _SPELLINGS.get(term.lower(), term.lower()) if namespace in _ENTRIES else term
