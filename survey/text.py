"""Bytes as text, as a browser would read them."""

from w3lib.encoding import html_to_unicode


def as_text(content_type: str | None, body: bytes) -> tuple[str, str]:
    """The encoding, and the text."""
    if body[-5:].lower() != b"<meta":
        return html_to_unicode(content_type, body)
    encoding, text = html_to_unicode(content_type, body + b" ")  # w3lib 2.6 panics on that ending
    return encoding, text.removesuffix(" ")
