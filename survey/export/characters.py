"""The characters that XML cannot hold, even escaped (XML 1.0 §2.2)."""

import re

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fit_for_xml(text: str) -> str:
    return _FORBIDDEN.sub("\ufffd", text)
