"""Values as text for a table or CSV, and text made safe to show on a terminal."""

import re
from collections.abc import Sequence

import msgspec

Row = Sequence[object]
Batch = list[Row]

# Control characters, line separators, and the marks that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Dates become ISO 8601 and bytes Base64. NaN and the infinities, which JSON lacks, become null.
encode = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


def texts(values: Sequence[object]) -> list[str]:
    """NULL is empty, and what is nested is JSON."""
    return [value if type(value) is str else _text(value) for value in values]


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | list | tuple | dict):
        return encode(value).decode()
    if isinstance(value, bytes):
        return value.decode("ascii", "backslashreplace")
    return str(value)


def visible(cells: Sequence[str]) -> Sequence[str]:
    """Each on one line, with whatever a terminal would obey spelt out as an escape, such as `\\x1b`."""
    if "".join(cells).isprintable():
        return cells
    return [_UNSAFE.sub(lambda match: ascii(match[0])[1:-1], cell) for cell in cells]


def visible_lines(message: str) -> str:
    return "\n".join(visible(message.replace("\r\n", "\n").replace("\t", " ").split("\n")))
