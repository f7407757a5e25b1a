"""The software behind a document, under one name whatever its version."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

_LEAD_IN = re.compile(r"(?:powered|generated|created|built|made) (?:by|with|using):? ", re.I)
_ADDRESS = re.compile(r"https?://(?:www\.)?([^/?#\s]*)", re.I)
# A slogan, a remark, an address or a version.
_TRAILER = re.compile(r" [-–—|(]|[;,]| https?:|[ /]\(?(?:v\.?|ver(?:sion)?[.:]? ?)?\d|[-_]v?\d+\.| \$", re.I)


@lru_cache(maxsize=1024)
def clean_name(generator: str | None) -> str | None:
    """A generator without its version or slogan: `Drupal 10 (https://www.drupal.org)` is `Drupal`."""
    text = " ".join((generator or "").split())
    if lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    address = _ADDRESS.match(text)
    name = address[1].lower() if address else _TRAILER.split(text, 1)[0].strip()
    if not any(map(str.isalpha, name)):
        return None
    starts = _signs("generators")
    return next((starts[start] for start in starts if _starts_with(name.lower(), start)), name)


def _starts_with(name: str, words: str) -> bool:
    return name.startswith(words) and not name[len(words) :][:1].isalpha()


@cache
def _signs(kind: str) -> dict[str, str]:
    """The platform that each sign of this kind shows."""
    platforms = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {sign: name for name, signs in platforms.items() for sign in signs.get(kind, ())}
