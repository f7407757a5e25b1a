"""A local file as the response that a plain web server would give for it."""

import os
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote_from_bytes

from survey.analysis.limits import MAX_BYTES
from survey.records import Capture

# Links resolve only against an http(s) URL. RFC 6761 §6.4 keeps this name from ever being a real host.
LOCAL_ORIGIN = "http://file.invalid"


def capture_of(path: Path | str) -> Capture:
    """It has no headers, so the document is judged by its content and its extension alone."""
    path = Path(os.path.normpath(Path(path).absolute()))
    with path.open("rb") as file:
        body = file.read(MAX_BYTES)
        cut = bool(file.read(1))
    url = LOCAL_ORIGIN + quote_from_bytes(bytes(path), safe="/+,=@:")
    return Capture(url, datetime.now(UTC), 200, (), body, "length" if cut else None)
