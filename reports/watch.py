"""The watch list: the vocabularies that a user wants first in every edition."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from survey.catalog import Catalog, load_catalog
from survey.errors import SurveyError
from survey.store.folder import DataFolder

_URI = re.compile(r"[A-Za-z][\w+.-]*:\S+")


def check_watch_list(folder: DataFolder, entries: Sequence[str]) -> None:
    """Tell of a mistake before the work that the report comes after."""
    if entries:
        watched(load_catalog(folder), entries)


def watched(catalog: Catalog, entries: Sequence[str]) -> dict[str, str]:
    """The name of each vocabulary by its URI, in the list's order. A URI need not be known yet."""
    found = {}
    for text in filter(None, map(str.strip, entries)):
        if entry := catalog.named(text):
            found[entry.uri] = entry.name
        elif _URI.fullmatch(text):
            found[text] = text
        else:
            words = [word for entry in catalog.vocabularies for word in (entry.prefix, entry.name)]
            hint = "".join(f" Did you mean {word!r}?" for word in get_close_matches(text, words, n=1))
            raise SurveyError(
                f"The watch list has {text!r}, which names no vocabulary.{hint} "
                "Give each vocabulary an entry of its own: a prefix, a name or a namespace URI."
            )
    return found
