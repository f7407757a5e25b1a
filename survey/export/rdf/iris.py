"""IRIs for names and URLs from the web, which RDF would often refuse as they are written."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urljoin

from pyoxigraph import NamedNode

STAND_IN = "urn:nssurvey:name:"
# What browsers leave in a URL and RFC 3987 §2.2 does not allow.
_UNESCAPED = re.compile(r"[^\w\-.~!$&'()*+,;=:@/?%]|%(?![0-9A-Fa-f]{2})", re.ASCII)


@lru_cache(maxsize=2**16)
def name_iri(name: str) -> NamedNode:
    """The name itself where every parser reads it alike, else a stand-in that no other name has."""
    # Some parsers end an IRI at any Unicode space, and resolve `file:x` against the file that they read.
    with suppress(ValueError):
        if name.isprintable() and not name.startswith(STAND_IN) and urljoin("file:///", name) == name:
            return NamedNode(name)
    return NamedNode(STAND_IN + quote(name, safe=""))


@lru_cache(maxsize=2**10)
def url_iri(url: str) -> NamedNode:
    """The URL, percent-encoded as far as an IRI needs."""
    host_ends = url.index("/", len("https://"))
    return name_iri(url[:host_ends] + _UNESCAPED.sub(lambda match: quote(match[0]), url[host_ends:]))
