"""Keeping text as text: in XML, and in a spreadsheet."""

import re
from collections.abc import Sequence

# Even escaped (XML 1.0 §2.2).
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\0\s*+(?![+-]\d*+\.?\d++(?:[eE][+-]?\d++)?(?:\0|\Z))[=+@-]")


def fit_for_xml(text: str) -> str:
    return _FORBIDDEN.sub("\ufffd", text)


def fit_for_csv(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe keeps a spreadsheet from reading text as a formula. Numbers stay as they are."""
    if not _FORMULA.search("\0" + "\0".join(cells)):
        return cells
    return [f"'{cell}" if _FORMULA.match(f"\0{cell}") else cell for cell in cells]
